//! Choosing among the readings of an output: one under which it is right, or else those that read most of it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::numbering::{Asked, Numbering, empty_first, numberings};
use super::reading::{Ending, Expected, Layout, Printout, Reading};
use super::simulation::Truth;
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;
use crate::{Integer, Loader, Result};

/// So many readings that are equally good are kept, for a slip to be fitted to.
const MOST_KEPT: usize = 4;

/// Where a program's generation 0 comes from.
#[derive(Debug, Clone)]
pub(super) enum Start {
    Given {
        cells: Bitmap,
        task: Task,
        /// The start's own generation, which the verdict's numbers include.
        origin: Integer,
    },
    /// The loader gives the first picture its rule and edges.
    FirstPicture(Loader),
}

/// An output under one reading, and the generations that its pictures may show.
pub(super) struct Seen {
    pub reading: Reading,
    /// The likeliest first.
    pub ways: Vec<Numbering>,
    pub truth: Truth,
}

impl Seen {
    pub fn way(&self) -> &Numbering {
        &self.ways[0]
    }

    /// The picture with this place in a numbering.
    pub fn picture(&self, way: &Numbering, place: usize) -> &Bitmap {
        &self.reading.pictures[way.skipped + place].cells
    }

    pub fn last_picture(&self) -> &Bitmap {
        self.picture(self.way(), self.way().count() - 1)
    }
}

/// The readings that are worth judging, the best first; or else why there is none.
///
/// A `layout` that the program is known to use is preferred to any other, unless that makes the output right.
pub(super) fn choose(
    printout: &Printout,
    (start, last): (&Start, Option<&Integer>),
    layout: Option<&Layout>,
    reporter: &mut Reporter,
) -> Result<Result<Vec<Seen>, String>> {
    let task = |(width, height): (usize, usize)| match start {
        Start::Given { task, .. } => Ok(task.clone()),
        Start::FirstPicture(loader) => loader.task_around((width as u64, height as u64)),
    };
    let (size, landmarks) = match start {
        Start::Given { cells, task, .. } => {
            let mut truth = Truth::new(cells.clone(), task.clone());
            let generations = last.cloned().into_iter().chain([Integer::ZERO, 1.into()]);
            let landmarks = generations.map(|generation| truth.at(&generation, reporter).cloned());
            (Some(cells.size()), landmarks.collect::<Result<_>>()?)
        }
        Start::FirstPicture(loader) => {
            (loader.asked_size()?.map(|(width, height)| (width as usize, height as usize)), Vec::new())
        }
    };
    let expected = Expected { size, landmarks, task: &task };
    let asked = Asked { is_start_given: matches!(start, Start::Given { .. }), last };
    let mut choice =
        Choice { start, asked, expected: &expected, found: Vec::new(), trouble: None, is_right: false };
    if let Some(layout) = layout {
        let _ = choice.consider(printout.read_as(layout, &expected, reporter)?, reporter)?;
    }
    let usual =
        if choice.is_right { None } else { choice.found.pop_if(|seen| seen.reading.ending == Ending::Clean) };
    if !choice.is_right {
        printout
            .each_reading(&expected, reporter, &mut |reading, reporter| choice.consider(reading, reporter))?;
    }
    let is_far_fetched = !choice.is_right && choice.found.iter().all(|seen| seen.reading.doubt.is_some());
    Ok(match usual.filter(|_| !choice.is_right) {
        Some(usual) => Ok(vec![usual]),
        None if choice.found.is_empty() || (is_far_fetched && printout.has_evident_trouble()) => {
            Err(printout.trouble(size, choice.trouble))
        }
        None => Ok(choice.ranked(printout)),
    })
}

/// Whether all rows are the same. So they are under a reading that cannot tell the marks apart, as one without
/// colours may not, and blanks or stripes would pass for a still life.
pub(super) fn is_striped(picture: &Bitmap) -> bool {
    picture.height() > 1 && (1..picture.height()).all(|y| picture.row(y) == picture.row(0))
}

struct Choice<'a> {
    start: &'a Start,
    asked: Asked<'a>,
    expected: &'a Expected<'a>,
    found: Vec<Seen>,
    /// What the first reading with no picture stumbled on.
    trouble: Option<String>,
    is_right: bool,
}

impl Choice<'_> {
    fn consider(&mut self, reading: Reading, reporter: &mut Reporter) -> Result<ControlFlow<()>> {
        let size @ (columns, rows) = reading.layout.size();
        if let (true, Ending::Trouble(problem)) = (reading.pictures.is_empty(), &reading.ending) {
            self.trouble.get_or_insert_with(|| problem.clone());
        }
        let is_usable = match (self.start, self.expected.size) {
            (Start::FirstPicture(_), Some(asked)) => size == asked,
            _ => self.expected.admits(size),
        };
        if reading.pictures.is_empty() || !is_usable {
            let is_whole =
                !reading.pictures.is_empty() && reading.ending == Ending::Clean && rows.min(columns) >= 3;
            if let Some((width, height)) = self.expected.size.filter(|_| is_whole) {
                let problem = format!("its pictures are {columns}x{rows}, and not {width}x{height}");
                self.trouble.get_or_insert(format!("{problem}; a size is columns by rows"));
            }
            return Ok(ControlFlow::Continue(()));
        }
        // Marks that are merged wrongly leave the same picture each time, which could pass for a still life.
        let is_still = reading.pictures.windows(2).all(|pair| pair[0].cells == pair[1].cells);
        if reading.layout.is_merged() && is_still && !self.asked.is_start_given {
            return Ok(ControlFlow::Continue(()));
        }
        let task = (self.expected.task)(size)?;
        let bytes = 3 * reading.pictures[0].cells.bytes() as u128 * reading.pictures.len() as u128;
        task.settings.memory.check(bytes, "holding the pictures")?;
        let start = match self.start {
            Start::Given { cells, .. } => cells,
            Start::FirstPicture(_) => &reading.pictures[empty_first(&reading.pictures)].cells,
        };
        let mut truth = Truth::new(start.clone(), task);
        let ways = numberings(&reading, self.asked, &mut truth, reporter)?;
        // Under a wrong height, rows that are left over would look like a picture that was cut short.
        let is_whole = match reading.ending {
            Ending::Clean => true,
            Ending::CutShort(_) => ways[0].count() > 1 && start.population() > 0,
            Ending::Trouble(_) => false,
        };
        let is_tested = self.asked.is_start_given || !is_striped(start);
        self.is_right = is_whole && is_tested && self.asked.is_met_by(&ways[0]);
        if self.is_right {
            self.found.clear();
        }
        self.found.push(Seen { reading, ways, truth });
        Ok(if self.is_right { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn ranked(mut self, printout: &Printout) -> Vec<Seen> {
        let furthest = self.found.iter().map(|seen| seen.reading.last_line).max().unwrap_or(0);
        let standing = |seen: &Seen| {
            let (Reading { layout, pictures, ending, last_line, .. }, way) = (&seen.reading, seen.way());
            let (columns, rows) = layout.size();
            let is_of_grid =
                self.expected.size.is_some_and(|size| size == (columns, rows) || size == (rows, columns));
            let is_followed = way.right > usize::from(!self.asked.is_start_given);
            (
                self.expected.size.is_some() || (pictures.len() > 1 && !seen.reading.has_ragged_rows),
                !(printout.blurs(layout) && pictures.iter().all(|picture| is_striped(&picture.cells))),
                !matches!(ending, Ending::Trouble(_)) || (is_followed && pictures.len() > 1),
                last_line + rows > furthest,
                !layout.is_merged(),
                is_of_grid,
                way.right,
            )
        };
        let wrong_share = |seen: &Seen| {
            let (columns, rows) = seen.reading.layout.size();
            // Long after a slip, the picture is no nearer to the truth under the right reading than under any other.
            let way = seen.way();
            let is_telling = way.is_right() || way.is_single_step(way.right);
            (
                seen.reading.ending != Ending::Clean,
                seen.reading.doubt.is_some(),
                if is_telling { 20 * way.distance / (columns * rows) } else { 0 },
            )
        };
        self.found.sort_by_key(|seen| (Reverse(standing(seen)), wrong_share(seen)));
        let best = standing(&self.found[0]);
        self.found.retain(|seen| standing(seen) == best);
        self.found.truncate(MOST_KEPT);
        self.found
    }
}
