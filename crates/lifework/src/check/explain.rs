//! A wrong picture, in words for the author of the program.

use super::model::{Evidence, Fit, REMAINDER, Slip, Wording};
use super::numbering::FURTHEST_SEARCHED;
use super::simulation::{Simulation, Truth};
use super::{Diagnosis, Verdict};
use crate::cells::Bitmap;
use crate::job::Reporter;
use crate::rule::Table;
use crate::{Edges, Integer, Result};

const CELLS_EXPLAINED: usize = 3;

/// The first wrong picture, and the true ones of its generation and the one before.
pub(super) struct Mismatch<'a> {
    pub run: &'a Truth,
    pub theirs: Bitmap,
    pub truth: Bitmap,
    pub before: Option<Bitmap>,
    /// The generation of the start, and that of the wrong picture with it added.
    pub origin: Integer,
    pub generation: Integer,
    /// Whether the step before was seen to be right, so that no earlier generation can be at fault.
    pub is_single_step: bool,
    /// Whether the picture before shows the same generation, and does so rightly.
    pub is_repeat: bool,
    pub is_after_right_one: bool,
    /// Whether the program was told how far to go.
    pub has_last: bool,
}

/// A wrong verdict that names the slips found, if there are any. Its details are the advice on each.
pub(super) fn name_slips(found: &Fit, evidence: &Evidence) -> Option<Diagnosis> {
    let words = |slips: &[_]| Vec::from_iter(slips.iter().map(|slip: &Slip| slip.words(evidence)));
    let (named, rivals) = (words(&found.slips), words(&found.rivals));
    let mut lines = Vec::from_iter(named.iter().map(|words| words.advice.clone()));
    let mut causes = Vec::new();
    for Wording { cause, .. } in &named {
        causes.extend((!causes.contains(cause)).then_some(*cause));
    }
    let mut mentioned = causes.clone();
    for Wording { cause, summary, .. } in rivals {
        lines.extend(
            (!mentioned.contains(&cause)).then(|| format!("A program prints the same if {summary}.")),
        );
        mentioned.push(cause);
    }
    let summary = Vec::from_iter(named.iter().map(|words| words.summary.as_str())).join("; and ");
    let diagnosis =
        Diagnosis { causes, details: lines.join("\n") + "\n", ..Diagnosis::new(Verdict::Wrong, summary) };
    (!named.is_empty()).then_some(diagnosis)
}

/// A line on the slips that explain most wrong cells, where none explain all.
pub(super) fn near_miss(found: &Fit, evidence: &Evidence) -> Option<String> {
    let summaries = Vec::from_iter(found.nearly.iter().map(|slip| slip.words(evidence).summary));
    (!summaries.is_empty())
        .then(|| format!("Nearly all wrong cells are explained if {}.", summaries.join("; and ")))
}

pub(super) fn wrong(
    mismatch: Mismatch,
    (found, evidence): (&Fit, &Evidence),
    reporter: &mut Reporter,
) -> Result<Diagnosis> {
    let (named, mut lines) = (name_slips(found, evidence), vec![mismatch.heading()]);
    if let Some(named) = &named {
        lines.push(named.details.trim_end().into());
    } else if mismatch.theirs.size() == mismatch.truth.size() {
        let untried = "The run is too long to try every usual slip on it; check a shorter one.";
        lines.extend(mismatch.hint(reporter)?);
        lines.extend(near_miss(found, evidence));
        lines.extend(found.is_partial.then(|| untried.into()));
    }
    // Long after a fault, the program saw other neighbours than the true ones.
    if let Some(before) = mismatch.before.as_ref().filter(|_| mismatch.is_single_step && !mismatch.is_repeat)
    {
        let cells = mismatch.wrong_cells().take(CELLS_EXPLAINED);
        lines.extend(cells.map(|cell| mismatch.explain_cell(before, cell)));
    } else if named.is_none() {
        lines.extend(mismatch.wrong_cells().next().map(|cell| mismatch.correction(cell)));
    }
    let Mismatch { theirs, truth, generation, is_repeat, .. } = mismatch;
    let summary = match theirs.size() {
        (columns, rows) if (columns, rows) != truth.size() => {
            format!("it prints {rows} rows of {columns} cells")
        }
        _ if is_repeat => {
            format!("generation {generation} is right at first, but differs when it is printed again")
        }
        _ => format!("generation {generation} differs"),
    };
    Ok(Diagnosis {
        first_wrong: Some(generation),
        mismatch: (theirs.size() == truth.size()).then_some([theirs, truth]),
        details: lines.join("\n") + "\n",
        ..named.unwrap_or_else(|| Diagnosis::new(Verdict::Wrong, summary))
    })
}

/// The first generation that a picture does show, unless it is empty.
pub(super) fn true_age(run: &Truth, picture: &Bitmap, reporter: &mut Reporter) -> Result<Option<usize>> {
    if picture.population() == 0 || picture.size() != run.start().size() {
        return Ok(None);
    }
    Simulation::new(run.start(), &run.task).age_of(picture, FURTHEST_SEARCHED, reporter)
}

/// The column and row of each cell of a grid, in reading order.
pub(super) fn places((width, height): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

impl<'a> Mismatch<'a> {
    /// A lone picture that should show the generation `age` steps after the start.
    pub fn new(
        theirs: Bitmap,
        age: Integer,
        origin: Integer,
        run: &'a mut Truth,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let before = (age > 0).then(|| run.at(&(&age - 1), reporter).cloned()).transpose()?;
        Ok(Self {
            truth: run.at(&age, reporter)?.clone(),
            generation: &origin + &age,
            is_single_step: age <= 1,
            is_repeat: false,
            is_after_right_one: false,
            has_last: true,
            run,
            theirs,
            before,
            origin,
        })
    }

    fn wrong_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let is_comparable = self.theirs.size() == self.truth.size();
        let is_wrong = |&(x, y): &(usize, usize)| self.theirs.get(x, y) != self.truth.get(x, y);
        places(self.truth.size()).filter(move |cell| is_comparable && is_wrong(cell))
    }

    fn heading(&self) -> String {
        let (generation, (width, height)) = (&self.generation, self.truth.size());
        if self.theirs.size() != (width, height) {
            let (columns, rows) = self.theirs.size();
            return format!(
                "Your picture has {rows} rows of {columns} cells, but the grid has {height} rows of {width}."
            );
        }
        let first = if self.is_after_right_one && self.is_single_step && !self.is_repeat {
            ", the first that differs"
        } else {
            ""
        };
        let wrong = self.truth.distance(&self.theirs);
        format!("Generation {generation}{first}: {wrong} of {} cells are wrong.", width * height)
    }

    /// What can be said of a picture that no slip gives.
    fn hint(&self, reporter: &mut Reporter) -> Result<Option<String>> {
        let (size, origin, generation) = (self.truth.size(), &self.origin, &self.generation);
        let is_wrapped = self.run.task.grid.edges() == Edges::Wrap;
        let hint = if self.is_repeat {
            "This closing picture is not the one before it. See that you print the grid that was written last."
        } else if self.theirs.population() == 0 {
            "Your picture has no live cell at all. Print the start, to see whether it is read rightly."
        } else if self.is_single_step && self.before.as_ref() == Some(&self.theirs) {
            "It is the generation before once more. See that the new cells reach the grid that you print."
        } else if let Some(age) = true_age(self.run, &self.theirs, reporter)? {
            let wanted = match self.has_last {
                true => "Print the last generation, the first and the last, or every one.",
                false => "If that is the one that you want, give it as the last generation.",
            };
            &format!("It is right for generation {}. {wanted}", origin + age)
        } else if is_wrapped && self.wrong_cells().all(|(x, y)| x == 0 || y == 0) {
            &format!("All of them lie along the top or the left edge.\n{REMAINDER}")
        } else if self.wrong_cells().all(|(x, y)| x == 0 || y == 0 || x + 1 == size.0 || y + 1 == size.1) {
            "All of them lie along the edge."
        } else if self.before.is_none() {
            "That is the start, so look at how you read it or print it."
        } else if self.is_single_step {
            return Ok(None);
        } else {
            let advice = format!("Print generations {origin} to {generation} into one file, and check that.");
            &format!("The fault may be earlier. {advice}")
        };
        Ok(Some(hint.into()))
    }

    /// The nine cells around a cell in the generation before, in reading order, but for any that the rule
    /// ignores.
    fn neighbourhood(&self, before: &Bitmap, (x, y): (usize, usize)) -> [Option<bool>; 9] {
        let (rule, grid) = (&self.run.task.rule, &self.run.task.grid);
        let matters = |place: usize| {
            let differs =
                |table: Table| (0..512).any(|around| table.next(around) != table.next(around ^ 256 >> place));
            rule.table().is_some_and(differs)
        };
        let is_seen = |place: usize| place == 4 || rule.counts().is_some() || matters(place);
        std::array::from_fn(|place| {
            let cell = grid.seen_from_corner((x + place % 3) as i64 - 1, (y + place / 3) as i64 - 1);
            is_seen(place).then(|| cell.is_some_and(|(x, y)| before.get(x as usize, y as usize)))
        })
    }

    fn correction(&self, (x, y): (usize, usize)) -> String {
        format!("Row {y}, column {x} (from 0) should be {}.", state(self.truth.get(x, y)))
    }

    fn explain_cell(&self, before: &Bitmap, cell: (usize, usize)) -> String {
        let (around, earlier) = (self.neighbourhood(before, cell), &self.generation - 1);
        let (was, count) = (state(around[4] == Some(true)), live_neighbours(around));
        let mut text = format!("\n{}", self.correction(cell));
        text += &format!("\nIn generation {earlier} it was {was}, with live neighbours: {count}");
        let marks = around.map(|cell| cell.map_or("  ", |is_alive| if is_alive { " O" } else { " ." }));
        for row in marks.chunks(3) {
            text += format!("\n   {}", row.concat()).trim_end();
        }
        text
    }
}

fn state(is_alive: bool) -> &'static str {
    if is_alive { "alive" } else { "dead" }
}

fn live_neighbours(around: [Option<bool>; 9]) -> usize {
    (0..9).filter(|&place| place != 4 && around[place] == Some(true)).count()
}
