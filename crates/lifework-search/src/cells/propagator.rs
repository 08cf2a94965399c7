//! A partial assignment, and all that follows from it one constraint at a time.
//!
//! Each transition keeps what is known of it as one number, to which an assignment adds. One look in the table of
//! [`Implications`] then gives every literal that the transition forces. Clauses are watched by two of their
//! literals, as in any SAT solver.

use std::sync::Arc;

use super::implications::{IMPOSSIBLE, Implications, Knowledge, WEIGHTS};
use super::problem::{Literal, Problem};

/// Why a literal is true, or which constraint has failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Decision,
    Transition(u32),
    /// A clause, by its place in the store.
    Clause(u32),
}

/// How a variable came to have its value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Assignment {
    pub reason: Reason,
    /// The number of decisions up to it, and its place on the trail.
    pub level: u32,
    pub place: u32,
}

#[derive(Clone, Copy)]
struct Occurrence {
    transition: u32,
    /// The sum of the weights of the variable's places in the transition.
    weight: Knowledge,
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Literal,
    clause: u32,
}

/// The bit of [`Watch::clause`] that says that the blocker is the only other literal.
const BINARY: u32 = 1 << 31;
/// A clause in the store is its length, a note of its owner's, where a watch was last found, and its literals.
pub(crate) const HEADER: usize = 3;

pub(crate) struct Propagator {
    pub implications: Arc<Implications>,
    /// For each literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    pub assignments: Vec<Assignment>,
    pub trail: Vec<Literal>,
    /// The place on the trail of each decision.
    pub decisions: Vec<usize>,
    /// How much of the trail the transitions have been told, and the clauses.
    told: [usize; 2],
    knowledge: Vec<Knowledge>,
    /// Each variable's occurrences run from its start to the next variable's.
    starts: Vec<u32>,
    occurrences: Vec<Occurrence>,
    watches: Vec<Vec<Watch>>,
    pub store: Vec<Literal>,
    /// Whether the constraints have failed with no decision made.
    pub is_refuted: bool,
    /// The work so far, in [ticks](crate::method::Ticks).
    pub ticks: u64,
}

impl Propagator {
    pub fn new(problem: &Problem, implications: &Arc<Implications>) -> Self {
        let variables = problem.variables;
        let mut lists = vec![Vec::<Occurrence>::new(); variables];
        let mut knowledge = vec![0; problem.transitions.len()];
        for (transition, literals) in (0..).zip(&problem.transitions) {
            for (&literal, weight) in literals.iter().zip(WEIGHTS) {
                let list = &mut lists[literal.variable()];
                match list.last_mut() {
                    _ if literal.variable() == 0 => knowledge[transition as usize] += weight << literal.0,
                    Some(last) if last.transition == transition => last.weight += weight,
                    _ => list.push(Occurrence { transition, weight }),
                }
            }
        }
        let ends = lists.iter().scan(0, |end, list| {
            *end += list.len() as u32;
            Some(*end)
        });
        let mut propagator = Self {
            implications: implications.clone(),
            values: vec![0; 2 * variables],
            assignments: vec![Assignment { reason: Reason::Decision, level: 0, place: 0 }; variables],
            trail: Vec::with_capacity(variables),
            decisions: Vec::new(),
            told: [0; 2],
            knowledge,
            starts: [0].into_iter().chain(ends).collect(),
            occurrences: lists.concat(),
            watches: vec![Vec::new(); 2 * variables],
            store: Vec::new(),
            is_refuted: false,
            ticks: 0,
        };
        propagator.assign(Literal::TRUE, Reason::Decision);
        for transition in 0..problem.transitions.len() {
            let implied = implications.of(propagator.knowledge[transition]);
            propagator.is_refuted |= !propagator.force(problem, transition as u32, implied);
        }
        problem.clauses.iter().for_each(|clause| _ = propagator.require(clause, 0));
        propagator
    }

    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.values[literal.index()] < 0
    }

    #[inline]
    pub fn is_assigned(&self, variable: usize) -> bool {
        self.values[2 * variable] != 0
    }

    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    #[inline]
    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.trail.len());
        self.assign(literal, Reason::Decision);
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        (self.values[literal.index()], self.values[(!literal).index()]) = (1, -1);
        self.assignments[literal.variable()] =
            Assignment { reason, level: self.decisions.len() as u32, place: self.trail.len() as u32 };
        self.trail.push(literal);
    }

    /// Takes back all but so many decisions, and what followed from them.
    #[inline]
    pub fn retreat(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else { return };
        for &literal in &self.trail[start..self.told[0].max(start)] {
            let (variable, doubling) = (literal.variable(), u32::from(literal.is_positive()));
            for occurrence in
                &self.occurrences[self.starts[variable] as usize..self.starts[variable + 1] as usize]
            {
                self.knowledge[occurrence.transition as usize] -= occurrence.weight << doubling;
            }
        }
        for literal in self.trail.drain(start..) {
            (self.values[literal.index()], self.values[(!literal).index()]) = (0, 0);
        }
        self.decisions.truncate(level);
        self.told = self.told.map(|told| told.min(start));
    }

    /// Assigns all that follows, or gives a constraint that fails.
    #[inline]
    pub fn propagate(&mut self, problem: &Problem) -> Option<Reason> {
        loop {
            // Transitions come first, since they cost less and are all in the cache.
            let failure = if let Some(&literal) = self.trail.get(self.told[0]) {
                self.told[0] += 1;
                self.tell_transitions(problem, literal)
            } else {
                let literal = *self.trail.get(self.told[1])?;
                self.told[1] += 1;
                if self.watches[(!literal).index()].is_empty() { None } else { self.tell_clauses(!literal) }
            };
            if failure.is_some() {
                self.is_refuted |= self.decisions.is_empty();
                return failure;
            }
        }
    }

    #[inline]
    fn tell_transitions(&mut self, problem: &Problem, literal: Literal) -> Option<Reason> {
        let (variable, doubling) = (literal.variable(), u32::from(literal.is_positive()));
        let (mut start, end) = (self.starts[variable] as usize, self.starts[variable + 1] as usize);
        let mut failure = None;
        self.ticks += 4 + 3 * (end - start) as u64;
        while start < end {
            // Which transitions have news cannot be predicted, so they are listed without a branch.
            let (mut news, mut count, stop) = ([(0, 0); 16], 0, end.min(start + 16));
            for occurrence in &self.occurrences[start..stop] {
                let knowledge = &mut self.knowledge[occurrence.transition as usize];
                *knowledge += occurrence.weight << doubling;
                let implied = self.implications.of(*knowledge);
                news[count & 15] = (occurrence.transition, implied);
                count += usize::from(implied != 0);
            }
            for &(transition, implied) in &news[..count] {
                if failure.is_none() && !self.force(problem, transition, implied) {
                    failure = Some(Reason::Transition(transition));
                }
            }
            start = stop;
        }
        failure
    }

    /// Assigns what a transition implies, unless that cannot be.
    #[inline]
    fn force(&mut self, problem: &Problem, transition: u32, mut implied: u32) -> bool {
        if implied == IMPOSSIBLE {
            return false;
        }
        let literals = &problem.transitions[transition as usize];
        while implied != 0 {
            let bit = implied.trailing_zeros();
            let literal = Literal(literals[bit as usize & 15].0 ^ (bit >> 4 ^ 1));
            match self.values[literal.index()] {
                0 => self.assign(literal, Reason::Transition(transition)),
                1 => {}
                _ => return false,
            }
            implied &= implied - 1;
        }
        true
    }

    fn tell_clauses(&mut self, falsified: Literal) -> Option<Reason> {
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let (mut read, mut kept, mut failure) = (0, 0, None);
        self.ticks += 4 + 2 * watches.len() as u64;
        while let Some(&watch) = watches.get(read) {
            (watches[kept], read, kept) = (watch, read + 1, kept + 1);
            if self.is_true(watch.blocker) {
                continue;
            }
            let mut other = watch.blocker;
            if watch.clause & BINARY == 0 {
                self.ticks += 16;
                let (header, rest) = self.store[watch.clause as usize..].split_at_mut(HEADER);
                let literals = &mut rest[..header[0].index()];
                other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
                if self.values[other.index()] > 0 {
                    watches[kept - 1].blocker = other;
                    continue;
                }
                let is_open = |literal: &Literal| self.values[literal.index()] >= 0;
                let latest = header[2].index();
                let later = literals[latest..].iter().position(is_open).map(|at| at + latest);
                if let Some(at) =
                    later.or_else(|| literals[2..latest].iter().position(is_open).map(|at| at + 2))
                {
                    let open = literals[at];
                    header[2] = Literal(at as u32);
                    if self.values[open.index()] > 0 {
                        watches[kept - 1].blocker = open;
                    } else {
                        (literals[0], literals[1], literals[at]) = (other, open, falsified);
                        self.watches[open.index()].push(Watch { blocker: other, clause: watch.clause });
                        kept -= 1;
                    }
                    continue;
                }
            }
            let reason = Reason::Clause(watch.clause & !BINARY);
            if self.is_false(other) {
                failure = Some(reason);
                break;
            }
            self.assign(other, reason);
        }
        watches.drain(kept..read);
        self.watches[falsified.index()] = watches;
        failure
    }

    /// Adds a clause while no decision is made, without the literals that are false.
    pub fn require(&mut self, literals: &[Literal], note: u32) -> Option<u32> {
        if literals.iter().any(|&literal| self.is_true(literal)) {
            return None;
        }
        match Vec::from_iter(literals.iter().copied().filter(|&literal| !self.is_false(literal)))[..] {
            [] => self.is_refuted = true,
            [only] => self.assign(only, Reason::Decision),
            ref open => return Some(self.attach(open, note)),
        }
        None
    }

    /// Stores a clause, and watches its first two literals.
    pub fn attach(&mut self, literals: &[Literal], note: u32) -> u32 {
        let place = self.store.len() as u32;
        self.store.extend([literals.len() as u32, note, 2].map(Literal));
        self.store.extend_from_slice(literals);
        let clause = if literals.len() == 2 { place | BINARY } else { place };
        self.watches[literals[0].index()].push(Watch { blocker: literals[1], clause });
        self.watches[literals[1].index()].push(Watch { blocker: literals[0], clause });
        place
    }

    #[inline]
    pub fn clause(&self, place: u32) -> &[Literal] {
        &self.store[place as usize + HEADER..][..self.store[place as usize].index()]
    }

    pub fn note(&mut self, place: u32) -> &mut u32 {
        &mut self.store[place as usize + 1].0
    }

    /// The place and the note of each clause.
    pub fn clauses(&self) -> impl Iterator<Item = (u32, u32)> {
        let next = |&place: &usize| Some(place + HEADER + self.store.get(place)?.index());
        std::iter::successors(Some(0), next)
            .map_while(|place| Some((place as u32, self.store.get(place + 1)?.0)))
    }

    /// While no decision is made, keeps only the clauses whose notes are wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(u32) -> bool) {
        let wanted = Vec::from_iter(self.clauses().filter(|&(_, note)| is_wanted(note)));
        let store = std::mem::take(&mut self.store);
        self.store.reserve(store.len());
        self.watches.iter_mut().for_each(Vec::clear);
        for (place, note) in wanted {
            self.require(&store[place as usize + HEADER..][..store[place as usize].index()], note);
        }
        self.ticks += 2 * store.len() as u64;
    }
}
