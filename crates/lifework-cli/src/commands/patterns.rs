//! `life patterns`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use lifework::Classic;
use serde_json::json;

use crate::arguments::HELP_TEMPLATE;
use crate::table::{Style, Table};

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
        match self.format {
            Listing::Text => Ok(write_table()?),
            Listing::Json => Ok(writeln!(io::stdout(), "{}", json_array())?),
        }
    }
}

fn write_table() -> io::Result<()> {
    let mut table = Table::new(Style::Text, &["Name", "Kind", "About", "Found by"], io::stdout());
    for classic in Classic::all() {
        let year = classic.year().map(|year| format!(", {year}")).unwrap_or_default();
        let found = classic.finder().map(|finder| format!("{finder}{year}")).unwrap_or_default();
        let kind = classic.kind().to_string();
        table.row([classic.name().into(), kind.into(), classic.description().into(), found.into()])?;
    }
    table.finish().map(drop)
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
