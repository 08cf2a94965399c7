//! Telling formats apart by their content.

use super::shared::headings::is_title;
use super::shared::rows::{matrix, picture};
use super::shared::{Labels, REACH, Sample, SizeLine, is_live_mark, require, require_content};
use super::{bits, coordinates, dblife, json_rows, life105, packed, pbm, rle, text};
use crate::error::quoted;
use crate::format::Format;
use crate::format::stream::{Line, Lines, archive, gzip, starts_in_any_case};
use crate::{Error, Hint, Result};

const KNOWN: &str = "the formats read are rle, mc (macrocell), cells, life105, life106, apgcode, text (a picture), \
                     bits (a matrix of 0 and 1), xy (coordinates), json, npy, pbm, mcell, dblife and packed. \
                     From a post, paste only the pattern";

/// What the first line that is neither blank nor a comment shows.
enum FirstLine {
    Decides(Format),
    /// The line may be a row, a size or a pair of coordinates, so the next lines are needed too.
    Suggests(Format),
    Unknown(Error),
    /// There is no such line, and the lines that start with `#` are no picture in the commonest marks.
    Missing(Error),
}

pub(crate) fn format(lines: &mut Lines) -> Result<Format> {
    let otherwise = match lines.look_ahead(REACH, first_line)? {
        FirstLine::Decides(format) => return Ok(format),
        FirstLine::Suggests(format) => Ok(format),
        FirstLine::Unknown(refusal) => Err(refusal),
        FirstLine::Missing(refusal) => {
            return text::has_only_hash_rows(lines)?.then_some(Format::Text).ok_or(refusal);
        }
    };
    let sample = Sample::of(lines)?;
    let size_line = SizeLine::find(&sample);
    let has_headings = sample.headings.last().is_some();
    // NumPy prints an array in the same brackets as JSON, but without commas.
    let is_punctuated = || sample.texts().any(|line| line.contains([',', '"']));
    Ok(match size_line {
        _ if dblife::is_dblife(&sample) => Format::Dblife,
        _ if json_rows::opens_rows(sample.texts()) && is_punctuated() => Format::Json,
        _ if coordinates::is_row_first(&sample).is_some() => Format::Xy,
        _ if Labels::of_matrix(&sample).is_ok_and(|labels| labels.is_some()) => Format::Bits,
        _ if coordinates::is_list(&sample, size_line.is_some()) => Format::Xy,
        Some(size_line) if size_line.is_over_bits => Format::Bits,
        Some(_) => Format::Text,
        None if sample.is_picture(0) && (!has_headings || is_plain_picture(&sample)) => Format::Text,
        None if (otherwise.is_err() || has_headings) && is_matrix(&sample) => Format::Bits,
        None => otherwise?,
    })
}

/// Whether the lines under any headings are a matrix. A lone 0 or 1 among words is none.
fn is_matrix(sample: &Sample) -> bool {
    sample.texts().next().is_some_and(|row| matrix::is_row(row) && (row.len() > 1 || sample.lines.len() > 1))
}

/// Whether the marks under a title are a picture, and not a line drawn under it or a part of some prose.
fn is_plain_picture(sample: &Sample) -> bool {
    let rows = Vec::from_iter(sample.texts().take_while(|row| !is_title(row)));
    let is_line =
        |row: &str| ['-', '_', '*', '#', '+'].iter().any(|&mark| row.chars().all(|other| other == mark));
    matches!(rows[..], [first, second, ..] if first.len() == second.len() || !is_line(first))
        && rows.iter().any(|row| row.contains(is_live_mark))
}

fn first_line(lines: &mut Lines) -> Result<FirstLine> {
    let mut opening = Opening::default();
    while let Some(line) = lines.next()? {
        let content = line.text.trim();
        refuse_web_page(content)?;
        if let Some(format) = Format::announced_by(content) {
            return Ok(FirstLine::Decides(format));
        }
        if opening.takes(line.text) {
            continue;
        }
        return Ok(match by_alphabet(content) {
            Some(Format::Text) if opening.has_position => FirstLine::Decides(Format::Life105),
            Some(Format::Rle) => FirstLine::Decides(Format::Rle),
            Some(format) => FirstLine::Suggests(format),
            None => {
                let refusal = unknown(&line);
                match rle::header_follows(lines)? {
                    true => FirstLine::Decides(Format::Rle),
                    false => FirstLine::Unknown(refusal),
                }
            }
        });
    }
    Ok(require_content(opening.is_picture())
        .map_or_else(FirstLine::Missing, |()| FirstLine::Suggests(Format::Text)))
}

/// The lines that decide nothing: comments, and rows that are blank or start with a live `#`.
#[derive(Default)]
struct Opening {
    has_blank_rows: bool,
    has_hash_rows: bool,
    has_hash_comments: bool,
    has_comments: bool,
    has_position: bool,
}

impl Opening {
    fn takes(&mut self, line: &str) -> bool {
        let (content, is_comment) = (line.trim(), picture::is_comment(line));
        self.has_blank_rows |= content.is_empty() && !line.is_empty();
        self.has_hash_rows |= content.starts_with('#') && !is_comment;
        self.has_hash_comments |= content.starts_with('#') && is_comment;
        self.has_comments |= is_comment;
        self.has_position |= life105::is_position(content);
        content.is_empty() || content.starts_with(['#', '!'])
    }

    /// Whether these lines alone are a picture, and not comments with rules and gaps between them.
    fn is_picture(&self) -> bool {
        (self.has_hash_rows && !self.has_hash_comments) || (self.has_blank_rows && !self.has_comments)
    }
}

fn refuse_web_page(line: &str) -> Result<()> {
    let tags = ["<!doctype", "<html", "<head", "<body", "<?xml"];
    let refusal =
        "this is a web page (HTML), not a pattern; download the raw file, or paste the pattern alone";
    require(!tags.iter().any(|tag| starts_in_any_case(line, tag)), refusal)
}

fn by_alphabet(line: &str) -> Option<Format> {
    match line {
        _ if picture::is_row(line) => Some(Format::Text),
        _ if rle::is_data(line) => Some(Format::Rle),
        _ if matrix::is_row(line) => Some(Format::Bits),
        _ => None,
    }
}

fn unknown(line: &Line) -> Error {
    if line.text.trim_start().starts_with(['0', '1', '[']) && line.text.contains(" ... ") {
        return line.error(bits::ABRIDGED);
    }
    line.error(format_args!("{} is not a pattern in any known format; {KNOWN}", quoted(line.text.trim())))
}

/// Refuses an image, even one that has the length of a packed grid.
pub(crate) fn refuse_image(head: &[u8]) -> Result<()> {
    let signatures: [&[u8]; 3] = [b"\x89PNG\r\n", b"GIF87a", b"GIF89a"];
    let is_image = signatures.iter().any(|signature| head.starts_with(signature));
    require(!is_image, "it is a PNG or GIF image, and no pattern; of images, only PBM is read")
}

/// The error for binary data that is not a packed grid of the usual size.
pub(crate) fn binary_refusal(head: &[u8], length: Option<u64>) -> Error {
    let usual = packed::USUAL_BYTES as u64;
    let series = packed::series_advice(length, usual);
    let other_size = format!("{series}to read another size, give the format and the size");
    let length = length.map_or_else(|| format!("over {}", head.len()), |length| length.to_string());
    let cause = format!("it is {length} bytes of binary data, but a packed 80x40 grid is {usual} bytes");
    let refusal = |advice: &str| Error::pattern(format!("{cause}; {advice}"));
    match head {
        _ if gzip::has_signature(head) => refusal("it is gzip inside gzip, so unpack it once first"),
        _ if archive::has_signature(head) => {
            refusal("it is a zip archive inside another packing, so unpack it once first")
        }
        _ if pbm::kind(head).is_some() => {
            refusal("it starts like a grey or coloured Netpbm image, so save it as PBM")
        }
        _ => refusal(&other_size).hinting(packed::HINT).hinting(Hint::Size(None)),
    }
}
