//! The engines, which turn cells into later cells, and the choice among them.

mod auto;
mod capabilities;
mod dense;
mod hashlife;
mod reference;
mod settings;
mod simd;
mod stepper;
mod task;
mod tiled;

#[cfg(test)]
mod circuit_tests;
#[cfg(test)]
pub(crate) mod tests;

use capabilities::Capabilities;
pub use settings::{Engine, Settings};
pub use simd::Simd;
pub(crate) use stepper::Stepper;
pub(crate) use task::Task;

use crate::Result;
use crate::pattern::Cells;

impl Task {
    /// Refuses, before any cell is made, an engine or instruction set that cannot run this world.
    pub fn check(&self) -> Result<()> {
        self.settings.simd.instruction_set()?;
        match self.settings.engine {
            Engine::Auto => auto::check(self),
            engine => Capabilities::of(engine).check(self),
        }
    }
}

pub(crate) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    task.check()?;
    match task.settings.engine {
        Engine::Auto => auto::load(cells, task),
        engine => (Capabilities::of(engine).load)(cells, task),
    }
}
