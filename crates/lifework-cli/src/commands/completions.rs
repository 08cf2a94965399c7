//! `life completions SHELL`

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::arguments::HELP_TEMPLATE;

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
    pub fn execute(self, mut definition: clap::Command) -> Result<()> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "life", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
