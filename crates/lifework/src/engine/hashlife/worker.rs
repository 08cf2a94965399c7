//! Finding the results of nodes.
//!
//! The plain algorithm is a recursion. Nine overlapping squares of half the node's width are each
//! advanced; their results make four squares, which are advanced again; and those results make the
//! node's own. For a step shorter than the longest possible, the nine are only cut down to their
//! middles, and the four do all the advancing.
//!
//! Done a node at a time, that is a chain of cache misses, each waiting for the last. So each stage
//! here takes a whole batch of nodes of one level, whose misses overlap. The recursion is kept in a
//! list of frames and not on the stack, which also lets it pause, and lets the collector see it.

use std::mem::take;

use super::entries::{EMPTY, Id, Quarters};
use super::exchange::Job;
use super::grain::Sizes;
use super::leaf_steps::Scratch;
use super::plan::Plan;
use super::quarters::{between, fours, ids_of, nines, quarters_of};
use super::store::{Room, Store};
use super::table::Entry;

/// The work in hand at one level.
#[derive(Default)]
pub(super) struct Frame {
    pub level: u32,
    /// Nodes that have been claimed, and not begun.
    pub waiting: Vec<Id>,
    /// The nodes being worked on.
    pub batch: Vec<Id>,
    /// The batch's nine or four squares a node, of which the first `known` are replaced by their results.
    pub parts: Vec<Id>,
    pub known: usize,
    /// How many parts each node has, or 0 between batches.
    parts_each: usize,
}

#[derive(PartialEq)]
pub(super) enum Progress {
    Made,
    /// The worker has no work, or needs a result that another worker has claimed.
    Blocked,
    NoRoom,
}

/// One thread's recursion. It is aligned so that no two workers share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    /// The first `depth` frames are in use, each of a lower level than the one before.
    frames: Vec<Frame>,
    depth: usize,
    pub room: Room,
    /// How many nodes have been advanced by their longest step, and by a shorter one.
    pub work: [u64; 2],
    pub sizes: Sizes,
    /// How many batches those have made.
    pub batches: u64,
    askings: u32,
    keys: Vec<Quarters>,
    ids: Vec<Id>,
    scratch: Scratch,
}

impl Worker {
    pub fn frames(&mut self) -> &mut [Frame] {
        &mut self.frames[..self.depth]
    }

    /// The level below which the worker can take on a job.
    pub fn ceiling(&self) -> u32 {
        self.depth.checked_sub(1).map_or(u32::MAX, |top| self.frames[top].level)
    }

    pub fn take_on(&mut self, job: Job) {
        self.push_frame(job.level).waiting = job.nodes;
    }

    fn push_frame(&mut self, level: u32) -> &mut Frame {
        self.depth += 1;
        self.frames.resize_with(self.frames.len().max(self.depth), Frame::default);
        self.frames[self.depth - 1].level = level;
        &mut self.frames[self.depth - 1]
    }

    /// Parts with the largest job below `ceiling` that is worth the handing over.
    pub fn spare_job(&mut self, ceiling: u32, plan: &Plan) -> Option<Job> {
        /// A deep tree has thousands of frames, and nothing waiting in the upper ones.
        const MOST_FRAMES: usize = 24;
        let frames = &mut self.frames[self.depth.saturating_sub(MOST_FRAMES)..self.depth];
        frames.iter_mut().filter(|frame| frame.level < ceiling).find_map(|frame| {
            let count = (frame.waiting.len() + usize::from(frame.parts_each > 0)) / 2;
            let is_worth_it = count << (2 * (frame.level - plan.lowest_level).min(8)) >= plan.smallest_job;
            is_worth_it.then(|| Job { level: frame.level, nodes: frame.waiting.drain(..count).collect() })
        })
    }

    /// Forgets any unfinished work.
    pub fn give_up(&mut self, store: &Store) {
        for frame in self.frames() {
            let Frame { waiting, batch, .. } = take(frame);
            waiting.into_iter().chain(batch).for_each(|node| store.nodes.get(node).memo.give_up());
        }
        self.depth = 0;
    }

    /// The most nodes and leaves that the next call of [`proceed`](Self::proceed) can make.
    pub fn room_needed(&self, store: &Store, plan: &Plan) -> (usize, usize) {
        let Some(frame) = self.frames[..self.depth].last() else { return (0, 0) };
        let batch = frame.batch.len().max(frame.waiting.len().min(plan.batch_size));
        let is_short = plan.exponent < frame.level - 2;
        match frame.level - plan.lowest_level {
            0 => store.leaves.room_for(batch),
            1 if is_short => {
                let (nodes, leaves) = store.leaves.room_for(9 * batch);
                (nodes + 4 * batch, leaves)
            }
            _ => (if is_short { 13 } else { 5 } * batch, 0),
        }
    }

    /// Takes one batch through one stage.
    pub fn proceed(&mut self, store: &Store, plan: &Plan) -> Progress {
        if self.depth == 0 || !self.frames[self.depth - 1].gather_results(store, plan) {
            return Progress::Blocked;
        }
        let needed = self.room_needed(store, plan);
        if !store.reserve(&mut self.room, needed) {
            return Progress::NoRoom;
        }
        let frame = &mut self.frames[self.depth - 1];
        self.keys.clear();
        self.ids.clear();
        match frame.parts_each {
            0 => {
                let left = frame.waiting.len().saturating_sub(plan.batch_size);
                frame.batch.extend(frame.waiting.drain(left..));
                let is_short = plan.exponent < frame.level - 2;
                self.work[usize::from(is_short)] += frame.batch.len() as u64;
                self.sizes.count(frame.level, frame.batch.len());
                self.batches += 1;
                match (frame.level == plan.lowest_level, is_short) {
                    (true, _) => self.step_leaves(store, plan),
                    (false, true) => self.cut_nine(store, plan),
                    (false, false) => self.ask_for_nine(store, plan),
                }
            }
            9 => {
                fill_with_fours(&mut self.keys, &frame.parts);
                self.ask_for_four(store, plan);
            }
            _ => {
                self.keys.extend(frame.parts.as_chunks().0.iter().map(|&four| quarters_of(four)));
                store.nodes.intern_all(&self.keys, &mut self.room.nodes, &mut self.ids);
                self.finish_batch(store, plan);
            }
        }
        Progress::Made
    }

    fn ask_for_nine(&mut self, store: &Store, plan: &Plan) {
        let frame = &mut self.frames[self.depth - 1];
        let nodes = store.nodes.view();
        gather_quarters(store, &frame.batch, &mut frame.parts);
        self.keys.resize(5 * frame.batch.len(), Quarters::default());
        for (keys, &[nw, ne, sw, se]) in self.keys.as_chunks_mut().0.iter_mut().zip(frame.parts.as_chunks().0)
        {
            *keys =
                between([nodes.get(nw).key(), nodes.get(ne).key(), nodes.get(sw).key(), nodes.get(se).key()]);
        }
        store.nodes.intern_all(&self.keys, &mut self.room.nodes, &mut self.ids);
        // A node's nine stay together, so that half of a list is half of its area.
        frame.parts.resize(9 * frame.batch.len(), EMPTY);
        let found = frame.batch.iter().zip(self.ids.as_chunks().0);
        for (parts, (&node, &[n, w, c, e, s])) in frame.parts.as_chunks_mut().0.iter_mut().zip(found) {
            let [nw, ne, sw, se] = ids_of(nodes.get(node).key());
            *parts = [nw, n, ne, w, c, e, sw, s, se];
        }
        self.ask_below(store, plan, 9);
    }

    fn cut_nine(&mut self, store: &Store, plan: &Plan) {
        let frame = &mut self.frames[self.depth - 1];
        gather_quarters(store, &frame.batch, &mut frame.parts);
        frame.parts.resize(36 * frame.batch.len(), EMPTY);
        for (parts, &node) in frame.parts.as_chunks_mut().0.as_chunks_mut().0.iter_mut().zip(&frame.batch) {
            *parts = nines(store.grandchildren(node)).map(ids_of);
        }
        let squares = frame.parts.as_chunks().0;
        if frame.level == plan.lowest_level + 1 {
            store.middles(squares, 0, &mut self.room, &mut self.scratch, &mut self.ids);
        } else {
            frame.parts.iter().for_each(|&node| store.nodes.prefetch(node));
            self.keys.extend(squares.iter().map(|&square| quarters_of(store.middle(square))));
            store.nodes.intern_all(&self.keys, &mut self.room.nodes, &mut self.ids);
        }
        fill_with_fours(&mut self.keys, &self.ids);
        self.ask_for_four(store, plan);
    }

    fn ask_for_four(&mut self, store: &Store, plan: &Plan) {
        let parts = &mut self.frames[self.depth - 1].parts;
        parts.clear();
        store.nodes.intern_all(&self.keys, &mut self.room.nodes, parts);
        self.ask_below(store, plan, 4);
    }

    fn step_leaves(&mut self, store: &Store, plan: &Plan) {
        let Frame { batch, parts, .. } = &mut self.frames[self.depth - 1];
        parts.extend(batch.iter().flat_map(|&node| store.quarters(node)));
        let (fours, generations) = (parts.as_chunks().0, plan.leaf_generations());
        store.middles(fours, generations, &mut self.room, &mut self.scratch, &mut self.ids);
        self.finish_batch(store, plan);
    }

    fn finish_batch(&mut self, store: &Store, plan: &Plan) {
        let frame = &mut self.frames[self.depth - 1];
        let tag = plan.tag(frame.level);
        for (node, &result) in frame.batch.drain(..).zip(&self.ids) {
            store.nodes.get(node).memo.publish(result, tag);
        }
        frame.parts.clear();
        (frame.known, frame.parts_each) = (0, 0);
        self.depth -= usize::from(frame.waiting.is_empty());
    }

    /// Claims those of the frame's parts whose results nobody has in hand, and makes them the next frame.
    fn ask_below(&mut self, store: &Store, plan: &Plan, parts_each: usize) {
        let level = self.ceiling() - 1;
        let (tag, mut waiting) = (plan.tag(level), take(&mut self.push_frame(level).waiting));
        let frame = &mut self.frames[self.depth - 2];
        if plan.counts_uses {
            self.askings = self.askings.wrapping_add(1);
            store.count_uses(&frame.parts, tag, self.askings);
        }
        // Whether a result is known cannot be predicted, so the list is built without a branch.
        let (nodes, mut count) = (store.nodes.view(), 0);
        waiting.resize(frame.parts.len(), EMPTY);
        let list = &mut waiting[..];
        for &part in &frame.parts {
            let is_in_hand = nodes.get(part).memo.is_in_hand(tag) | (part == EMPTY);
            list[count] = part;
            count += usize::from(!is_in_hand);
        }
        let unknown = take(&mut count);
        for place in 0..unknown {
            list[count] = list[place];
            count += usize::from(nodes.get(list[place]).memo.claim(tag, nodes.is_shared));
        }
        waiting.truncate(count);
        (frame.known, frame.parts_each) = (0, parts_each);
        let is_empty = waiting.is_empty();
        self.frames[self.depth - 1].waiting = waiting;
        self.depth -= usize::from(is_empty);
    }
}

impl Frame {
    /// Replaces the parts with their results, and says whether all are there.
    fn gather_results(&mut self, store: &Store, plan: &Plan) -> bool {
        if self.known == self.parts.len() {
            return true;
        }
        let (nodes, tag) = (store.nodes.view(), plan.tag(self.level - 1));
        for (place, part) in (self.known..).zip(&mut self.parts[self.known..]) {
            let (result, is_known) = nodes.get(*part).memo.result(tag);
            if !(is_known | (*part == EMPTY)) {
                self.known = place;
                return false;
            }
            *part = result;
        }
        self.known = self.parts.len();
        true
    }
}

/// Lists the quarters of some nodes, and asks for their entries.
fn gather_quarters(store: &Store, batch: &[Id], parts: &mut Vec<Id>) {
    let nodes = store.nodes.view();
    parts.resize(4 * batch.len(), EMPTY);
    for (quarters, &node) in parts.as_chunks_mut().0.iter_mut().zip(batch) {
        *quarters = ids_of(nodes.get(node).key());
        quarters.iter().for_each(|&quarter| nodes.prefetch(quarter));
    }
}

fn fill_with_fours(keys: &mut Vec<Quarters>, nines: &[Id]) {
    keys.resize(nines.len() / 9 * 4, Quarters::default());
    keys.as_chunks_mut().0.iter_mut().zip(nines.as_chunks().0).for_each(|(keys, &nine)| *keys = fours(nine));
}
