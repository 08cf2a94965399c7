//! The choice between the two packings, and what each costs.

use super::by_lane::ByLane;
use super::by_word::{ByWord, stride};
use super::grid_batch::GridBatch;
use crate::Boundary;
use crate::backend::Program;
use crate::circuit::Table;
use crate::isa::{InstructionSet, with_isa};

/// How grids share a vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// A grid in each lane: the faster, when there are hundreds of grids to fill it.
    ByLane,
    /// A grid in each word, so that a few fill it. The edges have to be dead, or those of a plain torus.
    ByWord,
}

impl Packing {
    /// How many grids a batch holds.
    pub fn slots(self, set: InstructionSet) -> usize {
        match self {
            Self::ByLane => set.lanes(),
            Self::ByWord => set.words(),
        }
    }

    /// How many vectors a generation takes, or a few more.
    pub fn vectors(self, (width, height): (usize, usize)) -> u128 {
        match self {
            Self::ByLane => (width as u128 + 3) * (height as u128 + 5),
            Self::ByWord => (width.div_ceil(64) as u128 + 1) * stride(height) as u128,
        }
    }

    /// About how long a step of B3/S23 takes.
    pub fn step_nanoseconds(self, size @ (width, height): (usize, usize)) -> u128 {
        match self {
            Self::ByLane => 30 + 3 * self.vectors(size) / 2,
            Self::ByWord => 30 + 2 * width.div_ceil(64) as u128 * stride(height) as u128,
        }
    }

    /// A batch of grids of this width and height.
    pub fn batch(
        self,
        set: InstructionSet,
        rule: Table,
        size: (usize, usize),
        boundary: Boundary,
    ) -> Box<dyn GridBatch> {
        let program = Program::new(set, rule);
        with_isa!(set, |isa| match self {
            Self::ByLane => Box::new(ByLane::new(isa, program, size, boundary)),
            Self::ByWord => Box::new(ByWord::new(isa, program, size, boundary(-1, 0).is_some())),
        })
    }
}
