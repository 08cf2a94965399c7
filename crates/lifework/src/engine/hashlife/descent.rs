//! The plain recursion, for narrow work.
//!
//! Where only a few nodes of a level are new at a time, a [worker](super::worker)'s batches have no misses to
//! overlap, and their lists cost more than the look-ups. Here a node is finished before the next is begun, on
//! one thread and with no claims. The code branches freely, since a processor that guesses at a look-up's
//! outcome starts on the next.
//!
//! A descent pauses by returning. The next starts from the top again, and finds its way back through the
//! results that are known, in a few look-ups a level.

use super::entries::{EMPTY, Id, Node, Quarters};
use super::leaf_steps::Scratch;
use super::plan::Plan;
use super::quarters::{between, fours, ids_of, nines, quarters_of};
use super::store::{Room, Store};
use super::table::{Entry, View};
use crate::job::Deadline;

/// A deeper tree would take too much of the stack, and too long to find the way back into.
pub(super) const HIGHEST_LEVEL: u32 = 160;
/// The clock costs as much as one node.
const NODES_A_LOOK: u64 = 64;
/// No more leaves are made at once than a node has squares.
const MOST_LEAVES: usize = 9;

/// What is kept from one descent to the next.
#[derive(Default)]
pub(super) struct Descent {
    /// The squares that the nodes on the way back were waiting for. A collection keeps them and their results.
    pub held: Vec<Id>,
    /// How many nodes have been advanced by their longest step, and by a shorter one.
    pub work: [u64; 2],
    pub room: Room,
    scratch: Scratch,
    ids: Vec<Id>,
}

struct Recursion<'a> {
    own: &'a mut Descent,
    store: &'a Store,
    nodes: View<'a, Node>,
    plan: Plan,
    deadline: &'a Deadline,
    finished: u64,
    most: u64,
}

impl Descent {
    /// How many more nodes and leaves there has to be room for, before a descent is sure to make headway.
    pub fn room_lacking(&self, store: &Store) -> (usize, usize) {
        let (nodes, leaves) = store.leaves.room_for(MOST_LEAVES);
        (1 + self.room.nodes.lack(nodes), self.room.leaves.lack(leaves))
    }

    /// Works on a node's result until it is known, until about `most` nodes are done, until the room is used
    /// up, or until the deadline.
    pub fn proceed(
        &mut self,
        store: &Store,
        plan: Plan,
        (top, level): (Id, u32),
        most: u64,
        deadline: &Deadline,
    ) {
        self.held.clear();
        let mut recursion =
            Recursion { own: self, store, nodes: store.nodes.view(), plan, deadline, finished: 0, most };
        if level == plan.lowest_level {
            recursion.lowest_results([top]);
        } else {
            recursion.result(top, level, plan.tag(level));
        }
    }
}

/// Each method gives nothing if the descent has to pause.
impl Recursion<'_> {
    /// Finds the result of a node above the lowest level.
    fn advance(&mut self, node: Id, level: u32) -> Option<Id> {
        let is_short = self.plan.exponent < level - 2;
        let first_half = if is_short { self.cut(node, level) } else { self.first_half(node, level) };
        let Some(keys) = first_half.map(fours) else { return self.hold(node, &[]) };
        let second_half = self.results_of(keys, level - 1);
        let Some(result) = second_half.and_then(|four| self.nodes.intern_alone(&quarters_of(four))) else {
            return self.hold(node, &keys);
        };
        self.nodes.get(node).memo.publish(result, self.plan.tag(level));
        self.own.work[usize::from(is_short)] += 1;
        self.finished += 1;
        (!self.finished.is_multiple_of(NODES_A_LOOK) || !self.must_pause()).then_some(result)
    }

    /// The results of a node's nine squares.
    #[inline(always)]
    fn first_half(&mut self, node: Id, level: u32) -> Option<[Id; 9]> {
        let (nodes, [nw, ne, sw, se]) = (self.nodes, ids_of(self.nodes.get(node).key()));
        let keys =
            between([nodes.get(nw).key(), nodes.get(ne).key(), nodes.get(sw).key(), nodes.get(se).key()]);
        if level - 1 == self.plan.lowest_level {
            let [n, w, c, e, s] = self.intern(keys)?;
            return self.lowest_results([nw, n, ne, w, c, e, sw, s, se]);
        }
        let ([n, w, c, e, s], tag) = (self.results_of(keys, level - 1)?, self.plan.tag(level - 1));
        let (nw, ne) = (self.result(nw, level - 1, tag)?, self.result(ne, level - 1, tag)?);
        let (sw, se) = (self.result(sw, level - 1, tag)?, self.result(se, level - 1, tag)?);
        Some([nw, n, ne, w, c, e, sw, s, se])
    }

    /// The results of the nodes of one level that have these quarters.
    #[inline(always)]
    fn results_of<const COUNT: usize>(&mut self, keys: [Quarters; COUNT], level: u32) -> Option<[Id; COUNT]> {
        if level == self.plan.lowest_level {
            let nodes = self.intern(keys)?;
            return self.lowest_results(nodes);
        }
        let (mut results, hashes, tag) =
            ([EMPTY; COUNT], self.nodes.prefetch_slots(&keys), self.plan.tag(level));
        for place in 0..COUNT {
            if keys[place] != Node::EMPTY {
                let node = self.nodes.find_or_add_alone(&keys[place], hashes[place])?;
                results[place] = self.result(node, level, tag)?;
            }
        }
        Some(results)
    }

    #[inline(always)]
    fn result(&mut self, node: Id, level: u32, tag: u16) -> Option<Id> {
        self.known_result(node, tag).or_else(|| self.advance(node, level))
    }

    #[inline(always)]
    fn known_result(&self, node: Id, tag: u16) -> Option<Id> {
        let (result, is_known) = self.nodes.get(node).memo.result(tag);
        if self.plan.counts_uses {
            self.store.count_uses(&[node], tag, self.finished as u32);
        }
        (is_known || node == EMPTY).then_some(result)
    }

    /// The results of some nodes whose quarters are leaves. The kernel is quicker with several at once.
    #[inline(always)]
    fn lowest_results<const COUNT: usize>(&mut self, nodes: [Id; COUNT]) -> Option<[Id; COUNT]> {
        let (mut unknown, mut count, tag) = ([EMPTY; COUNT], 0, self.plan.tag(self.plan.lowest_level));
        for node in nodes {
            unknown[count] = node;
            count += usize::from(self.known_result(node, tag).is_none());
        }
        if count > 0 {
            self.step_leaves(&unknown[..count], tag)?;
        }
        let mut results = nodes;
        results.iter_mut().for_each(|node| *node = self.nodes.get(*node).memo.latest());
        Some(results)
    }

    #[inline(never)]
    fn step_leaves(&mut self, nodes: &[Id], tag: u16) -> Option<()> {
        let mut keys = [[EMPTY; 4]; MOST_LEAVES];
        keys.iter_mut().zip(nodes).for_each(|(key, &node)| *key = self.store.quarters(node));
        self.middles(&keys[..nodes.len()], self.plan.leaf_generations())?;
        for (&node, &result) in nodes.iter().zip(&self.own.ids) {
            self.nodes.get(node).memo.publish(result, tag);
        }
        self.own.work[usize::from(self.plan.exponent < self.plan.lowest_level - 2)] += nodes.len() as u64;
        Some(())
    }

    /// Leaves in `ids` the middle of each four leaves after some generations.
    fn middles(&mut self, fours: &[[Id; 4]], generations: u32) -> Option<()> {
        let Descent { room, scratch, ids, .. } = &mut *self.own;
        ids.clear();
        let has_room = self.store.reserve(room, self.store.leaves.room_for(MOST_LEAVES));
        has_room.then(|| self.store.middles(fours, generations, room, scratch, ids))
    }

    /// The middles of a node's nine squares.
    #[inline(never)]
    fn cut(&mut self, node: Id, level: u32) -> Option<[Id; 9]> {
        let keys = nines(self.store.grandchildren(node)).map(ids_of);
        if level - 1 > self.plan.lowest_level {
            return self.intern(keys.map(|key| quarters_of(self.store.middle(key))));
        }
        self.middles(&keys, 0)?;
        self.own.ids.first_chunk().copied()
    }

    #[inline(always)]
    fn intern<const COUNT: usize>(&self, keys: [Quarters; COUNT]) -> Option<[Id; COUNT]> {
        let (mut ids, hashes) = ([EMPTY; COUNT], self.nodes.prefetch_slots(&keys));
        for place in 0..COUNT {
            if keys[place] != Node::EMPTY {
                ids[place] = self.nodes.find_or_add_alone(&keys[place], hashes[place])?;
            }
        }
        Some(ids)
    }

    /// Notes the nine squares of an unfinished node, and those of its `four` that it has come to.
    #[cold]
    fn hold(&mut self, node: Id, four: &[Quarters]) -> Option<Id> {
        let nine = nines(self.store.grandchildren(node));
        self.own
            .held
            .extend(nine.iter().chain(four).filter_map(|key| self.nodes.find(key, Node::hash(key)).ok()));
        None
    }

    #[cold]
    fn must_pause(&self) -> bool {
        self.finished >= self.most || self.deadline.is_due() || self.deadline.interrupter.check().is_err()
    }
}
