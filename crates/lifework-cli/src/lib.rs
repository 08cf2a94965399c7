//! The `life` command, as a library only so that the Python package can install it too.

mod arguments;
mod command_line;
mod commands;
mod curves;
mod explorations;
mod feedback;
mod formats;
mod hints;
mod infobox;
mod interrupt;
mod long_work;
mod messages;
mod output;
mod overview;
mod overwriting;
mod plot;
mod progress;
mod sheet;
mod signals;
mod sink;
mod solutions;
mod stats;
mod table;
mod verdicts;
mod view;

use std::ffi::OsString;
use std::thread;

/// The widest patterns need more stack than the one megabyte that Windows gives a main thread.
const STACK_BYTES: usize = 16 << 20;

/// The arguments of this process. On Windows, whose shells expand no wildcards, they are expanded here.
pub fn process_arguments() -> Vec<OsString> {
    wild::args_os().collect()
}

/// Runs the command with these arguments, its own name first, and gives the exit code. It takes over the
/// process's signals, and may end it.
pub fn main(arguments: Vec<OsString>) -> u8 {
    interrupt::listen();
    let parse = || command_line::parse(&arguments);
    let run = || messages::conclude(parse().and_then(|command| command.execute(command_line::definition)));
    thread::scope(|scope| {
        match cfg!(windows).then(|| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)) {
            Some(Ok(thread)) => thread.join().unwrap_or(1),
            _ => run(),
        }
    })
}
