//! Digests that tell one run from another, and a sound file from a damaged one.
//!
//! The method is a promise, since old checkpoints must open: docs/formats.md gives it, and a
//! test pins it. It guards against accidents, and not against forgery.

use std::iter::successors;

use crate::Integer;
use crate::cells::{BLOCK_SIDE, Block, Cells};

const PRIME: u64 = (1 << 61) - 1;
/// `ACROSS` and `DOWN` are primitive roots, so their powers repeat as seldom as any can.
const ACROSS: u64 = 0x043f_6a88_85a3_08de;
const DOWN: u64 = 0x1319_8a2e_0370_734a;

/// The sum of the state times `ACROSS`^x `DOWN`^y over the live cells, modulo `PRIME`.
///
/// Moving a square multiplies its sum by a constant. So a shared square is summed once, and the
/// result does not depend on how the tree divides the cells.
pub(crate) fn of_cells(cells: &Cells) -> u64 {
    let (_, level, x, y) = cells.parts();
    let squarings = |base| successors(Some(base), |&power| Some(times(power, power))).take(level as usize);
    let halves: Vec<(u64, u64)> = squarings(ACROSS).zip(squarings(DOWN)).collect();
    let byte_sums = byte_sums();
    let sum = cells.fold(
        |planes| {
            planes.iter().rev().fold(0, |higher, plane| (of_block(plane, &byte_sums) + 2 * higher) % PRIME)
        },
        |level, [nw, ne, sw, se]| {
            let (across, down) = halves[level as usize - 1];
            let side_by_side = |west, east| (west + times(east, across)) % PRIME;
            (side_by_side(nw, ne) + times(side_by_side(sw, se), down)) % PRIME
        },
    );
    times(sum, times(power(ACROSS, x), power(DOWN, y)))
}

/// Extends a digest by some text.
pub(super) fn with_text(digest: u64, text: &str) -> u64 {
    text.bytes().fold(digest, |digest, byte| times(digest + u64::from(byte), ACROSS))
}

/// For each byte of a row, the sum for each of its values.
type ByteSums = [[u64; 256]; BLOCK_SIDE / 8];

fn byte_sums() -> ByteSums {
    let (mut table, mut term) = ([[0; 256]; _], 1);
    for sums in &mut table {
        for bit in 0..8 {
            for lower in 0..1 << bit {
                sums[1 << bit | lower] = (sums[lower] + term) % PRIME;
            }
            term = times(term, ACROSS);
        }
    }
    table
}

fn of_block(block: &Block, byte_sums: &ByteSums) -> u64 {
    block.iter().rev().fold(0, |below, row| {
        // Eight terms below 2^61 cannot overflow.
        let sum: u64 =
            row.to_le_bytes().iter().zip(byte_sums).map(|(&byte, sums)| sums[usize::from(byte)]).sum();
        (sum % PRIME + times(below, DOWN)) % PRIME
    })
}

/// The product of two factors below 2^62, modulo `PRIME`.
fn times(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    ((product >> 61) as u64 + (product as u64 & PRIME)) % PRIME
}

fn power(base: u64, exponent: &Integer) -> u64 {
    let exponent = exponent.modulo(PRIME - 1);
    let factor = |bit: u32| if exponent >> bit & 1 == 1 { base } else { 1 };
    (0..61).rev().fold(1, |power, bit| times(times(power, power), factor(bit)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn it_is_the_plain_sum_however_the_tree_lies(
            list in prop::collection::btree_set((-150..150i64, -150..150i64), 0..300),
            (dx, dy) in (-99..99i64, -99..99i64),
        ) {
            let term = |&(x, y): &(i64, i64)| times(power(ACROSS, &x.into()), power(DOWN, &y.into()));
            let shifted: Cells = list.iter().map(|(x, y)| (x - dx, y - dy)).collect();
            let sum = list.iter().fold(0, |sum, cell| (sum + term(cell)) % PRIME);
            prop_assert_eq!(of_cells(&shifted.translated(&dx.into(), &dy.into())), sum);
        }
    }
}
