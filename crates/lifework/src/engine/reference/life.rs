//! The Game of Life, as plainly as it can be written. Every other engine is tested against this.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rule::Table;
use crate::{Grid, Integer};

pub(crate) type Cell = (Integer, Integer);
/// Each live cell with its state, which is 1 unless the rule has more than two.
pub(crate) type LiveCells = FxHashMap<Cell, u8>;

/// A cell and its eight neighbours, in reading order.
const NEIGHBOURHOOD: [(i32, i32); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Whether `cell` is alive in the generation after `live`.
pub(crate) fn lives_next(cell: &Cell, live: &LiveCells, rule: &Table, grid: &Grid) -> bool {
    let mut pattern = 0;
    for seen in neighbourhood(cell, grid) {
        let alive = seen.is_some_and(|seen| live.contains_key(&seen));
        pattern = 2 * pattern + usize::from(alive);
    }
    rule.next(pattern)
}

/// The cells that may be alive in the next generation.
///
/// On a finite grid every cell may be. An infinite one has too many, but there nothing can be born away from
/// a live cell.
pub(crate) fn candidates<'a>(live: &'a LiveCells, grid: &'a Grid) -> Box<dyn Iterator<Item = Cell> + 'a> {
    let Some(((width, height), whole)) = grid.size().zip(grid.extent()) else {
        let near_life: FxHashSet<Cell> =
            live.keys().flat_map(|cell| neighbourhood(cell, grid)).flatten().collect();
        return Box::new(near_life.into_iter());
    };
    let places = (0..height).flat_map(move |row| (0..width).map(move |column| (column, row)));
    Box::new(places.map(move |(column, row)| (whole.x() + column, whole.y() + row)))
}

/// What `cell` sees in each direction: a cell of the grid, or nothing past a dead edge.
///
/// On a torus under three cells wide, it sees the same neighbour in more than one direction.
pub(super) fn neighbourhood((x, y): &Cell, grid: &Grid) -> [Option<Cell>; 9] {
    NEIGHBOURHOOD.map(|(dx, dy)| grid.locate(&(x + dx), &(y + dy)))
}
