//! The smallest squares, which the vector kernel steps directly.

use super::table::{Entry, fold};
use crate::cells::Block;
use crate::kernel::{Isa, Schedule, Square, Vector, place_of_row};

pub(super) const LEAF_LEVEL: u32 = 5;
const SIDE: usize = 1 << LEAF_LEVEL;

/// 32 rows of 32 cells, least significant bit leftmost, in the order that [`place`] gives.
#[derive(Clone, Copy, Eq)]
#[repr(align(64))]
pub(super) struct Leaf([u32; SIDE]);

/// Ordered like the upper half of a [`Square`], so that four leaves make one with a few shuffles.
#[inline(always)]
const fn place<V: Vector>(row: usize) -> usize {
    let place = place_of_row::<V>(row);
    place / V::WORDS * (V::WORDS / 2) + place % V::WORDS
}

impl Leaf {
    pub fn population(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }
}

/// Unlike the derived comparison, this does not call a function.
impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }
}

impl Entry for Leaf {
    type Key = Self;

    const EMPTY: Self = Self([0; SIDE]);
    const MARK: u32 = 1 << 31;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(key: &Self) -> u64 {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let salt = |index: usize| fold(GOLDEN, GOLDEN.wrapping_mul(index as u64 + 1));
        let word = |index: usize| {
            (u64::from(key.0[2 * index]) | u64::from(key.0[2 * index + 1]) << 32) ^ salt(index)
        };
        let sum = (0..SIDE / 4)
            .fold(0, |sum: u64, pair| sum.wrapping_add(fold(word(2 * pair), word(2 * pair + 1))));
        fold(sum, GOLDEN)
    }
}

/// All that depends on the instruction set.
pub(super) trait LeafKernel: Send + Sync {
    /// For each four leaves, named by their numbers in `leaves`, their middle after `generations`.
    fn advance(&self, leaves: &[Leaf], fours: &[[u32; 4]], generations: u32, middles: &mut [Leaf]);

    /// Whether stepping leaves takes so much longer than looking them up that more threads help.
    fn is_slow(&self) -> bool;

    fn schedule(&mut self) -> &mut Schedule;

    /// The rows of a leaf from top to bottom.
    fn rows(&self, leaf: &Leaf) -> [u32; SIDE];

    fn quarters(&self, block: &Block) -> [Leaf; 4];
}

pub(super) struct Kernel<I> {
    pub isa: I,
    pub schedule: Schedule,
}

impl<I: Isa> LeafKernel for Kernel<I> {
    #[expect(clippy::identity_op, reason = "the macro counts from 0")]
    fn advance(&self, leaves: &[Leaf], fours: &[[u32; 4]], generations: u32, middles: &mut [Leaf]) {
        self.isa.run(#[inline(always)] || {
            for (four, middle) in fours.iter().zip(middles) {
                let leaf = |quarter: usize| &leaves[(four[quarter] & !Leaf::MARK) as usize];
                let mut square = joined::<I::Vector>([leaf(0), leaf(1), leaf(2), leaf(3)]);
                if generations > 0 {
                    square.advance(self.isa, &self.schedule, generations);
                }
                seq_macro::seq!(ROW in 0..32 {
                    middle.0[place::<I::Vector>(ROW)] = (square.0[place_of_row::<I::Vector>(ROW + 16)] >> 16) as u32;
                });
            }
        });
    }

    fn is_slow(&self) -> bool {
        let vectors = 512 / I::Vector::LANES;
        vectors * self.schedule.program(0).relative_cost() >= 4
    }

    fn schedule(&mut self) -> &mut Schedule {
        &mut self.schedule
    }

    fn rows(&self, leaf: &Leaf) -> [u32; SIDE] {
        std::array::from_fn(|row| leaf.0[place::<I::Vector>(row)])
    }

    fn quarters(&self, block: &Block) -> [Leaf; 4] {
        std::array::from_fn(|quarter| {
            let mut leaf = Leaf::EMPTY;
            for (row, cells) in block[quarter / 2 * SIDE..][..SIDE].iter().enumerate() {
                leaf.0[place::<I::Vector>(row)] = (cells >> (quarter % 2 * SIDE)) as u32;
            }
            leaf
        })
    }
}

#[inline(always)]
#[expect(clippy::erasing_op, reason = "the macro counts from 0")]
fn joined<V: Vector>(leaves: [&Leaf; 4]) -> Square {
    let mut square = Square([0; 64]);
    seq_macro::seq!(ROW in 0..64 {
        let (west, row) = (ROW / SIDE * 2, place::<V>(ROW % SIDE));
        square.0[place_of_row::<V>(ROW)] = u64::from(leaves[west].0[row]) | u64::from(leaves[west + 1].0[row]) << SIDE;
    });
    square
}
