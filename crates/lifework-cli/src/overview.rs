//! The page of `life --help`, which groups the commands by who needs them.

use std::fmt::Write;

const OPENING: &str = "\
Conway's Game of Life, fast and exact

Examples:
  life samples/garden 100                    a file's grid, 100 generations on
  life run --random 80x40 --every 1 -n 100   a random torus, as it evolves
  life check --run life.c                    is your program right?";

const GROUPS: [(&str, &[&str]); 3] = [
    ("For students and teachers:", &["run", "check", "view", "render", "patterns"]),
    ("For physicists:", &["sweep", "census"]),
    ("For hobbyists:", &["identify", "find", "explore", "search", "rules", "convert"]),
];

/// Gives `life` its page of help. The page leaves out the options of `life FILE N`, which are those of
/// `life run`, so that it fits one screen.
pub fn describe(life: clap::Command) -> clap::Command {
    let (heading, word) = (life.get_styles().get_header(), life.get_styles().get_literal());
    let mut page = String::from("{before-help}{usage-heading} {usage}. Each has its --help.\n");
    for (audience, names) in GROUPS {
        let _ = writeln!(page, "{heading}{audience}{heading:#}");
        for &name in names {
            let about = life.find_subcommand(name).and_then(clap::Command::get_about);
            let _ = writeln!(page, "  {word}{name:10}{word:#}{}", about.expect("each command is described"));
        }
    }
    let _ = write!(page, "{heading}For your shell:{heading:#} {word}completions{word:#}, {word}man{word:#}");
    life.before_help(OPENING).help_template(page)
}
