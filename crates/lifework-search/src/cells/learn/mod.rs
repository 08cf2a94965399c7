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
use crate::space::{Frame, Point, minus};

/// A solver that has fallen further behind than this many clauses goes without the oldest.
const MOST_NEWS: usize = 1 << 14;
/// One corner may be far worse than another, so after this many conflicts even a single thread tries a second.
const PATIENCE: u64 = 50_000;
/// The store of clauses has places of 31 bits.
const MOST_ROOM: u64 = 1 << 30;

pub(crate) struct Learning {
    problem: Problem,
    implications: Arc<Implications>,
    is_strict: bool,
    most_solvers: usize,
    room: usize,
    /// The clauses of an earlier run.
    saved: Vec<Lesson>,
    school: Mutex<School>,
}

#[derive(Default)]
struct School {
    idle: VecDeque<Pupil>,
    enrolled: usize,
    /// The latest lessons with the number of each one's teacher, and how many came before them.
    news: VecDeque<(usize, Arc<Lesson>)>,
    forgotten: usize,
    conflicts: u64,
    best: usize,
    /// The clause that rules out each solution so far, without which a later run would find them all again.
    solved: Vec<Lesson>,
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
    /// A problem that `is_strict` is best taken in the order of its scan, as a box is, which is free in all generations.
    pub fn new(
        problem: &Problem,
        implications: Arc<Implications>,
        is_strict: bool,
        threads: usize,
        bytes: u64,
    ) -> Option<Self> {
        let own = problem.bytes() + counter::bytes(problem);
        let most_solvers =
            (bytes / (3 * own)).min(threads.max(2 - usize::from(is_strict)) as u64).checked_sub(1)? + 1;
        Some(Self {
            problem: counter::with_clauses(problem),
            implications,
            is_strict,
            most_solvers: most_solvers as usize,
            // A literal takes 4 bytes, as many again while the store is tidied, and its share of the watches.
            room: ((bytes / most_solvers - own) / 16).min(MOST_ROOM) as usize,
            saved: Vec::new(),
            school: Mutex::default(),
        })
    }

    fn pupil(&self) -> Option<Pupil> {
        let mut school = lock(&self.school);
        let is_lucky = school.conflicts < PATIENCE || school.enrolled > 1;
        if school.enrolled == self.most_solvers || (is_lucky && !school.idle.is_empty()) {
            return school.idle.pop_front();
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

    /// The weights of the variables for one solver. Each four have the four corners, and a steepness of their own.
    fn weights(&self, number: usize) -> Vec<f32> {
        let spots = &self.problem.spots;
        let frame =
            Frame::around(spots[1..].iter().copied()).unwrap_or(Frame { corner: [0, 0], size: [1, 1] });
        // Where the scan's first line is special, all solvers start from that side.
        let is_reversed = [!self.is_strict && (number + 1) & 2 != 0, number & 1 != 0];
        let fall = |&spot: &Point| {
            let near = minus(spot, frame.corner);
            let near = [0, 1].map(|axis| near[axis].clamp(0, frame.size[axis] - 1));
            let far = [0, 1].map(|axis| frame.size[axis] - 1 - near[axis]);
            let [along, across] =
                [0, 1].map(|axis| if is_reversed[axis] { far[axis] } else { near[axis] } as f32);
            // A round front is shorter than a straight one, and the edges are best left to follow the cells within.
            let inward = near.into_iter().chain(far).fold(4, i32::min) as f32;
            if self.is_strict {
                1.5 * along + 0.1 * across
            } else {
                0.56 * along.hypot(across) + 0.3 * (4.0 - inward)
            }
        };
        let steepness = if number / 4 % 2 == 1 { 2.0 } else { 1.0 } / (1.0 + 0.3 * (number / 4) as f32);
        // The least weight must not be lost in rounding.
        let steepness = steepness.min(55.0 / spots.iter().map(fall).fold(1.0, f32::max));
        spots.iter().map(|spot| (-steepness * fall(spot)).exp()).collect()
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
                lock(&self.school).solved.push(lesson);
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
        school.idle.push_back(pupil);
        turn
    }

    fn save(&self) -> Value {
        let school = lock(&self.school);
        match school.idle.iter().max_by_key(|pupil| pupil.solver.conflicts) {
            Some(pupil) => {
                serde_json::json!(Vec::from_iter(pupil.solver.digest().chain(school.solved.clone())))
            }
            None => serde_json::json!(self.saved),
        }
    }

    fn restore(&mut self, saved: &Value) -> Option<()> {
        self.saved = Vec::deserialize(saved).ok()?;
        lock(&self.school).solved = self.saved.iter().filter(|(glue, _)| *glue == 0).cloned().collect();
        Some(())
    }
}
