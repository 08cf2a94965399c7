//! Long work that tells its caller how far it has come, and stops when told to.

use std::time::{Duration, Instant};

use super::World;
use crate::{Error, Integer, Result};

/// How often the caller is asked whether to go on.
pub(crate) const SLICE: Duration = Duration::from_millis(50);

/// Asks a caller now and then, from work on the caller's own thread.
pub(crate) struct Pulse<'a> {
    report: &'a mut dyn FnMut(u64) -> bool,
    due: Instant,
    /// What the caller is told.
    pub done: u64,
}

impl<'a> Pulse<'a> {
    pub fn new(report: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { report, due: Instant::now() + SLICE, done: 0 }
    }

    fn beat(&mut self) -> Result<()> {
        let now = Instant::now();
        if now < self.due {
            return Ok(());
        }
        self.due = now + SLICE;
        if (self.report)(self.done) { Ok(()) } else { Err(Error::interrupted()) }
    }

    pub fn advance(&mut self, world: &mut World, generations: impl Into<Integer>) -> Result<()> {
        let mut remaining = generations.into();
        while remaining > 0 {
            remaining = world.advance_for(remaining, SLICE)?;
            self.beat()?;
        }
        Ok(())
    }
}
