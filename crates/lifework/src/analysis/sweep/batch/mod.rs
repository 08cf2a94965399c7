//! Runs done together, in the slots of a stack: for small grids.
//!
//! Lifespans vary tenfold, so a stack with hundreds of slots would end nearly empty. It does the bulk
//! of the runs, and a stack with a few slots finishes them and times those with longer periods.

mod plan;
mod rounds;
mod timing;

use std::marker::PhantomData;

pub(super) use plan::plan;
use rounds::Arrival;
use timing::Suspect;

use super::{Jobs, Method, Run, Samples, Sweep};
use crate::Result;
use crate::engine::{Stack, Stacker};
use crate::kernel::{Isa, Vector};

/// The runs of a sweep in one layout.
struct Batch<I, S> {
    stacker: S,
    isa: PhantomData<I>,
    words_a_row: usize,
    limit: u64,
}

/// The latest two generations of every slot.
struct Running<V> {
    now: Stack<V>,
    before: Stack<V>,
}

impl<V: Vector> Running<V> {
    /// Returns the slots that differ from two generations ago.
    fn step<I: Isa<Vector = V>>(&mut self, stacker: &impl Stacker<I>) -> V {
        let changes = stacker.step(&mut self.now, &mut self.before);
        std::mem::swap(&mut self.now, &mut self.before);
        changes
    }
}

impl<I: Isa, S: Stacker<I>> Batch<I, S> {
    fn new(isa: I, sweep: &Sweep) -> Self {
        let stacker = S::new(isa, &sweep.task, sweep.size);
        Self { stacker, isa: PhantomData, words_a_row: sweep.size.0.div_ceil(64), limit: sweep.limit }
    }

    fn running(&self, now: Stack<I::Vector>) -> Running<I::Vector> {
        Running { now, before: self.stacker.empty() }
    }

    /// Puts the first generation of each run in its slot.
    fn fill<'a>(&self, stack: &mut Stack<I::Vector>, runs: impl Iterator<Item = (usize, &'a Run)>) {
        let grids = Vec::from_iter(runs.map(|(slot, run)| (slot, run.noise())));
        self.stacker.load(stack, &grids, |noise, column, y| noise.word(column as u64, y as u64));
    }

    /// Puts in its slot each grid that a stack of any layout has unloaded.
    fn restore<'a>(
        &self,
        stack: &mut Stack<I::Vector>,
        grids: impl IntoIterator<Item = (usize, &'a Vec<u64>)>,
    ) {
        self.stacker
            .load(stack, &Vec::from_iter(grids), |words, column, y| words[y * self.words_a_row + column]);
    }
}

struct Relay<I, S, R> {
    bulk: Batch<I, S>,
    rest: Batch<I, R>,
    /// With so many runs left, `rest` is the faster.
    too_few: usize,
}

impl<I: Isa, S: Stacker<I>, R: Stacker<I>> Method for Relay<I, S, R> {
    fn settle(&self, jobs: &Jobs, start: &dyn Fn(u64) -> Run, found: &mut Vec<Run>) -> Result<()> {
        let mut keep = |runs: Vec<Run>| {
            jobs.finish(runs.len() as u64);
            found.extend(runs);
        };
        let mut waiting = Vec::new();
        let mut ended = |runs, suspects: Vec<Suspect>| {
            keep(runs);
            waiting.extend(suspects);
            // While suspects are timed, about a quarter of a large stack's slots are busy.
            let timed = match self.too_few < S::SLOTS / 4 {
                true => self.bulk.time_some(&mut waiting, jobs),
                false => self.rest.time_some(&mut waiting, jobs),
            };
            timed.map(&mut keep)
        };
        let mut fresh = |count| jobs.take(count as u64).map(start).map(Arrival::Fresh).collect();
        let mut left = self.bulk.do_rounds(jobs, self.too_few, &mut fresh, &mut ended)?;
        let mut begun = |count| left.split_off(left.len().saturating_sub(count));
        self.rest.do_rounds(jobs, 0, &mut begun, &mut ended)?;
        self.rest.time_all(waiting, jobs).map(keep)
    }

    fn trace(
        &self,
        jobs: &Jobs,
        runs: &[Run],
        samples: &Samples,
        add: &mut dyn FnMut(&Run, usize, u64),
    ) -> Result<()> {
        let bulk = &self.bulk;
        loop {
            let taken = jobs.take(S::SLOTS as u64);
            let runs = &runs[taken.start as usize..taken.end as usize];
            let Some(last) = runs.iter().map(|run| samples.last_needed(run)).max() else { return Ok(()) };
            let mut grids = bulk.running(bulk.stacker.empty());
            bulk.fill(&mut grids.now, runs.iter().enumerate());
            for generation in 0..=last {
                jobs.check()?;
                let (own, mut populations) = (samples.find(generation), None);
                for (slot, run) in runs.iter().enumerate() {
                    samples.for_each_like(run, generation, own, |sample| {
                        let populations =
                            populations.get_or_insert_with(|| bulk.stacker.populations(&grids.now));
                        add(run, sample, populations(slot));
                    });
                }
                grids.step(&bulk.stacker);
            }
        }
    }
}
