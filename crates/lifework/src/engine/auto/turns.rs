//! Carrying out the [schedule](super::schedule)'s turns: loading engines, running them, and freeing them.

use std::time::Duration;

use super::Race;
use super::record::Record;
use super::runner::{Start, Stint, Terms};
use super::schedule::{TRIAL_LAPS, Trial};
use crate::cells::BLOCK_SIDE;
use crate::engine::method::Method;
use crate::engine::{Stepper, gpu, orbits};
use crate::job::Deadline;
use crate::platform::Instant;
use crate::{Integer, Result};

impl Race {
    /// Gives some time to the incumbent or to a challenger, and perhaps starts a trial on another thread.
    pub(super) fn take_turn(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        if let Some((place, stint)) = self.aside.as_ref().and_then(|aside| Some((aside.place, aside.take()?)))
        {
            self.aside = None;
            self.finish(place, stint, remaining)?;
        }
        if *remaining == 0 {
            return Ok(());
        }
        if let Some(trial) = self.next_trial(remaining.to_f64()) {
            let Trial { place, seconds, ration, is_aside } = trial;
            if self.schedule.standings[place].needs_loading()
                && self.rounds_off_for(place, remaining, deadline)?
            {
                return Ok(());
            }
            let terms = Terms {
                laps: TRIAL_LAPS,
                length: Duration::from_secs_f64(seconds / TRIAL_LAPS as f64),
                ration: (ration as u64).saturating_add(self.stepper(self.schedule.incumbent).bytes()),
            };
            let start = self.start(trial, remaining.to_f64());
            let wanted = &*remaining + &self.runners[place].lag;
            match start.map(
                |start| if is_aside { start.run_aside(place, wanted.clone(), terms) } else { Err(start) },
            ) {
                Some(Ok(aside)) => self.aside = Some(aside),
                Some(Err(start)) => return self.finish(place, start.run(wanted, terms, deadline), remaining),
                None => {}
            }
        }
        self.run_incumbent(remaining, deadline)
    }

    fn run_incumbent(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        let (place, length) = (self.schedule.incumbent, Duration::from_secs_f64(self.schedule.slice()));
        let terms = Terms { laps: 1, length, ration: u64::MAX };
        let deadline =
            &Deadline { rival: self.aside.as_ref().map(|aside| aside.end.clone()), ..deadline.clone() };
        let start = Start::Engine(self.runners[place].stepper.take().expect("it is loaded"));
        self.finish(place, start.run(&*remaining + &self.runners[place].lag, terms, deadline), remaining)
    }

    fn next_trial(&mut self, remaining: f64) -> Option<Trial> {
        if self.aside.is_some() || !self.schedule.is_open(remaining) {
            return None;
        }
        (0..self.runners.len()).for_each(|place| self.update(place));
        let incumbent = self.schedule.incumbent;
        if self.schedule.standings[incumbent].needs_loading() {
            // If loading afresh fails, the incumbent catches up the slow way.
            let _ = self.leading().cells().and_then(|cells| self.enter(incumbent, &cells));
        }
        self.schedule.threads =
            if cfg!(target_family = "wasm") { 1 } else { self.task.settings.threads_for(usize::MAX) };
        self.schedule.next_trial(remaining, self.leader)
    }

    /// Tells the schedule where a method is, and what it would take to load it.
    fn update(&mut self, place: usize) {
        let (runner, method) = (&self.runners[place], self.method(place));
        let (seconds, bytes) = method.entry_cost(self.method(self.leader), self.blocks, &self.task);
        let is_out = runner.has_failed || (runner.stepper.is_none() && !self.has_room_for(bytes));
        let standing = &mut self.schedule.standings[place];
        (standing.is_loaded, standing.lag) = (runner.stepper.is_some(), runner.lag.to_f64());
        (standing.is_out, standing.entry, standing.entry_bytes) = (is_out, seconds, bytes);
    }

    /// Whether the engines may have so many more bytes. A grid that the dense engine is running stays within four
    /// bits a cell and 24 MB, which leaves the process within 32, however much more is allowed.
    fn has_room_for(&self, bytes: f64) -> bool {
        let total = 1.25 * (self.bytes() as f64 + bytes);
        let area = self.task.grid.size().filter(|_| self.method(self.schedule.incumbent) == Method::Dense);
        area.is_none_or(|(width, height)| total <= width as f64 * height as f64 / 2.0 + 24e6)
            && self.task.settings.memory.allows(total as u128)
    }

    /// Whether a GPU that shares main memory fits within the limit, beside the other engines.
    pub(super) fn has_room_for_gpu(&self) -> bool {
        self.task.settings.memory.allows(u128::from(self.bytes()) + gpu::shared_bytes(&self.task))
    }

    /// Has the incumbent do any generations that do not fill HashLife's shortest whole step, each bit of which
    /// would cost that a pass over the final pattern. Says whether there were any.
    fn rounds_off_for(
        &mut self,
        challenger: usize,
        remaining: &mut Integer,
        deadline: &Deadline,
    ) -> Result<bool> {
        let mut odd = Integer::from(remaining.modulo(BLOCK_SIDE as u64 / 4));
        if self.method(challenger) != Method::HashLife || self.leader != self.schedule.incumbent || odd == 0 {
            return Ok(false);
        }
        *remaining -= &odd;
        let outcome = self.run_incumbent(&mut odd, deadline);
        *remaining += odd;
        outcome.map(|()| true)
    }

    /// A challenger's engine, or else the leader's cells, unless those turn out to be too many for a trial.
    pub(super) fn start(&mut self, trial: Trial, remaining: f64) -> Option<Start> {
        let (place, method, start) = (trial.place, self.method(trial.place), Instant::now());
        if !self.schedule.standings[place].needs_loading() {
            return self.runners[place].stepper.take().map(Start::Engine);
        }
        let has_device =
            method != Method::Gpu || (gpu::has_hardware(&self.task.settings) && self.has_room_for_gpu());
        let cells = has_device.then(|| self.leading().cells().ok()).flatten();
        let cells = cells.filter(|cells| method != Method::Orbits || orbits::suits(cells));
        let runner = &mut self.runners[place];
        if let Some(cells) = cells.as_ref().filter(|_| method == Method::Orbits) {
            // A pattern that has grown by a quarter is not periodic yet.
            let before = std::mem::replace(&mut runner.population, cells.population().to_u64()?);
            if (1..runner.population * 4 / 5).contains(&before) {
                self.schedule.penalise(place);
                return None;
            }
        }
        (runner.stepper, runner.lag, runner.has_failed) = (None, Integer::ZERO, cells.is_none());
        self.blocks = cells.as_ref().map_or(self.blocks, |cells| cells.block_count());
        self.update(place);
        let is_due = self.schedule.trial_due(place, remaining, trial.is_aside).is_some();
        self.schedule.charge(place, start.elapsed().as_secs_f64());
        let (cells, loads) = (cells.filter(|_| is_due)?, self.runners[place].loads);
        (self.runners[place].loads, self.schedule.standings[place].record) = (loads + 1, Record::default());
        Some(Start::Cells(Box::new((method, cells, self.task.clone(), loads))))
    }

    /// Acts on what has come of a stint.
    pub(super) fn finish(&mut self, place: usize, stint: Stint, remaining: &mut Integer) -> Result<()> {
        let Stint { stepper, generations, loading, laps, outcome } = stint;
        self.schedule.charge(place, loading);
        self.schedule.standings[place].is_wide =
            stepper.as_ref().is_some_and(|stepper| stepper.wants_threads());
        laps.into_iter().for_each(|(generations, seconds)| self.schedule.record(place, generations, seconds));
        let left = &*remaining + &self.runners[place].lag - generations;
        // A stint on another thread may have set out for a later generation than is wanted now.
        if left >= 0 {
            self.runners[place].stepper = stepper;
            self.advance_to(place, left, remaining);
        }
        if self.method(self.leader) == Method::Orbits {
            return self.restart();
        }
        outcome.or_else(|error| self.retire(place, error))?;
        if self.steppers().count() > 1 {
            for (runner, standing) in self.runners.iter().zip(&mut self.schedule.standings) {
                (standing.is_loaded, standing.lag) =
                    (runner.stepper.is_some() && !runner.has_failed, runner.lag.to_f64());
            }
            self.schedule.judge(remaining.to_f64());
            self.free_idle();
        }
        Ok(())
    }

    /// Frees the challengers that are of no more use, or for which there is no more room.
    fn free_idle(&mut self) {
        let (is_crowded, busy) = (!self.has_room_for(0.0), [self.leader, self.schedule.incumbent]);
        for (place, (runner, standing)) in self.runners.iter_mut().zip(&self.schedule.standings).enumerate() {
            if !busy.contains(&place) && (is_crowded || runner.has_failed || !standing.learns) {
                runner.stepper = None;
            }
        }
    }
}
