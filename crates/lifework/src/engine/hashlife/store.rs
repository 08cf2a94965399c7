//! Every square that has been met, within the memory limit.

use lifework_kernel::InstructionSet;
use lifework_kernel::leaf::SharedLeaf;

use super::entries::{Four, Id, Node};
use super::leaves::Leaves;
use super::table::{Entry, Reservation, Table};
use crate::platform::{Executor, MemoryLimit};

const FIRST_SLOTS: usize = 256;

/// One worker's places for new entries.
#[derive(Default)]
pub(super) struct Room {
    pub nodes: Reservation,
    pub leaves: Reservation,
}

pub(super) struct Store {
    pub nodes: Table<Node>,
    /// The leaves of bits. A store uses either this table or `byte_leaves`.
    pub leaves: Table<SharedLeaf>,
    pub byte_leaves: Table<Four>,
    pub set: InstructionSet,
    pub kind: Leaves,
    pub limit: MemoryLimit,
    /// How often garbage has been collected.
    pub collections: u64,
}

impl Store {
    pub fn new(set: InstructionSet, kind: Leaves, limit: MemoryLimit) -> Self {
        let (leaves, byte_leaves) = (Table::new(FIRST_SLOTS), Table::new(FIRST_SLOTS));
        Self { nodes: Table::new(FIRST_SLOTS), leaves, byte_leaves, set, kind, limit, collections: 0 }
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.nodes.get(node).key()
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
            + match self.has_byte_leaves() {
                true => self.byte_leaves.bytes_with(leaves),
                false => self.leaves.bytes_with(leaves),
            }
    }

    /// How many leaves there are, and the bytes of each.
    pub fn leaf_measures(&self) -> (usize, usize) {
        match self.has_byte_leaves() {
            true => (self.byte_leaves.len(), size_of::<Four>()),
            false => (self.leaves.len(), size_of::<SharedLeaf>()),
        }
    }

    /// Whether there is room for this many more nodes and leaves. See also [`catch_up`](Self::catch_up).
    pub fn make_room(&mut self, nodes: usize, leaves: usize, executor: &Executor) -> bool {
        let spare = |store: &Self| store.limit.spare(store.bytes_with(nodes, leaves));
        spare(self).is_some_and(|spare| self.nodes.make_room(nodes, spare, executor))
            && spare(self).is_some_and(|spare| match self.has_byte_leaves() {
                true => self.byte_leaves.make_room(leaves, spare, executor),
                false => self.leaves.make_room(leaves, spare, executor),
            })
    }

    /// Works for a moment on tables that were grown or compacted, and says whether all are ready.
    pub fn catch_up(&mut self, executor: &Executor) -> bool {
        self.nodes.catch_up(executor) && self.leaves.catch_up(executor) && self.byte_leaves.catch_up(executor)
    }

    /// Gives a worker places for so many nodes and leaves, unless more room has to be made first.
    #[inline]
    pub fn reserve(&self, room: &mut Room, (nodes, leaves): (usize, usize)) -> bool {
        self.nodes.reserve(&mut room.nodes, nodes)
            && match self.has_byte_leaves() {
                true => self.byte_leaves.reserve(&mut room.leaves, leaves),
                false => self.leaves.reserve(&mut room.leaves, leaves),
            }
    }

    pub fn set_shared(&mut self, is_shared: bool) {
        [self.nodes.is_shared, self.leaves.is_shared, self.byte_leaves.is_shared] = [is_shared; 3];
    }
}
