//! Finding a small grid on which a program fails, and showing it.

use std::time::Duration;

use super::{Answer, Subject};
use crate::Result;
use crate::cells::Bitmap;
use crate::check::explain::places;
use crate::check::simulation::Simulation;
use crate::engine::Task;
use crate::job::Reporter;
use crate::platform::Instant;

const MOST_QUESTIONS: usize = 120;
const MOST_TIME: Duration = Duration::from_secs(15);
const MOST_CELLS_LISTED: usize = 12;
/// The most columns and rows of which three pictures are shown side by side.
const LARGEST_SHOWN: (usize, usize) = (24, 16);

type Cell = (usize, usize);

/// A question that a program gets wrong.
pub(super) struct Failure {
    pub start: Bitmap,
    pub generations: u64,
    /// The program's picture and the right one, unless it crashed.
    pub pictures: Option<[Bitmap; 2]>,
}

impl Failure {
    fn wrong_cells(&self) -> Vec<Cell> {
        let comparable = self.pictures.iter().filter(|[theirs, truth]| theirs.size() == truth.size());
        comparable
            .flat_map(|[theirs, truth]| {
                places(truth.size()).filter(|&(x, y)| theirs.get(x, y) != truth.get(x, y))
            })
            .collect()
    }

    fn live_cells(&self) -> Vec<Cell> {
        places(self.start.size()).filter(|&(x, y)| self.start.get(x, y)).collect()
    }

    /// Takes live cells away for as long as the program still fails in the same way.
    pub fn shrunk(mut self, subject: &mut dyn Subject, task: &Task, reporter: &mut Reporter) -> Result<Self> {
        let (size @ (width, height), deadline, mut asked) =
            (self.start.size(), Instant::now() + MOST_TIME, 0);
        let mut attempt = |failure: &mut Self, cells: &[Cell]| -> Result<bool> {
            asked += 1;
            if asked > MOST_QUESTIONS || Instant::now() > deadline {
                return Ok(false);
            }
            let mut start = Bitmap::new(width, height);
            cells.iter().for_each(|&(x, y)| start.row_mut(y)[x / 64] |= 1 << (x % 64));
            let truth = Simulation::new(&start, task).picture_at(&failure.generations.into(), reporter)?;
            let pictures = match (subject.ask(&start, failure.generations, reporter)?, &failure.pictures) {
                (Answer::Picture(theirs, _), Some(_)) if theirs != truth => Some([theirs, truth]),
                (Answer::Failed(found), None) if found.cause() == Some(crate::Cause::Crash) => None,
                _ => return Ok(false),
            };
            (failure.start, failure.pictures) = (start, pictures);
            Ok(true)
        };
        if attempt(&mut self, &[])? {
            return Ok(self);
        }
        // Most slips need only the cells near a wrong one: round the edges too, and as far as its byte goes.
        let reach = self.generations as usize + 1;
        for (columns, rows) in [(reach + 7, reach), (reach, reach)] {
            let Some(&(column, row)) = self.wrong_cells().first() else { break };
            let apart =
                |one: usize, other: usize, side: usize| one.abs_diff(other).min(side - one.abs_diff(other));
            let is_near =
                |&(x, y): &Cell| apart(x, column, size.0) <= columns && apart(y, row, size.1) <= rows;
            let near = Vec::from_iter(self.live_cells().into_iter().filter(is_near));
            attempt(&mut self, &near)?;
        }
        let mut part = self.start.population().div_ceil(2);
        while part > 0 {
            let (mut at, before) = (0, self.start.population());
            while at < self.start.population() {
                let mut cells = self.live_cells();
                cells.drain(at..cells.len().min(at + part));
                at += if !cells.is_empty() && attempt(&mut self, &cells)? { 0 } else { part };
            }
            part = if part == 1 { usize::from(self.start.population() < before) } else { part.div_ceil(2) };
        }
        Ok(self)
    }

    /// Whole lines on the start, and on what the program makes of it.
    pub fn described(&self) -> String {
        let (live, wrong, generations) = (self.live_cells(), self.wrong_cells(), self.generations);
        let listed =
            |cells: &[Cell]| Vec::from_iter(cells.iter().map(|(x, y)| format!("({y}, {x})"))).join(", ");
        let mut text = format!("The smallest failing input that was found has N = {generations} and ");
        text += &match live.len() {
            0 => "no live cell.\n".into(),
            count @ ..=MOST_CELLS_LISTED => {
                let cells = if count == 1 { "one live cell".into() } else { format!("{count} live cells") };
                format!("{cells}.\nAs (row, column) from 0: {}.\n", listed(&live))
            }
            count => format!("{count} live cells.\n"),
        };
        let Some([theirs, truth]) = self.pictures.as_ref().filter(|_| !wrong.is_empty()) else { return text };
        for (is_alive, state) in
            [(true, "Dead in yours, but should be alive"), (false, "Alive in yours, but should be dead")]
        {
            let cells = Vec::from_iter(wrong.iter().copied().filter(|&(x, y)| truth.get(x, y) == is_alive));
            let shown = &cells[..cells.len().min(MOST_CELLS_LISTED / 2)];
            let more = if shown.len() < cells.len() {
                format!(" and {} more", cells.len() - shown.len())
            } else {
                String::new()
            };
            text.extend((!cells.is_empty()).then(|| format!("{state}: {}{more}.\n", listed(shown))));
        }
        let span = |along: fn(&Cell) -> usize, side: usize| {
            let lines = live.iter().chain(&wrong).map(along);
            lines.clone().min().unwrap_or(0).saturating_sub(1)..side.min(lines.max().unwrap_or(0) + 2)
        };
        let (columns, rows) = (span(|cell| cell.0, truth.width()), span(|cell| cell.1, truth.height()));
        if columns.len() <= LARGEST_SHOWN.0 && rows.len() <= LARGEST_SHOWN.1 {
            let room = columns.len().max(5) + 3;
            text += &format!(
                "\nFrom row {} and column {}:\n    {:room$}{:room$}yours\n",
                rows.start, columns.start, "start", "right"
            );
            for y in rows {
                let row = |cells: &Bitmap| {
                    String::from_iter(columns.clone().map(|x| if cells.get(x, y) { 'O' } else { '.' }))
                };
                text += &format!("    {:room$}{:room$}{}\n", row(&self.start), row(truth), row(theirs));
            }
        }
        text
    }
}
