//! The exact lifespans and periods of the runs that a batch has set aside.

use super::{Batch, Jobs, Run};
use crate::Result;
use crate::engine::Stack;
use crate::kernel::{Isa, Vector};

/// A run whose cycle is still to be timed, with a generation of it that recurs if any does.
pub(super) struct Suspect {
    pub run: Run,
    pub late: Vec<u64>,
}

impl<I: Isa> Batch<I> {
    /// How many suspects are timed together.
    pub(super) const HALF: usize = I::Vector::LANES / 2;

    /// Finds each suspect's period from its late generation, and then its lifespan by a replay.
    pub(super) fn time_exactly(&self, suspects: &[Suspect], jobs: &Jobs) -> Result<Vec<Run>> {
        let (stacker, isa) = (&self.stacker, self.stacker.isa);
        let mut late = stacker.empty();
        let grids = Vec::from_iter(suspects.iter().map(|suspect| &suspect.late).enumerate());
        stacker.load(&mut late, &grids, |words, column, y| words[y * self.words_a_row + column]);
        // A run that proves not to have settled was set aside at the limit, so this is its last population.
        let populations = stacker.populations(&late);
        let unsettled =
            |(lane, suspect): (usize, &Suspect)| Run { population: populations.of(lane), ..suspect.run };
        let mut runs = Vec::from_iter(suspects.iter().enumerate().map(unsettled));
        let periods = self.periods(late, suspects.len(), jobs)?;

        // Each run is in a lane of the lower half, and again, a period ahead, in the upper.
        let mut pairs = stacker.empty();
        self.fill(&mut pairs, runs.iter().enumerate().chain((Self::HALF..).zip(&runs)));
        self.put_upper_half_ahead(&mut pairs, &periods, jobs)?;
        let mut pairs = self.running(pairs);
        let mut open = isa.lanes(periods.iter().map(|&(lane, _)| lane));
        let period_of = |lane| periods.iter().find(|entry| entry.0 == lane).map_or(0, |entry| entry.1);
        // The longest periods run out of generations first.
        let mut by_deadline = periods.iter().rev().peekable();
        for age in 0.. {
            while let Some(&(lane, _)) = by_deadline.next_if(|&&(_, period)| age > self.limit - period) {
                open = open.and_not(isa.lanes([lane]));
            }
            let met = open.and_not(stacker.differences_between_halves(&pairs.now));
            for lane in met.live_lanes() {
                let population =
                    stacker.unload(&pairs.now, lane).iter().map(|word| u64::from(word.count_ones())).sum();
                runs[lane] = Run { cycle: Some((age, period_of(lane))), population, ..runs[lane] };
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

    /// Each of the first lanes that comes back within the limit, with its period, shortest first.
    fn periods(&self, start: Stack<I::Vector>, lanes: usize, jobs: &Jobs) -> Result<Vec<(usize, u64)>> {
        let (mut grids, mut open) = (self.running(start.clone()), self.stacker.isa.lanes(0..lanes));
        let mut periods = Vec::new();
        for period in 1..=self.limit {
            jobs.check()?;
            grids.step(&self.stacker);
            let differences = self.stacker.differences(&grids.now, &start);
            periods.extend(open.and_not(differences).live_lanes().map(|lane| (lane, period)));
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
            let lanes = self.stacker.isa.lanes(alike.iter().map(|&(lane, _)| Self::HALF + lane));
            self.stacker.copy_lanes(lanes, &grids.now, pairs);
        }
        Ok(())
    }
}
