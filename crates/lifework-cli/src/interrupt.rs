//! Stopping tidily on Ctrl-C, and on the signals that schedulers and closing terminals send.
//!
//! The main thread looks for them between slices of work and unwinds, which leaves whole records on
//! stdout. Where it cannot look, as while it waits for input, the listener ends the process itself.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use lifework::Interrupter;

use crate::signals::{self, CTRL_C};

/// The longest that work should go between calls of [`check`].
pub const SLICE: Duration = Duration::from_millis(100);
/// Some programs, such as `timeout`, send one signal twice. No finger is this quick.
const ECHO: Duration = Duration::from_millis(30);

/// The first signal, and when it came.
static REQUEST: OnceLock<(i32, Instant)> = OnceLock::new();
static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static BEFORE_LEAVING: OnceLock<fn()> = OnceLock::new();
static WORK: OnceLock<Interrupter> = OnceLock::new();
static UNSAVED_WORK: Mutex<()> = Mutex::new(());

/// A signal came or, on a terminal in raw mode, Ctrl-C was pressed as a key.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub fn listen() {
    signals::listen(answer);
}

fn answer(signal: i32) {
    if REQUEST.set((signal, Instant::now())).is_err() {
        if signal == CTRL_C && REQUEST.wait().1.elapsed() > ECHO {
            leave(signal);
        }
        return;
    }
    if let Some(work) = WORK.get() {
        work.interrupt();
    }
    let leave_when_saved = move || {
        thread::sleep(2 * SLICE);
        let _saved = postpone_exit();
        leave(signal);
    };
    // The wait has a thread of its own, so that a second Ctrl-C is heard.
    if thread::Builder::new().spawn(leave_when_saved).is_err() {
        leave_when_saved();
    }
}

fn leave(signal: i32) {
    for path in UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        let _ = fs::remove_file(path);
    }
    BEFORE_LEAVING.get().inspect(|tidy| tidy());
    signals::end_by(signal);
}

/// Ends the process by the signal that stopped its work, if one did. The work has unwound by now.
pub fn pass_on() {
    REQUEST.get().inspect(|&&(signal, _)| signals::end_by(signal));
}

pub fn check() -> Result<(), Interrupted> {
    REQUEST.get().map_or(Ok(()), |_| Err(Interrupted))
}

/// Names a temporary file to remove if the process ends without unwinding.
pub fn remove_on_exit(path: &Path) {
    let mut files = UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    files.retain(|earlier| earlier.exists());
    files.push(path.to_owned());
}

/// Names what to do first if the process ends without unwinding.
pub fn before_leaving(tidy: fn()) {
    BEFORE_LEAVING.get_or_init(|| tidy);
}

/// Names the world to stop, so that it need not finish its slice.
pub fn stop_on_signal(work: Interrupter) {
    WORK.get_or_init(|| work);
}

/// Until the result is dropped, only a second Ctrl-C ends the process.
pub fn postpone_exit() -> MutexGuard<'static, ()> {
    UNSAVED_WORK.lock().unwrap_or_else(PoisonError::into_inner)
}
