//! From bytes to text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Decodes UTF-8, or failing that Latin-1. All text from outside comes through here.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::Borrowed)
}

/// Bytes for [`decode`], from a stream that may be UTF-16: in this `order`, or as its byte-order mark says.
pub(crate) fn without_utf_16(source: impl Read, order: Option<&'static Encoding>) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(order).utf8_passthru(true).strip_bom(true).build(source)
}

/// Whether the start of some data cannot be text. A few odd bytes, as in a comment, are allowed.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    let is_odd = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let odd =
        head.utf8_chunks().map(|chunk| chunk.valid().bytes().filter(is_odd).count() + chunk.invalid().len());
    head.contains(&0) || odd.sum::<usize>() * 4 > head.len()
}

/// The byte order, if the start of some data is UTF-16 text: by its mark, or by the zeros between ASCII
/// characters.
pub(crate) fn utf_16_order(head: &[u8]) -> Option<&'static Encoding> {
    [UTF_16LE, UTF_16BE].into_iter().find(|&order| {
        let unit = if order == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let mut units = head.as_chunks().0.iter().copied().map(unit).take(64).peekable();
        let is_likely =
            units.peek() == Some(&0xfeff) || (head.len() >= 4 && units.all(|unit| (1..0x80).contains(&unit)));
        let mut text = Vec::new();
        is_likely && without_utf_16(head, Some(order)).read_to_end(&mut text).is_ok() && !is_binary(&text)
    })
}

/// One line, without what web pages and word processors slip in.
pub(crate) fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    let plain = |character| match character {
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2212}' => Some('-'),
        other => Some(other),
    };
    match decode(bytes) {
        text if text.is_ascii() => text,
        text => text.chars().filter_map(plain).collect(),
    }
}
