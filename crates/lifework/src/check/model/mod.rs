//! Working out what a program does, from the pictures that it printed.
//!
//! A model is the right program with some parts replaced: its reader, its neighbours, its rule, its edges, its order
//! of update, its count of steps, its printer. Each replacement is a [`slip`], [`program`] runs a model, [`search`]
//! finds the one that gives the pictures, and [`words`] names its slips.

mod edges;
mod program;
mod reader;
mod rules;
mod search;
mod slip;
mod words;

pub(super) use reader::packed;
pub(super) use search::{Effort, Fit, fit};
pub(super) use slip::Slip;
pub(super) use words::{ONE_TOO_MANY, REMAINDER, Wording};

use super::simulation::Simulation;
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;
use crate::rule::{Counts, Table};
use crate::{Edges, Integer, Result};
use slip::{ALL, LEFT, Past, TOP};

/// Pictures of one size that a program printed, and what it was given.
pub(super) struct Evidence {
    series: Vec<Series>,
    size: (usize, usize),
    picture_size: (usize, usize),
    task: Task,
    table: Table,
    counts: Option<Counts>,
    /// Whether the program had to read its start, and did not make it.
    is_start_given: bool,
    /// Whether each picture is the result of a run of its own, and not one of a run's series.
    is_each_a_run: bool,
}

/// A start, and pictures in the order of the generations that they should show. A cell is a byte.
struct Series {
    start: Vec<u8>,
    pictures: Vec<(Integer, Vec<u8>)>,
}

/// A picture's cells in reading order.
pub(super) fn cells_of(picture: &Bitmap) -> Vec<u8> {
    (0..picture.height())
        .flat_map(|y| (0..picture.width()).map(move |x| u8::from(picture.get(x, y))))
        .collect()
}

impl Evidence {
    pub fn new(task: &Task, is_start_given: bool, is_each_a_run: bool) -> Result<Self> {
        let (series, size, table) = (Vec::new(), (0, 0), task.table()?);
        Ok(Self {
            series,
            size,
            picture_size: size,
            task: task.clone(),
            table,
            counts: task.rule.counts(),
            is_start_given,
            is_each_a_run,
        })
    }

    /// Adds the pictures that came of one start. Any of another size than the very first are left out.
    pub fn add<'a>(&mut self, start: &Bitmap, pictures: impl IntoIterator<Item = (Integer, &'a Bitmap)>) {
        let mut pictures = pictures.into_iter().peekable();
        if let Some((_, first)) = pictures.peek().filter(|_| self.series.is_empty()) {
            (self.size, self.picture_size) = (start.size(), first.size());
        }
        let pictures = pictures.filter(|(_, picture)| picture.size() == self.picture_size);
        let pictures = Vec::from_iter(pictures.map(|(generation, picture)| (generation, cells_of(picture))));
        self.series.extend((!pictures.is_empty()).then(|| Series { start: cells_of(start), pictures }));
    }

    /// Whether each picture is at most one generation after the one before, or after the start.
    fn is_stepwise(&self) -> bool {
        self.series.iter().all(|series| {
            let generations = series.pictures.iter().map(|(generation, _)| generation);
            [&Integer::ZERO]
                .into_iter()
                .chain(generations.clone())
                .zip(generations)
                .all(|(last, next)| next - last <= 1)
        })
    }

    /// The generation, up to the `latest`, that the first picture does show.
    fn true_age(&self, latest: u16, reporter: &mut Reporter) -> Result<Option<u16>> {
        let Some(Series { start, pictures }) = self.series.first().filter(|_| self.size == self.picture_size)
        else {
            return Ok(None);
        };
        let drawn =
            |cells: &[u8]| Bitmap::from_fn(self.size.0, self.size.1, |x, y| cells[y * self.size.0 + x] == 1);
        let age = Simulation::new(&drawn(start), &self.task).age_of(
            &drawn(&pictures[0].1),
            latest.into(),
            reporter,
        )?;
        Ok(age.map(|age| age as u16))
    }

    /// Whether dead and joined edges both give the pictures, on some sides or all, where that is quick to tell.
    pub fn leaves_edges_untested(&self, reporter: &mut Reporter) -> Result<bool> {
        let others = match self.task.grid.edges() {
            Edges::Dead => [Slip::Past(ALL, Past::Opposite), Slip::Past(LEFT | TOP, Past::Opposite)],
            _ => [Slip::Past(ALL, Past::Dead), Slip::Past(LEFT | TOP, Past::Dead)],
        };
        let last = self.series.iter().filter_map(|series| series.pictures.last()).map(|(last, _)| last).max();
        let work = last.cloned().unwrap_or_default() * (self.size.0 * self.size.1);
        for (other, most) in others.into_iter().zip([program::MOST_WORK, program::MOST_WORK / 32]) {
            let slips = [other];
            if let Some(program) = program::Program::new(&slips, self)?.filter(|_| work <= most)
                && program.run(reporter)?.is_some_and(|outcome| outcome.wrong_cells == 0)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::slip::{Case, Printer, Spare, Steps};
    use super::*;
    use crate::Loader;
    use crate::check::simulation::picture_of;

    #[test]
    fn the_sample_for_marking_lets_no_slip_pass_that_a_hundred_generations_could_show() {
        let world = Loader::default().parse(include_bytes!("../../../../../samples/trial")).unwrap();
        let (start, reporter) = (picture_of(&world).unwrap(), &mut Reporter::silent(Default::default()));
        let end = Simulation::new(&start, world.task()).picture_at(&100.into(), reporter).unwrap();
        let mut evidence = Evidence::new(world.task(), true, true).unwrap();
        evidence.add(&start, [(100.into(), &end)]);
        let all = [
            slip::of_input_and_output(),
            slip::of_counting(),
            slip::of_stepping(),
            rules::guesses(Counts::LIFE),
        ];
        let mut passes = |slip: &Slip| {
            let slips = [*slip];
            let outcome = program::Program::new(&slips, &evidence)
                .unwrap()
                .and_then(|program| program.run(reporter).unwrap());
            outcome.is_some_and(|outcome| outcome.wrong_cells == 0)
        };
        let is_harmless = |slip: &Slip| {
            let is_right_at_100 = matches!(
                slip,
                Slip::EmptyAtZero | Slip::Steps(Steps::AtLeastOne | Steps::Rounded { is_odd: false, .. })
            );
            let is_no_slip = matches!(
                slip,
                Slip::Unwritten(Case::StaysDead, Spare::Copied)
                    | Slip::Past(_, Past::Dead)
                    | Slip::Corners(Past::Dead)
                    | Slip::Prints(Printer::Window(0, 0))
            );
            is_right_at_100 || is_no_slip || slip.is_vague() || matches!(slip, Slip::SwapsIndices { .. })
        };
        assert_eq!(
            Vec::from_iter(all.concat().into_iter().filter(|slip| !is_harmless(slip) && passes(slip))),
            []
        );
    }
}
