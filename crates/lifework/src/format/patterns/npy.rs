//! NumPy's file of one array, which here has a row for each row of cells.

use std::io::{self, BufReader, Read, Write};

use bytesize::ByteSize;
use lifework_kernel::Strips;
use npyz::half::f16;
use npyz::{NpyFile, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::shared::{MOST_BYTES, require, series};
use crate::cells::{Cells, CellsBuilder};
use crate::error::printable;
use crate::format::{Format, PatternFile, Snapshot};
use crate::platform::MemoryLimit;
use crate::{Error, Hint, Result};

const SIGNATURE: &[u8] = b"\x93NUMPY";

pub(crate) fn has_signature(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
}

/// Reads `head` and then `rest`, which together are `length` bytes.
pub(crate) fn read(
    head: &[u8],
    rest: &mut dyn Read,
    length: Option<u64>,
    limit: MemoryLimit,
) -> Result<PatternFile> {
    let (header, data) = split_header(head)?;
    let mut source = BufReader::new(data.chain(rest));
    let file = NpyFile::with_header(header, &mut source);
    let (width, height) = match *file.shape() {
        [height, width] if width > 0 && height > 0 => (width, height),
        [count, _, _] if count > 1 => {
            return Err(series::refusal(format_args!("the array has the shape {:?}", file.shape())));
        }
        ref shape => {
            let advice = "save one generation, as an array of shape (height, width)";
            return Err(Error::pattern(format!("the array has the shape {shape:?}; {advice}")));
        }
    };
    if length.is_some_and(|length| length < width.saturating_mul(height)) {
        return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
    }
    Cells::check_room(width, height, limit, "an array of")?;
    let (mut strips, mut live_value) = (Strips::new(width as usize, height as usize), None);
    let (is_by_columns, mut pattern) = (file.order() == Order::Fortran, PatternFile::default());
    // Other values are states if the rule has them, and otherwise a mistake.
    let (mut higher, mut are_all_states, mut mixture) = (CellsBuilder::new(limit), true, None);
    for (index, value) in (0..).zip(values(file)?) {
        let value = value.map_err(damaged)?;
        if value == 0.0 {
            continue;
        }
        let (x, y) =
            if is_by_columns { (index / height, index % height) } else { (index % width, index / width) };
        let found = || Error::pattern(format!("row {y}, column {x} (from 0) is {value}"));
        let is_state = f64::from(value as u8) == value;
        are_all_states &= is_state;
        // An image's one bright value is a live cell, but a small number is a state, and may be a dead one.
        let is_alive = value == 1.0 || (value >= 255.0 && value.fract() == 0.0);
        if (*live_value.get_or_insert(value) != value || !is_alive) && mixture.is_none() {
            let advice = match is_state {
                true => "give the rule that has such states, or save an array of 0 and 1",
                false => "save an array of 0 and 1, such as `cells > 0`",
            };
            mixture = Some(Error::pattern(format!("{}; {advice}", found())));
        }
        if let Some(error) = mixture.take_if(|_| !are_all_states) {
            return Err(error);
        }
        if is_state && value != 1.0 {
            pattern.states.record(value as u64, found);
            higher.add_run(&x.into(), &y.into(), &1.into(), value as u8)?;
        } else {
            strips.row_mut(y as usize)[x as usize / 64] |= 1 << (x % 64);
        }
    }
    let mut cells = Cells::from_strips(vec![strips]);
    if are_all_states && (live_value.is_some_and(|value| value != 1.0) || mixture.is_some()) {
        cells.blocks().try_for_each(|(x, y, block)| higher.add_block(&x, &y, block.rows()))?;
        (cells, pattern.states.as_two) = (higher.finish()?, Some(mixture.map_or(Ok(()), Err)));
    }
    let mut more = Vec::new();
    source.take(SIGNATURE.len() as u64).read_to_end(&mut more)?;
    if has_signature(&more) {
        return Err(series::refusal("another array follows the first"));
    }
    if !more.is_empty() {
        pattern.leave_unread("more data after the array");
    }
    Ok(pattern.with_cells(cells, (width, height)))
}

/// The header, and the bytes after it.
fn split_header(head: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let parts = match head.strip_prefix(SIGNATURE) {
        Some([1, 0, a, b, rest @ ..]) => rest.split_at_checked(u16::from_le_bytes([*a, *b]).into()),
        Some([2 | 3, 0, a, b, c, d, rest @ ..]) => {
            rest.split_at_checked(u32::from_le_bytes([*a, *b, *c, *d]) as usize)
        }
        Some([_, _, _, _, _, _, ..]) => {
            return Err(Error::pattern("its version of npy is unknown; save it again"));
        }
        Some(_) => None,
        None => return Err(Error::pattern("it does not start as NumPy's files do, so it is not npy")),
    };
    let (text, data) = parts.ok_or_else(|| damaged(io::ErrorKind::UnexpectedEof.into()))?;
    check_header(text)?;
    let text = respelled(&String::from_utf8_lossy(text));
    let header = [SIGNATURE, &[2, 0], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    Ok((NpyHeader::from_reader(&header[..]).map_err(damaged)?, data))
}

/// NumPy reads more than it writes today, and the library only the latter. Other programs name a type in any
/// of NumPy's ways, and Python 2 put an `L` after each side.
fn respelled(header: &str) -> String {
    let pieces = header.split(['\'', '"']).enumerate().map(|(place, piece)| match place % 2 {
        0 => piece.replace('L', ""),
        _ => usual_type(piece).unwrap_or_else(|| piece.into()),
    });
    Vec::from_iter(pieces).join("'")
}

/// A type as its byte order, its kind and its bytes. No order means the writer's own, taken to be little-endian.
fn usual_type(name: &str) -> Option<String> {
    let order = if name.starts_with('>') { '>' } else { '<' };
    let name = name.strip_prefix(['<', '>', '=', '|']).unwrap_or(name);
    let (kind, number) = name.split_at(name.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).len());
    let (kind, bytes) = match (kind, number.parse::<u8>().ok()) {
        ("b" | "i" | "u" | "f", Some(bytes)) => (kind, bytes),
        ("int" | "uint" | "float", Some(bits @ (8 | 16 | 32 | 64))) => (&kind[..1], bits / 8),
        ("?" | "bool", None) => ("b", 1),
        ("b", None) => ("i", 1),
        ("B", None) => ("u", 1),
        _ => return None,
    };
    Some(format!("{order}{kind}{bytes}"))
}

/// The library trusts a header's sides, and takes ages over one that is deeply nested.
fn check_header(header: &[u8]) -> Result<()> {
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    let digits = header.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_plain =
        header.iter().all(|byte| byte.is_ascii_alphanumeric() || b" \n{}()'\":,_<>|=?".contains(byte));
    let refusal = "its header is not that of a plain array of numbers; save one of 0 and 1";
    require(is_plain && brackets <= 2 && digits <= 19, refusal)
}

fn damaged(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::pattern("the array is cut short; get the whole file"),
        io::ErrorKind::InvalidData => Error::pattern(format!(
            "the array cannot be read ({:.100}); save it again",
            printable(&error.to_string())
        )),
        _ => error.into(),
    }
}

fn values<'a>(file: NpyFile<impl Read + 'a>) -> Result<Box<dyn Iterator<Item = io::Result<f64>> + 'a>> {
    macro_rules! unless_of_type {
        ($file:ident, $($number:ty),*) => {$(
            let $file = match $file.try_data::<$number>() {
                Ok(values) => return Ok(Box::new(values.map(|value| value.map(|value| value as f64)))),
                Err(file) => file,
            };
        )*};
    }
    unless_of_type!(file, u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);
    let file = match file.try_data::<f16>() {
        Ok(values) => return Ok(Box::new(values.map(|value| value.map(f64::from)))),
        Err(file) => file,
    };
    match file.try_data::<bool>() {
        Ok(values) => Ok(Box::new(values.map(|value| value.map(f64::from)))),
        Err(file) => {
            let kind = printable(&file.dtype().descr());
            Err(Error::pattern(format!("the array is of the type {kind}; save it as bool or as integers")))
        }
    }
}

pub(crate) fn write(snapshot: &Snapshot, is_first: bool, out: &mut dyn Write) -> Result<()> {
    if !is_first {
        return Err(Error::argument("an npy file holds one generation, and not a series"));
    }
    let frame = snapshot.frame(Format::Npy, 1)?;
    write_header(&[frame.height, frame.width], out)?;
    write_cells(snapshot, out)
}

/// Writes one of the generations of a series, which has so many `left`, this one included.
pub(crate) fn write_series(
    snapshot: &Snapshot,
    left: u64,
    is_first: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let (Some((width, height)), 1..) = (snapshot.grid.size(), left) else {
        return Err(Error::argument(
            "an npy file holds one generation, or a series of known length on a finite grid",
        ));
    };
    if is_first {
        if u128::from(left) * u128::from(width * height) > u128::from(MOST_BYTES) {
            let series = format!("{left} generations of {width}x{height} cells");
            let cause = format!("{series} would take more than {}; leave more out", ByteSize(MOST_BYTES));
            return Err(Error::unsupported(cause).hinting(Hint::Every));
        }
        write_header(&[left, height, width], out)?;
    }
    write_cells(snapshot, out)
}

/// The cells are plain bytes, so they are written directly, and the writer's complaint that it got none is
/// dropped.
fn write_header(shape: &[u64], out: &mut dyn Write) -> io::Result<()> {
    WriteOptions::<u8>::new().default_dtype().shape(shape).writer(out).begin_nd().map(drop)
}

fn write_cells(snapshot: &Snapshot, out: &mut dyn Write) -> Result<()> {
    let frame = snapshot.frame(Format::Npy, 1)?;
    match snapshot.cells.highest_state() {
        ..2 => frame.for_each_row(|words, cells, _| {
            let mut pieces = words.iter().zip((0..cells).step_by(64));
            pieces.try_for_each(|(&word, x)| {
                out.write_all(&lifework_kernel::bytes_of_word(word)[..64.min(cells - x)])
            })
        })?,
        _ => frame.for_each_state_band(|states| out.write_all(&states))?,
    }
    Ok(())
}
