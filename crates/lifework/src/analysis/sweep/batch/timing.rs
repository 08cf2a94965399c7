//! The exact lifespans and periods of the runs that a batch has set aside.

use super::{Batch, Jobs, Run};
use crate::Result;
use crate::engine::{Stack, Stacker};
use crate::kernel::{Isa, Vector};

/// A run whose cycle is still to be timed, with a generation of it that recurs if any does.
pub(super) struct Suspect {
    pub run: Run,
    pub age: u64,
    pub late: Vec<u64>,
}

impl<I: Isa, S: Stacker<I>> Batch<I, S> {
    /// How many suspects are timed together.
    const HALF: usize = S::SLOTS / 2;
    /// Enough to fill a stack, and to find among them some of much the same age.
    pub(super) const WORTH_TIMING: usize = Self::HALF.next_multiple_of(32);

    /// Leaves those that are too few to be worth timing yet.
    pub(super) fn time_some(&self, suspects: &mut Vec<Suspect>, jobs: &Jobs) -> Result<Vec<Run>> {
        self.time_all(suspects.split_off(suspects.len() % Self::WORTH_TIMING), jobs)
    }

    pub(super) fn time_all(&self, mut suspects: Vec<Suspect>, jobs: &Jobs) -> Result<Vec<Run>> {
        suspects.sort_unstable_by_key(|suspect| suspect.age);
        let timed = suspects.rchunks(Self::HALF).map(|alike| self.time_together(alike, jobs));
        Ok(timed.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Finds each suspect's period from its late generation, and then its lifespan by a replay.
    fn time_together(&self, suspects: &[Suspect], jobs: &Jobs) -> Result<Vec<Run>> {
        let (stacker, isa) = (&self.stacker, self.stacker.isa());
        let mut late = stacker.empty();
        self.restore(&mut late, suspects.iter().map(|suspect| &suspect.late).enumerate());
        // A run that proves not to have settled was set aside at the limit, so this is its last population.
        let populations = stacker.populations(&late);
        let unsettled =
            |(slot, suspect): (usize, &Suspect)| Run { population: populations(slot), ..suspect.run };
        let mut runs = Vec::from_iter(suspects.iter().enumerate().map(unsettled));
        let periods = self.periods(late, suspects.len(), jobs)?;

        // Each run is in a slot of the lower half, and again, a period ahead, in the upper.
        let mut pairs = stacker.empty();
        self.fill(&mut pairs, runs.iter().enumerate().chain((Self::HALF..).zip(&runs)));
        self.put_upper_half_ahead(&mut pairs, &periods, jobs)?;
        let mut pairs = self.running(pairs);
        let mut open = isa.lanes(periods.iter().map(|&(slot, _)| slot));
        let period_of = |slot| periods.iter().find(|entry| entry.0 == slot).map_or(0, |entry| entry.1);
        // The longest periods run out of generations first.
        let mut by_deadline = periods.iter().rev().peekable();
        for age in 0.. {
            while let Some(&(slot, _)) = by_deadline.next_if(|&&(_, period)| age > self.limit - period) {
                open = open.and_not(isa.lanes([slot]));
            }
            let met = open.and_not(stacker.differences_between_halves(&pairs.now));
            for slot in met.live_lanes() {
                let population =
                    stacker.unload(&pairs.now, slot).iter().map(|word| u64::from(word.count_ones())).sum();
                runs[slot] = Run { cycle: Some((age, period_of(slot))), population, ..runs[slot] };
            }
            open = open.and_not(met);
            if open.is_zero() {
                break;
            }
            jobs.check()?;
            pairs.step(stacker);
        }
        Ok(runs)
    }

    /// Each of the first slots that comes back within the limit, with its period, shortest first.
    fn periods(&self, start: Stack<I::Vector>, slots: usize, jobs: &Jobs) -> Result<Vec<(usize, u64)>> {
        let (mut grids, mut open) = (self.running(start.clone()), self.stacker.isa().lanes(0..slots));
        let mut periods = Vec::new();
        for period in 1..=self.limit {
            jobs.check()?;
            grids.step(&self.stacker);
            let differences = self.stacker.differences(&grids.now, &start);
            periods.extend(open.and_not(differences).live_lanes().map(|slot| (slot, period)));
            open = open.and(differences);
            if open.is_zero() {
                break;
            }
        }
        Ok(periods)
    }

    fn put_upper_half_ahead(
        &self,
        pairs: &mut Stack<I::Vector>,
        periods: &[(usize, u64)],
        jobs: &Jobs,
    ) -> Result<()> {
        let (mut grids, mut age) = (self.running(pairs.clone()), 0);
        for alike in periods.chunk_by(|one, other| one.1 == other.1) {
            for _ in std::mem::replace(&mut age, alike[0].1)..age {
                jobs.check()?;
                grids.step(&self.stacker);
            }
            let slots = self.stacker.isa().lanes(alike.iter().map(|&(slot, _)| Self::HALF + slot));
            self.stacker.copy(slots, &grids.now, pairs);
        }
        Ok(())
    }
}
