//! A size above a picture or a matrix, as in the input files of many courses.
//!
//! It is two numbers on one line or on two, or one number for a square. Courses disagree on whether
//! the width comes first, so the rows decide.

use std::ops::RangeInclusive;

use super::rows::{matrix, picture};
use super::sample::Sample;
use crate::format::stream::Line;
use crate::{Error, Hint, Result};

pub(crate) struct SizeLine {
    sides: [u64; 2],
    lines: RangeInclusive<u64>,
    /// Whether the first row is one of 0 and 1.
    pub is_over_bits: bool,
}

impl SizeLine {
    pub fn find(sample: &Sample) -> Option<Self> {
        let line = |index: usize| sample.lines.get(index).map(|(_, text)| text.as_str());
        let are_adjacent = sample.lines.get(1).is_some_and(|second| second.0 == sample.lines[0].0 + 1);
        let (sides, count) = match (&sides(line(0)?)?[..], line(1).and_then(sides).as_deref()) {
            (&[first, second], _) => ([first, second], 1),
            (&[first], Some(&[second])) if are_adjacent && !starts_square(first, line(1)?, line(2)) => {
                ([first, second], 2)
            }
            (&[side], _) => ([side, side], 1),
            _ => return None,
        };
        let (row, cells) = (line(count)?, matrix::cells_in(line(count)?));
        // A size such as `10` could be a row too, but only among rows that are as long.
        let is_size = match (matrix::cells_in(line(0)?), cells) {
            (Some(own), Some(cells)) => cells != own && sides.contains(&cells),
            (_, None) => picture::has_only_marks(row) || matrix::is_row(row),
            (None, Some(_)) => true,
        };
        let lines = sample.lines[0].0..=sample.lines[count - 1].0;
        is_size.then_some(Self { sides, lines, is_over_bits: !sample.is_picture(count) })
    }

    /// Whether a line is the size, or stands before it.
    pub fn covers(&self, line: &Line) -> bool {
        line.number <= *self.lines.end()
    }

    /// The width and the height in either order.
    pub fn orders(&self) -> [(u64, u64); 2] {
        [self.sides.into(), (self.sides[1], self.sides[0])]
    }

    pub fn check(&self, size: (u64, u64)) -> Result<()> {
        if self.orders().contains(&size) { Ok(()) } else { Err(self.disagreement(size)) }
    }

    pub fn disagreement(&self, (width, height): (u64, u64)) -> Error {
        let ([first, second], line) = (self.sides, self.lines.start());
        let size = format!("line {line}: the size is {first} by {second}");
        let cause = format!("{size}, but {height} rows of {width} cells follow");
        match width {
            2 => Error::pattern(format!("{cause}; if they are coordinates, say so"))
                .hinting(Hint::Formats(&["size-xy", "size-yx"])),
            _ => Error::pattern(format!("{cause}; the file may be cut short; mend the size or the rows")),
        }
    }
}

fn sides(line: &str) -> Option<Vec<u64>> {
    let words = line.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty()).take(3);
    let side = |word: &str| word.starts_with(|c| matches!(c, '1'..='9')).then(|| word.parse().ok())?;
    let is_digit = |c: char| c.is_ascii_digit();
    let is_number_at_both_ends =
        line.trim().starts_with(is_digit) && line.trim_end_matches([' ', '\t', ',', ';']).ends_with(is_digit);
    words.map(side).collect::<Option<_>>().filter(|_| is_number_at_both_ends)
}

/// Whether a line that reads as a number, such as `101`, is rather the first row under a square's side.
fn starts_square(side: u64, line: &str, next: Option<&str>) -> bool {
    [Some(line), next].into_iter().flatten().all(|row| matrix::cells_in(row) == Some(side))
}
