//! Finding a node's result.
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

use super::leaves::Scratch;
use super::store::{EMPTY, Id, Store};
use crate::engine::Settings;

/// The work in hand at one level.
#[derive(Default)]
pub(super) struct Frame {
    /// Nodes whose results the level above wants. They already bear the `tag` that is coming.
    pub waiting: Vec<Id>,
    /// Those being worked on.
    pub batch: Vec<Id>,
    /// Their nine or four squares each, whose results the level below has been asked for.
    pub parts: Vec<Id>,
    stage: Stage,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Stage {
    #[default]
    Idle,
    Nine,
    Four,
}

/// One step of a whole world, in progress.
#[derive(Default)]
pub(super) struct Step {
    /// The step is 2 to this power.
    pub exponent: u32,
    /// The schedule's turn. A step is only ever cut into even parts, so all start at this one.
    turn: u16,
    /// Indexed by level.
    pub frames: Vec<Frame>,
    level: u32,
    /// That of a node whose quarters are leaves.
    lowest_level: u32,
    batch_size: usize,
    settings: Settings,
    /// How many nodes have been advanced by their longest step, and by a shorter one.
    pub work: [u64; 2],
    keys: Vec<[Id; 4]>,
    ids: Vec<Id>,
    scratch: Scratch,
}

impl Step {
    pub fn new(batch_size: usize, settings: Settings) -> Self {
        Self { batch_size, settings, ..Self::default() }
    }

    pub fn start(&mut self, store: &mut Store, node: Id, level: u32, exponent: u32) {
        self.frames.resize_with(level as usize + 2, Frame::default);
        (self.exponent, self.level, self.work) = (exponent, level + 1, [0; 2]);
        (self.turn, self.lowest_level) = (store.kind.turn() as u16, store.kind.lowest_level());
        self.frames[level as usize + 1].parts = vec![node];
        self.ask_below(store, Stage::Idle);
    }

    /// The result that was asked for, once it is known.
    pub fn outcome(&self, store: &Store) -> Option<Id> {
        let top = self.frames.last().filter(|_| self.level as usize + 1 == self.frames.len())?;
        Some(store.nodes.get(top.parts[0]).result)
    }

    /// The level of the node that is being advanced, if there is one.
    pub fn top_level(&self) -> Option<u32> {
        (self.frames.len() as u32).checked_sub(2)
    }

    /// Ends the step, and forgets any unfinished work. What was finished stays in the store.
    pub fn end(&mut self, store: &mut Store) {
        for frame in self.frames.drain(..) {
            for node in frame.waiting.into_iter().chain(frame.batch) {
                store.nodes.entries[node as usize].tag = 0;
            }
        }
    }

    /// The most nodes and leaves that the next call of [`proceed`](Self::proceed) can make.
    pub fn room_needed(&self, store: &Store) -> (usize, usize) {
        let frame = &self.frames[self.level as usize];
        let batch = frame.batch.len().max(frame.waiting.len().min(self.batch_size()));
        let (nodes, leaves) = match self.level - self.lowest_level {
            0 => (0, batch),
            1 => (13 * batch, 9 * batch),
            _ => (13 * batch, 0),
        };
        let entries = store.kind.entries();
        (nodes + leaves * entries.0, leaves * entries.1)
    }

    /// The lowest level takes all that it is given, so as to have enough to share among threads.
    fn batch_size(&self) -> usize {
        if self.level == self.lowest_level { usize::MAX } else { self.batch_size }
    }

    /// Takes one batch through one stage.
    pub fn proceed(&mut self, store: &mut Store) {
        let batch_size = self.batch_size();
        let frame = &mut self.frames[self.level as usize];
        match frame.stage {
            Stage::Idle if frame.waiting.is_empty() => self.level += 1,
            Stage::Idle => {
                frame.batch.extend(frame.waiting.drain(frame.waiting.len().saturating_sub(batch_size)..));
                let is_short = self.exponent < self.level - 2;
                self.work[usize::from(is_short)] += frame.batch.len() as u64;
                match (self.level == self.lowest_level, is_short) {
                    (true, _) => self.step_leaves(store),
                    (false, true) => self.cut_nine(store),
                    (false, false) => self.ask_for_nine(store),
                }
            }
            Stage::Nine => {
                let nines = results(store, &mut frame.parts);
                let (corners, others) = nines.split_at(4 * frame.batch.len());
                self.keys.clear();
                for (&[nw, ne, sw, se], &[n, w, c, e, s]) in
                    corners.as_chunks().0.iter().zip(others.as_chunks().0)
                {
                    self.keys.extend(fours([nw, n, ne, w, c, e, sw, s, se]));
                }
                self.ask_for_four(store);
            }
            Stage::Four => {
                self.ids.clear();
                let quarters = results(store, &mut frame.parts);
                store.nodes.intern_all(quarters.as_chunks().0, &mut self.ids);
                self.finish_batch(store);
            }
        }
    }

    fn ask_for_nine(&mut self, store: &mut Store) {
        let frame = &mut self.frames[self.level as usize];
        gather_quarters(store, &frame.batch, &mut frame.parts);
        self.keys.clear();
        for quarters in frame.parts.as_chunks::<4>().0 {
            let [_, n, _, w, c, e, _, s, _] = nines(quarters.map(|quarter| store.quarters(quarter)));
            self.keys.extend([n, w, c, e, s]);
        }
        store.nodes.intern_all(&self.keys, &mut frame.parts);
        self.ask_below(store, Stage::Nine);
    }

    fn cut_nine(&mut self, store: &mut Store) {
        let frame = &mut self.frames[self.level as usize];
        gather_quarters(store, &frame.batch, &mut frame.parts);
        self.keys.clear();
        for quarters in frame.parts.as_chunks::<4>().0 {
            self.keys.extend(nines(quarters.map(|quarter| store.quarters(quarter))));
        }
        if self.level == self.lowest_level + 1 {
            self.middles_of_leaves(store, 0);
        } else {
            self.keys.as_flattened().iter().for_each(|&node| store.nodes.prefetch(node));
            self.keys.iter_mut().for_each(|key| *key = store.middle(*key));
            self.ids.clear();
            store.nodes.intern_all(&self.keys, &mut self.ids);
        }
        self.keys.clear();
        self.keys.extend(self.ids.as_chunks().0.iter().copied().flat_map(fours));
        self.ask_for_four(store);
    }

    fn ask_for_four(&mut self, store: &mut Store) {
        let parts = &mut self.frames[self.level as usize].parts;
        parts.clear();
        store.nodes.intern_all(&self.keys, parts);
        self.ask_below(store, Stage::Four);
    }

    fn step_leaves(&mut self, store: &mut Store) {
        self.keys.clear();
        self.keys.extend(self.frames[self.level as usize].batch.iter().map(|&node| store.quarters(node)));
        self.middles_of_leaves(store, 1 << self.exponent.min(self.lowest_level - 2));
        self.finish_batch(store);
    }

    /// Turns each key, four leaves, into the number of their middle after `generations`.
    fn middles_of_leaves(&mut self, store: &mut Store, generations: u32) {
        self.ids.clear();
        store.middles(&self.keys, generations, &self.settings, &mut self.scratch, &mut self.ids);
    }

    fn finish_batch(&mut self, store: &mut Store) {
        let frame = &mut self.frames[self.level as usize];
        for (node, &result) in frame.batch.drain(..).zip(&self.ids) {
            store.nodes.entries[node as usize].result = result;
        }
        frame.parts.clear();
        frame.stage = Stage::Idle;
    }

    /// Hands the level below those of this level's parts whose results are not known.
    fn ask_below(&mut self, store: &mut Store, stage: Stage) {
        let tag = 1 + 2 * self.exponent.min(self.level - 3) as u16 + self.turn;
        let mut waiting = take(&mut self.frames[self.level as usize - 1].waiting);
        let frame = &mut self.frames[self.level as usize];
        store.nodes.entries[EMPTY as usize].tag = tag;
        // Whether a result is known cannot be predicted, so the list is built without a branch.
        let mut count = 0;
        waiting.resize(frame.parts.len(), EMPTY);
        for &part in &frame.parts {
            let node = &mut store.nodes.entries[part as usize];
            let is_known = node.tag == tag;
            (node.tag, node.uses) = (tag, node.uses.saturating_add(is_known.into()));
            waiting[count] = part;
            count += usize::from(!is_known);
        }
        waiting.truncate(count);
        frame.stage = stage;
        self.frames[self.level as usize - 1].waiting = waiting;
        self.level -= u32::from(count > 0);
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

/// Replaces each node with its result.
fn results<'a>(store: &Store, nodes: &'a mut [Id]) -> &'a [Id] {
    nodes.iter_mut().for_each(|node| *node = store.nodes.get(*node).result);
    nodes
}

/// The quarters of the nine overlapping squares, in reading order, from the quarters' quarters.
#[inline(always)]
fn nines([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 9] {
    let across = |west: [Id; 4], east: [Id; 4]| [west[1], east[0], west[3], east[2]];
    let down = |north: [Id; 4], south: [Id; 4]| [north[2], north[3], south[0], south[1]];
    let (n, s) = (across(nw, ne), across(sw, se));
    [nw, n, ne, down(nw, sw), down(n, s), down(ne, se), sw, s, se]
}

/// The four overlapping 2x2 squares of a 3x3 one.
#[inline(always)]
fn fours([nw, n, ne, w, c, e, sw, s, se]: [Id; 9]) -> [[Id; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
