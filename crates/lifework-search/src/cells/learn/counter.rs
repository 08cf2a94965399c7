//! A limit on the population as clauses, by the totalizer of Bailleux and Boufkhad.
//!
//! Each stretch of the scan gets variables that say "at least so many of these are taken". A solver that can speak of
//! those learns one clause where it would otherwise need one for each way of taking so many.

use crate::cells::problem::{Literal, Problem};

/// About how many bytes the clauses take in one solver.
pub(super) fn bytes(problem: &Problem) -> u64 {
    problem.most.map_or(0, |most| 128 * problem.places.len() as u64 * (most as u64 + 2))
}

/// The problem with clauses in place of its limit.
pub(super) fn with_clauses(problem: &Problem) -> Problem {
    let mut counted = problem.clone();
    if let Some(most) = counted.most.take() {
        let mut places = Vec::from_iter(problem.places.iter().map(|&(_, taken)| taken));
        places.sort_unstable();
        count(&places, most, &mut counted);
    }
    counted
}

/// For each number from 0 to one past the limit, a literal that is true if at least so many of the inputs are.
fn count(inputs: &[Literal], most: usize, problem: &mut Problem) -> Vec<Literal> {
    let halves = match *inputs {
        [only] if most == 0 => {
            problem.clauses.push(vec![!only]);
            return vec![Literal::TRUE];
        }
        [only] => return vec![Literal::TRUE, only],
        _ => <[_; 2]>::from(inputs.split_at(inputs.len() / 2)).map(|half| count(half, most, problem)),
    };
    let mut counts = vec![Literal::TRUE];
    for _ in 0..inputs.len().min(most) {
        counts.push(Literal::new(problem.variables, true));
        problem.spots.push(problem.spots[inputs[inputs.len() - 1].variable()]);
        problem.variables += 1;
    }
    for (first, &one) in halves[0].iter().enumerate() {
        for (sum, &other) in (first..=most + 1).zip(&halves[1]).filter(|&(sum, _)| sum > 0) {
            let mut clause = vec![!one, !other, counts.get(sum).copied().unwrap_or(Literal::FALSE)];
            // Under a symmetry, two places may have one variable.
            clause.dedup();
            problem.clauses.push(clause);
        }
    }
    counts
}
