//! The rule for each generation to come.

use super::program::Program;
use super::table::Table;

/// One rule, or two that take turns, as against a background that strobes.
#[derive(Debug, Clone)]
pub struct Schedule {
    programs: Vec<Program>,
    turn: usize,
}

impl Schedule {
    /// The rule for the next generation, and that for the one after.
    pub fn new([first, second]: [Table; 2]) -> Self {
        let rules = if first == second { vec![first] } else { vec![first, second] };
        Self { programs: rules.iter().map(Program::new).collect(), turn: 0 }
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

    /// About how many times as long as B3/S23 the next generation takes.
    pub fn relative_cost(&self) -> usize {
        self.program(0).relative_cost()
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
