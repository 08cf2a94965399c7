//! Running under chance, where nothing can be skipped or remembered.
//!
//! A rule on the nearest neighbours runs in the [dense engine](super::dense), on plain rows. For any other,
//! the usual engine takes each step, and chance then has its say.

use lifework_kernel::bits;

use super::unloaded::Unloaded;
use super::{Engine, Stepper, Task, dense};
use crate::cells::Cells;
use crate::job::Deadline;
use crate::{Error, Hint, Integer, Result};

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
        let cause = format!("chance needs a rule with two states, and {rule} has {states}; {advice}");
        return Err(Error::unsupported(cause));
    }
    if let engine @ (Engine::Tiled | Engine::HashLife) = task.settings.engine {
        return Err(Error::unsupported(format!(
            "the {engine} engine skips work that it has seen before, which chance rules out; leave the engine at auto"
        )));
    }
    if task.settings.engine == Engine::Gpu {
        return Err(Error::unsupported("the gpu engine makes no draws of chance; leave the engine at auto"));
    }
    let bytes = dense::bytes_needed(task)? * if task.rule.is_two_state_3x3() { 1 } else { 3 };
    task.settings.memory.check(bytes, format_args!("a {} grid", task.grid.dimensions()))
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    if task.rule.is_two_state_3x3() {
        return dense::load(cells, task);
    }
    let (set, draws) = (task.settings.simd.instruction_set()?, task.chance.expect("there is chance").draws());
    let (extent, (width, height)) = task.grid.extent().zip(task.grid.size()).expect("the grid is finite");
    let (width, height, words) = (width as usize, height as usize, width.div_ceil(64) as usize);
    let mut plain = Task { chance: None, ..task.on(Engine::Dense) };
    let mut next = move |cells: &Cells, deadline: &Deadline| -> Result<Cells> {
        let (mut engine, mut left) = (super::load(cells, &plain)?, Integer::from(1));
        while left > 0 {
            engine.advance(&mut left, deadline)?;
        }
        let in_order = |cells: &Cells| {
            let bitmap = cells.window(extent.x(), extent.y(), width, height);
            Vec::from_iter((0..height).flat_map(|y| bitmap.row(y)).copied())
        };
        let (now, mut next) = (in_order(cells), in_order(&engine.cells()?));
        draws.apply(set, plain.generation, 0, &now, &mut next);
        plain.generation = plain.generation.wrapping_add(1);
        let word = |column: usize, y: usize| next[y * words + column] & bits(0..64.min(width - 64 * column));
        Ok(Cells::from_words(width, height, word).translated(extent.x(), extent.y()))
    };
    let advance = move |cells: &mut Cells, remaining: &mut Integer, deadline: &Deadline| {
        while *remaining > 0 {
            deadline.interrupter.check()?;
            *cells = next(cells, deadline)?;
            *remaining -= 1;
            if deadline.is_due() {
                break;
            }
        }
        Ok(())
    };
    Ok(Box::new(Unloaded { cells: cells.clone(), engine: Engine::Dense, advance }))
}
