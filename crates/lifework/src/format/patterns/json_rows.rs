//! A matrix as JSON: an array of rows, alone or as the one such array in an object.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::shared::rows::{matrix, picture};
use super::shared::{RowWriter, RuleText, keys, require, series};
use super::{bits, text};
use crate::error::{printable, quoted};
use crate::format::stream::Lines;
use crate::format::{Format, PatternFile, UniqueKeys, reports};
use crate::platform::MemoryLimit;
use crate::{Error, Hint, Integer, Result};

/// The numbers under these keys must be the sides of the rows.
const SIZE_KEYS: [&str; 9] = ["width", "height", "size", "shape", "rows", "cols", "columns", "x", "y"];

/// Whether a text opens an array of arrays or of strings.
pub(super) fn opens_rows<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut symbols = lines.flat_map(str::chars).filter(|symbol| !symbol.is_whitespace());
    symbols.next() == Some('[') && matches!(symbols.next(), Some('[' | '"'))
}

/// Whether a line opens an object. An array could as well be a matrix that NumPy has printed.
pub(crate) fn opens_object(line: &str) -> bool {
    line.starts_with("{\"") || line == "{"
}

pub(crate) fn read(lines: &mut Lines, named: Option<Format>) -> Result<PatternFile> {
    let (mut json, limit, is_named) = (String::new(), lines.limit, named.is_some());
    while let Some(line) = lines.next()? {
        json.extend([line.text, "\n"]);
        // Each row and each key takes more room in a list than it does as text.
        if !limit.allows(json.len() as u128 * 8) {
            return Err(limit.exceeded("the JSON"));
        }
    }
    if !json.trim_start().starts_with('{') {
        return read_rows(&serde_json::from_str::<Vec<&RawValue>>(&json).map_err(unsound)?, is_named, limit);
    }
    let mut objects = serde_json::Deserializer::from_str(&json);
    let UniqueKeys(object) = UniqueKeys::<&RawValue>::deserialize(&mut objects).map_err(unsound)?;
    let matrices = Vec::from_iter(object.iter().filter(|(_, value)| opens_rows(value.get().lines())));
    let (key, rows) = match matrices[..] {
        [only] => only,
        [] if object.contains_key("population") => return Err(reports::refusal(Format::Json)),
        [] => return Err(Error::pattern("the JSON has no array of rows, such as [[0, 1], [1, 1]]")),
        [(first, _), (second, _), ..] => {
            let cause = format!("{} and {} could each be the rows", quoted(first), quoted(second));
            return Err(Error::pattern(format!("{cause}; keep only one")));
        }
    };
    objects.end().map_err(unsound)?;
    let rows: Vec<&RawValue> = serde_json::from_str(rows.get()).map_err(unsound)?;
    let mut pattern = read_rows(&rows, is_named, limit).map_err(|error| error.at(quoted(key)))?;
    for (other, value) in object.iter().filter(|&(other, _)| other != key) {
        // Each value is a slice of the text.
        let line =
            1 + json[..value.get().as_ptr().addr() - json.as_ptr().addr()].matches('\n').count() as u64;
        read_entry(other, value.get(), line, &mut pattern)
            .map_err(|error| error.at(format_args!("line {line}")))?;
    }
    Ok(pattern)
}

/// Obeys, checks or passes over an entry beside the rows, unless that could change a run.
fn read_entry(key: &str, value: &str, line: u64, pattern: &mut PatternFile) -> Result<()> {
    let (name, text) = (key.to_lowercase(), serde_json::from_str::<String>(value).ok());
    let refuse =
        |wanted: &str| Error::pattern(format!("{} is {}, which is not {wanted}", quoted(key), quoted(value)));
    match &*name {
        _ if value == "null" => {}
        "rule" => {
            let text = text.ok_or_else(|| refuse("a rule, such as \"B36/S23\""))?;
            pattern.rule = Some(RuleText { text: printable(&text), line });
        }
        "generation" => {
            pattern.generation = value.trim_matches('"').parse().map_err(|_| refuse("a whole number"))?
        }
        _ if SIZE_KEYS.contains(&&*name) => {
            let (width, height) = pattern.size.clone().unwrap_or_default();
            let is_side = |number: Integer| number == width || number == height || number == &width * &height;
            let mut numbers = value.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
            if !numbers.all(|digits| digits.parse().is_ok_and(is_side)) {
                let size = format!("the size of {height} rows of {width} cells; mend it or remove it");
                return Err(refuse(&size));
            }
        }
        _ => {
            let objection = keys::objection_in_header(key, text.as_deref().unwrap_or(value), &["rule"]);
            objection.map_or(Ok(()), |cause| Err(Error::pattern(cause)))?;
            pattern.leave_unread("other keys of a JSON object");
        }
    }
    Ok(())
}

fn unsound(error: serde_json::Error) -> Error {
    Error::pattern(format!("it is not JSON with an array of rows: {:.200}", printable(&error.to_string())))
}

fn read_rows(rows: &[&RawValue], is_named: bool, limit: MemoryLimit) -> Result<PatternFile> {
    if rows.first().is_some_and(|row| row.get().starts_with('"')) {
        return read_picture(rows, limit);
    }
    let (mut writer, mut width) = (RowWriter::new(limit), None);
    for (number, row) in (1..).zip(rows) {
        let refuse = |cause: String| Error::pattern(format!("row {number}: {cause}"));
        let cells: Vec<&RawValue> = serde_json::from_str(row.get())
            .map_err(|_| refuse(format!("{} is not an array", quoted(row.get()))))?;
        let above = *width.get_or_insert(cells.len());
        if cells.len() != above {
            return Err(refuse(format!("it has {} cells, but those above have {above}", cells.len())));
        }
        if cells.first().is_some_and(|cell| cell.get().starts_with('[')) {
            return Err(series::refusal(refuse("it is an array of rows itself".into())));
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
    let (cells, size) = (writer.finish()?, (width, rows.len() as u64));
    if !is_named && bits::could_be_pairs(&cells, size) {
        return Err(Error::pattern(
            "it could be a matrix of two columns, or a list of coordinates; put each pair of coordinates on a \
             line of its own, or name the format of a matrix",
        )
        .hinting(Hint::Formats(&["json"])));
    }
    Ok(PatternFile::default().with_cells(cells, size))
}

/// Rows that are strings are the lines of a picture.
fn read_picture(rows: &[&RawValue], limit: MemoryLimit) -> Result<PatternFile> {
    let mut picture = String::new();
    for (number, row) in (1..).zip(rows) {
        let refusal = || Error::pattern(format!("row {number}: {} is not a row of cells", quoted(row.get())));
        let marks = serde_json::from_str::<String>(row.get()).ok().filter(|row| picture::has_only_marks(row));
        picture.extend([&marks.ok_or_else(refusal)?, "\n"]);
    }
    let (is_bits, mut bytes) =
        (picture.lines().all(|row| matrix::cells_in(row).is_some()), picture.as_bytes());
    let read = if is_bits { bits::read } else { text::read };
    let pattern = read(&mut Lines::new(&mut bytes, u64::MAX, limit), Some(Format::Json));
    let pattern = pattern.map_err(|error| error.at("among the rows"))?;
    // JSON has no comments, so whatever was taken for one is a row.
    let mixed = "the rows mix their marks; use one for live cells and one for dead";
    require(pattern.comments.is_empty(), mixed).map(|()| pattern)
}
