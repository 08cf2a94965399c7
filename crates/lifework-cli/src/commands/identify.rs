//! `life identify`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, ValueHint};

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions, values};
use crate::infobox;
use crate::overwriting::spare_inputs;
use crate::progress::Status;
use crate::table::{ReportOptions, Style, Table};

const OPENING: &str = "\
Say what a pattern becomes, and when

Examples:
  life identify r-pentomino
  life identify ship.rle --format json
  life identify acorn --places                   where each object ends up
  life identify -                                paste a pattern, or a whole forum post
  life identify --random 50x50 --seed 1          on a torus, until it recurs
  life identify slow.rle -n 1e8                  look for longer";

const COLUMNS: &[&str] = &["fate", "lifespan", "period", "population", "speed", "apgcode"];

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Identify {
    /// Give up after this many generations [default: 1,000,000, or on an infinite grid when the
    /// populations add up to 10^10, or rise and fall like a replicator's]
    #[arg(short = 'n', long, value_name = "N", value_parser = values::limit, allow_hyphen_values = true)]
    generations: Option<u64>,

    #[command(flatten)]
    source: Source,

    /// List each object with the top left corner of its box; CSV is then only that list
    #[arg(long, help_heading = "Output")]
    places: bool,

    /// For a person, for a program, or only the apgcode [default: by the extension of -o, else text]
    #[arg(long, value_name = "F", value_enum, ignore_case = true, help_heading = "Output")]
    format: Option<Answer>,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    output: Option<PathBuf>,

    #[command(flatten)]
    world: WorldOptions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Answer {
    #[value(aliases = ["table", "summary", "txt"])]
    Text,
    Csv,
    Json,
    Apgcode,
}

impl Identify {
    pub fn execute(self) -> Result<()> {
        let style = self.format.map(|format| match format {
            Answer::Text | Answer::Apgcode => Style::Text,
            Answer::Csv => Style::Csv,
            Answer::Json => Style::Json,
        });
        spare_inputs(self.output.as_deref(), self.source.inputs(&self.world))?;
        let (style, mut out) = ReportOptions::new(style, self.output).open()?;
        let world = self.source.load(&self.world, None)?;
        let identity = match self.places {
            true => world.identify_places(self.generations, progress())?,
            false => world.identify_with(self.generations, progress())?,
        };
        match style {
            _ if self.format == Some(Answer::Apgcode) => {
                let (fate, rule) = (identity.fate(), world.rule());
                let cause = format!("this pattern, whose fate is '{fate}', has no apgcode under {rule}");
                let refusal = cause + "; drop --format to see more";
                writeln!(out, "{}", identity.apgcode().context(refusal)?)?;
            }
            Style::Text => infobox::describe(&identity, self.generations, self.places, &mut out)?,
            Style::Csv if self.places => {
                infobox::list_places(identity.places().context(infobox::NO_PLACES)?.1, style, &mut out)?
            }
            Style::Json => writeln!(out, "{}", identity.to_json())?,
            Style::Csv => {
                let mut table = Table::new(style, COLUMNS, &mut out);
                table.row([
                    identity.fate().to_string().into(),
                    identity.lifespan().into(),
                    identity.period().into(),
                    identity.population().into(),
                    identity.speed().into(),
                    identity.apgcode().into(),
                ])?;
                table.finish()?;
            }
        }
        out.finish()
    }
}

/// Shows how many generations a search has examined.
pub fn progress() -> impl FnMut(u64) -> bool {
    let mut status = Status::default();
    move |done| status.show(|| format!("looking for an end, generation {done}"))
}
