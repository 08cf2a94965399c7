//! The command line, as typed.

pub mod values;
mod world;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueHint};
use lifework::Integer;
pub use world::{Source, WorldOptions};

use crate::commands::{Command, run};
use crate::messages::WrongCall;

const OPENING: &str = "\
Conway's Game of Life, fast and exact

Examples:
  life samples/garden 100                    the grid in a file, 100 generations later
  life run --random 80x40 --every 1 -n 100   a random torus, drawn after each generation
  life run --random 4096x4096 -n 1000 --format summary
  life run --help                            more about `run`";

#[derive(Debug, Parser)]
#[command(name = "life", version, about = "Conway's Game of Life, fast and exact")]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE, max_term_width = 110)]
#[command(override_usage = "life FILE N [OPTIONS]\n       life COMMAND [OPTIONS]")]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// A pattern file, or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// How many generations to advance it by
    #[arg(required = true, value_name = "N", value_parser = values::generations, allow_hyphen_values = true)]
    generations: Option<Integer>,

    #[command(flatten)]
    options: run::Options,
}

/// A help page that opens with its `before_help`, which holds the examples.
pub const HELP_TEMPLATE: &str = "{before-help}{usage-heading} {usage}\n\n{all-args}";

/// The command that the process was called with. `life FILE N` comes out as `life run FILE -n N`.
pub fn parse() -> Result<Command> {
    let Arguments { command, file, generations, options } = Arguments::try_parse().map_err(explain)?;
    Ok(command.unwrap_or_else(|| Command::Run(Box::new(run::Run::of_file(file, generations, options)))))
}

fn explain(error: clap::Error) -> WrongCall {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if matches!(error.kind(), DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion) {
        error.exit();
    }
    let first = env::args_os().nth(1).unwrap_or_default();
    let advice = first.to_str().and_then(|word| advice_on_first_word(word, error.kind()));
    WrongCall(advice.unwrap_or_else(|| error.to_string().trim_start_matches("error: ").trim_end().into()))
}

/// Any first word but a command is taken for a file, so clap's own message can miss the real mistake.
fn advice_on_first_word(word: &str, kind: ErrorKind) -> Option<String> {
    let definition = Arguments::command();
    if word.starts_with('-') || word == "help" || definition.find_subcommand(word).is_some() {
        return None;
    }
    let (lacks_n, shown) = (kind == ErrorKind::MissingRequiredArgument, word.escape_debug());
    if Path::new(word).exists() {
        return lacks_n.then(|| format!("the number of generations is missing; try `life {shown} 100`"));
    }
    let names: Vec<&str> = definition.get_subcommands().map(clap::Command::get_name).collect();
    let likeness = |name: &&str| strsim::normalized_damerau_levenshtein(name, &word.to_lowercase());
    let closest = names.iter().max_by(|left, right| likeness(left).total_cmp(&likeness(right)))?;
    let advice = match likeness(closest) > 0.6 {
        true => format!("did you mean `life {closest}`?"),
        false => format!("write `life FILE N`, or choose a command from {}", names.join(", ")),
    };
    Some(format!("'{shown}' is neither a file nor a command; {advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        Arguments::command().debug_assert();
    }
}
