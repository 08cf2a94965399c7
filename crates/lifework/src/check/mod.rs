//! Checking another Life program: the pictures that it printed, or the program itself.
//!
//! | Job | Modules |
//! |---|---|
//! | Reading | [`intake`] takes as much of an output as is needed. [`reading`] proposes its layouts, [`numbering`] the generations of its pictures, and [`choice`] lets the right cells choose |
//! | Explaining | [`judge`] gives the verdict, [`model`] finds the slips behind wrong pictures, and [`explain`] words them |
//! | Running | [`questions`] are the grids put to a program or a [`step`] function, and `programs` runs one in a sandbox |

mod choice;
mod diagnosis;
mod explain;
mod intake;
mod judge;
mod model;
mod numbering;
#[cfg(not(target_family = "wasm"))]
mod programs;
mod questions;
mod reading;
mod simulation;
mod step;
mod strict;

use std::io::Read;
use std::panic::RefUnwindSafe;
use std::path::Path;

pub use diagnosis::{Cause, Diagnosis, Verdict};
#[cfg(not(target_family = "wasm"))]
pub use programs::{Exercise, ProgramChecker};
pub use step::check_step;

use choice::Start;
use intake::Source;
use simulation::{Truth, picture_of};

use crate::engine::Task;
use crate::files::open_file;
use crate::job::{Callback, Reporter};
use crate::world::forwards;
use crate::{Error, ErrorKind, Hint, Integer, Loader, Result, Rule, World};

/// About what a cell costs while its picture is held as text, as rows and in a simulation.
const BYTES_A_CELL: u128 = 16;

/// Says whether the pictures that a program printed are right and, if not, why.
///
/// The output may show the last generation, the first and the last, or each one up to the last. Cells
/// may be drawn with any two marks, among headings, borders and codes that clear the screen. It is right if there
/// is any way to read it under which it is.
///
/// ```
/// use lifework::{Cause, Checker, Edges, Loader, Verdict};
///
/// let start = Loader::default().edges(Edges::Dead).parse("OOO.\n....\n....\n....")?;
/// let checker = Checker::new(&start)?.generations(1);
/// assert_eq!(checker.parse(".O..\n.O..\n....\n....")?.verdict(), Verdict::Right);
/// assert_eq!(checker.parse(".O..\n.O..\n....\n.O..")?.cause(), Some(Cause::WrappedEdges));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Checker {
    start: Start,
    generations: Option<Integer>,
    is_strict: bool,
    goes_on: Callback,
}

impl Checker {
    /// A checker for programs that start from this world, which has to be on a finite grid.
    pub fn new(start: &World) -> Result<Self> {
        let start = start.without_marks()?;
        check_rule(start.rule())?;
        if let Some(chance) = start.chance() {
            return Err(Error::unsupported(format!(
                "pictures cannot be checked under {chance}, since each program has draws of its own"
            )));
        }
        let (width, height) = start.grid().size().ok_or_else(endless)?;
        let bytes = u128::from(width) * u128::from(height) * BYTES_A_CELL;
        start.memory().check(bytes, format_args!("checking a {width}x{height} grid"))?;
        let (task, origin) = (start.task().clone(), start.generation().clone());
        Ok(Self::of(Start::Given { cells: picture_of(&start)?, task, origin }))
    }

    /// A checker for programs that make their own start, and print it first.
    ///
    /// The grid is a torus under Conway's rule, as large as that picture, unless the `loader` says otherwise.
    pub fn from_first_picture(loader: Loader) -> Result<Self> {
        task_of(&loader, (1, 1))?;
        Ok(Self::of(Start::FirstPicture(loader)))
    }

    fn of(start: Start) -> Self {
        Self { start, generations: None, is_strict: false, goes_on: Callback::default() }
    }

    /// Sets how far the programs should get. Without it, each picture has only to follow the one before.
    pub fn generations(self, generations: impl Into<Integer>) -> Self {
        Self { generations: Some(generations.into()), ..self }
    }

    /// Also demands the very bytes of the last generation as [`Format::Text`](crate::Format::Text), and nothing else.
    ///
    /// A strict check takes a start and a number of generations.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Has `goes_on` called several times a second during a long check. It can stop that with `false`.
    pub fn watched_by(self, goes_on: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { goes_on: Callback::new(goes_on), ..self }
    }

    /// Checks a file. One that cannot be opened is [`Verdict::Unreadable`], like one without a picture.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Diagnosis> {
        let language = path.as_ref().extension().and_then(|extension| intake::language(extension.to_str()?));
        match open_file(path.as_ref()) {
            Ok(_) if language.is_some() => {
                Ok(intake::not_output(&format!("{} source", language.unwrap_or_default())))
            }
            Ok((mut file, Some(_))) => self.check(&mut file, Source::File),
            Ok((mut file, None)) => self.check(&mut file, Source::Stream),
            Err(error) => Ok(Diagnosis::new(Verdict::Unreadable, error.to_string())),
        }
    }

    /// Checks the whole of an output.
    pub fn parse(&self, output: impl AsRef<[u8]>) -> Result<Diagnosis> {
        self.check(&mut output.as_ref(), Source::File)
    }

    /// Checks an output that may never end, and so reads no more of it than it needs.
    pub fn read(&self, mut output: impl Read) -> Result<Diagnosis> {
        self.check(&mut output, Source::Stream)
    }

    fn check(&self, output: &mut dyn Read, source: Source) -> Result<Diagnosis> {
        let mut goes_on = |_| self.goes_on.ask();
        let reporter = &mut Reporter::new(&mut goes_on);
        let last = self.generations.clone().map(forwards).transpose()?;
        let question = (&self.start, last.as_ref());
        let outcome = match question {
            _ if !self.is_strict => intake::check(output, source, question, reporter),
            (Start::Given { cells, task, .. }, Some(last)) => {
                let end = Truth::new(cells.clone(), task.clone()).at(last, reporter)?.clone();
                strict::check(&end, output, |output| intake::check(output, source, question, reporter))
            }
            _ => Err(Error::argument("a strict check needs the start and the last generation")
                .hinting(Hint::Start)
                .hinting(Hint::Generations)),
        };
        outcome.or_else(|error| match error.kind() {
            ErrorKind::Io(_) => Ok(Diagnosis::new(Verdict::Unreadable, error.to_string())),
            _ => Err(error),
        })
    }
}

/// The rule and the grid that a loader asks for, at the `usual` size unless it has one.
fn task_of(loader: &Loader, usual: (u64, u64)) -> Result<Task> {
    let task = loader.task_around(loader.asked_size()?.unwrap_or(usual))?;
    check_rule(&task.rule)?;
    task.grid.size().map(|_| task).ok_or_else(endless)
}

fn check_rule(rule: &Rule) -> Result<()> {
    let cause = format!(
        "pictures are checked only under a rule with two states that sees the nearest neighbours, \
         and not under the rule {rule}"
    );
    if rule.is_two_state_3x3() { Ok(()) } else { Err(Error::unsupported(cause)) }
}

fn endless() -> Error {
    let message = "a check needs a bounded grid; give edges, and a size unless the start is a picture of the whole grid";
    Error::argument(message).hinting(Hint::Edges).hinting(Hint::Size(None))
}
