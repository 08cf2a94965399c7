//! From bytes to text.

use std::borrow::Cow;

/// Reads a unit of UTF-16 in one of its two byte orders.
type ByteOrder = fn([u8; 2]) -> u16;

/// Decodes UTF-8, or failing that Latin-1. All text from outside comes through here.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::Borrowed)
}

/// Decodes UTF-16. An odd last byte is a line end that another program has added, and is dropped.
///
/// A general decoder would add the tables of every other encoding to the page's first download.
pub(crate) fn decode_utf_16(bytes: &[u8], order: ByteOrder) -> String {
    let units = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(order));
    String::from_utf16_lossy(units.strip_prefix(&[0xfeff]).unwrap_or(&units))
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
pub(crate) fn utf_16_order(head: &[u8]) -> Option<ByteOrder> {
    [u16::from_le_bytes as ByteOrder, u16::from_be_bytes].into_iter().find(|&order| {
        let mut units = head.as_chunks().0.iter().copied().map(order).take(64).peekable();
        let is_likely =
            units.peek() == Some(&0xfeff) || (head.len() >= 4 && units.all(|unit| (1..0x80).contains(&unit)));
        is_likely && !is_binary(decode_utf_16(head, order).as_bytes())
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
