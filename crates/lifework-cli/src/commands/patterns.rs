//! `life patterns`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use lifework::Classic;
use serde_json::json;

use crate::arguments::HELP_TEMPLATE;

const OPENING: &str = "\
List the built-in patterns

Examples:
  life patterns
  life run pulsar --size 20x20 --every 1   watch one
  life convert acorn acorn.rle             save one";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Patterns {
    /// A table for a person, or an array of objects for a program
    #[arg(long, value_name = "F", value_enum, default_value_t, ignore_case = true)]
    format: Listing,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum Listing {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}

impl Patterns {
    pub fn execute(self) -> Result<()> {
        let listing = match self.format {
            Listing::Text => table(),
            Listing::Json => json_array(),
        };
        Ok(writeln!(io::stdout(), "{listing}")?)
    }
}

fn table() -> String {
    let mut rows = vec![["Name", "Kind", "About", "Found by"].map(String::from)];
    rows.extend(Classic::all().iter().map(|classic| {
        let year = classic.year().map(|year| format!(", {year}")).unwrap_or_default();
        let found = classic.finder().map(|finder| format!("{finder}{year}")).unwrap_or_default();
        [classic.name().into(), classic.kind().to_string(), classic.description().into(), found]
    }));
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &[String; 4]| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn json_array() -> String {
    let object = |classic: &Classic| {
        json!({
            "name": classic.name(),
            "title": classic.title(),
            "kind": classic.kind().to_string(),
            "description": classic.description(),
            "finder": classic.finder(),
            "year": classic.year(),
        })
    };
    format!("{:#}", Classic::all().iter().map(object).collect::<serde_json::Value>())
}
