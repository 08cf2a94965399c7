//! A wrong picture, in words for the author of the program.

use std::collections::BTreeMap;

use super::gather::Seen;
use super::numbering::Numbering;
use super::slips::{Found, Slip, is_at_edge, places};
use super::{Diagnosis, Verdict};
use crate::cells::Bitmap;
use crate::job::Reporter;
use crate::{Edges, Integer, Result};

const CELLS_EXPLAINED: usize = 3;
/// A wrong picture is looked for among so many generations, of so many cells in all.
const MOST_SEARCHED: (usize, usize) = (2000, 1 << 28);

pub(super) const ONE_TOO_MANY: &str = "It is right for one generation later: you take a step too many.\n\
    The start is generation 0, so the loop should run N times: `i = 0; i < N`, and not `i <= N`.";
pub(super) const EDGES_UNTRIED: &str = "So far, dead and joined edges give the same pictures, on some sides or all, so your edges are untested.\n\
    Check a later generation too, or a start with live cells at the edge.\n";
const REMAINDER: &str =
    "In C, C++, Java and JavaScript, -1 % n is not n - 1. Add n first: `(i - 1 + n) % n`.";

impl Slip {
    /// What the program does, in a clause, and then how to mend it.
    fn words(self, edges: Edges) -> (&'static str, String) {
        let (summary, advice) = match self {
            Self::OffBy(1) => ("it runs one generation too many", ONE_TOO_MANY),
            Self::OffBy(_) => (
                "it runs one generation too few",
                "It is right for one generation earlier: you take a step too few.\n\
                 Check that the loop runs N times, and that you print the grid that was written last.",
            ),
            Self::Transposed => (
                "it prints columns as rows",
                "Your cells are right, but each column is printed as a row.\n\
                 Where you print, make the outer loop go over the rows, and the inner one over the columns.",
            ),
            Self::Edges(Edges::Dead) => (
                "its edges are dead",
                "It is what dead edges give, but these edges should be joined.\n\
                 On a torus the first column is next to the last, and so are the rows: `(i - 1 + n) % n`.",
            ),
            Self::Edges(_) if edges == Edges::Dead => (
                "its edges wrap",
                "It is what a torus gives: your edges wrap, but cells past them should be dead.\n\
                 Skip any neighbour whose row or column is outside the grid.",
            ),
            Self::Edges(_) => (
                "its edges wrap plainly",
                "It is what a plain torus gives, but these edges are joined in another way.",
            ),
            Self::NegativeIndex => (
                "its top and left edges wrap",
                "Cells past the top and the left edge should be dead, but you read the opposite edge there.\n\
                 In Python an index of -1 is the last element, and raises no IndexError. Check for it yourself.",
            ),
            Self::BitOrder => (
                "it reads bytes from the lowest bit",
                "You read each byte backwards: its highest bit is the leftmost cell.\n\
                 Cell i of a byte, from 0 to 7, is `(byte >> (7 - i)) & 1`.",
            ),
            Self::CountsItself => (
                "it counts each cell among its own neighbours",
                "You count all nine cells of the 3x3 square, but a cell is not its own neighbour.\n\
                 Skip the middle one, where both offsets are 0.",
            ),
            Self::InPlace => (
                "it updates the grid in place",
                "You write new cells into the grid that you are still reading, so later cells see neighbours\n\
                 that have already changed. Write into a second grid, and copy it back when all cells are done.",
            ),
            Self::FlatIndex { .. } => (
                "its rows run together",
                "The end of each row is taken for a neighbour of the start of the next one. That happens when\n\
                 only `row * width + column` is checked, or a column of -1 is used. Check the row and the column\n\
                 each by itself.",
            ),
            Self::FrozenBorder(_) => (
                "it never updates the outermost cells",
                "The first and last rows and columns are never updated, but they follow the rules too.\n\
                 Loop over all cells, from 0, and deal with the edge where you count neighbours.",
            ),
            Self::NegativeModulo(_) if edges == Edges::Dead => (
                "it wraps with %, and these edges are dead",
                "You wrap the edges with %, but cells past them should be dead.\n\
                 Skip any neighbour whose row or column is outside the grid.",
            ),
            Self::NegativeModulo(_) => {
                let sign = "The right and bottom edges wrap, but the left and top ones do not.";
                return ("it takes % of a negative number", format!("{sign}\n{REMAINDER}"));
            }
        };
        (summary, advice.into())
    }
}

/// The first wrong picture, and the true ones of its generation and the one before.
struct Mismatch<'a> {
    seen: &'a Seen,
    theirs: &'a Bitmap,
    truth: Bitmap,
    before: Option<Bitmap>,
    /// The wrong picture's generation as it is shown, with the start's own generation added.
    generation: Integer,
    /// Whether the step before was seen to be right, so that no earlier generation can be at fault.
    is_single_step: bool,
}

pub(super) fn wrong(
    seen: &Seen,
    way: &Numbering,
    found: &Found,
    reporter: &mut Reporter,
) -> Result<Diagnosis> {
    let (age, mut run) = (way.generation(way.right), seen.true_run());
    let before = (age > 0).then(|| run.picture_at(&(&age - 1), reporter)).transpose()?;
    let (theirs, truth, generation) =
        (&seen.pictures[way.right], run.picture_at(&age, reporter)?, &seen.origin + age);
    let mismatch =
        Mismatch { seen, theirs, truth, before, generation, is_single_step: way.is_single_step(way.right) };

    let mut lines = vec![mismatch.heading(way.right > 0 && mismatch.is_single_step)];
    let words = Vec::from_iter(found.slips.iter().map(|slip| slip.words(seen.task.grid.edges())));
    if let [(_, advice), others @ ..] = &words[..] {
        lines.push(advice.clone());
        lines.extend(others.iter().map(|(summary, _)| format!("A program prints the same if {summary}.")));
    } else if theirs.size() == seen.start.size() {
        let untried = "The run is too long to try every usual slip on it; check a shorter one.";
        lines.extend(mismatch.hint(reporter)?);
        lines.extend(found.is_partial.then(|| untried.into()));
    }
    // Long after a fault, the program saw other neighbours than the true ones.
    if let Some(before) = mismatch.before.as_ref().filter(|_| mismatch.is_single_step) {
        let cells = mismatch.wrong_cells().take(CELLS_EXPLAINED);
        lines.extend(cells.map(|cell| mismatch.explain_cell(before, cell)));
    } else if words.is_empty() {
        lines.extend(mismatch.wrong_cells().next().map(|cell| mismatch.correction(cell)));
    }
    let differs = || format!("generation {} differs", mismatch.generation);
    let summary = words.first().map_or_else(differs, |words| words.0.into());
    Ok(Diagnosis {
        first_wrong: Some(mismatch.generation),
        right_up_to: way.right.checked_sub(1).map(|picture| &seen.origin + way.generation(picture)),
        cause: found.slips.first().map(|slip| slip.cause()),
        mismatch: (theirs.size() == mismatch.truth.size()).then(|| [theirs.clone(), mismatch.truth]),
        details: lines.join("\n") + "\n",
        ..Diagnosis::new(Verdict::Wrong, summary)
    })
}

impl Mismatch<'_> {
    fn wrong_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let is_comparable = self.theirs.size() == self.truth.size();
        let is_wrong = |&(x, y): &(usize, usize)| self.theirs.get(x, y) != self.truth.get(x, y);
        places(self.truth.size()).filter(move |cell| is_comparable && is_wrong(cell))
    }

    fn heading(&self, is_first: bool) -> String {
        let (generation, (width, height)) = (&self.generation, self.truth.size());
        if self.theirs.size() != (width, height) {
            return format!(
                "Your picture has {width} rows of {height} cells, but the grid has {height} rows of {width}."
            );
        }
        let first = if is_first { ", the first that differs" } else { "" };
        let wrong = self.truth.distance(self.theirs);
        format!("Generation {generation}{first}: {wrong} of {} cells are wrong.", width * height)
    }

    /// What can be said of a picture that no slip gives.
    fn hint(&self, reporter: &mut Reporter) -> Result<Option<String>> {
        let (size, origin, generation) = (self.truth.size(), &self.seen.origin, &self.generation);
        let is_wrapped = self.seen.task.grid.edges() == Edges::Wrap;
        let hint = if self.truth.distance(self.theirs) == size.0 * size.1 {
            "Every cell is the wrong way round: you print live cells as dead, and dead ones as alive."
        } else if self.theirs.population() == 0 {
            "Your picture has no live cell at all. Print the start, to see whether it is read rightly."
        } else if self.is_single_step && self.before.as_ref() == Some(self.theirs) {
            "It is the generation before once more. See that the new cells reach the grid that you print."
        } else if let Some(age) = self.true_age(reporter)? {
            let wanted = match &self.seen.last {
                Some(_) => "Print the last generation, the first and the last, or every one.",
                None => "If that is the one that you want, give it as the last generation.",
            };
            &format!("It is right for generation {}. {wanted}", origin + age)
        } else if is_wrapped && self.wrong_cells().all(|(x, y)| x == 0 || y == 0) {
            &format!("All of them lie along the top or the left edge.\n{REMAINDER}")
        } else if self.wrong_cells().all(|cell| is_at_edge(cell, size)) {
            "All of them lie along the edge."
        } else if self.before.is_none() {
            "That is the start, so look at how you read it or print it."
        } else if self.is_single_step {
            return Ok(self.other_rule());
        } else {
            let advice = format!("Print generations {origin} to {generation} into one file, and check that.");
            &format!("The fault may be earlier. {advice}")
        };
        Ok(Some(hint.into()))
    }

    /// The first generation that the wrong picture does show.
    fn true_age(&self, reporter: &mut Reporter) -> Result<Option<usize>> {
        let (mut run, cells) = (self.seen.true_run(), self.truth.width() * self.truth.height());
        for age in 0..MOST_SEARCHED.0.min(MOST_SEARCHED.1 / cells) {
            if run.picture_at(&age.into(), reporter)? == *self.theirs {
                return Ok(Some(age));
            }
        }
        Ok(None)
    }

    /// The nine cells around a cell in the generation before, in reading order, but for any that the rule
    /// ignores.
    fn neighbourhood(&self, before: &Bitmap, (x, y): (usize, usize)) -> [Option<bool>; 9] {
        let (rule, grid) = (&self.seen.table, &self.seen.task.grid);
        let matters =
            |place: usize| (0..512).any(|around| rule.next(around) != rule.next(around ^ 256 >> place));
        let is_seen = |place: usize| place == 4 || rule.counts().is_some() || matters(place);
        std::array::from_fn(|place| {
            let cell = grid.seen_from_corner((x + place % 3) as i64 - 1, (y + place / 3) as i64 - 1);
            is_seen(place).then(|| cell.is_some_and(|(x, y)| before.get(x as usize, y as usize)))
        })
    }

    /// Which counts of neighbours the program mistreats, if it treats all cells with the same count alike.
    fn other_rule(&self) -> Option<String> {
        let before = self.before.as_ref().filter(|_| self.seen.task.rule.counts().is_some())?;
        let mut is_wrong_by_case = BTreeMap::new();
        for (x, y) in places(self.truth.size()) {
            let (was_alive, is_wrong) = (before.get(x, y), self.theirs.get(x, y) != self.truth.get(x, y));
            let case = (was_alive, live_neighbours(self.neighbourhood(before, (x, y))), self.truth.get(x, y));
            if *is_wrong_by_case.entry(case).or_insert(is_wrong) != is_wrong {
                return None;
            }
        }
        let sentence = |((was_alive, count, is_alive), _)| {
            let fate = match (was_alive, is_alive) {
                (true, true) => "dies, but should stay alive",
                (true, false) => "stays alive, but should die",
                (false, true) => "stays dead, but should come alive",
                (false, false) => "comes alive, but should stay dead",
            };
            let kind = if was_alive { "live" } else { "dead" };
            format!("\nEvery {kind} cell with {count} live neighbours {fate}.")
        };
        let sentences =
            String::from_iter(is_wrong_by_case.into_iter().filter(|&(_, is_wrong)| is_wrong).map(sentence));
        // One cell is no pattern.
        (self.truth.distance(self.theirs) > CELLS_EXPLAINED)
            .then(|| format!("Your counting is right, so look at your rules.{sentences}"))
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
