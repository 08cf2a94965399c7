//! `life identify`

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use lifework::{Fate, Identity};
use serde_json::Value;

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions, values};
use crate::progress::Status;
use crate::table::{ReportOptions, Style, Table};

const OPENING: &str = "\
Say what a pattern becomes, and when

Examples:
  life identify r-pentomino
  life identify ship.rle --format json
  life identify -                                paste a pattern, or a whole forum post
  life identify --random 50x50 --seed 1          on a torus, until it recurs
  life identify slow.rle -n 1e8                  look for longer";

const USUAL_LIMIT: u64 = 1_000_000;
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

    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    world: WorldOptions,
}

impl Identify {
    pub fn execute(self) -> Result<()> {
        let (style, mut out) = self.report.open()?;
        let world = self.source.load(&self.world, None)?;
        let identity = world.identify_with(self.generations, progress())?;
        let mut object: Value = serde_json::from_str(&identity.to_json())?;
        if let Some(seed) = world.seed() {
            object["seed"] = seed.into();
        }
        match style {
            Style::Text => describe(&identity, self.generations, &mut out)?,
            Style::Json => writeln!(out, "{object}")?,
            Style::Csv => {
                let mut table = Table::new(style, COLUMNS, &mut out);
                table.row(COLUMNS.iter().map(|&column| object[column].clone()))?;
                table.finish()?;
            }
        }
        out.finish()
    }
}

/// Shows how many generations a search has examined.
pub fn progress() -> impl FnMut(u64) -> bool {
    let mut status = Status::new();
    move |done| status.show(format_args!("looking for an end, generation {done}"))
}

fn describe(identity: &Identity, limit: Option<u64>, out: &mut impl Write) -> io::Result<()> {
    let (generations, fate) = (identity.generations(), identity.fate());
    let meaning = match fate {
        Fate::Ash => ": separate objects, some moving, which can never meet again".into(),
        Fate::Grows => format!(
            ": {} cells more each period, for the last {} periods. That is evidence, not proof",
            identity.growth().unwrap_or_default(),
            identity.growth_periods().unwrap_or_default()
        ),
        Fate::Unknown if limit.is_some_and(|limit| generations < limit) => {
            ": it has too many cells to follow".into()
        }
        Fate::Unknown if limit.is_some() => {
            format!(" after {generations} generations; raise -n to look for longer")
        }
        Fate::Unknown if generations < USUAL_LIMIT => format!(
            " after {generations} generations, by when the pattern had grown too large to follow quickly, or was \
             rising and falling like a replicator; give -n to go on"
        ),
        Fate::Unknown => format!(" after {generations} generations; give -n to look for longer"),
        _ => String::new(),
    };
    let of_what = match fate {
        Fate::Ash => " (of the population)",
        Fate::Grows => " (of the growth)",
        _ => "",
    };
    let speed = identity.speed().zip(identity.displacement());
    let lines = [
        ("Fate", Some(format!("{fate}{meaning}"))),
        ("Lifespan", identity.lifespan().map(|lifespan| lifespan.to_string())),
        ("Population", identity.population().map(|population| population.to_string())),
        ("Period", identity.period().map(|period| format!("{period}{of_what}"))),
        ("Speed", speed.map(|(speed, (dx, dy))| format!("{speed}, by ({dx}, {dy}) a period"))),
        ("apgcode", identity.apgcode().map(shortened)),
    ];
    for (label, value) in lines {
        value.map_or(Ok(()), |value| writeln!(out, "{label:<12}{value}"))?;
    }
    let Some(kinds) = identity.objects().filter(|kinds| !kinds.is_empty()) else { return Ok(()) };
    writeln!(out)?;
    let mut table = Table::new(Style::Text, &["count", "name", "apgcode"], out);
    for kind in kinds {
        table.row([kind.count().into(), kind.name().unwrap_or_default().into(), kind.apgcode().into()])?;
    }
    table.finish().map(drop)
}

fn shortened(apgcode: &str) -> String {
    const LONGEST_SHOWN: usize = 1300;
    match apgcode.len() {
        ..=LONGEST_SHOWN => apgcode.into(),
        length => format!("{}... ({length} characters; --format json has them all)", &apgcode[..40]),
    }
}
