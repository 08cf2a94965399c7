//! Laying cells down in reading order, a word at a time.

use lifework_kernel::word_of_bytes;

use crate::cells::{Cells, CellsBuilder};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// A pen that starts at (0, 0) and moves right as it draws.
pub(crate) struct RowWriter {
    builder: CellsBuilder,
    /// The place of the word being filled.
    x: Integer,
    y: Integer,
    word: u64,
    /// How many cells of the word are drawn: always fewer than 64.
    filled: u32,
}

impl RowWriter {
    pub fn new(limit: MemoryLimit) -> Self {
        Self { builder: CellsBuilder::new(limit), x: Integer::ZERO, y: Integer::ZERO, word: 0, filled: 0 }
    }

    /// Draws `count` cells, at most 64, from the least significant bit up. The other bits are zero.
    #[inline]
    pub fn draw(&mut self, cells: u64, count: u32) -> Result<()> {
        self.word |= cells << self.filled;
        if self.filled + count < 64 {
            self.filled += count;
            return Ok(());
        }
        let (rest, left_over) = (cells.unbounded_shr(64 - self.filled), self.filled + count - 64);
        self.filled = 64;
        self.flush()?;
        (self.word, self.filled) = (rest, left_over);
        Ok(())
    }

    /// Draws any number of like cells.
    pub fn run(&mut self, state: u8, length: &Integer) -> Result<()> {
        self.flush()?;
        if state != 0 {
            self.builder.add_run(&self.x, &self.y, length, state)?;
        }
        self.x += length;
        Ok(())
    }

    /// Draws a cell for each byte.
    #[inline]
    pub fn draw_bytes(&mut self, bytes: &[u8], is_alive: impl Fn(u8) -> bool) -> Result<()> {
        for chunk in bytes.chunks(64) {
            let mut flags = [0; 64];
            flags.iter_mut().zip(chunk).for_each(|(flag, &byte)| *flag = is_alive(byte).into());
            self.draw(word_of_bytes(&flags, 0), chunk.len() as u32)?;
        }
        Ok(())
    }

    /// Goes to the start of the row that is `rows` further down.
    pub fn down(&mut self, rows: impl Into<Integer>) -> Result<()> {
        self.flush()?;
        self.x = Integer::ZERO;
        self.y += rows;
        Ok(())
    }

    /// The column and the row of the next cell.
    pub fn place(&self) -> (Integer, Integer) {
        (&self.x + self.filled, self.y.clone())
    }

    fn flush(&mut self) -> Result<()> {
        self.builder.add_word(&self.x, &self.y, std::mem::take(&mut self.word))?;
        self.x += std::mem::take(&mut self.filled);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Cells> {
        self.flush()?;
        self.builder.finish()
    }
}
