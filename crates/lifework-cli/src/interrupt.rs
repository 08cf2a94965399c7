//! Ctrl-C, and the SIGTERM that schedulers send. SIGHUP is left alone, so that `nohup` works.
//!
//! The main thread looks for them between slices of work and unwinds, which leaves whole records on
//! stdout. Where it cannot look, as while it waits for input, the listener ends the process itself.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, fs, process, thread};

use lifework::Interrupter;

/// Exit codes, which shells make by adding 128 to the signal's number.
const CTRL_C: u8 = 130;
#[cfg(unix)]
const TERMINATED: u8 = 143;

/// The longest that work should go between calls of [`check`].
pub const SLICE: Duration = Duration::from_millis(100);
/// Some programs, such as `timeout`, send one signal twice. No finger is this quick.
const ECHO: Duration = Duration::from_millis(30);

/// The exit code for the first signal, and when it came.
static REQUEST: OnceLock<(u8, Instant)> = OnceLock::new();
static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static BEFORE_LEAVING: OnceLock<fn()> = OnceLock::new();
static WORK: OnceLock<Interrupter> = OnceLock::new();
static UNSAVED_WORK: Mutex<()> = Mutex::new(());

#[derive(Debug)]
pub struct Interrupted {
    pub exit_code: u8,
}

impl Interrupted {
    /// For a terminal in raw mode, where Ctrl-C is a key and no signal.
    pub fn by_ctrl_c() -> Self {
        Self { exit_code: CTRL_C }
    }
}

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Should this fail, the signals still end the process, only less tidily.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    let listener = thread::Builder::new().spawn(move || {
        signals.forever().for_each(|signal| answer(if signal == SIGINT { CTRL_C } else { TERMINATED }));
    });
    if listener.is_err() {
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()));
        }
    }
}

/// Should this fail, Ctrl-C still ends the process, only less tidily.
#[cfg(not(unix))]
pub fn listen() {
    let _ = ctrlc::set_handler(|| answer(CTRL_C));
}

fn answer(exit_code: u8) {
    if REQUEST.set((exit_code, Instant::now())).is_err() {
        if exit_code == CTRL_C && REQUEST.wait().1.elapsed() > ECHO {
            leave(exit_code);
        }
        return;
    }
    if let Some(work) = WORK.get() {
        work.interrupt();
    }
    let leave_when_saved = move || {
        thread::sleep(2 * SLICE);
        let _saved = postpone_exit();
        leave(exit_code);
    };
    // On a thread of its own, so that a second Ctrl-C is heard.
    if thread::Builder::new().spawn(leave_when_saved).is_err() {
        leave_when_saved();
    }
}

fn leave(exit_code: u8) {
    for path in UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        let _ = fs::remove_file(path);
    }
    BEFORE_LEAVING.get().inspect(|tidy| tidy());
    process::exit(exit_code.into());
}

pub fn check() -> Result<(), Interrupted> {
    REQUEST.get().map_or(Ok(()), |&(exit_code, _)| Err(Interrupted { exit_code }))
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
