//! What `lifework-search` and the command need of the library beyond its API. Nothing here is promised to last.

use std::io::Read;
use std::path::Path;

use crate::files::open_file;
pub use crate::files::{comparable_name, is_clutter};
use crate::format::whole_text;
use crate::job::{JobQueue, Reporter};
pub use crate::job::{Listener, Saved, Work};
use crate::objects::{Catalogue, Dynamics, Orbit, Point, Shape, apgcode_of_orbit};
use crate::rule::{Logic, States};
use crate::{Error, ErrorKind, Job, Result, Rule, Settings};

/// An error with this message.
pub fn error(kind: ErrorKind, message: String) -> Error {
    Error::new(kind, message)
}

/// Text from outside, made safe for a message.
pub fn quoted(text: &str) -> String {
    crate::error::quoted(text)
}

/// Puts a file's name before an error's message.
pub fn in_file(error: Error, path: &Path) -> Error {
    error.at(crate::error::printable(&path.to_string_lossy()))
}

/// The whole of a file as text.
pub fn read_text(path: &Path, settings: &Settings) -> Result<String> {
    whole_text(&mut open_file(path)?.0, settings.memory)
}

/// The whole of a stream as text, in any of the encodings that a file may have.
pub fn text_of(source: &mut dyn Read) -> Result<String> {
    whole_text(source, Settings::default().memory)
}

/// The memory limit in bytes.
pub fn memory(settings: &Settings) -> u64 {
    settings.memory.bytes()
}

/// The error for `work` that has come to need more than the memory limit.
pub fn exceeded(settings: &Settings, work: &str) -> Error {
    settings.memory.exceeded(work)
}

/// How many threads work may have, if it could keep any number busy.
pub fn threads(settings: &Settings) -> usize {
    settings.threads_for(usize::MAX)
}

/// Does all of the work that the job's checkpoint, if there is one, does not hold already.
pub fn drive(job: &mut Job, work: &mut dyn Work, listener: Listener) -> Result<()> {
    job.drive(work, listener)
}

/// Fails once the work has been stopped.
pub type Check<'a> = &'a mut dyn FnMut() -> Result<()>;

/// Calls `work` on so many threads, while `goes_on` is asked now and then on the caller's.
pub fn share(
    threads: usize,
    goes_on: &mut dyn FnMut() -> bool,
    work: &(dyn Fn(Check) -> Result<()> + Sync),
) -> Result<()> {
    JobQueue::default()
        .share(&mut vec![(); threads], &mut |_| goes_on(), |(), reporter| work(&mut || reporter.check()))
}

/// For a two-state or Generations rule, whether a cell lives by its nine cells as bits, the north-west one highest.
pub fn truth_table(rule: &Rule) -> Option<[bool; 512]> {
    let Logic::Binary(table, States::Two | States::Generations(_)) = rule.logic() else { return None };
    Some(std::array::from_fn(|cells| table.next(cells)))
}

/// Whether a rule is on the hexagonal grid.
pub fn is_hexagonal(rule: &Rule) -> bool {
    rule.is_hexagonal()
}

/// Gives patterns their apgcodes.
pub struct Namer(Dynamics);

impl Namer {
    /// A namer, if objects have apgcodes under the rule.
    pub fn new(rule: &Rule) -> Option<Self> {
        Catalogue::check(rule).ok().map(|()| Self(Dynamics::new(rule, 0, &Settings::default())))
    }

    /// The code of the cells at these (x, y, state), if they come back within `longest` generations.
    pub fn apgcode(&self, cells: impl Iterator<Item = (i64, i64, u8)>, longest: u64) -> Option<String> {
        let shape = Shape::from_iter(cells.map(|(x, y, state)| (Point::new(x, y), state)));
        Reporter::unwatched(|reporter| {
            apgcode_of_orbit(Orbit::find(shape, &self.0, longest, reporter)?, &self.0, reporter)
        })
    }
}
