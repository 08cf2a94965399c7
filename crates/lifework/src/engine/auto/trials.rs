//! When a challenger gets a trial, and what comes of it.

use super::policy::{self, MARGIN, learns};
use super::{Candidate, Race};
use crate::cells::BLOCK_SIDE;
use crate::engine::capabilities::Capabilities;
use crate::engine::{Engine, Stepper};
use crate::job::Deadline;
use crate::platform::{Executor, Instant};
use crate::{Integer, Result};

impl Race {
    /// Makes the challenger the incumbent if it has shown itself faster.
    pub(super) fn judge(&mut self, challenger: usize) {
        let (theirs, ours) = (&self.runner(challenger).meter, &self.runner(self.incumbent).meter);
        if theirs.is_reliable() && theirs.rate() > MARGIN * ours.rate() {
            (self.incumbent, self.trial) = (challenger, None);
            if self.is_left_behind(challenger) {
                // If loading afresh fails, the challenger catches up the slow way.
                let _ = self.leading().cells().and_then(|cells| self.enter(challenger, &cells));
            }
        }
    }

    /// Whether an engine would reach the leader sooner by being loaded afresh.
    fn is_left_behind(&self, candidate: usize) -> bool {
        let runner = self.runner(candidate);
        let (rate, invested) = (runner.meter.rate(), runner.invested + self.entry_cost(candidate).0);
        // Without one finished step there is no rate to go by.
        rate > 0.0 && policy::is_left_behind(runner.lag.to_f64() / rate, invested)
    }

    fn entry_cost(&self, candidate: usize) -> (f64, f64) {
        let [from, into] = [self.leader, candidate].map(|place| self.candidates[place].engine);
        policy::entry_cost(from, into, self.blocks, &self.task)
    }

    fn has_room_for(&self, bytes: f64) -> bool {
        let total = 1.25 * (self.bytes() as f64 + bytes);
        total <= policy::most_bytes(self.candidates[self.incumbent].engine, &self.task)
            && self.task.settings.memory.allows(total as u128)
    }

    /// Frees the challengers that are of no more use, or for which there is no more room.
    pub(super) fn drop_idle_challengers(&mut self) {
        let is_crowded = self.runners().count() > 1 && !self.has_room_for(0.0);
        if is_crowded {
            self.trial = None;
        }
        for (place, candidate) in self.candidates.iter_mut().enumerate() {
            let is_busy = [Some(self.leader), Some(self.incumbent), self.trial.map(|trial| trial.0)]
                .contains(&Some(place));
            if !is_busy && (is_crowded || candidate.has_failed || !learns(candidate.engine)) {
                candidate.runner = None;
            }
        }
    }

    /// The length of the trial that a challenger is due, if any.
    pub(super) fn trial_due(&self, challenger: usize, remaining: &Integer) -> Option<f64> {
        let (candidate, incumbent) = (&self.candidates[challenger], self.runner(self.incumbent));
        if challenger == self.incumbent || candidate.has_failed || !incumbent.meter.is_reliable() {
            return None;
        }
        let ahead = remaining.to_f64() / incumbent.meter.rate();
        let in_office = self.candidates[self.incumbent].engine;
        let allowance = policy::allowance(in_office, candidate.engine, self.spent, ahead, self.blocks);
        let (seconds, bytes) =
            if candidate.runner.is_some() { (0.0, 0.0) } else { self.entry_cost(challenger) };
        let length = policy::trial_length(2.0 * seconds, candidate.tried);
        if policy::is_on_device(candidate.engine) && candidate.tried == 0.0 {
            return (policy::repays_gpu(self.spent, ahead, seconds) && self.has_room_for(bytes))
                .then_some(length);
        }
        (candidate.tried + seconds + length <= allowance && self.has_room_for(bytes)).then_some(length)
    }

    /// Has the incumbent do the generations that do not fill HashLife's shortest whole step.
    pub(super) fn round_off_for(
        &mut self,
        challenger: usize,
        remaining: &mut Integer,
        deadline: &Deadline,
    ) -> Result<()> {
        let Candidate { engine, runner, .. } = &self.candidates[challenger];
        let mut odd = Integer::from(remaining.modulo(BLOCK_SIDE as u64 / 4));
        if *engine != Engine::HashLife || runner.is_some() || self.leader != self.incumbent || odd == 0 {
            return Ok(());
        }
        *remaining -= &odd;
        let outcome = self.run(&[self.incumbent], &Executor::default(), &mut odd, deadline);
        *remaining += odd;
        outcome
    }

    pub(super) fn begin_trial(&mut self, challenger: usize, remaining: &Integer) {
        let (start, candidate) = (Instant::now(), &mut self.candidates[challenger]);
        if Capabilities::in_race(candidate.engine).has_device.is_some_and(|has| !has(&self.task.settings)) {
            candidate.has_failed = true;
            return;
        }
        let candidate = &self.candidates[challenger];
        // The dense engine would lose its search for a period, which is all that it is kept for.
        let is_stale = candidate.runner.is_none()
            || candidate.engine == Engine::HashLife && self.is_left_behind(challenger);
        if is_stale {
            self.candidates[challenger].runner = None;
            match self.leading().cells() {
                Ok(cells) => {
                    self.blocks = cells.block_count();
                    if self.trial_due(challenger, remaining).is_some() {
                        // An engine that refuses the world is marked, and the race goes on without it.
                        let _ = self.enter(challenger, &cells);
                    }
                }
                Err(_) => self.candidates[challenger].has_failed = true,
            }
        }
        let (candidate, seconds) = (&mut self.candidates[challenger], start.elapsed().as_secs_f64());
        let length = policy::trial_length(seconds, candidate.tried);
        candidate.tried += seconds;
        self.trial = candidate.runner.is_some().then_some((challenger, length));
    }
}
