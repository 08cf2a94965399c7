//! How the columns, or the rows, are cut into tiles. Lines count from the engine's origin.

use std::ops::Range;

use super::page::{HALO, TILE_SIDE};
use crate::bits;

const SIDE: i64 = TILE_SIDE as i64;

/// The columns, or the rows, of a world.
#[derive(Debug, Clone, Copy)]
pub enum Axis {
    /// There are tiles in both directions, without end.
    Endless,
    /// Tiles lie as on an endless axis, and all but this many lines are kept dead.
    Dead(i64),
    /// The last two tiles share what is left of this many lines, so neither is too thin for a window.
    Wrap(i64),
}

impl Axis {
    /// The tile before (-1) or after (1) another.
    #[inline]
    pub fn beside(self, tile: i64, step: i64) -> i64 {
        match self {
            Self::Wrap(lines) => (tile + step).rem_euclid(last_tile(lines) + 1),
            _ => tile + step,
        }
    }

    /// A tile's first line in phase 0.
    #[inline]
    fn start(self, tile: i64) -> i64 {
        match self {
            Self::Wrap(lines) if tile > last_tile(lines) => lines,
            Self::Wrap(lines) if tile == last_tile(lines) && tile > 0 => ((tile - 1) * SIDE + lines) / 2,
            _ => tile * SIDE,
        }
    }

    /// The number of lines in a tile.
    #[inline]
    pub fn size(self, tile: i64) -> usize {
        (self.start(tile + 1) - self.start(tile)) as usize
    }

    #[inline]
    fn wrapped(self, line: i64) -> i64 {
        if let Self::Wrap(lines) = self { line.rem_euclid(lines) } else { line }
    }

    /// The tile that holds a line, and which of its lines that is.
    #[inline]
    pub fn locate(self, line: i64, phase: usize) -> (i64, usize) {
        let line = self.wrapped(line - (phase * HALO) as i64);
        let tile = line.div_euclid(SIDE);
        let tile = tile + i64::from(line >= self.start(tile + 1));
        (tile, (line - self.start(tile)) as usize)
    }

    /// The tiles that hold some lines, each once.
    pub fn tiles_over(self, lines: Range<i64>, phase: usize) -> Vec<i64> {
        let (mut tiles, mut line) = (Vec::new(), lines.start);
        while line < lines.end {
            let (tile, offset) = self.locate(line, phase);
            if tiles.first() != Some(&tile) {
                tiles.push(tile);
            }
            line += (self.size(tile) - offset) as i64;
        }
        tiles
    }

    /// A tile's lines in unbroken stretches, two if it lies across a seam, each with its first line.
    #[inline]
    pub fn stretches(self, tile: i64, phase: usize) -> impl Iterator<Item = (i64, Range<usize>)> {
        let (start, size) = (self.wrapped(self.start(tile) + (phase * HALO) as i64), self.size(tile));
        let cut = if let Self::Wrap(lines) = self { size.min((lines - start) as usize) } else { size };
        [(start, 0..cut), (0, cut..size)].into_iter().filter(|(_, lines)| !lines.is_empty())
    }

    /// A bit for each line of a tile's window that is not past a dead edge.
    pub(super) fn inside(self, tile: i64, phase: usize) -> u64 {
        let Self::Dead(lines) = self else { return u64::MAX };
        let first = self.start(tile) - (phase * HALO) as i64;
        bits((-first).clamp(0, 64) as usize..(lines - first).clamp(0, 64) as usize)
    }

    /// Whether a tile's windows are like those on an endless axis.
    #[inline]
    pub fn is_plain(self, tile: i64) -> bool {
        match self {
            Self::Endless => true,
            Self::Dead(_) => self.inside(tile, 0) & self.inside(tile, 1) == u64::MAX,
            Self::Wrap(_) => self.size(tile) == TILE_SIDE && self.size(self.beside(tile, -1)) == TILE_SIDE,
        }
    }
}

fn last_tile(lines: i64) -> i64 {
    (lines - 1) / SIDE
}
