//! The commands, one a file.

mod census;
mod check;
mod completions;
mod convert;
mod identify;
mod man;
mod patterns;
mod render;
pub mod run;
mod sweep;
mod view;

use anyhow::Result;
use clap::Subcommand;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Advance a world and write the result
    Run(Box<run::Run>),
    /// Say whether another program's output is right and, if not, why
    Check(Box<check::Check>),
    /// Watch and edit in the terminal
    View(Box<view::View>),
    /// Draw one generation as a PNG, or many as a GIF
    Render(Box<render::Render>),
    /// Say what a pattern becomes, and when
    Identify(Box<identify::Identify>),
    /// Gather statistics over many random grids
    Sweep(Box<sweep::SweepCommand>),
    /// Count the objects that random soups leave
    Census(Box<census::CensusCommand>),
    /// Write a pattern in another format
    Convert(Box<convert::Convert>),
    /// List the built-in patterns
    Patterns(patterns::Patterns),
    /// Print a script that completes `life` commands in a shell
    Completions(completions::Completions),
    /// Print the manual page, for `man -l -`
    #[command(before_help = man::OPENING, help_template = crate::arguments::HELP_TEMPLATE)]
    Man,
}

pub fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Convert(convert) => convert.execute(),
        Command::Patterns(patterns) => patterns.execute(),
        Command::Completions(completions) => completions.execute(),
        Command::View(view) => view.execute(),
        Command::Render(render) => render.execute(),
        Command::Identify(identify) => identify.execute(),
        Command::Sweep(sweep) => sweep.execute(),
        Command::Census(census) => census.execute(),
        Command::Man => man::execute(),
    }
}
