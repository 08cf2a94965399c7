//! `life check`

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, iter};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, ValueHint};
use lifework::internal::is_clutter;
use lifework::{Checker, Exercise, Integer, ProgramChecker, Verdict};

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions, values};
use crate::feedback::Feedback;
use crate::interrupt;
use crate::messages::{self, Reported, WrongCall};
use crate::overwriting::spare_inputs;
use crate::progress::{Count, Gauge, Status};
use crate::sink::{as_file, is_one_file};
use crate::table::{ReportOptions, Style};
use crate::verdicts::{self, Checked};

const OPENING: &str = "\
Say whether another Life program is right and, if not, why

Examples:
  life check --run life.c                            build it, and question it as `PROGRAM FILE N`
  life check --run torus.py --exercise random        a program that makes its own random torus
  life check --run-each submissions -o marks.csv --feedback notes
  life check mine.txt --start samples/trial -n 100   what a program has printed
  life check - -n 50                                 a random torus from a pipe, even an endless one";

const SIZE: &str = "The size of the grid [default: the start's, the exercise's, or the first picture's]";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
#[command(override_usage = "life check [OPTIONS] OUTPUT...\n       life check [OPTIONS] --run PROGRAM...")]
#[command(mut_arg("size", |size| size.help(SIZE)))]
#[command(mut_arg("input_format", |format| format.requires("start")))]
#[command(group = ArgGroup::new("starts").args(["start", "place"]).multiple(true))]
#[command(group = ArgGroup::new("programs").args(["run", "run_each"]).multiple(true))]
#[command(mut_group("programs", |group| group.conflicts_with_all(["outputs", "starts"])))]
#[command(mut_arg("member", |member| member.requires("start")))]
pub struct Check {
    /// What each program printed: a file, a folder of them, or - for a pipe
    #[arg(required_unless_present = "programs", value_name = "OUTPUT", value_hint = ValueHint::AnyPath)]
    outputs: Vec<PathBuf>,

    /// The world at generation 0: a pattern file or a built-in name [default: the first picture, on a torus]
    #[arg(long, value_name = "PATTERN", value_hint = ValueHint::FilePath)]
    start: Option<PathBuf>,

    /// The last generation, counted from the start; with --run, the largest N that is asked for
    /// [default: as many as there are pictures, or 100 with --run]
    #[arg(short = 'n', long, value_name = "N", value_parser = values::generations, allow_hyphen_values = true)]
    generations: Option<Integer>,

    /// Also demand the exact bytes that `life FILE N` prints
    #[arg(long)]
    strict: bool,

    /// Write each explanation to a file of its own in this folder
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    feedback: Option<PathBuf>,

    #[command(flatten)]
    running: Running,

    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    world: WorldOptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Running programs")]
struct Running {
    /// Build, run and judge each: an executable, a .c, .cpp, .py, .java or .rs file, or a folder of one student's
    /// sources
    #[arg(long, value_name = "PROGRAM", num_args = 1.., value_hint = ValueHint::AnyPath)]
    run: Vec<PathBuf>,

    /// The same for each entry of a folder
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    run_each: Vec<PathBuf>,

    /// file: it is called as `PROGRAM FILE N`, on 80x40 grids with dead edges. random: it is called with no
    /// arguments, and prints a random torus and its generations [default: file]
    #[arg(long, value_name = "E", requires = "programs", conflicts_with = "outputs")]
    exercise: Option<Exercise>,

    /// Another way to call it, such as '{program} --grid {file}', with n in braces for the number of
    /// generations. The words go to no shell
    #[arg(long, value_name = "TEMPLATE", requires = "programs", conflicts_with = "outputs")]
    command: Option<String>,

    /// A line to type for a program that asks, filled in as --command is; it can be repeated
    #[arg(long, value_name = "TEXT", requires = "programs", conflicts_with = "outputs")]
    input: Vec<String>,

    /// The time for each call [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, requires = "programs", conflicts_with = "outputs")]
    timeout: Option<Duration>,

    /// Run many programs although this system cannot confine them
    #[arg(long, requires = "programs", conflicts_with = "outputs")]
    unconfined: bool,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let is_running = self.outputs.is_empty();
        let paths = self.paths()?;
        let (named, folders) =
            (if is_running { &self.running.run } else { &self.outputs }, &self.running.run_each);
        let inputs = paths.iter().chain(named).chain(&self.start).map(PathBuf::as_path);
        spare_inputs(self.report.file(), inputs.chain(self.world.inputs()))?;
        let (style, out) = self.report.open()?;
        let feedback =
            self.feedback.as_deref().map(|folder| Feedback::prepare(folder, &paths)).transpose()?;
        // Programs have to be ended, and their folders removed, before this process may end.
        let running = is_running.then(interrupt::postpone_exit);
        let results = if is_running { self.run_programs(&paths) } else { self.check_outputs(&paths) };
        drop(running);
        let results = results?;
        let noted = feedback.map_or(Ok(()), |feedback| feedback.write(&results));

        let mut out = out.outlasting_reader(true);
        match (style, &results[..]) {
            (Style::Text, [only]) if paths == *named && folders.is_empty() => only.explain(&mut out)?,
            (Style::Text, _) => verdicts::write_table(&results, &mut out)?,
            (Style::Csv, _) => verdicts::write_csv(&results, &mut out)?,
            (Style::Json, _) => verdicts::write_json(&results, &mut out)?,
        }
        out.finish()?;
        noted?;
        ensure!(results.iter().all(|result| result.verdict() == Verdict::Right), Reported);
        Ok(())
    }

    /// The outputs or the programs, without what an earlier marking has left among them.
    fn paths(&self) -> Result<Vec<PathBuf>> {
        if self.outputs.iter().chain(&self.start).filter(|path| as_file(path).is_none()).count() > 1 {
            bail!(WrongCall::new(
                "standard input can be read only once; give - for one thing, and files for the rest"
            ));
        }
        if let Some(path) = self.running.run_each.iter().find(|path| !path.is_dir()) {
            bail!("{}: no such folder; for one program, use --run", path.display());
        }
        let listed = self.outputs.iter().chain(&self.running.run_each).map(|path| files_of(path));
        let mut paths =
            iter::once(Ok(self.running.run.clone())).chain(listed).collect::<Result<Vec<_>>>()?.concat();
        let is_report = |path: &PathBuf| self.report.file().is_some_and(|report| is_one_file(report, path));
        let is_feedback = |path: &PathBuf| {
            self.feedback.as_ref().is_some_and(|notes| same_file::is_same_file(notes, path).unwrap_or(false))
        };
        paths.retain(|path| !(is_report(path) && verdicts::are_in(path)));
        paths.retain(|path| !(is_feedback(path) && Feedback::fills(path)));
        Ok(paths)
    }

    fn run_programs(&self, paths: &[PathBuf]) -> Result<Vec<Checked>> {
        let Running { exercise, command, input, timeout, unconfined, .. } = &self.running;
        let mut checker = ProgramChecker::new(exercise.unwrap_or_default()).loader(self.world.loader()?);
        checker = checker.strict(self.strict).unconfined(*unconfined).input(input.join("\n"));
        checker = command.iter().fold(checker, ProgramChecker::command);
        checker = timeout.iter().copied().fold(checker, ProgramChecker::timeout);
        if let Some(generations) = &self.generations {
            let refusal = || WrongCall::new("no program could run so many generations; give a smaller -n");
            checker = checker.generations(generations.to_u64().ok_or_else(refusal)?);
        }
        let (mut status, mut count) = (Status::default(), Count::new(paths.len() as u64, "programs"));
        let diagnoses = checker.check_each(paths, |done| status.show(|| count.describe(&done.into())))?;
        Ok(iter::zip(paths.iter().cloned(), diagnoses)
            .map(|(path, diagnosis)| Checked { path, diagnosis })
            .collect())
    }

    fn check_outputs(&self, paths: &[PathBuf]) -> Result<Vec<Checked>> {
        let (checker, mut status, mut results) = (self.checker()?, Status::default(), Vec::new());
        let mut count = Count::new(paths.len() as u64, "outputs");
        for path in paths {
            status.show(|| count.describe(&results.len().into()));
            results.push(Checked::new(&checker, path)?);
        }
        drop(status);
        if results.len() > 1 && results.iter().any(|result| result.diagnosis.leaves_edges_untested()) {
            messages::warn(
                "this start and -n do not test every edge; check a later generation, or a fuller start",
            );
        }
        Ok(results)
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

/// The files that people have put in a folder, or else the path itself.
fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if as_file(path).is_none_or(|path| !path.is_dir()) {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| path.display().to_string())?;
    let shown = entries.iter().filter(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
    let mut files = Vec::from_iter(shown.map(fs::DirEntry::path));
    files.sort();
    ensure!(!files.is_empty(), "{}: this folder is empty", path.display());
    Ok(files)
}
