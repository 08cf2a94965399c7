//! The `life` command.

mod arguments;
mod checkpoint;
mod command_line;
mod commands;
mod curves;
mod formats;
mod hints;
mod infobox;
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
    let run = || {
        messages::conclude(
            command_line::parse().and_then(|command| command.execute(command_line::definition)),
        )
    };
    match cfg!(windows).then(|| thread::Builder::new().stack_size(STACK_BYTES).spawn(run)) {
        Some(Ok(thread)) => thread.join().unwrap_or(ExitCode::FAILURE),
        _ => run(),
    }
}
