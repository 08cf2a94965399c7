//! Text a line at a time, whatever its line ends, and without the wrappers picked up in pasting.

use std::fmt::Display;
use std::io::Read;

use super::encoding::decode_line;
use crate::platform::MemoryLimit;
use crate::{Error, Result};

const CHUNK_BYTES: u64 = 64 << 10;

pub(crate) struct Line<'a> {
    pub text: &'a str,
    /// The line's number, counted from 1.
    pub number: u64,
    /// How many characters of wrapping stood before the text.
    margin: usize,
    /// Whether a line end follows, as it would not where a file is cut short.
    pub is_ended: bool,
}

impl Line<'_> {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::pattern(format!("line {}: {cause}", self.number))
    }

    /// An error at byte `offset` of the text.
    pub fn error_at(&self, offset: usize, cause: impl Display) -> Error {
        let column = self.margin + self.text[..offset].chars().count() + 1;
        Error::pattern(format!("line {}, column {column}: {cause}", self.number))
    }

    /// An error at the start of `part`, which is a slice of the text.
    pub fn error_on(&self, part: &str, cause: impl Display) -> Error {
        self.error_at(self.offset_of(part), cause)
    }

    /// The offset of `part`, which is a slice of the text.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

/// A reader that holds little more than one line, so a large file takes no more memory than its cells.
pub(crate) struct Lines<'a> {
    source: &'a mut dyn Read,
    ended: bool,
    /// How many more bytes may come before the input counts as endless.
    allowance: u64,
    pub limit: MemoryLimit,
    buffer: Vec<u8>,
    /// Where the next line starts in the buffer.
    start: usize,
    /// While looking ahead, the place in the buffer past which no line starts.
    horizon: Option<usize>,
    number: u64,
    current: String,
    is_ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a mut dyn Read, allowance: u64, limit: MemoryLimit) -> Self {
        let (buffer, current) = Default::default();
        Self {
            source,
            ended: false,
            allowance,
            limit,
            buffer,
            start: 0,
            horizon: None,
            number: 0,
            current,
            is_ended: false,
        }
    }

    /// Shows `look` the lines that start in the next `bytes` bytes, and then goes back.
    pub fn look_ahead<T>(&mut self, bytes: usize, look: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = (self.start, self.number, self.horizon);
        self.horizon = Some(self.start + bytes);
        let seen = look(self);
        (self.start, self.number, self.horizon) = before;
        seen
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        while self.advance()? {
            let text = unwrapped(&self.current);
            let margin = text.as_ptr().addr() - self.current.as_ptr().addr();
            let (end, number, is_ended) = (margin + text.len(), self.number, self.is_ended);
            if !text.trim().is_empty() || !has_fence(&self.current) {
                return Ok(Some(Line { text: &self.current[margin..end], number, margin, is_ended }));
            }
        }
        Ok(None)
    }

    /// Decodes the next line into `current`, if there is one.
    fn advance(&mut self) -> Result<bool> {
        if self.horizon.is_some_and(|horizon| self.start >= horizon) {
            return Ok(false);
        }
        let length = self.fill_line()?;
        let (line, rest) = self.buffer[self.start..].split_at(length);
        // Two conversions to Windows line ends leave a doubled carriage return.
        let line_end = [&b"\r\r\n"[..], b"\r\n", b"\r", b"\n"].into_iter().find(|end| rest.starts_with(end));
        self.current.clear();
        self.current.push_str(&decode_line(line));
        self.start += length + line_end.map_or(0, <[u8]>::len);
        (self.number, self.is_ended) = (self.number + 1, line_end.is_some());
        Ok(length > 0 || line_end.is_some())
    }

    /// Reads until the buffer holds the next line and its whole line end, and returns its length.
    fn fill_line(&mut self) -> Result<usize> {
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.start + length..];
            let found = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            length += found;
            if self.ended || found + 3 <= rest.len() {
                return Ok(length);
            }
            self.read_chunk()?;
        }
    }

    fn read_chunk(&mut self) -> Result<()> {
        if self.horizon.is_none() {
            self.buffer.drain(..std::mem::take(&mut self.start));
        }
        // A line is held as bytes and as text, which may be twice as long.
        if !self.limit.allows(3 * self.buffer.len() as u128) {
            return Err(self.limit.exceeded(format_args!("line {}", self.number + 1)));
        }
        let count = self.source.take(CHUNK_BYTES).read_to_end(&mut self.buffer)? as u64;
        self.ended = count < CHUNK_BYTES;
        self.allowance = self.allowance.checked_sub(count).ok_or_else(|| self.limit.exceeded("the input"))?;
        Ok(())
    }
}

pub(crate) fn starts_in_any_case(line: &str, opening: &str) -> bool {
    line.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
}

/// Takes off every layer of wrapping, so that a second reading finds none.
pub(crate) fn wholly_unwrapped(mut text: &str) -> &str {
    while unwrapped(text).trim().len() < text.len() {
        text = unwrapped(text).trim();
    }
    text
}

/// A line without an email's quote marks, a forum's code tags, Markdown's fences or DOS's end mark.
fn unwrapped(mut text: &str) -> &str {
    while let Some(rest) = text.trim_start().strip_prefix('>') {
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    if let Some(rest) = ["```", "~~~"].iter().find_map(|fence| text.trim_start().strip_prefix(fence)) {
        let names_a_language = rest.trim().bytes().all(|byte| byte.is_ascii_alphanumeric());
        text = if names_a_language { &rest[..0] } else { rest };
    }
    for tag in ["Code: Select all", "CODE: SELECT ALL", "[code]", "[CODE]", "`"] {
        text = text.trim_start().strip_prefix(tag).unwrap_or(text);
    }
    without_closing_marks(text)
}

/// Takes off all closing tags, fences and end marks, in any order, so that a second reading finds none.
pub(crate) fn without_closing_marks(mut text: &str) -> &str {
    const MARKS: [&str; 4] = ["\x1a", "[/code]", "[/CODE]", "```"];
    loop {
        let trimmed = text.trim_end();
        let Some(rest) = MARKS.iter().find_map(|mark| trimmed.strip_suffix(mark)) else { return text };
        text = rest;
    }
}

/// Tells a line that is only wrapping from a blank one, which may be a row of dead cells.
fn has_fence(line: &str) -> bool {
    line.contains(['`', '~', '[', '\x1a'])
}
