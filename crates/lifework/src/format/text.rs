//! Pictures: `O` for a live cell and a space for a dead one, and what people draw instead.

use std::borrow::Cow;
use std::io::Write;

use super::lines::{Line, Lines};
use super::pattern::{require_content, symbol_at};
use super::pen::Pen;
use super::{Format, Pattern, Snapshot};
use crate::{Integer, Result};

const LIVE: [u8; 5] = *b"Oo*#X";
/// How much of a picture is searched for a dot before any of it is read.
const SURVEY_BYTES: usize = 64 << 10;

pub(super) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Text, 1)?.draw(*b" O", gap, out)
}

fn is_cell(byte: u8) -> bool {
    LIVE.iter().fold((byte == b' ') | (byte == b'.'), |known, &live| known | (byte == live))
}

/// Without an early exit, so that it is done a vector at a time.
pub(super) fn is_row(line: &str) -> bool {
    line.bytes().fold(true, |all, byte| all & is_cell(byte))
}

/// A line that starts with `#` may be a row, or a row with one slip in it, which must not vanish.
pub(super) fn is_comment(line: &str) -> bool {
    match line.trim().as_bytes() {
        [b'!', ..] | [b'#', b'A'..=b'Z'] | [b'#', b'A'..=b'Z', b' ', ..] => true,
        [b'#', rest @ ..] => rest.iter().filter(|&&byte| !is_cell(byte) && byte != b'\t').nth(1).is_some(),
        _ => false,
    }
}

pub(super) fn read(lines: &mut Lines) -> Result<Pattern> {
    let dotted = lines.look_ahead(SURVEY_BYTES, has_dot)?;
    let (mut pattern, mut pen) = (Pattern::default(), Pen::new(lines.limit));
    let mut picture = Picture { dotted, ..Picture::default() };
    while let Some(line) = lines.next()? {
        if is_comment(line.text) {
            if is_row(line.text) {
                pattern.warn_once(
                    "a line such as '#O' is read as a comment; if it is a row, use one mark for live cells",
                );
            }
            pattern.add_remark(&line);
            continue;
        }
        let row = picture.add_row(&line)?;
        pen.draw_bytes(row.as_bytes(), |byte| (byte != b' ') & (byte != b'.'))?;
        pen.down(1)?;
    }
    pattern.cells = pen.finish()?;
    picture.finish(pattern)
}

fn has_dot(lines: &mut Lines) -> Result<bool> {
    while let Some(line) = lines.next()? {
        if !is_comment(line.text) && line.text.contains('.') {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What the rows so far show about a picture.
#[derive(Default)]
struct Picture {
    /// Dots are the dead cells, so spaces are only layout.
    dotted: bool,
    has_spaces: bool,
    live_marks: [bool; LIVE.len()],
    width: usize,
    /// Some rows are short: their dead ends were trimmed.
    ragged: bool,
    lines: u64,
    /// The first line that is not empty, and the one after the last, counted from 0.
    drawn: Option<(u64, u64)>,
    /// The line number of the first row that follows an empty line within the picture.
    after_gap: Option<u64>,
}

impl Picture {
    /// Checks a line, and returns it as one byte a cell.
    fn add_row<'a>(&mut self, line: &Line<'a>) -> Result<Cow<'a, str>> {
        let row = if self.dotted { without_layout(line)? } else { line.text.trim_end_matches('\t').into() };
        if !is_row(&row) {
            let offset = line.text.bytes().position(|byte| !is_cell(byte)).unwrap_or(0);
            let advice = "a picture has O for a live cell, and a space or a dot for a dead one";
            return Err(line
                .error_at(offset, format_args!("{} is not a cell; {advice}", symbol_at(line.text, offset))));
        }
        let has = |mark: u8| memchr::memchr(mark, row.as_bytes()).is_some();
        self.has_spaces |= has(b' ');
        if self.has_spaces && has(b'.') {
            return Err(line.error(MIXED));
        }
        self.live_marks = std::array::from_fn(|index| self.live_marks[index] || has(LIVE[index]));
        self.lines += 1;
        if !row.is_empty() {
            let (first, end) = self.drawn.unwrap_or((self.lines - 1, self.lines - 1));
            self.after_gap = self.after_gap.or((end + 1 < self.lines).then_some(line.number));
            self.ragged |= self.drawn.is_some() && row.len() != self.width;
            (self.width, self.drawn) = (self.width.max(row.len()), Some((first, self.lines)));
        }
        Ok(row)
    }

    fn finish(self, mut pattern: Pattern) -> Result<Pattern> {
        require_content(self.drawn.is_some())?;
        // Empty lines around a picture are rows only where trimming its spaces could have left them.
        let trimmed = self.ragged && !self.dotted;
        let (top, bottom) = self.drawn.filter(|_| !trimmed).unwrap_or((0, self.lines));
        pattern.cells = pattern.cells.translated(&Integer::ZERO, &-&Integer::from(top));
        pattern.size = Some((self.width.into(), (bottom - top).into()));
        if let Some(line) = self.after_gap.filter(|_| !self.ragged) {
            let doubt = "if it parts two pictures, keep only one";
            pattern
                .warnings
                .push(format!("line {}: the empty line is read as a dead row; {doubt}", line - 1));
        }
        let marks = LIVE.iter().zip(self.live_marks).filter(|(_, seen)| *seen);
        let marks: Vec<_> = marks.map(|(&mark, _)| format!("'{}'", char::from(mark))).collect();
        if marks.len() > 1 {
            pattern.warnings.push(format!("{} are all read as live cells", marks.join(", ")));
        }
        Ok(pattern)
    }
}

const MIXED: &str = "the picture has both dots and spaces among its cells; use one of them for dead cells";

/// A row of a dotted picture, without its indent or a space between each cell and the next.
fn without_layout<'a>(line: &Line<'a>) -> Result<Cow<'a, str>> {
    let row = line.text.trim();
    if memchr::memchr2(b' ', b'\t', row.as_bytes()).is_none() {
        return Ok(row.into());
    }
    match row.split([' ', '\t']).all(|cell| cell.len() == 1) || !is_row(row) {
        true => Ok(row.replace([' ', '\t'], "").into()),
        false => Err(line.error(MIXED)),
    }
}
