//! What happens to a cell.

mod notation;

use std::fmt;

/// A cell and its eight neighbours, as nine bits in reading order: north-west is the most
/// significant, the cell itself is [`CENTRE`], and south-east is the least significant.
pub(crate) type Neighbourhood = usize;

pub(crate) const CENTRE: Neighbourhood = 1 << 4;
const NEIGHBOURHOODS: usize = 1 << 9;

/// Decides whether a cell is alive in the next generation.
///
/// ```
/// use lifework::Rule;
///
/// let high_life: Rule = "b36/s23".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// assert_eq!(Rule::default().to_string(), "B3/S23");
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    /// One bit for each neighbourhood.
    table: [u64; NEIGHBOURHOODS / 64],
}

/// A rule that only counts neighbours. Bit n of each set stands for n live neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };
}

impl Rule {
    pub(crate) fn from_fn(next: impl Fn(Neighbourhood) -> bool) -> Self {
        let word = |word: usize| (0..64).map(|bit| u64::from(next(64 * word + bit)) << bit).sum();
        Self { table: std::array::from_fn(word) }
    }

    pub(crate) fn from_counts(counts: Counts) -> Self {
        Self::from_fn(|cells| {
            let set = if cells & CENTRE == 0 { counts.birth } else { counts.survival };
            set >> (cells & !CENTRE).count_ones() & 1 == 1
        })
    }

    /// Whether the centre cell is alive in the next generation.
    #[inline]
    pub(crate) fn next(&self, cells: Neighbourhood) -> bool {
        self.table[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// The rule as counts, if the places of the live neighbours make no difference to it.
    pub(crate) fn counts(&self) -> Option<Counts> {
        let with_neighbours = |count: usize| (1 << count.min(4)) - 1 + (((1 << count) - 1) >> 4 << 5);
        let set = |centre| (0..=8).map(|n| u16::from(self.next(centre | with_neighbours(n))) << n).sum();
        let counts = Counts { birth: set(0), survival: set(CENTRE) };
        (Self::from_counts(counts) == *self).then_some(counts)
    }

    pub(crate) fn has_birth_on_zero(&self) -> bool {
        self.next(0)
    }
}

/// Conway's own rule, B3/S23.
impl Default for Rule {
    fn default() -> Self {
        Self::from_counts(Counts::LIFE)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
