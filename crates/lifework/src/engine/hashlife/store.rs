//! Every square that has been met, within the memory limit.

use lifework_kernel::InstructionSet;
use lifework_kernel::leaf::Leaf;

use super::leaf::ByteLeaf;
use super::leaves::Leaves;
use super::table::{Entry, Table, fold};
use crate::platform::MemoryLimit;

/// The number of a node, or with [`Leaf::MARK`] of a leaf. Whoever holds one knows its level.
pub(super) type Id = u32;

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// North-west, north-east, south-west, south-east.
    pub quarters: [Id; 4],
    /// The middle of the square, half as wide, after some generations.
    pub result: Id,
    /// Encodes how many generations that is, and from which turn of the schedule; 0 while the result is unknown.
    pub tag: u16,
    /// How often the result has been looked up lately.
    pub uses: u16,
}

impl Entry for Node {
    type Key = [Id; 4];

    const EMPTY: [Id; 4] = [EMPTY; 4];
    const MARK: u32 = 0;

    #[inline(always)]
    fn new(&quarters: &[Id; 4]) -> Self {
        Self { quarters, result: EMPTY, tag: 0, uses: 0 }
    }

    #[inline(always)]
    fn key(&self) -> &[Id; 4] {
        &self.quarters
    }

    #[inline(always)]
    fn hash(&[a, b, c, d]: &[Id; 4]) -> u64 {
        let pair = |low: Id, high: Id| u64::from(low) | u64::from(high) << 32;
        fold(
            fold(pair(a, b) ^ 0x243f_6a88_85a3_08d3, pair(c, d) ^ 0x1319_8a2e_0370_7344),
            0x9e37_79b9_7f4a_7c15,
        )
    }
}

pub(super) struct Store {
    pub nodes: Table<Node>,
    /// Only one of these two is used.
    pub leaves: Table<Leaf>,
    pub byte_leaves: Table<ByteLeaf>,
    /// The order of a leaf's rows belongs to this.
    pub set: InstructionSet,
    pub kind: Leaves,
    pub limit: MemoryLimit,
    /// How often garbage has been collected.
    pub collections: u64,
}

impl Store {
    pub fn new(set: InstructionSet, kind: Leaves, limit: MemoryLimit) -> Self {
        Self {
            nodes: Table::new(),
            leaves: Table::new(),
            byte_leaves: Table::new(),
            set,
            kind,
            limit,
            collections: 0,
        }
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.nodes.get(node).quarters
    }

    /// The quarters of the middle of four nodes.
    #[inline(always)]
    pub fn middle(&self, [nw, ne, sw, se]: [Id; 4]) -> [Id; 4] {
        [self.quarters(nw)[3], self.quarters(ne)[2], self.quarters(sw)[1], self.quarters(se)[0]]
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_with(0, 0)
    }

    fn has_byte_leaves(&self) -> bool {
        matches!(self.kind, Leaves::Bytes(_))
    }

    fn bytes_with(&self, nodes: usize, leaves: usize) -> u64 {
        self.nodes.bytes_with(nodes)
            + if self.has_byte_leaves() {
                self.byte_leaves.bytes_with(leaves)
            } else {
                self.leaves.bytes_with(leaves)
            }
    }

    /// How many leaves there are, and the bytes of each.
    pub fn leaf_measures(&self) -> (usize, usize) {
        if self.has_byte_leaves() {
            (self.byte_leaves.entries.len(), size_of::<ByteLeaf>())
        } else {
            (self.leaves.entries.len(), size_of::<Leaf>())
        }
    }

    /// Whether there is room for this many more nodes and leaves. See also [`catch_up`](Self::catch_up).
    pub fn make_room(&mut self, nodes: usize, leaves: usize) -> bool {
        let spare = |store: &Self| store.limit.spare(store.bytes_with(nodes, leaves));
        spare(self).is_some_and(|spare| self.nodes.make_room(nodes, spare))
            && spare(self).is_some_and(|spare| match self.has_byte_leaves() {
                true => self.byte_leaves.make_room(leaves, spare),
                false => self.leaves.make_room(leaves, spare),
            })
    }

    /// Works for a moment on tables that were grown or compacted, and says whether all are ready.
    pub fn catch_up(&mut self) -> bool {
        self.nodes.catch_up() && self.leaves.catch_up() && self.byte_leaves.catch_up()
    }
}
