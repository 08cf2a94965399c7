//! Stopping work. There is one way: a flag, which every long loop looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::platform::Instant;
use crate::{Error, Result};

/// Stops a world's work from another thread or a signal handler.
///
/// The advance that is running, or else the next one, ends promptly with
/// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted), and leaves the world at a true earlier generation.
///
/// ```
/// use lifework::{ErrorKind, World};
///
/// let mut world = World::random(500, 500, 0.5, 1)?;
/// world.set_rule("Seeds".parse()?)?;
/// let interrupter = world.interrupter();
/// std::thread::spawn(move || interrupter.interrupt());
/// assert_eq!(world.advance(u64::MAX).unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Asks the work to stop.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails once the work has been asked to stop.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        goes_on(!self.0.load(Ordering::Relaxed))
    }

    pub(crate) fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

/// Fails as an interruption, unless a caller who was asked whether to go on has said yes.
pub(crate) fn goes_on(answer: bool) -> Result<()> {
    if answer { Ok(()) } else { Err(Error::interrupted()) }
}

/// When an engine should hand control back.
#[derive(Debug, Clone, Default)]
pub(crate) struct Deadline {
    /// After this time the engine returns at its next whole step, having thrown no work away.
    pub time: Option<Instant>,
    pub interrupter: Interrupter,
    /// For work that runs beside a rival's: a flag that the rival can raise, which brings the deadline.
    pub rival: Option<Interrupter>,
}

impl Deadline {
    pub fn is_due(&self) -> bool {
        self.time.is_some_and(|time| Instant::now() >= time)
            || self.rival.as_ref().is_some_and(|rival| rival.check().is_err())
    }

    /// How many of the threads that the work wants it may have. Beside a rival it keeps to its own.
    pub fn threads(&self, wanted: usize) -> usize {
        if self.rival.is_some() { 1 } else { wanted }
    }

    /// This deadline, or one at `time` if that is sooner.
    pub fn at_latest(&self, time: Instant) -> Self {
        Self { time: Some(self.time.map_or(time, |own| own.min(time))), ..self.clone() }
    }
}

/// How far a search may go before it gives up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub generations: u64,
    /// The sum of the populations, on an infinite grid.
    pub work: u64,
    /// Whether to give up on a population that rises and falls like a replicator's.
    pub stops_at_sawtooth: bool,
}

impl Limits {
    pub fn of_generations(generations: u64) -> Self {
        Self { generations, work: u64::MAX, stops_at_sawtooth: false }
    }
}
