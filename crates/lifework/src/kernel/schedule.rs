//! The rule for each generation to come.

use super::Program;
use crate::Rule;

/// One program, or two that take turns, as against a background that strobes.
#[derive(Debug, Clone)]
pub(crate) struct Schedule {
    programs: Vec<Program>,
    turn: usize,
}

impl Schedule {
    pub fn new([first, second]: [Rule; 2]) -> Self {
        let rules = if first == second { vec![first] } else { vec![first, second] };
        Self { programs: rules.iter().map(Program::new).collect(), turn: 0 }
    }

    /// Whose turn is next: 0 or 1. The same cells have the same future only at the same turn.
    pub fn turn(&self) -> usize {
        self.turn
    }

    /// The program for a generation, counted from the next.
    #[inline(always)]
    pub fn program(&self, generation: u32) -> &Program {
        &self.programs[(self.turn + generation as usize) & (self.programs.len() - 1)]
    }

    #[inline(always)]
    pub fn alternates(&self) -> bool {
        self.programs.len() > 1
    }

    /// Moves on by some generations.
    pub fn pass(&mut self, generations: u32) {
        self.turn = (self.turn + generations as usize) % self.programs.len();
    }
}
