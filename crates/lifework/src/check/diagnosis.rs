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
        /// The program does not compile, crashes, or does not end.
        Failed = "failed",
    }
}

crate::named::named! {
    /// What is wrong with a Life program.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Cause: "cause" {
        /// The program writes into the grid that it is reading.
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
        /// The program prints its start, however many generations are asked for.
        NeverSteps = "never-steps",
        /// The program computes each generation from the start again.
        NoCopyBack = "no-copy-back",
        /// The program shows other generations than it should, and not just one too many or too few.
        WrongGeneration = "wrong-generation",
        /// The program stops reading at a byte of 0xFF, which a `char` cannot tell from `EOF`.
        StopsAtFf = "stops-at-ff",
        /// The program gets its start wrong in another way.
        MisreadsFile = "misreads-file",
        /// The program never counts neighbours in row 0 or column 0.
        SkipsFirstLine = "skips-first-line",
        /// The program never counts neighbours in the last row or column.
        SkipsLastLine = "skips-last-line",
        /// The program goes wrong at an edge in another way.
        WrongEdges = "wrong-edges",
        /// The program leaves out one of the eight neighbours, or several.
        MissingNeighbour = "missing-neighbour",
        /// The program counts a neighbour twice, or counts another cell's.
        WrongNeighbours = "wrong-neighbours",
        /// The program's count of neighbours runs on from one cell to the next.
        CountNotReset = "count-not-reset",
        /// The program follows another rule.
        WrongRule = "wrong-rule",
        /// The program leaves some cells of its second grid unwritten.
        StaleCells = "stale-cells",
        /// The program updates only a part of the grid.
        PartialUpdate = "partial-update",
        /// All rows of one of the program's grids are the same list.
        SharedRows = "shared-rows",
        /// The program prints too many rows or columns, or too few.
        WrongSize = "wrong-size",
        /// The program's picture is a row or a column out of place.
        Shifted = "shifted",
        /// The program prints the grid from right to left, or from the bottom up.
        Mirrored = "mirrored",
        /// The program prints live cells as dead, and dead ones as alive.
        Inverted = "inverted",
        /// The program never shows a live cell.
        NoLiveCells = "no-live-cells",
        /// The program's own start is not random.
        NotRandom = "not-random",
        /// The program prints different cells when it is run twice on one input.
        Unrepeatable = "unrepeatable",
        /// The program does not compile.
        CompileError = "compile-error",
        /// The program crashes, or passes a limit on memory, disk or processes.
        Crash = "crash",
        /// The program does not end in time, or prints without end.
        Timeout = "timeout",
    }
}

/// What a check finds in one output or one program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub(super) verdict: Verdict,
    pub(super) first_wrong: Option<Integer>,
    pub(super) right_up_to: Option<Integer>,
    pub(super) causes: Vec<Cause>,
    pub(super) summary: String,
    pub(super) details: String,
    pub(super) hints: Vec<Hint>,
    /// The first wrong picture and the true one, if they have one size.
    pub(super) mismatch: Option<[Bitmap; 2]>,
    /// Whether more than one picture was found to be right.
    pub(super) is_series: bool,
    /// Whether the pictures are right, but would be so with other edges too.
    pub(super) leaves_edges_untested: bool,
    /// Whether a program was ended at one of its limits.
    pub(super) has_passed_limit: bool,
}

impl Diagnosis {
    pub(super) fn new(verdict: Verdict, summary: impl Into<String>) -> Self {
        Self {
            verdict,
            first_wrong: None,
            right_up_to: None,
            causes: Vec::new(),
            summary: summary.into(),
            details: String::new(),
            hints: Vec::new(),
            mismatch: None,
            is_series: false,
            leaves_edges_untested: false,
            has_passed_limit: false,
        }
    }

    pub(super) fn caused_by(self, cause: Cause) -> Self {
        Self { causes: vec![cause], ..self }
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

    /// The first of the [`causes`](Self::causes).
    pub fn cause(&self) -> Option<Cause> {
        self.causes.first().copied()
    }

    /// The slips which, when they are simulated together, give the pictures seen; or why the program failed.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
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

    /// Whether the pictures are right, but would be so with another kind of edge too.
    pub fn leaves_edges_untested(&self) -> bool {
        self.leaves_edges_untested
    }

    /// How to follow any advice on checking again.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }
}
