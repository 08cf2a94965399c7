//! The one policy for every checkpoint: who may use the file, when it is saved, and what a failure costs.

use std::io::ErrorKind::NotFound;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Listener, Saved, Work};
use crate::error::printable;
use crate::files::FileLock;
use crate::platform::Instant;
use crate::{Error, ErrorKind, Integer, OutputFile, Result, Warning};

const USUAL_INTERVAL: Duration = Duration::from_secs(10);
/// By default the wait after a save is at least this many times as long as the save.
const WAIT_PER_SAVE: u32 = 30;

#[derive(Debug)]
pub(crate) struct CheckpointFile {
    path: PathBuf,
    pub lock: FileLock,
    pub interval: Option<Duration>,
    /// When the latest attempt to save ended, and how long it took.
    latest: (Instant, Duration),
    /// The stamp and the place of the work that the file holds.
    held: Option<(Integer, String)>,
    pub has_failed: bool,
}

/// Reads a checkpoint, unless there is no such file. An error names the file, and says what to do.
pub(crate) fn read_checkpoint<T>(path: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<Option<T>> {
    let outcome = match path.metadata() {
        Err(error) if error.kind() == NotFound => return Ok(None),
        Err(error) => Err(error.into()),
        Ok(metadata) if !metadata.is_file() => Err(Error::pattern("it is not an ordinary file")),
        Ok(_) => read(path),
    };
    outcome.map(Some).map_err(|error| {
        let advice = match error.kind() {
            ErrorKind::InvalidPattern | ErrorKind::Unsupported => {
                "; it is left as it is, so name another checkpoint file to start afresh"
            }
            _ => "",
        };
        let message = format!("{}: {error}{advice}", printable(&path.to_string_lossy()));
        error.reworded(message)
    })
}

impl CheckpointFile {
    /// Keeps other processes from the file, from before it is first read.
    pub fn claim(path: &Path, interval: Option<Duration>) -> Result<Self> {
        let (lock, latest) = (FileLock::acquire(path)?, (Instant::now(), Duration::ZERO));
        Ok(Self { path: path.into(), lock, interval, latest, held: None, has_failed: false })
    }

    /// Resumes the work from the file, or else saves its start. Either shows now, and not after hours, if saves
    /// will fail.
    pub fn begin(&mut self, work: &mut dyn Work, listener: Listener) -> Result<()> {
        let started = Instant::now();
        (self.held, self.has_failed) = (None, false);
        if read_checkpoint(&self.path, |path| work.resume(path, listener))?.is_none() {
            return self.save(work);
        }
        // Making a temporary file also clears away what a killed save has left.
        if let Err(error) = OutputFile::create(&self.path)
            && work.has_much_left()
        {
            return Err(error);
        }
        (self.held, self.latest) = (Some((work.stamp(), work.place())), (Instant::now(), started.elapsed()));
        Ok(())
    }

    pub fn time_to_next_save(&self) -> Duration {
        let (ended, took) = self.latest;
        let wait = self.interval.unwrap_or_else(|| USUAL_INTERVAL.max(took * WAIT_PER_SAVE));
        wait.saturating_sub(ended.elapsed())
    }

    /// Replaces the file, whole or not at all, unless it holds this very work.
    pub fn save(&mut self, work: &dyn Saved) -> Result<()> {
        let (started, stamp) = (Instant::now(), work.stamp());
        if self.held.as_ref().is_some_and(|(held, _)| *held == stamp) {
            return Ok(());
        }
        let outcome = OutputFile::create(&self.path).and_then(|file| {
            let mut out = BufWriter::with_capacity(64 << 10, file);
            work.write(&self.path, &mut out)?;
            out.flush()?;
            out.into_parts().0.commit()
        });
        (self.latest, self.has_failed) = ((Instant::now(), started.elapsed()), outcome.is_err());
        outcome.map(|()| self.held = Some((stamp, work.place())))
    }

    /// Saves, and gives a warning for the first of a string of failures.
    pub fn save_or_warn(&mut self, work: &dyn Saved) -> Option<Warning> {
        let had_failed = self.has_failed;
        let error = self.save(work).err().filter(|_| !had_failed)?;
        let warning = Warning::new(format!("the checkpoint stays at {}: {error}", self.place()?));
        Some(error.hints().iter().cloned().fold(warning, Warning::hinting))
    }

    pub fn place(&self) -> Option<&str> {
        self.held.as_ref().map(|(_, place)| place.as_str())
    }
}
