//! Backtracking over the cells in the order of the scan, dead before alive.
//!
//! Once some lines are settled, the rest of the search depends only on those of their variables that share a
//! constraint with a later one. A memo of the ones that have led nowhere keeps a long box from costing more than its
//! length, where it would otherwise multiply all that fits in its two ends.

use std::sync::Arc;

use super::implications::Implications;
use super::problem::{Literal, Problem};
use super::propagator::Propagator;
use crate::method::{Memo, Node, Ticks, Tree, Walk};
use crate::space::Cell;

/// A memo with longer keys than this would hardly ever be asked for one that it has.
const MOST_KEY_BITS: usize = 256;
/// A subtree that took less work than this is as quickly searched again as stored.
const WORTH_STORING: Ticks = 500;

/// What all threads share.
struct Guide {
    /// For each variable, the number of its line.
    line_of: Vec<u32>,
    /// For each line, the earlier variables that matter from there on, unless they are too many.
    borders: Vec<Option<Vec<Literal>>>,
    key_words: usize,
    /// For each border that has led nowhere, one more than the cells that could still be taken.
    memo: Memo,
    /// For each literal, how many places of generation 0 it takes.
    weights: Vec<u32>,
    /// For each variable, the literal that says that the earlier ones rule out a shorter period.
    witnesses: Vec<Literal>,
}

#[derive(Clone, Copy)]
struct Level {
    /// The first variable without a value.
    next: usize,
    population: usize,
    /// The ticks when the level was entered, if it is the first in its line.
    entered: Option<Ticks>,
}

pub(crate) struct Backtracker {
    problem: Arc<Problem>,
    state: Propagator,
    guide: Arc<Guide>,
    levels: Vec<Level>,
    key: Vec<u64>,
}

/// A search by backtracking on so many threads, within so many bytes beside the threads' own.
pub(crate) fn backtracking(
    problem: Arc<Problem>,
    implications: Arc<Implications>,
    threads: usize,
    bytes: u64,
) -> Walk<Backtracker> {
    let guide = Arc::new(Guide::new(&problem, bytes));
    let plant = move || {
        let mut state = Propagator::new(&problem, &implications);
        state.propagate(&problem);
        // The root has one child, so that a problem which needs no decision has a node for its solution too.
        let levels = vec![Level { next: 0, population: 0, entered: None }];
        Backtracker {
            problem: problem.clone(),
            state,
            guide: guide.clone(),
            levels,
            key: vec![0; guide.key_words],
        }
    };
    Walk::new(plant, None, threads, u64::MAX)
}

impl Guide {
    fn new(problem: &Problem, bytes: u64) -> Self {
        let mut line_of = vec![0; problem.variables];
        let ends = problem.lines.iter().skip(1).chain([&problem.variables]);
        (0..)
            .zip(problem.lines.iter().zip(ends))
            .for_each(|(line, (&start, &end))| line_of[start..end].fill(line));
        let mut last_line = line_of.clone();
        let transitions = problem.transitions.iter().map(|transition| &transition[..]);
        for constraint in transitions.chain(problem.clauses.iter().map(Vec::as_slice)) {
            let last = constraint.iter().map(|literal| line_of[literal.variable()]).max().unwrap_or(0);
            for variable in constraint.iter().map(|literal| literal.variable()) {
                last_line[variable] = last_line[variable].max(last);
            }
        }
        let mut borders = vec![Some(Vec::new()); problem.lines.len()];
        for variable in 1..problem.variables {
            for border in &mut borders[line_of[variable] as usize + 1..last_line[variable] as usize + 1] {
                border.take_if(|border| border.len() == MOST_KEY_BITS);
                border.iter_mut().for_each(|border| border.push(Literal::new(variable, true)));
            }
        }
        let key_words =
            1 + borders.iter().flatten().map(|border| border.len().div_ceil(64)).max().unwrap_or(0);
        let mut weights = vec![0; 2 * problem.variables];
        problem.places.iter().for_each(|(_, taken)| weights[taken.index()] += 1);
        let witness = |variable: usize| {
            let passed = problem.witnesses.partition_point(|witness| witness.variable() < variable.max(1));
            problem.witnesses[..passed].last().copied().unwrap_or(Literal::TRUE)
        };
        let witnesses = (0..problem.variables).map(witness).collect();
        Self { line_of, borders, key_words, memo: Memo::new(bytes), weights, witnesses }
    }
}

impl Backtracker {
    fn level(&self) -> Level {
        self.levels[self.levels.len() - 1]
    }

    /// Makes the key of the border before a variable's line, and gives one more than the places that may be taken
    /// from there on.
    fn border(&mut self, variable: usize) -> Option<u64> {
        let Self { problem, state, guide, key, .. } = self;
        let line = guide.line_of[variable] as usize;
        let border = guide.borders[line].as_ref()?;
        key.fill(0);
        key[0] = line as u64;
        for (word, literals) in key[1..].iter_mut().zip(border.chunks(64)) {
            *word = literals.iter().fold(0, |word, &literal| word << 1 | u64::from(state.is_true(literal)));
        }
        state.ticks += 60 + border.len() as u64;
        let earlier = || state.trail.iter().filter(|literal| literal.variable() < problem.lines[line]);
        let taken = || earlier().map(|literal| guide.weights[literal.index()] as usize).sum::<usize>();
        Some(problem.most.map_or(1, |most| (most - taken()) as u64 + 1))
    }

    /// Goes down to the node that the trail has come to since a place on it, unless that leads nowhere.
    #[inline]
    fn enter(&mut self, since: usize, retraced: bool) -> Option<Node> {
        let Level { next: former, mut population, .. } = self.level();
        if let Some(most) = self.problem.most {
            population += self.state.trail[since..]
                .iter()
                .map(|one| self.guide.weights[one.index()] as usize)
                .sum::<usize>();
            if population > most {
                return None;
            }
        }
        let Some(next) = (former..self.problem.variables).find(|&variable| !self.state.is_assigned(variable))
        else {
            self.levels.push(Level { next: former, population, entered: None });
            return Some(Node::Solution);
        };
        let is_first = !retraced && self.guide.line_of[next] != self.guide.line_of[former];
        if is_first && self.border(next).is_some_and(|room| self.guide.memo.get(&self.key) >= room) {
            return None;
        }
        self.levels.push(Level { next, population, entered: is_first.then_some(self.state.ticks) });
        Some(Node::Branch)
    }
}

impl Tree for Backtracker {
    const IS_BINARY: bool = true;

    #[inline]
    fn descend(&mut self, from: u64, retraced: bool) -> Option<(u64, Node)> {
        if self.levels.len() == 1 {
            return (from == 0 && !self.state.is_refuted)
                .then(|| Some((0, self.enter(0, retraced)?)))
                .flatten();
        }
        let (level, since) = (self.state.level(), self.state.trail.len());
        for choice in from..2 {
            self.state.decide(Literal::new(self.level().next, choice == 1));
            if self.state.propagate(&self.problem).is_none()
                && let Some(node) = self.enter(since, retraced)
            {
                return Some((choice, node));
            }
            self.state.retreat(level);
        }
        None
    }

    #[inline]
    fn ascend(&mut self, is_barren: bool) {
        let Level { next, entered, .. } = self.level();
        if is_barren
            && entered.is_some_and(|entered| self.state.ticks - entered > WORTH_STORING)
            && let Some(room) = self.border(next)
        {
            self.guide.memo.replace(&self.key, room);
        }
        self.levels.pop();
        self.state.retreat(self.levels.len().saturating_sub(2));
    }

    fn has_more(&self, depth: usize, choice: u64) -> bool {
        depth > 0 && choice == 0
    }

    fn patterns(&self) -> Vec<Vec<Cell>> {
        vec![self.partial()]
    }

    fn settled(&self) -> u64 {
        let next = self.level().next;
        if self.state.is_true(self.guide.witnesses[next]) { next as u64 } else { 0 }
    }

    fn partial(&self) -> Vec<Cell> {
        self.problem.pattern(|literal| self.state.is_true(literal))
    }

    fn ticks(&self) -> Ticks {
        self.state.ticks
    }
}
