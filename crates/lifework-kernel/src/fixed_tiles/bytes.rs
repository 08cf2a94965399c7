//! Tiles with a byte for each cell, which are advanced a generation at a time.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Area, Geometry, Piece, Plane, TileRule, Visit};
use crate::isa::{InstructionSet, Isa, with_isa};
use crate::{bytes_of_word, word_of_bytes};

/// Rows are handled in pieces of this many cells, so every buffer has as many to spare at its end.
pub(super) const CHUNK: usize = 64;

/// Some cells with a range's depth of their neighbours around them.
pub struct ByteWindow<'a> {
    /// The states row by row, from the halo's corner.
    pub cells: &'a [u8],
    /// The distance between rows.
    pub stride: usize,
    /// The width and height within the halo.
    pub size: [usize; 2],
    /// Which of two rules that take turns is due.
    pub turn: usize,
    /// The sum of the first cell's column and row, modulo 2.
    pub parity: usize,
}

/// A rule on bytes.
pub trait ByteRule: Send + Sync {
    /// The cells along a tile's side, the range, and the [cost](Geometry::cost).
    fn measures(&self) -> (usize, usize, usize);

    /// Writes the next states of the cells within the halo, in rows that are `stride` apart.
    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize);

    /// Advances a square of 8x8 cells in reading order by up to two generations, after which only its middle
    /// 4x4 are right. The range is 1.
    fn advance_square(&self, cells: &mut [u8; 64], generations: usize) {
        // Each generation is written in its own place, and needs one line less along every side.
        for margin in 2 - generations..2 {
            let (before, size) = (*cells, [6 - 2 * margin; 2]);
            let window = ByteWindow { cells: &before[9 * margin..], stride: 8, size, turn: 0, parity: 0 };
            self.step(&window, &mut cells[9 * (margin + 1)..], 8);
        }
    }
}

/// Tiles under a [`ByteRule`].
pub struct ByteTiles {
    rule: Arc<dyn ByteRule>,
    set: InstructionSet,
    side: usize,
    range: usize,
    planes: usize,
}

thread_local! {
    /// The window, and the next states.
    static SCRATCH: RefCell<[Vec<u8>; 2]> = RefCell::default();
}

impl ByteTiles {
    /// Tiles for a rule with this many states, whose tiles' side is a multiple of 64.
    pub fn new(set: InstructionSet, rule: Arc<dyn ByteRule>, states: usize) -> Self {
        let (side, range, _) = rule.measures();
        Self { rule, set, side, range, planes: states.next_power_of_two().ilog2() as usize }
    }

    #[inline(always)]
    fn advance(&self, visit: &Visit<u8>, tile: &mut [u8], [window, next]: &mut [Vec<u8>; 2]) -> Option<Area> {
        let ([left, top], [width, height]) =
            (visit.part.clone().map(|lines| lines.start), visit.part.clone().map(|lines| lines.len()));
        let (stride, padded) = (width + 2 * self.range, width.next_multiple_of(CHUNK));
        window.clear();
        window.resize(stride * (height + 2 * self.range) + 2 * CHUNK, 0);
        for &(Piece { from, to, size }, source) in visit.sources {
            let (from, to) = (
                (&source[from[1] * self.side + from[0]..], self.side),
                (&mut window[to[1] * stride + to[0]..], stride),
            );
            match size[0] {
                1 => copy::<1>(from, to, size),
                2..4 => copy::<2>(from, to, size),
                4..16 => copy::<4>(from, to, size),
                16..CHUNK => copy::<16>(from, to, size),
                _ => copy::<CHUNK>(from, to, size),
            }
        }
        next.resize(next.len().max(padded * height), 0);
        let window = ByteWindow {
            cells: window,
            stride,
            size: [width, height],
            turn: visit.turn,
            parity: visit.parity,
        };
        self.rule.step(&window, next, padded);

        let mut changed = None::<Area>;
        for x in (0..width).step_by(CHUNK) {
            let (wanted, mut columns, mut rows) = (*first_bytes(width - x), [0; CHUNK], top + height..top);
            for y in 0..height {
                let (new, old) =
                    (chunk(next, y * padded + x), chunk_mut(tile, (top + y) * self.side + left + x));
                let changes: [u8; CHUNK] = std::array::from_fn(|x| (old[x] ^ new[x]) & wanted[x]);
                if is_any(&changes) {
                    *old = std::array::from_fn(|x| old[x] ^ changes[x]);
                    columns = std::array::from_fn(|x| columns[x] | changes[x]);
                    rows = rows.start.min(top + y)..top + y + 1;
                }
            }
            let columns = word_of_bytes(&columns.map(|changes| u8::from(changes != 0)), 0);
            if let Some(last) = columns.checked_ilog2() {
                let first = left + x + columns.trailing_zeros() as usize;
                let [all_columns, all_rows] = changed.get_or_insert([first..first, rows.clone()]);
                (all_columns.end, *all_rows) = (
                    left + x + last as usize + 1,
                    all_rows.start.min(rows.start)..all_rows.end.max(rows.end),
                );
            }
        }
        changed
    }
}

/// All ones in the first `count` bytes.
#[inline(always)]
fn first_bytes(count: usize) -> &'static [u8; CHUNK] {
    static ONES_AND_ZEROS: [[u8; CHUNK]; 2] = [[u8::MAX; CHUNK], [0; CHUNK]];
    chunk(ONES_AND_ZEROS.as_flattened(), CHUNK.saturating_sub(count))
}

#[inline(always)]
pub(super) fn chunk<T>(cells: &[T], start: usize) -> &[T; CHUNK] {
    cells[start..].first_chunk().expect("there is a spare chunk")
}

#[inline(always)]
pub(super) fn chunk_mut<T>(cells: &mut [T], start: usize) -> &mut [T; CHUNK] {
    cells[start..].first_chunk_mut().expect("there is a spare chunk")
}

/// Copies a rectangle between rows with these strides, in pieces of a fixed length of which the last may
/// overlap. That is quicker than a call for each short row.
#[inline(always)]
fn copy<const LENGTH: usize>(from: (&[u8], usize), to: (&mut [u8], usize), [width, height]: [usize; 2]) {
    for x in (0..width).step_by(LENGTH).map(|x| x.min(width - LENGTH)) {
        for y in 0..height {
            to.0[y * to.1 + x..][..LENGTH].copy_from_slice(&from.0[y * from.1 + x..][..LENGTH]);
        }
    }
}

#[inline(always)]
fn is_any(cells: &[u8]) -> bool {
    cells.iter().fold(0, |all, cell| all | cell) != 0
}

impl TileRule for ByteTiles {
    type Unit = u8;

    fn geometry(&self) -> Geometry {
        let (side, range, cost) = self.rule.measures();
        // Besides the window, a rule may have two buffers of 32-bit sums, or a transform and its factors.
        let scratch_bytes = 10 * (side + 2 * range).pow(2);
        Geometry { side, range, depth: 1, units: side * side + CHUNK, has_parts: true, cost, scratch_bytes }
    }

    fn step(&self, visit: &Visit<u8>, tile: &mut [u8]) -> Option<Area> {
        SCRATCH.with_borrow_mut(|scratch| {
            with_isa!(self.set, |isa| isa.run(
                #[inline(always)]
                || self.advance(visit, tile, scratch)
            ))
        })
    }

    fn measure(&self, tile: &[u8]) -> Option<(u64, Area)> {
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || {
                let (mut population, mut columns, mut rows) = (0, vec![0; self.side], None);
                for (y, row) in tile.chunks_exact(self.side).take(self.side).enumerate() {
                    if is_any(row) {
                        population += u64::from(row.iter().map(|&cell| u16::from(cell != 0)).sum::<u16>());
                        columns.iter_mut().zip(row).for_each(|(column, cell)| *column |= cell);
                        rows.get_or_insert(y..y).end = y + 1;
                    }
                }
                let is_live = |column: &u8| *column != 0;
                Some((
                    population,
                    [columns.iter().position(is_live)?..columns.iter().rposition(is_live)? + 1, rows?],
                ))
            }
        ))
    }

    fn is_empty(&self, tile: &[u8]) -> bool {
        !tile.as_chunks::<{ 4 * CHUNK }>().0.iter().any(|cells| is_any(cells))
    }

    fn state(&self, tile: &[u8], [x, y]: [usize; 2]) -> u8 {
        tile[y * self.side + x]
    }

    fn write(&self, planes: &[Plane], Piece { from, to, size }: Piece, tile: &mut [u8]) {
        for y in 0..size[1] {
            let mut states = [0; 64];
            for rows in planes.iter().rev() {
                let bits = bytes_of_word(rows[from[1] + y]);
                states = std::array::from_fn(|x| states[x] << 1 | bits[x]);
            }
            tile[(to[1] + y) * self.side + to[0]..][..size[0]].copy_from_slice(&states[from[0]..][..size[0]]);
        }
    }

    fn read(&self, tile: &[u8], [left, top]: [usize; 2]) -> Vec<Plane> {
        let row = |y: usize| chunk(tile, (top + y) * self.side + left);
        (0..self.planes).map(|plane| std::array::from_fn(|y| word_of_bytes(row(y), plane))).collect()
    }
}
