//! Finding the rotations and reflections that leave a rule as it is.

use lifework_kernel::ones;

use super::{NEIGHBOURHOODS, Neighbourhood, Table};

/// The rotations and reflections under which a rule is the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RuleSymmetry {
    /// All eight of the square grid. A rule that also has the hexagonal ones counts as isotropic.
    Isotropic,
    /// All twelve of the hexagonal grid, on which a cell has no north-east or south-west neighbour.
    Hexagonal,
    /// Neither grid's symmetries are known to hold in full.
    Other,
}

/// A rotation or a reflection of a neighbour's column and row, counted from the cell.
type Motion = fn([i64; 2]) -> [i64; 2];

impl RuleSymmetry {
    /// Tries each grid's smallest rotation and one reflection, which between them make all the others.
    fn find(is_kept_by: impl Fn(Motion) -> bool) -> Self {
        match is_kept_by(|[x, y]| [y, x]) {
            true if is_kept_by(|[x, y]| [-y, x]) => Self::Isotropic,
            true if is_kept_by(|[x, y]| [x - y, x]) => Self::Hexagonal,
            _ => Self::Other,
        }
    }

    /// The symmetry of a truth table, and of the neighbours that any marks act on.
    pub(super) fn of_table(table: &Table, marked: Neighbourhood) -> Self {
        Self::find(|motion| {
            let bits: [_; 9] = std::array::from_fn(|bit| moved(bit, 1, motion).map_or(0, |bit| 1 << bit));
            let image = |cells: Neighbourhood| ones(cells as u64).map(|bit| bits[bit]).sum();
            image(marked) == marked
                && (0..NEIGHBOURHOODS).all(|cells| table.next(image(cells)) == table.next(cells))
        })
    }

    /// The symmetry of a square of weights. One that `flips` for every other cell is on no hexagonal grid.
    pub(super) fn of_weights(weights: &[i16], flips: bool) -> Self {
        let range = weights.len().isqrt() / 2;
        let image = |place, motion| moved(place, range, motion).map_or(0, |place| weights[place]);
        match Self::find(|motion| (0..weights.len()).all(|place| image(place, motion) == weights[place])) {
            Self::Hexagonal if flips => Self::Other,
            symmetry => symmetry,
        }
    }
}

/// Where a motion takes a place of a square neighbourhood, in reading order, unless it leaves the square.
fn moved(place: usize, range: usize, motion: Motion) -> Option<usize> {
    let (place, range, side) = (place as i64, range as i64, 2 * range as i64 + 1);
    let [x, y] = motion([place % side - range, place / side - range]);
    (x.abs().max(y.abs()) <= range).then(|| ((y + range) * side + x + range) as usize)
}
