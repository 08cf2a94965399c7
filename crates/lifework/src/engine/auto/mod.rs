//! The automatic choice of engine: a race.
//!
//! No look at a pattern tells which engine will be fastest, and the answer changes as it evolves. So the
//! *incumbent* does the work, and now and then a *challenger* gets a trial on a copy of the world, for about
//! a twentieth of the time. One that is 1.3 times as fast becomes the incumbent. Whichever has gone furthest
//! is the *leader*, and holds the generation that is seen. [`policy`] has the numbers.
//!
//! - **A good start** makes most trials needless: the dense engine if a grid is well filled, HashLife if the
//!   pattern repeats its blocks or the rule is a table, and otherwise tiles.
//! - **Trials on a second thread** cost no time, in the first tenth of a second of a small pattern.
//! - **HashLife joins at a multiple of 16** generations from the end, since each odd bit would cost it a pass
//!   over the final pattern.
//! - **Engines that learn are kept.** HashLife and the dense engine can speed up suddenly after a long run,
//!   so they live on between trials, and get most of the time when tiles would need ages.
//! - **Trials cost little memory.** They never take a grid that the dense engine is running past four bits a
//!   cell and 32 MB, so the largest grids stay with it.
//! - **A GPU is slow to open**, so its first trial waits until the work ahead is eight times that cost.
//! - **Failure is not final.** An engine that runs out of memory hands the world to another.

mod policy;
mod runner;
mod trials;

#[cfg(test)]
mod tests;

use std::time::Duration;

#[cfg(feature = "gpu")]
pub(crate) use policy::repays_gpu;
use policy::{SHORTEST_TRIAL, learns};
use runner::{Runner, Slice};

use super::capabilities::Capabilities;
use super::unloaded::Unloaded;
use super::{Engine, Stepper, Task};
use crate::cells::{Cells, OddCells, Viewport};
use crate::job::Deadline;
use crate::platform::{self, Executor, Instant};
use crate::{Error, ErrorKind, Integer, Rect, Result};

/// Refuses a world that no engine can run, with the dense engine's reason.
pub(super) fn check(task: &Task) -> Result<()> {
    let check = |engine| Capabilities::of(engine, &task.rule).check(task);
    check(Engine::Tiled).or_else(|_| check(Engine::Dense))
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    match policy::candidates(cells, task)[..] {
        [only] => load_into(only, cells, task),
        ref engines => Ok(Box::new(Race::new(cells, task, engines)?)),
    }
}

fn load_into(engine: Engine, cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    (Capabilities::of(engine, &task.rule).load)(cells, &task.on(engine))
}

struct Candidate {
    engine: Engine,
    runner: Option<Runner>,
    /// Seconds that the engine has had as a challenger.
    tried: f64,
    has_failed: bool,
}

impl Candidate {
    fn can_take_over(&self) -> bool {
        !self.has_failed && !policy::is_on_device(self.engine)
    }
}

#[derive(Default)]
struct Race {
    /// The task at the leader's phase.
    task: Task,
    candidates: Vec<Candidate>,
    /// The leader's and the incumbent's places in `candidates`. Both always have a runner.
    leader: usize,
    incumbent: usize,
    /// The challenger on trial, and the seconds that it has left.
    trial: Option<(usize, f64)>,
    /// Seconds that incumbents have had.
    spent: f64,
    /// The world's size when it was last out of an engine.
    blocks: u64,
    used: Vec<Engine>,
    gpu: Option<String>,
}

impl Race {
    fn new(cells: &Cells, task: &Task, engines: &[Engine]) -> Result<Self> {
        let candidate = |&engine| Candidate { engine, runner: None, tried: 0.0, has_failed: false };
        let (task, candidates) =
            (Task { is_racing: true, ..task.clone() }, engines.iter().map(candidate).collect());
        let mut race = Self { task, candidates, blocks: cells.block_count(), ..Self::default() };
        race.start_any(cells).map(|()| race)
    }

    fn runner(&self, candidate: usize) -> &Runner {
        self.candidates[candidate].runner.as_ref().expect("it is running")
    }

    fn runners(&self) -> impl Iterator<Item = &Runner> {
        self.candidates.iter().flat_map(|candidate| &candidate.runner)
    }

    fn leading(&self) -> &dyn Stepper {
        self.runner(self.leader).stepper.as_ref()
    }

    /// Loads the leader's `cells` into an engine. One that refuses them is out of the race.
    fn enter(&mut self, candidate: usize, cells: &Cells) -> Result<()> {
        let (start, candidate) = (Instant::now(), &mut self.candidates[candidate]);
        let stepper =
            load_into(candidate.engine, cells, &self.task).inspect_err(|_| candidate.has_failed = true)?;
        candidate.runner = Some(Runner::new(stepper, start.elapsed().as_secs_f64()));
        Ok(())
    }

    /// Gives the leader's `cells` to the first engine that takes them, or fails as the first did.
    fn start_any(&mut self, cells: &Cells) -> Result<()> {
        let mut first_error = None;
        for candidate in 0..self.candidates.len() {
            if self.candidates[candidate].can_take_over() {
                let Err(error) = self.enter(candidate, cells) else {
                    (self.leader, self.incumbent) = (candidate, candidate);
                    return Ok(());
                };
                first_error.get_or_insert(error);
            }
        }
        Err(first_error.unwrap_or_else(|| Error::unsupported("no engine can run this world")))
    }

    fn is_trial_beside(&self) -> bool {
        self.trial.is_some() && policy::has_spare_thread(self.blocks, self.spent, &self.task)
    }

    /// Gives a slice of time to the challenger on trial, or to the incumbent, or with two threads to both.
    fn take_slice(
        &mut self,
        executor: &Executor,
        remaining: &mut Integer,
        deadline: &Deadline,
    ) -> Result<()> {
        let slice = (self.spent / 8.0).clamp(SHORTEST_TRIAL / 2.0, 0.02);
        let (candidate, left) = self.trial.unwrap_or((self.incumbent, slice));
        let chosen = &[candidate, self.incumbent][..executor.threads().count()];
        let has_incumbent = chosen.contains(&self.incumbent);
        let end =
            Instant::now() + Duration::from_secs_f64(if has_incumbent { slice } else { left.min(slice) });
        self.run(chosen, executor, remaining, &deadline.at_latest(end))?;
        let is_due = |&other: &usize| self.trial_due(other, remaining).is_some();
        if has_incumbent
            && self.trial.is_none()
            && let Some(challenger) = (0..self.candidates.len()).find(is_due)
        {
            self.round_off_for(challenger, remaining, deadline)?;
            if *remaining > 0 && challenger != self.incumbent {
                self.begin_trial(challenger, remaining);
            }
        }
        self.drop_idle_challengers();
        Ok(())
    }

    /// Lets some engines run, each on a thread of its own, and acts on what comes of that.
    fn run(
        &mut self,
        chosen: &[usize],
        executor: &Executor,
        remaining: &mut Integer,
        deadline: &Deadline,
    ) -> Result<()> {
        let mut slices = [None, None];
        let runners = self.candidates.iter_mut().enumerate().filter(|(place, _)| chosen.contains(place));
        executor.threads().for_each(runners.zip(&mut slices), |((place, candidate), slice)| {
            *slice =
                Some((place, candidate.runner.as_mut().expect("it is running").run(remaining, deadline)));
        });
        let mut failures = Vec::new();
        for (place, Slice { left, seconds, outcome }) in slices.into_iter().flatten() {
            self.record(place, left, seconds, remaining);
            failures.extend(outcome.err().map(|error| (place, error)));
        }
        // The incumbent's failure starts the race anew, so it comes last.
        failures.sort_by_key(|&(place, _)| place == self.incumbent);
        if failures.is_empty() && chosen[0] != self.incumbent {
            self.judge(chosen[0]);
        }
        failures.into_iter().try_for_each(|(place, error)| self.retire(place, error))
    }

    /// Notes that an engine has run for so long, and has so many generations `left`.
    fn record(&mut self, candidate: usize, left: Integer, seconds: f64, remaining: &mut Integer) {
        let Candidate { engine, runner, tried, .. } = &mut self.candidates[candidate];
        let runner = runner.as_mut().expect("it is running");
        runner.invested += if learns(*engine) { seconds } else { 0.0 };
        runner.lag = left - &*remaining;
        if candidate == self.incumbent {
            self.spent += seconds;
        } else {
            *tried += seconds;
            self.trial = self.trial.map(|(own, left)| (own, left - seconds)).filter(|trial| trial.1 > 0.0);
        }
        // A leader falls back only when its GPU is lost.
        if runner.lag < 0 || (runner.lag > 0 && candidate == self.leader) {
            let gain = -&runner.lag;
            if !self.used.contains(engine) {
                self.used.push(*engine);
                self.gpu = self.gpu.take().or_else(|| runner.stepper.gpu());
            }
            for runner in self.candidates.iter_mut().flat_map(|candidate| &mut candidate.runner) {
                runner.lag += &gain;
            }
            self.task.generation = self.task.rule.phase(&(&gain + self.task.generation));
            *remaining -= gain;
            self.leader = candidate;
        }
    }

    /// Takes a failed engine out of the race. Fails too if no other can take over.
    fn retire(&mut self, candidate: usize, error: Error) -> Result<()> {
        // What is beyond HashLife's limits is far beyond tiles', which would try for ever. The dense
        // engine may yet find a period.
        let is_final = self.candidates[candidate].engine == Engine::HashLife
            && error.kind() == ErrorKind::Unsupported
            && !self.candidates.iter().any(|other| other.engine == Engine::Dense && !other.has_failed);
        if is_final || error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        (self.candidates[candidate].has_failed, self.trial) = (true, None);
        if candidate != self.incumbent {
            return Ok(());
        }
        if !self.candidates.iter().any(Candidate::can_take_over) {
            return Err(error);
        }
        let cells = self.leading().cells().map_err(|_| error.clone())?;
        self.candidates.iter_mut().for_each(|candidate| candidate.runner = None);
        platform::release_freed();
        if self.start_any(&cells).is_ok() {
            drop(cells);
            platform::release_freed();
            return Ok(());
        }
        let (engine, reason) = (self.candidates[candidate].engine, error.clone());
        let stepper = Box::new(Unloaded { cells, engine, next: move |_: &_, _: &_| Err(reason.clone()) });
        self.candidates[candidate].runner = Some(Runner::new(stepper, 0.0));
        self.leader = candidate;
        Err(error)
    }
}

impl Stepper for Race {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        loop {
            if self.is_trial_beside() {
                // From one of the two threads, the other is reached without waking either.
                let executor = Executor::new(2);
                executor.install(|| -> Result<()> {
                    self.take_slice(&executor, remaining, deadline)?;
                    while self.is_trial_beside() && *remaining > 0 && !deadline.is_due() {
                        self.take_slice(&executor, remaining, deadline)?;
                    }
                    Ok(())
                })?;
            } else {
                self.take_slice(&Executor::default(), remaining, deadline)?;
            }
            if *remaining == 0 || deadline.is_due() {
                return Ok(());
            }
        }
    }

    fn state(&self, x: &Integer, y: &Integer) -> u8 {
        self.leading().state(x, y)
    }

    fn population(&self) -> Integer {
        self.leading().population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.leading().bounds()
    }

    fn odd_cells(&self) -> OddCells {
        self.leading().odd_cells()
    }

    fn cells(&self) -> Result<Cells> {
        self.leading().cells()
    }

    fn look(&self, viewport: &mut Viewport) -> bool {
        self.leading().look(viewport)
    }

    /// An engine that is behind would reach another world now, so it is dropped.
    fn set(&mut self, x: &Integer, y: &Integer, state: u8) -> bool {
        let edit = |runner: &mut Runner| runner.lag == 0 && runner.stepper.set(x, y, state);
        if !self.candidates[self.leader].runner.as_mut().is_some_and(edit) {
            return false;
        }
        for (place, candidate) in self.candidates.iter_mut().enumerate() {
            candidate.runner.take_if(|runner| place != self.leader && !edit(runner));
        }
        if self.candidates[self.incumbent].runner.is_none() {
            self.incumbent = self.leader;
        }
        self.trial = None;
        true
    }

    fn gpu(&self) -> Option<String> {
        self.gpu.clone()
    }

    fn bytes(&self) -> u64 {
        self.runners().map(|runner| runner.stepper.bytes()).sum()
    }

    fn engines(&self) -> Vec<Engine> {
        self.used.clone()
    }
}
