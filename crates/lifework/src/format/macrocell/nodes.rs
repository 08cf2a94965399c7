//! The nodes of a file that is being read.

use super::LEAF_LEVEL;
use crate::pattern::{BLOCK_LEVEL, BLOCK_SIDE, MAX_LEVEL, Tree};

/// Each node is kept in the form that suits its level, so that a block is put together from
/// sixteen pieces, and from blocks up the file's sharing becomes the tree's.
///
/// Slot 0 of each list is the empty square.
pub(super) struct Nodes {
    /// By number in the file.
    entries: Vec<Entry>,
    /// Levels 1 to 3. Cell (x, y) is bit x of byte y.
    leaves: Vec<u64>,
    /// Level 4, as rows.
    sixteens: Vec<[u16; 16]>,
    /// Level 5, as slots of `sixteens`.
    thirty_twos: Vec<[u32; 4]>,
    trees: Vec<Tree>,
    unused: usize,
    bytes: u64,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    slot: u32,
    level: u16,
    is_used: bool,
}

impl Nodes {
    pub fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            leaves: vec![0],
            sixteens: vec![[0; 16]],
            thirty_twos: vec![[0; 4]],
            trees: vec![Tree::Empty],
            unused: 0,
            bytes: 0,
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len() - 1
    }

    /// How many nodes, the root aside, are part of no other.
    pub fn strays(&self) -> usize {
        self.unused.saturating_sub(1)
    }

    /// The memory in use, with the room that a list takes as it doubles.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn add_leaf(&mut self, level: u32, cells: u64) {
        let slot = push(&mut self.leaves, cells);
        self.add_entry(level, slot, 16);
    }

    /// Fails with the cause. The quarters of level 1 are cells, each 0 or 1.
    pub fn add_branch(&mut self, level: u64, quarters: [u64; 4]) -> Result<(), String> {
        let level = u32::try_from(level).ok().filter(|level| (1..=MAX_LEVEL).contains(level));
        let level = level.ok_or_else(|| format!("a node's level must be from 1 to {MAX_LEVEL}"))?;
        if level == 1 {
            self.add_leaf(1, joined(1, quarters));
            return Ok(());
        }
        let mut slots = [0; 4];
        for (slot, number) in slots.iter_mut().zip(quarters) {
            *slot = self.use_node(number, level)?;
        }
        let (slot, bytes) = match level {
            ..=LEAF_LEVEL => {
                let cells = joined(level, self.leaves_at(slots));
                (push(&mut self.leaves, cells), 16)
            }
            4 => {
                let rows = sixteen(self.leaves_at(slots));
                (push(&mut self.sixteens, rows), 64)
            }
            5 => (push(&mut self.thirty_twos, slots), 32),
            BLOCK_LEVEL => {
                let tree = self.block(slots);
                (push(&mut self.trees, tree), 580)
            }
            _ => {
                let tree = Tree::branch(slots.map(|slot| self.trees[slot as usize].clone()));
                (push(&mut self.trees, tree), 130)
            }
        };
        self.add_entry(level, slot, bytes);
        Ok(())
    }

    fn add_entry(&mut self, level: u32, slot: u32, bytes: u64) {
        self.entries.push(Entry { slot, level: level as u16, is_used: false });
        self.unused += 1;
        self.bytes += bytes + 2 * size_of::<Entry>() as u64;
    }

    /// The slot of node `number`, as a quarter of a node of `level`.
    #[inline]
    fn use_node(&mut self, number: u64, level: u32) -> Result<u32, String> {
        if number == 0 {
            return Ok(0);
        }
        let count = self.count();
        let Some(entry) = usize::try_from(number).ok().and_then(|number| self.entries.get_mut(number)) else {
            return Err(format!(
                "node {} refers to node {number}, which does not come before it; lines may be missing",
                count + 1
            ));
        };
        if u32::from(entry.level) != level - 1 {
            return Err(format!(
                "the quarters of a node of level {level} must be of level {}, but node {number} is of \
                 level {}; lines may be missing",
                level - 1,
                entry.level
            ));
        }
        self.unused -= usize::from(!std::mem::replace(&mut entry.is_used, true));
        Ok(entry.slot)
    }

    fn leaves_at(&self, slots: [u32; 4]) -> [u64; 4] {
        slots.map(|slot| self.leaves[slot as usize])
    }

    fn block(&self, slots: [u32; 4]) -> Tree {
        let mut rows = [0; BLOCK_SIDE];
        for (quarter, slot) in slots.into_iter().enumerate() {
            for (part, &slot) in self.thirty_twos[slot as usize].iter().enumerate() {
                let (x, y) = (32 * (quarter % 2) + 16 * (part % 2), 32 * (quarter / 2) + 16 * (part / 2));
                for (row, &cells) in rows[y..y + 16].iter_mut().zip(&self.sixteens[slot as usize]) {
                    *row |= u64::from(cells) << x;
                }
            }
        }
        Tree::leaf(&rows)
    }

    /// The last node and its level. One that is smaller than a block is at a block's top left.
    pub fn into_root(mut self) -> Option<(Tree, u32)> {
        let level = self.entries[1..].last()?.level.into();
        for level in level..BLOCK_LEVEL {
            self.add_branch((level + 1).into(), [self.count() as u64, 0, 0, 0]).ok()?;
        }
        Some((self.trees.pop()?, level))
    }
}

fn push<T>(list: &mut Vec<T>, value: T) -> u32 {
    list.push(value);
    (list.len() - 1) as u32
}

/// A square of level 3 or less from its quarters.
fn joined(level: u32, [nw, ne, sw, se]: [u64; 4]) -> u64 {
    let half = 1 << (level - 1);
    nw | ne << half | sw << (8 * half) | se << (9 * half)
}

fn sixteen(leaves: [u64; 4]) -> [u16; 16] {
    let rows = leaves.map(u64::to_le_bytes);
    std::array::from_fn(|y| u16::from_le_bytes([rows[y / 8 * 2][y % 8], rows[y / 8 * 2 + 1][y % 8]]))
}
