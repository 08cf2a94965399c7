//! A rule with more than two states, as it is run on a square for each bit plane.

use std::sync::Arc;

use super::compiled::CompiledRule;
use crate::circuit::{States, Table};
use crate::isa::{InstructionSet, with_isa};
use crate::loops::Square;

/// A two-state rule with more states around it.
#[derive(Debug, Clone)]
pub struct PlaneRule {
    pub(crate) set: InstructionSet,
    planes: usize,
    compiled: Arc<CompiledRule>,
    /// Under Super, the far smaller circuit that does the same where there is no state above 6.
    history: Option<Arc<CompiledRule>>,
}

impl PlaneRule {
    /// The most planes that a rule has.
    pub const MOST_PLANES: usize = 8;

    /// `table` says which cells live.
    pub fn new(set: InstructionSet, table: Table, states: States) -> Self {
        let compile = |states| CompiledRule::with_states(table, states, set);
        let history =
            if let States::Super(neighbours) = states { Some(States::History(neighbours)) } else { None };
        Self { set, planes: states.planes(), compiled: compile(states), history: history.map(compile) }
    }

    /// The bits in a state.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Advances a square for each plane. Each generation spoils one more line along every side.
    #[inline(always)]
    pub(crate) fn advance(&self, squares: &mut [Square], generations: u32) {
        match &self.history {
            Some(history) if is_history(squares) => self.run(history, &mut squares[..3], generations),
            _ => self.run(&self.compiled, squares, generations),
        }
    }

    #[inline(never)]
    fn run(&self, rule: &CompiledRule, squares: &mut [Square], generations: u32) {
        let code = rule.code(generations as usize * 64 / self.set.words());
        with_isa!(self.set, |isa| code.advance(isa, squares, generations));
    }
}

#[inline(always)]
fn is_history(squares: &[Square]) -> bool {
    let [ones, twos, fours, eights, sixteens] = squares else { return false };
    let mut higher = 0;
    for row in 0..64 {
        higher |= ones.0[row] & twos.0[row] & fours.0[row] | eights.0[row] | sixteens.0[row];
    }
    higher == 0
}
