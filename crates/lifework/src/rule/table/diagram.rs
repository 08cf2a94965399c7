//! Compiling a list of transitions to a decision tree, by the subset construction.
//!
//! A node stands for the transitions that still match after the cells so far. All that matters of each by
//! then is its *tail*: the sets of the remaining cells, and its next state. Equal lists are one node.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::expand::List;
use super::tree::Tree;
use crate::platform::MemoryLimit;

/// The looks at a tail after which a tree is given up, in about a tenth of a second, and its most bytes.
const MOST_WORK: usize = 1 << 25;
const MOST_BYTES: usize = 32 << 20;

struct Tail {
    set: u32,
    /// The number of the tail's rest among the next cell's tails, or after the last cell its next state.
    rest: u32,
    /// A number that is shared by tails that differ only in their next states.
    condition: u32,
    matches_all: bool,
}

struct Builder<'a> {
    list: &'a List,
    /// The distinct tails that start at each cell.
    tails: Vec<Vec<Tail>>,
    known: Vec<FxHashMap<Vec<u32>, u32>>,
    /// Nodes by their entries.
    nodes: IndexSet<Vec<u32>, FxBuildHasher>,
    /// For each condition, the work that had been done when it was last put in a list.
    last_listed: Vec<usize>,
    work: usize,
    spare_bytes: usize,
}

/// The decision tree of a list, unless it would be too large.
pub(super) fn tree_of(list: &List, limit: MemoryLimit) -> Option<Tree> {
    let mut numbers = Vec::from_iter(list.transitions.iter().map(|&(_, next)| u32::from(next)));
    let mut tails: Vec<Vec<Tail>> = Vec::new();
    for cell in (0..list.cells).rev() {
        let [mut distinct, mut conditions] =
            [(); 2].map(|()| IndexSet::<(u32, u32), FxBuildHasher>::default());
        for (number, (sets, _)) in numbers.iter_mut().zip(&list.transitions) {
            *number = distinct.insert_full((sets[cell], *number)).0 as u32;
        }
        let tail = |(set, rest): (u32, u32)| {
            let later = tails.first().map(|later| &later[rest as usize]);
            let condition = conditions.insert_full((set, later.map_or(0, |later| later.condition))).0 as u32;
            let matches_all = list.is_full(set) && later.is_none_or(|later| later.matches_all);
            Tail { set, rest, condition, matches_all }
        };
        let of_cell = distinct.into_iter().map(tail).collect();
        tails.insert(0, of_cell);
    }
    let has_room = limit.allows(2 * MOST_BYTES as u128);
    let mut builder = Builder {
        list,
        tails,
        known: vec![FxHashMap::default(); list.cells],
        nodes: IndexSet::default(),
        last_listed: vec![0; numbers.len()],
        work: 0,
        spare_bytes: if has_room { MOST_BYTES } else { limit.bytes() as usize / 2 },
    };
    let root = builder.node(0, numbers)?;
    Some(Tree { entries: builder.nodes.into_iter().flatten().collect(), root })
}

impl Builder<'_> {
    /// Where the node for these tails starts.
    fn node(&mut self, cell: usize, tails: Vec<u32>) -> Option<u32> {
        if let Some(&node) = self.known[cell].get(&tails) {
            return Some(node);
        }
        let states = self.list.states;
        self.spare_bytes = self.spare_bytes.checked_sub(100 + 4 * tails.len() + 8 * states)?;
        let mut entries = Vec::with_capacity(states);
        for state in 0..states {
            self.work = Some(self.work + tails.len() + 8).filter(|&work| work < MOST_WORK)?;
            let matching = tails.iter().map(|&tail| &self.tails[cell][tail as usize]);
            let mut rests = matching.filter(|tail| self.list.has(tail.set, state)).map(|tail| tail.rest);
            let Some(later) = self.tails.get(cell + 1) else {
                entries.push(rests.next().expect("a transition always matches"));
                continue;
            };
            // A tail is of no use after another with its condition, or after one that matches everything.
            let mut useful = Vec::new();
            for rest in rests {
                let Tail { condition, matches_all, .. } = later[rest as usize];
                if std::mem::replace(&mut self.last_listed[condition as usize], self.work) != self.work {
                    useful.push(rest);
                }
                if matches_all {
                    break;
                }
            }
            entries.push(self.node(cell + 1, useful)?);
        }
        let node = (self.nodes.insert_full(entries).0 * states) as u32;
        self.known[cell].insert(tails, node);
        Some(node)
    }
}
