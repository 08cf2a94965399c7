//! The commands, one a file.

mod completions;
mod man;
pub mod run;

use anyhow::Result;
use clap::Subcommand;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Advance a world and write the result
    Run(Box<run::Run>),
    /// Print a script that completes `life` commands in a shell
    Completions(completions::Completions),
    /// Print the manual page, for `man -l -`
    Man,
}

pub fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run(run) => run.execute(),
        Command::Completions(completions) => completions.execute(),
        Command::Man => man::execute(),
    }
}
