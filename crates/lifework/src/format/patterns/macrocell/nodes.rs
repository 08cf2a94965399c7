//! The nodes of a file that is being read.

use super::LEAF_LEVEL;
use crate::cells::{BLOCK_LEVEL, BLOCK_SIDE, Block, MAX_LEVEL, Tree, block_bytes};

/// Each node is kept in the form that suits its level, so that a block is put together from
/// sixteen pieces, and from blocks up the file's sharing becomes the tree's.
///
/// Slot 0 of each list is the empty square.
pub(super) struct Nodes {
    /// Each node's place, by its number in the file.
    entries: Vec<Entry>,
    /// A plane for each bit of the highest state so far.
    planes: Vec<Plane>,
    /// The nodes of level 5, as slots of `sixteens`.
    thirty_twos: Vec<[u32; 4]>,
    trees: Vec<Tree>,
    unused: usize,
    bytes: u64,
}

struct Plane {
    /// The nodes of levels 1 to 3. Cell (x, y) is bit x of byte y.
    leaves: Vec<u64>,
    /// The nodes of level 4, as rows.
    sixteens: Vec<[u16; 16]>,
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
            planes: vec![Plane { leaves: vec![0], sixteens: vec![[0; 16]] }],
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

    /// Adds a node of level 3 or less. `cells` has a word for each plane.
    pub fn add_leaf(&mut self, level: u32, cells: &[u64]) {
        while self.planes.len() < cells.len() {
            let (leaves, sixteens) = (self.planes[0].leaves.len(), self.planes[0].sixteens.len());
            self.planes.push(Plane { leaves: vec![0; leaves], sixteens: vec![[0; 16]; sixteens] });
            self.bytes += (16 * leaves + 64 * sixteens) as u64;
        }
        let word = |index: usize| cells.get(index).copied().unwrap_or(0);
        let slot = self.in_each_plane(|index, plane| push(&mut plane.leaves, word(index)));
        self.add_entry(level, slot, 16 * self.planes.len() as u64);
    }

    /// Adds a node to each plane, in all of which it gets the same slot.
    fn in_each_plane(&mut self, mut add: impl FnMut(usize, &mut Plane) -> u32) -> u32 {
        self.planes.iter_mut().enumerate().fold(0, |_, (index, plane)| add(index, plane))
    }

    /// Adds a node from its quarters, or fails with the cause. The quarters of level 1 are states, each below
    /// 256.
    pub fn add_branch(&mut self, level: u64, quarters: [u64; 4]) -> Result<(), String> {
        let level = u32::try_from(level).ok().filter(|level| (1..=MAX_LEVEL).contains(level));
        let level = level.ok_or_else(|| format!("a node's level must be from 1 to {MAX_LEVEL}"))?;
        if level == 1 {
            let planes = quarters.iter().fold(1, |all, state| all | state).ilog2() as usize + 1;
            let cells: [u64; 8] =
                std::array::from_fn(|plane| joined(1, quarters.map(|state| state >> plane & 1)));
            self.add_leaf(1, &cells[..planes]);
            return Ok(());
        }
        let mut slots = [0; 4];
        for (slot, number) in slots.iter_mut().zip(quarters) {
            *slot = self.use_node(number, level)?;
        }
        let planes = self.planes.len() as u64;
        let (slot, bytes) = match level {
            ..=LEAF_LEVEL => {
                let add = |_, plane: &mut Plane| {
                    let cells = joined(level, plane.leaves_at(slots));
                    push(&mut plane.leaves, cells)
                };
                (self.in_each_plane(add), 16 * planes)
            }
            4 => {
                let add = |_, plane: &mut Plane| {
                    let rows = sixteen(plane.leaves_at(slots));
                    push(&mut plane.sixteens, rows)
                };
                (self.in_each_plane(add), 64 * planes)
            }
            5 => (push(&mut self.thirty_twos, slots), 32),
            BLOCK_LEVEL => {
                let blocks = self.planes.iter().map(|plane| self.block(plane, slots));
                let tree = Tree::of_planes(&Vec::from_iter(blocks));
                let bytes = block_bytes(tree.planes().len());
                (push(&mut self.trees, tree), bytes)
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

    fn block(&self, plane: &Plane, slots: [u32; 4]) -> Block {
        let mut rows = [0; BLOCK_SIDE];
        for (quarter, slot) in slots.into_iter().enumerate() {
            for (part, &slot) in self.thirty_twos[slot as usize].iter().enumerate() {
                let (x, y) = (32 * (quarter % 2) + 16 * (part % 2), 32 * (quarter / 2) + 16 * (part / 2));
                for (row, &cells) in rows[y..y + 16].iter_mut().zip(&plane.sixteens[slot as usize]) {
                    *row |= u64::from(cells) << x;
                }
            }
        }
        rows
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

impl Plane {
    fn leaves_at(&self, slots: [u32; 4]) -> [u64; 4] {
        slots.map(|slot| self.leaves[slot as usize])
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
