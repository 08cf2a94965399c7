//! The cells: runs of `b` (dead), `o` (alive) and `$` (next row), each after its count, up to `!`.

use crate::cells::{Cells, check_level};
use crate::format::patterns::shared::{PatternFile, RowWriter, not_a_cell};
use crate::format::stream::Line;
use crate::platform::MemoryLimit;
use crate::{Error, Integer, Result};

/// Whether a line is surely runs, and not a word such as "boo" that has the same letters.
pub(crate) fn is_data(line: &str) -> bool {
    let (runs, end) = line.split_once('!').map_or((line, false), |(runs, _)| (runs, true));
    // Capital letters make words too, so they count only among several rows.
    let is_state =
        |c: char| runs.contains('$') && !runs.contains(['b', 'o', ' ']) && matches!(c, 'B'..='X' | 'p'..='y');
    let is_symbol = |c: char| matches!(c, 'b' | 'o' | '.' | 'A' | '$' | '\\') || is_state(c);
    runs.chars().all(|c| is_symbol(c) || c.is_ascii_digit() || c == ' ')
        && runs.contains(['b', 'o', 'A', '$'])
        && (end || runs.contains(|c: char| c == '$' || c.is_ascii_digit()))
}

pub(super) struct Runs {
    writer: RowWriter,
    /// The count so far, or zero. It may be split over lines.
    count: Integer,
    ended: bool,
    /// The last character before any `!`, which shows whether a file without one stops in the middle of a
    /// row.
    last_symbol: u8,
}

impl Runs {
    pub fn new(limit: MemoryLimit) -> Self {
        Self { writer: RowWriter::new(limit), count: Integer::ZERO, ended: false, last_symbol: 0 }
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Reads `data`, which is a part of `line`, and says whether a rule file starts after its end.
    pub fn read(&mut self, line: &Line, data: &str, pattern: &mut PatternFile) -> Result<bool> {
        let mut offset = 0;
        while !self.ended {
            offset += self.read_short_runs(&data.as_bytes()[offset..])?;
            if offset == data.len() {
                self.last_symbol = data.trim_end().bytes().last().unwrap_or(self.last_symbol);
                return Ok(false);
            }
            offset += self.read_symbol(line, &data[offset..], pattern)?;
        }
        let opens_rule =
            pattern.take_rule_line(line, data[offset..].trim(), false, MemoryLimit::default())?;
        if !opens_rule {
            super::read_trailer(line, data[offset..].trim(), self, pattern)?;
        }
        Ok(opens_rule)
    }

    /// Reads `b`, `o` and counts below 64, which are nearly all of a soup, and returns how many bytes.
    ///
    /// In a soup nothing predicts the next byte, so arithmetic stands in for a branch on its kind.
    fn read_short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        let Some(mut count) = self.count.to_u64().filter(|&count| count < 64) else { return Ok(0) };
        let mut read = 0;
        for &byte in bytes {
            let Meaning { digit, digit_mask, live_mask, rare } = MEANINGS[usize::from(byte)];
            let digit_mask = digit_mask as u64;
            let next_count = (count * 10 + u64::from(digit)) & digit_mask;
            // After a digit the count must be from 1 to 63.
            if rare || next_count.wrapping_add(digit_mask) >= 63 {
                break;
            }
            let length = (count + u64::from(count == 0)) & !digit_mask;
            self.writer.draw(((1 << length) - 1) & live_mask as u64, length as u32)?;
            (count, read) = (next_count, read + 1);
        }
        self.count = count.into();
        Ok(read)
    }

    /// Reads the first symbol of `rest`, whatever it is, and returns how many bytes.
    fn read_symbol(&mut self, line: &Line, rest: &str, pattern: &mut PatternFile) -> Result<usize> {
        let refuse = |cause: &str| line.error_on(rest, cause);
        // States from 1 to 24 are capital letters, and a small letter before one adds pages of 24.
        let mut state = |letter: u8, pages: u8| {
            let state = 24 * u64::from(pages) + u64::from(letter - b'A' + 1);
            pattern.states.note(state, line, line.offset_of(rest))
        };
        match rest.as_bytes() {
            // Markdown puts a backslash before punctuation that would mean something to it.
            [b' ' | b'\t', ..] | [b'\\', b'$' | b'!' | b'.', ..] => {}
            [b'0', ..] if self.count == 0 => return Err(refuse("a count cannot start with 0")),
            [digit @ b'0'..=b'9', ..] => {
                self.count = &self.count * 10 + u32::from(digit - b'0');
                check_level(self.count.bit_length()).map_err(|error| refuse(&error.to_string()))?;
            }
            [letter @ b'B'..=b'X', ..] => self.draw(state(*letter, 0))?,
            [page @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                self.draw(state(*letter, page - b'p' + 1))?;
                return Ok(2);
            }
            [b'b' | b'.', ..] => self.draw(0)?,
            // Some of LifeWiki's files mark live cells with the last three letters, which Golly reads as `o`.
            [b'o' | b'A' | b'x' | b'y' | b'z', ..] => self.draw(1)?,
            [b'$', ..] => {
                let rows = self.take_count();
                self.writer.down(rows)?;
            }
            [b'!', ..] => self.ended = true,
            _ => {
                let advice = "RLE has only counts, b (dead), o (alive), capital letters (states), $ (next row) and ! (end)";
                return Err(not_a_cell(line, rest, advice));
            }
        }
        Ok(1)
    }

    fn take_count(&mut self) -> Integer {
        std::mem::take(&mut self.count).max(1.into())
    }

    fn draw(&mut self, state: u8) -> Result<()> {
        let length = self.take_count();
        self.writer.run(state, &length)
    }

    /// The rows that are begun or passed.
    fn rows(&self) -> Integer {
        let (x, y) = self.writer.place();
        y + u32::from(x > 0)
    }

    /// Whether the header has promised more rows than have come.
    pub fn lacks_rows(&self, pattern: &PatternFile) -> bool {
        pattern.size.as_ref().is_some_and(|(_, height)| self.rows() < *height)
    }

    pub fn finish(self, pattern: &PatternFile) -> Result<Cells> {
        let (width, height) = pattern.size.clone().unwrap_or_default();
        let (x, y) = self.writer.place();
        let cut_short = |sign: &str| {
            let cause = format!("no '!' ends the pattern, and {sign}, so it seems to be cut short");
            Err(Error::pattern(format!("{cause}; get the whole file, or add the '!' if this is all of it")))
        };
        match (self.ended, self.last_symbol) {
            // Some programs count the empty rows at the bottom, and write the `!` in place of their `$`.
            (true, _) if self.count == 0 || y + &self.count == height => self.writer.finish(),
            (true, _) => Err(Error::pattern(format!(
                "the count {} before the '!' counts nothing; put back its letter, or remove it",
                self.count
            ))),
            (false, symbol) if self.count > 0 || (symbol == b'x' || symbol == b'y') => Err(Error::pattern(
                "the pattern ends in the middle of a run, so it is cut short; get the whole file",
            )),
            _ if height == 0 => cut_short("no header gives its height"),
            _ if self.lacks_rows(pattern) => {
                cut_short(&format!("it has {} of its {height} rows", self.rows()))
            }
            (false, b'b' | b'.') if x < width => cut_short("it stops at a dead cell within its last row"),
            _ => self.writer.finish(),
        }
    }
}

/// What a byte does in [`Runs::read_short_runs`]. Each mask is all ones or zero.
#[derive(Clone, Copy)]
struct Meaning {
    digit: u8,
    digit_mask: i8,
    live_mask: i8,
    rare: bool,
}

static MEANINGS: [Meaning; 256] = {
    let dead = Meaning { digit: 0, digit_mask: 0, live_mask: 0, rare: false };
    let mut meanings = [Meaning { rare: true, ..dead }; 256];
    meanings[b'b' as usize] = dead;
    meanings[b'o' as usize] = Meaning { live_mask: -1, ..dead };
    let mut digit = 0;
    while digit < 10 {
        meanings[(b'0' + digit) as usize] = Meaning { digit, digit_mask: -1, ..dead };
        digit += 1;
    }
    meanings
};
