//! One step of a whole world, shared among workers.
//!
//! Each worker runs the recursion by itself, on one shared store. The first to need a result claims the node,
//! and any other waits for it. While it waits, it does jobs of lower levels that the busy ones part with
//! (*leapfrogging*). A node needs only nodes of a lower level, so the lowest unfinished one can always be
//! done, and there is no deadlock.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use lifework_kernel::Backoff;

use super::descent::Descent;
use super::entries::{EMPTY, Id};
use super::exchange::{Exchange, Job};
use super::grain::Sizes;
use super::plan::Plan;
use super::store::Store;
use super::worker::{Progress, Worker};
use crate::job::Deadline;
use crate::platform::{Executor, Instant};

/// The clock costs as much as a small batch.
const BATCHES_A_LOOK: u32 = 32;

#[derive(Default)]
pub(super) struct Step {
    pub plan: Plan,
    /// The node that is being advanced, and its level.
    pub top: Option<(Id, u32)>,
    pub workers: Vec<Worker>,
    pub exchange: Exchange,
    /// Whether the workers have been given the top node.
    is_handed_out: bool,
    pub descent: Descent,
    /// The nodes that all workers together may have in hand at a level.
    most_in_hand: usize,
}

/// What the threads share from one pause to the next.
struct Round<'a> {
    store: &'a Store,
    plan: Plan,
    top: (Id, u32),
    exchange: &'a Exchange,
    most: u64,
    deadline: &'a Deadline,
    is_over: AtomicBool,
}

impl Step {
    pub fn new(most_in_hand: usize, smallest_job: usize) -> Self {
        let plan = Plan { smallest_job, ..Plan::default() };
        Self { plan, most_in_hand, workers: vec![Worker::default()], ..Self::default() }
    }

    /// A step with the same settings, for another store.
    pub fn emptied(&self) -> Self {
        Self::new(self.most_in_hand, self.plan.smallest_job)
    }

    pub fn start(&mut self, store: &Store, node: Id, level: u32, exponent: u32) {
        let (turn, lowest_level) = (store.leaves.turn() as u16, store.leaves.lowest_level());
        (self.plan, self.top) = (Plan { exponent, turn, lowest_level, ..self.plan }, Some((node, level)));
        self.workers.iter_mut().for_each(|worker| worker.work = [0; 2]);
        self.descent.work = [0; 2];
    }

    /// The result that was asked for, once it is known.
    pub fn outcome(&self, store: &Store) -> Option<Id> {
        outcome(store, &self.plan, self.top?)
    }

    /// How many nodes have been advanced by their longest step, and by a shorter one.
    pub fn work(&self) -> [u64; 2] {
        let of_workers = |kind: usize| self.workers.iter().map(|worker| worker.work[kind]).sum::<u64>();
        [0, 1].map(|kind| of_workers(kind) + self.descent.work[kind])
    }

    /// The sizes of all the nodes that have been advanced in batches. A chaos is never left to descent.
    pub fn sizes(&self) -> Sizes {
        self.workers.iter().map(|worker| worker.sizes).fold(Sizes::default(), Sizes::plus)
    }

    /// How many batches the workers have ever begun.
    pub fn batches(&self) -> u64 {
        self.workers.iter().map(|worker| worker.batches).sum()
    }

    /// Ends the step, and forgets any unfinished work. What was finished stays in the store.
    pub fn end(&mut self, store: &Store) {
        self.top = None;
        self.descent.held.clear();
        self.take_back(store);
    }

    /// Takes the step from the workers, and frees the nodes that they have claimed.
    fn take_back(&mut self, store: &Store) {
        if !std::mem::take(&mut self.is_handed_out) {
            return;
        }
        self.workers.iter_mut().for_each(|worker| worker.give_up(store));
        while let Some(job) = self.exchange.take(u32::MAX, false) {
            job.nodes.into_iter().for_each(|node| store.nodes.get(node).memo.give_up());
        }
    }

    /// Works by plain recursion on up to about `most` nodes, until the step is done, the room is used up, or the
    /// deadline.
    pub fn descend(&mut self, store: &mut Store, most: u64, deadline: &Deadline) {
        self.take_back(store);
        store.set_shared(false);
        self.descent.proceed(store, self.plan, self.top.expect("it has been started"), most, deadline);
    }

    /// Makes a worker for each thread, and returns how many nodes and leaves they lack room for.
    pub fn prepare(&mut self, store: &Store, threads: usize) -> (usize, usize) {
        let (node, level) = self.top.expect("it has been started");
        if !std::mem::replace(&mut self.is_handed_out, true) {
            // The step's result is not known, so its node is not the empty one, and nobody has claimed it.
            store.nodes.get(node).memo.claim(self.plan.tag(level), false);
            self.workers[0].take_on(Job { level, nodes: vec![node] });
        }
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        self.plan.batch_size = (self.most_in_hand / self.workers.len()).clamp(1, 256);
        self.workers.iter().fold((0, 0), |(nodes, leaves), worker| {
            let (room, needed) = (&worker.room, worker.room_needed(store, &self.plan));
            (nodes + room.nodes.lack(needed.0), leaves + room.leaves.lack(needed.1))
        })
    }

    /// Works until the step is done, the room is used up, or the deadline, or until a thread has begun about
    /// `most` batches. Returns the total idle time.
    pub fn proceed(
        &mut self,
        store: &mut Store,
        executor: &Executor,
        most: u64,
        deadline: &Deadline,
    ) -> Duration {
        let threads = executor.threads().count();
        store.set_shared(threads > 1);
        self.exchange.forget_wishes();
        let (plan, top, exchange) = (self.plan, self.top.expect("it has been started"), &self.exchange);
        let round = Round { store, plan, top, exchange, most, deadline, is_over: AtomicBool::new(false) };
        if threads == 1 {
            return round.run(&mut self.workers, false);
        }
        // Workers that are left from a time of more threads finish their frames on the last one.
        let (most, rest) = self.workers.split_at_mut(threads - 1);
        let (shares, idle) =
            (Vec::from_iter(most.chunks_mut(1).chain([rest]).map(Mutex::new)), AtomicU64::new(0));
        executor.threads().together(&|thread| {
            let mut workers = shares[thread].lock().unwrap_or_else(PoisonError::into_inner);
            idle.fetch_add(round.run(&mut workers, true).as_nanos() as u64, Relaxed);
        });
        Duration::from_nanos(idle.into_inner())
    }
}

fn outcome(store: &Store, plan: &Plan, (node, level): (Id, u32)) -> Option<Id> {
    let (result, is_known) = store.nodes.get(node).memo.result(plan.tag(level));
    (is_known || node == EMPTY).then_some(result)
}

/// Ends the round however a thread leaves it, so that a panic leaves none waiting.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Round<'_> {
    /// One thread's part, which gives its idle time.
    fn run(&self, workers: &mut [Worker], is_shared: bool) -> Duration {
        let (_ending, mut idle) = (Ending(&self.is_over), Duration::ZERO);
        let last = workers[0].batches.saturating_add(self.most);
        let (mut waiting, mut batches) = (None::<(Instant, Backoff)>, 0u32);
        while !self.is_over.load(Relaxed) && self.deadline.interrupter.check().is_ok() {
            let mut is_blocked = true;
            for (place, worker) in workers.iter_mut().enumerate() {
                match self.turn(worker, place == 0, is_shared) {
                    Progress::Made => is_blocked = false,
                    Progress::Blocked => {}
                    Progress::NoRoom => return idle,
                }
            }
            if is_blocked {
                if outcome(self.store, &self.plan, self.top).is_some() {
                    break;
                }
                waiting.get_or_insert_with(|| (Instant::now(), Backoff::default())).1.wait();
                continue;
            }
            if let Some((since, _)) = waiting.take() {
                idle += since.elapsed();
                self.exchange.forget_wishes();
            }
            batches = batches.wrapping_add(1);
            if batches.is_multiple_of(BATCHES_A_LOOK)
                && (workers[0].batches >= last || self.deadline.is_due())
            {
                break;
            }
        }
        idle + waiting.map_or(Duration::ZERO, |(since, _)| since.elapsed())
    }

    /// Only a thread's first worker looks for new work. The others take just what they may be waiting for.
    #[inline]
    fn turn(&self, worker: &mut Worker, is_first: bool, is_shared: bool) -> Progress {
        if let Some(job) = self.exchange.wanted().and_then(|ceiling| worker.spare_job(ceiling, &self.plan)) {
            self.exchange.offer(job);
        }
        let progress = worker.proceed(self.store, &self.plan);
        if progress == Progress::Blocked
            && (is_first || worker.ceiling() < u32::MAX)
            && let Some(job) = self.exchange.take(worker.ceiling(), is_first && is_shared)
        {
            worker.take_on(job);
            return Progress::Made;
        }
        progress
    }
}
