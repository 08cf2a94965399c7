//! Counting a neighbourhood of any shape, in time that hardly depends on its size.
//!
//! A neighbourhood without runs of equal weights needs a tap for each of up to a million cells. But the
//! counts are a convolution, and so the inverse Fourier transform of a product of two transforms. These are
//! number-theoretic transforms, modulo a prime that is greater than any span of counts, so nothing is
//! rounded.

use std::sync::OnceLock;

use super::bytes::{ByteWindow, CHUNK, chunk, chunk_mut};

/// 15 * 2^27 + 1. Counts span at most 1001^2 cells, times a weight of 127, times a state's value of 15.
const PRIME: u32 = 2_013_265_921;
/// A number whose powers are all the numbers below the prime but 0.
const GENERATOR: u32 = 31;
/// Times the prime, this is 1 modulo 2^32.
const PRIME_INVERSE: u32 = 2_281_701_377;

/// A neighbourhood, to be counted by transforms.
pub(super) struct Transform {
    /// A square of weights, row by row.
    weights: Vec<i16>,
    /// The least count.
    least: i64,
    /// The transform of the weights in a square of each side that has been needed, by the side's logarithm.
    spectra: [OnceLock<Vec<u32>>; 13],
}

impl Transform {
    pub fn new(weights: Vec<i16>, least: i64) -> Self {
        Self { weights, least, spectra: Default::default() }
    }

    /// The side of a tile whose window nearly fills a square that can be transformed.
    pub fn tile_side(range: usize) -> usize {
        ((4 * range).next_power_of_two().max(4 * CHUNK) - 2 * range) / CHUNK * CHUNK
    }

    /// The wrapped counts of a window's cells, and their stride. `value` gives what a state counts for.
    #[inline(always)]
    pub fn count<'a>(
        &self,
        window: &ByteWindow,
        value: impl Fn(u8) -> i8,
        buffer: &'a mut Vec<u32>,
    ) -> (&'a [u32], usize) {
        let [width, height] = window.size.map(|length| length + self.weights.len().isqrt() - 1);
        let mut square = Square::blank(width.max(height).next_power_of_two().max(CHUNK), buffer);
        for (row, cells) in square.rows().zip(window.cells.chunks(window.stride)).take(height) {
            for (number, &state) in row.iter_mut().zip(&cells[..width]) {
                *number = residue(value(state).into());
            }
        }
        square.transform();
        for (number, &factor) in square.numbers.iter_mut().zip(self.spectrum(square.side)) {
            *number = times(*number, factor);
        }
        square.transform_back();
        let least = self.least.rem_euclid(PRIME.into()) as u32;
        for number in &mut square.numbers[..window.size[1] * square.stride] {
            *number = minus(*number, least).wrapping_add(self.least as u32);
        }
        (square.numbers, square.stride)
    }

    /// The weights' transform as a factor for [`times`], divided by the area for the inverse transform.
    #[inline(always)]
    fn spectrum(&self, side: usize) -> &[u32] {
        let known = &self.spectra[side.ilog2() as usize];
        // A closure would be compiled without the caller's instruction set.
        if let Some(spectrum) = known.get() {
            return spectrum;
        }
        let mut spectrum = Vec::new();
        let mut square = Square::blank(side, &mut spectrum);
        let (stride, scale) = (square.stride, as_factor(as_factor(power((side * side) as u32, PRIME - 2))));
        for (y, row) in self.weights.chunks(self.weights.len().isqrt()).enumerate() {
            for (x, &weight) in row.iter().enumerate() {
                let [x, y] = [x, y].map(|line| line.wrapping_neg() & (side - 1));
                square.numbers[y * stride + x] = times(residue(weight.into()), scale);
            }
        }
        square.transform();
        known.get_or_init(|| spectrum)
    }
}

/// Numbers below the prime, in a square whose side is a power of two.
struct Square<'a> {
    numbers: &'a mut [u32],
    side: usize,
    /// With rows a power of two apart, a column would fall in one set of the cache.
    stride: usize,
}

impl<'a> Square<'a> {
    #[inline(always)]
    fn blank(side: usize, buffer: &'a mut Vec<u32>) -> Self {
        let stride = side + CHUNK / 4;
        buffer.clear();
        buffer.resize(side * stride + CHUNK, 0);
        Self { numbers: buffer, side, stride }
    }

    #[inline(always)]
    fn rows(&mut self) -> impl Iterator<Item = &mut [u32]> {
        self.numbers.chunks_exact_mut(self.stride)
    }

    /// The result is transposed and in bit-reversed order, which a product does not mind.
    #[inline(always)]
    fn transform(&mut self) {
        self.transform_columns::<false>();
        self.transpose();
        self.transform_columns::<false>();
    }

    #[inline(always)]
    fn transform_back(&mut self) {
        self.transform_columns::<true>();
        self.transpose();
        self.transform_columns::<true>();
    }

    /// A chunk of columns at a time, which stays in the cache, and makes each butterfly one of whole vectors.
    #[inline(always)]
    fn transform_columns<const IS_INVERSE: bool>(&mut self) {
        let (side, stride, turn) = (self.side, self.stride, (PRIME - 1) / self.side as u32);
        let root = as_factor(power(GENERATOR, if IS_INVERSE { PRIME - 1 - turn } else { turn }));
        let twiddles = std::iter::successors(Some(as_factor(1)), |&twiddle| Some(times(twiddle, root)));
        let twiddles = Vec::from_iter(twiddles.take(side / 2));
        for x in (0..side).step_by(CHUNK) {
            for stage in 0..side.ilog2() {
                let level = if IS_INVERSE { stage } else { side.ilog2() - 1 - stage };
                for pair in 0..side / 2 {
                    let within = pair & ((1 << level) - 1);
                    let twiddle = twiddles[within << (side.ilog2() - 1 - level)];
                    let (upper, lower) =
                        self.numbers[(2 * pair - within) * stride + x..].split_at_mut(stride << level);
                    for (upper, lower) in chunk_mut(upper, 0).iter_mut().zip(chunk_mut(lower, 0)) {
                        let other = if IS_INVERSE { times(*lower, twiddle) } else { *lower };
                        let difference = minus(*upper, other);
                        *upper = plus(*upper, other);
                        *lower = if IS_INVERSE { difference } else { times(difference, twiddle) };
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        let stride = self.stride;
        for top in (0..self.side).step_by(CHUNK) {
            for left in (0..=top).step_by(CHUNK) {
                let corners = [top * stride + left, left * stride + top];
                let blocks: [[[u32; CHUNK]; CHUNK]; 2] =
                    corners.map(|corner| std::array::from_fn(|y| *chunk(self.numbers, corner + y * stride)));
                for (corner, block) in corners.into_iter().rev().zip(&blocks) {
                    for (y, start) in (corner..).step_by(stride).take(CHUNK).enumerate() {
                        *chunk_mut(self.numbers, start) = std::array::from_fn(|x| block[x][y]);
                    }
                }
            }
        }
    }
}

/// A number that is less than the prime away from 0, modulo the prime.
#[inline(always)]
fn residue(number: i32) -> u32 {
    (number as u32).min((number as u32).wrapping_add(PRIME))
}

#[inline(always)]
fn plus(one: u32, other: u32) -> u32 {
    let sum = one.wrapping_add(other);
    sum.min(sum.wrapping_sub(PRIME))
}

#[inline(always)]
fn minus(one: u32, other: u32) -> u32 {
    residue(one.wrapping_sub(other) as i32)
}

/// Montgomery's product, with a number that has been through [`as_factor`].
#[inline(always)]
fn times(number: u32, factor: u32) -> u32 {
    let high = |one: u32, other: u32| (u64::from(one).wrapping_mul(other.into()) >> 32) as u32;
    minus(high(number, factor), high(number.wrapping_mul(factor.wrapping_mul(PRIME_INVERSE)), PRIME))
}

fn as_factor(number: u32) -> u32 {
    ((u64::from(number) << 32) % u64::from(PRIME)) as u32
}

fn power(base: u32, exponent: u32) -> u32 {
    (0..u32::BITS).rev().fold(1, |power, bit| {
        times(times(power, as_factor(power)), as_factor(if exponent >> bit & 1 == 1 { base } else { 1 }))
    })
}
