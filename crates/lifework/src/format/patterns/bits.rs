//! Matrices of 0 and 1: bare, spaced, or as spreadsheets and NumPy save them.

use std::io::Write;

use super::shared::headings::{is_filler, is_title};
use super::shared::rows::matrix::{fields, is_bare, is_row, starts_with_error, value, without_brackets};
use super::shared::{Labels, RowWriter, Sample, SizeLine, require, require_content, series};
use crate::cells::Cells;
use crate::error::quoted;
use crate::format::stream::{Line, Lines};
use crate::format::{Format, PatternFile, Snapshot};
use crate::{Error, Hint, Result};

pub(super) const ABRIDGED: &str =
    "the matrix was printed with rows or columns left out, so save the whole of it";

pub(crate) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Bits, 1)?.draw(*b"01", gap, out)
}

/// Whether a matrix could as well be a list of coordinates, in which no pair would come twice.
pub(super) fn could_be_pairs(cells: &Cells, (width, height): (usize, u64)) -> bool {
    if width != 2 || height > 4 {
        return false;
    }
    let mut rows = vec![0; height as usize];
    cells.to_list().unwrap_or_default().into_iter().for_each(|(x, y)| rows[y as usize] |= 1 << x);
    (1..rows.len()).all(|y| !rows[..y].contains(&rows[y]))
}

/// A row may start with a spreadsheet's error, such as `#N/A`, and must not vanish as a comment.
fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!']) && !starts_with_error(line) && (line.starts_with("# ") || !is_row(line))
}

/// If the caller has `named` the format, a narrow matrix is not suspected of being something else.
pub(crate) fn read(lines: &mut Lines, named: Option<Format>) -> Result<PatternFile> {
    let sample = Sample::of(lines)?;
    let mut labels = Labels::of_matrix(&sample)?;
    let size_line = SizeLine::find(&sample).filter(|_| labels.is_none());
    let (mut pattern, mut writer, mut rows) =
        (PatternFile::default(), RowWriter::new(lines.limit), Rows::default());
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        if is_comment(text) {
            if text.contains('0') && text.bytes().all(|mark| b"#0 ".contains(&mark)) {
                let cause =
                    "this line could be a comment or a row; remove it, or name the format of a picture";
                return Err(line.error(cause).hinting(Hint::Formats(&["text"])));
            }
            pattern.add_remark(&line)?;
            rows.has_remark_below = rows.height > 0;
        } else if sample.headings.cover(&line) {
            pattern.add_heading(&line)?;
        } else if size_line.as_ref().is_some_and(|size_line| size_line.covers(&line)) {
            continue;
        } else if is_filler(without_brackets(text)) {
            rows.has_gap_below = rows.height > 0 && !labels.as_ref().is_some_and(Labels::count_rows);
            rows.has_open_bracket &= !text.ends_with(']');
        } else {
            rows.check_next(&line)?;
            // A tab at the start stands for an empty field.
            let whole = || without_brackets(line.text.trim_end().trim_start_matches(' '));
            let row = labels.as_mut().map_or_else(|| Ok(whole()), |labels| labels.strip(&line))?;
            rows.add(&line, row, draw_row(&line, row, &mut writer)?)?;
            writer.down(1)?;
        }
    }
    require_content(rows.height > 0)?;
    let unclosed = "its first bracket is never closed, so it is cut short; get the whole file";
    require(!rows.has_open_bracket, unclosed)?;
    let (cells, size) = (writer.finish()?, (rows.width, rows.height));
    if let Some(size_line) = &size_line {
        size_line.check((rows.width as u64, rows.height))?;
    }
    if labels.is_some() {
        pattern.leave_unread("the labels of its rows");
    } else if named.is_none() && rows.has_fields {
        refuse_look_alikes(&sample, &cells, size, size_line.is_some())?;
    }
    Ok(pattern.with_cells(cells, size))
}

/// Refuses a matrix of two columns that could be something else.
fn refuse_look_alikes(sample: &Sample, cells: &Cells, size: (usize, u64), has_size: bool) -> Result<()> {
    if could_be_pairs(cells, size) && !has_size {
        let cause = "it could be a matrix of two columns (bits), or a list of coordinates (xy or yx); name its format";
        return Err(Error::pattern(cause).hinting(Hint::Formats(&["bits", "xy", "yx"])));
    }
    let could_number_columns = |row: &str| row.trim_end() != "0 1" && fields(row.trim()).eq(["0", "1"]);
    let first = sample.lines.first().filter(|_| sample.headings.last().is_none());
    let Some((line, _)) = first.filter(|(_, row)| could_number_columns(row)) else { return Ok(()) };
    let cause = "this could be a row, or the numbers that pandas gives to two columns; remove the numbers, \
                 or if it is a row, name the format";
    Err(Error::pattern(format!("line {line}: {cause}")).hinting(Hint::Formats(&["bits"])))
}

/// What the rows so far show about a matrix.
#[derive(Default)]
struct Rows {
    width: usize,
    height: u64,
    has_fields: bool,
    /// NumPy prints the whole of a matrix in a further pair of brackets.
    has_open_bracket: bool,
    has_gap_below: bool,
    has_remark_below: bool,
}

impl Rows {
    /// Refuses a line that starts another matrix.
    fn check_next(&self, line: &Line) -> Result<()> {
        match line.text.trim_start() {
            _ if self.height == 0 => Ok(()),
            _ if self.has_remark_below => Err(series::under_heading(line)),
            _ if self.has_gap_below => Err(line.error(
                "an empty line stands above this row; remove it if the rows are one matrix, and of a series of \
                 pictures keep only one",
            )),
            text if text.starts_with("[[") => Err(series::refusal(line.error("another matrix opens here"))),
            _ => Ok(()),
        }
    }

    /// Takes in `row`, which is the part of `line` that has so many `cells`.
    fn add(&mut self, line: &Line, row: &str, cells: usize) -> Result<()> {
        if self.height > 0 && cells != self.width {
            let cause = format!("this row has {cells} cells, but those above have {}", self.width);
            let advice = match line.is_ended {
                true => "give each row a 0 or a 1 for each cell",
                false => "the file may be cut short",
            };
            return Err(line.error(format_args!("{cause}; {advice}")));
        }
        let text = line.text.trim();
        self.has_open_bracket = (self.has_open_bracket || text.starts_with("[[")) && !text.ends_with("]]");
        (self.width, self.height) = (cells, self.height + 1);
        self.has_fields = self.has_fields || !is_bare(row.trim_start());
        Ok(())
    }
}

/// Draws `row`, which is a part of `line`, and returns the number of cells.
fn draw_row(line: &Line, row: &str, writer: &mut RowWriter) -> Result<usize> {
    let bare = row.trim_start();
    if is_bare(bare) {
        return writer.draw_bytes(bare.as_bytes(), |byte| byte == b'1').map(|()| bare.len());
    }
    fields(row).try_fold(0, |count, field| {
        let alive = value(field).ok_or_else(|| not_a_bit(line, field))?;
        writer.draw(alive.into(), 1).map(|()| count + 1)
    })
}

fn not_a_bit(line: &Line, field: &str) -> Error {
    let cause = format!("{} is neither 0 nor 1", quoted(field));
    let refusal = |advice: &str| line.error_on(field, format_args!("{cause}; {advice}"));
    match field {
        _ if is_title(line.text) => series::words_after_rows(line),
        ".." | "..." => refusal(ABRIDGED),
        _ if field.parse::<i64>().is_ok() => {
            refusal("a matrix holds only those, so if it is a list of coordinates, say so")
                .hinting(Hint::Formats(&["xy", "yx"]))
        }
        _ => refusal("give each cell one of those"),
    }
}
