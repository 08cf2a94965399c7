//! A Life program as a student would write it, with some slips built in, run beside the pictures seen.
//!
//! After each picture the model takes over the cells that were seen. So a slip that it lacks costs only the cells
//! that it touches in each step, and does not spread until nothing can be compared.

use std::ops::Range;

use super::edges::{Source, Surroundings};
use super::rules::{self, Tally};
use super::slip::{ALL, BOTTOM, Case, LEFT, Order, Past, Printer, RIGHT, Reader, Slip, Spare, Steps, TOP};
use super::{Evidence, Series, cells_of, reader};
use crate::cells::Bitmap;
use crate::check::simulation::Simulation;
use crate::engine::Task;
use crate::job::Reporter;
use crate::rule::{CENTRE, Counts, Neighbourhood, Table};
use crate::{Edges, Grid, Integer, Result, Rule};

/// The most cells times generations for a model that no engine can run, and that goes a cell at a time.
pub(super) const MOST_WORK: u64 = 1 << 27;
/// Stands for a cell that a picture does not show.
const UNSEEN: u8 = 2;

/// How a model has fared.
pub(super) struct Outcome {
    pub wrong_cells: u64,
    pub tally: Tally,
    pub work: u64,
    /// The cells that were wrong after some single step.
    pub strayed: Vec<bool>,
}

impl Outcome {
    fn note_wrong(&mut self, cell: usize) {
        self.wrong_cells += 1;
        self.strayed[cell] = true;
    }
}

pub(super) struct Program<'a> {
    slips: &'a [Slip],
    evidence: &'a Evidence,
    size: (usize, usize),
    table: Table,
    surroundings: Surroundings,
    /// The task under which an engine does as this program does, if there is one.
    task: Option<Task>,
    /// For each cell of a picture, the cell of the grid that it shows.
    shown: Option<Vec<Option<usize>>>,
    /// The cells that the program has outside the grid, at each side.
    margin: usize,
    is_written: Vec<bool>,
    cells: Vec<u8>,
    spare: Vec<u8>,
    age: Integer,
    outcome: Outcome,
}

/// The value inside the first slip that has this form.
macro_rules! find {
    ($slips:expr, $form:pat => $value:expr) => {
        $slips.iter().find_map(|slip| if let $form = *slip { Some($value) } else { None })
    };
}

impl<'a> Program<'a> {
    /// The program that makes these slips, unless they cannot give pictures of the size seen.
    pub fn new(slips: &'a [Slip], evidence: &'a Evidence) -> Result<Option<Self>> {
        let printer = find!(slips, Slip::Prints(printer) => printer);
        let size = if printer == Some(Printer::Reshaped) { evidence.picture_size } else { evidence.size };
        let Some(shown) = shown_cells(printer, evidence.size, evidence.picture_size) else { return Ok(None) };
        let margin = find!(slips, Slip::LivesOutside(margin) => margin.into()).unwrap_or(0);
        let (size, shown) = if margin > 0 { with_margin(size, shown, margin) } else { (size, shown) };
        let grid = match size == evidence.size {
            true => evidence.task.grid.clone(),
            false => Grid::new(size.0 as u64, size.1 as u64, evidence.task.grid.edges())?,
        };
        Ok(Some(Self {
            table: rules::table_of(slips, &evidence.table, evidence.counts),
            surroundings: Surroundings::new(slips, &grid, size),
            task: engine_task(slips, Task { grid, ..evidence.task.clone() }, evidence.counts, size)?,
            is_written: written_cells(slips, size),
            outcome: Outcome {
                wrong_cells: 0,
                tally: [[0; 2]; 512],
                strayed: vec![false; size.0 * size.1],
                work: (size.0 * size.1) as u64,
            },
            cells: Vec::new(),
            spare: Vec::new(),
            age: Integer::ZERO,
            slips,
            evidence,
            size,
            shown,
            margin,
        }))
    }

    /// Compares the program with all the pictures, unless that is too much work.
    pub fn run(mut self, reporter: &mut Reporter) -> Result<Option<Outcome>> {
        for series in &self.evidence.series {
            if !self.follow(series, reporter)? {
                return Ok(None);
            }
        }
        Ok(Some(self.outcome))
    }

    fn load(&mut self, series: &Series) {
        let reader = find!(self.slips, Slip::Reads(reader) => reader);
        let width = self.size.0 - 2 * self.margin;
        let start =
            reader.map_or_else(|| series.start.clone(), |way| reader::read(way, &series.start, width));
        self.cells = vec![0; self.size.0 * self.size.1];
        for (row, cells) in self.cells.chunks_mut(self.size.0).skip(self.margin).zip(start.chunks(width)) {
            row[self.margin..][..width].copy_from_slice(cells);
        }
        (self.spare, self.age) = (vec![0; self.cells.len()], Integer::ZERO);
    }

    fn follow(&mut self, series: &Series, reporter: &mut Reporter) -> Result<bool> {
        let mut is_start_free =
            !self.evidence.is_start_given || self.slips.contains(&Slip::Reads(Reader::Unknown));
        self.load(series);
        for (generation, picture) in &series.pictures {
            if *generation == 0 && self.slips.contains(&Slip::EmptyAtZero) {
                self.outcome.wrong_cells += picture.iter().map(|&cell| u64::from(cell)).sum::<u64>();
                continue;
            }
            // A program that is run once prints its start before it can miscount anything.
            let is_opening = *generation == 0 && !self.evidence.is_each_a_run;
            let steps = find!(self.slips, Slip::Steps(steps) => steps).filter(|_| !is_opening);
            let (age, seen) =
                (steps.map_or(generation.clone(), |steps| age(steps, generation)), self.seen(picture));
            if age < self.age {
                self.load(series);
            }
            let steps = &age - &self.age;
            if std::mem::take(&mut is_start_free) {
                self.adopt(&seen);
            } else if steps == 1 {
                self.step(Some(&seen));
            } else if self.advance(&steps, reporter)? {
                self.outcome.wrong_cells += self.adopt(&seen);
            } else {
                return Ok(false);
            }
            self.age = age;
            reporter.tick()?;
        }
        Ok(true)
    }

    /// The cells of the grid as a picture shows them.
    fn seen(&self, picture: &[u8]) -> Vec<u8> {
        let flip = u8::from(self.slips.contains(&Slip::Prints(Printer::Inverted)));
        let Some(shown) = &self.shown else { return picture.iter().map(|cell| cell ^ flip).collect() };
        let mut seen = vec![UNSEEN; self.cells.len()];
        shown
            .iter()
            .zip(picture)
            .for_each(|(cell, &state)| cell.iter().for_each(|&cell| seen[cell] = state ^ flip));
        seen
    }

    /// Takes over the cells that were seen, and tells how many were not the program's.
    fn adopt(&mut self, seen: &[u8]) -> u64 {
        let pairs = self.cells.iter_mut().zip(seen).filter(|(_, seen)| **seen != UNSEEN);
        pairs.map(|(cell, &seen)| u64::from(std::mem::replace(cell, seen) != seen)).sum()
    }

    fn advance(&mut self, steps: &Integer, reporter: &mut Reporter) -> Result<bool> {
        const WORTH_AN_ENGINE: u64 = 16;
        let (width, height) = self.size;
        let is_affordable = steps * (width * height) <= MOST_WORK;
        // An odd rule may never recur, and then no engine reaches a far generation.
        let is_usual =
            self.slips.len() <= 1 && self.slips.iter().all(|slip| slip.rarity() <= super::slip::USUAL);
        if let Some(task) =
            self.task.as_ref().filter(|_| *steps > WORTH_AN_ENGINE && (is_affordable || is_usual))
        {
            let start = Bitmap::from_fn(width, height, |x, y| self.cells[y * width + x] == 1);
            self.cells = cells_of(&Simulation::new(&start, task).picture_at(steps, reporter)?);
            self.outcome.work += WORTH_AN_ENGINE * self.cells.len() as u64;
            return Ok(true);
        }
        for _ in 0..steps.to_u64().filter(|_| is_affordable).unwrap_or(0) {
            reporter.tick()?;
            self.step(None);
            self.age += 1;
        }
        Ok(is_affordable)
    }

    /// The nine cells that the program reads for a cell, and whether it reads anything else among them.
    fn around(&self, cell: usize) -> (Neighbourhood, bool) {
        let (cells, width) = (&self.cells, self.size.0);
        let Some(sources) = self.surroundings.of(cell) else {
            let three =
                |middle: usize| usize::from(cells[middle - 1] << 2 | cells[middle] << 1 | cells[middle + 1]);
            return (three(cell - width) << 6 | three(cell) << 3 | three(cell + width), false);
        };
        let state = |source: &Source| match *source {
            Source::Cell(cell) => usize::from(cells[cell as usize]),
            source => usize::from(source == Source::Alive),
        };
        (
            sources.iter().fold(0, |around, source| around << 1 | state(source)),
            sources.contains(&Source::Unknown),
        )
    }

    /// Does as [`step`](Self::step) for a stretch of cells that no slip touches but the rule, which is most of them.
    fn step_plainly(&mut self, stretch: Range<usize>, seen: Option<&[u8]>, next: &mut [u8]) {
        let width = self.size.0;
        let [above, own, below] = [0, width, 2 * width]
            .map(|row| &self.cells[stretch.start - 1 + row - width..][..stretch.len() + 2]);
        let mut columns = above
            .iter()
            .zip(own)
            .zip(below)
            .map(|((&a, &b), &c)| usize::from(a) << 6 | usize::from(b) << 3 | usize::from(c));
        let mut around = columns.by_ref().take(2).fold(0, |around, column| around << 1 | column);
        for (cell, column) in stretch.zip(columns) {
            around = around << 1 & 0b110_110_110 | column;
            next[cell] = u8::from(self.table.next(around));
            if let Some(state) = seen.map(|seen| seen[cell]).filter(|&state| state != UNSEEN) {
                if std::mem::replace(&mut next[cell], state) != state {
                    self.outcome.note_wrong(cell);
                }
                self.outcome.tally[around][usize::from(state)] += 1;
            }
        }
    }

    /// Runs one generation. If its cells were `seen`, each is compared as it is written, and then replaced.
    fn step(&mut self, seen: Option<&[u8]>) {
        let ((width, height), order) = (self.size, find!(self.slips, Slip::Order(order) => order));
        let (is_in_place, by_columns) = match order {
            Some(Order::InPlace { by_columns, is_late }) => (!is_late || self.age > 0, by_columns),
            _ => (false, false),
        };
        let unwritten = find!(self.slips, Slip::Unwritten(case, _) => case);
        let spare = find!(self.slips, Slip::Unwritten(_, way) | Slip::Frozen(_, way) | Slip::UpdatesSquare(way) => way);
        let runs_on = find!(self.slips, Slip::CountRunsOn { is_reset_each_row } => is_reset_each_row);
        let runs_on = runs_on.zip(self.evidence.counts);
        let (mut next, mut total) = (self.cells.clone(), 0);
        let region = find!(self.slips, Slip::Within(region) => region);
        let is_usual =
            region.is_none() && !is_in_place && order.is_none() && unwritten.is_none() && runs_on.is_none();
        let (lines, length) = if by_columns { (width, height) } else { (height, width) };
        for line in 0..lines {
            // Of rows that are one list, only the last to be written is ever seen.
            let is_shown = order != Some(Order::SharedRows) || line + 1 == lines;
            total *= usize::from(!matches!(runs_on, Some((true, _))));
            let middle = line * width + 1..(line * width + width).saturating_sub(1);
            let is_quick = is_usual
                && self.surroundings.is_plain_row(line)
                && !self.is_written[middle.clone()].contains(&false);
            if is_quick {
                self.step_plainly(middle, seen, &mut next);
            }
            let slow = (0..length).step_by(if is_quick { length - 1 } else { 1 });
            for cell in slow.map(|along| if by_columns { along * width + line } else { line * width + along })
            {
                let (around, is_unknown) = self.around(cell);
                let is_inside = region.is_none_or(|region| region.holds(cell % width, cell / width));
                let table = if is_inside { &self.table } else { &self.evidence.table };
                let (was_alive, mut is_alive) = (around & CENTRE != 0, table.next(around));
                if let Some((_, counts)) = runs_on {
                    total += (around & !CENTRE).count_ones() as usize;
                    is_alive = rules::lives(counts, was_alive, total);
                }
                let is_written =
                    self.is_written[cell] && !unwritten.is_some_and(|case| case.holds(around, is_alive));
                next[cell] = match spare {
                    _ if is_written => u8::from(is_alive),
                    None | Some(Spare::Kept) => self.cells[cell],
                    Some(_) => self.spare[cell],
                };
                if let Some(state) = seen.map(|seen| seen[cell]).filter(|&state| state != UNSEEN && is_shown)
                {
                    let is_foretold = !(is_unknown && is_written);
                    if is_foretold && state != next[cell] {
                        self.outcome.note_wrong(cell);
                    }
                    self.outcome.tally[around][usize::from(state)] +=
                        u32::from(is_foretold && is_written && is_inside);
                    next[cell] = state;
                }
                if is_in_place {
                    self.cells[cell] = next[cell];
                }
            }
            if order == Some(Order::AfterEachRow) {
                self.cells[line * width..][..width].copy_from_slice(&next[line * width..][..width]);
            }
        }
        if order == Some(Order::SharedRows) {
            next = next[(height - 1) * width..].repeat(height);
        }
        self.outcome.work += next.len() as u64;
        self.spare = std::mem::replace(&mut self.cells, next);
        if let Some(seen) = seen.filter(|_| order == Some(Order::SharedRows)) {
            self.outcome.wrong_cells += self.adopt(seen);
        }
        if spare == Some(Spare::Copied) {
            self.spare.clone_from(&self.cells);
        }
    }
}

impl Case {
    fn holds(self, around: Neighbourhood, is_alive: bool) -> bool {
        let was_alive = around & CENTRE != 0;
        match self {
            Self::Dead => !is_alive,
            Self::StaysDead => !was_alive && !is_alive,
            Self::Dies => was_alive && !is_alive,
            Self::Survives => was_alive && is_alive,
            Self::Unchanged => was_alive == is_alive,
            Self::TwoNeighbours => (around & !CENTRE).count_ones() == 2,
        }
    }
}

/// How many generations a program has run when it shows what should be this one.
fn age(steps: Steps, generation: &Integer) -> Integer {
    let first_digit = || generation.to_string().as_bytes()[0];
    let age = match steps {
        Steps::OffBy(more) => generation + more,
        Steps::AtLeastOne => generation.clone().max(1.into()),
        Steps::Never => Integer::ZERO,
        Steps::AtMostOne => generation.clone().min(1.into()),
        Steps::Double => generation * 2,
        Steps::Half => generation >> 1,
        Steps::Rounded { is_odd, is_up } => {
            let is_met = (&(generation >> 1) << 1 != *generation) == is_odd;
            generation
                + if is_met {
                    0
                } else if is_up {
                    1
                } else {
                    -1
                }
        }
        Steps::FirstDigit => (first_digit() - b'0').into(),
        Steps::DigitCode => first_digit().into(),
        Steps::Always(age) => age.into(),
    };
    age.max(Integer::ZERO)
}

/// The grid's cell for each of a picture's, or no list if they are the same. Nothing if the sizes do not fit.
fn shown_cells(
    printer: Option<Printer>,
    size @ (width, height): (usize, usize),
    picture @ (columns, rows): (usize, usize),
) -> Option<Option<Vec<Option<usize>>>> {
    let listed = |place: &dyn Fn(usize, usize) -> (usize, usize)| {
        let places = (0..columns * rows).map(|cell| place(cell % columns, cell / columns));
        Some(places.map(|(x, y)| (x < width && y < height).then(|| y * width + x)).collect())
    };
    match printer {
        None | Some(Printer::Inverted) => (picture == size).then_some(None),
        Some(Printer::Rewrapped | Printer::Reshaped) => {
            (picture != size && columns * rows == width * height).then_some(None)
        }
        Some(Printer::Transposed) => (picture == (height, width)).then(|| listed(&|x, y| (y, x))),
        Some(Printer::Mirrored { left_right, top_bottom }) => (picture == size).then(|| {
            listed(&|x, y| {
                (if left_right { width - 1 - x } else { x }, if top_bottom { height - 1 - y } else { y })
            })
        }),
        Some(Printer::Window(left, top)) => {
            Some(listed(&|x, y| (x.wrapping_add_signed(left.into()), y.wrapping_add_signed(top.into()))))
        }
    }
}

/// The size, and the cell for each of a picture's, in a grid that has a margin all round.
fn with_margin(
    (width, height): (usize, usize),
    shown: Option<Vec<Option<usize>>>,
    margin: usize,
) -> ((usize, usize), Option<Vec<Option<usize>>>) {
    let moved = |cell: usize| (cell / width + margin) * (width + 2 * margin) + cell % width + margin;
    let shown = shown.unwrap_or_else(|| (0..width * height).map(Some).collect());
    ((width + 2 * margin, height + 2 * margin), Some(shown.into_iter().map(|cell| cell.map(moved)).collect()))
}

fn written_cells(slips: &[Slip], (width, height): (usize, usize)) -> Vec<bool> {
    let frozen = find!(slips, Slip::Frozen(sides, _) => sides).unwrap_or(0);
    let side = find!(slips, Slip::UpdatesSquare(_) => width.min(height)).unwrap_or(usize::MAX);
    let margin = |sides| usize::from(frozen & sides != 0);
    let (columns, rows) =
        (margin(LEFT)..side.min(width - margin(RIGHT)), margin(TOP)..side.min(height - margin(BOTTOM)));
    let row = Vec::from_iter((0..width).map(|x| columns.contains(&x)));
    let mut written = row.repeat(height);
    let end = find!(slips, Slip::UpdatesFirst(end) => end).unwrap_or(usize::MAX).min(rows.end * width);
    written[..rows.start * width].fill(false);
    written[end..].fill(false);
    written
}

/// The task that amounts to these slips, where they change no more than the rule and the kind of edge.
fn engine_task(
    slips: &[Slip],
    mut task: Task,
    counts: Option<Counts>,
    (width, height): (usize, usize),
) -> Result<Option<Task>> {
    for slip in slips {
        match (*slip, counts) {
            (Slip::Reads(_) | Slip::Prints(_) | Slip::Steps(_) | Slip::EmptyAtZero, _) => {}
            (Slip::Past(ALL, Past::Dead), _) => {
                task.grid = Grid::new(width as u64, height as u64, Edges::Dead)?
            }
            (Slip::Past(ALL, Past::Opposite), _) => {
                task.grid = Grid::new(width as u64, height as u64, Edges::Wrap)?
            }
            (Slip::Neighbours([1, 1, 1, 1, 1, 1, 1, 1, 1]), Some(mut counts)) if slips.len() == 1 => {
                counts.survival >>= 1;
                task.rule = Rule::from_counts(counts);
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(task))
}
