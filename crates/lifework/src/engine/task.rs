//! What an engine is asked to do.

use lifework_kernel::{InstructionSet, Schedule};

use super::settings::{Engine, Settings};
use crate::{Chance, Grid, Rule};

/// Everything about a world that its cells' future depends on, and the settings.
#[derive(Debug, Clone, Default)]
pub(crate) struct Task {
    pub rule: Rule,
    pub grid: Grid,
    pub settings: Settings,
    /// Whether the cells are loaded at an odd generation, which matters to a strobing background.
    pub is_odd: bool,
    pub chance: Option<Chance>,
    /// The generation at which the cells are loaded, modulo 2^64, which matters to the draws of chance.
    pub generation: u64,
    /// Whether the engine is in a race, where another would take over if it failed.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub is_racing: bool,
}

impl Task {
    /// The same task for a given engine.
    pub fn on(&self, engine: Engine) -> Self {
        Self { settings: self.settings.clone().engine(engine), ..self.clone() }
    }

    /// The rule for the first generation, and that for the second, which then take turns.
    pub(super) fn rules(&self) -> [Rule; 2] {
        let is_literal = self.grid.size().is_some() || !self.rule.has_birth_on_zero();
        [self.is_odd, !self.is_odd]
            .map(|is_odd| if is_literal { self.rule.clone() } else { self.rule.against_background(is_odd) })
    }

    pub(super) fn schedule(&self, set: InstructionSet) -> Schedule {
        Schedule::new(set, self.rules().map(|rule| *rule.table()))
    }
}
