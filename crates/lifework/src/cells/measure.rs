//! Population and bounds, in time that follows the tree's distinct nodes and not its cells.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, Cells, Rect, Tree};
use crate::Integer;

impl Cells {
    pub fn population(&self) -> Integer {
        exact_population(&self.root, &mut FxHashMap::default())
    }

    /// The 64x64 blocks that hold a live cell, counted with repeats; it stops at `u64::MAX`.
    pub fn block_count(&self) -> u64 {
        self.root.block_count()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let [left, right, top, bottom] = Side::ALL.map(|side| self.margin(side));
        let side = Integer::power_of_two(self.level);
        let (width, height) = (&side - &left - right, side - &top - bottom);
        Some(Rect::new(&self.x + left, &self.y + top, width, height))
    }

    /// The number of dead lines between one side of the root and the nearest live cell.
    fn margin(&self, side: Side) -> Integer {
        let mut margin = Integer::ZERO;
        let mut front = vec![&self.root];
        for level in (BLOCK_LEVEL..self.level).rev() {
            let [near, far] = side.halves();
            let mut next = live_quarters(&front, near);
            if next.is_empty() {
                margin += Integer::power_of_two(level);
                next = live_quarters(&front, far);
            }
            front = next;
        }
        margin + front.iter().map(|leaf| side.margin_in(leaf)).min().unwrap_or(0)
    }
}

fn exact_population(node: &Tree, known: &mut FxHashMap<usize, Integer>) -> Integer {
    if node.saturating_population() < u64::MAX {
        return node.saturating_population().into();
    }
    if let Some(population) = known.get(&node.identity()) {
        return population.clone();
    }
    let mut population = Integer::ZERO;
    for quarter in node.quarters() {
        population += exact_population(quarter, known);
    }
    known.insert(node.identity(), population.clone());
    population
}

fn live_quarters<'a>(nodes: &[&'a Tree], half: [usize; 2]) -> Vec<&'a Tree> {
    let quarters = nodes.iter().flat_map(|node| half.map(|index| &node.quarters()[index]));
    let mut live: Vec<&Tree> = quarters.filter(|quarter| !quarter.is_empty()).collect();
    live.sort_unstable_by_key(|node| node.identity());
    live.dedup_by_key(|node| node.identity());
    live
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The quarters along this side, then the other two.
    fn halves(self) -> [[usize; 2]; 2] {
        match self {
            Self::Left => [[0, 2], [1, 3]],
            Self::Right => [[1, 3], [0, 2]],
            Self::Top => [[0, 1], [2, 3]],
            Self::Bottom => [[2, 3], [0, 1]],
        }
    }

    fn margin_in(self, leaf: &Tree) -> usize {
        let rows = leaf.rows().iter();
        match self {
            Self::Left => rows.fold(0, |all, row| all | row).trailing_zeros() as usize,
            Self::Right => rows.fold(0, |all, row| all | row).leading_zeros() as usize,
            Self::Top => rows.take_while(|&&row| row == 0).count(),
            Self::Bottom => rows.rev().take_while(|&&row| row == 0).count(),
        }
    }
}
