//! The rule for each generation to come.

use std::sync::Arc;

use super::code::Code;
use super::compiled::CompiledRule;
use crate::circuit::{Counts, States, Table};
use crate::isa::InstructionSet;

/// A rule as the loops run it.
#[derive(Debug, Clone)]
pub(crate) enum Program {
    /// B3/S23 is built in, so it is at full speed at once and on any system.
    Life,
    Compiled(Arc<CompiledRule>),
}

impl Program {
    pub fn new(set: InstructionSet, rule: Table) -> Self {
        Self::with_states(set, rule, States::Two)
    }

    /// A program for the loops whose places have a vector for each plane.
    pub fn with_states(set: InstructionSet, rule: Table, states: States) -> Self {
        if rule == Table::from_counts(Counts::LIFE) && states == States::Two {
            Self::Life
        } else {
            Self::Compiled(CompiledRule::of(rule, states, set))
        }
    }

    /// The code with which to step so many vectors, unless the rule is built in.
    #[inline]
    pub fn code(&self, vectors: usize) -> Option<&Code> {
        match self {
            Self::Life => None,
            Self::Compiled(rule) => Some(rule.code(vectors)),
        }
    }
}

/// One rule, or two that take turns, as against a background that strobes.
#[derive(Debug, Clone)]
pub struct Schedule {
    programs: Vec<Program>,
    turn: usize,
}

impl Schedule {
    /// Takes the rules for the next generation and for the one after.
    pub fn new(set: InstructionSet, [first, second]: [Table; 2]) -> Self {
        let rules = if first == second { vec![first] } else { vec![first, second] };
        Self { programs: rules.into_iter().map(|rule| Program::new(set, rule)).collect(), turn: 0 }
    }

    /// Whose turn is next: 0 or 1. The same cells have the same future only at the same turn.
    #[inline]
    pub fn turn(&self) -> usize {
        self.turn
    }

    /// Moves on by some generations.
    #[inline]
    pub fn pass(&mut self, generations: u32) {
        self.turn = (self.turn + generations as usize) & (self.programs.len() - 1);
    }

    /// The program for a generation, counted from the next.
    #[inline(always)]
    pub(crate) fn program(&self, generation: u32) -> &Program {
        &self.programs[(self.turn + generation as usize) & (self.programs.len() - 1)]
    }

    #[inline(always)]
    pub(crate) fn alternates(&self) -> bool {
        self.programs.len() > 1
    }
}
