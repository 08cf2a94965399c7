//! Words and rows of words as sets of bits. The least significant bit is the leftmost cell.

use std::ops::Range;

/// The places of a word's ones, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize % 64);
        word &= word.wrapping_sub(1);
        place
    })
}

/// A word with ones in these places.
#[inline(always)]
pub const fn bits(places: Range<usize>) -> u64 {
    ((1u128 << places.end) - (1u128 << places.start)) as u64
}

/// The 64 cells of `row` from `x` rightwards, dead past its end.
#[inline(always)]
pub fn word_at(row: &[u64], x: usize) -> u64 {
    match row.get(x / 64..) {
        Some(&[first, second, ..]) => first >> (x % 64) | second << 1 << (63 - x % 64),
        Some(&[last]) => last >> (x % 64),
        _ => 0,
    }
}

/// Brings to life the cells of `word` from `x` rightwards, dropping any past the end of `row`.
#[inline(always)]
pub fn add_word(row: &mut [u64], x: usize, word: u64) {
    if let Some([first, rest @ ..]) = row.get_mut(x / 64..) {
        *first |= word << (x % 64);
        if let [second, ..] = rest {
            *second |= word >> 1 >> (63 - x % 64);
        }
    }
}
