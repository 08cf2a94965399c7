//! A program's output as the lines that a terminal would show, read no further ahead than they are asked for.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use crate::Result;
use crate::format::{decode, without_utf_16};

const ESCAPE: char = '\x1b';
const FORM_FEED: char = '\x0c';
/// A longer line is cut into pieces, none of which is a row.
const LONGEST_LINE: usize = 1 << 22;

pub(super) struct Line {
    /// The line's number, counted from 1.
    pub number: u64,
    /// The line's text. `None` stands for a code that clears the screen or moves the cursor, which parts two
    /// pictures.
    pub text: Option<String>,
}

pub(super) struct Screen<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    ahead: VecDeque<Line>,
    number: u64,
    has_ended: bool,
    /// How many more bytes and lines may be read before the output counts as having ended.
    allowance: (usize, usize),
}

impl<'a> Screen<'a> {
    pub fn new(output: &'a mut dyn Read) -> Self {
        let source = BufReader::new(Box::new(without_utf_16(output, None)) as _);
        Self { source, ahead: VecDeque::new(), number: 0, has_ended: false, allowance: (0, 0) }
    }

    /// Allows this many bytes and lines from now on.
    pub fn allow(&mut self, bytes: usize, lines: usize) {
        self.allowance = (bytes, lines);
    }

    /// Whether the allowance ran out before the output did.
    pub fn is_cut_off(&self) -> bool {
        !self.has_ended && (self.allowance.0 == 0 || self.allowance.1 == 0)
    }

    /// The line that is `index` lines ahead.
    pub fn peek(&mut self, index: usize) -> Result<Option<&Line>> {
        while self.ahead.len() <= index && !self.has_ended && !self.is_cut_off() {
            self.read_line()?;
        }
        Ok(self.ahead.get(index))
    }

    /// Passes over lines that have been looked at.
    pub fn skip(&mut self, lines: usize) {
        self.ahead.drain(..lines.min(self.ahead.len()));
    }

    fn read_line(&mut self) -> Result<()> {
        let mut bytes = Vec::new();
        while bytes.len() < LONGEST_LINE {
            let buffer = self.source.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..length]);
            self.source.consume(length);
            if end.is_some() || length == 0 {
                break;
            }
        }
        let line_ends = self.read_line_ends()?;
        self.has_ended = bytes.is_empty() && line_ends == 0;
        self.allowance =
            (self.allowance.0.saturating_sub(bytes.len()), self.allowance.1.saturating_sub(line_ends));
        if !self.has_ended {
            self.add(&decode(&bytes));
            (1..line_ends).for_each(|_| self.add(""));
        }
        Ok(())
    }

    /// Counts line ends. Carriage returns before a line feed belong to it, and otherwise each ends a line.
    fn read_line_ends(&mut self) -> Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 12;
        let mut returns = 0;
        while returns < MOST_AT_ONCE {
            match self.source.fill_buf()?.first() {
                Some(b'\r') => returns += 1,
                Some(b'\n') => {
                    self.source.consume(1);
                    return Ok(1);
                }
                _ => break,
            }
            self.source.consume(1);
        }
        Ok(returns)
    }

    fn add(&mut self, line: &str) {
        self.number += 1;
        let (number, mut text, mut symbols, mut has_break) =
            (self.number, String::new(), line.chars(), false);
        while let Some(symbol) = symbols.next() {
            if symbol != ESCAPE && symbol != FORM_FEED {
                text.push(symbol);
            } else if symbol == FORM_FEED || moves_cursor(&mut symbols) {
                let before = Some(std::mem::take(&mut text)).filter(|text| !text.is_empty());
                self.ahead.extend(before.map(|text| Line { number, text: Some(text) }));
                self.ahead.push_back(Line { number, text: None });
                has_break = true;
            }
        }
        if !(has_break && text.is_empty()) {
            self.ahead.push_back(Line { number, text: Some(text) });
        }
    }
}

/// Reads what follows an escape character, and tells whether it goes up the screen or clears it.
fn moves_cursor(symbols: &mut impl Iterator<Item = char>) -> bool {
    match symbols.next() {
        Some('[') => {
            matches!(symbols.find(|symbol| matches!(symbol, '@'..='~')), Some('H' | 'f' | 'J' | 'A' | 'F'))
        }
        Some('(' | ')') => symbols.next().is_none(),
        other => other == Some('c'),
    }
}
