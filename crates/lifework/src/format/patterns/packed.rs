//! One bit a cell, row after row, most significant bit first, padded only at the very end.

use std::io::{BufReader, ErrorKind, Read, Write};

use super::shared::{RowWriter, require};
use crate::format::{Format, PatternFile, Snapshot};
use crate::platform::MemoryLimit;
use crate::{Edges, Error, Grid, Hint, Integer, Result, Warning};

pub(crate) const USUAL_SIZE: (u64, u64) = (80, 40);
pub(super) const USUAL_BYTES: usize = 400;
pub(super) const HINT: Hint = Hint::Formats(&["packed"]);

/// Whether the bytes are as many as the usual grid's, with or without a line end after them.
pub(crate) fn has_usual_length(bytes: &[u8]) -> bool {
    matches!(bytes.get(USUAL_BYTES..), Some(b"" | b"\n" | b"\r\n" | b"\r"))
}

/// The bytes that a grid of this size takes.
pub(crate) fn length((width, height): (u64, u64)) -> u64 {
    (width * height).div_ceil(8)
}

/// Refuses to guess where the caller's size would take as many bytes as the usual one.
pub(crate) fn refuse_other_shape(size @ (width, height): (u64, u64)) -> Result<()> {
    if size == USUAL_SIZE || length(size) != USUAL_BYTES as u64 {
        return Ok(());
    }
    Err(Error::pattern(format!(
        "it could be a packed grid of 80x40 or of {width}x{height}; if it is 80x40, convert it to rle first, \
         and if it is {width}x{height}, name the format"
    ))
    .hinting(HINT))
}

/// What to say first about data of this `length`, if it may be several grids that each take so many `bytes`.
pub(super) fn series_advice(length: Option<u64>, bytes: u64) -> String {
    let count = length.filter(|length| *length > bytes && length % bytes == 0).map(|length| length / bytes);
    let advice = |count| format!("if it is a series of {count} pictures, keep only one; or else ");
    count.map_or_else(String::new, advice)
}

/// Reads a grid of this size. `length` is the whole source's length, if it is known.
pub(crate) fn read(
    source: &mut dyn Read,
    (width, height): (u64, u64),
    length: Option<u64>,
    limit: MemoryLimit,
) -> Result<PatternFile> {
    let grid = Grid::new(width, height, Edges::Dead)?;
    let wanted = self::length((width, height));
    let advice = format!("{}check the file, or give its size", series_advice(length, wanted));
    let wrong_length = |length: String| {
        let cause = format!("it is {length} bytes, but a packed {width}x{height} grid is {wanted} bytes");
        Error::pattern(format!("{cause}; {advice}")).hinting(Hint::Size(None))
    };
    match length {
        Some(length) if (wanted..=wanted + 2).contains(&length) => {}
        Some(length) => return Err(wrong_length(length.to_string())),
        None => limit.check(wanted.into(), format_args!("a packed {width}x{height} grid"))?,
    }
    let mut bits = BitReader { source: BufReader::new(source), bytes_read: 0, held: 0, count: 0 };
    let mut writer = RowWriter::new(limit);
    for _ in 0..height {
        for left in (0..width).step_by(64) {
            let count = (width - left).min(64) as u32;
            writer
                .draw(bits.take(count)?.ok_or_else(|| wrong_length(bits.bytes_read.to_string()))?, count)?;
        }
        writer.down(1)?;
    }
    let (mut pattern, mut rest) = (PatternFile { grid: Some(grid), ..PatternFile::default() }, Vec::new());
    bits.source.take(3).read_to_end(&mut rest)?;
    match &rest[..] {
        b"" => {}
        b"\n" | b"\r\n" | b"\r" => {
            pattern.warnings.push(Warning::new("the line end after the packed grid is ignored"))
        }
        _ => return Err(wrong_length(length.map_or(format!("over {wanted}"), |length| length.to_string()))),
    }
    let excess = format!("it has live cells past the end of a packed {width}x{height} grid; check the size");
    require(bits.held == 0, &excess)?;
    Ok(pattern.with_cells(writer.finish()?, (width, height)))
}

/// Turns a word whose leftmost cell is its least significant bit into a file's bytes, or back.
pub(super) fn mirror_each_byte(word: u64) -> u64 {
    word.reverse_bits().swap_bytes()
}

struct BitReader<R> {
    source: R,
    bytes_read: u64,
    /// The `count` cells that are read but not yet taken.
    held: u128,
    count: u32,
}

impl<R: Read> BitReader<R> {
    /// The next 1 to 64 cells, unless the source ends first. It reads no byte before it must.
    fn take(&mut self, count: u32) -> Result<Option<u64>> {
        while self.count < count {
            let mut bytes = [0; 8];
            let read = match self.source.read(&mut bytes[..(count - self.count).div_ceil(8) as usize]) {
                Ok(0) => return Ok(None),
                Err(error) if error.kind() == ErrorKind::Interrupted => 0,
                other => other?,
            };
            self.held |= u128::from(mirror_each_byte(u64::from_le_bytes(bytes))) << self.count;
            self.count += 8 * read as u32;
            self.bytes_read += read as u64;
        }
        let cells = self.held as u64 & u64::MAX >> (64 - count);
        (self.held, self.count) = (self.held >> count, self.count - count);
        Ok(Some(cells))
    }
}

pub(crate) fn write(snapshot: &Snapshot, _: bool, out: &mut dyn Write) -> Result<()> {
    let frame = snapshot.frame(Format::Packed, 8)?;
    let (mut held, mut count) = (0u128, 0);
    frame.for_each_row(|words, cells, _| {
        for (left, &word) in (0..).step_by(64).zip(words) {
            held |= u128::from(word) << count;
            count += (cells - left).min(64);
            if count >= 64 {
                out.write_all(&mirror_each_byte(held as u64).to_le_bytes())?;
                (held, count) = (held >> 64, count - 64);
            }
        }
        Ok(())
    })?;
    Ok(out.write_all(&mirror_each_byte(held as u64).to_le_bytes()[..count.div_ceil(8)])?)
}

/// The warning for any size but the usual, since the file does not record its size.
pub(crate) fn size_warning(width: &Integer, height: &Integer) -> Option<Warning> {
    let size = width.to_u64().zip(height.to_u64());
    let message = "a packed file does not record its size; give the format and the size to read it back";
    (size != Some(USUAL_SIZE)).then(|| Warning::new(message).hinting(HINT).hinting(Hint::Size(size)))
}
