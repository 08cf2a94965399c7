//! A search that is under way, as work that a job drives, saves and resumes.

mod checkpoint;
mod ledger;

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ledger::{Aim, Ledger};
use lifework::internal::{self, Check, Listener, Saved, Work};
use lifework::{Error, Event, Integer, Job, Pattern, Result, Settings};

use crate::cells::Implications;
use crate::method::{Ticks, lock};
use crate::question::{Question, Region, Search, Solution};
use crate::race::Ticket;
use crate::space::Cell;

/// How a search has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It has found all that it was asked for.
    Found,
    /// It has ruled out the whole space, which proves that there is no solution.
    None,
    /// It has not come to its end. There may be solutions, more of them, or smaller ones.
    Stopped,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Stopped => "stopped",
        })
    }
}

struct Shared {
    question: Question,
    settings: Settings,
    implications: OnceLock<Arc<Implications>>,
    ledger: Mutex<Ledger>,
    /// Wakes the threads that had nothing to do.
    news: Condvar,
}

/// A view of a search from which its progress can be read while it runs.
#[derive(Clone)]
pub struct Watch(Arc<Shared>);

/// A search that has been [started](Search::start). As an iterator, it works only until it has its next solution.
///
/// ```
/// use lifework::{Job, Settings};
/// use lifework_search::{Outcome, Search};
///
/// let mut searching = Search::in_box(4, 4).period(1).all().start(&Settings::default())?;
/// searching.run(&mut Job::default(), |_| true)?;
/// assert_eq!((searching.outcome(), searching.solutions().len()), (Outcome::Found, 13));
/// # Ok::<(), lifework::Error>(())
/// ```
pub struct Searching {
    shared: Arc<Shared>,
    /// How many solutions have been handed out one by one.
    given: usize,
    has_begun: bool,
}

impl Search {
    /// Checks the question. No work is done until the search is run or iterated.
    pub fn start(&self, settings: &Settings) -> Result<Searching> {
        let question = self.question()?;
        // A third of the memory is for the solutions.
        let ledger = Mutex::new(Ledger::new(
            &question,
            internal::threads(settings),
            internal::memory(settings) / 3 * 2,
        ));
        let shared = Shared {
            question,
            settings: settings.clone(),
            implications: OnceLock::new(),
            ledger,
            news: Condvar::new(),
        };
        Ok(Searching { shared: Arc::new(shared), given: 0, has_begun: false })
    }

    /// One solution, or `None` once it is proved that there is none.
    pub fn first(&self) -> Result<Option<Solution>> {
        self.start(&Settings::default())?.next().transpose()
    }
}

impl Searching {
    /// Works until the answer is complete, or the listener says `false`. What has been done by then is kept, and the
    /// search can be run again.
    ///
    /// The listener is told the number of solutions so far. A job's checkpoint is read only before any work is done.
    pub fn run(&mut self, job: &mut Job, mut listener: impl FnMut(Event) -> bool) -> Result<()> {
        self.drive(usize::MAX, job, &mut listener)
    }

    /// Like [`run`](Self::run), but works only until there is a solution that has not been given yet.
    pub fn next_with(
        &mut self,
        job: &mut Job,
        mut listener: impl FnMut(Event) -> bool,
    ) -> Result<Option<Solution>> {
        let waiting =
            |searching: &Self| lock(&searching.shared.ledger).certain().get(searching.given).cloned();
        if !self.has_begun || waiting(self).is_none() {
            self.drive(self.given + 1, job, &mut listener)?;
        }
        Ok(waiting(self).inspect(|_| self.given += 1))
    }

    fn drive(&mut self, wanted: usize, job: &mut Job, listener: Listener) -> Result<()> {
        let mut stretch = Stretch { shared: &self.shared, wanted, has_begun: &mut self.has_begun };
        internal::drive(job, &mut stretch, listener)
    }

    /// How the search stands.
    pub fn outcome(&self) -> Outcome {
        match &*lock(&self.shared.ledger) {
            Ledger { aim: Aim::Nothing, solutions, .. } if solutions.is_empty() => Outcome::None,
            Ledger { aim: Aim::Nothing, .. } => Outcome::Found,
            _ => Outcome::Stopped,
        }
    }

    /// The solutions so far, those with the fewest cells first. While the smallest is sought, it is the best so far.
    pub fn solutions(&self) -> Vec<Solution> {
        let mut solutions = lock(&self.shared.ledger).solutions.clone();
        solutions
            .sort_by(|one, other| (one.population(), &one.cells).cmp(&(other.population(), &other.cells)));
        solutions
    }

    /// A view for a listener, or for another thread.
    pub fn watch(&self) -> Watch {
        Watch(self.shared.clone())
    }

    #[cfg(test)]
    pub(crate) fn keep_only(&mut self, technique: crate::race::Technique) -> bool {
        let ledger = &mut *lock(&self.shared.ledger);
        ledger.terms.only = Some(technique);
        ledger.restart(&self.shared.question, ledger.aim, ledger.terms.most, Default::default());
        !ledger.race.is_stuck()
    }
}

impl Iterator for Searching {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(&mut Job::default(), |_| true).transpose()
    }
}

impl Watch {
    /// The method that has most of the work, and how far it has come, in words.
    pub fn activity(&self) -> String {
        lock(&self.0.ledger).race.activity()
    }

    /// Whether any work has been done, in this run or in one that a checkpoint holds.
    pub fn has_worked(&self) -> bool {
        lock(&self.0.ledger).ticks > 0
    }

    /// The latest solution, which is the best so far if the smallest is sought.
    pub fn latest(&self) -> Option<Solution> {
        lock(&self.0.ledger).solutions.last().cloned()
    }

    /// Generation 0 of the best partial result: the most that has been settled without a contradiction.
    pub fn partial(&self) -> Option<Pattern> {
        let (_, cells) = lock(&self.0.ledger).partial.clone()?;
        let question = &self.0.question;
        let pattern =
            question.pattern(&cells).ok()?.shift(question.origin[0].clone(), question.origin[1].clone());
        Some(if matches!(question.region, Region::Box(_) | Region::Width(_)) {
            pattern.at(0, 0)
        } else {
            pattern
        })
    }
}

/// The work up to a number of solutions.
struct Stretch<'a> {
    shared: &'a Shared,
    wanted: usize,
    has_begun: &'a mut bool,
}

/// What checking a solution takes.
const TICKS_A_SOLUTION: Ticks = 20_000;

impl Shared {
    /// Hands a solution to the ledger, unless it is a short cut's and does not fit.
    fn judge(&self, cells: &[Cell], most: Option<usize>, ticket: &Ticket) -> Result<bool> {
        let (question, key) = (&self.question, self.question.key(cells));
        if matches!(&*lock(&self.ledger), Ledger { aim: Aim::All, known, .. } if known.contains(&key)) {
            return Ok(true);
        }
        match question.judge(cells, most)? {
            Some((solution, keys)) => lock(&self.ledger).accept(question, solution, keys),
            None if ticket.is_short_cut() => return Ok(false),
            None => return Err(question.fault(cells)),
        }
        Ok(true)
    }

    /// Takes turns of the race until there are enough solutions, or the time has come.
    fn work(&self, wanted: usize, until: Option<Instant>, check: Check) -> Result<()> {
        let (question, mut ledger) = (&self.question, lock(&self.ledger));
        while ledger.aim != Aim::Nothing && ledger.certain().len() < wanted {
            ledger.check(&self.settings)?;
            let Some(mut ticket) = ledger.race.ticket(question) else {
                drop(
                    self.news
                        .wait_timeout(ledger, Duration::from_millis(10))
                        .unwrap_or_else(PoisonError::into_inner),
                );
                check()?;
                ledger = lock(&self.ledger);
                continue;
            };
            let (heat, most) = (ledger.heat, ledger.terms.most);
            drop(ledger);
            let mut turn = ticket.take(question, &self.implications);
            let judged = turn
                .found
                .iter()
                .try_fold(false, |is_spoilt, cells| Ok(is_spoilt | !self.judge(cells, most, &ticket)?));
            turn.ticks += TICKS_A_SOLUTION * turn.found.len() as u64;
            ledger = lock(&self.ledger);
            let is_spoilt = judged.inspect_err(|error: &Error| ledger.failure = Some(error.clone()))?;
            ledger.ticks += turn.ticks;
            let best = ledger.partial.as_ref().map_or(0, |&(settled, _)| settled);
            if let Some(partial) =
                turn.partial.take().filter(|(settled, cells)| *settled > best && !cells.is_empty())
            {
                ledger.partial = Some(partial);
            }
            if ledger.heat == heat {
                ledger.race.report(ticket, &turn, is_spoilt);
            }
            ledger.settle(question);
            drop(ledger);
            self.news.notify_all();
            check()?;
            if until.is_some_and(|until| Instant::now() >= until) {
                return Ok(());
            }
            ledger = lock(&self.ledger);
        }
        Ok(())
    }
}

impl Saved for Stretch<'_> {
    fn place(&self) -> String {
        match lock(&self.shared.ledger).solutions.len() {
            0 => "the search so far".into(),
            1 => "the search so far, with 1 solution".into(),
            count => format!("the search so far, with {count} solutions"),
        }
    }

    fn stamp(&self) -> Integer {
        let ledger = lock(&self.shared.ledger);
        (2 * ledger.ticks + u64::from(ledger.aim == Aim::Nothing)).into()
    }

    fn is_finished(&self) -> bool {
        let ledger = lock(&self.shared.ledger);
        ledger.aim == Aim::Nothing || ledger.certain().len() >= self.wanted
    }

    fn write(&self, _: &Path, out: &mut dyn Write) -> Result<()> {
        checkpoint::write(&lock(&self.shared.ledger), &self.shared.question, out)
    }
}

impl Work for Stretch<'_> {
    fn done(&self) -> Integer {
        lock(&self.shared.ledger).solutions.len().into()
    }

    fn resume(&mut self, path: &Path, _: Listener) -> Result<()> {
        if !*self.has_begun {
            checkpoint::read(path, &mut lock(&self.shared.ledger), &self.shared.question)?;
            *self.has_begun = true;
        }
        Ok(())
    }

    fn go_on(&mut self, time: Option<Duration>, listener: Listener) -> Result<()> {
        *self.has_begun = true;
        let (shared, wanted, threads) = (self.shared, self.wanted, lock(&self.shared.ledger).terms.threads);
        // Each return is a save, so solutions that come quickly are gathered.
        let wanted = if time.is_some() { wanted.saturating_mul(2) - 1 } else { wanted };
        let until = time.and_then(|time| Instant::now().checked_add(time));
        internal::share(threads, &mut || listener(Event::Progress(&self.done())), &|check| {
            shared.work(wanted, until, check)
        })
    }
}
