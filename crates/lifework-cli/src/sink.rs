//! Standard output, or a file that is written whole or not at all.

use std::fs;
use std::io::{self, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lifework::OutputFile;

use crate::interrupt;
use crate::messages::WrongCall;

pub enum Sink {
    Stdout(StdoutLock<'static>),
    File(OutputFile),
}

impl Sink {
    /// A file, or else stdout. Opening it before the work lets a bad one fail at once.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Stdout(io::stdout().lock())) };
        let file = OutputFile::create(path)?;
        if let Some(temporary) = file.temporary_path() {
            interrupt::remove_on_exit(temporary);
        }
        Ok(Self::File(file))
    }

    /// Commits, unless Ctrl-C has come, since the output may then be cut short.
    pub fn finish(self) -> Result<()> {
        interrupt::check()?;
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Self::Stdout(mut stdout) => Ok(stdout.flush()?),
            Self::File(file) => Ok(file.commit()?),
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout(stdout) if stdout.is_terminal())
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::File(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Refuses outputs of which one would replace another.
pub fn refuse_repeats(files: &[&Path]) -> Result<()> {
    for (index, file) in files.iter().enumerate() {
        if files[..index].iter().any(|earlier| is_one_file(earlier, file)) {
            bail!(WrongCall(format!(
                "{}: two results cannot share a file; name one for each",
                file.display()
            )));
        }
    }
    Ok(())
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
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
