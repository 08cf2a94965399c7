//! `life check`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, ValueHint};
use lifework::{Checker, Integer, Verdict};

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions, values};
use crate::messages::{self, Reported, WrongCall};
use crate::overwriting::spare_inputs;
use crate::progress::{Count, Gauge, Status};
use crate::sink::{as_file, is_one_file};
use crate::table::{ReportOptions, Style};
use crate::verdicts::{self, Checked};

const OPENING: &str = "\
Say whether another program's output is right and, if not, why

Examples:
  life check mine.txt --start samples/garden -n 100      the last generation, or each one up to it
  life check mine.txt                                    a program that makes its own random torus
  life check - -n 50                                     the same from a pipe, even if it never ends
  life check outputs --start samples/garden -n 100 --strict -o marks.csv";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
#[command(mut_arg("size", |size| size.help("The size of the grid [default: the start's, or the first picture's]")))]
#[command(mut_arg("input_format", |format| format.requires("start")))]
#[command(group = ArgGroup::new("starts").args(["start", "place"]).multiple(true))]
#[command(mut_arg("member", |member| member.requires("start")))]
pub struct Check {
    /// What each program printed: a file, a folder of them, or - for a pipe
    #[arg(required = true, value_name = "OUTPUT", value_hint = ValueHint::AnyPath)]
    outputs: Vec<PathBuf>,

    /// The world at generation 0: a pattern file or a built-in name [default: the first picture, on a torus]
    #[arg(long, value_name = "PATTERN", value_hint = ValueHint::FilePath)]
    start: Option<PathBuf>,

    /// The last generation [default: as many as there are pictures]
    #[arg(short = 'n', long, value_name = "N", value_parser = values::generations, allow_hyphen_values = true)]
    generations: Option<Integer>,

    /// Also demand the exact bytes that `life FILE N` prints
    #[arg(long, requires_all = ["starts", "generations"])]
    strict: bool,

    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    world: WorldOptions,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        if self.outputs.iter().chain(&self.start).filter(|path| as_file(path).is_none()).count() > 1 {
            bail!(WrongCall::new(
                "standard input can be read only once; give - for one thing, and files for the rest"
            ));
        }
        let is_report = |path: &PathBuf| self.report.file().is_some_and(|report| is_one_file(report, path));
        let mut paths = self.outputs.iter().map(|path| files_of(path)).collect::<Result<Vec<_>>>()?.concat();
        // A folder may hold the report of an earlier marking.
        paths.retain(|path| !(is_report(path) && verdicts::are_in(path)));
        let inputs = paths.iter().chain(&self.outputs).chain(&self.start).map(PathBuf::as_path);
        spare_inputs(self.report.file(), inputs.chain(self.world.inputs()))?;
        let (style, out) = self.report.open()?;
        let (checker, mut status, mut results) = (self.checker()?, Status::default(), Vec::new());
        let mut count = Count::new(paths.len() as u64, "outputs");
        for path in &paths {
            status.show(|| count.describe(&results.len().into()));
            results.push(Checked::new(&checker, path)?);
        }
        drop(status);
        if results.len() > 1 && results.iter().any(Checked::leaves_edges_untested) {
            messages::warn(
                "this start and -n do not test every edge; check a later generation, or a fuller start",
            );
        }

        let mut out = out.outlasting_reader(true);
        match (style, &results[..]) {
            (Style::Text, [only]) if paths == self.outputs => only.explain(&mut out)?,
            (Style::Text, _) => verdicts::write_table(&results, &mut out)?,
            (Style::Csv, _) => verdicts::write_csv(&results, &mut out)?,
            (Style::Json, _) => verdicts::write_json(&results, &mut out)?,
        }
        out.finish()?;
        ensure!(results.iter().all(|result| result.verdict() == Verdict::Right), Reported);
        Ok(())
    }

    fn checker(&self) -> Result<Checker> {
        let checker = match &self.start {
            Some(start) => Checker::new(&Source::of_pattern(start.clone()).load(&self.world, None)?)?,
            None if self.world.places_patterns() => {
                Checker::new(&Source::default().load(&self.world, None)?)?
            }
            None => Checker::from_first_picture(self.world.loader()?)?,
        };
        Ok(self.generations.iter().fold(checker.strict(self.strict), Checker::generations))
    }
}

/// The files in a folder, as a shell's `*` would give them, or else the path itself.
fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if as_file(path).is_none_or(|path| !path.is_dir()) {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| path.display().to_string())?;
    let shown = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(shown.map(fs::DirEntry::path));
    files.sort();
    ensure!(!files.is_empty(), "{}: this folder is empty", path.display());
    Ok(files)
}
