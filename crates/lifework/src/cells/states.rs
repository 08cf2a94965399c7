//! Counting the cells in each state, and dropping states.

use lifework_kernel::word_of_bytes;
use rustc_hash::FxHashMap;

use super::measure::Trees;
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Quadtree, Tree, live_rows};
use crate::Integer;

impl Cells {
    pub fn highest_state(&self) -> u8 {
        self.root.highest_state()
    }

    /// A rectangle at (0, 0), from a byte for each cell in reading order.
    pub fn from_states(width: usize, states: &[u8]) -> Self {
        let height = states.len() / width.max(1);
        Self::from_leaves(width, height, &mut |column, row| {
            let (left, mut planes) = (BLOCK_SIDE * column, [[0; BLOCK_SIDE]; 8]);
            for (y, cells) in states.chunks(width).skip(BLOCK_SIDE * row).take(BLOCK_SIDE).enumerate() {
                let (cells, mut bytes) = (&cells[left..width.min(left + BLOCK_SIDE)], [0; BLOCK_SIDE]);
                bytes[..cells.len()].copy_from_slice(cells);
                (0..8).for_each(|bit| planes[bit][y] = word_of_bytes(&bytes, bit));
            }
            Tree::of_planes(&planes)
        })
    }

    /// How many cells are in each state up to the highest. The count of state 0 is given as 0.
    pub fn state_populations(&self) -> Vec<Integer> {
        state_populations(&Trees::default(), (!self.is_empty()).then_some(&self.root), self.level)
    }

    /// Two-state cells, of which those are alive that `rows` picks from each block.
    pub fn with_two_states(&self, rows: fn(&Tree) -> &Block) -> Self {
        fn reduced(node: &Tree, rows: fn(&Tree) -> &Block, known: &mut FxHashMap<usize, Tree>) -> Tree {
            if let Some(same) =
                known.get(&node.identity()).or(Some(node).filter(|node| node.highest_state() < 2))
            {
                return same.clone();
            }
            let result = match node {
                Tree::Branch(branch) => {
                    let mut quarters = branch.quarters.clone();
                    for quarter in &mut quarters {
                        *quarter = reduced(quarter, rows, known);
                    }
                    Tree::branch(quarters)
                }
                _ => Tree::of_planes(std::slice::from_ref(rows(node))),
            };
            known.entry(node.identity()).or_insert(result).clone()
        }
        Self { root: reduced(&self.root, rows, &mut FxHashMap::default()), ..self.clone() }
    }
}

/// As [`Cells::state_populations`], for any tree of blocks that has states. It has no `root` if it has no cells.
pub(crate) fn state_populations<Q: Quadtree>(tree: &Q, root: Option<Q::Node>, level: u32) -> Vec<Integer> {
    // Each distinct node of a level, and how often it occurs.
    let mut nodes = Vec::from_iter(root.map(|root| (root, Integer::from(1))));
    for _ in BLOCK_LEVEL..level {
        let mut quarters = FxHashMap::default();
        for (node, copies) in &nodes {
            for quarter in tree.live_quarters(*node).into_iter().flatten() {
                quarters.entry(Q::identity(quarter)).or_insert((quarter, Integer::ZERO)).1 += copies;
            }
        }
        nodes = quarters.into_values().collect();
    }
    let mut populations = vec![Integer::ZERO];
    for (leaf, copies) in nodes {
        let Some(planes) = tree.planes(leaf) else { unreachable!("the tree has states") };
        for_each_count(&live_rows(&planes), &planes, 0, &mut |state, count| {
            populations.resize(populations.len().max(state + 1), Integer::ZERO);
            populations[state] += &copies * count
        });
    }
    populations
}

/// Splits some `cells` by each plane in turn, and gives `count` how many are in each state that any are in.
/// They agree in the `high_bits` of their states, which come before those of the planes.
fn for_each_count(cells: &Block, planes: &[Block], high_bits: usize, count: &mut dyn FnMut(usize, u32)) {
    if cells.iter().fold(0, |all, row| all | row) == 0 {
        return;
    }
    let Some((plane, lower)) = planes.split_last() else {
        return count(high_bits, cells.iter().map(|row| row.count_ones()).sum());
    };
    for_each_count(&std::array::from_fn(|y| cells[y] & !plane[y]), lower, 2 * high_bits, count);
    for_each_count(&std::array::from_fn(|y| cells[y] & plane[y]), lower, 2 * high_bits + 1, count);
}
