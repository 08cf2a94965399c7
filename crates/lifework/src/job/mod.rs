//! Progress, stopping, limits and checkpoints, for all long work.
//!
//! | Need | Use |
//! |---|---|
//! | To stop | An [`Interrupter`], the one flag that every long loop looks at |
//! | To show progress | A [`Reporter`], which tells the caller's function now and then, and sets the flag if that says `false` |
//! | To keep to a limit | A [`Deadline`] for time, and [`Limits`] for a search. Memory has `MemoryLimit`, which lower layers need too |
//! | To share numbered pieces among threads | A [`JobQueue`] |
//! | To be saved and resumed | A [`Job`], which drives anything that is [`Work`] |
//!
//! A new long job is a folder in `study/`, named in `study/mod.rs`. If it has nothing to save, as `identify` has
//! not, it takes a `Reporter`. Otherwise it implements `Work`, and gives `Job` a method that calls
//! [`drive`](Job::drive). `study/census/searching.rs` is one to follow.

mod checkpoint;
mod queue;
mod reporter;
mod stop;

use std::io::Write;
use std::path::Path;
use std::time::Duration;

pub(crate) use checkpoint::{CheckpointFile, read_checkpoint};
pub(crate) use queue::JobQueue;
pub use reporter::Watched;
pub(crate) use reporter::{Callback, REPORT_INTERVAL, Reporter};
pub use stop::Interrupter;
pub(crate) use stop::{Deadline, Limits, goes_on};

use crate::{Integer, Result, Warning};

/// Does long work so that it can be watched, stopped and, with a checkpoint, resumed.
///
/// Each kind of work is a method: [`advance`](Self::advance), [`sweep`](Self::sweep) and
/// [`census`](Self::census). It takes a listener, which is told of each [`Event`] on the caller's thread, and can
/// stop the work with `false`. What has been done by then is kept.
///
/// ```
/// use lifework::{Event, Job, World};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("acorn.mc");
/// let mut world = World::load("acorn")?;
/// Job::with_checkpoint(&path, None)?.advance(&mut world, 5206, |event| {
///     if let Event::Progress(generation) = event {
///         println!("generation {generation}");
///     }
///     true
/// })?;
/// assert_eq!(world.population(), 633);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Job {
    checkpoint: Option<CheckpointFile>,
}

/// What a [`Job`] tells its listener. An amount of work is a generation, or a number of runs or of soups.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The checkpoint has been read or begun, and the work goes on from this amount.
    Started(&'a Integer),
    /// The work has come to this amount. It is told several times a second.
    Progress(&'a Integer),
    /// Something is amiss, such as a save that has failed, but the work goes on.
    Warning(Warning),
    /// The work has been stopped or has failed, and its checkpoint is about to be saved.
    Stopping,
}

/// Is told of each event, and says whether the work should go on.
pub type Listener<'a> = &'a mut dyn FnMut(Event) -> bool;

/// A listener for a caller who wants only the progress, as a count.
pub(crate) fn counting(mut report: impl FnMut(u64) -> bool) -> impl FnMut(Event) -> bool {
    move |event| !matches!(event, Event::Progress(done) if !report(done.to_u64().unwrap_or(u64::MAX)))
}

/// What a checkpoint holds.
pub trait Saved {
    /// How far the work has come, in words such as "generation 7" or "50 soups".
    fn place(&self) -> String;

    /// A number that changes whenever there is something new to save.
    fn stamp(&self) -> Integer;

    /// Whether there is nothing left to do.
    fn is_finished(&self) -> bool;

    /// Writes the content of a checkpoint that is to have this `path`.
    fn write(&self, path: &Path, out: &mut dyn Write) -> Result<()>;
}

/// Long work that is done a slice at a time, between which it can be saved.
pub trait Work: Saved {
    /// The amount that the listener is told.
    fn done(&self) -> Integer;

    /// Whether the work should be refused if its checkpoint can be read, but not saved again.
    fn has_much_left(&self) -> bool {
        !self.is_finished()
    }

    /// Moves on to what a checkpoint holds, or refuses one that is of other work.
    fn resume(&mut self, path: &Path, listener: Listener) -> Result<()>;

    /// Makes some headway. If the work is being saved, it returns after about `time`, or as soon as it can.
    fn go_on(&mut self, time: Option<Duration>, listener: Listener) -> Result<()>;
}

impl Job {
    /// A job that saves its work in this file, now and then and however it ends, and resumes from it.
    ///
    /// By default the `interval` between saves is 10 seconds, or 30 times as long as a save takes. Other processes
    /// are refused the file until the job is dropped. A file that is damaged, or of other work, is refused and left
    /// as it is. A save that fails costs nothing but the save, and a string of such failures gives one warning.
    pub fn with_checkpoint(path: impl AsRef<Path>, interval: Option<Duration>) -> Result<Self> {
        Ok(Self { checkpoint: Some(CheckpointFile::claim(path.as_ref(), interval)?) })
    }

    /// How much of the work the checkpoint holds, in words such as "generation 7" or "50 soups".
    pub fn saved(&self) -> Option<&str> {
        self.checkpoint.as_ref()?.place()
    }

    /// Whether a checkpoint holds all that has been done.
    pub fn is_saved(&self) -> bool {
        self.saved().is_some() && self.checkpoint.as_ref().is_some_and(|file| !file.has_failed)
    }

    /// The hidden file by which the checkpoint is locked, for a program to remove if it ends without dropping
    /// the job. One that is left does no harm.
    pub fn lock_file(&self) -> Option<&Path> {
        self.checkpoint.as_ref()?.lock.path()
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Does all of the work that the checkpoint, if there is one, does not hold already.
    pub(crate) fn drive(&mut self, work: &mut dyn Work, listener: Listener) -> Result<()> {
        let mut outcome = Ok(());
        if let Some(file) = &mut self.checkpoint {
            file.begin(work, listener)?;
            outcome = goes_on(listener(Event::Started(&work.done())));
        }
        while outcome.is_ok() && !work.is_finished() {
            outcome = work.go_on(self.checkpoint.as_ref().map(CheckpointFile::time_to_next_save), listener);
            // A slice may be too short to have asked the listener itself.
            if outcome.is_ok() && !work.is_finished() {
                outcome = goes_on(listener(Event::Progress(&work.done())));
            }
            let Some(file) = &mut self.checkpoint else { continue };
            if outcome.is_err() {
                listener(Event::Stopping);
            }
            if outcome.is_err() || work.is_finished() || file.time_to_next_save().is_zero() {
                let warning = file.save_or_warn(work);
                outcome = outcome.and(goes_on(warning.map(Event::Warning).is_none_or(&mut *listener)));
            }
        }
        outcome
    }
}
