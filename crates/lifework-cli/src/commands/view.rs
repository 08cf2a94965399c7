//! `life view`.

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use clap::Args;

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions};
use crate::messages::WrongCall;
use crate::view::{self, App, Preferences};

const OPENING: &str = "\
Watch and edit in the terminal; ? lists the keys

Examples:
  life view                     a random torus that fills the window
  life view gosper-gun
  life view gemini.mc.gz
  life view --reseed            a screensaver";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct View {
    /// Start a new soup whenever the old one settles
    #[arg(long, conflicts_with = "pattern")]
    reseed: bool,

    /// Start paused
    #[arg(long)]
    paused: bool,

    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    world: WorldOptions,
}

impl View {
    pub fn execute(self) -> Result<()> {
        if !io::stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            bail!("`life view` needs a terminal; to print each generation instead, use `life run --every 1`");
        }
        let window = view::window_size()?;
        let size = self.world.size().unwrap_or_else(|| App::cells_filling(window));
        let source = if self.world.places_patterns() { self.source } else { self.source.or_random(size) };
        let world = source.load(&self.world, None)?;
        if self.reseed && world.grid().extent().is_none() {
            bail!(WrongCall::new("--reseed needs a bounded grid; leave out --edges none"));
        }
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let preferences = Preferences {
            is_ascii: self.ascii,
            has_colour,
            reseeds: self.reseed,
            density: source.density(),
            loader: self.world.rule_finder(),
        };
        view::run(App::new(world, preferences, window, !self.paused)?)
    }
}
