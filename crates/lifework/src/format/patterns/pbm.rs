//! Netpbm's bitmaps: `P1` or `P4`, a width and a height, and then a 1 for each black pixel, which is alive.
//!
//! `P1` has the pixels as digits. `P4` has eight to a byte, and starts a new byte for each row.

use std::io::{BufReader, ErrorKind, Read, Write};

use super::packed::mirror_each_byte;
use super::shared::{RowWriter, series, symbol_at};
use crate::error::quoted;
use crate::format::stream::Lines;
use crate::format::stream::encoding::decode;
use crate::format::{Format, PatternFile, Snapshot};
use crate::platform::MemoryLimit;
use crate::{Error, Result};

const COMMENTS: &str = "the comments of a bitmap";
const SECOND_IMAGE: &str = "another bitmap follows the first";

/// The digit after the `P` of any of Netpbm's formats.
pub(crate) fn kind(head: &[u8]) -> Option<u8> {
    match head {
        [b'P', kind @ b'1'..=b'7'] | [b'P', kind @ b'1'..=b'7', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => {
            Some(kind - b'0')
        }
        _ => None,
    }
}

/// Whether a line starts as Netpbm's files do, and is not a sentence such as "P2 oscillators".
pub(crate) fn is_header(line: &str) -> bool {
    let header = line.split_once('#').filter(|_| line.starts_with("P1")).map_or(line, |(header, _)| header);
    kind(line.as_bytes()).is_some() && !header.contains(char::is_lowercase)
}

fn side(word: &str) -> Result<u64> {
    let side = word.parse().ok().filter(|side| (1..=u64::from(u32::MAX)).contains(side));
    side.ok_or_else(|| Error::pattern(format!("{} is not a bitmap's width or height", quoted(word))))
}

fn cut_short() -> Error {
    Error::pattern("the bitmap has fewer pixels than its header says; get the whole file")
}

pub(crate) fn read_plain(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    let (mut pattern, mut writer) = (PatternFile::default(), RowWriter::new(lines.limit));
    let (mut has_signature, mut sides, mut drawn) = (false, Vec::new(), 0);
    while let Some(line) = lines.next()? {
        if line.text.contains('#') {
            pattern.leave_unread(COMMENTS);
        }
        for word in line.text.split('#').next().unwrap_or_default().split_whitespace() {
            match sides[..] {
                _ if !has_signature && word == "P1" => has_signature = true,
                _ if !has_signature => {
                    let cause = "a bitmap starts with P1 or P4; save it in black and white, as PBM";
                    return Err(line.error(cause));
                }
                [width, height] if drawn == width * height && word == "P1" => {
                    return Err(series::refusal(line.error(SECOND_IMAGE)));
                }
                [width, height] => {
                    for (offset, byte) in word.bytes().enumerate() {
                        let refuse = |cause: String| Err(line.error_at(line.offset_of(word) + offset, cause));
                        if byte | 1 != b'1' {
                            return refuse(format!("{} is neither 0 nor 1", symbol_at(word, offset)));
                        }
                        if drawn == width * height {
                            let size = format!("{width}x{height}");
                            return refuse(format!("the header says {size}, but there are more pixels"));
                        }
                        writer.draw((byte & 1).into(), 1)?;
                        drawn += 1;
                        if drawn % width == 0 {
                            writer.down(1)?;
                        }
                    }
                }
                _ => sides.push(side(word).map_err(|error| line.error(error))?),
            }
        }
    }
    match sides[..] {
        [width, height] if drawn == width * height => {
            Ok(pattern.with_cells(writer.finish()?, (width, height)))
        }
        _ => Err(cut_short()),
    }
}

/// Whether data that starts with `P4` goes on with a width and a height.
pub(crate) fn has_raw_header(head: &[u8]) -> bool {
    header_number(&head[2..]).and_then(|(_, rest)| header_number(rest)).is_ok()
}

/// Reads `head` and then `rest`, which together are `length` bytes.
pub(crate) fn read_raw(
    head: &[u8],
    rest: &mut dyn Read,
    length: Option<u64>,
    limit: MemoryLimit,
) -> Result<PatternFile> {
    let (width, after_width) = header_number(&head[2..])?;
    let (height, after_height) = header_number(after_width)?;
    // One character ends the header, so a pixel's byte may look like a line end.
    let mut pixels = &past_comment(after_height)?[1..];
    // Netpbm's programs let a comment's line end be that character, and its manual wants one more.
    let whole = (head.len() - pixels.len()) as u64 + width.div_ceil(8) * height;
    if after_height[0] == b'#'
        && length == Some(whole + 1)
        && pixels.first().is_some_and(u8::is_ascii_whitespace)
    {
        pixels = &pixels[1..];
    }
    let mut source = BufReader::new(pixels.chain(rest));
    let (mut pattern, mut writer) = (PatternFile::default(), RowWriter::new(limit));
    if head[..head.len() - pixels.len()].contains(&b'#') {
        pattern.leave_unread(COMMENTS);
    }
    for _ in 0..height {
        for left in (0..width).step_by(64) {
            let (count, mut bytes) = ((width - left).min(64) as u32, [0; 8]);
            match source.read_exact(&mut bytes[..count.div_ceil(8) as usize]) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Err(cut_short()),
                outcome => outcome?,
            }
            writer.draw(mirror_each_byte(u64::from_le_bytes(bytes)) & u64::MAX >> (64 - count), count)?;
        }
        writer.down(1)?;
    }
    let mut more = Vec::new();
    source.take(3).read_to_end(&mut more)?;
    match &more[..] {
        [] => {}
        [b'P', ..] | [b'\n', b'P', ..] => return Err(series::refusal(SECOND_IMAGE)),
        b"\n" | b"\r\n" if !matches!(after_height[0], b'\r' | b'#') => {}
        _ => {
            let advice = "it may have been saved as text, which changes line ends; get a sound copy";
            return Err(Error::pattern(format!("the bitmap is longer than its header says; {advice}")));
        }
    }
    Ok(pattern.with_cells(writer.finish()?, (width, height)))
}

/// The bytes from the line end of the comment that they start with, or else all of them.
fn past_comment(bytes: &[u8]) -> Result<&[u8]> {
    let [b'#', comment @ ..] = bytes else { return Ok(bytes) };
    Ok(&comment[memchr::memchr2(b'\n', b'\r', comment).ok_or_else(cut_short)?..])
}

/// The next number past any spaces and comments, and what follows it, which starts with a space or a comment.
fn header_number(mut bytes: &[u8]) -> Result<(u64, &[u8])> {
    while let comment @ [b'#', ..] = bytes.trim_ascii_start() {
        bytes = past_comment(comment)?;
    }
    let bytes = bytes.trim_ascii_start();
    let end = bytes.iter().position(|&byte| byte.is_ascii_whitespace() || byte == b'#');
    let (word, rest) = bytes.split_at(end.ok_or_else(cut_short)?);
    Ok((side(&decode(word))?, rest))
}

/// Bitmaps that abut are a series, as Netpbm defines one.
pub(crate) fn write(snapshot: &Snapshot, _: bool, out: &mut dyn Write) -> Result<()> {
    let frame = snapshot.frame(Format::Pbm, 8)?;
    write!(out, "P4\n{} {}\n", frame.width, frame.height)?;
    Ok(frame.for_each_row(|words, cells, _| {
        let bytes = Vec::from_iter(words.iter().flat_map(|&word| mirror_each_byte(word).to_le_bytes()));
        out.write_all(&bytes[..cells.div_ceil(8)])
    })?)
}
