//! Matrices of 0 and 1: bare, spaced, or as spreadsheets and NumPy save them.

use std::io::Write;

use super::lines::{Line, Lines};
use super::pattern::require_content;
use super::row_writer::RowWriter;
use super::rows::matrix::{fields, is_bare, is_row, value, without_brackets};
use super::sample::Sample;
use super::size_line::SizeLine;
use super::{Format, PatternFile, Snapshot};
use crate::error::quoted;
use crate::{Hint, Result};

pub(super) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Bits, 1)?.draw(*b"01", gap, out)
}

/// Warns of a matrix that could as well be a list of coordinates. Only four pairs of 0 and 1 differ.
pub(super) fn warn_if_like_pairs(width: u64, height: u64, pattern: &mut PatternFile) {
    if width == 2 && height <= 4 {
        pattern.warn_of_formats(
            "read as a matrix with two columns; if each row is the coordinates of a cell, say so",
            &["xy", "yx"],
        );
    }
}

/// A row may start with a spreadsheet's error, such as `#N/A`, and must not vanish as a comment.
fn is_comment(line: &str) -> bool {
    let is_error = ["#N/A", "#DIV", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| line.starts_with(error));
    line.starts_with(['#', '!']) && !is_error && (line.starts_with("# ") || !is_row(line))
}

pub(super) fn read(lines: &mut Lines) -> Result<PatternFile> {
    let (mut pattern, mut writer) = (PatternFile::default(), RowWriter::new(lines.limit));
    let (mut width, mut height, mut after_gap, mut has_fields) = (0, 0u64, false, false);
    let size_line = SizeLine::find(&Sample::of(lines)?);
    while let Some(line) = lines.next()? {
        let row = without_brackets(line.text.trim());
        if is_comment(row) {
            if row.contains('0') && super::rows::picture::has_only_marks(row) {
                pattern.warn_once(
                    "a line such as '#00#' is read as a comment; if it is a row, give the format text",
                );
            }
            pattern.add_remark(&line);
        } else if size_line.as_ref().is_some_and(|size_line| size_line.covers(&line)) {
            continue;
        } else if row.trim_matches([',', ';']).is_empty() || row.starts_with("sep=") {
            after_gap = height > 0;
        } else if after_gap && height == 1 {
            return Err(
                line.error("an empty line parts this row from the first; remove it, or keep one matrix")
            );
        } else if after_gap {
            pattern.warn_of_second_pattern(&line);
            break;
        } else {
            let cells = draw_row(&line, &mut writer)?;
            if row.ends_with([',', ';']) {
                pattern.warn_once("empty fields at the ends of rows are not read as cells");
            }
            if height > 0 && cells != width {
                return Err(
                    line.error(format_args!("this row has {cells} cells, but those above have {width}"))
                );
            }
            (width, height, has_fields) = (cells, height + 1, has_fields || !is_bare(row));
            writer.down(1)?;
        }
    }
    require_content(height > 0)?;
    size_line.map_or(Ok(()), |size_line| size_line.check((width as u64, height)))?;
    if has_fields {
        warn_if_like_pairs(width as u64, height, &mut pattern);
    }
    Ok(PatternFile { cells: writer.finish()?, size: Some((width.into(), height.into())), ..pattern })
}

/// Returns the number of cells.
fn draw_row(line: &Line, writer: &mut RowWriter) -> Result<usize> {
    let row = without_brackets(line.text.trim());
    if is_bare(row) {
        return writer.draw_bytes(row.as_bytes(), |byte| byte == b'1').map(|()| row.len());
    }
    // A tab at the start stands for an empty field.
    let row = without_brackets(line.text.trim_end().trim_start_matches(' '));
    fields(row).try_fold(0, |count, field| {
        let alive = value(field).ok_or_else(|| {
            let advice = "a matrix holds only those, so if it is a list of coordinates, say so";
            line.error_at(
                line.offset_of(field),
                format_args!("{} is neither 0 nor 1; {advice}", quoted(field)),
            )
            .hinting(Hint::Formats(&["xy"]))
        })?;
        writer.draw(alive.into(), 1).map(|()| count + 1)
    })
}
