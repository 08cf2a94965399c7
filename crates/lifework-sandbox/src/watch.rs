//! Running a call, and ending it and all that it started once it is done or passes a limit.

use std::env;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::call::{Call, End, Limit, Limits, Outcome, Place};
use crate::system::Family;

/// How often a call's use of memory, disk and time is looked at.
const LOOK: Duration = Duration::from_millis(25);
/// However busy the machine is, a call ends after so many times its limit.
const PATIENCE: u32 = 20;
/// How long the streams of a call that has ended may take to close.
const DRAINING: Duration = Duration::from_secs(2);
/// So many bytes are kept from each end of standard error.
const ERRORS_KEPT: usize = 1 << 14;
/// An entry of a folder counts as at least so many bytes, so that empty files cannot fill the disk.
const LEAST_FILE: u64 = 1 << 16;
/// The only variables that a program inherits, since others may hold secrets. Windows needs many more.
const INHERITED: [&str; 4] = ["PATH", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR"];

/// Some bytes, and whether they are of standard error.
type Chunk = (bool, Vec<u8>);

/// An error is the system's or an interruption, and never the program's fault.
pub(crate) fn run(
    call: &Call,
    place: &Place,
    variables: &[(&str, std::ffi::OsString)],
    goes_on: &mut dyn FnMut() -> bool,
) -> io::Result<Outcome> {
    let started = Instant::now();
    let mut command = command(call, place.folder)?;
    command.envs(variables.iter().map(|(name, value)| (name, value)));
    let (mut family, output, errors) = match Family::start(command, place, call.limits)? {
        Ok(started) => started,
        Err(error) => {
            let end = End::NotStarted(error.to_string());
            return Ok(Outcome { end, output: Vec::new(), errors: Vec::new(), time: started.elapsed() });
        }
    };
    let (sender, chunks) = mpsc::sync_channel(64);
    forward(output, false, sender.clone())?;
    forward(errors, true, sender)?;
    let mut streams = Streams { chunks, output: Vec::new(), errors: Vec::new(), most: call.limits.output };
    let (mut due, mut pause) = (Instant::now() + LOOK, Duration::from_micros(50));
    let end = loop {
        if !streams.receive(due) {
            // The streams close a moment before the program ends.
            thread::sleep(pause);
            pause = (pause * 2).min(LOOK);
        }
        if let Some(status) = family.status()? {
            break ended(status);
        }
        if streams.output.len() > streams.most {
            break End::Passed(Limit::Output);
        }
        if Instant::now() >= due {
            if !goes_on() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if let Some(limit) = passed(&mut family, place.folder, call.limits, started) {
                break End::Passed(limit);
            }
            due = Instant::now() + LOOK;
        }
    };
    let (time, is_swarming) = (started.elapsed(), family.is_swarming());
    drop(family);
    let deadline = Instant::now() + DRAINING;
    while Instant::now() < deadline && streams.receive(deadline) {}
    let end = match end {
        _ if is_swarming => End::Passed(Limit::Tasks),
        End::Exited(_) | End::Killed(_) if bytes_in(place.folder, call.limits.disk) >= call.limits.disk => {
            End::Passed(Limit::Disk)
        }
        End::Exited(_) if streams.output.len() > streams.most => End::Passed(Limit::Output),
        end => end,
    };
    streams.output.truncate(streams.most);
    Ok(Outcome { end, output: streams.output, errors: streams.errors, time })
}

fn command(call: &Call, folder: &Path) -> io::Result<Command> {
    let mut input = tempfile::tempfile()?;
    input.write_all(call.input)?;
    input.rewind()?;
    // Systems differ on whether a relative path is taken from the old folder or the new.
    let executable = Path::new(&call.words[0]);
    let mut command =
        Command::new(if executable.starts_with(".") { folder.join(executable) } else { executable.into() });
    if cfg!(unix) {
        command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    }
    command.envs(["HOME", "TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
    command.envs([("LANG", "C.UTF-8"), ("TERM", "vt100")]);
    command
        .args(&call.words[1..])
        .current_dir(folder)
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(command)
}

/// Passes a stream on from a thread that is never waited for, since a process that got away may hold it open.
fn forward(mut stream: Box<dyn Read + Send>, is_errors: bool, sender: SyncSender<Chunk>) -> io::Result<()> {
    let work = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match stream.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send((is_errors, buffer[..length].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(work).map(drop)
}

struct Streams {
    chunks: Receiver<Chunk>,
    output: Vec<u8>,
    errors: Vec<u8>,
    most: usize,
}

impl Streams {
    /// Waits for some bytes, and tells whether a stream is still open.
    fn receive(&mut self, deadline: Instant) -> bool {
        match self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok((true, bytes)) => {
                self.errors.extend(bytes);
                if self.errors.len() > 2 * ERRORS_KEPT {
                    self.errors.drain(ERRORS_KEPT..self.errors.len() - ERRORS_KEPT);
                }
            }
            Ok((false, bytes)) if self.output.len() <= self.most => self.output.extend(bytes),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return false,
        }
        true
    }
}

fn passed(family: &mut Family, folder: &Path, limits: Limits, started: Instant) -> Option<Limit> {
    let (usage, time) = (family.usage(), started.elapsed());
    let is_late = time > limits.time && time.saturating_sub(family.time_kept_waiting()) > limits.time;
    [
        (Limit::Tasks, usage.tasks > limits.tasks),
        (Limit::Memory, usage.memory > limits.memory),
        (Limit::Disk, bytes_in(folder, limits.disk) + usage.unlisted_bytes >= limits.disk),
        (
            Limit::Time,
            is_late || usage.processor_time > limits.time || time > limits.time.saturating_mul(PATIENCE),
        ),
    ]
    .into_iter()
    .find_map(|(limit, is_passed)| is_passed.then_some(limit))
}

/// The bytes in a folder, counted no further than the `most`. What cannot be looked into counts as too much.
fn bytes_in(folder: &Path, most: u64) -> u64 {
    let mut bytes = 0u64;
    for entry in WalkDir::new(folder) {
        bytes = bytes.saturating_add(match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata.len().max(LEAST_FILE),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => 0,
            // Windows denies access to a folder while a compiler is removing it.
            Err(_) if cfg!(windows) => 0,
            Err(_) => most,
        });
        if bytes >= most {
            return most;
        }
    }
    bytes
}

fn ended(status: ExitStatus) -> End {
    const BAD_ADDRESS: &str = "a segmentation fault, which means memory that is not the program's";
    const ABORT: &str = "it aborted";
    const ARITHMETIC: &str = "an arithmetic fault, such as a division or % by 0";
    #[cfg(unix)]
    let reason = match std::os::unix::process::ExitStatusExt::signal(&status) {
        Some(11) => Some(BAD_ADDRESS),
        Some(6) => Some(ABORT),
        Some(8) => Some(ARITHMETIC),
        _ => None,
    };
    #[cfg(not(unix))]
    let reason = match status.code().map(i32::cast_unsigned) {
        Some(0xc000_0005) => Some(BAD_ADDRESS),
        Some(0xc000_0409) => Some(ABORT),
        Some(0xc000_0094) => Some(ARITHMETIC),
        Some(0xc000_00fd) => Some("a stack overflow, from endless recursion or a large array in a function"),
        _ => None,
    };
    // Windows reports a fault as an exit code with its top two bits set.
    match status.code().filter(|&code| code as u32 >> 28 != 0xc) {
        Some(code) => End::Exited(code),
        None => End::Killed(reason.map_or(status.to_string(), String::from)),
    }
}
