//! One generation of a list of [small leaves](crate::small_leaf), each in a word of a vector.
//!
//! The library's `engine/sparse/leaves.rs` explains how the leaves move.

use crate::backend::{Program, Schedule};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::loops::next_of_nine;
use crate::square::Square;

/// Up to 64 squares of four leaves, with a word of each list for each. The lists are in reading order.
#[derive(Default)]
pub struct Fours([Square; 4]);

impl Fours {
    /// How many squares there is room for.
    pub const LENGTH: usize = 64;

    /// Puts four leaves in a place.
    #[inline(always)]
    pub fn set(&mut self, place: usize, four: [u64; 4]) {
        (0..4).for_each(|leaf| self.0[leaf].0[place % Self::LENGTH] = four[leaf]);
    }

    /// For the first `count` squares, the next generation of 8x8 of their cells. In phase 0 those start a line
    /// after the top left corner, and in phase 1 they end a line before the bottom right one.
    pub fn step(
        &mut self,
        set: InstructionSet,
        schedule: &Schedule,
        phase: usize,
        count: usize,
    ) -> &mut [u64] {
        let program = schedule.program(0);
        with_isa!(set, |isa| isa.run(
            #[inline(always)]
            || match phase {
                0 => self.step_on::<_, 0>(isa, program, count),
                _ => self.step_on::<_, 6>(isa, program, count),
            }
        ));
        &mut self.0[0].0[..count]
    }

    #[inline(always)]
    fn step_on<I: Isa, const FIRST: u32>(&mut self, isa: I, program: &Program, count: usize) {
        let vectors = count.div_ceil(I::Vector::WORDS).min(Square::vectors::<I>());
        let Some(code) = program.code(vectors) else {
            for index in 0..vectors {
                let next = next_of_nine(self.nine::<I, FIRST>(isa, index));
                self.0[0].set_vector(index, next);
            }
            return;
        };
        for index in 0..vectors {
            let next = code.next_of_nine(isa, &mut self.nine::<I, FIRST>(isa, index));
            self.0[0].set_vector(index, next);
        }
    }

    /// A vector of neighbourhoods, whose top left cells start so many lines into their squares.
    #[inline(always)]
    fn nine<I: Isa, const FIRST: u32>(&self, isa: I, index: usize) -> [I::Vector; 9] {
        let [nw, ne, sw, se] = &self.0;
        let (nw, ne) = (nw.vector(isa, index), ne.vector(isa, index));
        let (sw, se) = (sw.vector(isa, index), se.vector(isa, index));
        let mut nine = [nw; 9];
        for column in 0..3 {
            let (upper, lower) = (across(isa, nw, ne, FIRST + column), across(isa, sw, se, FIRST + column));
            for row in 0..3 {
                nine[(3 * row + column) as usize] = match FIRST + row {
                    0 => upper,
                    8 => lower,
                    rows => upper.shift_down(8 * rows).or(lower.shift_up(64 - 8 * rows)),
                };
            }
        }
        nine
    }
}

/// The leaf that starts so many columns into two that lie side by side.
#[inline(always)]
fn across<I: Isa>(isa: I, west: I::Vector, east: I::Vector, columns: u32) -> I::Vector {
    let from_west = isa.splat((0xff >> columns) * 0x0101_0101_0101_0101);
    match columns {
        0 => west,
        8 => east,
        _ => from_west.select(west.shift_down(columns), east.shift_up(8 - columns)),
    }
}
