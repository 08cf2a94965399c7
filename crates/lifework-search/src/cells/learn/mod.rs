//! Clause learning, as in a SAT solver, but with the rule as a constraint of its own kind.
//!
//! Life needs 190 clauses for each cell of each generation, or many extra variables, and a SAT solver spends most of its
//! time on those. Here one look in a table does their work, and a clause is made only to explain a conflict.
//!
//! Each thread has a solver that starts from another corner of the grid, and they tell each other their best clauses.

mod analysis;
mod counter;
mod order;
mod solver;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::Value;
use solver::{Answer, Lesson, Solver};

use super::implications::Implications;
use super::problem::Problem;
use crate::method::{Headway, Method, Ticks, Turn, lock};
use crate::space::{Frame, minus};

/// A solver that has fallen further behind than this many clauses goes without the oldest.
const MOST_NEWS: usize = 1 << 14;
/// The store of clauses has places of 31 bits.
const MOST_ROOM: u64 = 1 << 30;

pub(crate) struct Learning {
    problem: Problem,
    implications: Arc<Implications>,
    /// How fast a variable's weight falls with each cell along the scan, and across it.
    slopes: [f32; 2],
    most_solvers: usize,
    room: usize,
    /// The clauses of an earlier run.
    saved: Vec<Lesson>,
    school: Mutex<School>,
}

#[derive(Default)]
struct School {
    idle: Vec<Pupil>,
    enrolled: usize,
    /// The latest lessons with the number of each one's teacher, and how many came before them.
    news: VecDeque<(usize, Arc<Lesson>)>,
    forgotten: usize,
    conflicts: u64,
    best: usize,
}

struct Pupil {
    number: usize,
    solver: Solver,
    /// How many lessons it has heard.
    heard: usize,
}

impl Learning {
    /// A search on so many threads, unless even one would need more than so many bytes.
    ///
    /// A problem that `is_dense` has all of its generations free, and is best taken strictly line by line.
    pub fn new(
        problem: &Problem,
        implications: Arc<Implications>,
        is_dense: bool,
        threads: usize,
        bytes: u64,
    ) -> Option<Self> {
        let own = problem.bytes() + counter::bytes(problem);
        let most_solvers = (bytes / (3 * own)).min(threads as u64).checked_sub(1)? + 1;
        Some(Self {
            problem: counter::with_clauses(problem),
            implications,
            slopes: if is_dense { [1.5, 0.1] } else { [0.4, 0.4] },
            most_solvers: most_solvers as usize,
            // A literal takes 4 bytes, as many again while the store is tidied, and its share of the watches.
            room: ((bytes / most_solvers - own) / 16).min(MOST_ROOM) as usize,
            saved: Vec::new(),
            school: Mutex::default(),
        })
    }

    fn pupil(&self) -> Option<Pupil> {
        let mut school = lock(&self.school);
        if !school.idle.is_empty() || school.enrolled == self.most_solvers {
            return school.idle.pop();
        }
        let number = school.enrolled;
        school.enrolled += 1;
        drop(school);
        let mut solver = Solver::new(&self.problem, &self.implications, self.weights(number), self.room);
        solver.state.ticks += self.problem.bytes();
        self.saved.iter().for_each(|lesson| solver.adopt(lesson));
        solver.lessons = (self.most_solvers > 1).then(Vec::new);
        Some(Pupil { number, solver, heard: 0 })
    }

    /// The weights of the variables for one solver. Each four have the four corners, and slopes of their own.
    fn weights(&self, number: usize) -> Vec<f32> {
        let spots = &self.problem.spots;
        let frame =
            Frame::around(spots[1..].iter().copied()).unwrap_or(Frame { corner: [0, 0], size: [1, 1] });
        // Where the scan's start is special, all keep to that side.
        let is_reversed = [self.slopes[0] == self.slopes[1] && (number + 1) & 2 != 0, number & 1 != 0];
        let steepness = 1.0 / (1.0 + 0.3 * (number / 4) as f32) * if number / 4 % 2 == 1 { 2.0 } else { 1.0 };
        // The furthest weight must not be lost in rounding.
        let fall = self.slopes[0] * frame.size[0] as f32 + self.slopes[1] * frame.size[1] as f32;
        let steepness = steepness.min(55.0 / fall);
        let weight = |&spot| {
            let from_corner =
                |axis: usize| match minus(spot, frame.corner)[axis].clamp(0, frame.size[axis] - 1) {
                    steps if is_reversed[axis] => frame.size[axis] - 1 - steps,
                    steps => steps,
                };
            (-steepness * (0..2).map(|axis| self.slopes[axis] * from_corner(axis) as f32).sum::<f32>()).exp()
        };
        spots.iter().map(weight).collect()
    }
}

impl Method for Learning {
    fn work(&self, ticks: Ticks) -> Turn {
        let Some(mut pupil) = self.pupil() else { return Turn::default() };
        let (mut turn, solver) = (Turn::default(), &mut pupil.solver);
        let (start, conflicts) = (solver.state.ticks, solver.conflicts);
        let news = {
            let school = lock(&self.school);
            let unheard = school.news.iter().skip(pupil.heard.saturating_sub(school.forgotten));
            pupil.heard = school.forgotten + school.news.len();
            Vec::from_iter(
                unheard.filter(|&&(teacher, _)| teacher != pupil.number).map(|(_, lesson)| lesson.clone()),
            )
        };
        news.iter().for_each(|lesson| solver.adopt(lesson));
        match solver.solve(&self.problem, solver.state.ticks + ticks) {
            Answer::Solution => {
                let state = &solver.state;
                turn.found.push(self.problem.pattern(|literal| state.is_true(literal)));
                let otherwise = self
                    .problem
                    .cells
                    .iter()
                    .map(|&(_, cell)| if state.is_true(cell) { !cell } else { cell });
                let mut other = Vec::from_iter(otherwise);
                other.sort_unstable();
                other.dedup();
                let lesson = (0, other);
                solver.adopt(&lesson);
                solver.lessons.iter_mut().for_each(|lessons| lessons.push(lesson.clone()));
            }
            Answer::Refuted => turn.is_exhausted = true,
            Answer::Unknown => turn.is_full = solver.is_full(),
        }
        turn.ticks = solver.state.ticks - start + 1;
        let school = &mut *lock(&self.school);
        let lessons = solver.lessons.iter_mut().flat_map(|lessons| lessons.drain(..));
        school.news.extend(lessons.map(|lesson| (pupil.number, Arc::new(lesson))));
        school.forgotten += school.news.drain(..school.news.len().saturating_sub(MOST_NEWS)).len();
        school.conflicts += solver.conflicts - conflicts;
        turn.headway = Headway::Conflicts(school.conflicts);
        if solver.best.len() > school.best {
            school.best = solver.best.len();
            solver.best.sort_unstable();
            let cells = self.problem.pattern(|literal| solver.best.binary_search(&literal).is_ok());
            let has_full_period = self.problem.witnesses.is_empty();
            turn.partial = has_full_period.then_some((school.best as u64, cells));
        }
        school.idle.push(pupil);
        turn
    }

    fn save(&self) -> Value {
        let school = lock(&self.school);
        match school.idle.iter().max_by_key(|pupil| pupil.solver.conflicts) {
            Some(pupil) => serde_json::json!(Vec::from_iter(pupil.solver.digest())),
            None => serde_json::json!(self.saved),
        }
    }

    fn restore(&mut self, saved: &Value) -> Option<()> {
        self.saved = Vec::deserialize(saved).ok()?;
        Some(())
    }
}
