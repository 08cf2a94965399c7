//! Counting a neighbourhood for each cell of a window, by a [`Plan`].
//!
//! The window is taken as one long row, in which a direction is a distance. Sums wrap, and so do their
//! differences, so a lane need only be wide enough for the counts themselves.

use std::cell::RefCell;

use super::bytes::{CHUNK, chunk, chunk_mut};
use super::taps::{MOST_SUMS, Plan};

/// An unsigned integer whose arithmetic wraps.
pub(super) trait Lane: Copy + Default + Ord + From<u8> + 'static {
    fn wrapped(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// This thread's buffers.
    fn buffers() -> &'static std::thread::LocalKey<RefCell<[Vec<Self>; 3]>>;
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

            fn buffers() -> &'static std::thread::LocalKey<RefCell<[Vec<Self>; 3]>> {
                thread_local!(static BUFFERS: RefCell<[Vec<$lane>; 3]> = RefCell::default());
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
        [sums, spare]: [&'a mut Vec<T>; 2],
    ) -> Self {
        // Zeros come first, for the sums and the taps that reach back past the window.
        let start = (2 * MOST_SUMS * (stride + 1)).next_multiple_of(CHUNK).max(CHUNK * 4);
        let window = start..start + cells.len() / CHUNK * CHUNK;
        for buffer in [&mut *sums, &mut *spare] {
            buffer.resize(buffer.len().max(window.end + 2 * CHUNK), T::default());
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
                add_taps(sums, &[0, 1, 2, 3].map(|back| start - back * distance), &mut spare[window.clone()]);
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

    /// Writes the counts of whole chunks of cells, from so far after the first.
    #[inline(always)]
    pub fn count(&self, place: usize, counts: &mut [T]) {
        let sums = &self.sums[place..];
        add_taps(sums, &self.subtracted, counts);
        add_groups(sums, &self.added, counts, |counts, group| group.minus(counts), T::plus);
        for &(tap, factor) in &self.scaled {
            add_group::<T, 1>(sums, &[tap], counts, |counts, sums| counts.plus(sums.times(factor)));
        }
    }
}

#[inline(always)]
pub(super) fn add<T: Lane>(to: &mut [T; CHUNK], from: &[T; CHUNK]) {
    *to = std::array::from_fn(|x| to[x].plus(from[x]));
}

/// Writes whole chunks of the sum of copies of `from` that start at each of the `taps`.
#[inline(always)]
pub(super) fn add_taps<T: Lane>(from: &[T], taps: &[usize], to: &mut [T]) {
    add_groups(from, taps, to, |_, group| group, T::plus);
}

/// Taps are taken four at a time, which saves most of the loads and stores of `to`. `first` puts the
/// first group into it, which may be empty, and `later` the others.
#[inline(always)]
fn add_groups<T: Lane>(
    from: &[T],
    taps: &[usize],
    to: &mut [T],
    first: impl Fn(T, T) -> T,
    later: impl Fn(T, T) -> T,
) {
    let (opening, rest) =
        taps.split_at(if taps.len().is_multiple_of(4) { taps.len().min(4) } else { taps.len() % 4 });
    match opening.len() {
        0 => add_group::<T, 0>(from, opening, to, first),
        1 => add_group::<T, 1>(from, opening, to, first),
        2 => add_group::<T, 2>(from, opening, to, first),
        3 => add_group::<T, 3>(from, opening, to, first),
        _ => add_group::<T, 4>(from, opening, to, first),
    }
    for group in rest.chunks_exact(4) {
        add_group::<T, 4>(from, group, to, &later);
    }
}

#[inline(always)]
fn add_group<T: Lane, const TAPS: usize>(
    from: &[T],
    taps: &[usize],
    to: &mut [T],
    combine: impl Fn(T, T) -> T,
) {
    let to = to.as_chunks_mut::<CHUNK>().0;
    let mut copies: [&[[T; CHUNK]]; TAPS] = [&[]; TAPS];
    for index in 0..TAPS {
        copies[index] = &from[taps[index]..].as_chunks().0[..to.len()];
    }
    for place in 0..to.len() {
        let mut group = [T::default(); CHUNK];
        for copy in copies {
            add(&mut group, &copy[place]);
        }
        to[place] = std::array::from_fn(|x| combine(to[place][x], group[x]));
    }
}

/// So many lanes of a buffer, from the start of a cache line.
#[inline(always)]
pub(super) fn aligned<T: Lane>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    buffer.resize(buffer.len().max(length + CHUNK), T::default());
    let start = buffer.as_ptr().addr().wrapping_neg() % CHUNK / size_of::<T>();
    &mut buffer[start..][..length]
}
