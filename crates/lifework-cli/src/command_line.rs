//! The command line, as typed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};
use lifework::{Classic, Integer};

use crate::arguments::values;
use crate::commands::{Command, run};
use crate::messages::WrongCall;
use crate::overview;

#[derive(Debug, Parser)]
#[command(name = "life", version, about = "Conway's Game of Life, fast and exact")]
#[command(override_usage = "life FILE N [OPTIONS], or life COMMAND [OPTIONS]", max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
struct Arguments {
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

/// The command that the process was called with. `life FILE N` comes out as `life run`.
pub fn parse(words: &[OsString]) -> Result<Command> {
    let parsed =
        definition().try_get_matches_from(words).and_then(|found| Arguments::from_arg_matches(&found));
    let Arguments { command, file, generations, options } = parsed.map_err(|error| explain(error, words))?;
    Ok(command.unwrap_or_else(|| Command::Run(Box::new(run::Run::of_file(file, generations, options)))))
}

/// Every command and option, with its help.
pub fn definition() -> clap::Command {
    overview::describe(Arguments::command())
}

fn explain(error: clap::Error, words: &[OsString]) -> WrongCall {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if matches!(error.kind(), DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion) {
        error.exit();
    }
    let in_claps_words = || error.to_string().trim_start_matches("error: ").trim_end().into();
    let mistake = usual_mistake(&error, words).or_else(|| short_form_mistake(&error, words));
    WrongCall(mistake.unwrap_or_else(in_claps_words))
}

/// Clap suggests the nearest spelling, which for these is not what was meant.
fn usual_mistake(error: &clap::Error, words: &[OsString]) -> Option<String> {
    let (word, command) =
        (error.get(ContextKind::InvalidArg)?.to_string(), words.get(1)?.clone().into_string().ok()?);
    if error.kind() == ErrorKind::ArgumentConflict {
        let options = format!("{word} {}", error.get(ContextKind::PriorArg)?);
        let is_about_cells =
            options.contains("PATTERN") && (options.contains("--seed") || options.contains("--density"));
        return is_about_cells
            .then(|| "--seed and --density are for random cells; give --random WxH, and no pattern".into());
    }
    let advice = match (&command[..], &word[..]) {
        _ if error.kind() != ErrorKind::UnknownArgument => return None,
        ("explore", "--rule") => "write `life explore RULE`",
        ("census" | "explore", "--runs" | "-n") => "give the number of soups as --soups N",
        ("search", "--speed" | "--velocity" | "-v") => "for 2c/5, write --period 5 --move 2,0",
        ("search", "--height") => "give a box as --size WxH",
        ("search", _) if !word.starts_with('-') => {
            "put --parent or --template before it; `life find` looks in a pattern"
        }
        (_, "--compare") => "write `life check OUTPUT --start PATTERN -n N`",
        (_, "--keep-states") => "History and Super rules always keep their marks",
        ("check", "--noise" | "--synchrony") => {
            "pictures cannot be checked under chance, since each program has draws of its own"
        }
        ("check", "--random" | "--seed") => {
            "save the start with `life run --random WxH --seed S -o start.rle`, and give --start start.rle"
        }
        (file, "--noise" | "--synchrony" | "--seed")
            if !Command::has_subcommand(file) && !file.starts_with('-') =>
        {
            "for chance, write `life run FILE -n N`"
        }
        ("sweep", "--soups") => "give the number of grids as --runs N",
        ("convert", "-o" | "--output") => "write `life convert IN OUT`",
        (_, "--gens" | "--steps" | "--iterations") => "give the number of generations as -n N",
        (_, "--torus" | "--wrap") => "for a torus, give --size WxH --edges wrap",
        (_, "--width" | "--height") => "give a size as --size WxH, or --random WxH",
        ("run" | "identify" | "render", _) if word.parse::<Integer>().is_ok() => {
            "put -n before a number of generations"
        }
        ("render", _) if !word.starts_with('-') => "put -o before the name of the picture",
        _ => return None,
    };
    Some(format!("unexpected argument '{word}'; {advice}"))
}

/// Any first word but a command is taken for a file, so clap's own message can miss the real mistake.
fn short_form_mistake(error: &clap::Error, words: &[OsString]) -> Option<String> {
    let word = words.get(1)?.clone().into_string().ok()?;
    if word == "help" || Command::has_subcommand(&word) {
        return None;
    }
    let is_option = word.starts_with('-') && word != "-";
    if !is_option && word != "-" && !Path::new(&word).exists() {
        return unknown_command(&word);
    }
    let missing = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if error.kind() == ErrorKind::MissingRequiredArgument && missing.contains("<N>") {
        let example = format!("life {} 100", word.escape_debug());
        return (!is_option).then(|| format!("the number of generations is missing; try `{example}`"));
    }
    let with_run = ["life".into(), "run".into()].into_iter().chain(words[1..].iter().cloned());
    let advice = "these options belong to `life run`; put `run` first";
    Arguments::try_parse_from(with_run).is_ok().then(|| advice.into())
}

fn unknown_command(word: &str) -> Option<String> {
    let definition = Arguments::command();
    let names: Vec<&str> = definition.get_subcommands().map(clap::Command::get_name).collect();
    let likeness = |name: &&str| strsim::normalized_damerau_levenshtein(name, &word.to_lowercase());
    let closest = names.iter().max_by(|left, right| likeness(left).total_cmp(&likeness(right)))?;
    let advice = match Classic::named(word) {
        Some(classic) => format!("did you mean `life run {}`?", classic.name()),
        None if likeness(closest) > 0.6 => format!("did you mean `life {closest}`?"),
        None => format!("write `life FILE N`, or choose a command from {}", names.join(", ")),
    };
    Some(format!("'{}' is neither a file nor a command; {advice}", word.escape_debug()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        definition().debug_assert();
    }

    #[test]
    fn the_first_help_names_every_command() {
        let help = definition().render_help().to_string();
        let (_, commands) = help.split_once("Usage:").unwrap();
        for command in Arguments::command().get_subcommands() {
            assert!(commands.split([' ', ',', '\n']).any(|word| word == command.get_name()), "{help}");
        }
    }

    /// Clap prints `{n}` as the end of a line, and wraps a long example into what looks like two.
    #[test]
    fn no_help_is_broken_across_lines() {
        for command in definition().get_subcommands() {
            let opening = command.get_before_help().unwrap().to_string();
            assert!(opening.lines().all(|line| line.len() <= 100), "{opening}");
            let mut options = command.get_arguments().filter_map(clap::Arg::get_help);
            assert!(options.all(|help| !help.to_string().contains("{n}")), "{}", command.get_name());
        }
    }

    #[test]
    fn each_help_opens_with_examples_that_are_sound() {
        let definition = definition();
        for command in [&definition].into_iter().chain(definition.get_subcommands()) {
            let opening = command.get_before_help().map(ToString::to_string).unwrap_or_default();
            assert_eq!(opening.lines().nth(2), Some("Examples:"), "{}", command.get_name());
            for example in opening.lines().filter_map(|line| line.strip_prefix("  life ")) {
                let call = example.split("  ").next().unwrap().split(['|', '>']).next().unwrap();
                let parsed = Arguments::try_parse_from(["life"].into_iter().chain(call.split_whitespace()));
                assert!(parsed.err().is_none_or(|error| error.kind() == ErrorKind::DisplayHelp), "{call}");
            }
        }
    }
}
