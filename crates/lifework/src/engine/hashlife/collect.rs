//! Mark-compact garbage collection, which keeps what is needed and what has proved useful.

use lifework_kernel::leaf::Leaf;

use super::entries::{Id, Node};
use super::leaves::{Leaves, with_table};
use super::quarters::{ids_of, quarters_of};
use super::step::Step;
use super::store::{Room, Store};
use super::table::{Entry, Table};
use crate::Result;
use crate::job::Deadline;

/// What to keep beyond what is needed: results looked up this often, and the newest nth of all nodes,
/// whose neighbours are about to ask for them.
type Policy = (u16, usize);
/// Each policy is tried in turn until enough would be freed.
const POLICIES: [Policy; 5] = [(1, 8), (2, 12), (8, 16), (256, 32), (u16::MAX, usize::MAX)];

/// Frees memory, renumbering the `roots` and the step. Returns whether enough was freed to go on.
pub(super) fn collect(
    store: &mut Store,
    roots: &mut [&mut Id],
    step: &mut Step,
    deadline: &Deadline,
) -> Result<bool> {
    let (leaves, leaf_bytes) = store.leaf_measures();
    let bytes = |nodes: usize, leaves: usize| nodes * size_of::<Node>() + leaves * leaf_bytes;
    let in_use = bytes(store.nodes.len(), leaves);
    let mut policies = POLICIES.into_iter().peekable();
    let (marks, kept) = loop {
        deadline.interrupter.check()?;
        let marks = Marks::new(store, roots, step, policies.next().expect("the last one is always taken"));
        let kept = bytes(marks.nodes.count(), marks.leaves.count());
        if kept <= in_use / 5 * 3 || policies.peek().is_none() {
            break (marks, kept);
        }
    };
    // Going on with less room than this would be all collecting and no advancing.
    if kept > in_use / 10 * 9 {
        return Ok(false);
    }
    store.collections += 1;
    with_table!(&mut store.leaves, |table| compact_leaves(table, &marks.leaves));
    store.nodes.compact(|index, node| marks.nodes.has(index).then(|| marks.renumbered_node(node)));
    roots.iter_mut().for_each(|root| **root = marks.renumbered(**root));
    for_each_held(step, |id, _| *id = marks.renumbered(*id));
    step.workers.iter_mut().for_each(|worker| worker.room = Room::default());
    step.descent.room = Room::default();
    Ok(true)
}

fn compact_leaves<T: Entry>(leaves: &mut Table<T>, kept: &Set) {
    leaves.compact(|index, leaf| kept.has(index).then(T::default).inspect(|copy| copy.set_key(&leaf.key())));
}

/// Shows each number that a step holds, and whether its result is going to be asked for.
fn for_each_held(step: &mut Step, mut visit: impl FnMut(&mut Id, bool)) {
    step.top.iter_mut().for_each(|(node, _)| visit(node, true));
    step.descent.held.iter_mut().for_each(|node| visit(node, true));
    step.exchange.jobs().iter_mut().flat_map(|job| &mut job.nodes).for_each(|node| visit(node, false));
    for frame in step.workers.iter_mut().flat_map(|worker| worker.frames()) {
        frame.waiting.iter_mut().chain(&mut frame.batch).for_each(|node| visit(node, false));
        frame.parts.iter_mut().enumerate().for_each(|(place, part)| visit(part, place >= frame.known));
    }
}

struct Marks {
    nodes: Set,
    leaves: Set,
}

impl Marks {
    fn new(store: &Store, roots: &[&mut Id], step: &mut Step, (fewest_uses, newest_share): Policy) -> Self {
        let nodes = &store.nodes.entries[..store.nodes.len()];
        let mut marks = Self { nodes: Set::new(nodes.len()), leaves: Set::new(store.leaf_measures().0) };
        roots.iter().for_each(|root| marks.add(**root));
        for_each_held(step, |&mut id, needs_result| {
            marks.add(id);
            marks.add(if needs_result { store.nodes.get(id).memo.latest() } else { id });
        });
        let first_new = nodes.len() - nodes.len() / newest_share;
        for (index, node) in nodes.iter().enumerate() {
            if node.memo.uses() >= fewest_uses || (index >= first_new && !node.has_key(&Node::EMPTY)) {
                marks.add(index as Id);
                marks.add(node.memo.latest());
            }
        }
        // Nearly every node comes after its quarters, so one pass backwards reaches nearly all.
        let mut pending = Vec::new();
        for index in (0..nodes.len()).rev() {
            pending.extend(marks.nodes.has(index).then_some(index));
            while let Some(node) = pending.pop() {
                for quarter in ids_of(nodes[node].key()) {
                    let place = quarter as usize;
                    if (index..nodes.len()).contains(&place) && !marks.nodes.has(place) {
                        pending.push(place);
                    }
                    marks.add(quarter);
                }
            }
        }
        marks.nodes.rank();
        marks.leaves.rank();
        marks
    }

    fn set_of(&self, id: Id) -> (&Set, usize) {
        (if id & Leaf::MARK == 0 { &self.nodes } else { &self.leaves }, (id & !Leaf::MARK) as usize)
    }

    fn add(&mut self, id: Id) {
        let set = if id & Leaf::MARK == 0 { &mut self.nodes } else { &mut self.leaves };
        set.add((id & !Leaf::MARK) as usize);
    }

    fn renumbered(&self, id: Id) -> Id {
        let (set, index) = self.set_of(id);
        set.members_before(index) | id & Leaf::MARK
    }

    fn renumbered_node(&self, node: &Node) -> Node {
        let (set, index) = self.set_of(node.memo.latest());
        let result = set.has(index).then(|| self.renumbered(node.memo.latest()));
        Node::new(
            quarters_of(ids_of(node.key()).map(|quarter| self.renumbered(quarter))),
            node.memo.collected(result),
        )
    }
}

/// Indices, 32 to a word, each word beside the number of members in the words before it.
struct Set(Vec<(u32, u32)>);

impl Set {
    /// A set that holds only 0, the empty square.
    fn new(length: usize) -> Self {
        let mut set = Self(vec![(0, 0); length / 32 + 1]);
        set.add(0);
        set
    }

    fn add(&mut self, index: usize) {
        self.0[index / 32].0 |= 1 << (index % 32);
    }

    fn has(&self, index: usize) -> bool {
        self.0[index / 32].0 >> (index % 32) & 1 == 1
    }

    fn rank(&mut self) {
        let mut members = 0;
        for (word, before) in &mut self.0 {
            *before = members;
            members += word.count_ones();
        }
    }

    fn members_before(&self, index: usize) -> u32 {
        let (word, before) = self.0[index / 32];
        before + (word & ((1 << (index % 32)) - 1)).count_ones()
    }

    fn count(&self) -> usize {
        self.0.last().map_or(0, |(word, before)| before + word.count_ones()) as usize
    }
}
