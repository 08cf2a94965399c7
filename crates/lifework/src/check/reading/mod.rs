//! Reading pictures out of what a program printed.
//!
//! Nothing here decides how an output is meant. Each step proposes what is possible, and the caller, who knows
//! the right cells, chooses among the readings.
//!
//! | Step | Proposes |
//! |---|---|
//! | [`screen`], [`renditions`] | The lines: as a terminal shows them, with or without colours, and with lists unfolded |
//! | [`marks`] | The text of a dead cell and of a live one |
//! | [`rows`] | Which cells of a line are the grid's, beside prompts, numbers, margins and borders |
//! | [`heights`], [`pictures`] | Where each picture starts and ends |

mod heights;
mod marks;
mod pictures;
mod renditions;
mod rows;
mod screen;
mod trouble;

use std::ops::ControlFlow;

use marks::Marks;
use pictures::Cutter;
use renditions::Rendition;
use rows::{Columns, Kind, Rows};
use screen::Screen;
pub(super) use trouble::crash;

use super::simulation::Simulation;
use crate::Result;
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;

/// A picture's sides may be out by so much, and it still counts as meant for the grid.
const NEAR: usize = 2;

/// How a program lays out its pictures.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Layout {
    rendition: Rendition,
    marks: Marks,
    columns: Columns,
    height: usize,
}

impl Layout {
    pub fn size(&self) -> (usize, usize) {
        (self.columns.width, self.height)
    }

    /// Whether several marks are taken for one state.
    pub fn is_merged(&self) -> bool {
        matches!(self.rendition, Rendition::Merged { .. })
    }
}

pub(super) struct Picture {
    pub cells: Bitmap,
    /// The numbers in the text between the picture before and this one.
    pub numbers: Vec<u64>,
}

/// Why there is no further picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Ending {
    Clean,
    /// The output ends within a picture.
    CutShort(String),
    /// There are more rows, which cannot be made out.
    Trouble(String),
}

/// The pictures of an output under one layout.
pub(super) struct Reading {
    pub layout: Layout,
    pub pictures: Vec<Picture>,
    /// The numbers in the text after the last picture.
    pub closing_numbers: Vec<u64>,
    /// The number of the line on which the last picture ends.
    pub last_line: usize,
    pub ending: Ending,
    /// The message of a crash that follows the last picture.
    pub crash: Option<String>,
    /// What was guessed, so that wrong cells may be the reading's fault.
    pub doubt: Option<String>,
    /// Whether cells were put in place by moving the cursor.
    pub is_addressed: bool,
    /// Whether something much like a row touches a picture, which may then be only a piece of one.
    pub has_ragged_rows: bool,
}

/// What is known of the pictures beforehand.
pub(super) struct Expected<'a> {
    pub size: Option<(usize, usize)>,
    /// The pictures that may come at any place, such as the start and the end.
    pub landmarks: Vec<Bitmap>,
    /// The rule and the grid for pictures of some size.
    pub task: &'a dyn Fn((usize, usize)) -> Result<Task>,
}

impl Expected<'_> {
    /// The pictures that would be right after the `latest`.
    fn after(&self, latest: Option<&Bitmap>, reporter: &mut Reporter) -> Result<Vec<Bitmap>> {
        let mut pictures = self.landmarks.clone();
        if let Some(latest) = latest.filter(|latest| self.size.is_none_or(|size| size == latest.size())) {
            pictures
                .push(Simulation::new(latest, &(self.task)(latest.size())?).picture_at(&1.into(), reporter)?);
            pictures.push(latest.clone());
        }
        Ok(pictures)
    }

    /// Whether pictures of this size can be meant for the grid, though perhaps wrongly.
    pub fn admits(&self, (columns, rows): (usize, usize)) -> bool {
        let Some((width, height)) = self.size else { return rows >= 3 && columns >= 3 };
        let is_near = columns.abs_diff(width) <= NEAR && rows.abs_diff(height) <= NEAR;
        let is_part = (columns == width && rows < height) || (rows == height && columns < width);
        columns * rows == width * height || ((is_near || is_part) && rows >= 3 && columns >= 3)
    }
}

/// An output, as a terminal would show it.
pub(super) struct Printout(Screen);

/// Is given each reading, and can end the search.
type Visitor<'a> = &'a mut dyn FnMut(Reading, &mut Reporter) -> Result<ControlFlow<()>>;

impl Printout {
    /// `is_cut` says that the output goes on, but was read no further.
    pub fn new(output: &[u8], is_cut: bool) -> Self {
        Self(Screen::new(output, is_cut))
    }

    /// Gives `visit` each reading, the likeliest first, until it breaks. Some may have no picture.
    pub fn each_reading(&self, expected: &Expected, reporter: &mut Reporter, visit: Visitor) -> Result<()> {
        if self.read_in(&Rendition::FAITHFUL, expected, reporter, visit)?.is_continue() {
            for rendition in Rendition::merged(&self.0) {
                if self.read_in(&[rendition], expected, reporter, visit)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn read_in(
        &self,
        renditions: &[Rendition],
        expected: &Expected,
        reporter: &mut Reporter,
        visit: Visitor,
    ) -> Result<ControlFlow<()>> {
        let rendered = Vec::from_iter(
            renditions.iter().filter_map(|rendition| Some((rendition, rendition.of(&self.0)?))),
        );
        let mut proposals = Vec::new();
        for (rendition, lines) in &rendered {
            let found = marks::propose(lines).into_iter();
            let is_meant = |(marks, _): &(Marks, _)| {
                !matches!(rendition, Rendition::Merged { .. }) || marks.dead.trim().is_empty()
            };
            proposals.extend(found.filter(is_meant).map(|(marks, cover)| (cover, *rendition, lines, marks)));
        }
        proposals.sort_by_key(|&(cover, ..)| std::cmp::Reverse(cover));
        let most = proposals.first().map_or(0, |&(cover, ..)| cover);
        // With no size to go by, only the bulk of an output is taken for its pictures.
        proposals.retain(|&(cover, ..)| cover * if expected.size.is_some() { 50 } else { 2 } >= most);
        let widths = expected.size.map_or(Vec::new(), |(width, height)| vec![width, height]);
        for (place, &(_, rendition, lines, ref marks)) in proposals.iter().enumerate() {
            let rows = Rows::new(lines, marks);
            // Under marks that the program does not use, any blank lines would be an empty picture.
            let may_be_empty = place == 0 && !matches!(rendition, Rendition::Merged { .. });
            if !may_be_empty && !rows.runs.iter().any(|run| run.is_mixed()) {
                continue;
            }
            for columns in rows.propose_columns(&widths) {
                let (kinds, indices) = without_rulings(rows.kinds(columns, expected.size.is_none()));
                let known = expected.size.map(|(width, height)| match columns.width {
                    turned if turned == height && turned != width => width,
                    _ => height,
                });
                let mut tried = Vec::new();
                let seen = std::iter::once_with(|| heights::propose(&kinds, known.is_none())).flatten();
                for height in known.into_iter().chain(seen) {
                    if tried.contains(&height) {
                        continue;
                    }
                    tried.push(height);
                    let layout =
                        Layout { rendition: rendition.clone(), marks: marks.clone(), columns, height };
                    let reading = Cutter::new(&rows, (&kinds, &indices), layout, expected).cut(reporter)?;
                    if visit(self.with_doubt(reading, expected), reporter)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The reading under a layout that another output of the same program has shown.
    pub fn read_as(&self, layout: &Layout, expected: &Expected, reporter: &mut Reporter) -> Result<Reading> {
        let lines = layout.rendition.of(&self.0).unwrap_or((&self.0.lines).into());
        let rows = Rows::new(&lines, &layout.marks);
        let (kinds, indices) = without_rulings(rows.kinds(layout.columns, expected.size.is_none()));
        let reading = Cutter::new(&rows, (&kinds, &indices), layout.clone(), expected).cut(reporter)?;
        Ok(self.with_doubt(reading, expected))
    }

    fn with_doubt(&self, reading: Reading, expected: &Expected) -> Reading {
        let doubt = if reading.layout.is_merged() {
            Some("it has more than two marks; print all live cells alike, and all dead ones")
        } else if self.0.is_addressed {
            Some("it draws by moving the cursor; print each row as a line")
        } else if expected.size.is_none() && reading.layout.columns.length.is_none() {
            Some("its rows end where their last live cell does, so the grid's size is a guess; give the size")
        } else {
            None
        };
        Reading {
            doubt: reading.doubt.or(doubt.map(String::from)),
            is_addressed: self.0.is_addressed,
            ..reading
        }
    }

    /// Whether a layout's lines have lost differences between marks, or between colours.
    pub fn blurs(&self, layout: &Layout) -> bool {
        layout.rendition.blurs(&self.0)
    }

    /// Whether something is plainly wrong with the lines, whatever their marks.
    pub fn has_evident_trouble(&self) -> bool {
        trouble::evident(&self.0.lines).is_some()
    }

    /// Why no picture of this size could be read. `found` is what the likeliest reading stumbled on.
    pub fn trouble(&self, size: Option<(usize, usize)>, found: Option<String>) -> String {
        let lines = &self.0.lines;
        trouble::evident(lines).or(found).unwrap_or_else(|| trouble::no_picture(lines, size))
    }
}

/// The lines and their indices, without the rulings or empty lines if one stands between each row and the next.
fn without_rulings(kinds: Vec<Kind>) -> (Vec<Kind>, Vec<usize>) {
    let is_cells = |index: usize| kinds.get(index).is_some_and(|kind| kind.cells().is_some());
    let is_ruling =
        |index: usize| index > 0 && !is_cells(index) && is_cells(index - 1) && is_cells(index + 1);
    let rulings = (0..kinds.len()).filter(|&index| is_ruling(index)).count();
    let is_ruled =
        rulings > 4 * (0..kinds.len()).filter(|&index| is_cells(index) && is_cells(index + 1)).count();
    let indices = Vec::from_iter((0..kinds.len()).filter(|&index| !(is_ruled && is_ruling(index))));
    (if is_ruled { indices.iter().map(|&index| kinds[index].clone()).collect() } else { kinds }, indices)
}
