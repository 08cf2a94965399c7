//! Running under chance, where nothing can be skipped or remembered.
//!
//! A rule on the nearest neighbours runs in the [dense engine](super::dense), on plain rows. For any other, the
//! usual engine takes each step, and chance then has its say.

use lifework_kernel::chance::Draws;
use lifework_kernel::{Bitmap, InstructionSet, bits};

use super::{Engine, Stepper, Task, dense};
use crate::cells::Cells;
use crate::job::Deadline;
use crate::{Error, Hint, Integer, Rect, Result};

pub(super) fn check(task: &Task) -> Result<()> {
    if task.grid.size().is_none() {
        let cause = "chance needs a finite grid, since each cell has draws of its own, and noise would bring \
                     endlessly many to life; give a size, and edges other than none";
        return Err(Error::unsupported(cause).hinting(Hint::Size(None)));
    }
    if task.rule.states() > 2 {
        let (rule, states) = (&task.rule, task.rule.states());
        let advice = match rule.has_marks() {
            true => format!("give {}, which drops the marks", rule.without_marks()),
            false => "choose another".into(),
        };
        return Err(Error::unsupported(format!(
            "chance needs a rule with two states, and {rule} has {states}; {advice}"
        )));
    }
    if let engine @ (Engine::Tiled | Engine::HashLife) = task.settings.engine {
        return Err(Error::unsupported(format!(
            "the {engine} engine skips work that it has seen before, which chance rules out; leave the engine at auto"
        )));
    }
    if task.settings.engine == Engine::Gpu {
        return Err(Error::unsupported("the gpu engine makes no draws of chance; leave the engine at auto"));
    }
    let copies = if task.rule.is_two_state_3x3() { 1 } else { 3 };
    task.settings
        .memory
        .check(copies * dense::bytes_needed(task)?, format_args!("a {} grid", task.grid.dimensions()))
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    if task.rule.is_two_state_3x3() {
        return dense::load(cells, task);
    }
    Ok(Box::new(StepByStep {
        cells: cells.clone(),
        extent: task.grid.extent().expect("the grid is finite"),
        set: task.settings.simd.instruction_set()?,
        draws: task.chance.expect("there is chance").draws(),
        plain: Task { chance: None, ..task.on(Engine::Dense) },
    }))
}

struct StepByStep {
    cells: Cells,
    extent: Rect,
    set: InstructionSet,
    draws: Draws,
    /// For the generation of the cells.
    plain: Task,
}

impl StepByStep {
    fn step(&mut self, deadline: &Deadline) -> Result<()> {
        let (mut engine, mut left) = (super::load(&self.cells, &self.plain)?, Integer::from(1));
        while left > 0 {
            engine.advance(&mut left, deadline)?;
        }
        let (width, height) = self.plain.grid.size().expect("the grid is finite");
        let (width, height, words) = (width as usize, height as usize, width.div_ceil(64) as usize);
        let in_order = |cells: &Cells| {
            let bitmap: Bitmap = cells.window(self.extent.x(), self.extent.y(), width, height);
            Vec::from_iter((0..height).flat_map(|y| bitmap.row(y)).copied())
        };
        let (now, mut next) = (in_order(&self.cells), in_order(&engine.cells()?));
        self.draws.apply(self.set, self.plain.generation, 0, &now, &mut next);
        let word = |column: usize, y: usize| next[y * words + column] & bits(0..64.min(width - 64 * column));
        self.cells = Cells::from_words(width, height, word).translated(self.extent.x(), self.extent.y());
        (self.plain.generation, self.plain.is_odd) =
            (self.plain.generation.wrapping_add(1), !self.plain.is_odd);
        Ok(())
    }
}

impl Stepper for StepByStep {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        while *remaining > 0 {
            deadline.interrupter.check()?;
            self.step(deadline)?;
            *remaining -= 1;
            if deadline.is_due() {
                break;
            }
        }
        Ok(())
    }

    fn state(&self, x: &Integer, y: &Integer) -> u8 {
        self.cells.state(x, y)
    }

    fn population(&self) -> Integer {
        self.cells.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.cells.clone())
    }

    fn bytes(&self) -> u64 {
        self.cells.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Dense]
    }
}
