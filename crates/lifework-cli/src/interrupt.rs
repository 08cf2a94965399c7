//! Ctrl-C.
//!
//! The main thread looks for it between slices of work and unwinds, which leaves whole records on
//! stdout. Where it cannot look, as while it waits for input, the listener ends the process itself.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fmt, fs, process, thread};

pub const EXIT_CODE: u8 = 130;

/// The longest that work should go between calls of [`check`].
pub const SLICE: Duration = Duration::from_millis(100);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static UNFINISHED_FILE: OnceLock<PathBuf> = OnceLock::new();

#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

pub fn listen() {
    // Should this fail, Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(|| {
        REQUESTED.store(true, Ordering::Relaxed);
        thread::sleep(2 * SLICE);
        if let Some(path) = UNFINISHED_FILE.get() {
            let _ = fs::remove_file(path);
        }
        process::exit(EXIT_CODE.into());
    });
}

pub fn check() -> Result<(), Interrupted> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Names the temporary file to remove if the process ends without unwinding.
pub fn remove_on_exit(path: &Path) {
    UNFINISHED_FILE.get_or_init(|| path.to_owned());
}
