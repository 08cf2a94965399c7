//! The exact lifespans and periods of the runs that a batch has set aside.

use lifework_kernel::batch::{Grids, Slots};

use super::Run;
use super::grids::Batch;
use crate::Result;
use crate::job::Reporter;

/// A run whose cycle is still to be timed, with a generation of it that recurs if any does.
pub(super) struct Untimed {
    pub run: Run,
    pub age: u64,
    pub late: Vec<u64>,
}

/// Enough runs to fill a batch, at two slots each, and to find among them some of much the same age.
pub(super) fn worth_timing(slots: usize) -> usize {
    (slots / 2).next_multiple_of(32)
}

impl Batch {
    /// How many runs are timed together.
    fn half(&self) -> usize {
        self.kernel.slots() / 2
    }

    /// Times the waiting runs, but leaves a remainder that is too small to be worth timing yet.
    pub(super) fn time_some(&self, untimed: &mut Vec<Untimed>, reporter: &mut Reporter) -> Result<Vec<Run>> {
        self.time_all(untimed.split_off(untimed.len() % worth_timing(self.kernel.slots())), reporter)
    }

    pub(super) fn time_all(&self, mut untimed: Vec<Untimed>, reporter: &mut Reporter) -> Result<Vec<Run>> {
        untimed.sort_unstable_by_key(|waiting| waiting.age);
        let timed = untimed.rchunks(self.half()).map(|alike| self.time_together(alike, reporter));
        Ok(timed.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Finds each run's period from its late generation, and then its lifespan by a replay.
    fn time_together(&self, untimed: &[Untimed], reporter: &mut Reporter) -> Result<Vec<Run>> {
        let kernel = self.kernel.as_ref();
        let mut late = kernel.empty();
        self.restore(&mut late, untimed.iter().map(|waiting| &waiting.late).enumerate());
        // A run that proves not to have settled was set aside at the limit, so this is its last population.
        let populations = kernel.populations(&late);
        let unsettled =
            |(slot, waiting): (usize, &Untimed)| Run { population: populations(slot), ..waiting.run };
        let mut runs = Vec::from_iter(untimed.iter().enumerate().map(unsettled));
        let periods = self.periods(late, untimed.len(), reporter)?;

        // Each run is in a slot of the lower half, and again, a period ahead, in the upper.
        let mut pairs = kernel.empty();
        self.fill(&mut pairs, runs.iter().enumerate().chain((self.half()..).zip(&runs)));
        self.put_upper_half_ahead(&mut pairs, &periods, reporter)?;
        let mut pairs = self.running(pairs);
        let mut open = Slots::from_iter(periods.iter().map(|&(slot, _)| slot));
        let period_of = |slot| periods.iter().find(|entry| entry.0 == slot).map_or(0, |entry| entry.1);
        // The longest periods run out of generations first.
        let mut by_deadline = periods.iter().rev().peekable();
        for age in 0.. {
            while let Some(&(slot, _)) = by_deadline.next_if(|&&(_, period)| age > self.limit - period) {
                open = open.without(Slots::from_iter([slot]));
            }
            let met = open.without(kernel.differences_between_halves(&pairs.now));
            for slot in met.iter() {
                let population =
                    kernel.unload(&pairs.now, slot).iter().map(|word| u64::from(word.count_ones())).sum();
                runs[slot] = Run { cycle: Some((age, period_of(slot))), population, ..runs[slot] };
            }
            open = open.without(met);
            if open.is_empty() {
                break;
            }
            reporter.tick()?;
            pairs.step(kernel);
        }
        Ok(runs)
    }

    /// Each of the first slots that comes back within the limit, with its period, shortest first.
    fn periods(&self, start: Grids, slots: usize, reporter: &mut Reporter) -> Result<Vec<(usize, u64)>> {
        let (mut grids, mut open) = (self.running(self.kernel.duplicate(&start)), Slots::from_iter(0..slots));
        let mut periods = Vec::new();
        for period in 1..=self.limit {
            reporter.tick()?;
            grids.step(self.kernel.as_ref());
            let differences = self.kernel.differences(&grids.now, &start);
            periods.extend(open.without(differences).iter().map(|slot| (slot, period)));
            open = open.and(differences);
            if open.is_empty() {
                break;
            }
        }
        Ok(periods)
    }

    fn put_upper_half_ahead(
        &self,
        pairs: &mut Grids,
        periods: &[(usize, u64)],
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (mut grids, mut age) = (self.running(self.kernel.duplicate(pairs)), 0);
        for alike in periods.chunk_by(|one, other| one.1 == other.1) {
            for _ in std::mem::replace(&mut age, alike[0].1)..age {
                reporter.tick()?;
                grids.step(self.kernel.as_ref());
            }
            let slots = Slots::from_iter(alike.iter().map(|&(slot, _)| self.half() + slot));
            self.kernel.copy(slots, &grids.now, pairs);
        }
        Ok(())
    }
}
