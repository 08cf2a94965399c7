//! The formats that hold figures and no cells, a file each. Each writes a [`Report`].

pub(super) mod csv;
pub(super) mod json;
pub(super) mod summary;

use crate::{Chance, Error, Format, Grid, Integer, Rect, Rule};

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
    /// The births and deaths, if they are asked for. A first generation has none.
    pub activity: Option<Option<[&'a Integer; 2]>>,
    pub settled: Option<bool>,
    /// Whether the background is alive, where the cells are those that differ from it.
    pub background: Option<bool>,
}

impl Report<'_> {
    fn background(&self) -> Option<&str> {
        self.background.map(|alive| if alive { "alive" } else { "dead" })
    }

    /// Each state but 0 that occurs, and its cells.
    fn used_states(&self) -> Option<impl Iterator<Item = (usize, &Integer)>> {
        Some(self.states.as_ref()?.iter().enumerate().filter(|(_, cells)| **cells > 0))
    }

    /// The live fraction of a bounded grid, or on the plane of the box of the live cells.
    fn density(&self) -> f64 {
        let Some(rect) = self.grid.frame(self.bounds.clone()) else { return 0.0 };
        let area = rect.width() * rect.height();
        // The population and the area are scaled down alike where the area is past the range of floating
        // point.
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
