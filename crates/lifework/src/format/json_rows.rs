//! A matrix as JSON: an array of rows, alone or as the one such array in an object.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::lines::Lines;
use super::row_writer::RowWriter;
use super::{Format, PatternFile, UniqueKeys, bits, report, text};
use crate::error::{printable, quoted};
use crate::format::rows::{matrix, picture};
use crate::platform::MemoryLimit;
use crate::{Error, Hint, Result};

/// Whether a text opens an array of arrays or of strings.
pub(super) fn opens_rows<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut symbols = lines.flat_map(str::chars).filter(|symbol| !symbol.is_whitespace());
    symbols.next() == Some('[') && matches!(symbols.next(), Some('[' | '"'))
}

pub(super) fn read(lines: &mut Lines) -> Result<PatternFile> {
    let (mut json, limit) = (String::new(), lines.limit);
    while let Some(line) = lines.next()? {
        json.extend([line.text, "\n"]);
        // Each row and each key takes more room in a list than it does as text.
        if !limit.allows(json.len() as u128 * 8) {
            return Err(limit.exceeded("the JSON"));
        }
    }
    if !json.trim_start().starts_with('{') {
        return read_rows(&serde_json::from_str::<Vec<&RawValue>>(&json).map_err(unsound)?, limit);
    }
    let mut objects = serde_json::Deserializer::from_str(&json);
    let UniqueKeys(object) = UniqueKeys::<&RawValue>::deserialize(&mut objects).map_err(unsound)?;
    let matrices = Vec::from_iter(object.iter().filter(|(_, value)| opens_rows(value.get().lines())));
    let (key, rows) = match matrices[..] {
        [only] => only,
        [] if object.contains_key("population") => return Err(report::refusal(Format::Json)),
        [] => return Err(Error::pattern("the JSON has no array of rows, such as [[0, 1], [1, 1]]")),
        [(first, _), (second, _), ..] => {
            let (first, second) = (quoted(first), quoted(second));
            return Err(Error::pattern(format!(
                "{first} and {second} could each be the rows; keep only one"
            )));
        }
    };
    objects.end().map_err(unsound)?;
    let rows: Vec<&RawValue> = serde_json::from_str(rows.get()).map_err(unsound)?;
    let mut pattern = read_rows(&rows, limit).map_err(|error| error.at(quoted(key)))?;
    let others =
        Vec::from_iter(object.keys().filter(|&other| other != key).take(8).map(|other| quoted(other)));
    if !others.is_empty() {
        pattern.warn(format!("only {} is read, and not {}", quoted(key), others.join(", ")));
    }
    Ok(pattern)
}

fn unsound(error: serde_json::Error) -> Error {
    Error::pattern(format!("it is not JSON with an array of rows: {:.200}", printable(&error.to_string())))
}

fn read_rows(rows: &[&RawValue], limit: MemoryLimit) -> Result<PatternFile> {
    if rows.first().is_some_and(|row| row.get().starts_with('"')) {
        return read_picture(rows, limit);
    }
    let (mut pattern, mut writer, mut width) = (PatternFile::default(), RowWriter::new(limit), None);
    for (number, row) in (1..).zip(rows) {
        let refuse = |cause: String| Error::pattern(format!("row {number}: {cause}"));
        let cells: Vec<&RawValue> = serde_json::from_str(row.get())
            .map_err(|_| refuse(format!("{} is not an array", quoted(row.get()))))?;
        let above = *width.get_or_insert(cells.len());
        if cells.len() != above {
            return Err(refuse(format!("it has {} cells, but those above have {above}", cells.len())));
        }
        for cell in cells {
            let advice = "for coordinates, put each pair on a line of its own";
            let cause = || {
                refuse(format!("{} is neither 0 nor 1; {advice}", quoted(cell.get())))
                    .hinting(Hint::Formats(&["xy"]))
            };
            writer.draw(matrix::value(cell.get()).ok_or_else(cause)?.into(), 1)?;
        }
        writer.down(1)?;
    }
    let width = width.filter(|&width| width > 0).ok_or_else(|| Error::pattern("its rows have no cells"))?;
    bits::warn_if_like_pairs(width as u64, rows.len() as u64, &mut pattern);
    Ok(PatternFile { cells: writer.finish()?, size: Some((width.into(), rows.len().into())), ..pattern })
}

/// Rows that are strings are the lines of a picture.
fn read_picture(rows: &[&RawValue], limit: MemoryLimit) -> Result<PatternFile> {
    let mut picture = String::new();
    for (number, row) in (1..).zip(rows) {
        match serde_json::from_str(row.get()) {
            Ok(Value::String(row)) if picture::has_only_marks(&row) => picture.extend([&row, "\n"]),
            _ => {
                return Err(Error::pattern(format!(
                    "row {number}: {} is not a row of cells",
                    quoted(row.get())
                )));
            }
        }
    }
    let read =
        if picture.lines().all(|row| matrix::cells_in(row).is_some()) { bits::read } else { text::read };
    let pattern = read(&mut Lines::new(&mut picture.as_bytes(), u64::MAX, limit))
        .map_err(|error| error.at("among the rows"))?;
    // JSON has no comments, so whatever was taken for one is a row.
    match pattern.comments.as_str().is_empty() {
        true => Ok(pattern),
        false => Err(Error::pattern("the rows mix their marks; use one for live cells and one for dead")),
    }
}
