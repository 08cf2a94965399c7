//! Rows of figures, as a table for a person, as CSV or as JSON.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum, ValueHint};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::formats;
use crate::messages::{self, WrongCall};
use crate::sink::{Sink, as_file};

/// A table's columns are as wide as its first rows need, so that the rest need not be held.
const ROWS_MEASURED: usize = 10_000;
const SIGNIFICANT_DIGITS: i32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Style {
    #[value(aliases = ["table", "summary", "txt"])]
    Text,
    Csv,
    Json,
}

impl Style {
    /// The style that a file's extension names, or `usual` if it has none.
    pub fn of_file(path: &Path, usual: Self) -> Result<Self> {
        let Some(extension) = formats::extension(path) else { return Ok(usual) };
        let refusal = |_| WrongCall(format!("{}: end the name with .csv, .json or .txt", path.display()));
        Ok(Self::from_str(&extension, true).map_err(refusal)?)
    }
}

/// Where a command's findings go.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    /// For a person or for a program [default: by the extension of -o, else text]
    #[arg(long, value_name = "F", value_enum, ignore_case = true)]
    format: Option<Style>,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

impl ReportOptions {
    /// The options of a command that has formats of its own beside these styles.
    pub fn new(format: Option<Style>, output: Option<PathBuf>) -> Self {
        Self { format, output }
    }

    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().and_then(as_file)
    }

    pub fn open(&self) -> Result<(Style, Sink)> {
        let of_file = || self.file().map_or(Ok(Style::Text), |path| Style::of_file(path, Style::Text));
        Ok((self.format.map_or_else(of_file, Ok)?, Sink::open(self.file())?))
    }
}

/// An entry of a row.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell {
    Json(Value),
    /// A number of any size, which a [`Value`] cannot hold.
    Whole(lifework::Integer),
}

impl Cell {
    /// The cell's text for CSV or a table, where `spell` is for all but whole numbers.
    fn text(&self, spell: fn(&Value) -> String) -> String {
        match self {
            Self::Json(value) => spell(value),
            Self::Whole(number) => number.to_string(),
        }
    }
}

/// Writes a row as one JSON object, with no line end.
pub fn write_object(
    columns: &[&str],
    cells: impl IntoIterator<Item = Cell>,
    out: impl Write,
) -> io::Result<()> {
    Ok(serde_json::Serializer::new(out).collect_map(columns.iter().zip(cells))?)
}

pub struct Table<W: Write> {
    style: Style,
    columns: &'static [&'static str],
    out: BufWriter<W>,
    rows: u64,
    /// The rows of text that wait for the widths of the columns.
    held: Vec<Vec<String>>,
    /// Each column's width, and whether it holds words.
    layout: Vec<(usize, bool)>,
}

impl<W: Write> Table<W> {
    pub fn new(style: Style, columns: &'static [&'static str], out: W) -> Self {
        let layout = vec![(0, false); columns.len()];
        Self { style, columns, out: BufWriter::new(out), rows: 0, held: Vec::new(), layout }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Value>) -> io::Result<()> {
        self.cells(cells.into_iter().map(Cell::Json))
    }

    /// Like [`row`](Self::row), for a row with whole numbers of any size.
    pub fn cells(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        if self.rows == 0 {
            self.heading()?;
        }
        self.rows += 1;
        match self.style {
            Style::Csv => self.csv_line(cells.into_iter().map(|cell| cell.text(spelled))),
            Style::Json => {
                // The rows come one at a time and each has a line, so the array around them is framed here.
                self.out.write_all(if self.rows == 1 { b"\n" } else { b",\n" })?;
                write_object(self.columns, cells, &mut self.out)
            }
            Style::Text => {
                let cells = cells.into_iter().zip(self.columns).zip(&mut self.layout);
                let shown = cells.map(|((cell, &column), (_, is_words))| {
                    *is_words |= matches!(cell, Cell::Json(Value::String(_)));
                    // These columns are what was asked for, and no measurement.
                    let is_exact = ["density", "synchrony", "noise"].contains(&column);
                    cell.text(if is_exact { spelled } else { rounded })
                });
                self.held.push(shown.collect());
                if self.held.len() < ROWS_MEASURED { Ok(()) } else { self.write_held() }
            }
        }
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.rows == 0 {
            self.heading()?;
        }
        match self.style {
            Style::Csv => {}
            Style::Json => writeln!(self.out, "\n]")?,
            Style::Text => self.write_held()?,
        }
        self.out.into_inner().map_err(|error| error.into_error())
    }

    fn heading(&mut self) -> io::Result<()> {
        let names = self.columns.iter().map(|&name| name.to_owned());
        match self.style {
            Style::Csv => return self.csv_line(names),
            Style::Json => return write!(self.out, "["),
            Style::Text => self.held.push(names.collect()),
        }
        Ok(())
    }

    fn csv_line(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        let mut line = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        line.write_record(cells)?;
        self.out.write_all(&line.into_inner().map_err(|error| error.into_error())?)
    }

    fn write_held(&mut self) -> io::Result<()> {
        for row in &self.held {
            for (cell, (width, _)) in row.iter().zip(&mut self.layout) {
                *width = cell.chars().count().max(*width);
            }
        }
        for row in self.held.drain(..) {
            let padded = row.iter().zip(&self.layout).map(|(cell, &(width, is_words))| match is_words {
                true => format!("{cell:<width$}  "),
                false => format!("{cell:>width$}  "),
            });
            writeln!(self.out, "{}", padded.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

/// A value spelled exactly, with no exponent. Text that a spreadsheet would take for a formula gets a quote
/// mark.
fn spelled(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) if text.starts_with(['=', '+', '-', '@']) => {
            format!("'{}", messages::plain(text))
        }
        Value::String(text) => messages::plain(text),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

fn rounded(cell: &Value) -> String {
    match (cell, cell.as_f64()) {
        (Value::Null, _) => "-".into(),
        (Value::String(text), _) => text.clone(),
        (_, Some(number)) if cell.is_f64() && number != 0.0 => {
            let decimals = (SIGNIFICANT_DIGITS - 1 - number.abs().log10().floor() as i32).max(0) as usize;
            format!("{number:.decimals$}")
        }
        _ => spelled(cell),
    }
}
