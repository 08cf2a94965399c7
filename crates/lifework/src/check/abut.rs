//! Telling whether a run of rows is several pictures with nothing between them.

use crate::cells::Bitmap;
use crate::rule::{Neighbourhood, Table};

/// The cells, and the live ones among them, below which the true rule might fit by chance.
const FEWEST_FOR_TRUE_RULE: (usize, usize) = (24, 3);
/// The cells, and the live ones among them, below which some rule might fit by chance.
const FEWEST_FOR_ANY_RULE: (usize, usize) = (150, 24);
const MOST_STEPS: usize = 4;
const CENTRE: usize = 4;

/// Whether the first few stretches of `height` rows each follow from the one before, away from their edges.
///
/// A program may be wrong, so any rule that goes by counts of neighbours will do, also in place.
pub(super) fn abut(rows: &Bitmap, height: usize, rule: &Table) -> bool {
    let steps = (rows.height() / height - 1).min(MOST_STEPS);
    let inner_rows = (0..steps).flat_map(|step| step * height + 1..(step + 1) * height - 1);
    let cells = inner_rows.flat_map(|y| (1..rows.width().saturating_sub(1)).map(move |x| (x, y)));
    let next = |(x, y): (usize, usize)| rows.get(x, y + height);
    // The first `updated` of the nine cells are taken from the next picture.
    let around = |(x, y): (usize, usize), updated: usize| -> Neighbourhood {
        (0..9).fold(0, |around, place| {
            let row = y + place / 3 - 1 + if place < updated { height } else { 0 };
            around << 1 | usize::from(rows.get(x + place % 3 - 1, row))
        })
    };
    let goes_by_counts = |updated: usize| {
        let mut outcomes = [[None; 10]; 2];
        cells.clone().all(|cell| {
            let outcome = &mut outcomes[usize::from(rows.get(cell.0, cell.1))]
                [around(cell, updated).count_ones() as usize];
            *outcome.get_or_insert(next(cell)) == next(cell)
        })
    };
    let are_enough = |(all, live): (usize, usize)| {
        cells.clone().count() >= all && cells.clone().filter(|&cell| next(cell)).count() >= live
    };
    (cells.clone().all(|cell| next(cell) == rule.next(around(cell, 0))) && are_enough(FEWEST_FOR_TRUE_RULE))
        || ((goes_by_counts(0) || goes_by_counts(CENTRE)) && are_enough(FEWEST_FOR_ANY_RULE))
}
