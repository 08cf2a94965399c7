//! Runs done together, one in each lane of a vector: for many small grids.
//!
//! A step writes over the generation before last, so a period of 1 or 2 shows at once and exactly,
//! and the lane goes to another run. The few other runs are set aside once they are known to recur,
//! or reach the limit, and are then timed exactly in batches of their own.

mod timing;

use timing::Suspect;

use super::{Jobs, Method, Run, Samples, Sweep};
use crate::engine::{Stack, Stacker};
use crate::kernel::{Isa, Vector, with_isa};
use crate::{Engine, Result};

/// The generations between refills, and between comparisons with the marks. Both are even.
const ROUND: u64 = 48;
const GLANCE: u64 = 12;
/// The most stacks that a thread holds, with the runs that it has set aside.
const STACKS: u128 = 8;
/// Larger stacks would come from main memory at every step.
const MOST_CELLS: u64 = 1 << 16;

struct Batch<I> {
    stacker: Stacker<I>,
    words_a_row: usize,
    limit: u64,
}

/// The method, and how many threads should use it, if it beats doing the runs one at a time.
pub(super) fn plan(sweep: &Sweep, runs: u64) -> Option<(Box<dyn Method>, usize)> {
    with_isa!(sweep.task.settings.simd, |isa| plan_for(isa, sweep, runs)).ok()?
}

fn plan_for<I: Isa>(isa: I, sweep: &Sweep, runs: u64) -> Option<(Box<dyn Method>, usize)> {
    let (settings, cells) = (&sweep.task.settings, sweep.size.0 as u64 * sweep.size.1 as u64);
    // In nanoseconds a generation. A batch lasts as long as its longest run, which is a few times the mean.
    let (alone, together) = (500 + cells / 100, 4 * cells);
    let repaid_by = together.div_ceil(alone);
    if settings.engine != Engine::Auto || cells > MOST_CELLS || runs < repaid_by {
        return None;
    }
    let fits =
        |threads: &usize| settings.memory.allows(*threads as u128 * STACKS * Stacker::<I>::bytes(sweep.size));
    let threads =
        (1..=settings.threads_for(runs.div_ceil(I::Vector::LANES as u64) as usize)).rev().find(fits)?;
    let stacker = Stacker::new(isa, &sweep.task, sweep.size);
    Some((Box::new(Batch { stacker, words_a_row: sweep.size.0.div_ceil(64), limit: sweep.limit }), threads))
}

/// A run in a lane.
#[derive(Clone, Copy)]
struct Tenant {
    run: Run,
    /// Its age at the start of this round, and when its mark was taken.
    age: u64,
    marked_at: u64,
}

/// The latest two generations of every lane.
struct Running<V> {
    now: Stack<V>,
    before: Stack<V>,
}

impl<V: Vector> Running<V> {
    /// Returns the lanes that differ from two generations ago.
    fn step(&mut self, stacker: &Stacker<impl Isa<Vector = V>>) -> V {
        let changes = stacker.step(&mut self.now, &mut self.before);
        std::mem::swap(&mut self.now, &mut self.before);
        changes
    }
}

impl<I: Isa> Batch<I> {
    fn running(&self, now: Stack<I::Vector>) -> Running<I::Vector> {
        Running { now, before: self.stacker.empty() }
    }

    fn fill<'a>(&self, stack: &mut Stack<I::Vector>, runs: impl Iterator<Item = (usize, &'a Run)>) {
        let grids = Vec::from_iter(runs.map(|(lane, run)| (lane, run.noise())));
        self.stacker.load(stack, &grids, |noise, column, y| noise.word(column as u64, y as u64));
    }

    /// One round. Frees the lanes of runs that end or are set aside.
    fn round(
        &self,
        (grids, marks): (&mut Running<I::Vector>, &Stack<I::Vector>),
        tenants: &mut [Option<Tenant>],
        found: &mut Vec<Run>,
        suspects: &mut Vec<Suspect>,
    ) {
        let (stacker, isa) = (&self.stacker, self.stacker.isa);
        let lanes_where = |tenants: &[Option<Tenant>], is_chosen: &dyn Fn(&Tenant) -> bool| {
            isa.lanes((0..tenants.len()).filter(|&lane| tenants[lane].as_ref().is_some_and(is_chosen)))
        };
        let (mut open, fresh) =
            (lanes_where(tenants, &|_| true), lanes_where(tenants, &|tenant| tenant.age == 0));
        let mut short_cycles = Vec::new();
        for passed in 0..ROUND {
            let mut leaving = isa.zero();
            if passed == self.limit % ROUND {
                leaving = lanes_where(tenants, &|tenant| tenant.age + passed == self.limit);
            }
            if passed % GLANCE == 0 {
                let just_marked = lanes_where(tenants, &|tenant| tenant.marked_at == tenant.age + passed);
                leaving = leaving.or(stacker.differences(&grids.now, marks).or(just_marked).not());
            }
            for lane in open.and(leaving).live_lanes() {
                let late = stacker.unload(&grids.now, lane);
                suspects.extend(tenants[lane].take().map(|tenant| Suspect { run: tenant.run, late }));
            }
            open = open.and_not(leaving);
            // A fresh lane has no generation before its first.
            let changes = grids.step(stacker).or(if passed == 0 { fresh } else { isa.zero() });
            for lane in open.and_not(changes).live_lanes() {
                short_cycles
                    .extend(tenants[lane].take().map(|tenant| (lane, tenant.run, tenant.age + passed - 1)));
            }
            open = open.and(changes);
        }
        if short_cycles.is_empty() {
            return;
        }
        let blinks = stacker.differences(&grids.now, &grids.before);
        let by_parity = [&grids.now, &grids.before].map(|stack| stacker.populations(stack));
        found.extend(short_cycles.into_iter().map(|(lane, run, lifespan)| Run {
            cycle: Some((lifespan, 1 + u64::from(blinks.lane(lane)))),
            population: by_parity[lifespan as usize % 2].of(lane),
            ..run
        }));
    }
}

impl<I: Isa> Method for Batch<I> {
    fn settle(&self, jobs: &Jobs, start: &dyn Fn(u64) -> Run, found: &mut Vec<Run>) -> Result<()> {
        let (stacker, lanes) = (&self.stacker, I::Vector::LANES);
        let (mut grids, mut marks) = (self.running(stacker.empty()), stacker.empty());
        let (mut tenants, mut suspects) = (vec![None::<Tenant>; lanes], Vec::new());
        loop {
            jobs.check()?;
            let vacant = Vec::from_iter((0..lanes).filter(|&lane| tenants[lane].is_none()));
            let arrivals =
                Vec::from_iter(vacant.iter().copied().zip(jobs.take(vacant.len() as u64).map(start)));
            let (is_over, already_found) = (vacant.len() == lanes && arrivals.is_empty(), found.len());
            if !arrivals.is_empty() {
                self.fill(&mut grids.now, arrivals.iter().map(|(lane, run)| (*lane, run)));
                arrivals
                    .iter()
                    .for_each(|&(lane, run)| tenants[lane] = Some(Tenant { run, age: 0, marked_at: 0 }));
            }
            if !is_over {
                // A mark is renewed ever more rarely, so that at last it outwaits any period.
                let due = tenants.iter_mut().enumerate().filter_map(|(lane, tenant)| {
                    let tenant = tenant.as_mut().filter(|tenant| 2 * tenant.age >= 3 * tenant.marked_at)?;
                    tenant.marked_at = tenant.age;
                    Some(lane)
                });
                stacker.copy_lanes(stacker.isa.lanes(due), &grids.now, &mut marks);
                self.round((&mut grids, &marks), &mut tenants, found, &mut suspects);
                tenants.iter_mut().flatten().for_each(|tenant| tenant.age += ROUND);
            }
            while suspects.len() >= if is_over { 1 } else { Self::HALF } {
                found.extend(
                    self.time_exactly(&suspects.split_off(suspects.len().saturating_sub(Self::HALF)), jobs)?,
                );
            }
            jobs.finish((found.len() - already_found) as u64);
            if is_over {
                return Ok(());
            }
        }
    }

    fn trace(
        &self,
        jobs: &Jobs,
        runs: &[Run],
        samples: &Samples,
        add: &mut dyn FnMut(&Run, usize, u64),
    ) -> Result<()> {
        loop {
            let taken = jobs.take(I::Vector::LANES as u64);
            let runs = &runs[taken.start as usize..taken.end as usize];
            let Some(last) = runs.iter().map(|run| samples.last_needed(run)).max() else { return Ok(()) };
            let mut grids = self.running(self.stacker.empty());
            self.fill(&mut grids.now, runs.iter().enumerate());
            for generation in 0..=last {
                jobs.check()?;
                let (own, mut populations) = (samples.find(generation), None);
                for (lane, run) in runs.iter().enumerate() {
                    samples.for_each_like(run, generation, own, |sample| {
                        let populations =
                            populations.get_or_insert_with(|| self.stacker.populations(&grids.now));
                        add(run, sample, populations.of(lane));
                    });
                }
                grids.step(&self.stacker);
            }
        }
    }
}
