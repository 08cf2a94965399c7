//! Matrices of 0 and 1: bare, spaced, or as spreadsheets and NumPy save them.

use std::io::Write;

use super::lines::{Line, Lines};
use super::pattern::require_content;
use super::pen::Pen;
use super::{Format, Pattern, Snapshot};
use crate::Result;
use crate::error::quoted;

pub(super) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Bits, 1)?.draw(*b"01", gap, out)
}

/// Whether a trimmed line is mostly a row. The reader can say best what is wrong with the rest.
pub(super) fn is_row(line: &str) -> bool {
    let votes = || fields(line).map(|field| if value(field).is_some() { 1 } else { -1 });
    is_bare(line) || line.starts_with("sep=") || votes().take(64).sum::<i32>() > 0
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
    let (mut width, mut height, mut after_gap) = (0, 0u64, false);
    while let Some(line) = lines.next()? {
        let row = line.text.trim();
        if is_comment(row) {
            pattern.add_remark(&line);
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
            (width, height) = (cells, height + 1);
            pen.down(1)?;
        }
    }
    require_content(height > 0)?;
    Ok(Pattern { cells: pen.finish()?, size: Some((width.into(), height.into())), ..pattern })
}

/// Returns the number of cells.
fn draw_row(line: &Line, pen: &mut Pen) -> Result<usize> {
    let row = line.text.trim();
    if is_bare(row) {
        return pen.draw_bytes(row.as_bytes(), |byte| byte == b'1').map(|()| row.len());
    }
    // A tab at the start stands for an empty field.
    let row = line.text.trim_end().trim_start_matches(' ');
    fields(row).try_fold(0, |count, field| {
        let alive = value(field).ok_or_else(|| {
            let advice = "a matrix holds only those (for a list of coordinates, use --input-format life106)";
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

fn value(field: &str) -> Option<bool> {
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
