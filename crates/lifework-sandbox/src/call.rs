//! One run of a program: what it is given, what it may use, and how it ends.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What a call may use, together with all that it starts.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// On Linux, time spent waiting for a processor does not count.
    pub time: Duration,
    /// Bytes of resident memory.
    pub memory: u64,
    /// Bytes on standard output.
    pub output: usize,
    /// Bytes in files.
    pub disk: u64,
    /// Processes and threads at once.
    pub tasks: usize,
}

impl Limits {
    /// The usual limits, with this much time and output.
    pub const fn new(time: Duration, output: usize) -> Self {
        Self { time, output, memory: 1 << 30, disk: 1 << 28, tasks: 256 }
    }
}

/// One of the [`Limits`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Limit {
    Time,
    Memory,
    Output,
    Disk,
    Tasks,
}

/// A command to run.
pub struct Call<'a> {
    /// The executable and its arguments, which go to no shell.
    pub words: Vec<OsString>,
    /// All that there is on standard input.
    pub input: &'a [u8],
    /// What it may use.
    pub limits: Limits,
}

/// Where a call runs, and what it may read beside that and the system's own files.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Place<'a> {
    pub folder: &'a Path,
    pub readable: &'a [PathBuf],
    /// What must not be read, even if it lies within something that may be.
    pub hidden: &'a [PathBuf],
}

/// What is being used at some moment.
#[derive(Default)]
pub(crate) struct Usage {
    pub tasks: usize,
    pub memory: u64,
    pub processor_time: Duration,
    /// The bytes in open files that no folder lists.
    pub unlisted_bytes: u64,
}

/// How a call has ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    /// It ended by itself, with this code.
    Exited(i32),
    /// The system ended it, for this reason.
    Killed(String),
    /// It was ended at a limit.
    Passed(Limit),
    /// It could not be started, for this reason.
    NotStarted(String),
}

/// What came of a call.
#[derive(Debug)]
pub struct Outcome {
    /// How it ended.
    pub end: End,
    /// Its standard output, up to the limit.
    pub output: Vec<u8>,
    /// The start and the end of its standard error.
    pub errors: Vec<u8>,
    /// How long it ran.
    pub time: Duration,
}
