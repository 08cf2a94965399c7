//! Converting between blocks of cells and each kind of [`Leaves`].

use lifework_kernel::leaf::Leaf;
use lifework_kernel::small_leaf::SmallRule;
use lifework_kernel::{bytes_of_word, word_of_bytes};

use super::entries::{BYTE_LEAF_LEVEL, EMPTY, Id, Node, Words};
use super::leaf_steps::{byte_leaf, padded};
use super::leaves::Leaves;
use super::quarters::{ids_of, quarters_of};
use super::store::Store;
use super::table::{Entry, Table};
use crate::Result;
use crate::cells::{BLOCK_LEVEL, BLOCK_SIDE, Block};

/// The states of a block's cells, row by row.
type ByteBlock = [[u8; BLOCK_SIDE]; BLOCK_SIDE];

impl Store {
    /// The node of a block. Out of line, so that its stack is not reserved at every level of a recursion.
    #[inline(never)]
    pub fn import_block(&mut self, planes: &[Block]) -> Result<Id> {
        let leaves = 1 << (2 * (BLOCK_LEVEL + 1 - self.leaves.lowest_level()));
        let (joins, each) = self.leaves.entries();
        self.insist_on_room(leaves / 3 + leaves * joins, leaves * each)?;
        let nodes = &mut self.nodes;
        let quarters = match &mut self.leaves {
            Leaves::Large(.., table) => Leaf::quarters(&planes[0]).map(|leaf| table.intern(&leaf)),
            Leaves::Small(rule, table) => {
                let mut ids = [[[EMPTY; 8]; 4]; 4];
                for (plane, rows) in planes.iter().enumerate().take(rule.planes()) {
                    let leaves = Leaf::quarters(rows).map(|quarter| quarter.split());
                    for (ids, leaf) in ids.as_flattened_mut().iter_mut().zip(leaves.as_flattened()) {
                        ids[plane] = table.intern(leaf);
                    }
                }
                ids.map(|quarter| {
                    let leaves = quarter.map(|ids| joined(nodes, rule, &ids));
                    nodes.intern(&quarters_of(leaves))
                })
            }
            Leaves::Bytes(_, table) => {
                let row = |y: usize| {
                    let add = |states: [u8; 64], rows: &Block| {
                        let bits = bytes_of_word(rows[y]);
                        std::array::from_fn(|x| states[x] << 1 | bits[x])
                    };
                    planes.iter().rev().fold([0; 64], add)
                };
                return Ok(import_bytes(nodes, table, &std::array::from_fn(row), BLOCK_LEVEL, [0, 0]));
            }
        };
        Ok(nodes.intern(&quarters_of(quarters)))
    }

    /// The bit planes of a node at the level of blocks.
    pub fn planes(&self, node: Id) -> Vec<Block> {
        if let Leaves::Bytes(rule, table) = &self.leaves {
            let mut rows = [[0; BLOCK_SIDE]; BLOCK_SIDE];
            self.export_bytes(table, node, BLOCK_LEVEL, [0, 0], &mut rows);
            let planes = 0..rule.states.next_power_of_two().ilog2() as usize;
            return planes.map(|plane| rows.each_ref().map(|row| word_of_bytes(row, plane))).collect();
        }
        let block = |plane: usize| {
            let quarters = self.quarters(node).map(|quarter| self.bits_of(quarter, plane).rows());
            let half = |y: usize, east: usize| u64::from(quarters[y / 32 * 2 + east][y % 32]);
            std::array::from_fn(|y| half(y, 0) | half(y, 1) << 32)
        };
        (0..self.leaves.entries().1).map(block).collect()
    }

    /// One plane of a square of 32x32 cells, in a store whose leaves are bits.
    pub fn bits_of(&self, square: Id, plane: usize) -> Leaf {
        match &self.leaves {
            Leaves::Large(.., table) => table.get(square).key(),
            Leaves::Small(rule, table) => Leaf::joined(self.quarters(square).map(|leaf| match rule {
                SmallRule::Bits(..) => table.get(leaf).key(),
                SmallRule::Planes(rule) => table.get(self.planes_of_leaf(leaf, rule.planes())[plane]).key(),
            })),
            Leaves::Bytes(..) => unreachable!("bytes are read a block at a time"),
        }
    }

    fn export_bytes(&self, table: &Table<Words<2>>, node: Id, level: u32, [x, y]: [usize; 2], rows: &mut ByteBlock) {
        if level == BYTE_LEAF_LEVEL {
            for (row, cells) in rows[y..].iter_mut().zip(ids_of(table.get(node).key())) {
                row[x..][..4].copy_from_slice(&cells.to_le_bytes());
            }
        } else if node != EMPTY {
            for (quarter, corner) in self.quarters(node).into_iter().zip(corners(level, [x, y])) {
                self.export_bytes(table, quarter, level - 1, corner, rows);
            }
        }
    }
}

/// The leaf that stands for a small leaf of each plane.
fn joined(nodes: &mut Table<Node>, rule: &SmallRule, planes: &[Id; 8]) -> Id {
    if let SmallRule::Bits(..) = rule {
        return planes[0];
    }
    let halves = [&planes[..4], &planes[4..]].map(|half| nodes.intern(&padded(half)));
    if rule.planes() <= 4 { halves[0] } else { nodes.intern(&padded(&halves)) }
}

fn import_bytes(
    nodes: &mut Table<Node>,
    leaves: &mut Table<Words<2>>,
    rows: &ByteBlock,
    level: u32,
    [x, y]: [usize; 2],
) -> Id {
    if level == BYTE_LEAF_LEVEL {
        return leaves.intern(&byte_leaf(|row| &rows[y + row][x..]));
    }
    let quarters = corners(level, [x, y]).map(|corner| import_bytes(nodes, leaves, rows, level - 1, corner));
    nodes.intern(&quarters_of(quarters))
}

/// The top left corners of a square's quarters.
fn corners(level: u32, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let half = 1 << (level - 1);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}
