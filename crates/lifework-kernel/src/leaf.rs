//! HashLife's smallest squares, which are stepped directly.

use crate::backend::{PlaneRule, Schedule};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::loops::{Square, place_of_row};

/// A leaf is 2 to this power cells wide.
pub const LEAF_LEVEL: u32 = 5;
const SIDE: usize = 1 << LEAF_LEVEL;

/// 32 rows of 32 cells, least significant bit leftmost, in an order that depends on the instruction set.
#[derive(Clone, Copy, Eq)]
#[repr(align(64))]
pub struct Leaf(pub [u32; SIDE]);

/// Ordered like the upper half of a [`Square`], so that four leaves make one with a few shuffles.
#[inline(always)]
const fn place<V: Vector>(row: usize) -> usize {
    let place = place_of_row::<V>(row);
    place / V::WORDS * (V::WORDS / 2) + place % V::WORDS
}

impl Leaf {
    /// No cell is alive.
    pub const EMPTY: Self = Self([0; SIDE]);
    /// A bit that the number of a leaf may have, to tell it from a node's.
    pub const MARK: u32 = 1 << 31;

    /// The number of live cells.
    #[inline]
    pub fn population(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The rows from top to bottom.
    pub fn rows(&self, set: InstructionSet) -> [u32; SIDE] {
        fn rows<I: Isa>(_: I, leaf: &Leaf) -> [u32; SIDE] {
            std::array::from_fn(|row| leaf.0[place::<I::Vector>(row)])
        }
        with_isa!(set, |isa| rows(isa, self))
    }

    /// The quarters of 64 rows, in reading order.
    pub fn quarters(set: InstructionSet, rows: &[u64; 64]) -> [Self; 4] {
        fn quarter<I: Isa>(_: I, rows: &[u64; 64], quarter: usize) -> Leaf {
            let mut leaf = Leaf::EMPTY;
            for (row, cells) in rows[quarter / 2 * SIDE..][..SIDE].iter().enumerate() {
                leaf.0[place::<I::Vector>(row)] = (cells >> (quarter % 2 * SIDE)) as u32;
            }
            leaf
        }
        std::array::from_fn(|index| with_isa!(set, |isa| quarter(isa, rows, index)))
    }
}

/// Unlike the derived comparison, this does not call a function.
impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }
}

/// For each four leaves, named by their numbers in `leaves`, writes their middle after `generations`.
pub fn advance(
    set: InstructionSet,
    schedule: &Schedule,
    leaves: &[Leaf],
    fours: &[[u32; 4]],
    generations: u32,
    middles: &mut [Leaf],
) {
    with_isa!(set, |isa| isa.run(
        #[inline(always)]
        || for (four, middle) in fours.iter().zip(middles) {
            let leaf = |quarter: usize| &leaves[(four[quarter] & !Leaf::MARK) as usize];
            advance_four(isa, schedule, [leaf(0), leaf(1), leaf(2), leaf(3)], generations, middle);
        }
    ));
}

/// Like [`advance`], where each square is a run of `fours` and of `middles`, with one for each plane.
pub fn advance_planes(
    rule: &PlaneRule,
    leaves: &[Leaf],
    fours: &[[u32; 4]],
    generations: u32,
    middles: &mut [Leaf],
) {
    #[inline(always)]
    fn advance<I: Isa>(
        _: I,
        rule: &PlaneRule,
        leaves: &[Leaf],
        fours: &[[u32; 4]],
        generations: u32,
        middles: &mut [Leaf],
    ) {
        let mut squares = [Square::EMPTY; PlaneRule::MOST_PLANES];
        let squares = &mut squares[..rule.planes()];
        for (fours, middles) in fours.chunks(rule.planes()).zip(middles.chunks_mut(rule.planes())) {
            for (square, four) in squares.iter_mut().zip(fours) {
                let leaf = |quarter: usize| &leaves[(four[quarter] & !Leaf::MARK) as usize];
                *square = joined::<I::Vector>([leaf(0), leaf(1), leaf(2), leaf(3)]);
            }
            if generations > 0 {
                rule.advance(squares, generations);
            }
            for (square, middle) in squares.iter().zip(middles) {
                cut_middle::<I::Vector>(square, middle);
            }
        }
    }
    with_isa!(rule.set, |isa| isa.run(
        #[inline(always)]
        || advance(isa, rule, leaves, fours, generations, middles)
    ));
}

#[inline(always)]
fn advance_four<I: Isa>(isa: I, schedule: &Schedule, four: [&Leaf; 4], generations: u32, middle: &mut Leaf) {
    let mut square = joined::<I::Vector>(four);
    if generations > 0 {
        square.advance_on(isa, schedule, generations);
    }
    cut_middle::<I::Vector>(&square, middle);
}

#[inline(always)]
#[expect(clippy::identity_op, reason = "the macro counts from 0")]
fn cut_middle<V: Vector>(square: &Square, middle: &mut Leaf) {
    seq_macro::seq!(ROW in 0..32 {
        middle.0[place::<V>(ROW)] = (square.0[place_of_row::<V>(ROW + 16)] >> 16) as u32;
    });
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
