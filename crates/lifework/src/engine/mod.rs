//! The engines, which turn cells into later cells, and the choice among them.

mod auto;
mod dense;
mod hashlife;
mod pace;
mod reference;
mod settings;
mod stack;
mod threads;
mod tiled;

#[cfg(test)]
mod tests;

pub use pace::Interrupter;
pub(crate) use pace::Pace;
pub use settings::{Engine, Settings};
pub(crate) use stack::{ByLane, ByWord, Stack, Stacker};
pub(crate) use tiled::{Dish, Glimpse, Remains};

use crate::cells::Cells;
use crate::{Grid, Integer, Rect, Result, Rule};

/// Everything about a world that its cells' future depends on, and the means allowed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Task {
    pub rule: Rule,
    pub grid: Grid,
    pub settings: Settings,
    /// Whether the cells are loaded at an odd generation, which matters to a strobing background.
    pub is_odd: bool,
}

impl Task {
    /// The same task for a given engine.
    fn on(&self, engine: Engine) -> Self {
        Self { settings: self.settings.clone().engine(engine), ..self.clone() }
    }

    /// The rule for the first generation, and that for the second, which then take turns.
    fn rules(&self) -> [Rule; 2] {
        let is_literal = self.grid.size().is_some() || !self.rule.has_birth_on_zero();
        [self.is_odd, !self.is_odd]
            .map(|is_odd| if is_literal { self.rule.clone() } else { self.rule.against_background(is_odd) })
    }

    /// Refuses, before any cell is made, an engine or instruction set that cannot run this world.
    pub fn check(&self) -> Result<()> {
        self.settings.simd.check()?;
        match self.settings.engine {
            Engine::Dense => dense::check(self),
            Engine::Auto => auto::check(self),
            Engine::HashLife => hashlife::check(self),
            Engine::Tiled => tiled::check(self),
            Engine::Reference => Ok(()),
        }
    }
}

/// An engine with a world loaded into it.
pub(crate) trait Stepper: Send + Sync {
    /// Advances until `remaining` is 0 or the pace's deadline has passed.
    ///
    /// Every call makes headway, though one that ends inside a long step may complete no generation.
    ///
    /// `remaining` is counted down as generations are completed, so that after an error, too, it
    /// tells which generation the engine holds.
    fn advance(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()>;

    fn is_alive(&self, x: &Integer, y: &Integer) -> bool;

    fn population(&self) -> Integer;

    fn bounds(&self) -> Option<Rect>;

    fn cells(&self) -> Result<Cells>;

    /// The memory in use, as counted against the limit.
    fn bytes(&self) -> u64;

    /// The engines that have done the work so far, in order of first use.
    fn engines(&self) -> Vec<Engine>;
}

pub(crate) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    task.check()?;
    match task.settings.engine {
        Engine::Auto => auto::load(cells, task),
        Engine::Dense => dense::load(cells, task),
        Engine::HashLife => Ok(Box::new(hashlife::HashLife::load(cells, task)?)),
        Engine::Tiled => tiled::load(cells, task),
        Engine::Reference => Ok(Box::new(reference::Reference::load(cells, task)?)),
    }
}
