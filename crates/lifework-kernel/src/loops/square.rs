//! Advancing a [`Square`] under any rule.

use super::square_step::advance_life;
use crate::backend::{Program, Schedule};
use crate::isa::{InstructionSet, Isa, with_isa};
use crate::ones;
use crate::square::Square;

impl Square {
    /// Advances the cells. Each generation spoils one more line along every side.
    pub fn advance(&mut self, set: InstructionSet, schedule: &Schedule, generations: u32) {
        with_isa!(set, |isa| self.advance_on(isa, schedule, generations));
    }

    #[inline]
    pub(crate) fn advance_on<I: Isa>(&mut self, isa: I, schedule: &Schedule, generations: u32) {
        Self::advance_some(std::slice::from_mut(self), 1, isa, schedule, generations);
    }

    /// Advances the cells, and after each generation kills those that are not `inside`.
    pub(crate) fn advance_inside<I: Isa>(
        &mut self,
        inside: &Self,
        isa: I,
        schedule: &Schedule,
        generations: u32,
    ) {
        for generation in 0..generations {
            run(std::slice::from_mut(self), 1, isa, schedule.program(generation), 1);
            self.intersect(inside);
        }
    }

    /// Advances the squares whose bits are set in `chosen`, which is faster than one at a time.
    #[inline]
    pub(crate) fn advance_some<I: Isa>(
        squares: &mut [Self],
        chosen: u64,
        isa: I,
        schedule: &Schedule,
        generations: u32,
    ) {
        match schedule.alternates() {
            false => run(squares, chosen, isa, schedule.program(0), generations),
            true => (0..generations)
                .for_each(|generation| run(squares, chosen, isa, schedule.program(generation), 1)),
        }
    }
}

#[inline(never)]
fn run<I: Isa>(squares: &mut [Square], mut chosen: u64, isa: I, program: &Program, generations: u32) {
    if let Program::Compiled(rule) = program {
        let code = rule.code((chosen.count_ones() * generations) as usize * Square::vectors::<I>());
        return ones(chosen).for_each(|square| code.advance(isa, &mut squares[square..=square], generations));
    }
    isa.run(
        #[inline(always)]
        move || {
            while chosen != 0 {
                let square = &mut squares[chosen.trailing_zeros() as usize];
                chosen &= chosen - 1;
                advance_life(isa, &mut square.0, generations);
            }
        },
    );
}
