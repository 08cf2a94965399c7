//! A circuit that is ready to run, as generated code where that can be had, and otherwise interpreted.

use std::cell::Cell;
use std::sync::OnceLock;

use super::executable::Routine;
use super::interpreter;
use super::shapes::Shape;
use crate::circuit::Stencil;
use crate::isa::{InstructionSet, Isa, Row};
use crate::square::Square;

#[derive(Debug)]
pub(crate) struct Code {
    stencil: Stencil,
    /// What to generate code for, if anything.
    set: Option<InstructionSet>,
    /// A routine for each shape, which is made when it is first needed.
    routines: [OnceLock<Option<Routine>>; 6],
}

impl Code {
    pub(super) fn new(stencil: Stencil, set: Option<InstructionSet>) -> Self {
        Self { stencil, set, routines: Default::default() }
    }

    #[inline(always)]
    pub(super) fn routine(&self, shape: Shape) -> Option<&Routine> {
        self.routines[shape as usize].get_or_init(|| Routine::new(self.set?, &self.stencil, shape)).as_ref()
    }

    /// Writes the next generation of the middle two `input` rows, less their ends, to `output`.
    ///
    /// All rows have one even number of places. An output row may be one of the input rows.
    #[inline(always)]
    pub fn step_two_rows<I: Isa>(
        &self,
        isa: I,
        [a, b, c, d]: [Row<I::Vector>; 4],
        [upper, lower]: [Row<I::Vector>; 2],
    ) {
        self.walk(isa, Shape::Rows, &[a, b, c, d, upper, lower]);
    }

    /// From the left neighbours, the cells and the right neighbours of an even number of lines, writes the
    /// next generation of all but the first and last to the fourth strip.
    #[inline(always)]
    pub fn step_lines<I: Isa>(&self, isa: I, strips: [&[Cell<I::Vector>]; 4]) {
        self.walk(isa, Shape::Lines, &strips);
    }

    #[inline(always)]
    fn walk<I: Isa>(&self, isa: I, shape: Shape, strips: &[&[Cell<I::Vector>]]) {
        match self.routine(shape) {
            Some(routine) => routine.walk(strips),
            None => interpreter::walk(isa, &self.stencil, shape, strips),
        }
    }

    /// The next state of the middle of nine cells in reading order, which are spoilt. The rule has two states.
    #[inline(always)]
    pub fn next_of_nine<I: Isa>(&self, isa: I, nine: &mut [I::Vector; 9]) -> I::Vector {
        match self.routine(Shape::Nine) {
            Some(routine) => routine.step_nine(nine),
            None => interpreter::step_nine(isa, &self.stencil, nine),
        }
        nine[0]
    }

    /// Advances a square for each plane.
    #[inline(always)]
    pub fn advance<const ROWS: usize>(&self, isa: impl Isa, squares: &mut [Square<ROWS>], generations: u32) {
        match self.routine(Shape::of_square::<ROWS>()) {
            Some(routine) => routine.advance(squares, generations),
            None => interpreter::advance(isa, &self.stencil, squares, generations),
        }
    }
}
