//! Picking the clusters out of a patch that is asleep.

use crate::{Bitmap, word_at};

/// The column of a word at which a cluster's first cell is put.
const SEED_COLUMN: usize = 31;
/// The rows that a cluster is grown in, with two dead ones above and four below.
const ROWS: usize = 32 + 6;
const SIDES: u64 = 0b11 | 0b11 << 62;

/// The cells of a patch that is asleep, and every cell that is ever alive there, with a dead margin.
pub(super) struct Ash {
    pub cells: Bitmap,
    pub envelope: Bitmap,
}

impl Ash {
    pub const MARGIN: usize = 32;
}

/// Gives `visit` the rows of each cluster, from the corner of its envelope. Fails at a very large one.
#[inline(always)]
pub(super) fn for_each_cluster(ash: &mut Ash, mut visit: impl FnMut(&[u64]) -> Option<()>) -> Option<()> {
    let Ash { cells, envelope } = ash;
    for top in Ash::MARGIN..envelope.height() - 2 {
        for word in 0..envelope.row(top).len() {
            while envelope.row(top)[word] != 0 {
                let left = 64 * word + envelope.row(top)[word].trailing_zeros() as usize - SEED_COLUMN;
                let mut rows = [0; ROWS];
                let height = grow(envelope, (left, top), &mut rows)?;
                let rows = &mut rows[2..2 + height];
                let columns = rows.iter().fold(0, |all, row| all | row);
                if columns & SIDES != 0 {
                    return None;
                }
                for (y, row) in (top..).zip(rows.iter_mut()) {
                    remove_word(envelope.row_mut(y), left, *row);
                    *row = (*row & word_at(cells.row(y), left)) >> columns.trailing_zeros();
                }
                visit(rows)?;
            }
        }
    }
    Some(())
}

/// Flood-fills the envelope from the first cell, across gaps of one cell. Returns the height.
#[inline(always)]
fn grow(envelope: &Bitmap, (left, top): (usize, usize), rows: &mut [u64; ROWS]) -> Option<usize> {
    let widened = |row: u64| row | row << 1 | row >> 1;
    rows[2] = 1 << SEED_COLUMN;
    let mut height = 1;
    loop {
        let (mut unreached, mut columns, mut gained, mut y) = (0, 0, 0, 0);
        while y < height + 2 {
            let cells = word_at(envelope.row(top + y), left);
            let near = rows.get(y..y + 5)?.iter().fold(0, |all, row| all | row);
            // Twice, so that a row spreads along itself as well.
            let reached = widened(widened(widened(widened(near)) & cells)) & cells;
            gained |= reached ^ std::mem::replace(&mut rows[y + 2], reached);
            (unreached, columns, y) = (unreached | cells ^ reached, columns | reached, y + 1);
            height = height.max(y * usize::from(reached != 0));
        }
        // Mostly nothing else is near the cluster's box, and one pass has shown it.
        if unreached & widened(widened(columns)) == 0 || gained == 0 {
            return Some(height);
        }
    }
}

#[inline(always)]
fn remove_word(row: &mut [u64], x: usize, word: u64) {
    row[x / 64] &= !(word << (x % 64));
    if let Some(second) = row.get_mut(x / 64 + 1) {
        *second &= !(word >> 1 >> (63 - x % 64));
    }
}
