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

/// A byte for each bit of a word, which is 0 or 1.
#[inline(always)]
pub fn bytes_of_word(word: u64) -> [u8; 64] {
    let mut bytes = [0; 64];
    for (eight, bits) in bytes.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
        // Each byte keeps its own bit of a copy, and the sum carries that to the byte's top.
        let own = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
        *eight = ((own + 0x7f * LOW_BITS) >> 7 & LOW_BITS).to_le_bytes();
    }
    bytes
}

/// One bit of each of some bytes, as a word.
#[inline(always)]
pub fn word_of_bytes(bytes: &[u8; 64], bit: usize) -> u64 {
    /// Multiplying by this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut word = [0; 8];
    for (bits, eight) in word.iter_mut().zip(bytes.as_chunks().0) {
        *bits = ((u64::from_le_bytes(*eight) >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56) as u8;
    }
    u64::from_le_bytes(word)
}

const LOW_BITS: u64 = u64::MAX / 0xff;
