//! The GPU engine: a finite grid on a [`lifework_gpu::Grid`], whose crate explains the shaders.
//!
//! The plain way sends the cells to the card, advances them there, and reads them back on demand.
//!
//! - **A backup.** A card can be lost at any moment, with all that it holds. So the engine keeps the last
//!   cells that crossed the bus, renews them now and then, and goes back to them after a failure. The grid
//!   gives only what it has proved, so the backup is always a true generation.
//! - **Little crosses the bus.** A random grid is filled on the card, and the population and bounds are
//!   counted there.
//! - **Memory.** Where the GPU has none of its own, its buffers count against the limit, with room for the backup.

#[cfg(all(test, debug_assertions))]
pub(crate) mod fault_tests;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lifework_gpu::{Design, Device, Grid, Measures, Shape};

use super::{Engine, Settings, Stepper, Task};
use crate::cells::{BLOCK_BYTES, BLOCK_SIDE, Cells, Tree};
use crate::job::Deadline;
use crate::platform::Instant;
use crate::random::RandomCells;
use crate::rule::Logic;
use crate::{Edges, Error, ErrorKind, Integer, Rect, Result};

/// The backup is renewed after so long, or after `BACKUP_SHARE` times as long as that took.
const BACKUP_INTERVAL: Duration = Duration::from_secs(5);
const BACKUP_SHARE: u32 = 50;

pub(super) fn check_build() -> Result<()> {
    Ok(())
}

/// Whether the GPU that the settings name is there, and is not only software. This loads the drivers.
pub(crate) fn has_hardware(settings: &Settings) -> bool {
    lifework_gpu::adapters().get(settings.gpu).is_some_and(|adapter| !adapter.is_software)
}

/// The main memory that a world would take on the GPU that its settings name. This loads the drivers.
pub(super) fn shared_bytes(task: &Task) -> u128 {
    let is_shared =
        lifework_gpu::adapters().get(task.settings.gpu).is_some_and(|adapter| adapter.shares_memory);
    design(task).ok().filter(|_| is_shared).map_or(0, |design| bytes_with_backup(&design))
}

fn bytes_with_backup(design: &Design) -> u128 {
    let [columns, rows] =
        [design.size.0, design.size.1].map(|side| u128::from(side.div_ceil(BLOCK_SIDE as u32)));
    u128::from(Grid::bytes(design))
        + columns * rows * design.states.planes() as u128 * u128::from(BLOCK_BYTES)
}

pub(crate) fn error(error: lifework_gpu::Error) -> Error {
    let (kind, cause) = match error {
        lifework_gpu::Error::Unusable(cause) => (ErrorKind::Io(std::io::ErrorKind::Other), cause),
        lifework_gpu::Error::TooLarge(cause) => (ErrorKind::OutOfMemory, cause),
    };
    Error::new(kind, cause + "; leave the engine at auto to use the processor")
}

pub(crate) fn device(settings: &Settings) -> Result<Arc<Device>> {
    let adapters = lifework_gpu::adapters();
    let missing = || {
        let names =
            adapters.iter().enumerate().map(|(number, adapter)| format!("{number} is {}", adapter.name));
        lifework_gpu::Error::Unusable(match adapters {
            [] => "no GPU was found that has a Vulkan or Metal driver".into(),
            _ => format!("there is no GPU {}: {}", settings.gpu, Vec::from_iter(names).join(", ")),
        })
    };
    adapters.get(settings.gpu).ok_or_else(missing).and_then(|adapter| adapter.device()).map_err(error)
}

pub(crate) fn design(task: &Task) -> Result<Design> {
    let (&Logic::Binary(rule, states), Some((width, height))) = (task.rule.logic(), task.grid.size()) else {
        return Err(task.refusal());
    };
    Ok(Design { rule, states, size: (width as u32, height as u32), wraps: task.grid.edges() == Edges::Wrap })
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    Ok(Box::new(Gpu::new(device(&task.settings)?, None, Start::Cells(cells.clone()), task)?))
}

/// A grid that is filled on the card.
pub(crate) fn load_random(soup: RandomCells, task: &Task) -> Result<Box<dyn Stepper>> {
    task.check()?;
    Ok(Box::new(Gpu::new(device(&task.settings)?, None, Start::Random(soup), task)?))
}

#[derive(Clone)]
enum Start {
    Cells(Cells),
    Random(RandomCells),
}

struct Backup {
    start: Start,
    measures: Measures,
    /// How far the card has come since the backup, and in what time.
    age: u64,
    time: Duration,
    /// How long the backup took to make.
    cost: Duration,
}

impl Backup {
    fn renew(&mut self, cells: &Cells, measures: &Measures) {
        (self.start, self.measures) = (Start::Cells(cells.clone()), measures.clone());
        (self.age, self.time) = (0, Duration::ZERO);
    }
}

struct Gpu {
    /// The grid, or why it has been given up. Its buffers are then free for the engine that takes over.
    grid: Mutex<Result<Grid>>,
    device: Arc<Device>,
    design: Design,
    task: Task,
    extent: Rect,
    /// The measures of the present generation, kept so that asking for them cannot fail.
    measures: Measures,
    backup: Mutex<Backup>,
}

impl Gpu {
    fn new(device: Arc<Device>, shape: Option<Shape>, start: Start, task: &Task) -> Result<Self> {
        let (design, extent) = (design(task)?, task.grid.extent().expect("the grid is finite"));
        if device.shares_memory {
            let work = format_args!("a {} grid, on a GPU that shares main memory,", task.grid.dimensions());
            task.settings.memory.check(bytes_with_backup(&design), work)?;
        }
        let mut grid = Grid::new(device.clone(), design, shape).map_err(error)?;
        match &start {
            Start::Random(soup) => grid.fill(soup.for_gpu()),
            Start::Cells(cells) => {
                let cells = cells.rooted_in(&extent, task.settings.memory)?;
                let (root, level, ..) = cells.parts();
                grid.write(&|column, row| root.block_at(level, column, row).planes())
            }
        }
        .map_err(error)?;
        if task.is_racing {
            grid.compile().map_err(error)?;
        }
        let measures = grid.measure().map_err(error)?;
        // A guess at reading back, by a gigabyte a second.
        let cost = Duration::from_nanos(u64::from(design.size.0) * u64::from(design.size.1) / 8);
        let backup =
            Mutex::new(Backup { start, measures: measures.clone(), age: 0, time: Duration::ZERO, cost });
        Ok(Self { grid: Mutex::new(Ok(grid)), device, design, task: task.clone(), extent, measures, backup })
    }

    fn grid(&self) -> MutexGuard<'_, Result<Grid>> {
        self.grid.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does some work on the grid. The first failure is final, since the cells may be at any generation then.
    fn on_card<T>(&self, work: impl FnOnce(&mut Grid) -> lifework_gpu::Result<T>) -> Result<T> {
        let mut grid = self.grid();
        let outcome = work(grid.as_mut().map_err(|failure| failure.clone())?).map_err(error);
        outcome.inspect_err(|failure| *grid = Err(failure.clone()))
    }

    fn backup(&self) -> MutexGuard<'_, Backup> {
        self.backup.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn size(&self) -> (usize, usize) {
        (self.design.size.0 as usize, self.design.size.1 as usize)
    }

    fn check_room(&self) -> Result<()> {
        let ((width, height), limit) = (self.size(), self.task.settings.memory);
        Cells::check_room((width * self.design.states.planes()) as u64, height as u64, limit, "reading back")
            .map_err(|_| limit.exceeded("taking the cells off the GPU"))
    }

    fn cells_of(&self, start: &Start) -> Cells {
        match start {
            Start::Cells(cells) => cells.clone(),
            Start::Random(soup) => {
                soup.cells(self.size().0, self.size().1).translated(self.extent.x(), self.extent.y())
            }
        }
    }

    /// The present cells, which become the backup.
    fn read_back(&self) -> Result<Cells> {
        let (mut backup, start) = (self.backup(), Instant::now());
        let cells = if backup.age == 0 {
            self.cells_of(&backup.start)
        } else {
            let mut blocks = Vec::new();
            self.on_card(|grid| grid.read(&mut |planes| blocks.push(Tree::of_planes(planes))))?;
            backup.cost = start.elapsed();
            Cells::from_blocks(self.size(), blocks).translated(self.extent.x(), self.extent.y())
        };
        backup.renew(&cells, &self.measures);
        Ok(cells)
    }

    /// The present cells the slow way, for a card that has failed between two advances.
    fn replayed(&self, task: &Task) -> Result<Cells> {
        let mut backup = self.backup();
        let mut engine = super::load(&self.cells_of(&backup.start), &task.on(Engine::Dense))?;
        engine.advance(&mut backup.age.into(), &Deadline::default())?;
        let cells = engine.cells()?;
        backup.renew(&cells, &self.measures);
        Ok(cells)
    }

    fn step(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        loop {
            let start = Instant::now();
            let generations = self.on_card(|grid| grid.advance(remaining.to_u64().unwrap_or(u64::MAX)))?;
            *remaining -= generations;
            let mut backup = self.backup();
            (backup.age, backup.time) = (backup.age + generations, backup.time + start.elapsed());
            let is_due =
                backup.time > BACKUP_INTERVAL.max(BACKUP_SHARE * backup.cost) && self.check_room().is_ok();
            drop(backup);
            let is_over = *remaining == 0 || deadline.is_due() || deadline.interrupter.check().is_err();
            if is_over || is_due {
                self.measures = self.on_card(Grid::measure)?;
            }
            if is_due && *remaining > 0 && deadline.interrupter.check().is_ok() {
                self.read_back()?;
            }
            if is_over {
                return Ok(());
            }
        }
    }
}

impl Stepper for Gpu {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        deadline.interrupter.check()?;
        if *remaining > 0
            && let Err(failure) = self.step(remaining, deadline)
        {
            let backup = self.backup.get_mut().unwrap_or_else(PoisonError::into_inner);
            *remaining += std::mem::take(&mut backup.age);
            self.measures = backup.measures.clone();
            return Err(failure);
        }
        if *remaining > 0 { deadline.interrupter.check() } else { Ok(()) }
    }

    /// The first question after an advance reads the whole grid back, if there is room for that.
    fn state(&self, x: &Integer, y: &Integer) -> u8 {
        let line = |line: Integer| line.to_u64().expect("the cell is in the grid") as u32;
        if self.check_room().is_err()
            && let Ok(state) =
                self.on_card(|grid| grid.state(line(x - self.extent.x()), line(y - self.extent.y())))
        {
            return state;
        }
        // This question has no way to fail, so the answer comes before the memory limit.
        let unlimited =
            || Task { settings: self.task.settings.clone().max_memory(u64::MAX), ..self.task.clone() };
        let cells = self.read_back().or_else(|_| self.replayed(&unlimited()));
        cells.expect("the dense engine runs all that a GPU does").state(x, y)
    }

    fn population(&self) -> Integer {
        self.measures.population.into()
    }

    fn bounds(&self) -> Option<Rect> {
        self.measures.live_spans.clone().map(|spans| self.extent.part(spans))
    }

    fn cells(&self) -> Result<Cells> {
        self.check_room()?;
        self.read_back()
            .or_else(|error| if self.task.is_racing { self.replayed(&self.task) } else { Err(error) })
    }

    fn gpu(&self) -> Option<String> {
        Some(self.device.name.clone())
    }

    fn bytes(&self) -> u64 {
        let backup = match &self.backup().start {
            Start::Cells(cells) => cells.block_count().saturating_mul(BLOCK_BYTES),
            Start::Random(_) => 0,
        };
        let has_buffers = self.device.shares_memory && self.grid().is_ok();
        backup.saturating_add(if has_buffers { Grid::bytes(&self.design) } else { 0 })
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Gpu]
    }
}
