//! Reading as many pictures as a verdict needs.

use std::io::Read;

use super::pictures::{Ending, Pictures};
use super::screen::Screen;
use super::simulation::{Simulation, picture_of};
use super::{Source, Start};
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;
use crate::rule::Table;
use crate::{Integer, Result};

/// A stream is read for so many pictures past one that does not follow, to tell one slip from another.
const PICTURES_PAST_A_FAULT: usize = 3;
/// Without a last generation, a stream is read for at most so many pictures, and so many cells.
const MOST_PICTURES: usize = 100_000;
const MOST_CELLS: usize = 1 << 28;

/// What an output shows, and what it should.
pub(super) struct Seen {
    /// The pictures that were read, of which there is at least one.
    pub pictures: Vec<Bitmap>,
    /// Why there is no further picture, unless the rest of the output was not read.
    pub ending: Option<Ending>,
    pub start: Bitmap,
    pub is_start_given: bool,
    /// The generation of the start, from which all other generations here are counted.
    pub origin: Integer,
    pub last: Option<Integer>,
    pub task: Task,
    /// The truth table of the task's rule.
    pub table: Table,
}

impl Seen {
    pub fn true_run(&self) -> Simulation {
        Simulation::new(&self.start, &self.task)
    }
}

/// Reads an output's pictures. The inner error says why there is no picture at all.
pub(super) fn gather(
    start: &Start,
    last: Option<&Integer>,
    output: &mut dyn Read,
    source: Source,
    reporter: &mut Reporter,
) -> Result<Result<Seen, String>> {
    let (size, task) = match start {
        Start::Given(world) => (world.grid().size(), world.task().clone()),
        Start::FirstPicture(loader) => {
            (loader.asked_size()?, loader.task_around(loader.asked_size()?.unwrap_or((1, 1)))?)
        }
    };
    let size = size.map(|(width, height)| (width as usize, height as usize));
    let mut reader = match Pictures::open(Screen::new(output), source, size, &task.table()?)? {
        Ok(reader) => reader,
        Err(problem) => return Ok(Err(problem)),
    };
    let (start, task, origin, pictures) = match start {
        Start::Given(world) => (picture_of(world)?, task, world.generation().clone(), Vec::new()),
        Start::FirstPicture(loader) => match (reader.size(), reader.next(&[])?) {
            ((width, height), Ok(first)) if first.size() == (width, height) => {
                let task = loader.task_around((width as u64, height as u64))?;
                (first.clone(), task, Integer::ZERO, vec![first])
            }
            ((width, height), Ok(_)) => {
                let problem = format!("its pictures are {height}x{width}, and not {width}x{height}");
                return Ok(Err(format!("{problem}; a size is columns by rows")));
            }
            (_, Err(ending)) => return Ok(Err(problem(ending))),
        },
    };
    let is_start_given = pictures.is_empty();
    let (last, table) = (last.cloned(), task.table()?);
    let mut seen = Seen { pictures, ending: None, start, is_start_given, origin, last, task, table };
    read_on(&mut seen, &mut reader, source, reporter)?;
    Ok(if seen.pictures.is_empty() { Err(seen.ending.map(problem).unwrap_or_default()) } else { Ok(seen) })
}

fn problem(ending: Ending) -> String {
    match ending {
        Ending::Clean => "it has no whole picture of the grid".into(),
        Ending::CutShort(problem) | Ending::Unreadable(problem) => problem,
    }
}

fn read_on(seen: &mut Seen, reader: &mut Pictures, source: Source, reporter: &mut Reporter) -> Result<()> {
    let end = seen.last.as_ref().map(|last| seen.true_run().picture_at(last, reporter)).transpose()?;
    // This run starts again from any picture that surprises it, so that it can foretell the next.
    let mut run = seen.true_run();
    let second = run.next_picture(reporter)?;
    let (mut foretold, mut first_surprise) = (second.clone(), None);
    while !has_enough(seen, &second, end.as_ref(), first_surprise, source) {
        let start = Some(&seen.start).filter(|_| seen.pictures.is_empty());
        let expected = Vec::from_iter([start, Some(&foretold), end.as_ref()].into_iter().flatten());
        let picture = match reader.next(&expected)? {
            Ok(picture) => picture,
            Err(ending) => {
                seen.ending = Some(ending);
                return Ok(());
            }
        };
        if picture != foretold {
            first_surprise = first_surprise.or(Some(seen.pictures.len()).filter(|&index| index > 0));
            if picture.size() == seen.start.size() {
                run = Simulation::new(&picture, &seen.task);
            }
        }
        foretold = run.next_picture(reporter)?;
        let bytes = picture.bytes() as u128 * 2 * seen.pictures.len() as u128;
        seen.task.settings.memory.check(bytes, "holding the pictures")?;
        seen.pictures.push(picture);
    }
    Ok(())
}

/// `second` and `end` are generation 1 and the last. `first_surprise` is a picture that did not follow.
fn has_enough(
    seen: &Seen,
    second: &Bitmap,
    end: Option<&Bitmap>,
    first_surprise: Option<usize>,
    source: Source,
) -> bool {
    let Some((first, latest)) = seen.pictures.first().zip(seen.pictures.last()) else { return false };
    let count = seen.pictures.len();
    if source == Source::File {
        // Just one picture too many is a slip, and more are a program that has no last generation.
        return seen.last.as_ref().is_some_and(|last| last + 2 < count);
    }
    if first_surprise.is_some_and(|index| count > index + PICTURES_PAST_A_FAULT) {
        return true;
    }
    let Some(last) = &seen.last else {
        return count >= MOST_PICTURES.min(2 + MOST_CELLS / first.width() / first.height());
    };
    match (count, Some(latest) == end) {
        _ if *last < count => true,
        (2, true) if *first == seen.start && first_surprise.is_some() => true,
        _ if *first == seen.start => false,
        _ if first == second => *last <= count,
        (1, is_end) => is_end,
        _ => false,
    }
}
