//! Gathering a problem's variables and clauses, and putting the variables in the order of the scan.

use super::problem::{Literal, Problem};
use super::scan::Rank;

pub(super) struct Builder {
    pub problem: Problem,
    ranks: Vec<Rank>,
}

impl Builder {
    pub fn new() -> Self {
        Self { problem: Problem::default(), ranks: vec![([i32::MIN; 4], [0, 0])] }
    }

    pub fn variable(&mut self, rank: Rank) -> Literal {
        self.ranks.push(rank);
        Literal::new(self.ranks.len() - 1, true)
    }

    /// A new variable that the scan meets as soon as it has passed some others.
    pub fn variable_after(&mut self, inputs: &[Literal]) -> Literal {
        let rank = inputs.iter().map(|input| self.ranks[input.variable()]).max();
        self.variable(rank.unwrap_or(self.ranks[0]))
    }

    pub fn rank(&self, literal: Literal) -> (Rank, usize) {
        (self.ranks[literal.variable()], literal.variable())
    }

    pub fn clause(&mut self, literals: &[Literal]) {
        let mut clause =
            Vec::from_iter(literals.iter().copied().filter(|&literal| literal != Literal::FALSE));
        clause.sort_unstable();
        clause.dedup();
        if !clause.contains(&Literal::TRUE) && !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
            self.problem.clauses.push(clause);
        }
    }

    /// Requires `both` to be true just when `one` and `other` are.
    pub fn conjoin(&mut self, both: Literal, one: Literal, other: Literal) {
        self.clause(&[!both, one]);
        self.clause(&[!both, other]);
        self.clause(&[both, !one, !other]);
    }

    pub fn or(&mut self, one: Literal, other: Literal) -> Literal {
        match (one.min(other), one.max(other)) {
            (Literal::TRUE, _) => Literal::TRUE,
            (Literal::FALSE, only) => only,
            _ => {
                let either = self.variable_after(&[one, other]);
                self.conjoin(!either, !one, !other);
                either
            }
        }
    }

    /// A literal that is true if `already` is, or if the two literals of a pair differ.
    pub fn or_differs(&mut self, already: Literal, [one, other]: [Literal; 2]) -> Literal {
        let differs = self.variable_after(&[already, one, other]);
        self.clause(&[!already, differs]);
        for (one, other) in [(one, other), (!one, !other)] {
            self.clause(&[!one, other, differs]);
            self.clause(&[one, other, already, !differs]);
        }
        differs
    }

    /// Requires some pair to differ. A chain of variables carries that along the scan, where one long clause would
    /// tie the scan's end to its start.
    pub fn some_differ(&mut self, pairs: impl Iterator<Item = [Literal; 2]>) -> Vec<Literal> {
        let mut pairs =
            Vec::from_iter(pairs.filter(|[one, other]| one != other).map(|[a, b]| [a.max(b), a.min(b)]));
        pairs.sort_unstable_by_key(|&pair| (pair.map(|literal| self.rank(literal)).into_iter().max(), pair));
        pairs.dedup();
        let mut chain = vec![Literal::FALSE];
        pairs.into_iter().for_each(|pair| chain.push(self.or_differs(chain[chain.len() - 1], pair)));
        self.clause(&chain[chain.len() - 1..]);
        chain
    }

    pub fn finish(self) -> Problem {
        let Self { mut problem, ranks } = self;
        let mut order = Vec::from_iter(0..ranks.len());
        order.sort_by_key(|&variable| ranks[variable]);
        let mut numbers = vec![0; ranks.len()];
        order.iter().enumerate().for_each(|(number, &variable)| numbers[variable] = number);
        let literals = problem.transitions.iter_mut().flatten().chain(problem.clauses.iter_mut().flatten());
        let literals = literals.chain(&mut problem.witnesses);
        let literals = literals.chain(problem.cells.iter_mut().map(|(_, literal)| literal));
        for literal in literals.chain(problem.places.iter_mut().map(|(_, literal)| literal)) {
            *literal = Literal::new(numbers[literal.variable()], literal.is_positive());
        }
        problem.variables = ranks.len();
        problem.spots = order.iter().map(|&variable| ranks[variable].1).collect();
        problem.lines =
            (1..order.len()).filter(|&at| ranks[order[at]].0[0] != ranks[order[at - 1]].0[0]).collect();
        problem
    }
}
