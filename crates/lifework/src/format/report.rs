//! What the writers of reports are given.

use super::Format;
use crate::{Chance, Error, Grid, Integer, Rect, Rule};

/// The figures of one generation, which an engine can give without giving up its cells.
pub(crate) struct Report<'a> {
    pub generation: &'a Integer,
    pub population: Integer,
    /// The number of cells in each state, if the rule has more than two and the format tells them.
    pub states: Option<Vec<Integer>>,
    pub bounds: Option<Rect>,
    pub rule: &'a Rule,
    pub grid: &'a Grid,
    pub seed: Option<u64>,
    pub chance: Option<Chance>,
    /// If they are asked for, the births and deaths, of which a first generation has none.
    pub activity: Option<Option<[&'a Integer; 2]>>,
    pub settled: Option<bool>,
    /// Whether the background is alive, where the cells are those that differ from it.
    pub background: Option<bool>,
}

impl Report<'_> {
    pub(super) fn background(&self) -> Option<&str> {
        self.background.map(|alive| if alive { "alive" } else { "dead" })
    }

    /// Each state but 0 that occurs, and its cells.
    pub(super) fn used_states(&self) -> Option<impl Iterator<Item = (usize, &Integer)>> {
        Some(self.states.as_ref()?.iter().enumerate().filter(|(_, cells)| **cells > 0))
    }

    /// The live fraction of a bounded grid, or on the plane that of the box of the live cells.
    pub(super) fn density(&self) -> f64 {
        let Some(rect) = self.grid.frame(self.bounds.clone()) else { return 0.0 };
        let area = rect.width() * rect.height();
        // Both are scaled down alike where the area is past the range of floating point.
        let scale = area.bit_length().saturating_sub(1000) as u32;
        (&self.population >> scale).to_f64() / (&area >> scale).to_f64()
    }
}

/// The error for a report that is given as a pattern.
pub(super) fn refusal(format: Format) -> Error {
    Error::unsupported(format!(
        "a {format} report holds no cells, so it is not a pattern; to carry a world on, write it as rle"
    ))
}
