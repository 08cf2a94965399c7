//! Telling a caller how far long work has come, and letting it interrupt that.

use std::fmt;
use std::io::{self, Read, Write};
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use super::stop::Interrupter;
use crate::Result;
use crate::platform::Instant;

/// How often the caller is asked whether to go on.
pub(crate) const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// So many cells are handled between two looks at the clock.
const CELLS_A_LOOK: u64 = 1 << 12;

/// An [`Interrupter`], and perhaps a caller's function that sets it by returning `false`.
///
/// The function is only ever called on the caller's own thread, as Python's signals need.
pub(crate) struct Reporter<'a> {
    interrupter: Interrupter,
    report: Option<&'a mut dyn FnMut(u64) -> bool>,
    due: Instant,
    cells_since_look: u64,
    /// The amount of work that the caller is told is done.
    pub done: u64,
}

impl<'a> Reporter<'a> {
    pub fn new(report: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { report: Some(report), ..Self::silent(Interrupter::default()) }
    }

    /// A reporter for work on another thread than the caller's, which only the flag can stop.
    pub fn silent(interrupter: Interrupter) -> Self {
        let due = Instant::now() + REPORT_INTERVAL;
        Self { interrupter, report: None, due, cells_since_look: 0, done: 0 }
    }

    /// Runs work that nobody can stop.
    pub fn unwatched<T>(work: impl FnOnce(&mut Reporter) -> T) -> T {
        work(&mut Reporter::silent(Interrupter::default()))
    }

    /// Asks the caller if that is due, and fails once the work has been interrupted.
    pub fn check(&mut self) -> Result<()> {
        self.interrupter.check()?;
        if let Some(report) = &mut self.report
            && let Some(now) = Some(Instant::now()).filter(|&now| now >= self.due)
        {
            self.due = now + REPORT_INTERVAL;
            if !report(self.done) {
                self.interrupter.interrupt();
            }
        }
        self.interrupter.check()
    }

    /// Like [`check`](Self::check), for a loop whose turns are too short to look at the clock in each.
    pub fn tick(&mut self) -> Result<()> {
        self.spend(CELLS_A_LOOK / 64).map_or_else(|| self.check(), Ok)
    }

    /// Counts work on `cells` cells, and gives nothing once the work has been interrupted.
    ///
    /// That suits searches which may give up anyway. Whoever starts one calls [`check`](Self::check)
    /// afterwards, to tell the two apart.
    pub fn spend(&mut self, cells: u64) -> Option<()> {
        self.cells_since_look += cells;
        if self.cells_since_look < CELLS_A_LOOK && self.interrupter.check().is_ok() {
            return Some(());
        }
        self.cells_since_look = 0;
        self.check().ok()
    }
}

/// A caller's question whether to go on, if there is one, in a form that a builder can keep.
#[derive(Clone, Default)]
pub(crate) struct Callback(Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>);

impl Callback {
    pub fn new(ask: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some(Arc::new(ask)))
    }

    pub fn ask(&self) -> bool {
        self.0.as_ref().is_none_or(|ask| ask())
    }
}

impl fmt::Debug for Callback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

/// A reader or a writer that can be stopped, so that reading or writing a large world can be.
///
/// Its `report` is told the bytes so far, several times a second. Once that says `false`, the stream fails, and
/// Lifework's call that was using it gives [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
pub struct Watched<'a, S> {
    stream: S,
    reporter: Reporter<'a>,
}

impl<'a, S> Watched<'a, S> {
    /// Watches a stream.
    pub fn new(stream: S, report: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { stream, reporter: Reporter::new(report) }
    }

    fn pass(&mut self, transfer: impl FnOnce(&mut S) -> io::Result<usize>) -> io::Result<usize> {
        self.reporter.check().map_err(io::Error::other)?;
        transfer(&mut self.stream).inspect(|&bytes| self.reporter.done += bytes as u64)
    }
}

impl<S: Read> Read for Watched<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass(|stream| stream.read(buffer))
    }
}

impl<S: Write> Write for Watched<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
