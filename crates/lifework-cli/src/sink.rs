//! Standard output, or a file that is written whole or not at all.

use std::fs;
use std::io::ErrorKind::BrokenPipe;
use std::io::{self, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use lifework::internal::comparable_name;
use lifework::{ErrorKind, OutputFile};

use crate::{interrupt, messages};

pub struct Sink {
    target: Target,
    outlasts_reader: bool,
}

enum Target {
    Stdout(StdoutLock<'static>),
    File(OutputFile),
}

impl Sink {
    /// A file, or else stdout. Opening it before the work lets a bad one fail at once.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let file = path.map(OutputFile::create).transpose()?;
        if let Some(temporary) = file.as_ref().and_then(OutputFile::temporary_path) {
            interrupt::remove_on_exit(temporary);
        }
        let target = file.map_or_else(|| Target::Stdout(io::stdout().lock()), Target::File);
        Ok(Self { target, outlasts_reader: false })
    }

    /// Stdout, for the figures of long work whose file could not be written at the end.
    pub fn in_place_of_file() -> Result<Self> {
        messages::say("the file cannot be written, so the figures go to standard output");
        Ok(Self::open(None)?.outlasting_reader(true))
    }

    /// A closed pipe usually ends the command, as a success. With `true` the bytes are dropped instead,
    /// for a command that still owes a verdict or another file.
    pub fn outlasting_reader(self, outlasts_reader: bool) -> Self {
        Self { outlasts_reader, ..self }
    }

    /// Commits, unless Ctrl-C has come, since the output may then be cut short.
    pub fn finish(self) -> Result<()> {
        interrupt::check()?;
        self.commit()
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Target::File(file) = self.target else { return Ok(()) };
        match file.commit() {
            Err(error) if self.outlasts_reader && error.kind() == ErrorKind::Io(BrokenPipe) => Ok(()),
            outcome => Ok(outcome?),
        }
    }

    /// Writes the figures of long work, and commits. If that fails for a file, they go to stdout in its place.
    pub fn deliver(mut self, write: impl Fn(&mut Self) -> io::Result<()>) -> Result<()> {
        let is_file = matches!(self.target, Target::File(_));
        let written = write(&mut self).map_err(Into::into).and_then(|()| self.commit());
        if written.is_err() && is_file {
            write(&mut Self::in_place_of_file()?)?;
        }
        written
    }

    /// Writes the figures of work that was stopped: to a new file at a [partial name](partial_name), or else here.
    pub fn keep_part(
        &mut self,
        path: Option<&Path>,
        write: impl Fn(&mut Self) -> io::Result<()>,
    ) -> Result<()> {
        if path.is_none() {
            return Ok(write(self).and_then(|()| self.flush())?);
        }
        let mut file = Self::open(path)?;
        write(&mut file)?;
        file.commit()
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.target, Target::Stdout(stdout) if stdout.is_terminal())
    }

    /// `dropped` is the outcome if nobody reads, and that does not matter.
    fn attempt<T>(&mut self, dropped: T, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let outcome = match &mut self.target {
            Target::Stdout(stdout) => act(stdout),
            Target::File(file) => act(file),
        };
        match outcome {
            Err(error) if self.outlasts_reader && error.kind() == BrokenPipe => Ok(dropped),
            outcome => outcome,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), |out| out.flush())
    }
}

/// The file that an argument names, unless it is `-`.
pub fn as_file(path: &Path) -> Option<&Path> {
    (path != Path::new("-")).then_some(path)
}

/// An unused name beside an output file, for the figures of work that was stopped. There is none beside a device or a pipe.
pub fn partial_name(path: &Path) -> Option<PathBuf> {
    let is_stream =
        path.starts_with("/dev/fd") || path == Path::new("/dev/stdout") || (path.exists() && !path.is_file());
    let mut names = (1..).map(|number: u64| path.with_added_extension(format!("stopped-{number}")));
    if is_stream { None } else { names.find(|path| !path.exists()) }
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_one_file(first: &Path, second: &Path) -> bool {
    // Opening a named pipe to compare it would wait for its other end.
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    place(first).is_some_and(|first| Some(first) == place(second))
}

/// Where a file of this name would be made, past any links. Systems give up after about 40 of those.
fn place(path: &Path) -> Option<PathBuf> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    let path = std::iter::successors(std::path::absolute(path).ok(), follow).take(40).last()?;
    Some(path.parent()?.canonicalize().ok()?.join(comparable_name(path.file_name()?)))
}
