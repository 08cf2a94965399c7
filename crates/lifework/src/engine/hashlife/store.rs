//! Every square that has been met, within the memory limit.

use super::entries::{Id, Node, Quarters};
use super::leaves::{Leaves, with_table};
use super::memo::Memo;
use super::quarters::{ids_of, quarters_of};
use super::table::{Entry, Reservation, Table};
use crate::platform::{Executor, MemoryLimit};

/// One worker's places for new entries.
#[derive(Default)]
pub(super) struct Room {
    pub nodes: Reservation,
    pub leaves: Reservation,
}

pub(super) struct Store {
    pub nodes: Table<Node>,
    pub leaves: Leaves,
    pub limit: MemoryLimit,
    /// How often garbage has been collected.
    pub collections: u64,
}

impl Store {
    pub fn new(leaves: Leaves, limit: MemoryLimit) -> Self {
        Self { nodes: Table::default(), leaves, limit, collections: 0 }
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        ids_of(self.nodes.get(node).key())
    }

    /// The quarters of each quarter.
    #[inline(always)]
    pub fn grandchildren(&self, node: Id) -> [Quarters; 4] {
        let ([nw, ne, sw, se], nodes) = (self.quarters(node), self.nodes.view());
        [nodes.get(nw).key(), nodes.get(ne).key(), nodes.get(sw).key(), nodes.get(se).key()]
    }

    /// The node with these quarters, outside a step. There must be room.
    pub fn join(&mut self, quarters: [Id; 4]) -> Id {
        self.nodes.intern(&quarters_of(quarters))
    }

    /// The quarters of the middle of four nodes.
    #[inline(always)]
    pub fn middle(&self, [nw, ne, sw, se]: [Id; 4]) -> [Id; 4] {
        [self.quarters(nw)[3], self.quarters(ne)[2], self.quarters(sw)[1], self.quarters(se)[0]]
    }

    /// Counts a use of each result that is known or claimed. Successive calls have successive `round`s.
    #[inline(never)]
    pub fn count_uses(&self, nodes: &[Id], tag: u16, round: u32) {
        let ((amount, most), idle) = (Memo::counting(round), Memo::default());
        for memo in nodes.iter().map(|&node| &self.nodes.get(node).memo) {
            memo.count_use(amount, most * u16::from(memo.is_in_hand(tag)), &idle);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_with(0, 0)
    }

    /// The bytes without those that a collection has freed.
    pub fn bytes_in_use(&self) -> u64 {
        self.nodes.bytes_in_use() + with_table!(&self.leaves, |table| table.bytes_in_use())
    }

    fn bytes_with(&self, nodes: usize, leaves: usize) -> u64 {
        self.nodes.bytes_with(nodes) + with_table!(&self.leaves, |table| table.bytes_with(leaves))
    }

    /// How many leaves there are, and the bytes of each.
    pub fn leaf_measures(&self) -> (usize, usize) {
        with_table!(&self.leaves, |table| (table.len(), size_of_val(table.get(0))))
    }

    /// Whether there is room for this many more nodes and leaves. See also [`catch_up`](Self::catch_up).
    pub fn make_room(&mut self, nodes: usize, leaves: usize, executor: &Executor) -> bool {
        let spare = |store: &Self| store.limit.spare(store.bytes_with(nodes, leaves));
        spare(self).is_some_and(|spare| self.nodes.make_room(nodes, spare, executor))
            && spare(self).is_some_and(|spare| {
                with_table!(&mut self.leaves, |table| table.make_room(leaves, spare, executor))
            })
    }

    /// Works for a moment on tables that were grown or compacted, and says whether all are ready.
    pub fn catch_up(&mut self, executor: &Executor) -> bool {
        self.nodes.catch_up(executor) && with_table!(&mut self.leaves, |table| table.catch_up(executor))
    }

    /// Gives a worker places for so many nodes and leaves, unless more room has to be made first.
    #[inline(always)]
    pub fn reserve(&self, room: &mut Room, (nodes, leaves): (usize, usize)) -> bool {
        self.nodes.reserve(&mut room.nodes, nodes)
            && (room.leaves.lack(leaves) == 0
                || with_table!(&self.leaves, |table| table.reserve(&mut room.leaves, leaves)))
    }

    pub fn set_shared(&mut self, is_shared: bool) {
        self.nodes.is_shared = is_shared;
        with_table!(&mut self.leaves, |table| table.is_shared = is_shared);
    }
}
