//! Long work that tells its caller how far it has come, and stops when told to.

use std::fmt;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::World;
use crate::{Error, Integer, Result};

/// How often the caller is asked whether to go on.
pub(crate) const SLICE: Duration = Duration::from_millis(50);
/// So many cells are handled between two looks at the clock.
const CELLS_A_LOOK: u64 = 1 << 12;

/// Asks a caller now and then, from work on the caller's own thread.
pub(crate) struct Pulse<'a> {
    report: &'a mut dyn FnMut(u64) -> bool,
    due: Instant,
    cells_since_look: u64,
    is_stopped: bool,
    /// What the caller is told.
    pub done: u64,
}

impl<'a> Pulse<'a> {
    pub fn new(report: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { report, due: Instant::now() + SLICE, cells_since_look: 0, is_stopped: false, done: 0 }
    }

    /// Runs work that nobody can stop.
    pub fn unwatched<T>(work: impl FnOnce(&mut Pulse) -> T) -> T {
        work(&mut Pulse::new(&mut |_| true))
    }

    /// Asks the caller if that is due, and fails once the caller has said to stop.
    pub fn check(&mut self) -> Result<()> {
        let now = Instant::now();
        if now >= self.due && !self.is_stopped {
            self.due = now + SLICE;
            self.is_stopped = !(self.report)(self.done);
        }
        if self.is_stopped { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Counts work on `cells` cells, and gives nothing once the caller has said to stop.
    ///
    /// That suits searches which may give up anyway. Whoever starts one calls [`check`](Self::check)
    /// afterwards, to tell the two apart.
    pub fn spend(&mut self, cells: u64) -> Option<()> {
        self.cells_since_look += cells;
        if self.cells_since_look < CELLS_A_LOOK && !self.is_stopped {
            return Some(());
        }
        self.cells_since_look = 0;
        self.check().ok()
    }

    pub fn advance(&mut self, world: &mut World, generations: impl Into<Integer>) -> Result<()> {
        let mut remaining = generations.into();
        while remaining > 0 {
            remaining = world.advance_for(remaining, SLICE)?;
            self.check()?;
        }
        Ok(())
    }
}

/// A caller's question whether to go on, if there is one, in a form that a builder can keep.
#[derive(Clone, Default)]
pub(crate) struct GoesOn(Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>);

impl GoesOn {
    pub fn new(ask: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some(Arc::new(ask)))
    }

    pub fn ask(&self) -> bool {
        self.0.as_ref().is_none_or(|ask| ask())
    }
}

impl fmt::Debug for GoesOn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

/// A stream that fails once its caller has said to stop.
pub(super) struct Watched<'a> {
    source: &'a mut dyn Read,
    pulse: Pulse<'a>,
}

impl<'a> Watched<'a> {
    pub fn new(source: &'a mut dyn Read, report: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { source, pulse: Pulse::new(report) }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pulse.check().map_err(io::Error::other)?;
        self.source.read(buffer)
    }
}
