//! Advancing a very deep tree by any number of generations, in one pass down it and back up.
//!
//! A step is a power of two, and costs some nodes at every level above its own. So the thousands of steps
//! that make up a long advance of a tree with thousands of levels would cost millions. A *leap* takes each
//! bit of the number at its own level instead. It is the recursion for a short step, in which the nine
//! squares of a node are cut down to their middles; but where the number has the bit, they are advanced by
//! their longest step.
//!
//! A node has room for only one result, so a leap keeps its own. It goes a level at a time, and needs from
//! the workers only the ordinary results of the nine.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::entries::{EMPTY, Id};
use super::plan::Plan;
use super::quarters::{fours, ids_of, nines};
use super::store::Store;
use crate::cells::BLOCK_LEVEL;
use crate::{Integer, Result};

/// A tree is very deep if it has so many levels above those that a step would advance in full.
const DEEP: u32 = 64;
/// A leap has no generation in between to show or to save, so it has to stand for over 2 to this power steps.
const FEWEST_BITS: u32 = 12;
/// The lower bits belong to levels whose nine squares have no quarters, and are left to steps.
const LOWEST_BIT: u32 = BLOCK_LEVEL - 1;

pub(super) struct Leap {
    pub generations: Integer,
    /// The level that the leap has come down to.
    level: u32,
    /// The distinct nodes of that level; or, if some are `known`, the nine squares of each, of which the
    /// first have been replaced by their results.
    pub nodes: Vec<Id>,
    known: Option<usize>,
    /// For each node of each level above, the places of its four squares among those of the next.
    above: Vec<Vec<[u32; 4]>>,
    bytes: u64,
}

/// What a leap needs next.
pub(super) enum Need {
    /// The longest step of a node, at this level.
    Step(Id, u32),
    Descent,
    Ascent,
}

impl Leap {
    /// The generations to leap, if that beats steps of 2^`exponent` in a tree of this level.
    pub fn length(remaining: &Integer, exponent: u32, level: u32) -> Option<Integer> {
        (level > exponent + DEEP && remaining.bit_length() > u64::from(exponent + FEWEST_BITS))
            .then(|| &(remaining >> LOWEST_BIT) << LOWEST_BIT)
    }

    /// A leap of a node, by fewer generations than its longest step.
    pub fn new(node: Id, level: u32, generations: Integer) -> Self {
        Self { generations, level, nodes: vec![node], known: None, above: Vec::new(), bytes: 0 }
    }

    /// Takes in the results that the store has.
    pub fn need(&mut self, store: &Store) -> Need {
        let Some(known) = &mut self.known else {
            return if self.level - 3 < LOWEST_BIT { Need::Ascent } else { Need::Descent };
        };
        let level = self.level - 1;
        let tag =
            Plan { exponent: level - 2, turn: store.leaves.turn() as u16, ..Plan::default() }.tag(level);
        while let Some(node) = self.nodes.get_mut(*known) {
            match store.nodes.get(*node).memo.result(tag) {
                _ if *node == EMPTY => {}
                (result, true) => *node = result,
                _ => return Need::Step(*node, level),
            }
            *known += 1;
        }
        Need::Descent
    }

    /// Goes from the nodes to their nine squares, or from the results of those to the next level. After an
    /// error nothing has changed.
    pub fn descend(&mut self, store: &mut Store) -> Result<()> {
        if self.known.is_some() {
            return self.go_to_fours(store);
        }
        let is_advanced = self.generations.bit(self.level - 3);
        store.insist_on_room(9 * self.nodes.len(), 0)?;
        for node in std::mem::take(&mut self.nodes) {
            for key in nines(store.grandchildren(node)).map(ids_of) {
                let key = if is_advanced { key } else { store.middle(key) };
                self.nodes.push(store.join(key));
            }
        }
        self.known = Some(if is_advanced { 0 } else { self.nodes.len() });
        Ok(())
    }

    fn go_to_fours(&mut self, store: &mut Store) -> Result<()> {
        let count = self.nodes.len() / 9;
        let bytes = self.bytes + (count * size_of::<[u32; 4]>()) as u64;
        // The lists of this level and of the next take about ten times what is kept of them.
        if store.limit.spare(store.bytes() + bytes + 10 * (bytes - self.bytes)).is_none() {
            return Err(store.limit.exceeded("the pattern"));
        }
        store.insist_on_room(4 * count, 0)?;
        let mut below = IndexSet::<Id, FxBuildHasher>::default();
        let places =
            |&nine: &[Id; 9]| fours(nine).map(|key| below.insert_full(store.nodes.intern(&key)).0 as u32);
        self.above.push(self.nodes.as_chunks().0.iter().map(places).collect());
        (self.nodes, self.known) = (below.into_iter().collect(), None);
        (self.level, self.bytes) = (self.level - 1, bytes);
        Ok(())
    }

    /// The middle of the first node after all the generations, and its level.
    pub fn ascend(&self, store: &mut Store) -> Result<(Id, u32)> {
        store.insist_on_room(self.nodes.len(), 0)?;
        let middle = |&node: &Id| {
            let key = store.middle(store.quarters(node));
            store.join(key)
        };
        let mut results = Vec::from_iter(self.nodes.iter().map(middle));
        for nodes in self.above.iter().rev() {
            store.insist_on_room(nodes.len(), 0)?;
            let join = |places: &[u32; 4]| store.join(places.map(|place| results[place as usize]));
            results = nodes.iter().map(join).collect();
        }
        Ok((results[0], self.level + self.above.len() as u32 - 1))
    }
}
