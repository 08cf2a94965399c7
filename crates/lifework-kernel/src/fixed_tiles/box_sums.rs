//! Counting a full square of cells, which is the usual neighbourhood, a few rows at a time.
//!
//! Each column's sum is carried from row to row. A run of those is then put together from runs of 1, 4, 16
//! and so on, by the digits of its length in base 4. Unlike a plan's running sums, this stays in the first
//! cache.

use super::bytes::{ByteWindow, CHUNK, chunk, chunk_mut};
use super::convolution::{Lane, add, add_taps, aligned};

/// The running sums of a window's columns, and room for runs of them.
pub(super) struct BoxSums<'a, T> {
    window: &'a ByteWindow<'a>,
    side: usize,
    /// The distance between rows of counts.
    pub stride: usize,
    columns: &'a mut [T],
    /// The runs of each length, one `level_length` after the last.
    runs: &'a mut [T],
    level_length: usize,
    taps: Vec<usize>,
}

impl<'a, T: Lane> BoxSums<'a, T> {
    /// Sums that count the cells in state 1, in strips of at most so many `rows`.
    #[inline(always)]
    pub fn new(window: &'a ByteWindow, range: usize, rows: usize, buffer: &'a mut Vec<T>) -> Self {
        let (side, stride) = (2 * range + 1, window.stride.next_multiple_of(CHUNK));
        let (levels, level_length) = (1 + side.ilog(4) as usize, (rows + 1) * stride);
        let (columns, runs) = aligned(buffer, stride + levels * level_length).split_at_mut(stride);
        for x in (0..stride).step_by(CHUNK) {
            let mut sums = [T::default(); CHUNK];
            for y in 0..side - 1 {
                add(&mut sums, &alive(window, x, y));
            }
            *chunk_mut(columns, x) = sums;
        }
        let (mut taps, mut covered) = (Vec::with_capacity(3 * levels), 0);
        for level in (0..levels).rev() {
            while covered + (1 << (2 * level)) <= side {
                taps.push(level * level_length + covered);
                covered += 1 << (2 * level);
            }
        }
        Self { window, side, stride, columns, runs, level_length, taps }
    }

    /// Writes the counts of whole rows, from the one after the last strip's.
    #[inline(always)]
    pub fn count(&mut self, top: usize, counts: &mut [T]) {
        let Self { window, side, stride, level_length, .. } = *self;
        for x in (0..stride).step_by(CHUNK) {
            let mut sums = *chunk(self.columns, x);
            for row in 0..counts.len() / stride {
                add(&mut sums, &alive(window, x, top + row + side - 1));
                *chunk_mut(self.runs, row * stride + x) = sums;
                let leaving: [T; CHUNK] = alive(window, x, top + row);
                sums = std::array::from_fn(|x| sums[x].minus(leaving[x]));
            }
            *chunk_mut(self.columns, x) = sums;
        }
        for level in 0..side.ilog(4) as usize {
            let (shorter, longer) = self.runs[level * level_length..].split_at_mut(level_length);
            add_taps(shorter, &[0, 1, 2, 3].map(|run| run << (2 * level)), &mut longer[..counts.len()]);
        }
        add_taps(self.runs, &self.taps, counts);
    }
}

#[inline(always)]
fn alive<T: Lane>(window: &ByteWindow, x: usize, y: usize) -> [T; CHUNK] {
    let cells = chunk(window.cells, y * window.stride + x);
    std::array::from_fn(|x| u8::from(cells[x] == 1).into())
}
