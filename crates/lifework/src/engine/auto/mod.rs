//! The automatic choice of engine: a race.
//!
//! No look at a pattern tells which [`Method`] will be fastest, and the answer changes as it evolves. So the
//! *incumbent* does the work, and now and then a *challenger* gets a trial on a copy of the world. One that is
//! clearly faster becomes the incumbent. Whichever has gone furthest is the *leader*, and holds the generation
//! that is seen. The [`schedule`] has the numbers. `--engine tiled` is a race among the kinds of tile.
//!
//! - **A good start** makes most trials needless: the dense engine if a grid is well filled, HashLife if the
//!   pattern repeats its parts or the run is very long, and otherwise tiles.
//! - **HashLife is judged by its trend.** It is slow until it has seen a pattern's parts, so its [`record`] is
//!   extrapolated. It gets a ninth of what the incumbent would need, at once, and takes over while its forecast
//!   is the better. What it has learnt is kept between its trials.
//! - **Trials go on a second thread** where there is one, while the incumbent carries on. They then cost only what
//!   the incumbent would have gained from threads, so they can be several times as long.
//! - **Periodic patterns are skipped.** On the plane, some trials go to a search for [`orbits`](super::orbits).
//! - **Trials cost little memory.** A challenger has a *ration* of a few megabytes for each second of the run,
//!   within which HashLife collects its garbage. Trials never take a grid that the dense engine is running past
//!   four bits a cell and 32 MB, so the largest grids stay with it.
//! - **A GPU is slow to open**, so its first trial waits until the work ahead is eight times that cost. Buffers
//!   that it keeps in main memory are bounded by the limit alone.
//! - **Failure is not final.** An engine that runs out of memory hands the world to another.

mod record;
mod runner;
mod schedule;
mod turns;

#[cfg(test)]
mod replay;
#[cfg(test)]
mod replay_tests;
#[cfg(test)]
mod tests;

use record::Record;
use runner::{Aside, Runner};
#[cfg(feature = "gpu")]
pub(crate) use schedule::repays_gpu;
use schedule::{Schedule, Standing};

use super::capabilities::Capabilities;
use super::method::Method;
use super::unloaded::Unloaded;
use super::{Engine, Stepper, Task};
use crate::cells::{BLOCK_SIDE, Cells, OddCells, Viewport};
use crate::job::Deadline;
use crate::platform;
use crate::{Error, ErrorKind, Integer, Rect, Result};

/// Refuses a world that no engine can run, with the dense engine's reason.
pub(super) fn check(task: &Task) -> Result<()> {
    let check = |engine| Capabilities::of(engine, &task.rule).check(task);
    check(Engine::Tiled).or_else(|_| check(Engine::Dense))
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    match Method::candidates(cells, task)[..] {
        [only] => only.load(cells, task, 0),
        ref methods => Ok(Box::new(Race::new(cells, task, methods)?)),
    }
}

/// Whether some cells fill a box of several blocks, and are too thickly spread to be ash or a construction.
fn is_soup(cells: &Cells) -> bool {
    let (blocks, area) =
        (cells.block_count(), Integer::from(cells.block_count()) * (BLOCK_SIDE * BLOCK_SIDE));
    blocks >= 16
        && cells.bounds().is_some_and(|live| live.width() * live.height() <= &area * 2)
        && cells.population() * 10 >= area
}

#[derive(Default)]
struct Race {
    /// The task at the leader's phase.
    task: Task,
    /// A runner for each of the schedule's standings. The leader and the incumbent are always loaded.
    runners: Vec<Runner>,
    schedule: Schedule,
    leader: usize,
    /// The trial that is on another thread.
    aside: Option<Aside>,
    /// The world's size when it was last out of an engine.
    blocks: u64,
    used: Vec<Engine>,
    gpu: Option<String>,
}

impl Race {
    fn new(cells: &Cells, task: &Task, methods: &[Method]) -> Result<Self> {
        // On a finite grid, all but the moving tiles watch for a period.
        let learns = |method: Method| match method {
            Method::Dense | Method::Orbits | Method::HashLife => true,
            Method::Tiles | Method::Sparse => task.grid.size().is_some() && !task.rule.has_two_state_turns(),
            Method::Gpu => false,
        };
        let mut race = Self { task: Task { is_racing: true, ..task.clone() }, ..Self::default() };
        race.schedule.standings =
            methods.iter().map(|&method| Standing::new(method, learns(method), task.is_far())).collect();
        race.schedule.is_soup = methods[0] == Method::Tiles && is_soup(cells);
        race.runners.resize_with(methods.len(), Runner::default);
        race.start_any(cells).map(|()| race)
    }

    fn method(&self, place: usize) -> Method {
        self.schedule.standings[place].method
    }

    fn stepper(&self, place: usize) -> &dyn Stepper {
        self.runners[place].stepper.as_deref().expect("it is loaded")
    }

    fn steppers(&self) -> impl Iterator<Item = &dyn Stepper> {
        self.runners.iter().flat_map(|runner| runner.stepper.as_deref())
    }

    fn leading(&self) -> &dyn Stepper {
        self.stepper(self.leader)
    }

    /// Whether a method can be relied on. A GPU is slow to open and may be lost, and orbits may not be found.
    fn can_take_over(&self, place: usize) -> bool {
        !self.runners[place].has_failed && !matches!(self.method(place), Method::Gpu | Method::Orbits)
    }

    /// Loads the leader's `cells` into a method. If that fails, it keeps any that it had.
    fn enter(&mut self, place: usize, cells: &Cells) -> Result<()> {
        let stepper = self.method(place).load(cells, &self.task, 0)?;
        let (runner, standing) = (&mut self.runners[place], &mut self.schedule.standings[place]);
        (runner.stepper, runner.lag) = (Some(stepper), Integer::ZERO);
        (standing.record, standing.is_loaded, standing.lag) = (Record::default(), true, 0.0);
        self.blocks = cells.block_count();
        Ok(())
    }

    /// Gives the leader's `cells` to the first method that takes them, or fails as the first did.
    fn start_any(&mut self, cells: &Cells) -> Result<()> {
        let mut first_error = None;
        for place in 0..self.runners.len() {
            if self.can_take_over(place) {
                let Err(error) = self.enter(place, cells) else {
                    (self.leader, self.schedule.incumbent) = (place, place);
                    return Ok(());
                };
                self.runners[place].has_failed = true;
                first_error.get_or_insert(error);
            }
        }
        Err(first_error.unwrap_or_else(|| Error::unsupported("no engine can run this world")))
    }

    /// Frees every engine, and starts again from the leader's cells. If no method takes them, they are kept as
    /// they are, and every later advance fails.
    fn restart(&mut self) -> Result<()> {
        let (cells, is_large) = (self.leading().cells()?, self.bytes() > 16 << 20);
        let release = || is_large.then(platform::release_freed);
        self.aside = None;
        self.runners.iter_mut().for_each(|runner| runner.stepper = None);
        release();
        let Err(error) = self.start_any(&cells) else {
            drop(cells);
            release();
            return Ok(());
        };
        let (place, reason) = (self.schedule.incumbent, error.clone());
        let advance = move |_: &mut _, _: &mut _, _: &_| Err(reason.clone());
        self.runners[place].stepper =
            Some(Box::new(Unloaded { cells, engine: self.method(place).engine(), advance }));
        (self.runners[place].lag, self.leader) = (Integer::ZERO, place);
        self.runners.iter_mut().for_each(|runner| runner.has_failed = true);
        Err(error)
    }

    /// Notes that an engine has so many generations `left`, which may make it the leader.
    fn advance_to(&mut self, place: usize, left: Integer, remaining: &mut Integer) {
        let (engine, runner) = (self.method(place).engine(), &mut self.runners[place]);
        runner.lag = left - &*remaining;
        // A leader falls back only when its GPU is lost.
        if runner.lag < 0 || (runner.lag > 0 && place == self.leader) {
            let gain = -&runner.lag;
            if !self.used.contains(&engine) {
                self.used.push(engine);
                self.gpu = self.gpu.take().or_else(|| runner.stepper.as_ref()?.gpu());
            }
            self.runners.iter_mut().for_each(|runner| runner.lag += &gain);
            self.task.generation = self.task.rule.phase(&(&gain + self.task.generation));
            *remaining -= gain;
            self.leader = place;
        }
    }

    /// Takes a failed method out of the race. Fails too if no other can take over.
    fn retire(&mut self, place: usize, error: Error) -> Result<()> {
        // What is beyond HashLife's limits is far beyond tiles', which would try for ever. The dense
        // engine may yet find a period.
        let has_dense = (0..self.runners.len())
            .any(|place| self.method(place) == Method::Dense && self.can_take_over(place));
        let is_final =
            self.method(place) == Method::HashLife && error.kind() == ErrorKind::Unsupported && !has_dense;
        if is_final || error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        if self.method(place) == Method::Orbits {
            self.runners[place].stepper = None;
            self.schedule.penalise(place);
            return Ok(());
        }
        self.runners[place].has_failed = true;
        if place != self.schedule.incumbent {
            return Ok(());
        }
        if !(0..self.runners.len()).any(|place| self.can_take_over(place)) {
            return Err(error);
        }
        self.restart().map_err(|_| error)
    }
}

impl Stepper for Race {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        let outcome = loop {
            let outcome = self.take_turn(remaining, deadline);
            if outcome.is_err() || *remaining == 0 || deadline.is_due() {
                break outcome;
            }
        };
        // Nothing goes on running between calls. The next one takes in what the trial has done.
        self.aside.iter().for_each(|aside| aside.recall.interrupt());
        outcome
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

    fn state_populations(&self) -> Option<Vec<Integer>> {
        self.leading().state_populations()
    }

    fn cells(&self) -> Result<Cells> {
        self.leading().cells()
    }

    fn look(&self, viewport: &mut Viewport) -> bool {
        self.leading().look(viewport)
    }

    /// An engine that is behind would reach another world now, so it is dropped.
    fn set(&mut self, x: &Integer, y: &Integer, state: u8) -> bool {
        let edit = |runner: &mut Runner| {
            runner.lag == 0 && runner.stepper.as_mut().is_some_and(|own| own.set(x, y, state))
        };
        if !edit(&mut self.runners[self.leader]) {
            return false;
        }
        for (_, runner) in self.runners.iter_mut().enumerate().filter(|&(place, _)| place != self.leader) {
            if !edit(runner) {
                runner.stepper = None;
            }
        }
        if self.runners[self.schedule.incumbent].stepper.is_none() {
            self.schedule.incumbent = self.leader;
        }
        self.aside = None;
        true
    }

    fn gpu(&self) -> Option<String> {
        self.gpu.clone()
    }

    fn bytes(&self) -> u64 {
        self.steppers().map(Stepper::bytes).chain(self.aside.as_ref().map(|aside| aside.bytes)).sum()
    }

    fn engines(&self) -> Vec<Engine> {
        self.used.clone()
    }
}
