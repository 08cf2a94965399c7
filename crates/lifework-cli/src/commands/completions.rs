//! `life completions SHELL`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::arguments::{Arguments, HELP_TEMPLATE};

const OPENING: &str = "\
Print a script that completes `life` commands in a shell

Examples:
  source <(life completions bash)
  life completions fish > ~/.config/fish/completions/life.fish";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<()> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "life", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
