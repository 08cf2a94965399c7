//! Writing everything about a world, in whichever of RLE and macrocell suits its cells.

use std::io::Write;

use super::{macrocell, rle};
use crate::cells::Cells;
use crate::format::{Format, Snapshot};
use crate::{ErrorKind, Result};

/// Golly reads RLE only within this distance of the origin.
const RLE_REACH: i64 = 1_000_000_000;
/// A block with fewer cells than this has few nodes.
const CROWDED_BLOCK: u64 = 64;

impl Snapshot<'_> {
    /// Uses the `preferred` one of the two formats unless it would be out of all proportion.
    pub fn write_whole(&self, preferred: Option<Format>, out: &mut dyn Write) -> Result<()> {
        let suits_rle = suits_rle(self.cells);
        let is_rle_wanted = match preferred {
            Some(Format::Rle) => true,
            Some(Format::Macrocell) => false,
            _ => is_large_soup(self.cells),
        };
        if suits_rle && is_rle_wanted {
            return rle::write(self, "", out);
        }
        match macrocell::write(self, "", out) {
            Err(error) if suits_rle && error.kind() == ErrorKind::OutOfMemory => rle::write(self, "", out),
            outcome => outcome,
        }
    }
}

/// RLE spells out every copy of a shared block, and reads back as that many blocks.
fn suits_rle(cells: &Cells) -> bool {
    let is_near = cells.bounds().is_none_or(|bounds| {
        let edges = [bounds.x().clone(), bounds.y().clone(), bounds.right(), bounds.bottom()];
        edges.iter().all(|edge| *edge > -RLE_REACH && *edge < RLE_REACH)
    });
    is_near && !cells.is_repetitive()
}

/// Whether the cells are so many and so varied that macrocell's table of nodes takes tens of megabytes or
/// more.
fn is_large_soup(cells: &Cells) -> bool {
    !cells.is_small() && cells.population() >= cells.block_count().saturating_mul(CROWDED_BLOCK)
}
