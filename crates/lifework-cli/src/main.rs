//! The `life` command.

mod arguments;
mod checkpoint;
mod commands;
mod interrupt;
mod messages;
mod output;
mod plot;
mod progress;
mod sink;
mod stats;
mod table;
mod view;

fn main() -> std::process::ExitCode {
    interrupt::listen();
    messages::conclude(arguments::parse().and_then(commands::execute))
}
