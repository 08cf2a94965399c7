//! Telling the live cells of a History or Super rule, which are in odd states, from the marks around them.

use rustc_hash::FxHashMap;

use super::measure::Trees;
use super::{Block, Cells, Quadtree, Rect};
use crate::Integer;

/// The state of a dead cell that kills its neighbours.
const BOUNDARY: usize = 6;

/// How many cells are in odd states, and their box.
#[derive(Default)]
pub(crate) struct OddCells {
    pub population: Integer,
    pub bounds: Option<Rect>,
}

impl OddCells {
    /// Counts a tree of blocks whose top left cell is (`x`, `y`), in time that follows its distinct nodes.
    pub fn of_tree<Q: Quadtree>(tree: &Q, root: Q::Node, level: u32, x: &Integer, y: &Integer) -> Self {
        // Each distinct node of a level, how often it occurs, and the box of the corners that it occurs at.
        let mut nodes = vec![(root, Integer::from(1), Rect::new(x, y, 1, 1))];
        for level in (Q::LEAF_LEVEL..level).rev() {
            let steps = [Integer::ZERO, Integer::power_of_two(level)];
            let mut quarters = FxHashMap::<usize, (Q::Node, Integer, Rect)>::default();
            for (node, copies, corners) in &nodes {
                for (index, quarter) in tree.live_quarters(*node).into_iter().enumerate() {
                    let Some(quarter) = quarter else { continue };
                    let (x, y) = (corners.x() + &steps[index % 2], corners.y() + &steps[index / 2]);
                    let corners = Rect::new(x, y, corners.width(), corners.height());
                    quarters
                        .entry(Q::identity(quarter))
                        .and_modify(|(_, count, all)| {
                            (*count, *all) = (&*count + copies, all.union(&corners))
                        })
                        .or_insert((quarter, copies.clone(), corners));
                }
            }
            nodes = quarters.into_values().collect();
        }
        let mut odd = Self::default();
        for (leaf, copies, corners) in nodes {
            odd.add_blocks(&tree.planes(leaf).unwrap_or_default(), &copies, &corners);
        }
        odd
    }

    /// Counts some `copies` of a block, whose top left cells have the box `corners`.
    pub fn add_blocks(&mut self, planes: &[Block], copies: &Integer, corners: &Rect) {
        let rows = planes.first().map_or(&[][..], |rows| rows);
        let is_used = |row: &u64| *row != 0;
        let Some((top, bottom)) = rows.iter().position(is_used).zip(rows.iter().rposition(is_used)) else {
            return;
        };
        let columns = rows.iter().fold(0, |all, row| all | row);
        let (left, right) = (columns.trailing_zeros(), columns.ilog2());
        let (width, height) = (corners.width() + (right - left), corners.height() + (bottom - top));
        let bounds = Rect::new(corners.x() + left, corners.y() + top, width, height);
        self.population += copies * rows.iter().map(|row| row.count_ones()).sum::<u32>();
        self.bounds = Some(self.bounds.take().map_or(bounds.clone(), |all| all.union(&bounds)));
    }
}

impl Cells {
    /// The cells in odd states, all in state 1.
    pub fn without_marks(&self) -> Self {
        self.with_two_states(|block| &block.planes()[0])
    }

    pub fn odd_cells(&self) -> OddCells {
        OddCells::of_tree(&Trees::default(), &self.root, self.level, &self.x, &self.y)
    }

    /// Whether, under History or Super, some mark changes how the live cells evolve.
    pub fn has_boundary(&self) -> bool {
        usize::from(self.highest_state()) >= BOUNDARY && self.state_populations()[BOUNDARY] > 0
    }
}
