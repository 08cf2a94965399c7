//! Each slip in words for the author of the program.

mod edges;
mod files;

use edges::of_edges;
use files::{of_printer, of_reader};

use super::slip::{Case, Order, Region, Slip, Spare, Steps};
use super::{Evidence, rules};
use crate::Rule;
use crate::check::Cause;
use crate::rule::{Counts, Table};

pub(in crate::check) const ONE_TOO_MANY: &str = "It is right for one generation later: you take a step too many.\n\
    The start is generation 0, so the loop should run N times: `i = 0; i < N`, and not `i <= N`.";
pub(in crate::check) const REMAINDER: &str =
    "In C, C++, Java and JavaScript, -1 % n is not n - 1. Add n first: `(i - 1 + n) % n`.";
const OWN_ROWS: &str =
    "`[[0] * width] * height` is one row many times. Write `[[0] * width for _ in range(height)]`.";
const NEIGHBOURS: [&str; 9] =
    ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

/// What is said of one slip.
pub(in crate::check) struct Wording {
    pub cause: Cause,
    /// What the program does, in a clause.
    pub summary: String,
    /// Whole lines on how to mend it.
    pub advice: String,
}

fn said(cause: Cause, summary: impl Into<String>, advice: impl Into<String>) -> Wording {
    Wording { cause, summary: summary.into(), advice: advice.into() }
}

fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.as_ref().to_owned()));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Slip {
    pub fn words(self, evidence: &Evidence) -> Wording {
        match self {
            Self::Reads(reader) => of_reader(reader, evidence),
            Self::Prints(printer) => of_printer(printer, evidence),
            Self::Steps(steps) => of_steps(steps),
            Self::Order(order) => of_order(order),
            Self::Neighbours(weights) => of_neighbours(weights),
            Self::Rule(theirs) => of_rule(theirs, evidence),
            Self::Table(theirs) => of_table(&theirs, &evidence.table),
            Self::Frozen(..)
            | Self::WrapsEarly { .. }
            | Self::SeesSquare
            | Self::CountBreaksOff { .. }
            | Self::Slices
            | Self::LivesOutside(_)
            | Self::Corners(_)
            | Self::Past(..)
            | Self::Blind(_)
            | Self::NegativeModulo(_)
            | Self::Modulus(..) => of_edges(self, evidence),
            Self::CountRunsOn { .. } => said(
                Cause::CountNotReset,
                "its count of neighbours runs on from one cell to the next",
                "The count starts from 0 only for the first cell. Set it to 0 for each cell, inside both loops.",
            ),
            Self::SwapsIndices { .. } => said(
                Cause::WrongNeighbours,
                "it swaps row and column between counting neighbours and writing the cell",
                "The cell in row r and column c gets the neighbours of the one in row c and column r.\n\
                 Use the same order of indices and of arguments everywhere.",
            ),
            Self::Unwritten(case, spare) => of_unwritten(case, spare),
            Self::UpdatesFirst(cells) => said(
                Cause::PartialUpdate,
                format!("it updates only about the first {cells} cells of the grid"),
                "The later cells never change. Check the bounds of your loops, and that you copy the whole grid back:\n\
                 `memcpy` counts bytes, and `sizeof` of a parameter is that of a pointer.",
            ),
            Self::UpdatesSquare(_) => said(
                Cause::PartialUpdate,
                format!("it updates only a square of {0} by {0} cells", evidence.size.0.min(evidence.size.1)),
                "The loops over rows and over columns have the same bound, where you update or where you copy back.",
            ),
            Self::Within(Region { columns, rows }) => said(
                Cause::WrongEdges,
                format!(
                    "that only in rows {} to {} and columns {} to {}",
                    rows.0, rows.1, columns.0, columns.1
                ),
                "Since the rest of the grid is right, look for a test against the wrong bound.",
            ),
            Self::EmptyAtZero => said(
                Cause::WrongGeneration,
                "it prints an empty grid when N is 0",
                "You print the grid that a step writes into. With no step, that is empty: print the other one.",
            ),
        }
    }
}

fn of_steps(steps: Steps) -> Wording {
    let miscounted = |summary: &str, advice: &str| said(Cause::WrongGeneration, summary, advice);
    let parse =
        "The argument is text. Turn all of it into a number, as `atoi`, `int` or `Integer.parseInt` does.";
    match steps {
        Steps::OffBy(1) => said(Cause::OffByOne, "it runs one generation too many", ONE_TOO_MANY),
        Steps::OffBy(_) => said(
            Cause::OffByOne,
            "it runs one generation too few",
            "It is right for one generation earlier: you take a step too few.\n\
             Check that the loop runs N times, and that you print the grid that was written last.",
        ),
        Steps::AtLeastOne => said(
            Cause::OffByOne,
            "it runs one generation when N is 0",
            "Test the count before the first step, and not after it.",
        ),
        Steps::Never => said(
            Cause::NeverSteps,
            "it never gets past its start",
            "The grid that you print is still the start. See that the step is run, and that its result reaches that\n\
             grid: assigning to a parameter changes nothing for the caller.",
        ),
        Steps::AtMostOne => said(
            Cause::NoCopyBack,
            "it computes each generation from the start again",
            "You never get past generation 1. After each step, copy the new grid over the old one, or swap them.",
        ),
        Steps::Double => {
            miscounted("it runs two generations for each one", "See that the step is called only once.")
        }
        Steps::Half => {
            miscounted("it runs only half of the generations", "See that the loop counts each step once.")
        }
        Steps::Rounded { is_odd, .. } => miscounted(
            &format!("it shows only {} generations", if is_odd { "odd" } else { "even" }),
            "Your two grids take turns to hold the new cells, but you always print the same one.",
        ),
        Steps::FirstDigit => miscounted("it reads only the first digit of N", parse),
        Steps::DigitCode => miscounted("it takes the character code of N's first digit for N", parse),
        Steps::Always(age) => miscounted(&format!("it runs {age} generations, whatever N is"), parse),
    }
}

fn of_order(order: Order) -> Wording {
    let in_place = "You write new cells into the grid that you are still reading, so later cells see neighbours\n\
                    that have already changed. Write into a second grid, and copy it back when all cells are done.";
    match order {
        Order::InPlace { is_late: true, .. } => said(
            Cause::InPlaceUpdate,
            "it updates the grid in place from the second generation on",
            "After `grid = next`, both names are one grid, so you write into the grid that you are reading.\n\
             Make a new second grid for each generation, or swap the two, or copy every cell.",
        ),
        Order::InPlace { by_columns, .. } => said(
            Cause::InPlaceUpdate,
            format!("it updates the grid in place{}", if by_columns { ", column by column" } else { "" }),
            format!(
                "{in_place}\nA copy of a list or array of rows is no second grid, unless each row is copied."
            ),
        ),
        Order::AfterEachRow => {
            said(Cause::InPlaceUpdate, "it updates the grid in place, a row at a time", in_place)
        }
        Order::SharedRows => said(Cause::SharedRows, "all rows of its new grid are one list", OWN_ROWS),
    }
}

fn of_neighbours(weights: [u8; 9]) -> Wording {
    let with = |weight: u8| {
        Vec::from_iter((0..9).filter(|&at| at != 4 && weights[at] == weight).map(|at| NEIGHBOURS[at]))
    };
    let named =
        |names: &[&str]| format!("the {} neighbour{}", listed(names), if names.len() > 1 { "s" } else { "" });
    let square =
        String::from_iter(weights.chunks(3).map(|row| format!("\n    {} {} {}", row[0], row[1], row[2])));
    let advice =
        format!("Count each of the eight neighbours once. This is how often you count each:{square}");
    match (&with(0)[..], &with(2)[..]) {
        ([], []) => said(
            Cause::CountsItself,
            "it counts each cell among its own neighbours",
            "You count all nine cells of the 3x3 square, but a cell is not its own neighbour.\n\
             Skip the middle one, where both offsets are 0.",
        ),
        ([], twice) => said(Cause::WrongNeighbours, format!("it counts {} twice", named(twice)), advice),
        (missing, []) => said(Cause::MissingNeighbour, format!("it leaves out {}", named(missing)), advice),
        (missing, twice) => {
            let summary = format!("it leaves out {} and counts {} twice", named(missing), named(twice));
            said(Cause::MissingNeighbour, summary, advice)
        }
    }
}

fn of_rule(theirs: Counts, evidence: &Evidence) -> Wording {
    let right = evidence.counts.unwrap_or(Counts::LIFE);
    let mut advice = String::from("Look at your rules.");
    for (was_alive, is_alive) in [(true, true), (true, false), (false, true), (false, false)] {
        let is_mistreated = |&count: &usize| {
            (rules::lives(right, was_alive, count), rules::lives(theirs, was_alive, count))
                == (is_alive, !is_alive)
        };
        let counts = Vec::from_iter((0..=8).filter(is_mistreated).map(|count| count.to_string()));
        let fate = match (was_alive, is_alive) {
            (true, true) => "dies, but should stay alive",
            (true, false) => "stays alive, but should die",
            (false, true) => "stays dead, but should come alive",
            (false, false) => "comes alive, but should stay dead",
        };
        if !counts.is_empty() {
            let (kind, counts) =
                (if was_alive { "live" } else { "dead" }, listed(counts).replace("and", "or"));
            advice += &format!("\nEvery {kind} cell with {counts} live neighbours {fate}.");
        }
    }
    let rule = Rule::from_counts(Counts { birth: theirs.birth & 0x1ff, survival: theirs.survival & 0x1ff });
    said(Cause::WrongRule, format!("it follows the rule {rule}, and not {}", evidence.task.rule), advice)
}

fn of_table(theirs: &Table, right: &Table) -> Wording {
    let wrong = Vec::from_iter((0..512usize).filter(|&around| theirs.next(around) != right.next(around)));
    let least = wrong.iter().copied().min_by_key(|around| around.count_ones()).unwrap_or(0);
    let mark = |place: usize| if least >> (8 - place) & 1 == 1 { 'O' } else { '.' };
    let square = String::from_iter(
        [0, 3, 6].map(|at| format!("\n    {} {} {}", mark(at), mark(at + 1), mark(at + 2))),
    );
    let fate = if right.next(least) { "alive" } else { "dead" };
    said(
        Cause::WrongRule,
        format!(
            "it mistreats {} of the 512 neighbourhoods, in a way that no count of neighbours gives",
            wrong.len()
        ),
        format!(
            "Look at how you count. For instance, the middle one of these should be {fate} a step later:{square}"
        ),
    )
}

fn of_unwritten(case: Case, spare: Spare) -> Wording {
    let cells = match case {
        Case::Dead => "should be dead",
        Case::StaysDead => "stays dead",
        Case::Dies => "dies",
        Case::Survives => "survives",
        Case::Unchanged => "does not change",
        Case::TwoNeighbours => "has two live neighbours",
    };
    let held = if spare == Spare::Swapped { "two generations before" } else { "before" };
    said(
        Cause::StaleCells,
        format!("it writes nothing for a cell that {cells}"),
        format!(
            "Such a cell keeps what your second grid held: nothing at first, and later the cell of {held}.\n\
             Write every cell of the second grid in each generation, whichever branch is taken."
        ),
    )
}
