//! Carrying out the [schedule](super::schedule)'s turns: loading engines, running them, and freeing them.

use std::time::Duration;

use super::Race;
use super::record::Record;
use super::runner::Slice;
use super::schedule::Turn;
use crate::cells::BLOCK_SIDE;
use crate::engine::method::Method;
use crate::engine::{Stepper, gpu, orbits};
use crate::job::Deadline;
use crate::platform::{Executor, Instant};
use crate::{Integer, Interrupter, Result};

impl Race {
    /// Gives a slice of time to the incumbent, to the challenger on trial, or with two threads to both.
    pub(super) fn take_turn(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        let mut turn = self.next_turn(remaining.to_f64());
        if let Some(challenger) = turn.challenger.filter(|&place| self.schedule.standings[place].needs_loading()) {
            self.round_off_for(challenger, remaining, deadline)?;
            if *remaining == 0 || self.schedule.trial.is_none() {
                return Ok(());
            }
            if !self.ready(challenger, remaining.to_f64(), turn.is_beside) {
                (self.schedule.trial, turn.challenger, turn.is_beside) = (None, None, false);
            }
        }
        if std::env::var_os("LOG").is_some() { let p = turn.challenger.unwrap_or(self.schedule.incumbent); eprintln!("{:.2} left {:.4e} inc {:?} {:.3e} | {:?} {} {:.2} rate {:.3e} lag {:.2e} load {}", self.schedule.spent * 1e3, remaining.to_f64(), self.method(self.schedule.incumbent), self.schedule.standings[self.schedule.incumbent].record.rate().unwrap_or(0.0), self.method(p), turn.is_beside, turn.seconds * 1e3, self.schedule.standings[p].record.rate().unwrap_or(0.0), self.schedule.standings[p].lag, self.runners[p].waiting.is_some()); }
        self.run(turn, remaining, deadline)?;
        self.free_idle();
        Ok(())
    }

    fn next_turn(&mut self, remaining: f64) -> Turn {
        let incumbent = self.schedule.incumbent;
        if self.schedule.trial.is_some() || self.schedule.is_open(remaining) {
            (0..self.runners.len()).for_each(|place| self.update(place));
            if self.schedule.standings[incumbent].needs_loading() {
                // If loading afresh fails, the incumbent catches up the slow way.
                let _ = self.leading().cells().and_then(|cells| self.enter(incumbent, &cells));
            }
        } else {
            return self.schedule.next(remaining, false);
        }
        let is_free = self.task.settings.threads_for(2) == 2 && !self.stepper(incumbent).wants_threads();
        self.schedule.next(remaining, is_free && !cfg!(target_family = "wasm"))
    }

    /// Tells the schedule where a method is, and what it would take to load it.
    fn update(&mut self, place: usize) {
        let (runner, method) = (&self.runners[place], self.method(place));
        let (seconds, bytes) = method.entry_cost(self.method(self.leader), self.blocks, &self.task);
        let is_out = runner.has_failed || (runner.stepper.is_none() && !self.has_room_for(bytes));
        let standing = &mut self.schedule.standings[place];
        (standing.is_loaded, standing.lag) = (runner.stepper.is_some(), runner.lag.to_f64());
        (standing.is_out, standing.entry) = (is_out, seconds);
    }

    /// Whether the engines may have so many more bytes. A grid that the dense engine is running stays within four
    /// bits a cell and 24 MB, which leaves the process within 32, however much more is allowed.
    fn has_room_for(&self, bytes: f64) -> bool {
        let total = 1.25 * (self.bytes() as f64 + bytes);
        let area = self.task.grid.size().filter(|_| self.method(self.schedule.incumbent).holds_whole_grid());
        area.is_none_or(|(width, height)| total <= width as f64 * height as f64 / 2.0 + 24e6)
            && self.task.settings.memory.allows(total as u128)
    }

    /// Has the incumbent do the generations that do not fill HashLife's shortest whole step, each bit of which
    /// would cost that a pass over the final pattern.
    fn round_off_for(&mut self, challenger: usize, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        let mut odd = Integer::from(remaining.modulo(BLOCK_SIDE as u64 / 4));
        if self.method(challenger) != Method::HashLife || self.leader != self.schedule.incumbent || odd == 0 {
            return Ok(());
        }
        *remaining -= &odd;
        let outcome = self.run(Turn { challenger: None, is_beside: false, seconds: 1.0 }, &mut odd, deadline);
        *remaining += odd;
        outcome
    }

    /// Gives a challenger the leader's cells to load, unless they turn out to be too many for a trial.
    pub(super) fn ready(&mut self, challenger: usize, remaining: f64, is_beside: bool) -> bool {
        let (start, method) = (Instant::now(), self.method(challenger));
        let has_device = method != Method::Gpu || gpu::has_hardware(&self.task.settings);
        let cells = has_device.then(|| self.leading().cells().ok()).flatten();
        let cells = cells.filter(|cells| method != Method::Orbits || orbits::suits(cells));
        let runner = &mut self.runners[challenger];
        (runner.stepper, runner.lag, runner.has_failed) = (None, Integer::ZERO, cells.is_none());
        self.blocks = cells.as_ref().map_or(self.blocks, |cells| cells.block_count());
        self.update(challenger);
        let is_due = self.schedule.trial_due(challenger, remaining, is_beside).is_some();
        self.schedule.charge(challenger, start.elapsed().as_secs_f64());
        if is_due {
            (self.runners[challenger].waiting, self.schedule.standings[challenger].record) = (cells, Record::default());
        }
        is_due
    }

    fn run(&mut self, turn: Turn, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        let (incumbent, start) = (self.schedule.incumbent, Instant::now());
        let (place, length) = (turn.challenger.unwrap_or(incumbent), Duration::from_secs_f64(turn.seconds));
        let (method, task, wanted) = (self.method(place), &self.task, &*remaining);
        let slices = if turn.is_beside {
            // Whichever ends first ends the other, so that the incumbent never waits for long.
            let (rival, own_method) = (Interrupter::default(), self.method(incumbent));
            let [own, theirs] = self.runners.get_disjoint_mut([incumbent, place]).expect("they are two");
            let run = |runner: &mut super::Runner, method: Method, length: Duration| {
                let deadline = Deadline { rival: Some(rival.clone()), ..deadline.at_latest(start + length) };
                let slice = runner.run(method, task, wanted, &deadline);
                rival.interrupt();
                slice
            };
            let (own, theirs) = Executor::new(2).beside(|| run(own, own_method, 8 * length), || run(theirs, method, length));
            [Some((place, theirs)), Some((incumbent, own))]
        } else {
            [Some((place, self.runners[place].run(method, task, wanted, &deadline.at_latest(start + length)))), None]
        };
        let slices = slices.map(|slice| slice.map(|(place, slice)| (place, &*remaining + &self.runners[place].lag, slice)));
        let mut failures = Vec::new();
        for (place, wanted, Slice { left, loading, seconds, outcome }) in slices.into_iter().flatten() {
            self.schedule.charge(place, loading);
            self.schedule.record(place, (wanted - &left).to_f64(), seconds);
            self.advance_to(place, left, remaining);
            failures.extend(outcome.err().map(|error| (place, error)));
        }
        if self.method(self.leader) == Method::Orbits {
            return self.restart();
        }
        if let Some(challenger) = turn.challenger.filter(|_| failures.is_empty()) {
            self.schedule.judge(challenger);
        }
        // The incumbent's failure starts the race anew, and comes last.
        failures.into_iter().try_for_each(|(place, error)| self.retire(place, error))
    }

    /// Frees the challengers that are of no more use, or for which there is no more room.
    fn free_idle(&mut self) {
        let is_crowded = self.steppers().count() > 1 && !self.has_room_for(0.0);
        self.schedule.trial.take_if(|_| is_crowded);
        let busy = [Some(self.leader), Some(self.schedule.incumbent), self.schedule.trial.map(|trial| trial.0)];
        for (place, (runner, standing)) in self.runners.iter_mut().zip(&self.schedule.standings).enumerate() {
            if !busy.contains(&Some(place)) && (is_crowded || runner.has_failed || !standing.learns) {
                runner.stepper = None;
            }
        }
    }
}
