//! One thread's conflict-driven clause learning.

use std::sync::Arc;

use super::analysis::Analysis;
use super::order::Order;
use crate::cells::implications::Implications;
use crate::cells::problem::{Literal, Problem};
use crate::cells::propagator::{Propagator, Reason};
use crate::method::Ticks;

/// The note of a clause that must be kept is 0. That of a learnt one is its glue, and from bit 8 up the number of
/// tidyings there had been when it was last of use.
const GLUE: u32 = 0xff;
const DOOMED: u32 = u32::MAX;
/// A clause with so little glue is kept for good, and one with this much while it is of use.
const LASTING_GLUE: u32 = 2;
const USEFUL_GLUE: u32 = 6;
/// A clause with so little glue is told to the other solvers.
const SHARED_GLUE: u32 = 4;
/// The conflicts between two restarts are this times the next term of Luby's sequence.
const RESTART_UNIT: u64 = 200;

/// A clause that is worth telling other solvers, and its glue.
pub(super) type Lesson = (u32, Vec<Literal>);

pub(super) enum Answer {
    /// Every variable has a value.
    Solution,
    Refuted,
    Unknown,
}

pub(super) struct Solver {
    pub state: Propagator,
    analysis: Analysis,
    order: Order,
    /// The value that each variable last had, which it is given again.
    phases: Vec<bool>,
    pub conflicts: u64,
    restarts: u64,
    next_restart: u64,
    tidyings: u32,
    next_tidying: u64,
    /// The most literals that the store of clauses may hold.
    room: usize,
    /// What has been learnt since it was last passed on, if anyone listens.
    pub lessons: Option<Vec<Lesson>>,
    /// The longest trail that has had no conflict.
    pub best: Vec<Literal>,
}

impl Solver {
    pub fn new(problem: &Problem, implications: &Arc<Implications>, weights: Vec<f32>, room: usize) -> Self {
        Self {
            state: Propagator::new(problem, implications),
            analysis: Analysis::new(problem.variables),
            order: Order::new(weights),
            phases: vec![false; problem.variables],
            conflicts: 0,
            restarts: 0,
            next_restart: RESTART_UNIT,
            tidyings: 0,
            next_tidying: 1000,
            room,
            lessons: None,
            best: Vec::new(),
        }
    }

    pub fn solve(&mut self, problem: &Problem, until: Ticks) -> Answer {
        while !self.state.is_refuted {
            if let Some(failure) = self.state.propagate(problem) {
                self.learn(problem, failure);
            } else if self.state.ticks >= until || self.is_full() {
                return Answer::Unknown;
            } else if self.conflicts >= self.next_tidying || self.state.store.len() > self.room {
                self.tidy();
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(variable) = self.next_variable() {
                self.state.decide(Literal::new(variable, self.phases[variable]));
            } else {
                return Answer::Solution;
            }
        }
        Answer::Refuted
    }

    /// Whether the clauses that must be kept leave too little room for learning.
    pub fn is_full(&self) -> bool {
        self.next_tidying == u64::MAX
    }

    /// Takes on a clause from outside, which is kept for good if its glue is 0.
    pub fn adopt(&mut self, (glue, literals): &Lesson) {
        self.retreat(0);
        self.state.require(literals, if *glue == 0 { 0 } else { glue | self.tidyings << 8 });
        self.state.ticks += 50;
    }

    /// The learnt clauses that a later search should start with.
    pub fn digest(&self) -> impl Iterator<Item = Lesson> {
        let settled = self.state.decisions.first().copied().unwrap_or(self.state.trail.len());
        let units = self.state.trail[..settled].iter().map(|&literal| (1, vec![literal]));
        let best = self.state.clauses().filter(|(_, note)| (1..=USEFUL_GLUE).contains(&(note & GLUE)));
        units.chain(best.map(|(place, note)| (note & GLUE, self.state.clause(place).to_vec())))
    }

    fn next_variable(&mut self) -> Option<usize> {
        while self.state.is_assigned(self.order.first()?) {
            self.order.remove_first();
        }
        self.order.first()
    }

    fn retreat(&mut self, level: usize) {
        let Some(&start) = self.state.decisions.get(level) else { return };
        for literal in &self.state.trail[start..] {
            self.phases[literal.variable()] = literal.is_positive();
            self.order.restore(literal.variable());
        }
        self.state.ticks += 20 * (self.state.trail.len() - start) as u64;
        self.state.retreat(level);
    }

    /// Takes back the decisions that the order would no longer make first.
    fn restart(&mut self) {
        self.restarts += 1;
        let mut term = self.restarts;
        while !(term + 1).is_power_of_two() {
            term -= (1 << term.ilog2()) - 1;
        }
        self.next_restart = self.conflicts + RESTART_UNIT * term.div_ceil(2);
        let next = self.next_variable().map_or(0.0, |variable| self.order.activity(variable));
        let activity = |&place: &usize| self.order.activity(self.state.trail[place].variable());
        self.retreat(self.state.decisions.iter().take_while(|place| activity(place) > next).count());
    }

    fn learn(&mut self, problem: &Problem, failure: Reason) {
        let Some(&sound) = self.state.decisions.last() else { return };
        if sound > self.best.len() {
            self.state.trail[..sound].clone_into(&mut self.best);
        }
        self.analysis.learn(&self.state, problem, failure);
        self.conflicts += 1;
        self.state.ticks += 60 * self.analysis.involved.len() as u64;
        self.analysis.involved.iter().for_each(|&variable| self.order.bump(variable));
        self.order.fade();
        for &place in &self.analysis.used {
            let note = self.state.note(place);
            *note = if *note == 0 { 0 } else { *note & GLUE | (self.tidyings + 1) << 8 };
        }
        let second = self.analysis.clause.get(1).map(|second| self.state.assignments[second.variable()]);
        self.retreat(second.map_or(0, |second| second.level as usize));
        let (clause, glue) = (&self.analysis.clause, self.analysis.glue.min(GLUE));
        let place = second.map(|_| self.state.attach(clause, glue | self.tidyings << 8));
        self.state.assign(clause[0], place.map_or(Reason::Decision, Reason::Clause));
        if let Some(lessons) = self.lessons.as_mut().filter(|_| glue <= SHARED_GLUE) {
            lessons.push((glue, clause.clone()));
        }
    }

    /// Forgets the learnt clauses that are least likely to be of use again.
    fn tidy(&mut self) {
        self.retreat(0);
        self.tidyings += 1;
        self.next_tidying = self.conflicts + (12 * self.conflicts.isqrt()).max(600);
        let (state, now, is_tight) = (&self.state, self.tidyings, self.state.store.len() > self.room);
        let is_safe = |note: u32| {
            let is_good =
                note & GLUE <= LASTING_GLUE || (note & GLUE <= USEFUL_GLUE && (note >> 8) + 1 >= now);
            note == 0 || (is_good && !is_tight)
        };
        let mut doubtful = Vec::from_iter(state.clauses().filter(|&(_, note)| !is_safe(note)));
        doubtful.sort_unstable_by_key(|&(place, note)| (note >> 8 < now, state.clause(place).len(), place));
        let kept = if is_tight { doubtful.len() / 4 } else { doubtful.len() * 3 / 5 };
        doubtful[kept..].iter().for_each(|&(place, _)| *self.state.note(place) = DOOMED);
        self.state.retain(|note| note != DOOMED);
        if is_tight && self.state.store.len() > self.room / 8 * 7 {
            self.next_tidying = u64::MAX;
        }
    }
}
