//! Counting a neighbourhood for each cell of a window, by a [`Plan`].
//!
//! The window is taken as one long row, in which a direction is a distance. Sums wrap, and so do their
//! differences, so a lane need only be wide enough for the counts themselves.

use std::cell::RefCell;
use std::ops::Range;

use super::bytes::{CHUNK, chunk, chunk_mut};
use super::taps::{MOST_SUMS, Plan};

/// An unsigned integer whose arithmetic wraps.
pub(super) trait Lane: Copy + Default + Ord + From<u8> + 'static {
    fn wrapped(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// This thread's two buffers.
    fn buffers() -> &'static std::thread::LocalKey<RefCell<[Vec<Self>; 2]>>;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn wrapped(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            fn buffers() -> &'static std::thread::LocalKey<RefCell<[Vec<Self>; 2]>> {
                thread_local!(static BUFFERS: RefCell<[Vec<$lane>; 2]> = RefCell::default());
                &BUFFERS
            }
        }
    )*};
}
lanes!(u8, u16, u32);

/// The running sums of a window, and where the taps lie in them.
pub(super) struct Convolution<'a, T> {
    sums: &'a [T],
    added: Vec<usize>,
    subtracted: Vec<usize>,
    scaled: Vec<(usize, T)>,
}

impl<'a, T: Lane> Convolution<'a, T> {
    /// `values` gives what each of a chunk of `cells` counts for. The first cell that is counted around
    /// is at `first`.
    #[inline(always)]
    pub fn new(
        plan: &Plan,
        (cells, stride, first): (&[u8], usize, usize),
        values: impl Fn(&[u8; CHUNK]) -> [T; CHUNK],
        [sums, spare]: &'a mut [Vec<T>; 2],
    ) -> Self {
        // Zeros come first, for the sums and the taps that reach back past the window.
        let start = (2 * MOST_SUMS * (stride + 1)).next_multiple_of(CHUNK).max(CHUNK * 4);
        let window = start..start + cells.len() / CHUNK * CHUNK;
        for buffer in [&mut *sums, &mut *spare] {
            buffer.resize(buffer.len().max(window.end + CHUNK), T::default());
            buffer[..start].fill(T::default());
        }
        for (sums, cells) in sums[window.clone()].as_chunks_mut().0.iter_mut().zip(cells.as_chunks().0) {
            *sums = values(cells);
        }
        let distance = |(across, down): (i32, i32)| down as isize * stride as isize + across as isize;
        for &direction in &plan.sums {
            // A sum over a distance shorter than a chunk cannot be taken a chunk at a time. But it is
            // the sum, over four times the distance, of runs of four.
            let mut distance = distance(direction) as usize;
            while distance < CHUNK {
                add_runs(sums, spare, window.clone(), distance);
                std::mem::swap(sums, spare);
                distance *= 4;
            }
            for place in window.clone().step_by(CHUNK) {
                let behind = *chunk(sums, place - distance);
                add(chunk_mut(sums, place), &behind);
            }
        }
        let mut convolution = Self { sums, added: Vec::new(), subtracted: Vec::new(), scaled: Vec::new() };
        for &(offset, factor) in &plan.taps {
            let place = (start + first).wrapping_add_signed(distance(offset));
            match factor {
                1 => convolution.added.push(place),
                -1 => convolution.subtracted.push(place),
                _ => convolution.scaled.push((place, T::wrapped(factor.into()))),
            }
        }
        convolution
    }

    /// The counts of a chunk of cells, from so far after the first.
    #[inline(always)]
    pub fn counts(&self, place: usize) -> [T; CHUNK] {
        let (mut counts, sums) = ([T::default(); CHUNK], &self.sums[place..]);
        for &tap in &self.added {
            add(&mut counts, chunk(sums, tap));
        }
        for &tap in &self.subtracted {
            let sums = chunk(sums, tap);
            counts = std::array::from_fn(|x| counts[x].minus(sums[x]));
        }
        for &(tap, factor) in &self.scaled {
            let sums = chunk(sums, tap);
            counts = std::array::from_fn(|x| counts[x].plus(sums[x].times(factor)));
        }
        counts
    }
}

#[inline(always)]
fn add<T: Lane>(to: &mut [T; CHUNK], from: &[T; CHUNK]) {
    *to = std::array::from_fn(|x| to[x].plus(from[x]));
}

/// Each value plus the three before it, so far apart.
#[inline(always)]
fn add_runs<T: Lane>(from: &[T], to: &mut [T], window: Range<usize>, distance: usize) {
    for place in window.step_by(CHUNK) {
        let mut run = *chunk(from, place);
        for back in 1..4 {
            add(&mut run, chunk(from, place - back * distance));
        }
        *chunk_mut(to, place) = run;
    }
}
