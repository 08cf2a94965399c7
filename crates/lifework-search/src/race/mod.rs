//! Sharing the threads among the methods, until one has found a solution or every space has been ruled out.
//!
//! Each entrant in turn works for a few milliseconds, and has a share of the work that falls with how much broader it
//! is than the narrowest that is left. It is set up only when its share has paid for that, so a quick search never
//! builds the tables of a slow one.

mod entrant;
mod field;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub(crate) use entrant::Technique;
use entrant::{Entrant, Extent, Kit, Ready};
use field::Field;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cells::Implications;
use crate::method::{Headway, Ticks, Turn};
use crate::question::Question;

/// So many spaces, and so many short cuts, are searched at once.
const SPACES_AT_ONCE: usize = 2;
const SHORT_CUTS_AT_ONCE: usize = 4;
/// The shortest turn and the longest. Between those, a turn is a small part of the work so far.
const TURNS: [Ticks; 2] = [50_000, 5_000_000];
/// The whole question at first has four times the work of all short cuts, and half of that after this long. It never
/// has less than this share of theirs.
const HEAD_START: f64 = 20e6;
const LEAST_SHARE: f64 = 0.05;

/// What a race has come to, in a form that can be stored.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standings {
    /// The entrants that have come to their ends, by name.
    pub finished: BTreeSet<String>,
    /// For each of the others that has begun, a fingerprint of its problem and what it has left to do.
    pub unfinished: BTreeMap<String, (String, Value)>,
}

enum Stage {
    Waiting,
    SettingUp,
    Running(Arc<Ready>),
    /// It has come to its end, but another thread may still be checking a solution that it has found.
    Ending,
    /// It has run out of memory. What it has done is kept for a checkpoint.
    Full(Option<Arc<Ready>>),
    Finished,
}

struct Runner {
    entrant: Arc<Entrant>,
    stage: Stage,
    /// When it next has a turn, on a clock that each entrant moves by its work over its share.
    due: Option<f64>,
    /// Whether it had no work for a thread that asked, and no turn of it has ended since.
    is_crowded: bool,
    at_work: usize,
    headway: Headway,
}

/// What each entrant is told, beside the question.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Terms {
    pub most: Option<usize>,
    pub wants_all: bool,
    pub threads: usize,
    pub bytes: u64,
    /// The one technique that runs, with no short cuts. Tests hold each to the right answer by itself.
    pub only: Option<Technique>,
}

pub(crate) struct Race {
    terms: Terms,
    runners: Vec<Runner>,
    is_open: Vec<bool>,
    standings: Standings,
    clock: f64,
    ticks: Ticks,
    /// The entrant with the largest share.
    leader: Option<usize>,
}

/// One turn of one entrant, which a thread takes away to do.
pub(crate) struct Ticket {
    runner: usize,
    entrant: Arc<Entrant>,
    terms: Terms,
    /// The method, or else what an earlier run has saved of it.
    ready: Option<Arc<Ready>>,
    saved: Option<(String, Value)>,
    ticks: Ticks,
    share: f64,
}

impl Ticket {
    pub fn is_short_cut(&self) -> bool {
        self.entrant.spaces.is_empty()
    }

    /// Sets the method up, or has it work.
    pub fn take(&mut self, question: &Question, implications: &OnceLock<Arc<Implications>>) -> Turn {
        if let Some(ready) = &self.ready {
            return ready.0.work(self.ticks);
        }
        let Terms { most, wants_all, threads, bytes, .. } = self.terms;
        self.ready = self
            .entrant
            .set_up(&Kit { question, implications, most, wants_all, threads, bytes })
            .map(|mut ready| {
                // A release that poses the problem in another way starts this part of the work again.
                if let Some((_, saved)) =
                    self.saved.as_ref().filter(|(fingerprint, _)| *fingerprint == ready.1())
                {
                    ready.0.restore(saved);
                }
                Arc::new(ready)
            });
        Turn { ticks: 1, is_full: self.ready.is_none(), ..Turn::default() }
    }
}

impl Race {
    pub fn new(question: &Question, mut terms: Terms, standings: Standings) -> Self {
        let Field { mut entrants, spaces } = Field::new(question, terms.wants_all);
        entrants.retain(|entrant| {
            terms.only.is_none_or(|only| entrant.technique == only && !entrant.spaces.is_empty())
        });
        terms.bytes /= entrants.len().clamp(1, 3 * SPACES_AT_ONCE + SHORT_CUTS_AT_ONCE) as u64;
        let runner = |entrant| Runner {
            entrant: Arc::new(entrant),
            stage: Stage::Waiting,
            due: None,
            is_crowded: false,
            at_work: 0,
            headway: Headway::None,
        };
        let runners = entrants.into_iter().map(runner).collect();
        let mut race = Self {
            terms,
            runners,
            is_open: vec![true; spaces],
            standings,
            clock: 0.0,
            ticks: 0,
            leader: None,
        };
        for runner in 0..if race.standings.finished.is_empty() { 0 } else { race.runners.len() } {
            if race.standings.finished.contains(&race.runners[runner].entrant.name()) {
                race.finish(runner);
            }
        }
        race
    }

    pub fn is_exhausted(&self) -> bool {
        !self.is_open.contains(&true)
    }

    /// Whether all that could rule out some space have run out of memory, and no short cut is left either.
    pub fn is_stuck(&self) -> bool {
        let can_run =
            || self.runners.iter().filter(|runner| !matches!(runner.stage, Stage::Full(_) | Stage::Finished));
        let is_lost = |space: usize| {
            self.is_open[space] && !can_run().any(|runner| runner.entrant.spaces.contains(&space))
        };
        (0..self.is_open.len()).any(is_lost) && can_run().all(|runner| !runner.entrant.spaces.is_empty())
    }

    /// The entrants that are in the running, with their shares.
    fn shares(&self) -> Vec<(usize, f64)> {
        let can_run = || {
            self.runners
                .iter()
                .enumerate()
                .filter(|(_, runner)| !matches!(runner.stage, Stage::Full(_) | Stage::Finished))
        };
        let open =
            Vec::from_iter((0..self.is_open.len()).filter(|&space| self.is_open[space]).take(SPACES_AT_ONCE));
        let whole =
            can_run().filter(|(_, runner)| open.iter().any(|space| runner.entrant.spaces.contains(space)));
        // A short cut waits for the narrower ones of its kind, but for one that may never end.
        let mut kinds = Vec::new();
        let is_next = |&(_, runner): &(usize, &Runner)| {
            let Entrant { technique, likeness, extent, spaces, .. } = &*runner.entrant;
            let (technique, likeness) = (*technique, *likeness);
            let ahead = kinds.iter().filter(|&&kind| kind == (technique, likeness)).count();
            let is_next = spaces.is_empty() && ahead <= usize::from(matches!(extent, Extent::Width(_)));
            kinds.extend(is_next.then_some((technique, likeness)));
            is_next
        };
        let short = can_run().filter(is_next).take(SHORT_CUTS_AT_ONCE);
        let [whole, short] = [whole.collect(), short.collect()].map(|runners: Vec<(usize, &Runner)>| {
            Vec::from_iter(runners.into_iter().map(|(number, runner)| (number, runner.entrant.breadth)))
        });
        let least = |runners: &[(usize, f64)]| {
            runners.iter().map(|&(_, breadth)| breadth).fold(f64::INFINITY, f64::min)
        };
        let (narrowest, favourite) = (least(&whole).min(least(&short)), least(&whole));
        let share = |excess: f64| (1.0 + excess).powi(-2);
        let of_short = short.iter().map(|&(_, breadth)| share(breadth - narrowest)).sum::<f64>().max(1.0);
        let head_start = 4.0 * HEAD_START / (HEAD_START + self.ticks as f64);
        let of_whole = share(favourite - narrowest).max(of_short * (LEAST_SHARE + head_start));
        let whole =
            whole.into_iter().map(|(number, breadth)| (number, of_whole * share(breadth - favourite)));
        whole.chain(short.into_iter().map(|(number, breadth)| (number, share(breadth - narrowest)))).collect()
    }

    /// The next turn, unless other threads have all that there is to do.
    pub fn ticket(&mut self, question: &Question) -> Option<Ticket> {
        let (shares, ticks) = (self.shares(), (self.ticks / 16).clamp(TURNS[0], TURNS[1]));
        self.leader =
            shares.iter().rev().max_by(|one, other| one.1.total_cmp(&other.1)).map(|&(number, _)| number);
        for &(number, share) in &shares {
            let runner = &mut self.runners[number];
            runner.due.get_or_insert_with(|| self.clock + runner.entrant.setting_up(question) as f64 / share);
        }
        let due = |number: usize| self.runners[number].due.unwrap_or(0.0);
        let is_free = |&(number, _): &(usize, f64)| {
            !self.runners[number].is_crowded
                && !matches!(self.runners[number].stage, Stage::SettingUp | Stage::Ending)
        };
        let (number, share) =
            shares.into_iter().filter(is_free).min_by(|one, other| due(one.0).total_cmp(&due(other.0)))?;
        self.clock = self.clock.max(due(number));
        let runner = &mut self.runners[number];
        let (mut ticket_ticks, mut saved, mut ready) = (ticks, None, None);
        if let Stage::Running(own) = &runner.stage {
            ready = Some(own.clone());
        } else {
            (runner.stage, ticket_ticks) = (Stage::SettingUp, 0);
            saved = self.standings.unfinished.get(&runner.entrant.name()).cloned();
            self.ticks += runner.entrant.setting_up(question);
        }
        (runner.due, runner.at_work) = (Some(self.clock + ticket_ticks as f64 / share), runner.at_work + 1);
        Some(Ticket {
            runner: number,
            entrant: runner.entrant.clone(),
            terms: self.terms,
            ready,
            saved,
            ticks: ticket_ticks,
            share,
        })
    }

    /// Takes note of a turn that has ended. A short cut that `is_spoilt` has found something of no use.
    pub fn report(&mut self, ticket: Ticket, turn: &Turn, is_spoilt: bool) {
        let runner = &mut self.runners[ticket.runner];
        self.ticks += turn.ticks;
        runner.at_work -= 1;
        runner.due = runner.due.map(|due| due + (turn.ticks as f64 - ticket.ticks as f64) / ticket.share);
        runner.is_crowded = turn.ticks == 0 && runner.at_work > 0;
        if turn.ticks > 0 {
            runner.headway = turn.headway;
        }
        match runner.stage {
            Stage::Finished | Stage::Ending => {}
            _ if turn.is_exhausted => runner.stage = Stage::Ending,
            _ if ticket.is_short_cut() && (is_spoilt || turn.is_full) => runner.stage = Stage::Finished,
            _ if turn.is_full => runner.stage = Stage::Full(ticket.ready),
            Stage::SettingUp => runner.stage = ticket.ready.map_or(Stage::Full(None), Stage::Running),
            _ => {}
        }
        if matches!(runner.stage, Stage::Ending) && runner.at_work == 0 {
            self.finish(ticket.runner);
        }
    }

    fn finish(&mut self, number: usize) {
        let entrant = self.runners[number].entrant.clone();
        self.standings.finished.insert(entrant.name());
        self.standings.unfinished.remove(&entrant.name());
        self.runners[number].stage = Stage::Finished;
        self.is_open[entrant.spaces.clone()].fill(false);
        for runner in self.runners.iter_mut().take_while(|runner| !runner.entrant.spaces.is_empty()) {
            if !self.is_open[runner.entrant.spaces.clone()].contains(&true) {
                runner.stage = Stage::Finished;
            }
        }
    }

    pub fn finished(&self) -> &BTreeSet<String> {
        &self.standings.finished
    }

    /// All that has been done, while no thread is at work.
    pub fn standings(&self) -> Standings {
        let mut standings = self.standings.clone();
        for runner in &self.runners {
            if let Stage::Running(ready) | Stage::Full(Some(ready)) = &runner.stage {
                standings.unfinished.insert(runner.entrant.name(), (ready.1(), ready.0.save()));
            }
        }
        standings
    }

    /// What has most of the work, and how far that has come, in words.
    pub fn activity(&self) -> String {
        let Some(Runner { entrant, headway, .. }) = self.leader.map(|leader| &self.runners[leader]) else {
            return String::new();
        };
        match *headway {
            Headway::None => entrant.to_string(),
            Headway::Share(share) => {
                format!("{entrant}: past {:.2}% of its branches", (10_000.0 * share).floor().abs() / 100.0)
            }
            Headway::Branches(open) => format!("{entrant}: {open} branches open"),
            Headway::Conflicts(conflicts) => format!("{entrant}: {conflicts} conflicts"),
        }
    }
}
