//! The ways in which one part of a Life program can differ from the right one.

use crate::rule::{Counts, Table};

/// A set of the grid's sides.
pub(in crate::check) type Sides = u8;
pub(super) const LEFT: Sides = 1;
pub(super) const RIGHT: Sides = 2;
pub(super) const TOP: Sides = 4;
pub(super) const BOTTOM: Sides = 8;
pub(super) const ALL: Sides = 15;
/// The sets that one line of a program tends to govern.
const USUAL_SIDES: [Sides; 9] =
    [ALL, LEFT | TOP, RIGHT | BOTTOM, LEFT | RIGHT, TOP | BOTTOM, LEFT, RIGHT, TOP, BOTTOM];

/// A slip's rarity is counted in the same unit as this, the cost of one cell that is left unexplained.
pub(super) const WRONG_CELL: u64 = 10;
/// A slip that is no rarer than this is believed on the strength of one cell.
pub(super) const USUAL: u64 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Slip {
    Reads(Reader),
    Prints(Printer),
    Steps(Steps),
    Order(Order),
    /// How often each of the nine cells is counted, in reading order.
    Neighbours([u8; 9]),
    Rule(Counts),
    /// The next state follows from the nine cells, but not from a count of them.
    Table(Table),
    /// The slips of neighbours and rule hold only in this part of the grid.
    Within(Region),
    /// The count of neighbours starts from 0 only once a row, or else only once a generation.
    CountRunsOn {
        is_reset_each_row: bool,
    },
    /// Neighbours are counted with row and column swapped, and perhaps the cell's own state is read so too.
    SwapsIndices {
        is_whole: bool,
    },
    /// The cells of these [`Case`]s are not written, and so get what the second grid held.
    Unwritten(Case, Spare),
    /// The outermost line on these sides is never written.
    Frozen(Sides, Spare),
    /// Only the cells before this one are updated, in reading order.
    UpdatesFirst(usize),
    /// Only a square at the top left is updated, since both loops have one bound.
    UpdatesSquare(Spare),
    Past(Sides, Past),
    /// The outermost line on these sides is never counted as a neighbour.
    Blind(Sides),
    NegativeModulo(MinusOne),
    /// Columns, rows or both are wrapped with a wrong modulus.
    Modulus(Sides, Modulus),
    /// The outermost line on these sides is taken for outside the grid, and the opposite edge is read in its place.
    /// That may hold even for a cell on that line, as it looks along it.
    WrapsEarly {
        sides: Sides,
        even_own: bool,
    },
    /// No neighbour is counted past a square at the top left, since rows and columns have one bound.
    SeesSquare,
    /// An exception at the first neighbour outside the grid ends the count. In Python, -1 raises none.
    CountBreaksOff {
        minus_one_wraps: bool,
        by_columns: bool,
    },
    /// Neighbours are a slice of the grid, which is empty if it starts at -1, and ends at the grid's end.
    Slices,
    /// Across each corner is read this, and not the opposite corner.
    Corners(Past),
    /// Cells are born and live on in a margin this wide outside the grid.
    LivesOutside(u8),
    /// With no generation to run, the program prints its empty second grid.
    EmptyAtZero,
}

/// The first and the last of some columns, and of some rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) struct Region {
    pub columns: (usize, usize),
    pub rows: (usize, usize),
}

impl Region {
    pub(super) fn holds(self, x: usize, y: usize) -> bool {
        (self.columns.0..=self.columns.1).contains(&x) && (self.rows.0..=self.rows.1).contains(&y)
    }
}

/// How the file's bytes become cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Reader {
    BitOrder,
    StopsAt(u8),
    /// The file is read as one line, with its line feed.
    OneLine,
    /// The file is decoded as UTF-8. What is no character is replaced, or else dropped.
    Decodes {
        replaces: bool,
    },
    /// White space is taken off both ends of the file.
    Strips,
    SkipsWhitespace,
    /// Carriage returns become line feeds, as in Python's text mode.
    TranslatesLineEnds,
    /// Bytes of 0x80 and above become another.
    HighBytes(HighByte),
    /// A byte's binary digits lose their leading zeros: within its own eight cells, or for good.
    Unpadded {
        closes_up: bool,
    },
    /// The whole file is one number, which loses its leading zeros.
    UnpaddedFile,
    /// Each of a byte's cells comes from a bit so many places further right, as with `8 - i` for `7 - i`.
    ShiftedBits(i8),
    /// Only these bits of a byte ever give a live cell.
    Masked(u8),
    /// Words of so many bytes are read from their low end.
    LittleEndian(usize),
    ByColumns,
    SkipsFirstByte,
    /// Only so many bytes are read.
    Truncated(usize),
    /// All rows are one list, which holds the last row or else every live cell of any row.
    SharedRows {
        keeps_live: bool,
    },
    /// The start is not the file's, in a way that is on no list.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum HighByte {
    Becomes(u8),
    /// The digits are those of the size of a negative number.
    Negated,
}

/// How cells become a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Printer {
    Transposed,
    Mirrored {
        left_right: bool,
        top_bottom: bool,
    },
    Inverted,
    /// The picture has a size of its own, and this cell of the grid at its top left.
    Window(i8, i8),
    /// The cells come in the right order, in lines of another length.
    Rewrapped,
    /// The program's grid itself has the picture's size, and is filled in reading order.
    Reshaped,
}

/// How many generations are run when N are asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Steps {
    OffBy(i8),
    AtLeastOne,
    Never,
    AtMostOne,
    Double,
    Half,
    /// Two grids change places, but always the same one is printed.
    Rounded {
        is_odd: bool,
        is_up: bool,
    },
    FirstDigit,
    /// The character code of the first digit.
    DigitCode,
    Always(u16),
}

/// When new cells reach the grid that is being read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Order {
    /// At once. If `is_late`, that starts with the second generation, when both names are one grid.
    InPlace {
        by_columns: bool,
        is_late: bool,
    },
    AfterEachRow,
    /// All rows of the next grid are one list.
    SharedRows,
}

/// Cells that a branch of the rules may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Case {
    Dead,
    StaysDead,
    Dies,
    Survives,
    Unchanged,
    TwoNeighbours,
}

/// What the second grid holds where it is not written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Spare {
    /// The cell as it was.
    Kept,
    /// The second grid starts empty, and is copied over the first.
    Copied,
    /// The second grid starts empty, and the two change places.
    Swapped,
}

/// What is read past an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Past {
    Dead,
    Alive,
    Opposite,
    /// The line before the opposite edge.
    BeforeOpposite,
    /// The last line that there would be if width and height were swapped.
    OtherSide,
    /// The edge itself, or the line so far inside it.
    Own(u8),
    /// The next cell in one block of memory, past whose ends are zeros or else its other end.
    Flat {
        wraps: bool,
    },
    /// Anything at all, such as memory that is not the grid's.
    Unknown,
}

/// What `-1 % side` leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum MinusOne {
    /// The cell before, in one block of memory, before which are zeros or else anything.
    EarlierInMemory {
        is_known: bool,
    },
    Dead,
    Unknown,
    /// The remainder of this number, as which an unsigned type holds -1.
    Unsigned(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Modulus {
    OneShort,
    /// The other side's length, perhaps after the right one has been added.
    OtherSide {
        adds_own: bool,
    },
}

impl Slip {
    /// How much a slip has to explain before it is believed. Of two that explain as much, the commoner is named.
    pub(super) fn rarity(self) -> u64 {
        match self {
            Self::Steps(Steps::OffBy(_)) | Self::Prints(Printer::Transposed) => 5,
            Self::Steps(Steps::Never | Steps::AtMostOne) | Self::Past(ALL, Past::Opposite | Past::Dead) => 6,
            Self::Order(Order::InPlace { by_columns: false, is_late: false }) => 7,
            Self::Neighbours([1, 1, 1, 1, 1, 1, 1, 1, 1]) | Self::Reads(Reader::BitOrder) => 7,
            Self::Past(ALL, Past::Flat { .. })
            | Self::Frozen(ALL, _)
            | Self::Prints(Printer::Window(0, 0)) => 8,
            Self::NegativeModulo(MinusOne::EarlierInMemory { is_known: false }) => 40,
            Self::NegativeModulo(MinusOne::Unknown) => 45,
            Self::NegativeModulo(_) | Self::Order(Order::InPlace { .. }) => USUAL,
            Self::Past(sides, Past::Opposite) if sides == LEFT | TOP => USUAL,
            Self::Blind(sides) if sides == LEFT | TOP => USUAL,
            Self::Reads(Reader::StopsAt(0xff)) | Self::Prints(Printer::Inverted) => USUAL,
            Self::Past(sides, Past::Unknown) => 25 + 12 * u64::from(sides.count_ones()),
            Self::Modulus(_, Modulus::OtherSide { .. }) => 55,
            Self::Corners(Past::Unknown) => 30,
            Self::Reads(Reader::Unknown) => 150,
            Self::Within(_) => 80,
            Self::Table(_) => 400,
            Self::Rule(_) | Self::Reads(Reader::Truncated(_)) | Self::UpdatesFirst(_) => 35,
            Self::Neighbours(weights) => {
                20 + 4 * weights.iter().filter(|&&weight| weight != 1).count() as u64
            }
            Self::Unwritten(..) | Self::Prints(Printer::Window(..)) | Self::Steps(Steps::Always(_)) => 30,
            _ => 22,
        }
    }

    /// Whether the slip says where the program differs, but not how.
    pub(super) fn is_vague(self) -> bool {
        matches!(
            self,
            Self::Reads(Reader::Unknown)
                | Self::Table(_)
                | Self::Modulus(_, Modulus::OtherSide { .. })
                | Self::Past(_, Past::Unknown)
                | Self::Corners(Past::Unknown)
                | Self::NegativeModulo(MinusOne::Unknown | MinusOne::EarlierInMemory { is_known: false })
        )
    }

    pub(super) fn is_of_rule(self) -> bool {
        matches!(self, Self::Neighbours(_) | Self::Rule(_) | Self::Table(_))
    }

    /// Whether one program cannot make both slips.
    pub(super) fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Past(one, _), Self::Past(other, _)) => one & other != 0,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }

    /// Where the slip stands in a list of causes: what is definite first, and then as the program runs.
    pub(super) fn place(self) -> (bool, u8) {
        let place = match self {
            Self::Reads(_) => 0,
            Self::Order(_) | Self::CountRunsOn { .. } => 1,
            Self::Steps(_) => 4,
            Self::Prints(_) => 5,
            Self::EmptyAtZero => 6,
            _ if self.is_of_rule() => 2,
            _ => 3,
        };
        (self.is_vague(), place)
    }
}

/// The slips in making the start from a file, and in printing it.
pub(super) fn of_input_and_output() -> Vec<Slip> {
    use Reader::*;
    let mut readers =
        vec![BitOrder, SkipsWhitespace, TranslatesLineEnds, UnpaddedFile, ByColumns, SkipsFirstByte];
    readers.extend([OneLine, Strips, Decodes { replaces: true }, Decodes { replaces: false }]);
    readers.extend([0xff, 0, b'\n', 0x1a].map(StopsAt));
    readers.extend([0, 0xff, 0xfd, b'?'].map(|byte| HighBytes(HighByte::Becomes(byte))));
    readers.extend([HighBytes(HighByte::Negated), ShiftedBits(1), ShiftedBits(-1)]);
    readers.extend([0x7f, 0xfe, 0x01, 0x80].map(Masked).into_iter().chain([2, 4, 8].map(LittleEndian)));
    readers.extend(
        [false, true].into_iter().flat_map(|is| [Unpadded { closes_up: is }, SharedRows { keeps_live: is }]),
    );
    let mut printers = vec![Printer::Transposed, Printer::Rewrapped, Printer::Reshaped];
    let mirrors = [(true, false), (false, true), (true, true)];
    printers.extend(mirrors.map(|(left_right, top_bottom)| Printer::Mirrored { left_right, top_bottom }));
    printers.extend((-1..=1).flat_map(|y| (-1..=1).map(move |x| Printer::Window(x, y))));
    readers.into_iter().map(Slip::Reads).chain(printers.into_iter().map(Slip::Prints)).collect()
}

/// The slips in counting generations that show only if the program was told how many to run.
pub(super) fn of_counting() -> Vec<Slip> {
    let steps = [Steps::OffBy(1), Steps::OffBy(-1), Steps::AtLeastOne, Steps::FirstDigit, Steps::DigitCode];
    steps.map(Slip::Steps).into_iter().chain([Slip::EmptyAtZero]).collect()
}

/// The slips in going from one generation to the next, but for those of the rule.
pub(super) fn of_stepping() -> Vec<Slip> {
    let mut slips = vec![
        Slip::Prints(Printer::Inverted),
        Slip::Order(Order::AfterEachRow),
        Slip::Order(Order::SharedRows),
    ];
    slips.extend([Steps::Never, Steps::AtMostOne, Steps::Double, Steps::Half].map(Slip::Steps));
    for one in [false, true] {
        for other in [false, true] {
            slips.push(Slip::Order(Order::InPlace { by_columns: other, is_late: one }));
            slips.push(Slip::CountBreaksOff { minus_one_wraps: one, by_columns: other });
            slips.push(Slip::Steps(Steps::Rounded { is_odd: one, is_up: other }));
        }
        slips.extend([Slip::CountRunsOn { is_reset_each_row: one }, Slip::SwapsIndices { is_whole: one }]);
        slips.push(Slip::Past(ALL, Past::Flat { wraps: one }));
        slips.push(Slip::NegativeModulo(MinusOne::EarlierInMemory { is_known: !one }));
    }
    let minus_ones = [u32::MAX.into(), u64::MAX].map(MinusOne::Unsigned);
    slips.extend([MinusOne::Dead, MinusOne::Unknown].into_iter().chain(minus_ones).map(Slip::NegativeModulo));
    slips.extend([LEFT, TOP, LEFT | TOP].map(|sides| Slip::Past(sides, Past::OtherSide)));
    slips.extend(
        [Past::Dead, Past::Unknown].map(Slip::Corners).into_iter().chain([1, 8].map(Slip::LivesOutside)),
    );
    slips.extend([Slip::SeesSquare, Slip::Slices]);
    for sides in USUAL_SIDES {
        let pasts =
            [Past::Opposite, Past::Dead, Past::Own(0), Past::Own(1), Past::BeforeOpposite, Past::Alive];
        slips.extend(pasts.into_iter().chain([Past::Unknown]).map(|past| Slip::Past(sides, past)));
        slips.extend([Spare::Kept, Spare::Copied, Spare::Swapped].map(|spare| Slip::Frozen(sides, spare)));
        slips.push(Slip::Blind(sides));
        slips.extend([false, true].map(|even_own| Slip::WrapsEarly { sides, even_own }));
    }
    slips.extend([LEFT | RIGHT, LEFT, RIGHT].map(|sides| Slip::Past(sides, Past::Flat { wraps: false })));
    for sides in [ALL, LEFT | RIGHT, TOP | BOTTOM] {
        slips.push(Slip::Modulus(sides, Modulus::OneShort));
        slips.extend([false, true].map(|adds_own| Slip::Modulus(sides, Modulus::OtherSide { adds_own })));
    }
    for case in
        [Case::Dead, Case::StaysDead, Case::Dies, Case::Survives, Case::Unchanged, Case::TwoNeighbours]
    {
        slips.extend([Spare::Copied, Spare::Swapped].map(|spare| Slip::Unwritten(case, spare)));
    }
    slips.extend([Spare::Kept, Spare::Copied, Spare::Swapped].map(Slip::UpdatesSquare));
    slips
}
