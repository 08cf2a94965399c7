//! A method that is in the race, and the stints in which it runs, on the race's thread or on another.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::cells::Cells;
use crate::engine::method::Method;
use crate::engine::{Stepper, Task};
use crate::job::Deadline;
use crate::platform::{Executor, Instant};
use crate::{Integer, Interrupter, Result};

#[derive(Default)]
pub(super) struct Runner {
    /// The engine, unless it has been freed or is in a stint.
    pub stepper: Option<Box<dyn Stepper>>,
    /// Generations behind the leader.
    pub lag: Integer,
    /// How many trials have loaded the method.
    pub loads: u32,
    /// The live cells when orbits were last due a trial.
    pub population: u64,
    pub has_failed: bool,
}

/// What a stint starts from.
pub(super) enum Start {
    Engine(Box<dyn Stepper>),
    /// Cells to load into a method, with the number of its earlier loads.
    Cells(Box<(Method, Cells, Task, u32)>),
}

/// How long a stint is, and the bytes of its engine's [ration](Stepper::ration).
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub laps: usize,
    pub length: Duration,
    pub ration: u64,
}

/// What came of a stint.
pub(super) struct Stint {
    pub stepper: Option<Box<dyn Stepper>>,
    pub generations: Integer,
    /// The seconds of loading, and the generations and the seconds of each part of the running.
    pub loading: f64,
    pub laps: Vec<(f64, f64)>,
    pub outcome: Result<()>,
}

impl Start {
    /// Runs for so many laps of one `length`, unless the `wanted` generations or the deadline come first.
    pub fn run(self, wanted: Integer, Terms { laps, length, ration }: Terms, deadline: &Deadline) -> Stint {
        let mut stint = Stint {
            stepper: None,
            generations: Integer::ZERO,
            loading: 0.0,
            laps: Vec::new(),
            outcome: Ok(()),
        };
        let mut start = Instant::now();
        let stepper = match self {
            Self::Engine(stepper) => stint.stepper.insert(stepper),
            Self::Cells(load) => {
                let loaded = load.0.load(&load.1, &load.2, load.3);
                drop(load);
                (stint.loading, start) = (start.elapsed().as_secs_f64(), Instant::now());
                match loaded {
                    Ok(stepper) => stint.stepper.insert(stepper),
                    Err(error) => return Stint { outcome: Err(error), ..stint },
                }
            }
        };
        stepper.ration(ration);
        let (mut left, end) = (wanted.clone(), start + length * laps as u32);
        loop {
            let before = left.clone();
            stint.outcome = stepper.advance(&mut left, &deadline.at_latest(start + length));
            let now = Instant::now();
            stint
                .laps
                .push(((before - &left).to_f64(), (now - std::mem::replace(&mut start, now)).as_secs_f64()));
            if left == 0 || now >= end || stint.outcome.is_err() || deadline.is_due() {
                return Stint { generations: wanted - left, ..stint };
            }
        }
    }

    /// Starts a stint on another thread, if one can be had. Nothing ever waits for it.
    pub fn run_aside(self, place: usize, wanted: Integer, terms: Terms) -> std::result::Result<Aside, Self> {
        let executor = Executor::new(2);
        if executor.threads().count() == 1 {
            return Err(self);
        }
        let bytes = if let Self::Engine(stepper) = &self { stepper.bytes() } else { 0 };
        let aside = Aside {
            place,
            bytes,
            recall: Interrupter::default(),
            end: Interrupter::default(),
            stint: Arc::default(),
        };
        let (deadline, end) =
            (Deadline { rival: Some(aside.recall.clone()), ..Deadline::default() }, aside.end.clone());
        let stint = aside.stint.clone();
        executor.spawn(move || {
            let done = self.run(wanted, terms, &deadline);
            *stint.lock().unwrap_or_else(PoisonError::into_inner) = Some(done);
            end.interrupt();
        });
        Ok(aside)
    }
}

/// A stint on another thread. Dropping this ends the stint, and frees its engine.
pub(super) struct Aside {
    /// The runner's place in the race, and its memory when it set out.
    pub place: usize,
    pub bytes: u64,
    /// The flags that are raised to end the stint early, and when it has ended.
    pub recall: Interrupter,
    pub end: Interrupter,
    stint: Arc<Mutex<Option<Stint>>>,
}

impl Aside {
    pub fn take(&self) -> Option<Stint> {
        self.end.check().err().and_then(|_| self.stint.lock().unwrap_or_else(PoisonError::into_inner).take())
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        self.recall.interrupt();
    }
}
