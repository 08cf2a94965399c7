//! What `life check` and `--compare` say of another program's output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lifework::{Checker, Diagnosis, Integer, Verdict, World};
use serde_json::Value;

use crate::sink::{Sink, as_file};
use crate::table::{Style, Table, number};
use crate::{hints, messages};

const FIELDS: &[&str] = &["file", "verdict", "first_wrong", "right_up_to", "cause"];

/// One output, and what was found in it.
pub struct Checked {
    path: PathBuf,
    diagnosis: Diagnosis,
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

    /// A right output has details only to say this.
    pub fn leaves_edges_untested(&self) -> bool {
        self.verdict() == Verdict::Right && !self.diagnosis.details().is_empty()
    }

    fn headline(&self) -> String {
        format!("{} is {}: {}", name(&self.path), self.verdict(), self.diagnosis.summary())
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

    /// The values of [`FIELDS`]. A generation past 64 bits is text.
    fn fields(&self) -> [Value; 5] {
        [
            self.path.to_string_lossy().into(),
            self.verdict().to_string().into(),
            self.diagnosis.first_wrong().map(number).into(),
            self.diagnosis.right_up_to().map(number).into(),
            self.diagnosis.cause().map(|cause| cause.to_string()).into(),
        ]
    }
}

/// As a person would call it, and safe to show on one line.
fn name(path: &Path) -> String {
    let name = as_file(path).map_or("standard input".into(), |path| messages::plain(&path.to_string_lossy()));
    name.replace('\n', "\\n")
}

pub fn write_table(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    let mut table =
        Table::new(Style::Text, &["file", "verdict", "first wrong", "right up to", "why"], &mut *out);
    for result in results {
        let [_, verdict, first_wrong, right_up_to, _] = result.fields();
        table.row([
            name(&result.path).into(),
            verdict,
            first_wrong,
            right_up_to,
            result.diagnosis.summary().into(),
        ])?;
    }
    table.finish()?;
    let right = results.iter().filter(|result| result.verdict() == Verdict::Right).count();
    let hint = if right < results.len() { " Check one file alone for the details." } else { "" };
    writeln!(out, "\n{right} of {} are right.{hint}", results.len())
}

pub fn write_csv(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new(Style::Csv, FIELDS, out);
    results.iter().try_for_each(|result| table.row(result.fields()))?;
    table.finish().map(drop)
}

/// The lines are put together here, since a [`Value`] cannot hold a number past 64 bits.
pub fn write_json(results: &[Checked], out: &mut impl Write) -> io::Result<()> {
    for result in results {
        let [file, verdict, _, _, cause] = result.fields();
        let [first_wrong, right_up_to] = [result.diagnosis.first_wrong(), result.diagnosis.right_up_to()]
            .map(|generation| generation.map_or("null".into(), Integer::to_string));
        writeln!(
            out,
            r#"{{"file":{file},"verdict":{verdict},"first_wrong":{first_wrong},"right_up_to":{right_up_to},"cause":{cause}}}"#
        )?;
    }
    Ok(())
}

/// `--compare`, whose explanation is on stdout, and whose failure is an error on stderr.
pub fn compare(start: &World, generations: Integer, path: &Path) -> Result<()> {
    let result = Checked::new(&Checker::new(start)?.generations(generations), path)?;
    let mut out = Sink::open(None)?.outlasting_reader(true);
    match result.verdict() {
        Verdict::Right => writeln!(out, "{}", result.headline())?,
        _ => write!(out, "{}", result.details())?,
    }
    out.finish()?;
    if let Some(generation) = result.diagnosis.first_wrong() {
        bail!("{} differs at generation {generation}", name(path));
    }
    ensure!(result.verdict() == Verdict::Right, result.headline());
    Ok(())
}
