//! Telling formats apart by their content.

use super::lines::{Line, Lines};
use super::pattern::{coordinates, require_content};
use super::{Format, apgcode, bits, csv, gzip, life105, life106, macrocell, packed, rle, summary, text};
use crate::error::quoted;
use crate::{Error, Result};

/// How far into the text the first line that is neither blank nor a comment may start.
const REACH: usize = 8 << 20;
const KNOWN: &str = "the formats read are rle, mc (macrocell), cells, life105, life106, apgcode, text (a picture), \
                     bits (a matrix of 0 and 1) and packed. From a post, paste only the pattern";

/// The first line that is neither blank nor a comment decides.
pub(super) fn format(lines: &mut Lines) -> Result<Format> {
    lines.look_ahead(REACH, |lines| {
        let mut opening = Opening::default();
        while let Some(line) = lines.next()? {
            let content = line.text.trim();
            if let Some(format) = by_signature(content)? {
                return Ok(format);
            }
            if opening.takes(line.text) {
                continue;
            }
            return match by_alphabet(content) {
                Some(Format::Text) if opening.has_position => Ok(Format::Life105),
                Some(format) => Ok(format),
                None => {
                    let refusal = unknown(&line, &opening);
                    if rle::header_follows(lines)? { Ok(Format::Rle) } else { Err(refusal) }
                }
            };
        }
        require_content(opening.is_picture()).map(|()| Format::Text)
    })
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
        let (content, is_comment) = (line.trim(), text::is_comment(line));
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

/// The formats that announce themselves.
fn by_signature(line: &str) -> Result<Option<Format>> {
    let starts =
        |opening: &str| line.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening));
    Ok(match line {
        _ if life106::is_header(line) => Some(Format::Life106),
        _ if starts("{\"") || line == "{" => Some(Format::Json),
        _ if starts(csv::HEADER) => Some(Format::Csv),
        _ if starts(summary::OPENING) => Some(Format::Summary),
        _ if macrocell::is_header(line) => Some(Format::Macrocell),
        _ if life105::is_header(line) => Some(Format::Life105),
        _ if apgcode::is_code(line) => Some(Format::Apgcode),
        _ if starts("#MCell") => return Err(unread("MCell")),
        _ if starts("@RULE") => return Err(Error::unsupported("this is a rule table, not a pattern")),
        _ if ["<!doctype", "<html", "<head", "<body", "<?xml"].into_iter().any(starts) => {
            let message =
                "this is a web page (HTML), not a pattern; download the raw file, or paste the pattern alone";
            return Err(Error::pattern(message));
        }
        _ if rle::is_header(line) => Some(Format::Rle),
        _ => None,
    })
}

fn by_alphabet(line: &str) -> Option<Format> {
    match line {
        _ if text::is_row(line) => Some(Format::Text),
        _ if rle::is_data(line) => Some(Format::Rle),
        _ if bits::is_row(line) => Some(Format::Bits),
        _ => None,
    }
}

fn unread(format: &str) -> Error {
    Error::unsupported(format!("{format} files cannot be read; open it in Golly and save it as RLE"))
}

/// David Bell's format has commands such as `5k10h@!`, and rows with counts such as `3.2O`.
fn is_dblife(line: &str) -> bool {
    let has_only = |symbols: &str| line.chars().all(|c| c.is_ascii_digit() || symbols.contains(c));
    (line.ends_with("@!") && has_only("hjkl@!")) || (line.contains('O') && has_only(".O"))
}

fn unknown(line: &Line, opening: &Opening) -> Error {
    if opening.has_comments && is_dblife(line.text.trim()) {
        return unread("dblife");
    }
    let advice = match coordinates(line.text) {
        Some(_) => "for a list of coordinates, use --input-format life106",
        None => KNOWN,
    };
    line.error(format_args!("{} is not a pattern in any known format; {advice}", quoted(line.text.trim())))
}

/// The error for binary data that is not a packed grid of the usual size.
pub(super) fn binary_refusal(head: &[u8], length: Option<u64>) -> Error {
    let length = length.map_or_else(|| format!("over {}", head.len()), |length| length.to_string());
    let advice = match head {
        _ if gzip::has_signature(head) => "it is gzip inside gzip, so unpack it once first",
        [b'P', b'K', 3, 4, ..] => {
            "it starts like a zip archive or a spreadsheet, so unpack it or save it as CSV"
        }
        _ => "to read another size, use --input-format packed --size WxH",
    };
    let usual = packed::USUAL_BYTES;
    Error::pattern(format!(
        "it is {length} bytes of binary data, but a packed 80x40 grid is {usual} bytes; {advice}"
    ))
}
