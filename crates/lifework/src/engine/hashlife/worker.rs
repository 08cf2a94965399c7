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

use super::entries::{EMPTY, Id};
use super::exchange::Job;
use super::leaf_steps::Scratch;
use super::memo::Memo;
use super::store::{Room, Store};

/// What all workers on a step are told.
#[derive(Default, Clone, Copy)]
pub(super) struct Plan {
    /// The step is 2 to this power.
    pub exponent: u32,
    /// The schedule's turn. A step is only ever cut into even parts, so all start at this one.
    pub turn: u16,
    /// The level of a node whose quarters are leaves.
    pub lowest_level: u32,
    pub batch_size: usize,
    /// The least work that is handed over, in nodes of the lowest level.
    pub smallest_job: usize,
}

impl Plan {
    /// The tag of the results that are wanted at a level.
    pub fn tag(&self, level: u32) -> u16 {
        1 + 2 * self.exponent.min(level - 2) as u16 + self.turn
    }
}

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
    askings: u32,
    keys: Vec<[Id; 4]>,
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
        let (nodes, leaves) = match frame.level - plan.lowest_level {
            0 => (0, batch),
            1 if is_short => (4 * batch, 9 * batch),
            _ => (if is_short { 13 } else { 5 } * batch, 0),
        };
        let entries = store.kind.entries();
        (nodes + leaves * entries.0, leaves * entries.1)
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
                match (frame.level == plan.lowest_level, is_short) {
                    (true, _) => self.step_leaves(store, plan),
                    (false, true) => self.cut_nine(store, plan),
                    (false, false) => self.ask_for_nine(store, plan),
                }
            }
            9 => {
                frame.parts.as_chunks().0.iter().for_each(|&nine| self.keys.extend(fours(nine)));
                self.ask_for_four(store, plan);
            }
            _ => {
                store.nodes.intern_all(frame.parts.as_chunks().0, &mut self.room.nodes, &mut self.ids);
                self.finish_batch(store, plan);
            }
        }
        Progress::Made
    }

    fn ask_for_nine(&mut self, store: &Store, plan: &Plan) {
        let frame = &mut self.frames[self.depth - 1];
        gather_quarters(store, &frame.batch, &mut frame.parts);
        for quarters in frame.parts.as_chunks::<4>().0 {
            let [_, n, _, w, c, e, _, s, _] = nines(quarters.map(|quarter| store.quarters(quarter)));
            self.keys.extend([n, w, c, e, s]);
        }
        store.nodes.intern_all(&self.keys, &mut self.room.nodes, &mut self.ids);
        // A node's nine stay together, so that half of a list is half of its area.
        frame.parts.clear();
        for (&node, &[n, w, c, e, s]) in frame.batch.iter().zip(self.ids.as_chunks().0) {
            let [nw, ne, sw, se] = store.quarters(node);
            frame.parts.extend([nw, n, ne, w, c, e, sw, s, se]);
        }
        self.ask_below(store, plan, 9);
    }

    fn cut_nine(&mut self, store: &Store, plan: &Plan) {
        let frame = &mut self.frames[self.depth - 1];
        gather_quarters(store, &frame.batch, &mut frame.parts);
        for quarters in frame.parts.as_chunks::<4>().0 {
            self.keys.extend(nines(quarters.map(|quarter| store.quarters(quarter))));
        }
        if frame.level == plan.lowest_level + 1 {
            store.middles(&self.keys, 0, &mut self.room, &mut self.scratch, &mut self.ids);
        } else {
            self.keys.as_flattened().iter().for_each(|&node| store.nodes.prefetch(node));
            self.keys.iter_mut().for_each(|key| *key = store.middle(*key));
            store.nodes.intern_all(&self.keys, &mut self.room.nodes, &mut self.ids);
        }
        self.keys.clear();
        self.ids.as_chunks().0.iter().for_each(|&nine| self.keys.extend(fours(nine)));
        self.ask_for_four(store, plan);
    }

    fn ask_for_four(&mut self, store: &Store, plan: &Plan) {
        let parts = &mut self.frames[self.depth - 1].parts;
        parts.clear();
        store.nodes.intern_all(&self.keys, &mut self.room.nodes, parts);
        self.ask_below(store, plan, 4);
    }

    fn step_leaves(&mut self, store: &Store, plan: &Plan) {
        self.keys.extend(self.frames[self.depth - 1].batch.iter().map(|&node| store.quarters(node)));
        let generations = 1 << plan.exponent.min(plan.lowest_level - 2);
        store.middles(&self.keys, generations, &mut self.room, &mut self.scratch, &mut self.ids);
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
        let (level, idle) = (self.ceiling() - 1, Memo::default());
        let (tag, mut waiting) = (plan.tag(level), take(&mut self.push_frame(level).waiting));
        let frame = &mut self.frames[self.depth - 2];
        // The first few uses are all counted, and later ones by a sample.
        self.askings = self.askings.wrapping_add(0x9e37_79b9);
        let (amount, most) = if self.askings < u32::MAX / 32 { (32, 1024) } else { (1, 8) };
        // Whether a result is known cannot be predicted, so the list is built without a branch.
        let mut count = 0;
        waiting.resize(frame.parts.len(), EMPTY);
        for &part in &frame.parts {
            let memo = &store.nodes.get(part).memo;
            let is_in_hand = memo.is_in_hand(tag) | (part == EMPTY);
            memo.count_use(amount, most * u16::from(is_in_hand), &idle);
            waiting[count] = part;
            count += usize::from(!is_in_hand);
        }
        let unknown = take(&mut count);
        for place in 0..unknown {
            waiting[count] = waiting[place];
            count += usize::from(store.nodes.get(waiting[place]).memo.claim(tag, store.nodes.is_shared));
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
        let tag = plan.tag(self.level - 1);
        for (place, part) in self.parts.iter_mut().enumerate().skip(self.known) {
            let (result, is_known) = store.nodes.get(*part).memo.result(tag);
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

fn gather_quarters(store: &Store, nodes: &[Id], quarters: &mut Vec<Id>) {
    nodes.iter().for_each(|&node| store.nodes.prefetch(node));
    quarters.clear();
    for &node in nodes {
        quarters.extend(store.quarters(node).map(|quarter| {
            store.nodes.prefetch(quarter);
            quarter
        }));
    }
}

/// The quarters of the nine overlapping squares, in reading order, from the quarters' quarters.
#[inline(always)]
pub(super) fn nines([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 9] {
    let across = |west: [Id; 4], east: [Id; 4]| [west[1], east[0], west[3], east[2]];
    let down = |north: [Id; 4], south: [Id; 4]| [north[2], north[3], south[0], south[1]];
    let (n, s) = (across(nw, ne), across(sw, se));
    [nw, n, ne, down(nw, sw), down(n, s), down(ne, se), sw, s, se]
}

/// The four overlapping 2x2 squares of a 3x3 one.
#[inline(always)]
pub(super) fn fours([nw, n, ne, w, c, e, sw, s, se]: [Id; 9]) -> [[Id; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
