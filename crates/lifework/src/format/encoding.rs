//! From bytes to characters, and from characters to what is safe to show.

use std::borrow::Cow;

/// Whether the start of some data cannot be text. A few odd bytes, as in a comment, are allowed.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let is_odd = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let odd =
        head.utf8_chunks().map(|chunk| chunk.valid().bytes().filter(is_odd).count() + chunk.invalid().len());
    head.contains(&0) || odd.sum::<usize>() * 4 > head.len()
}

/// The byte order of UTF-16 text.
#[derive(Clone, Copy)]
pub(super) struct Utf16(fn([u8; 2]) -> u16);

impl Utf16 {
    /// Goes by the byte-order mark, or else by the zeros between ASCII characters.
    pub fn detect(head: &[u8]) -> Option<Self> {
        [Self(u16::from_le_bytes), Self(u16::from_be_bytes)].into_iter().find(|order| {
            let marked = order.units(head).next() == Some(0xfeff);
            let ascii = head.len() >= 4 && order.units(head).take(64).all(|unit| (1..0x80).contains(&unit));
            (marked || ascii) && !is_binary(order.decode(head).as_bytes())
        })
    }

    fn units(self, bytes: &[u8]) -> impl Iterator<Item = u16> {
        bytes.as_chunks().0.iter().map(move |&pair| self.0(pair))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        char::decode_utf16(self.units(bytes))
            .map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    }
}

/// One line as UTF-8, or failing that Latin-1, without what web pages and word processors slip in.
pub(super) fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    let plain = |character| match character {
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2212}' => Some('-'),
        other => Some(other),
    };
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        Ok(text) => text.chars().filter_map(plain).collect(),
        Err(_) => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            bytes.iter().map(|&byte| char::from(byte)).filter_map(plain).collect()
        }
    }
}

/// `text` with a space for each character that could steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}
