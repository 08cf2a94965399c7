//! The automatic choice of engine: a race.
//!
//! No look at a pattern tells which engine will be fastest, and the answer changes as it evolves.
//! So the *favourite* does the work, and now and then an *outsider* gets a trial on a copy of the
//! world. Whichever has gone furthest is the *leader*, and holds the generation that is seen.

mod meter;
mod parked;
mod policy;

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use meter::Meter;
use parked::Parked;
use policy::{MARGIN, SHORTEST_TRIAL, learns};

use super::{Engine, Pace, Stepper, Task};
use crate::cells::Cells;
use crate::{Error, ErrorKind, Integer, Rect, Result, pages};

/// Refuses a world that no engine can run, with the dense engine's reason.
pub(super) fn check(task: &Task) -> Result<()> {
    task.on(Engine::Tiled).check().or_else(|_| task.on(Engine::Dense).check())
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    match policy::entrants(cells, task)[..] {
        [only] => super::load(cells, &task.on(only)),
        ref engines => Ok(Box::new(Race::new(cells, task, engines)?)),
    }
}

struct Entrant {
    engine: Engine,
    runner: Option<Runner>,
    /// Seconds that it has had as an outsider.
    tried: f64,
    has_failed: bool,
}

struct Runner {
    stepper: Box<dyn Stepper>,
    /// Generations behind the leader.
    lag: Integer,
    meter: Meter,
    /// Seconds that would be lost by loading it afresh.
    invested: f64,
}

struct Race {
    /// For the leader's generation.
    task: Task,
    entrants: Vec<Entrant>,
    /// Places in `entrants`. Both always have a runner.
    leader: usize,
    favourite: usize,
    /// The outsider on trial, and the seconds that it has left.
    trial: Option<(usize, f64)>,
    /// Seconds that favourites have had.
    spent: f64,
    /// The world's size when it was last out of an engine.
    blocks: u64,
    used: Vec<Engine>,
}

impl Race {
    fn new(cells: &Cells, task: &Task, engines: &[Engine]) -> Result<Self> {
        let entrant = |&engine| Entrant { engine, runner: None, tried: 0.0, has_failed: false };
        let (task, entrants, blocks) =
            (task.clone(), engines.iter().map(entrant).collect(), cells.block_count());
        let mut race = Self {
            task,
            entrants,
            leader: 0,
            favourite: 0,
            trial: None,
            spent: 0.0,
            blocks,
            used: Vec::new(),
        };
        race.favour_any(cells).map(|()| race)
    }

    fn runner(&self, entrant: usize) -> &Runner {
        self.entrants[entrant].runner.as_ref().expect("it is running")
    }

    fn leading(&self) -> &dyn Stepper {
        self.runner(self.leader).stepper.as_ref()
    }

    /// Loads the leader's `cells` into an engine. One that refuses them is out of the race.
    fn enter(&mut self, entrant: usize, cells: &Cells) -> Result<()> {
        let (start, entrant) = (Instant::now(), &mut self.entrants[entrant]);
        let stepper =
            super::load(cells, &self.task.on(entrant.engine)).inspect_err(|_| entrant.has_failed = true)?;
        let invested = start.elapsed().as_secs_f64();
        entrant.runner = Some(Runner { stepper, lag: Integer::ZERO, meter: Meter::default(), invested });
        Ok(())
    }

    /// Gives the leader's `cells` to the first engine that takes them, or fails as the first did.
    fn favour_any(&mut self, cells: &Cells) -> Result<()> {
        let mut first_error = None;
        for entrant in 0..self.entrants.len() {
            if !self.entrants[entrant].has_failed {
                let Err(error) = self.enter(entrant, cells) else {
                    (self.leader, self.favourite) = (entrant, entrant);
                    return Ok(());
                };
                first_error.get_or_insert(error);
            }
        }
        Err(first_error.unwrap_or_else(|| Error::unsupported("no engine can run this world")))
    }

    /// Lets one engine run for a slice of time.
    fn run(&mut self, entrant: usize, seconds: f64, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        let (start, Entrant { engine, runner, tried, .. }) = (Instant::now(), &mut self.entrants[entrant]);
        let runner = runner.as_mut().expect("it is running");
        let end = start + Duration::from_secs_f64(seconds);
        let pace =
            Pace { deadline: Some(pace.deadline.map_or(end, |deadline| deadline.min(end))), ..pace.clone() };
        let wanted = &*remaining + &runner.lag;
        let mut left = wanted.clone();
        let outcome = runner.stepper.advance(&mut left, &pace);

        let seconds = start.elapsed().as_secs_f64();
        runner.meter.record((wanted - &left).to_f64(), seconds);
        runner.invested += if learns(*engine) { seconds } else { 0.0 };
        runner.lag = left - &*remaining;
        *(if entrant == self.favourite { &mut self.spent } else { tried }) += seconds;
        self.trial =
            self.trial.map(|(outsider, left)| (outsider, left - seconds)).filter(|trial| trial.1 > 0.0);
        if runner.lag < 0 {
            let gain = -&runner.lag;
            if !self.used.contains(engine) {
                self.used.push(*engine);
            }
            self.entrants
                .iter_mut()
                .flat_map(|entrant| &mut entrant.runner)
                .for_each(|runner| runner.lag += &gain);
            self.task.is_odd ^= gain.bit(0);
            *remaining -= gain;
            self.leader = entrant;
        }
        outcome
    }

    /// Takes a failed engine out of the race. Fails too if no other can take over.
    fn retire(&mut self, entrant: usize, error: Error) -> Result<()> {
        // What is beyond HashLife's limits is far beyond tiles', which would try for ever. The dense
        // engine may yet find a period.
        let is_final = self.entrants[entrant].engine == Engine::HashLife
            && error.kind() == ErrorKind::Unsupported
            && !self.entrants.iter().any(|other| other.engine == Engine::Dense && !other.has_failed);
        if is_final || error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        (self.entrants[entrant].has_failed, self.trial) = (true, None);
        if entrant != self.favourite {
            return Ok(());
        }
        if self.entrants.iter().all(|entrant| entrant.has_failed) {
            return Err(error);
        }
        let cells = self.leading().cells().map_err(|_| error.clone())?;
        self.entrants.iter_mut().for_each(|entrant| entrant.runner = None);
        pages::release_freed();
        if self.favour_any(&cells).is_ok() {
            drop(cells);
            pages::release_freed();
            return Ok(());
        }
        let stepper = Box::new(Parked { cells, reason: error.clone() });
        self.entrants[entrant].runner =
            Some(Runner { stepper, lag: Integer::ZERO, meter: Meter::default(), invested: 0.0 });
        self.leader = entrant;
        Err(error)
    }

    /// Makes the outsider the favourite if it has shown itself faster.
    fn judge(&mut self, outsider: usize) {
        let (theirs, ours) = (&self.runner(outsider).meter, &self.runner(self.favourite).meter);
        if theirs.is_settled() && theirs.rate() > MARGIN * ours.rate() {
            (self.favourite, self.trial) = (outsider, None);
            if self.is_left_behind(outsider) {
                // If this fails it only catches up the slow way.
                let _ = self.leading().cells().and_then(|cells| self.enter(outsider, &cells));
            }
        }
    }

    /// Whether an engine would reach the leader sooner by being loaded afresh.
    fn is_left_behind(&self, entrant: usize) -> bool {
        let runner = self.runner(entrant);
        // Without one finished step there is no rate to go by.
        runner.meter.rate() > 0.0
            && policy::is_left_behind(
                runner.lag.to_f64() / runner.meter.rate(),
                runner.invested + self.entry_cost(entrant).0,
            )
    }

    fn entry_cost(&self, entrant: usize) -> (f64, f64) {
        policy::entry_cost(
            self.entrants[self.leader].engine,
            self.entrants[entrant].engine,
            self.blocks,
            &self.task,
        )
    }

    fn has_room_for(&self, bytes: f64) -> bool {
        let total = 1.25 * (self.bytes() as f64 + bytes);
        total <= policy::most_bytes(self.entrants[self.favourite].engine, &self.task)
            && self.task.settings.memory.allows(total as u128)
    }

    /// Frees the outsiders that are of no more use, or for which there is no more room.
    fn drop_stragglers(&mut self) {
        let is_crowded =
            self.entrants.iter().flat_map(|entrant| &entrant.runner).count() > 1 && !self.has_room_for(0.0);
        if is_crowded {
            self.trial = None;
        }
        for (place, entrant) in self.entrants.iter_mut().enumerate() {
            let is_busy = [Some(self.leader), Some(self.favourite), self.trial.map(|trial| trial.0)]
                .contains(&Some(place));
            if !is_busy && (is_crowded || entrant.has_failed || !learns(entrant.engine)) {
                entrant.runner = None;
            }
        }
    }

    /// The length of the trial that an outsider is due, if any.
    fn trial_due(&self, outsider: usize, remaining: &Integer) -> Option<f64> {
        let (entrant, favourite) = (&self.entrants[outsider], self.runner(self.favourite));
        if outsider == self.favourite || entrant.has_failed || !favourite.meter.is_settled() {
            return None;
        }
        let ahead = remaining.to_f64() / favourite.meter.rate();
        let allowance = policy::allowance(
            self.entrants[self.favourite].engine,
            entrant.engine,
            self.spent,
            ahead,
            self.blocks,
        );
        let (seconds, bytes) = if entrant.runner.is_some() { (0.0, 0.0) } else { self.entry_cost(outsider) };
        let length = policy::trial_length(2.0 * seconds, entrant.tried);
        (entrant.tried + seconds + length <= allowance && self.has_room_for(bytes)).then_some(length)
    }

    fn begin_trial(&mut self, outsider: usize, remaining: &Integer) {
        let (start, entrant) = (Instant::now(), &self.entrants[outsider]);
        // The dense engine would lose its search for a period, which is all that it is kept for.
        let is_stale =
            entrant.runner.is_none() || entrant.engine == Engine::HashLife && self.is_left_behind(outsider);
        if is_stale {
            self.entrants[outsider].runner = None;
            match self.leading().cells() {
                Ok(cells) => {
                    self.blocks = cells.block_count();
                    if self.trial_due(outsider, remaining).is_some() {
                        // An engine that refuses the world is marked, and the race goes on without it.
                        let _ = self.enter(outsider, &cells);
                    }
                }
                Err(_) => self.entrants[outsider].has_failed = true,
            }
        }
        let (entrant, seconds) = (&mut self.entrants[outsider], start.elapsed().as_secs_f64());
        let length = policy::trial_length(seconds, entrant.tried);
        entrant.tried += seconds;
        self.trial = entrant.runner.is_some().then_some((outsider, length));
    }
}

impl Stepper for Race {
    fn advance(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        loop {
            let slice = (self.spent / 8.0).clamp(SHORTEST_TRIAL / 2.0, 0.02);
            let (entrant, left) = self.trial.unwrap_or((self.favourite, slice));
            match self.run(entrant, left.min(slice), remaining, pace) {
                Err(error) => self.retire(entrant, error)?,
                Ok(()) if entrant != self.favourite => self.judge(entrant),
                Ok(()) => {
                    if let Some(outsider) =
                        (0..self.entrants.len()).find(|&other| self.trial_due(other, remaining).is_some())
                    {
                        self.begin_trial(outsider, remaining);
                    }
                }
            }
            self.drop_stragglers();
            if *remaining == 0 || pace.is_due() {
                return Ok(());
            }
        }
    }

    fn is_alive(&self, x: &Integer, y: &Integer) -> bool {
        self.leading().is_alive(x, y)
    }

    fn population(&self) -> Integer {
        self.leading().population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.leading().bounds()
    }

    fn cells(&self) -> Result<Cells> {
        self.leading().cells()
    }

    fn bytes(&self) -> u64 {
        self.entrants.iter().flat_map(|entrant| &entrant.runner).map(|runner| runner.stepper.bytes()).sum()
    }

    fn engines(&self) -> Vec<Engine> {
        self.used.clone()
    }
}
