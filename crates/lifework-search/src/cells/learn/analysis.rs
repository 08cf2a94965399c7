//! Finding the clause that a conflict teaches.
//!
//! The reasons for the conflict are followed back until one literal of the latest decision's level is left (the
//! first unique implication point). A transition is no clause, and often has several reasons to offer: the one
//! that is taken adds the fewest new literals, and the oldest.

use crate::cells::implications::{IMPOSSIBLE, Knowledge, WEIGHTS};
use crate::cells::problem::{Literal, Problem};
use crate::cells::propagator::{Propagator, Reason};

/// What the analysis knows of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Unseen,
    /// It is in the clause, or follows from those that are.
    Covered,
    /// It does not follow from those in the clause.
    Loose,
}

/// Reasons are followed back no further than this to show that a literal is not needed.
const DEEPEST: u32 = 64;

pub(super) struct Analysis {
    standings: Vec<Standing>,
    /// The variables that are not unseen.
    seen: Vec<usize>,
    /// For each level, the earliest place on the trail of a literal of the clause.
    earliest: Vec<u32>,
    /// The variables that had a part in the latest conflict, and the clauses.
    pub involved: Vec<usize>,
    pub used: Vec<u32>,
    /// The latest lesson. Its first literal is the one that it forces, and its second the latest of the rest.
    pub clause: Vec<Literal>,
    /// The number of levels in it.
    pub glue: u32,
    causes: Vec<Literal>,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        let (standings, earliest) = (vec![Standing::Unseen; variables], vec![u32::MAX; variables + 1]);
        let (seen, involved, used, clause, causes) = Default::default();
        Self { standings, seen, earliest, involved, used, clause, glue: 0, causes }
    }

    /// Works out the lesson of a failure that has come of the latest decision.
    pub fn learn(&mut self, state: &Propagator, problem: &Problem, failure: Reason) {
        self.clause.clear();
        self.clause.push(Literal::FALSE);
        self.used.clear();
        let (mut reason, mut forced, mut open, mut place) = (failure, None, 0, state.trail.len());
        loop {
            self.explain(state, problem, reason, forced);
            for &cause in &self.causes {
                let level = state.assignments[cause.variable()].level as usize;
                if level > 0 && self.standings[cause.variable()] == Standing::Unseen {
                    self.standings[cause.variable()] = Standing::Covered;
                    self.seen.push(cause.variable());
                    if level == state.level() { open += 1 } else { self.clause.push(cause) }
                }
            }
            let is_covered = |literal: &Literal| self.standings[literal.variable()] == Standing::Covered;
            place = state.trail[..place].iter().rposition(is_covered).expect("a failure has a recent cause");
            let literal = state.trail[place];
            (reason, forced, open) = (state.assignments[literal.variable()].reason, Some(literal), open - 1);
            if open == 0 {
                self.clause[0] = !literal;
                break;
            }
        }
        self.involved.clone_from(&self.seen);
        self.shorten(state, problem);
        self.seen.drain(..).for_each(|variable| self.standings[variable] = Standing::Unseen);
    }

    /// Lists false literals by which a reason has `forced` a literal, or else has failed.
    #[inline]
    fn explain(&mut self, state: &Propagator, problem: &Problem, reason: Reason, forced: Option<Literal>) {
        self.causes.clear();
        let transition = match reason {
            Reason::Decision => return,
            Reason::Clause(place) => {
                self.used.push(place);
                return self
                    .causes
                    .extend(state.clause(place).iter().filter(|&&literal| Some(literal) != forced));
            }
            Reason::Transition(transition) => &problem.transitions[transition as usize],
        };
        let before = forced.map_or(u32::MAX, |literal| state.assignments[literal.variable()].place);
        let (mut knowledge, mut doubtful, mut count) = (0, [(0, 0, Literal::FALSE); 10], 0);
        for (&literal, weight) in transition.iter().zip(WEIGHTS) {
            let (variable, is_true) = (literal.variable(), state.is_true(literal));
            let assignment = &state.assignments[variable];
            if !state.is_assigned(variable) || assignment.place > before {
                continue;
            }
            // The forced literal is taken the other way, so that there is a failure to explain in each case.
            let share = weight << u32::from(is_true != (assignment.place == before));
            knowledge += share;
            if assignment.place < before
                && assignment.level > 0
                && self.standings[variable] == Standing::Unseen
            {
                let mut at = count;
                while at > 0 && doubtful[at - 1].0 < assignment.place {
                    (doubtful[at], at) = (doubtful[at - 1], at - 1);
                }
                (doubtful[at], count) =
                    ((assignment.place, share, if is_true { !literal } else { literal }), count + 1);
            }
        }
        for &(_, share, cause) in &doubtful[..count] {
            match state.implications.of(knowledge - share) {
                IMPOSSIBLE => knowledge -= share,
                _ => self.causes.push(cause),
            }
        }
    }

    /// Drops the literals that follow from the others, and puts the latest second.
    fn shorten(&mut self, state: &Propagator, problem: &Problem) {
        let of = |literal: &Literal| state.assignments[literal.variable()];
        let mut clause = std::mem::take(&mut self.clause);
        clause[1..].sort_unstable_by_key(|literal| of(literal).place);
        clause[1..]
            .iter()
            .rev()
            .for_each(|literal| self.earliest[of(literal).level as usize] = of(literal).place);
        let mut kept = 1;
        for at in 1..clause.len() {
            if !self.follows(state, problem, clause[at].variable(), 0) {
                (clause[kept], kept) = (clause[at], kept + 1);
            }
        }
        self.involved
            .iter()
            .for_each(|&variable| self.earliest[state.assignments[variable].level as usize] = u32::MAX);
        clause.truncate(kept);
        clause[1..].reverse();
        self.glue = clause.chunk_by(|one, other| of(one).level == of(other).level).count() as u32;
        self.clause = clause;
    }

    /// Whether a variable's value is forced by earlier literals of the clause.
    fn follows(&mut self, state: &Propagator, problem: &Problem, variable: usize, depth: u32) -> bool {
        let own = state.assignments[variable];
        if own.place <= self.earliest[own.level as usize] || depth == DEEPEST {
            return false;
        }
        let mut is_covered = |cause: usize| {
            if self.standings[cause] == Standing::Unseen && state.assignments[cause].level > 0 {
                let follows = self.follows(state, problem, cause, depth + 1);
                self.standings[cause] = if follows { Standing::Covered } else { Standing::Loose };
                self.seen.push(cause);
            }
            self.standings[cause] != Standing::Loose
        };
        match own.reason {
            Reason::Decision => false,
            Reason::Clause(place) => state
                .clause(place)
                .iter()
                .all(|cause| cause.variable() == variable || is_covered(cause.variable())),
            Reason::Transition(transition) => {
                let known = problem.transitions[transition as usize].into_iter().zip(WEIGHTS).filter(
                    |(literal, _)| {
                        state.is_assigned(literal.variable())
                            && state.assignments[literal.variable()].place <= own.place
                    },
                );
                let share = |(literal, weight): (Literal, Knowledge)| {
                    weight << u32::from(state.is_true(literal) != (literal.variable() == variable))
                };
                let mut knowledge = known.clone().map(share).sum::<Knowledge>();
                known.filter(|(literal, _)| literal.variable() != variable).all(|slot| {
                    is_covered(slot.0.variable()) || {
                        knowledge -= share(slot);
                        state.implications.of(knowledge) == IMPOSSIBLE
                    }
                })
            }
        }
    }
}
