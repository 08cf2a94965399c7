//! A rule with more than two states, as it is run on a square for each bit plane.

use std::sync::Arc;

use super::compiled::CompiledRule;
use crate::circuit::{Marks, States, Table};
use crate::isa::{InstructionSet, with_isa};
use crate::square::Square;

/// A two-state rule with more states around it.
#[derive(Debug, Clone)]
pub struct PlaneRule {
    pub(crate) set: InstructionSet,
    planes: usize,
    pub(crate) compiled: Arc<CompiledRule>,
    /// Under Super, the smaller circuits that do the same for a square with only History's states, or trails.
    smaller: Option<[Arc<CompiledRule>; 2]>,
}

impl PlaneRule {
    /// The most planes that a rule has.
    pub const MOST_PLANES: usize = 8;

    /// A rule with these states, under which `table` says which cells live.
    pub fn new(set: InstructionSet, table: Table, states: States) -> Self {
        let compile = |states| CompiledRule::of(table, states, set);
        let smaller = match states {
            States::Marked(Marks::Super, neighbours) => {
                Some([Marks::History, Marks::Trails].map(|marks| compile(States::Marked(marks, neighbours))))
            }
            _ => None,
        };
        Self { set, planes: states.planes(), compiled: compile(states), smaller }
    }

    /// The bits in a state.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Advances a square for each plane. Each generation spoils one more line along every side.
    #[inline(always)]
    pub(crate) fn advance<const ROWS: usize>(&self, squares: &mut [Square<ROWS>], generations: u32) {
        let Some([history, trails]) = &self.smaller else {
            return self.run(&self.compiled, squares, generations);
        };
        match marks_in(squares) {
            Marks::History => self.run(history, &mut squares[..3], generations),
            Marks::Trails => self.run(trails, squares, generations),
            Marks::Super => self.run(&self.compiled, squares, generations),
        }
    }

    #[inline(never)]
    fn run<const ROWS: usize>(&self, rule: &CompiledRule, squares: &mut [Square<ROWS>], generations: u32) {
        let code = rule.code(generations as usize * ROWS / self.set.words());
        with_isa!(self.set, |isa| code.advance(isa, squares, generations));
    }
}

#[inline(always)]
fn marks_in<const ROWS: usize>(squares: &[Square<ROWS>]) -> Marks {
    let [ones, twos, fours, eights, sixteens] = squares else { return Marks::Super };
    let (mut above_six, mut labels_and_boundaries) = (0, 0);
    for row in 0..ROWS {
        above_six |= ones.0[row] & twos.0[row] & fours.0[row] | eights.0[row] | sixteens.0[row];
        labels_and_boundaries |= !ones.0[row] & (twos.0[row] & fours.0[row] | sixteens.0[row]);
    }
    match (above_six, labels_and_boundaries) {
        (0, _) => Marks::History,
        (_, 0) => Marks::Trails,
        _ => Marks::Super,
    }
}
