//! The format of David Bell's dblife: a picture of `.` and `O`, in which a count repeats a mark.
//!
//! ```text
//! ! "glider" (cells 5 length 3 width 3 generation 0)
//! 1k1h@!
//! .O
//! 2.O
//! 3O
//! ```
//!
//! The line that ends in `@!` only moves the editor's cursor, so the rows are placed as any picture is.

use super::shared::{RowWriter, Sample, not_a_cell, require_content, whole_number};
use crate::format::stream::{Line, Lines};
use crate::format::{Format, PatternFile};
use crate::{Error, Integer, Result};

fn has_only(line: &str, symbols: &str) -> bool {
    line.chars().all(|symbol| symbol.is_ascii_digit() || symbols.contains(symbol))
}

fn is_cursor_move(line: &str) -> bool {
    line.strip_suffix("@!").is_some_and(|moves| has_only(moves, "hjkl"))
}

/// Whether a text is dblife. Without a count or a cursor's move, it is just as well a picture.
pub(super) fn is_dblife(sample: &Sample) -> bool {
    let has_count = |row: &str| row.contains('O') && row.contains(|symbol| matches!(symbol, '2'..='9'));
    let mut rows = sample.texts();
    rows.clone().next().is_some_and(is_cursor_move)
        || (sample.has_comments && rows.clone().all(|row| has_only(row, ".O")) && rows.any(has_count))
}

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    let (mut pattern, mut writer) = (PatternFile::default(), RowWriter::new(lines.limit));
    let (mut width, mut rows, mut height) = (Integer::ZERO, 0u64, 0);
    let mut population = None;
    while let Some(line) = lines.next()? {
        match line.text.trim() {
            text if text.starts_with('!') => {
                population = population.or_else(|| stated_population(text));
                pattern.add_rule_or_comment(&line);
            }
            text if rows == 0 && (text.is_empty() || is_cursor_move(text)) => {}
            row => {
                width = width.max(draw_row(&line, row, &mut writer)?);
                writer.down(1)?;
                rows += 1;
                height = if row.is_empty() { height } else { rows };
            }
        }
    }
    require_content(height > 0)?;
    let cells = writer.finish()?;
    if let Some(stated) = population.filter(|stated| *stated > cells.population()) {
        return Err(Error::pattern(format!(
            "its comment counts {stated} cells, but it has {}, so it seems to be cut short; get the whole file, \
             or mend the count",
            cells.population()
        )));
    }
    Ok(pattern.with_cells(cells, (width, height)))
}

/// The count in the comment that dblife writes.
fn stated_population(comment: &str) -> Option<Integer> {
    whole_number(comment.split_once("(cells ")?.1.split_once(" length ")?.0)
}

/// Draws a row, and returns the number of its cells.
fn draw_row(line: &Line, mut row: &str, writer: &mut RowWriter) -> Result<Integer> {
    let mut cells = Integer::ZERO;
    while !row.is_empty() {
        let rest = row.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &row[..row.len() - rest.len()];
        let refuse = |cause: &str| line.error_on(rest, cause);
        let count = if digits.is_empty() { Some(1.into()) } else { whole_number(digits) };
        let count = count.filter(|count| *count > 0).ok_or_else(|| refuse("this count is 0 or too large"))?;
        match rest.as_bytes().first() {
            Some(&mark @ (b'.' | b'O')) => writer.run((mark == b'O').into(), &count)?,
            Some(_) => {
                return Err(not_a_cell(line, rest, "dblife has only counts, a dot (dead) and O (alive)"));
            }
            None => return Err(refuse("the row ends in the middle of a run; it may have been cut short")),
        }
        (cells, row) = (cells + count, &rest[1..]);
    }
    Ok(cells)
}
