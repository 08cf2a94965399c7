//! Stepping each kind of [`Leaves`] in the store, and converting them to and from blocks.

use lifework_kernel::fixed_tiles::{ByteRule, ByteWindow};
use lifework_kernel::leaf::{self, Leaf};
use lifework_kernel::{bytes_of_word, word_of_bytes};

use super::entries::{BYTE_LEAF_LEVEL, ByteLeaf, EMPTY, Id};
use super::leaves::Leaves;
use super::store::{Room, Store};
use super::table::Entry;
use crate::Result;
use crate::cells::{BLOCK_LEVEL, BLOCK_SIDE, Block};
use crate::rule::RuleTable;

/// The states of a block's cells, row by row.
type ByteBlock = [[u8; BLOCK_SIDE]; BLOCK_SIDE];

/// Lists that are kept from batch to batch.
#[derive(Default)]
pub(super) struct Scratch {
    leaves: Vec<Leaf>,
    byte_leaves: Vec<ByteLeaf>,
    fours: Vec<[Id; 4]>,
    ids: Vec<Id>,
}

impl Store {
    /// Appends to `ids`, for each four leaves, the number of their middle after `generations`.
    pub fn middles(
        &self,
        fours: &[[Id; 4]],
        generations: u32,
        room: &mut Room,
        scratch: &mut Scratch,
        ids: &mut Vec<Id>,
    ) {
        match &self.kind {
            Leaves::Bits(schedule) => {
                let middles = first(&mut scratch.leaves, fours.len(), Leaf::EMPTY);
                fours.as_flattened().iter().for_each(|&leaf| self.leaves.prefetch(leaf));
                leaf::advance(self.set, schedule, &self.leaves.entries, fours, generations, middles);
                self.leaves.intern_all(middles, &mut room.leaves, ids);
            }
            Leaves::Planes(rule) => {
                let (planes, leaves) = (rule.planes(), &self.leaves);
                fours.as_flattened().iter().for_each(|&leaf| self.nodes.prefetch(leaf));
                scratch.fours.clear();
                for four in fours {
                    let four = four.map(|leaf| self.planes_of_leaf(leaf, planes));
                    scratch.fours.extend((0..planes).map(|plane| four.map(|ids| ids[plane])));
                }
                scratch.fours.as_flattened().iter().for_each(|&leaf| leaves.prefetch(leaf));
                let middles = first(&mut scratch.leaves, scratch.fours.len(), Leaf::EMPTY);
                leaf::advance_planes(rule, &leaves.entries, &scratch.fours, generations, middles);
                scratch.ids.clear();
                self.leaves.intern_all(middles, &mut room.leaves, &mut scratch.ids);
                self.join_planes(planes, room, scratch, ids);
            }
            Leaves::Bytes(table) => {
                let middles = first(&mut scratch.byte_leaves, fours.len(), ByteLeaf::default());
                for (middle, four) in middles.iter_mut().zip(fours) {
                    let four = four.map(|leaf| self.byte_leaves.get(leaf).key());
                    *middle = middle_by_table(table, four, generations as usize);
                }
                self.byte_leaves.intern_all(middles, &mut room.leaves, ids);
            }
        }
    }

    #[inline]
    fn planes_of_leaf(&self, leaf: Id, planes: usize) -> [Id; 8] {
        let halves = self.quarters(leaf);
        let half = |index: usize| self.quarters(halves[index]);
        let halves = if planes <= 4 { [halves, [EMPTY; 4]] } else { [half(0), half(1)] };
        std::array::from_fn(|plane| halves[plane / 4][plane % 4])
    }

    /// Appends to `ids` a leaf for each run of so many planes in the scratch list.
    fn join_planes(&self, planes: usize, room: &mut Room, scratch: &mut Scratch, ids: &mut Vec<Id>) {
        scratch.fours.clear();
        scratch.fours.extend(scratch.ids.chunks(planes).flat_map(|planes| planes.chunks(4)).map(padded));
        if planes <= 4 {
            return self.nodes.intern_all(&scratch.fours, &mut room.nodes, ids);
        }
        scratch.ids.clear();
        self.nodes.intern_all(&scratch.fours, &mut room.nodes, &mut scratch.ids);
        self.join_planes(2, room, scratch, ids);
    }

    /// The node of a block. Out of line, so that its stack is not reserved at every level of a recursion.
    #[inline(never)]
    pub fn import_block(&mut self, planes: &[Block]) -> Result<Id> {
        let quarters = match &self.kind {
            Leaves::Bits(_) => {
                self.insist_on_room(1, 4)?;
                Leaf::quarters(&planes[0]).map(|leaf| self.leaves.intern(&leaf))
            }
            Leaves::Planes(rule) => {
                let mut ids = vec![[EMPTY; 4]; rule.planes()];
                self.insist_on_room(13, 4 * ids.len())?;
                for (ids, rows) in ids.iter_mut().zip(planes) {
                    *ids = Leaf::quarters(rows).map(|leaf| self.leaves.intern(&leaf));
                }
                std::array::from_fn(|quarter| {
                    let mut joined = Vec::from_iter(ids.iter().map(|plane| plane[quarter]));
                    if joined.len() > 4 {
                        joined = joined.chunks(4).map(|half| self.nodes.intern(&padded(half))).collect();
                    }
                    self.nodes.intern(&padded(&joined))
                })
            }
            Leaves::Bytes(_) => {
                self.insist_on_room(85, 256)?;
                let row = |y: usize| {
                    let add = |states: [u8; 64], rows: &Block| {
                        let bits = bytes_of_word(rows[y]);
                        std::array::from_fn(|x| states[x] << 1 | bits[x])
                    };
                    planes.iter().rev().fold([0; 64], add)
                };
                return Ok(self.import_bytes(&std::array::from_fn(row), BLOCK_LEVEL, [0, 0]));
            }
        };
        Ok(self.nodes.intern(&quarters))
    }

    fn import_bytes(&mut self, rows: &ByteBlock, level: u32, [x, y]: [usize; 2]) -> Id {
        if level == BYTE_LEAF_LEVEL {
            return self.byte_leaves.intern(&std::array::from_fn(|row| row_of_four(&rows[y + row][x..])));
        }
        let quarters = corners(level, [x, y]).map(|corner| self.import_bytes(rows, level - 1, corner));
        self.nodes.intern(&quarters)
    }

    /// The bit planes of a node at the level of blocks.
    pub fn planes(&self, node: Id) -> Vec<Block> {
        match &self.kind {
            Leaves::Bits(_) => vec![self.rows_of(self.quarters(node))],
            Leaves::Planes(rule) => {
                let four = self.quarters(node).map(|leaf| self.planes_of_leaf(leaf, rule.planes()));
                (0..rule.planes()).map(|plane| self.rows_of(four.map(|ids| ids[plane]))).collect()
            }
            Leaves::Bytes(table) => {
                let mut rows = [[0; BLOCK_SIDE]; BLOCK_SIDE];
                self.export_bytes(node, BLOCK_LEVEL, [0, 0], &mut rows);
                let planes = 0..table.states.next_power_of_two().ilog2() as usize;
                planes.map(|plane| rows.each_ref().map(|row| word_of_bytes(row, plane))).collect()
            }
        }
    }

    fn rows_of(&self, leaves: [Id; 4]) -> Block {
        let leaves = leaves.map(|leaf| self.leaves.get(leaf).key().rows());
        let half = |y: usize, east: usize| u64::from(leaves[y / 32 * 2 + east][y % 32]);
        std::array::from_fn(|y| half(y, 0) | half(y, 1) << 32)
    }

    fn export_bytes(&self, node: Id, level: u32, [x, y]: [usize; 2], rows: &mut ByteBlock) {
        if level == BYTE_LEAF_LEVEL {
            for (row, cells) in rows[y..].iter_mut().zip(self.byte_leaves.get(node).key()) {
                row[x..][..4].copy_from_slice(&cells.to_le_bytes());
            }
        } else if node != EMPTY {
            for (quarter, corner) in self.quarters(node).into_iter().zip(corners(level, [x, y])) {
                self.export_bytes(quarter, level - 1, corner, rows);
            }
        }
    }
}

/// The top left corners of a square's quarters.
fn corners(level: u32, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let half = 1 << (level - 1);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}

fn padded(ids: &[Id]) -> [Id; 4] {
    std::array::from_fn(|index| ids.get(index).copied().unwrap_or(EMPTY))
}

fn first<T: Clone>(list: &mut Vec<T>, count: usize, filler: T) -> &mut [T] {
    list.resize(list.len().max(count), filler);
    &mut list[..count]
}

fn row_of_four(states: &[u8]) -> u32 {
    u32::from_le_bytes(*states.first_chunk().expect("there are four states"))
}

fn middle_by_table(table: &RuleTable, four: [ByteLeaf; 4], generations: usize) -> ByteLeaf {
    let mut cells: [[[u8; 4]; 2]; 8] =
        std::array::from_fn(|y| [four[y / 4 * 2][y % 4], four[y / 4 * 2 + 1][y % 4]].map(u32::to_le_bytes));
    let cells = cells.as_flattened_mut().as_flattened_mut();
    // Each generation is written in its own place, and needs one line less along every side.
    for margin in 2 - generations..2 {
        let before: [u8; 64] = *cells.first_chunk().expect("there are 64 cells");
        let size = [6 - 2 * margin; 2];
        let window = ByteWindow { cells: &before[9 * margin..], stride: 8, size, turn: 0, parity: 0 };
        table.step(&window, &mut cells[9 * (margin + 1)..], 8);
    }
    std::array::from_fn(|y| row_of_four(&cells[8 * (y + 2) + 2..]))
}
