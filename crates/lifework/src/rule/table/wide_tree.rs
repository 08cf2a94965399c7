//! A decision tree that looks at several cells in one step, and at eight neighbourhoods at once.
//!
//! A [`Tree`] takes a load for each cell, and each load waits for the last. Here as many cells as fit are the
//! digits of a byte, so three states on the Moore neighbourhood take two loads. The bytes of eight neighbourhoods
//! are worked out in one word, and their loads overlap.

use rustc_hash::FxHashMap;

use super::tree::Tree;

/// A larger tree would take too long to make for a short run, and would not stay in the second cache.
const MOST_ENTRIES: usize = 1 << 16;

pub(super) struct WideTree {
    /// As in a [`Tree`], but a node has an entry for each value of a *group* of cells.
    entries: Vec<u32>,
    root: u32,
    states: u64,
    /// The cells in each group but the last.
    group: usize,
}

impl WideTree {
    /// The widest tree that is small enough, for one that looks at so many cells.
    pub fn of(tree: &Tree, states: usize, cells: usize) -> Self {
        let fewest_groups = cells.div_ceil(256usize.ilog(states) as usize);
        let mut groups = (fewest_groups..cells).map(|groups| cells.div_ceil(groups));
        let plain = || Self { entries: tree.entries.clone(), root: tree.root, states: states as u64, group: 1 };
        groups.find_map(|group| Self::in_groups(tree, states, cells, group)).unwrap_or_else(plain)
    }

    fn in_groups(tree: &Tree, states: usize, cells: usize, group: usize) -> Option<Self> {
        let (mut entries, mut nodes) = (Vec::new(), vec![tree.root]);
        for first in (0..cells).step_by(group) {
            let width = |first: usize| states.pow(group.min(cells - first) as u32);
            let end = entries.len() + nodes.len() * width(first);
            if end > MOST_ENTRIES {
                return None;
            }
            for _ in first..cells.min(first + group) {
                let mut below = Vec::with_capacity(nodes.len() * states);
                nodes.iter().for_each(|&node| below.extend_from_slice(&tree.entries[node as usize..][..states]));
                nodes = below;
            }
            if first + group >= cells {
                entries.append(&mut nodes);
                break;
            }
            let (mut starts, width) = (FxHashMap::default(), width(first + group));
            let mut distinct = Vec::new();
            entries.extend(nodes.iter().map(|&node| {
                *starts.entry(node).or_insert_with(|| {
                    distinct.push(node);
                    (end + (distinct.len() - 1) * width) as u32
                })
            }));
            nodes = distinct;
        }
        Some(Self { entries, root: 0, states: states as u64, group })
    }

    /// The next states of eight neighbourhoods. `cells` has a byte of each for each cell that is looked at.
    #[inline(always)]
    pub fn next<const CELLS: usize>(&self, cells: [u64; CELLS]) -> [u8; 8] {
        let (mut nodes, mut digits, mut left) = ([self.root as usize; 8], 0, self.group);
        for (cell, states) in cells.into_iter().enumerate() {
            (digits, left) = (digits * self.states + states, left - 1);
            if left == 0 || cell == CELLS - 1 {
                for (node, digits) in nodes.iter_mut().zip(digits.to_le_bytes()) {
                    *node = self.entries[*node + usize::from(digits)] as usize;
                }
                (digits, left) = (0, self.group);
            }
        }
        nodes.map(|state| state as u8)
    }
}
