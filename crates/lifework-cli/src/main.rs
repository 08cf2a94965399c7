//! The `life` command.

mod arguments;
mod checkpoint;
mod commands;
mod interrupt;
mod messages;
mod output;
mod progress;
mod stats;
mod view;

fn main() -> std::process::ExitCode {
    interrupt::listen();
    messages::conclude(arguments::parse().and_then(commands::execute))
}
