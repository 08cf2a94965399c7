//! Telling a series of pictures from one picture that has empty lines for its dead rows.
//!
//! Each picture of a series is a full rectangle: the whole grid, or the box of the live cells. A picture that
//! leaves its dead rows empty has lost the dead ends of its other rows too.

use std::fmt::Display;

use crate::Error;
use crate::error::quoted;
use crate::format::stream::Line;

/// The refusal of several pictures, for this sign of them.
pub(crate) fn refusal(sign: impl Display) -> Error {
    Error::pattern(format!(
        "{sign}, so this seems to be a series of pictures, and a pattern is one; keep only the generation \
         that you want"
    ))
}

/// The refusal of a row that stands under a heading of its own.
pub(crate) fn under_heading(row: &Line) -> Error {
    refusal(format_args!("line {}: a comment parts this row from those above", row.number))
}

/// The refusal of words that follow some rows.
pub(crate) fn words_after_rows(line: &Line) -> Error {
    line.error(format_args!(
        "{} is not a row of cells; remove it, and if it heads the next of a series of pictures, keep only one",
        quoted(line.text.trim())
    ))
}

/// The rows between two empty lines.
#[derive(Clone, Copy)]
struct Part {
    width: usize,
    height: u64,
    /// Whether a live cell stands in the first column, and in the last.
    touches: [bool; 2],
}

/// What the parts of a picture have in common.
#[derive(Default)]
pub(crate) struct Parts {
    first: Option<Part>,
    open: Option<Part>,
    /// The number of the first empty line that rows follow.
    gap: Option<u64>,
    /// The empty lines since the last row.
    empty_lines: u64,
    has_wide_gap: bool,
    has_ragged_part: bool,
    has_loose_part: bool,
    widths_differ: bool,
    heights_differ: bool,
    /// Whether a row ends in a dead cell.
    pub is_padded: bool,
}

impl Parts {
    /// Takes in a `row` in which a dead cell is a space or a dot.
    pub fn add(&mut self, row: &[u8], line: &Line) {
        let Some(ends) = row.first().zip(row.last()) else {
            self.empty_lines += 1;
            return self.close();
        };
        let [starts_alive, ends_alive] = <[&u8; 2]>::from(ends).map(|cell| !b" .".contains(cell));
        if self.open.is_none() && self.first.is_some() {
            self.gap.get_or_insert(line.number - 1);
            self.has_wide_gap |= self.empty_lines > 1;
        }
        let part = self.open.get_or_insert(Part { width: row.len(), height: 0, touches: [false; 2] });
        part.height += 1;
        part.touches = [part.touches[0] || starts_alive, part.touches[1] || ends_alive];
        self.has_ragged_part |= row.len() != part.width;
        (self.is_padded, self.empty_lines) = (self.is_padded || !ends_alive, 0);
    }

    fn close(&mut self) {
        let Some(part) = self.open.take() else { return };
        let first = self.first.get_or_insert(part);
        self.widths_differ |= part.width != first.width;
        self.heights_differ |= part.height != first.height;
        self.has_loose_part |= part.touches != [true; 2];
    }

    /// The first empty line between the pictures, if they seem to be several.
    ///
    /// A series repeats its comments for each picture. So under one `is_titled` opening, as in LifeWiki's
    /// files, only equal rectangles count.
    pub fn gap_in_series(mut self, is_titled: bool) -> Option<u64> {
        self.close();
        let (height, are_rectangles) = (self.first?.height, !self.has_ragged_part);
        let are_equal = are_rectangles && !self.widths_differ && !self.heights_differ;
        let is_series = match is_titled {
            true => are_equal && self.is_padded && height > 1,
            // An editor may have trimmed the rows, which leaves their number as it was.
            false if self.has_ragged_part => !self.heights_differ && !self.has_wide_gap && height > 2,
            false => are_equal || self.is_padded || !self.has_loose_part,
        };
        self.gap.filter(|_| is_series)
    }
}
