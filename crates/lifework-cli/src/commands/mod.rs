//! The commands, one a file.

mod census;
mod check;
mod completions;
mod convert;
mod explore;
mod find;
mod identify;
mod man;
mod patterns;
mod render;
mod rules;
pub mod run;
mod search;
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
    /// Find, remove or replace one pattern in another
    Find(Box<find::Find>),
    /// Gather statistics over many random grids
    Sweep(Box<sweep::SweepCommand>),
    /// Count the objects that random soups leave
    Census(Box<census::CensusCommand>),
    /// Say whether rules explode, and what ships they have
    Explore(Box<explore::Explore>),
    /// Find oscillators, ships and parents, or prove there are none
    Search(Box<search::SearchCommand>),
    /// Write a pattern in another format
    Convert(Box<convert::Convert>),
    /// List the built-in patterns
    Patterns(patterns::Patterns),
    /// List the named rules, or describe one rule
    Rules(rules::Rules),
    /// Print a script that completes `life` commands in a shell
    Completions(completions::Completions),
    /// Print the manual page, for `man -l -`
    #[command(before_help = man::OPENING, help_template = crate::arguments::HELP_TEMPLATE)]
    Man,
}

impl Command {
    /// `definition` gives the whole command line, which two of the commands describe.
    pub fn execute(self, definition: fn() -> clap::Command) -> Result<()> {
        match self {
            Self::Run(run) => run.execute(),
            Self::Check(check) => check.execute(),
            Self::Convert(convert) => convert.execute(),
            Self::Patterns(patterns) => patterns.execute(),
            Self::Rules(rules) => rules.execute(),
            Self::Completions(completions) => completions.execute(definition()),
            Self::View(view) => view.execute(),
            Self::Render(render) => render.execute(),
            Self::Identify(identify) => identify.execute(),
            Self::Find(find) => find.execute(),
            Self::Sweep(sweep) => sweep.execute(),
            Self::Census(census) => census.execute(),
            Self::Explore(explore) => explore.execute(),
            Self::Search(search) => search.execute(),
            Self::Man => man::execute(definition()),
        }
    }
}
