//! HashLife's smallest squares under a rule with a large circuit. They are met again so much more often than
//! [large leaves](crate::leaf) that few are ever stepped.
//!
//! One is 8x8 cells, in a word for each bit plane. A byte is a row, and the low bit is the top left cell.

use std::sync::Arc;

use crate::backend::{CompiledRule, PlaneRule};
use crate::circuit::{States, Table};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::square::Square;

/// A small leaf is 2 to this power cells wide.
pub const SMALL_LEAF_LEVEL: u32 = 3;

/// Four squares of 16x16 cells, side by side.
type Strip = Square<16>;

const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

/// A rule for small leaves.
#[derive(Debug)]
pub struct SmallRule {
    set: InstructionSet,
    circuits: Circuits,
}

#[derive(Debug)]
enum Circuits {
    /// Two rules of two states, which take turns.
    Bits([Arc<CompiledRule>; 2]),
    Planes(PlaneRule),
}

impl SmallRule {
    /// The rule that follows one table in even generations and another in odd ones.
    pub fn of_bits(set: InstructionSet, tables: [Table; 2]) -> Self {
        Self { set, circuits: Circuits::Bits(tables.map(|table| CompiledRule::of(table, States::Two, set))) }
    }

    /// A rule with more than two states.
    pub fn of_planes(rule: PlaneRule) -> Self {
        Self { set: rule.set, circuits: Circuits::Planes(rule) }
    }

    /// The bits in a state.
    pub fn planes(&self) -> usize {
        if let Circuits::Planes(rule) = &self.circuits { rule.planes() } else { 1 }
    }

    /// About how many times as long as B3/S23 the rule takes.
    pub fn relative_cost(&self) -> usize {
        match &self.circuits {
            Circuits::Bits([even, odd]) => (even.relative_cost() + odd.relative_cost()) / 2,
            Circuits::Planes(rule) => rule.compiled.relative_cost(),
        }
    }

    /// Whether two different rules take turns.
    pub fn alternates(&self) -> bool {
        matches!(&self.circuits, Circuits::Bits([even, odd]) if !Arc::ptr_eq(even, odd))
    }

    /// Advances the middle of each four leaves by up to 4 generations, from an even or an odd `turn`.
    ///
    /// `fours` has four words for each plane of a square, and `middles` has one.
    pub fn advance(&self, fours: &[[u64; 4]], generations: u32, turn: usize, middles: &mut [u64]) {
        if generations == 0 {
            return middles.iter_mut().zip(fours).for_each(|(middle, &four)| *middle = middle_of(four));
        }
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || self.advance_on(isa, fours, generations, turn, middles)
        ));
    }

    #[inline(always)]
    fn advance_on<I: Isa>(
        &self,
        isa: I,
        fours: &[[u64; 4]],
        generations: u32,
        turn: usize,
        middles: &mut [u64],
    ) {
        let (planes, vectors) = (self.planes(), 16 / I::Vector::WORDS);
        let place = |row: usize| row % vectors * I::Vector::WORDS + row / vectors;
        let strips = &mut [Square([0; 16]); PlaneRule::MOST_PLANES][..planes];
        for (fours, middles) in fours.chunks(4 * planes).zip(middles.chunks_mut(4 * planes)) {
            for (plane, strip) in strips.iter_mut().enumerate() {
                let leaf = |square: usize, leaf: usize| {
                    fours.get(square * planes + plane).map_or(0, |four| four[leaf])
                };
                for half in 0..2 {
                    let rows = transposed(std::array::from_fn(|x| leaf(x / 2, 2 * half + x % 2)));
                    (0..8).for_each(|y| strip.0[place(8 * half + y)] = rows[y]);
                }
            }
            self.step(isa, strips, generations, turn);
            for (plane, strip) in strips.iter().enumerate() {
                let leaves = transposed(std::array::from_fn(|y| strip.0[place(4 + y)] >> 4));
                let middles = middles[plane..].iter_mut().step_by(planes);
                middles.zip(leaves.as_chunks::<2>().0).for_each(|(middle, leaves)| *middle = leaves[0]);
            }
        }
    }

    #[inline(always)]
    fn step<I: Isa>(&self, isa: I, strips: &mut [Strip], generations: u32, turn: usize) {
        let mut run = |rule: &CompiledRule, generations: u32| {
            rule.code(generations as usize * 16 / I::Vector::WORDS).advance(isa, strips, generations);
        };
        match &self.circuits {
            Circuits::Bits(rules) if self.alternates() => {
                (turn..turn + generations as usize).for_each(|generation| run(&rules[generation % 2], 1));
            }
            Circuits::Bits([rule, _]) => run(rule, generations),
            Circuits::Planes(rule) => rule.advance(strips, generations),
        }
    }
}

/// Transposes eight words as a matrix of bytes. That turns eight leaves side by side into rows, and back.
#[inline(always)]
pub fn transposed(mut words: [u64; 8]) -> [u64; 8] {
    for (distance, low) in [(4, 0xffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, EVEN_BYTES)] {
        for first in (0..8).filter(|first| first & distance == 0) {
            let difference = (words[first] >> (8 * distance) ^ words[first + distance]) & low;
            words[first] ^= difference << (8 * distance);
            words[first + distance] ^= difference;
        }
    }
    words
}

fn middle_of([nw, ne, sw, se]: [u64; 4]) -> u64 {
    const LEFT: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    let across = |west: u64, east: u64| (west >> 4 & LEFT) | (east & LEFT) << 4;
    across(nw, ne) >> 32 | across(sw, se) << 32
}
