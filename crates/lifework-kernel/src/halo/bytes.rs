//! Tiles with a byte for each cell, which are advanced a generation at a time.

use std::cell::RefCell;

use super::{Area, Geometry, Piece, Plane, TileRule, Visit};
use crate::isa::{InstructionSet, Isa, with_isa};
use crate::{bytes_of_word, word_of_bytes};

/// Rows are handled in pieces of this many cells, so every buffer has as many to spare at its end.
pub(super) const CHUNK: usize = 64;

/// Some cells with a range's depth of their neighbours around them.
pub struct ByteWindow<'a> {
    /// Row by row, from the halo's corner.
    pub cells: &'a [u8],
    /// The distance between rows.
    pub stride: usize,
    /// The width and height within the halo.
    pub size: [usize; 2],
    /// As in a [`Visit`].
    pub turn: usize,
    /// As in a [`Visit`].
    pub parity: usize,
}

/// A rule on bytes.
pub trait ByteRule: Send + Sync {
    /// The cells along a tile's side, the range, and the [cost](Geometry::cost).
    fn measures(&self) -> (usize, usize, usize);

    /// Writes the next states of the cells within the halo, in rows that are `stride` apart.
    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize);
}

/// Tiles under a [`ByteRule`].
pub struct ByteTiles {
    rule: Box<dyn ByteRule>,
    set: InstructionSet,
    side: usize,
    range: usize,
    planes: usize,
}

thread_local! {
    /// The window, the next states, and whether each column has changed.
    static SCRATCH: RefCell<[Vec<u8>; 3]> = RefCell::default();
}

impl ByteTiles {
    /// The rule has this many states, and its tiles' side is a multiple of 64.
    pub fn new(set: InstructionSet, rule: Box<dyn ByteRule>, states: usize) -> Self {
        let (side, range, _) = rule.measures();
        Self { rule, set, side, range, planes: states.next_power_of_two().ilog2() as usize }
    }

    #[inline(always)]
    fn advance(
        &self,
        visit: &Visit<u8>,
        tile: &mut [u8],
        [window, next, columns]: &mut [Vec<u8>; 3],
    ) -> Option<Area> {
        let ([left, top], [width, height]) =
            (visit.part.clone().map(|lines| lines.start), visit.part.clone().map(|lines| lines.len()));
        let (stride, padded) = (width + 2 * self.range, width.next_multiple_of(CHUNK));
        window.clear();
        window.resize(stride * (height + 2 * self.range) + 2 * CHUNK, 0);
        for &(Piece { from, to, size }, source) in visit.sources {
            for y in 0..size[1] {
                let (from, to) = ((from[1] + y) * self.side + from[0], (to[1] + y) * stride + to[0]);
                add_row(&source[from..], &mut window[to..], size[0]);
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

        columns.clear();
        columns.resize(padded, 0);
        let (mut first, mut end) = (usize::MAX, 0);
        for (y, row) in (top..).zip(next.chunks_exact(padded).take(height)) {
            if keep_row(row, &mut tile[y * self.side + left..], width, columns) {
                (first, end) = (first.min(y), y + 1);
            }
        }
        let has_changed = |column: &u8| *column != 0;
        let (before, last) = (columns.iter().position(has_changed)?, columns.iter().rposition(has_changed)?);
        Some([left + before..left + last + 1, first..end])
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

/// Copies some cells to where there are none. Whole chunks are quicker than a call for each short row.
#[inline(always)]
fn add_row(from: &[u8], to: &mut [u8], length: usize) {
    for start in (0..length).step_by(CHUNK) {
        let (from, wanted, to) = (chunk(from, start), first_bytes(length - start), chunk_mut(to, start));
        *to = std::array::from_fn(|x| to[x] | from[x] & wanted[x]);
    }
}

/// Copies some cells over others, marks the columns that this changes, and says whether there are any.
#[inline(always)]
fn keep_row(from: &[u8], to: &mut [u8], length: usize, columns: &mut [u8]) -> bool {
    let mut has_changed = false;
    for start in (0..length).step_by(CHUNK) {
        let (from, wanted, to) = (chunk(from, start), first_bytes(length - start), chunk_mut(to, start));
        let changes: [u8; CHUNK] = std::array::from_fn(|x| (to[x] ^ from[x]) & wanted[x]);
        *to = std::array::from_fn(|x| to[x] ^ changes[x]);
        let columns = chunk_mut(columns, start);
        *columns = std::array::from_fn(|x| columns[x] | changes[x]);
        has_changed |= is_any(&changes);
    }
    has_changed
}

#[inline(always)]
fn is_any(cells: &[u8]) -> bool {
    cells.iter().fold(0, |all, cell| all | cell) != 0
}

impl TileRule for ByteTiles {
    type Unit = u8;

    fn geometry(&self) -> Geometry {
        let (side, range, cost) = self.rule.measures();
        // Besides the window, a rule may have two buffers of 32-bit sums.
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
