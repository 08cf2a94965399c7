//! `life find`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, ValueHint};
use lifework::{Integer, Needle, Pattern, World};

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions, values};
use crate::messages::WrongCall;
use crate::output::Destination;
use crate::overwriting::spare_inputs;
use crate::progress::Status;
use crate::table::{Cell, ReportOptions, Style, Table};
use crate::{formats, long_work, sink};

const OPENING: &str = "\
Find, remove or replace one pattern in another

Examples:
  life find block gosper-gun                       where it stands alone, with dead cells around it
  life find glider r-pentomino -n 1103 --any-orientation --any-phase
  life find glider ash.rle --any-orientation --any-phase --remove -o calm.rle
  life find eater circuit.mc --any-orientation --replace other.rle -o new.mc";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Find {
    /// What to look for: a pattern file, a built-in name or an apgcode
    #[arg(value_hint = ValueHint::FilePath)]
    needle: PathBuf,

    /// Generations to advance the pattern by first
    #[arg(short = 'n', long, value_name = "N", value_parser = values::generations, allow_hyphen_values = true)]
    generations: Option<Integer>,

    /// Also turned and reflected
    #[arg(long)]
    any_orientation: bool,

    /// Also in each of its later phases
    #[arg(long)]
    any_phase: bool,

    /// Write the pattern without the matches
    #[arg(long, conflicts_with = "replace")]
    remove: bool,

    /// Write the pattern with this in place of each match. Its box starts where the needle's does, and it is
    /// advanced and transformed with the needle
    #[arg(long, value_name = "OTHER", value_hint = ValueHint::FilePath)]
    replace: Option<PathBuf>,

    /// text, csv or json; for a new pattern, any that `life convert` writes [default: by the extension of -o,
    /// else text or rle]
    #[arg(long, value_name = "F")]
    format: Option<String>,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    world: WorldOptions,
}

impl Find {
    pub fn execute(self) -> Result<()> {
        let parts = self.replace.iter().chain([&self.needle]).map(PathBuf::as_path);
        spare_inputs(self.output.as_deref(), self.source.inputs(&self.world).chain(parts))?;
        if self.remove || self.replace.is_some() { self.rewrite() } else { self.list() }
    }

    fn list(&self) -> Result<()> {
        let advice = "matches are listed as text, csv or json; for a pattern, give --remove or --replace";
        let style = self.format.as_deref().map(|name| Style::from_str(name, true)).transpose();
        let style = style.map_err(|_| WrongCall::new(advice))?;
        let (style, mut out) = ReportOptions::new(style, self.output.clone()).open()?;
        let (mut world, needle) = self.load()?;
        self.advance(&mut world)?;
        let matches = world.find_with(&needle, progress())?;
        let mut table = Table::new(style, &["x", "y", "transform", "phase"], &mut out);
        for found in matches {
            let [transform, phase] = [found.transform.to_string().into(), found.phase.into()].map(Cell::Json);
            table.cells([Cell::Whole(found.x), Cell::Whole(found.y), transform, phase])?;
        }
        table.finish()?;
        out.finish()
    }

    fn rewrite(&self) -> Result<()> {
        let file = self.output.as_deref().and_then(sink::as_file);
        let named = self.format.as_deref().map(str::parse).transpose();
        let named = named.map_err(|error: lifework::Error| WrongCall(error.to_string()))?;
        let format = formats::asked_for_cells(named, file)?;
        let destination = Destination::open(file, Some(format), self.format.is_some())?;
        let (mut world, needle) = self.load()?;
        let mut other = Pattern::default();
        if let Some(name) = &self.replace {
            other = self.world.load_part(name, true)?;
            share_rule(&mut world, &other, name)?;
        }
        destination.check(&world, &self.source, &self.world)?;
        self.advance(&mut world)?;
        world.replace_with(&needle, &other, progress())?;
        destination.write_copy(&world)
    }

    fn load(&self) -> Result<(World, Needle)> {
        let mut world = self.source.load(&self.world, None)?;
        let needle = Needle::new(self.world.load_part(&self.needle, true)?);
        share_rule(&mut world, needle.pattern(), &self.needle)?;
        Ok((world, needle.any_orientation(self.any_orientation).any_phase(self.any_phase)))
    }

    fn advance(&self, world: &mut World) -> Result<()> {
        long_work::advance(world, self.generations.clone().unwrap_or_default())
    }
}

/// Settles the rule before the world is advanced under it.
fn share_rule(world: &mut World, part: &Pattern, name: &Path) -> Result<()> {
    world.take_common_rule(part).with_context(|| name.display().to_string())
}

fn progress() -> impl FnMut() -> bool {
    let mut status = Status::default();
    move || status.show(|| "searching".into())
}
