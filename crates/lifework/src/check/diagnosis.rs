//! What a check finds.

use crate::cells::Bitmap;
use crate::{Hint, Integer};

crate::named::named! {
    /// Whether an output is right.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Verdict: "verdict" {
        /// Every picture is right, and the last generation is reached.
        Right = "right",
        /// A picture is wrong or, in a strict check, a byte is.
        Wrong = "wrong",
        /// The output is right as far as it goes.
        Incomplete = "incomplete",
        /// The output holds no picture of the grid, or one that cannot be made out.
        Unreadable = "unreadable",
    }
}

crate::named::named! {
    /// A usual slip in a Life program.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Cause: "cause" {
        /// The program writes into the grid that it is reading, row by row.
        InPlaceUpdate = "in-place-update",
        /// The program counts a cell among its own neighbours.
        CountsItself = "counts-itself",
        /// The program's edges wrap, and should not.
        WrappedEdges = "wrapped-edges",
        /// The program's edges are dead, and should not be.
        DeadEdges = "dead-edges",
        /// The program checks only the flat index, so a row's end touches the next row's start.
        RowsRunTogether = "rows-run-together",
        /// The program never updates the outermost cells.
        FrozenBorder = "frozen-border",
        /// The program reads bytes from the least significant bit.
        BitOrder = "bit-order",
        /// The program prints columns as rows.
        Transposed = "transposed",
        /// The program runs a generation too many or too few.
        OffByOne = "off-by-one",
        /// The program wraps with `%`, which in C and its relatives does not turn -1 into the last line.
        NegativeModulo = "negative-modulo",
    }
}

/// What a [`Checker`](crate::Checker) finds in one output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub(super) verdict: Verdict,
    pub(super) first_wrong: Option<Integer>,
    pub(super) right_up_to: Option<Integer>,
    pub(super) cause: Option<Cause>,
    pub(super) summary: String,
    pub(super) details: String,
    pub(super) hints: Vec<Hint>,
    /// The first wrong picture and the true one, if they have one size.
    pub(super) mismatch: Option<[Bitmap; 2]>,
    /// Whether more than one picture was found to be right.
    pub(super) is_series: bool,
}

impl Diagnosis {
    pub(super) fn new(verdict: Verdict, summary: String) -> Self {
        Self {
            verdict,
            first_wrong: None,
            right_up_to: None,
            cause: None,
            summary,
            details: String::new(),
            hints: Vec::new(),
            mismatch: None,
            is_series: false,
        }
    }

    /// Whether the output is right.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The generation of the first wrong picture.
    pub fn first_wrong(&self) -> Option<&Integer> {
        self.first_wrong.as_ref()
    }

    /// The generation of the last right picture before any wrong one.
    pub fn right_up_to(&self) -> Option<&Integer> {
        self.right_up_to.as_ref()
    }

    /// The slip which, when it is simulated, gives exactly the pictures seen.
    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    /// The reason for the verdict in one line, for a person, such as "it shows generation 100".
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Whole lines for the program's author, on what differs and how to mend it. There may be none.
    pub fn details(&self) -> &str {
        &self.details
    }

    /// The first wrong picture, if it has the grid's size. Right cells are `O` and `.`; a cell that should
    /// be dead is `+`, and one that should be alive is `-`.
    ///
    /// ```
    /// let start = lifework::Loader::default().edges(lifework::Edges::Dead).parse("...\nOOO\n...")?;
    /// let diagnosis = lifework::Checker::new(&start)?.generations(1).parse(".O.\nOO.\n...")?;
    /// assert_eq!(diagnosis.marked_picture().unwrap(), ".O.\n+O.\n.-.\n");
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn marked_picture(&self) -> Option<String> {
        let [theirs, truth] = self.mismatch.as_ref()?;
        let mark =
            |x, y| [['.', '-'], ['+', 'O']][usize::from(theirs.get(x, y))][usize::from(truth.get(x, y))];
        let row = |y| (0..truth.width()).map(move |x| mark(x, y)).chain(['\n']);
        Some((0..truth.height()).flat_map(row).collect())
    }

    /// How to follow any advice on checking again.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }
}
