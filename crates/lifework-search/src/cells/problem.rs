//! A layout as constraints on variables, which is what backtracking and clause learning both solve.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::space::{Cell, Point};

/// A variable or its negation. Variable 0 is always false.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Literal(pub u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    /// The literal that says that a variable has a value.
    pub fn new(variable: usize, value: bool) -> Self {
        Self((variable as u32) << 1 | u32::from(!value))
    }

    pub fn variable(self) -> usize {
        self.index() >> 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Whether each cell of a neighbourhood is alive, by its bit, and last whether the rule's table gives life for that.
/// Each is a constant or is positive.
pub(crate) type Transition = [Literal; 10];

/// The variables are numbered in the order of a scan, line by line. Those that are no cells follow from cells.
#[derive(Debug, Clone, Default)]
pub(crate) struct Problem {
    pub variables: usize,
    pub transitions: Vec<Transition>,
    pub clauses: Vec<Vec<Literal>>,
    /// The first variable of each line of the scan.
    pub lines: Vec<usize>,
    /// How far each variable lies along the scan, and across it.
    pub spots: Vec<Point>,
    /// The cells that generation 0 can have, with the literal that says that it has each.
    pub cells: Vec<(Cell, Literal)>,
    /// The places of generation 0, with the literal that says that each is not empty.
    pub places: Vec<(Point, Literal)>,
    /// Literals in the order of the scan, each of which says that the cells so far rule out a shorter period.
    pub witnesses: Vec<Literal>,
    /// How many of the places may be taken.
    pub most: Option<usize>,
}

impl Problem {
    /// Generation 0, as far as it is known.
    pub fn pattern(&self, is_true: impl Fn(Literal) -> bool) -> Vec<Cell> {
        self.cells.iter().filter(|&&(_, literal)| is_true(literal)).map(|&(cell, _)| cell).collect()
    }

    /// A digest of all that a solver's saved state depends on.
    pub fn fingerprint(&self) -> String {
        let text =
            serde_json::json!([self.variables, self.transitions, self.clauses, self.places, self.most]);
        crate::digest::digest(&text.to_string())
    }

    /// About how many bytes one solver needs before it learns anything.
    pub fn bytes(&self) -> u64 {
        let literals = self.clauses.iter().map(|clause| clause.len() + 12).sum::<usize>();
        (160 * self.variables + 128 * self.transitions.len() + 8 * literals) as u64
    }
}
