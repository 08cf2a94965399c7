//! What the writers of patterns are given, and what they share.

use std::io::{self, Write};

use bytesize::ByteSize;

use crate::cells::{BLOCK_SIDE, Cells, Viewport};
use crate::format::{Comments, Format};
use crate::platform::MemoryLimit;
use crate::{Error, Grid, Integer, Rect, Result, Rule};

/// Output that is sure to be longer than this is taken for a mistake.
pub(crate) const MOST_BYTES: u64 = 128 << 30;
/// How many cells of a picture are held at once.
const BAND_CELLS: u64 = 1 << 26;
/// What each block in a row of them costs while its cells are listed.
const LISTED_BLOCK_BYTES: u128 = 64;

/// One generation, with its cells.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub cells: &'a Cells,
    pub rule: &'a Rule,
    pub grid: &'a Grid,
    pub generation: &'a Integer,
    pub comments: &'a Comments,
    pub limit: MemoryLimit,
    /// Whether what is written has to be read back the same with no rule folder and no option.
    pub stands_alone: bool,
}

impl Snapshot<'_> {
    /// The text of the rule's file, if that has to go with the cells.
    pub(crate) fn rule_file(&self) -> Option<&str> {
        let file = self.rule.file()?;
        (self.stands_alone || file.travels_with_pattern).then_some(file.text.as_str())
    }

    /// What a picture shows: a bounded grid, or else the live cells. The empty plane is one dead
    /// cell, since an empty file would not read back.
    pub(crate) fn frame(&self, format: Format, cells_a_byte: u64) -> Result<Frame<'_>> {
        let bounds = self.cells.bounds().or(Some(Rect::new(0, 0, 1, 1)));
        let rect = self.grid.frame(bounds).expect("there are bounds");
        let fits = rect.width() * rect.height() <= MOST_BYTES * cells_a_byte;
        match rect.width().to_u64().zip(rect.height().to_u64()) {
            Some((width, height)) if fits => Ok(Frame { cells: self.cells, rect, width, height }),
            _ => Err(too_large(format!("{}x{} cells", rect.width(), rect.height()), format)),
        }
    }

    /// Refuses a format that lists the live cells, each in about `bytes_a_cell`, if there are too many.
    pub(crate) fn check_population(&self, format: Format, bytes_a_cell: u64) -> Result<()> {
        let population = self.cells.population();
        if population > MOST_BYTES / bytes_a_cell {
            return Err(too_large(format!("{population} live cells"), format));
        }
        // Listing them holds a whole row of blocks, which sharing can make far longer than memory.
        let fits = |blocks: u64| self.limit.allows(u128::from(blocks) * LISTED_BLOCK_BYTES);
        let widest = |_, [nw, ne, sw, se]: [u64; 4]| nw.saturating_add(ne).max(sw.saturating_add(se));
        if fits(self.cells.block_count()) || fits(self.cells.fold(|_| 1, widest)) {
            return Ok(());
        }
        Err(self.limit.exceeded(format_args!("unlike mc (macrocell), writing this as {format}")))
    }
}

fn too_large(cells: String, format: Format) -> Error {
    let most = ByteSize(MOST_BYTES);
    Error::unsupported(format!(
        "{cells} would take more than {most} as {format}; use the format mc (macrocell) or summary"
    ))
}

/// A rectangle of cells that is small enough to draw.
pub(crate) struct Frame<'a> {
    cells: &'a Cells,
    rect: Rect,
    pub width: u64,
    pub height: u64,
}

impl Frame<'_> {
    /// Calls `visit` with the states of all cells in reading order, some at a time.
    pub fn for_each_state_band(&self, mut visit: impl FnMut(Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        self.bands(BAND_CELLS / 8).try_for_each(|(x, y, size, _)| {
            let mut viewport = Viewport::of_states(&x, &y, size, 0);
            viewport.add_cells(self.cells);
            visit(viewport.into_states())
        })
    }

    /// The corner and size of each piece of at most so many cells, and whether it reaches the right side.
    fn bands(&self, cells: u64) -> impl Iterator<Item = (Integer, Integer, (usize, usize), bool)> {
        let rows = (cells / self.width).clamp(1, BLOCK_SIDE as u64);
        (0..self.height).step_by(rows as usize).flat_map(move |top| {
            (0..self.width).step_by(cells as usize).map(move |left| {
                let (width, height) = (cells.min(self.width - left), rows.min(self.height - top));
                let size = (width as usize, height as usize);
                (self.rect.x() + left, self.rect.y() + top, size, left + width == self.width)
            })
        })
    }

    /// Calls `visit(words, cells, ends_row)` for each row, or each piece of a very long one.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(&[u64], usize, bool) -> io::Result<()>,
    ) -> io::Result<()> {
        for (x, y, (width, height), ends_row) in self.bands(BAND_CELLS) {
            let band = self.cells.window(&x, &y, width, height);
            (0..height).try_for_each(|y| visit(band.row(y), width, ends_row))?;
        }
        Ok(())
    }

    /// Writes a byte for each cell and a line for each row.
    pub fn draw(&self, [dead, alive]: [u8; 2], gap: &str, out: &mut dyn Write) -> Result<()> {
        let spelling: [[u8; 8]; 256] = std::array::from_fn(|byte| {
            std::array::from_fn(|bit| if byte >> bit & 1 == 1 { alive } else { dead })
        });
        out.write_all(gap.as_bytes())?;
        let mut piece = [[[0; 8]; 8]; 64];
        Ok(self.for_each_row(|words, mut cells, ends_row| {
            for words in words.chunks(piece.len()) {
                for (letters, word) in piece.iter_mut().zip(words) {
                    *letters = word.to_le_bytes().map(|byte| spelling[usize::from(byte)]);
                }
                let count = cells.min(64 * words.len());
                out.write_all(&piece.as_flattened().as_flattened()[..count])?;
                cells -= count;
            }
            out.write_all(if ends_row { b"\n" } else { b"" })
        })?)
    }
}
