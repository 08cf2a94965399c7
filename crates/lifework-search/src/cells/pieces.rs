//! Cutting a problem into pieces, in a way that does not depend on how each is then solved.

use std::collections::VecDeque;
use std::sync::Arc;

use super::implications::Implications;
use super::problem::{Literal, Problem};
use super::propagator::Propagator;
use crate::method::Piece;

/// Each piece has a clause for nearly every one of the cases, so they are kept to this many.
const MOST_CASES: usize = 1 << 14;

/// Splits a problem into cases on its first cells, and forbids the cases of the other pieces.
pub(crate) fn restrict(problem: &mut Problem, implications: &Arc<Implications>, piece: Piece) {
    let mut state = Propagator::new(problem, implications);
    if piece.count == 1 || state.is_refuted || state.propagate(problem).is_some() {
        return;
    }
    let (mut open, mut closed) = (VecDeque::from([Vec::<Literal>::new()]), Vec::new());
    while open.len() + closed.len() < piece.subtrees().min(MOST_CASES)
        && let Some(case) = open.pop_front()
    {
        state.retreat(0);
        let is_possible = case.iter().all(|&literal| {
            state.decide(literal);
            state.propagate(problem).is_none()
        });
        match (0..problem.variables).find(|&variable| !state.is_assigned(variable)) {
            _ if !is_possible => {}
            Some(next) => {
                open.extend([false, true].map(|value| [&case[..], &[Literal::new(next, value)]].concat()))
            }
            None => closed.push(case),
        }
    }
    let others = (0..).zip(closed.into_iter().chain(open)).filter(|&(number, _)| !piece.has(number));
    problem.clauses.extend(others.map(|(_, case)| case.into_iter().map(|literal| !literal).collect()));
}
