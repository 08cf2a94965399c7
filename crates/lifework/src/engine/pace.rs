//! When an engine should hand control back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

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

    pub(crate) fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Pace {
    /// After this the engine returns at its next whole step, having thrown no work away.
    pub deadline: Option<Instant>,
    pub interrupter: Interrupter,
}

impl Pace {
    pub fn is_due(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    #[inline]
    pub fn check_interrupt(&self) -> Result<()> {
        match self.interrupter.0.load(Ordering::Relaxed) {
            true => Err(Error::interrupted()),
            false => Ok(()),
        }
    }
}
