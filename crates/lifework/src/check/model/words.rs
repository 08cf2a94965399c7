//! Each slip in words for the author of the program.

use super::slip::{
    ALL, BOTTOM, Case, HighByte, LEFT, Modulus, Order, Past, Printer, RIGHT, Reader, Sides, Slip, Spare,
    Steps, TOP,
};
use super::{Evidence, reader, rules};
use crate::check::Cause;
use crate::rule::{Counts, Table};
use crate::{Edges, Rule};

pub(in crate::check) const ONE_TOO_MANY: &str = "It is right for one generation later: you take a step too many.\n\
    The start is generation 0, so the loop should run N times: `i = 0; i < N`, and not `i <= N`.";
pub(in crate::check) const REMAINDER: &str =
    "In C, C++, Java and JavaScript, -1 % n is not n - 1. Add n first: `(i - 1 + n) % n`.";
const BINARY: &str = "Any of the 256 values can be in the file, so read all of it as bytes: `fread` in C, mode \"rb\" in\n\
    Python, `Files.readAllBytes` in Java.";
const CELL_OF_BYTE: &str = "Cell i of a byte, from 0 to 7, is `(byte >> (7 - i)) & 1`.";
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

/// Such as "top and left edges".
fn edges_named(sides: Sides) -> String {
    let names = [(TOP, "top"), (BOTTOM, "bottom"), (LEFT, "left"), (RIGHT, "right")];
    let names = listed(names.into_iter().filter(|(side, _)| sides & side != 0).map(|(_, name)| name));
    match sides {
        ALL => "edges".into(),
        _ => format!("{names} edge{}", if sides.count_ones() > 1 { "s" } else { "" }),
    }
}

/// Such as "row 0 and column 0".
fn lines_named(sides: Sides) -> String {
    let names = [(TOP, "row 0"), (LEFT, "column 0"), (BOTTOM, "the last row"), (RIGHT, "the last column")];
    listed(names.into_iter().filter(|(side, _)| sides & side != 0).map(|(_, name)| name))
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
            Self::Past(..) | Self::Blind(_) | Self::NegativeModulo(_) | Self::Modulus(..) => {
                of_edges(self, evidence)
            }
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
            Self::Frozen(sides, _) => said(
                Cause::FrozenBorder,
                match sides {
                    ALL => "it never updates the outermost cells".into(),
                    _ => format!("it never updates {}", lines_named(sides)),
                },
                "Cells in the first and last rows and columns follow the rules too.\n\
                 Loop over all cells, from 0, and deal with the edge where you count neighbours.",
            ),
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
            Self::WrapsEarly(sides) => said(
                if sides & (LEFT | TOP) != 0 { Cause::SkipsFirstLine } else { Cause::SkipsLastLine },
                format!("it wraps one cell early, and so passes over {}", lines_named(sides)),
                "An index is inside the grid if `i >= 0` and `i < n`. Wrap it only if it is not.",
            ),
            Self::SeesSquare => said(
                Cause::WrongEdges,
                format!(
                    "it counts no neighbour past the first {} rows and columns",
                    evidence.size.0.min(evidence.size.1)
                ),
                "You test rows and columns against the same bound. Test one against the height, and one the width.",
            ),
            Self::CountBreaksOff { .. } => said(
                Cause::WrongEdges,
                "it stops counting at the first neighbour that is outside the grid",
                "An exception or a `break` ends the whole count. Deal with that one neighbour, and go on to the next.",
            ),
            Self::Slices => said(
                Cause::WrongEdges,
                "it counts neighbours in a slice, which is empty in row 0 and column 0 and never wraps",
                "`grid[-1:2]` is empty, since -1 is the last index. Start at `max(i - 1, 0)`, or on a torus use `%`.",
            ),
            Self::LivesOutside(_) => said(
                Cause::WrongEdges,
                "its cells live on outside the grid",
                "Cells are born past the edges, and then count as neighbours. Update only the cells of the grid.",
            ),
            Self::Corners(_) => said(
                Cause::WrongEdges,
                "it goes wrong in the corners",
                match evidence.task.grid.edges() {
                    Edges::Dead => "A corner cell has just three neighbours. Look at your special cases.",
                    _ => {
                        "A corner cell has the opposite corner for a neighbour too. If you copy edges, copy the corners."
                    }
                },
            ),
            Self::EmptyAtZero => said(
                Cause::WrongGeneration,
                "it prints an empty grid when N is 0",
                "You print the grid that a step writes into. With no step, that is empty: print the other one.",
            ),
        }
    }
}

fn of_reader(reader: Reader, evidence: &Evidence) -> Wording {
    let misread = |summary: &str, advice: &str| said(Cause::MisreadsFile, summary, advice);
    match reader {
        Reader::BitOrder => said(
            Cause::BitOrder,
            "it reads bytes from the lowest bit",
            format!("You read each byte backwards: its highest bit is the leftmost cell.\n{CELL_OF_BYTE}"),
        ),
        Reader::StopsAt(0xff) => said(
            Cause::StopsAtFf,
            "it stops reading at a byte of 0xFF",
            "Eight live cells make the byte 0xFF, which a `char` or Java's `byte` holds as -1, the same as EOF.\n\
             Keep what `fgetc` or `read` returns in an `int`.",
        ),
        Reader::StopsAt(byte) => misread(&format!("it stops reading at a byte of {byte:#04X}"), BINARY),
        Reader::OneLine => misread("it reads only one line of the file, up to a byte of 0x0A", BINARY),
        Reader::Strips => misread("it strips bytes that would be white space from the file's ends", BINARY),
        Reader::SkipsWhitespace => misread("it skips bytes that would be white space in a text", BINARY),
        Reader::TranslatesLineEnds => {
            misread("it reads the file as text, which turns 0x0D into 0x0A", BINARY)
        }
        Reader::Decodes { .. } | Reader::HighBytes(HighByte::Becomes(0xfd | b'?')) => {
            misread("it reads the file as text, which spoils bytes of 0x80 and above", BINARY)
        }
        Reader::HighBytes(_) => misread(
            "it misreads bytes of 0x80 and above",
            &format!(
                "A `char` or Java's `byte` holds them as negative numbers. Use `byte & 0xFF`.\n{CELL_OF_BYTE}"
            ),
        ),
        Reader::Unpadded { .. } | Reader::UnpaddedFile => misread(
            "it loses the leading zeros of the bits that it reads",
            &format!(
                "A number's binary digits start at its first 1, but each byte is eight cells.\n{CELL_OF_BYTE}"
            ),
        ),
        Reader::ShiftedBits(_) => {
            misread("it takes each cell from the bit beside the right one", CELL_OF_BYTE)
        }
        Reader::Masked(mask) => {
            let places = |is_read: bool| {
                listed((0..8).filter(|i| (mask << i >= 0x80u8) == is_read).map(|i| i.to_string()))
            };
            let summary = match mask.count_ones() {
                1 => format!("it reads only cell {} of each byte", places(true)),
                _ => format!("it never reads cell {} of a byte", places(false)),
            };
            misread(
                &summary,
                &format!("{CELL_OF_BYTE}\nWithout the shift, `byte & mask` is not 1 but the mask."),
            )
        }
        Reader::LittleEndian(bytes) => misread(
            &format!("it reads each {bytes} bytes in the reverse order"),
            "An integer is read from its lowest byte. Read the file a byte at a time.",
        ),
        Reader::ByColumns => misread(
            "it fills the grid column by column",
            "The file holds one row after another: bit k is in row k / width, and column k % width.",
        ),
        Reader::SkipsFirstByte => {
            misread("it skips the file's first byte", "The first byte is the first eight cells.")
        }
        Reader::Truncated(bytes) => misread(&format!("it reads only the first {bytes} bytes"), BINARY),
        Reader::SharedRows { .. } => said(Cause::SharedRows, "all rows of its grid are one list", OWN_ROWS),
        Reader::Unknown => misread(
            &format!("it misreads the file or misprints it{}", misreading(evidence).unwrap_or_default()),
            &format!("The start is already wrong, before any generation is run.\n{CELL_OF_BYTE}"),
        ),
    }
}

/// What the pictures of starts have in common, or else their first wrong byte.
fn misreading(evidence: &Evidence) -> Option<String> {
    let shown = evidence
        .series
        .iter()
        .filter(|series| series.pictures[0].0 == 0 && evidence.size == evidence.picture_size);
    let files = shown
        .map(|series| reader::packed(&series.start).into_iter().zip(reader::packed(&series.pictures[0].1)));
    let bytes = Vec::from_iter(files.flat_map(Iterator::enumerate));
    let &(place, (given, read)) = bytes.iter().find(|(_, (given, read))| given != read)?;
    let mut meanings = [None; 256];
    let goes_by_value =
        bytes.iter().all(|&(_, (given, read))| *meanings[usize::from(given)].get_or_insert(read) == read);
    Some(match goes_by_value {
        // Decoders differ in how many bytes one replacement stands for, so no model fits them all.
        _ if given >= 0x80 && read == char::REPLACEMENT_CHARACTER as u8 => {
            ": it seems to read the file as text".into()
        }
        true => format!(": every byte {given:08b} gives the cells {read:08b}"),
        false => {
            format!(": the first wrong byte is number {place}, from 0, where {given:08b} gives {read:08b}")
        }
    })
}

fn of_printer(printer: Printer, evidence: &Evidence) -> Wording {
    let ((width, height), (columns, rows)) = (evidence.size, evidence.picture_size);
    let size = format!(
        "{rows} row{} of {columns} cells, and not {height} of {width}",
        if rows == 1 { "" } else { "s" }
    );
    let loops = format!(
        "Print rows 0 to {} and, in each, columns 0 to {} and then a new line.",
        height - 1,
        width - 1
    );
    match printer {
        Printer::Transposed => said(
            Cause::Transposed,
            "it prints columns as rows",
            "Each column is printed as a row.\n\
             Where you print, make the outer loop go over the rows, and the inner one over the columns.",
        ),
        Printer::Mirrored { left_right, top_bottom } => {
            let ways = [left_right.then_some("right to left"), top_bottom.then_some("bottom to top")];
            let summary = format!("it reads or prints the grid from {}", listed(ways.into_iter().flatten()));
            said(
                Cause::Mirrored,
                summary,
                "The file's first bit is the top left cell, which is printed first.",
            )
        }
        Printer::Inverted => said(
            Cause::Inverted,
            "it prints live cells as dead, and dead ones as alive",
            "Every cell is the wrong way round. Swap the two marks where you print.",
        ),
        Printer::Window(left, top) if (columns, rows) == (width, height) => {
            let across = (left != 0).then_some(if left > 0 {
                "a column to the left"
            } else {
                "a column to the right"
            });
            let down = (top != 0).then_some(if top > 0 { "a row up" } else { "a row down" });
            said(
                Cause::Shifted,
                format!("its picture is shifted {}", listed(across.into_iter().chain(down))),
                "If your array has a border around the grid, use the same offset where you read, update and print.",
            )
        }
        Printer::Window(..) | Printer::Rewrapped => {
            said(Cause::WrongSize, format!("it prints {size}"), loops)
        }
        Printer::Reshaped => said(Cause::WrongSize, format!("its grid has {size}"), loops),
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

fn of_edges(slip: Slip, evidence: &Evidence) -> Wording {
    let edges = evidence.task.grid.edges();
    let mend = match edges {
        Edges::Dead => {
            "Cells past the edges are dead: skip any neighbour whose row or column is outside the grid."
        }
        Edges::Wrap => {
            "On a torus the first column is next to the last, and so are the rows: `(i - 1 + n) % n`."
        }
        _ => "These edges are joined with a twist or a shift.",
    };
    let other = |summary: String| said(Cause::WrongEdges, summary, mend);
    let verb = |sides: Sides, one: &'static str, many: &'static str| {
        if sides.count_ones() == 1 { one } else { many }
    };
    match slip {
        Slip::Past(sides, Past::Dead) => said(
            Cause::DeadEdges,
            format!("its {} {} dead", edges_named(sides), verb(sides, "is", "are")),
            format!("It is what dead edges give, but these edges should be joined.\n{mend}"),
        ),
        Slip::Past(sides, Past::Opposite) => said(
            Cause::WrappedEdges,
            format!("its {} {}", edges_named(sides), verb(sides, "wraps", "wrap")),
            match sides & (RIGHT | BOTTOM) {
                0 => {
                    format!("In Python an index of -1 is the last element, and raises no IndexError.\n{mend}")
                }
                _ => format!("It is what a plain torus gives: your edges wrap.\n{mend}"),
            },
        ),
        Slip::Past(_, Past::Flat { .. }) => said(
            Cause::RowsRunTogether,
            "its rows run together",
            "The end of each row is taken for a neighbour of the start of the next one. That happens when\n\
             only `row * width + column` is checked, or a column outside the grid is used. Deal with the row\n\
             and the column each by itself.",
        ),
        Slip::Past(sides, Past::Alive) => {
            other(format!("it counts live cells past the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::Own(0)) => {
            other(format!("past the {} it counts the edge again", edges_named(sides)))
        }
        Slip::Past(sides, Past::Own(_)) => {
            other(format!("it mirrors the grid at the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::BeforeOpposite) => {
            other(format!("it wraps one cell short at the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::OtherSide) => {
            other(format!("it mixes up the width and the height where it wraps the {}", edges_named(sides)))
        }
        Slip::Past(sides, _)
            if !evidence.is_start_given && [ALL, LEFT | RIGHT, TOP | BOTTOM].contains(&sides) =>
        {
            said(
                Cause::WrongEdges,
                format!("it goes wrong along the {}, or does not print the whole grid", edges_named(sides)),
                format!("See that you print every row and column, and then look at how you wrap.\n{mend}"),
            )
        }
        Slip::Past(sides, _) => said(
            Cause::WrongEdges,
            format!("it goes wrong along the {}", edges_named(sides)),
            format!(
                "You may be reading outside your array there, or have a special case with a slip in it.\n{mend}"
            ),
        ),
        Slip::Blind(sides) => said(
            if sides & (LEFT | TOP) != 0 { Cause::SkipsFirstLine } else { Cause::SkipsLastLine },
            format!("it never counts neighbours in {}", lines_named(sides)),
            "Your test of the bounds is one too strict. An index is inside the grid if `i >= 0` and `i < n`.",
        ),
        Slip::Modulus(_, Modulus::OneShort) => other("it wraps with a modulus that is one too small".into()),
        Slip::Modulus(..) => other("it mixes up the width and the height where it wraps".into()),
        _ if edges == Edges::Dead => {
            said(Cause::NegativeModulo, "it wraps with %, and these edges are dead", mend)
        }
        _ => said(
            Cause::NegativeModulo,
            "it takes % of a negative number",
            format!("The right and bottom edges wrap, but the left and top ones do not.\n{REMAINDER}"),
        ),
    }
}
