//! Matrices of 0 and 1: bare, spaced, or as spreadsheets and NumPy save them.

use std::io::Write;

use super::lines::{Line, Lines};
use super::pattern::require_content;
use super::pen::Pen;
use super::sample::Sample;
use super::size_line::SizeLine;
use super::{Format, Pattern, Snapshot};
use crate::Result;
use crate::error::quoted;

pub(super) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Bits, 1)?.draw(*b"01", gap, out)
}

/// Whether a trimmed line is mostly a row. The reader can say best what is wrong with the rest.
pub(super) fn is_row(line: &str) -> bool {
    let line = without_brackets(line);
    let votes = || fields(line).map(|field| if value(field).is_some() { 1 } else { -1 });
    !line.is_empty() && (is_bare(line) || line.starts_with("sep=") || votes().take(64).sum::<i32>() > 0)
}

/// The length of a line that is wholly a row.
pub(super) fn cells_in(line: &str) -> Option<u64> {
    let row = without_brackets(line.trim());
    match is_bare(row) {
        true => Some(row.len() as u64),
        false => fields(row).try_fold(0, |count, field| value(field).map(|_| count + 1)),
    }
}

/// Python and NumPy print a row in brackets.
fn without_brackets(row: &str) -> &str {
    match row.trim_start().starts_with('[') {
        true => row.trim_start_matches([' ', '\t', '[']).trim_end_matches([' ', '\t', ',', ']']),
        false => row,
    }
}

/// Warns of a matrix that could as well be a list of coordinates. Only four pairs of 0 and 1 differ.
pub(super) fn warn_if_like_pairs(width: u64, height: u64, pattern: &mut Pattern) {
    if width == 2 && height <= 4 {
        pattern.warn_once(
            "read as a matrix with two columns; if each row is the coordinates of a cell, use \
             --input-format xy or yx",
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

fn is_bare(row: &str) -> bool {
    row.bytes().fold(true, |all, byte| all & (byte | 1 == b'1'))
}

pub(super) fn read(lines: &mut Lines) -> Result<Pattern> {
    let (mut pattern, mut pen) = (Pattern::default(), Pen::new(lines.limit));
    let (mut width, mut height, mut after_gap, mut has_fields) = (0, 0u64, false, false);
    let size_line = SizeLine::find(&Sample::of(lines)?);
    while let Some(line) = lines.next()? {
        let row = without_brackets(line.text.trim());
        if is_comment(row) {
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
            let cells = draw_row(&line, &mut pen)?;
            if row.ends_with([',', ';']) {
                pattern.warn_once("empty fields at the ends of rows are not read as cells");
            }
            if height > 0 && cells != width {
                return Err(
                    line.error(format_args!("this row has {cells} cells, but those above have {width}"))
                );
            }
            (width, height, has_fields) = (cells, height + 1, has_fields || !is_bare(row));
            pen.down(1)?;
        }
    }
    require_content(height > 0)?;
    size_line.map_or(Ok(()), |size_line| size_line.check((width as u64, height)))?;
    if has_fields {
        warn_if_like_pairs(width as u64, height, &mut pattern);
    }
    Ok(Pattern { cells: pen.finish()?, size: Some((width.into(), height.into())), ..pattern })
}

/// Returns the number of cells.
fn draw_row(line: &Line, pen: &mut Pen) -> Result<usize> {
    let row = without_brackets(line.text.trim());
    if is_bare(row) {
        return pen.draw_bytes(row.as_bytes(), |byte| byte == b'1').map(|()| row.len());
    }
    // A tab at the start stands for an empty field.
    let row = without_brackets(line.text.trim_end().trim_start_matches(' '));
    fields(row).try_fold(0, |count, field| {
        let alive = value(field).ok_or_else(|| {
            let advice = "a matrix holds only those (for a list of coordinates, use --input-format xy)";
            line.error_at(
                line.offset_of(field),
                format_args!("{} is neither 0 nor 1; {advice}", quoted(field)),
            )
        })?;
        pen.draw(alive.into(), 1).map(|()| count + 1)
    })
}

/// Commas come after semicolons and tabs, since beside those they are decimal points.
fn fields(row: &str) -> impl Iterator<Item = &str> {
    let separator = [';', '\t', ','].into_iter().find(|&mark| row.contains(mark)).unwrap_or(' ');
    let fields = row.trim_end_matches(separator).split(separator);
    fields.filter(move |field| separator != ' ' || !field.is_empty()).map(str::trim)
}

pub(super) fn value(field: &str) -> Option<bool> {
    let field = field.trim_matches('"');
    match field.as_bytes() {
        b"0" | b"False" | b"FALSE" | b"false" => Some(false),
        b"1" | b"True" | b"TRUE" | b"true" => Some(true),
        // As a number, the group of cells `0001` would pass for one cell.
        [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..] | [b'-', b'0', b'.', ..] => {
            let number: f64 = field.parse().or_else(|_| field.replace(',', ".").parse()).ok()?;
            (number == 0.0 || number == 1.0).then_some(number == 1.0)
        }
        _ => None,
    }
}
