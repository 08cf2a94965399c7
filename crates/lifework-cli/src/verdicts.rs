//! What `life check` says of other programs and their outputs.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use lifework::{Checker, Diagnosis, Integer, Verdict};
use serde_json::Value;

use crate::sink::as_file;
use crate::table::{Cell, Style, Table, write_object};
use crate::{hints, messages};

const FIELDS: &[&str] = &["file", "verdict", "first_wrong", "right_up_to", "cause", "explanation"];
/// JSON has room for all that is known.
const MORE_FIELDS: &[&str] = &["causes", "details"];
/// A table's first column is as wide as the longest path in it.
const LONGEST_HEADING: u64 = 8192;

/// One output or program, and what was found in it.
pub struct Checked {
    pub path: PathBuf,
    pub diagnosis: Diagnosis,
}

impl Checked {
    pub fn new(checker: &Checker, path: &Path) -> Result<Self> {
        let diagnosis = match as_file(path) {
            Some(file) => checker.open(file),
            None => {
                if io::stdin().is_terminal() {
                    messages::say(
                        "reading pictures from the keyboard; to check a program, write `PROGRAM | life ...`",
                    );
                }
                checker.read(io::stdin().lock())
            }
        };
        Ok(Self { path: path.into(), diagnosis: diagnosis.with_context(|| name(path))? })
    }

    pub fn verdict(&self) -> Verdict {
        self.diagnosis.verdict()
    }

    fn headline(&self) -> String {
        let verb = if self.verdict() == Verdict::Failed { "has" } else { "is" };
        format!("{} {verb} {}: {}", name(&self.path), self.verdict(), self.diagnosis.summary())
    }

    fn explanation(&self) -> String {
        hints::followed_by(self.diagnosis.summary().into(), self.diagnosis.hints())
    }

    fn details(&self) -> String {
        match &hints::options(self.diagnosis.hints())[..] {
            [] => self.diagnosis.details().into(),
            options => format!("{}See {}.\n", self.diagnosis.details(), options.join(", ")),
        }
    }

    pub fn explain(&self, out: &mut impl Write) -> io::Result<()> {
        let details = self.details();
        write!(out, "{}\n{}{details}", self.headline(), if details.is_empty() { "" } else { "\n" })
    }

    /// The values of [`FIELDS`].
    fn fields(&self) -> [Cell; 6] {
        let generation =
            |generation: Option<&Integer>| generation.cloned().map_or(Cell::Json(Value::Null), Cell::Whole);
        [
            Cell::Json(self.path.to_string_lossy().into()),
            Cell::Json(self.verdict().to_string().into()),
            generation(self.diagnosis.first_wrong()),
            generation(self.diagnosis.right_up_to()),
            Cell::Json(self.diagnosis.cause().map(|cause| cause.to_string()).into()),
            Cell::Json(self.explanation().into()),
        ]
    }
}

/// A file's name as a person would give it, and safe to show on one line.
fn name(path: &Path) -> String {
    let name = as_file(path).map_or("standard input".into(), |path| messages::plain(&path.to_string_lossy()));
    name.replace('\n', "\\n")
}

pub fn write_table(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    let mut table =
        Table::new(Style::Text, &["file", "verdict", "first wrong", "right up to", "why"], &mut *out);
    for result in results {
        let [_, verdict, first_wrong, right_up_to, ..] = result.fields();
        let [file, why] =
            [name(&result.path).as_str(), &result.explanation()].map(|text| Cell::Json(text.into()));
        table.cells([file, verdict, first_wrong, right_up_to, why])?;
    }
    table.finish()?;
    let right = results.iter().filter(|result| result.verdict() == Verdict::Right).count();
    let hint =
        if right < results.len() { " For the details, check one alone, or use --feedback." } else { "" };
    writeln!(out, "\n{right} of {} are right.{hint}", results.len())
}

pub fn write_csv(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new(Style::Csv, FIELDS, out);
    results.iter().try_for_each(|result| table.cells(result.fields()))?;
    table.finish().map(drop)
}

pub fn write_json(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    for result in results {
        let causes = Vec::from_iter(result.diagnosis.causes().iter().map(ToString::to_string));
        let more = [Value::from(causes), result.diagnosis.details().into()].map(Cell::Json);
        write_object(&[FIELDS, MORE_FIELDS].concat(), result.fields().into_iter().chain(more), &mut *out)?;
        writeln!(out)?;
    }
    Ok(())
}

/// Whether a file starts as the table, the CSV or the JSON above does.
pub fn are_in(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| {
        match path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")) {
            true => GzDecoder::new(file).take(LONGEST_HEADING).read_to_end(&mut start),
            false => file.take(LONGEST_HEADING).read_to_end(&mut start),
        }
    });
    let start = String::from_utf8_lossy(&start);
    let mut words = start.split([' ', ',']).filter(|word| !word.is_empty());
    read.is_ok()
        && (start.starts_with(r#"{"file":"#)
            || [words.next(), words.next()] == [Some("file"), Some("verdict")])
}
