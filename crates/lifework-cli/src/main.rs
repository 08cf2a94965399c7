//! The `life` command.

mod arguments;
mod checkpoint;
mod commands;
mod formats;
mod interrupt;
mod messages;
mod output;
mod plot;
mod progress;
mod signals;
mod sink;
mod stats;
mod table;
mod verdicts;
mod view;

use std::process::ExitCode;
use std::thread;

/// The widest patterns need more stack than the one megabyte that Windows gives a main thread.
const STACK_BYTES: usize = 16 << 20;

fn main() -> ExitCode {
    interrupt::listen();
    let run = || messages::conclude(arguments::parse().and_then(commands::execute));
    match cfg!(windows).then(|| thread::Builder::new().stack_size(STACK_BYTES).spawn(run)) {
        Some(Ok(thread)) => thread.join().unwrap_or(ExitCode::FAILURE),
        _ => run(),
    }
}
