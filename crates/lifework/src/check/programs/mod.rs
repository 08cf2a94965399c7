//! Checking programs by building and running them.

mod calling;
mod failure;
mod file;
mod random;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::Duration;

use calling::{Caller, Template, watched};
use file::FileProgram;
use lifework_sandbox::{Built, Language, Program, Submission, Toolchain};

use super::questions::question;
use super::{Diagnosis, Verdict, task_of};
use crate::engine::Task;
use crate::error::printable;
use crate::job::{JobQueue, Reporter};
use crate::{Edges, Error, ErrorKind, Grid, Hint, Loader, Result};

const FILE_SIZE: (u64, u64) = (80, 40);
const USUAL_GENERATIONS: u64 = 100;

crate::named::named! {
    /// What a program was written to do.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Exercise: "exercise" {
        /// It is called as `PROGRAM FILE N`, reads a packed 80x40 grid with dead edges, and prints generation N.
        #[default]
        File = "file",
        /// It is called with no arguments, and prints a random torus and its generations, perhaps for ever.
        Random = "random",
    }
}

/// Builds and runs programs, and says whether each is right and, if not, why.
///
/// A program is an executable, a `.c`, `.cpp`, `.py`, `.java` or `.rs` file, or a folder of one student's sources.
/// It is built and run in a scratch folder, with limits on time, memory, output, disk and processes. On Linux it
/// cannot use the network, write outside that folder, or read other programs.
///
/// ```no_run
/// use lifework::{Exercise, ProgramChecker};
///
/// let diagnosis = ProgramChecker::new(Exercise::File).check("life.c")?;
/// println!("{}: {}\n{}", diagnosis.verdict(), diagnosis.summary(), diagnosis.details());
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct ProgramChecker {
    exercise: Exercise,
    loader: Loader,
    command: Option<String>,
    typed: String,
    timeout: Duration,
    generations: Option<u64>,
    is_strict: bool,
    may_be_unconfined: bool,
}

/// What all the programs of one check share.
struct Class<'a> {
    checker: &'a ProgramChecker,
    loader: Loader,
    task: Task,
    template: Template,
    tool: Option<Toolchain>,
    toolchains: BTreeMap<Language, Toolchain>,
    hidden: Vec<PathBuf>,
}

impl ProgramChecker {
    /// A checker that gives each call of a program 10 seconds.
    pub fn new(exercise: Exercise) -> Self {
        Self {
            exercise,
            loader: Loader::default(),
            command: None,
            typed: String::new(),
            timeout: Duration::from_secs(10),
            generations: None,
            is_strict: false,
            may_be_unconfined: false,
        }
    }

    /// Sets another rule, size or kind of edge than the exercise's. Its threads are the programs run at once.
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }

    /// Sets another way to call a program, such as `{program} -n {n} {file}`. The words go to no shell.
    ///
    /// Without `{file}`, the first exercise's grid comes on standard input.
    pub fn command(self, template: impl Into<String>) -> Self {
        Self { command: Some(template.into()), ..self }
    }

    /// Sets what is typed for a program that asks. Enter is pressed after it, and again whenever a program waits.
    ///
    /// `{file}` and `{n}` are filled in, as in the [command](Self::command).
    pub fn input(self, typed: impl Into<String>) -> Self {
        Self { typed: typed.into(), ..self }
    }

    /// Sets the time for each call of a program.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets the largest N that is asked for, which is 100 otherwise; or how far a random torus has to get.
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: Some(generations), ..self }
    }

    /// Also demands the very bytes that `life FILE N` prints.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Allows several programs to be run on a system that cannot confine them. One that can still does.
    pub fn unconfined(self, may_be_unconfined: bool) -> Self {
        Self { may_be_unconfined, ..self }
    }

    /// Checks one program. A missing compiler is an error, and a missing program is [`Verdict::Unreadable`].
    pub fn check(&self, program: impl AsRef<Path>) -> Result<Diagnosis> {
        Ok(self.check_each(&[program], |_| true)?.remove(0))
    }

    /// Checks programs in parallel, and gives their diagnoses in order.
    ///
    /// `report` is told how many are done, several times a second, and can stop the work with `false`.
    pub fn check_each(
        &self,
        programs: &[impl AsRef<Path>],
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Diagnosis>> {
        let paths = Vec::from_iter(programs.iter().map(AsRef::as_ref));
        let mut class = Class::new(self, &paths)?;
        let submissions =
            Vec::from_iter(paths.iter().map(|path| Submission::examine(path, class.tool.is_some())));
        for (path, submission) in paths.iter().zip(&submissions) {
            submission.iter().try_for_each(|submission| class.equip(submission, path))?;
        }
        let (queue, threads) = (
            JobQueue::new(paths.len() as u64),
            task_of(&self.loader, FILE_SIZE)?.settings.threads_for(paths.len()),
        );
        let mut workers = vec![Vec::new(); threads.clamp(1, paths.len().max(1))];
        queue.share(&mut workers, &mut report, |done, reporter| {
            while let Some(place) = queue.take(1).next() {
                let diagnosis = match &submissions[place as usize] {
                    Ok(submission) => {
                        let found = class.check(submission, reporter);
                        let mut found = found.map_err(|error| error.at(paths[place as usize].display()))?;
                        if let Some(main) = submission.choice().map(Path::to_string_lossy) {
                            found.summary += &format!("; of its programs, {} was tried", printable(&main));
                        }
                        found
                    }
                    Err(problem) => Diagnosis::new(Verdict::Unreadable, printable(problem)),
                };
                done.push((place, diagnosis));
                queue.finish(1);
            }
            Ok(())
        })?;
        Ok(BTreeMap::from_iter(workers.into_iter().flatten()).into_values().collect())
    }
}

impl<'a> Class<'a> {
    fn new(checker: &'a ProgramChecker, paths: &[&Path]) -> Result<Self> {
        let is_file = checker.exercise == Exercise::File;
        let usual = if is_file { "{program} {file} {n}" } else { "{program}" };
        let template = Template::parse(checker.command.as_deref().unwrap_or(usual))?;
        let mut task = task_of(&checker.loader, FILE_SIZE)?;
        let (width, height) = task.grid.size().unwrap_or(FILE_SIZE);
        let gets = |name: &str| template.has(name) || checker.typed.contains(name);
        let fault = match is_file {
            true if !gets("{n}") => {
                Some("the command has no {n}, so a program could not be told how far to run")
            }
            true if width * height % 8 != 0 || width * height > 1 << 20 => {
                Some("a packed grid has a whole number of bytes, and here at most 2^20 cells")
            }
            false if gets("{file}") => {
                Some("the command has a {file}, but a program that makes its own start gets none")
            }
            false if checker.is_strict => {
                Some("a strict check needs the start, which a random program makes itself")
            }
            _ => checker.timeout.is_zero().then_some("a program needs some time; give more than 0 seconds"),
        };
        if let Some(fault) = fault {
            return Err(Error::argument(fault));
        }
        if let Err(reason) = lifework_sandbox::confinement()
            && paths.len() > 1
            && !checker.may_be_unconfined
        {
            let danger =
                "so each could read and change all of your files; run them in a container or a spare account";
            return Err(Error::unsupported(format!(
                "this system cannot confine programs ({reason}), {danger}"
            ))
            .hinting(Hint::Unconfined));
        }
        if is_file && !checker.loader.asks_for_edges()? {
            task.grid = Grid::new(width, height, Edges::Dead)?;
        }
        task.settings = task.settings.threads(1);
        Ok(Self {
            loader: checker.loader.clone().settings(task.settings.clone()),
            tool: template.tool().map(Toolchain::named).transpose()?,
            toolchains: BTreeMap::new(),
            hidden: paths.iter().map(PathBuf::from).collect(),
            checker,
            task,
            template,
        })
    }

    /// Finds what a submission is built with, before any is run.
    fn equip(&mut self, submission: &Submission, path: &Path) -> Result<()> {
        let language = submission.language();
        if let Entry::Vacant(entry) = self.toolchains.entry(language) {
            let found = Toolchain::find(language).map_err(|error| Error::from(error).at(path.display()))?;
            entry.insert(self.tool.iter().fold(found, Toolchain::with));
        }
        Ok(())
    }

    fn check(&self, submission: &Submission, reporter: &mut Reporter) -> Result<Diagnosis> {
        let ProgramChecker { exercise, typed, timeout, generations, is_strict, .. } = self.checker;
        let interpreter = submission.interpreter().and_then(|name| Toolchain::interpreter(name).ok());
        let toolchain =
            interpreter.iter().fold(self.toolchains[&submission.language()].clone(), Toolchain::with);
        let program =
            match watched(reporter, |goes_on| Program::build(submission, &toolchain, &self.hidden, goes_on))?
            {
                Built::Program(program) => program,
                Built::Failure(outcome) => return Ok(failure::of_build(&outcome, submission.is_one_file())),
            };
        let caller =
            Caller { program, template: &self.template, tool: self.tool.as_ref(), typed, timeout: *timeout };
        let outcome = match exercise {
            Exercise::File => {
                let mut subject = FileProgram::new(&caller, &self.task, *is_strict);
                question(&mut subject, &self.task, generations.unwrap_or(USUAL_GENERATIONS), reporter)
            }
            Exercise::Random => random::check(&caller, &self.loader, *generations, reporter),
        };
        // A program can spoil its own folder or print too much to hold, and that must not stop the others.
        outcome.or_else(|error| match error.kind() {
            ErrorKind::Interrupted => Err(error),
            _ => Ok(Diagnosis::new(Verdict::Unreadable, format!("it could not be questioned: {error}"))),
        })
    }
}
