//! All that the threads of a search share: the race, and what it has found.

use std::collections::BTreeSet;

use lifework::{Error, Result, Settings, internal};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::method::Ticks;
use crate::question::{Key, Question, Solution};
use crate::race::{Race, Standings, Terms};
use crate::space::Cell;

/// What the race is for. The smallest solution is found by asking for one with fewer cells until there is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Aim {
    Any,
    Smaller,
    All,
    /// The answer is complete.
    Nothing,
}

/// What a solution costs beside its cells and keys.
const BYTES_A_SOLUTION: u64 = 1500;

pub(super) struct Ledger {
    pub aim: Aim,
    pub terms: Terms,
    pub race: Race,
    /// The number of the race, by which the news of an earlier one is known.
    pub heat: u64,
    pub solutions: Vec<Solution>,
    /// The key of each phase of each solution.
    pub known: FxHashSet<Key>,
    pub bytes: u64,
    pub partial: Option<(u64, Vec<Cell>)>,
    pub ticks: Ticks,
    /// Why a solution could not be checked. The search has moved past it, so it must neither go on nor be saved.
    pub failure: Option<Error>,
}

impl Ledger {
    pub fn new(question: &Question, threads: usize, bytes: u64) -> Self {
        let aim = match question {
            Question { wants_smallest: true, .. } => Aim::Smaller,
            Question { wants_all: true, .. } => Aim::All,
            _ => Aim::Any,
        };
        let terms = Terms { most: question.most, wants_all: aim == Aim::All, threads, bytes, only: None };
        let (race, solutions, known) =
            (Race::new(question, terms, Standings::default()), Vec::new(), FxHashSet::default());
        let mut ledger = Self {
            aim,
            terms,
            race,
            heat: 0,
            solutions,
            known,
            bytes: 0,
            partial: None,
            ticks: 0,
            failure: None,
        };
        ledger.settle(question);
        ledger
    }

    /// Starts another race.
    pub fn restart(&mut self, question: &Question, aim: Aim, most: Option<usize>, standings: Standings) {
        self.terms = Terms { most, wants_all: aim == Aim::All, ..self.terms };
        (self.aim, self.race, self.heat) = (aim, Race::new(question, self.terms, standings), self.heat + 1);
    }

    /// Keeps a solution, unless it is known.
    pub fn keep(&mut self, solution: Solution, keys: Vec<Key>) {
        if keys.iter().all(|key| !self.known.contains(key)) {
            let key_bytes = keys.iter().map(|key| key.len() as u64 + 64).sum::<u64>();
            self.bytes += BYTES_A_SOLUTION + 24 * solution.population() + key_bytes;
            self.known.extend(keys);
            self.solutions.push(solution);
        }
    }

    /// Takes a solution that any race has found, for what it is still worth.
    pub fn accept(&mut self, question: &Question, solution: Solution, keys: Vec<Key>) {
        let population = solution.population() as usize;
        match self.aim {
            _ if self.terms.most.is_some_and(|most| population > most) => {}
            Aim::Nothing => {}
            Aim::All => self.keep(solution, keys),
            Aim::Any => (self.aim, self.solutions) = (Aim::Nothing, vec![solution]),
            Aim::Smaller => {
                (self.solutions, self.known, self.bytes) = Default::default();
                self.keep(solution, keys);
                // What had no solution has none under a lower limit.
                let standings =
                    Standings { finished: BTreeSet::clone(self.race.finished()), ..Standings::default() };
                self.restart(question, Aim::Smaller, Some(population - 1), standings);
            }
        }
    }

    /// Moves on if the race has ruled everything out.
    pub fn settle(&mut self, question: &Question) {
        while self.aim != Aim::Nothing && (self.race.is_exhausted() || self.terms.most == Some(0)) {
            match self.solutions.first().filter(|_| self.aim == Aim::Smaller && question.wants_all) {
                Some(least) => {
                    self.restart(question, Aim::All, Some(least.population() as usize), Standings::default())
                }
                None => self.aim = Aim::Nothing,
            }
        }
    }

    /// The solutions that will not be taken back.
    pub fn certain(&self) -> &[Solution] {
        if self.aim == Aim::Smaller { &[] } else { &self.solutions }
    }

    /// Fails if the search cannot go on.
    pub fn check(&self, settings: &Settings) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let is_full = self.aim != Aim::Nothing && (self.race.is_stuck() || self.bytes > self.terms.bytes / 2);
        if is_full { Err(internal::exceeded(settings, "the search")) } else { Ok(()) }
    }
}
