//! What happens to a cell.

mod birth_survival;
mod hensel;
mod map;
mod notation;

#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use lifework_kernel::Counts;
use lifework_kernel::Table;
pub(crate) use map::{is_hexagonal as is_hexagonal_map, respelled_from_reading_order};

/// A cell and its eight neighbours, as nine bits in reading order: north-west is the most
/// significant, the cell itself is [`CENTRE`], and south-east is the least significant.
pub(crate) type Neighbourhood = usize;

pub(crate) const CENTRE: Neighbourhood = 1 << 4;
/// The neighbours that count: all, those of a hexagonal grid leaning left, and von Neumann's.
const EIGHT: Neighbourhood = 0b111_101_111;
const SIX: Neighbourhood = 0b110_101_011;
const FOUR: Neighbourhood = 0b010_101_010;
const NEIGHBOURHOODS: usize = 1 << 9;

/// Decides whether a cell is alive in the next generation.
///
/// It prints in Golly's canonical spelling. Two rules are equal if they do the same, however written.
/// A `History` or `Super` ending always stands for the two-state rule that it marks.
///
/// ```
/// use lifework::Rule;
///
/// let high_life: Rule = "b36/s23".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// assert_eq!(Rule::default().to_string(), "B3/S23");
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    name: Arc<str>,
    table: Table,
}

impl Rule {
    pub(crate) fn from_fn(name: impl Into<Arc<str>>, next: impl Fn(Neighbourhood) -> bool) -> Self {
        Self { name: name.into(), table: Table::from_fn(next) }
    }

    pub(crate) fn from_counts(counts: Counts) -> Self {
        let digits = |set: u16| {
            String::from_iter(
                ('0'..='8').zip(0..).filter(|(_, count)| set >> count & 1 == 1).map(|(digit, _)| digit),
            )
        };
        Self {
            name: format!("B{}/S{}", digits(counts.birth), digits(counts.survival)).into(),
            table: Table::from_counts(counts),
        }
    }

    /// Whether the centre cell is alive in the next generation.
    #[inline]
    pub(crate) fn next(&self, cells: Neighbourhood) -> bool {
        self.table.next(cells)
    }

    /// The rule as counts, if the places of the live neighbours make no difference to it.
    pub(crate) fn counts(&self) -> Option<Counts> {
        self.table.counts()
    }

    pub(crate) fn table(&self) -> Table {
        self.table
    }

    /// Whether it is the same in every rotation and reflection of the square grid.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.table.is_isotropic()
    }

    pub(crate) fn has_birth_on_zero(&self) -> bool {
        self.next(0)
    }

    /// Whether the endless rest of an infinite world is alive, in an odd or an even generation.
    ///
    /// By Golly's convention, a background that would stay alive has been so from the start.
    pub(crate) fn has_live_background(&self, is_odd: bool) -> bool {
        self.has_birth_on_zero() && (is_odd || self.next(EIGHT | CENTRE))
    }

    /// The rule for the cells that differ from the background, from an odd or an even generation to
    /// the next. It never has birth on 0.
    pub(crate) fn against_background(&self, is_odd: bool) -> Self {
        let before = if self.has_live_background(is_odd) { EIGHT | CENTRE } else { 0 };
        let after = self.has_live_background(!is_odd);
        Self::from_fn(self.name.clone(), |cells| self.next(cells ^ before) != after)
    }
}

/// Conway's own rule, B3/S23.
impl Default for Rule {
    fn default() -> Self {
        Self::from_counts(Counts::LIFE)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.table.hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
