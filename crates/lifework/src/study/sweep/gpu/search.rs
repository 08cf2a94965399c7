//! Finding one run's lifespan and period, by orders to its slot.
//!
//! The card sees a period of 1 or 2 at once. Any other shows when the *lead* grid returns to the *mark*, a
//! copy that [`Brent`] renews. The two then run from the start, a period apart, until they meet.

use lifework_gpu::{Order, Outcome};

use super::Run;
use crate::brent::Brent;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Looking for a repeat. At the limit the mark is renewed for the last time, and the search goes on for
    /// as long again, since a run that has settled by then is in its cycle.
    Watching,
    /// Taking the lead a period ahead of the mark.
    Leading(u64),
    /// Running both grids until they are the same.
    Meeting(u64),
}

#[derive(Clone)]
pub(super) struct Search {
    run: Run,
    limit: u64,
    phase: Phase,
    /// The age of the lead, or `None` while the slot's grids have yet to be filled.
    age: Option<u64>,
    brent: Brent<0, 2>,
}

impl Search {
    pub fn new(run: Run, limit: u64) -> Self {
        Self { run, limit, phase: Phase::Watching, age: None, brent: Brent::default() }
    }

    pub fn order(&mut self) -> Order {
        let (age, limit) = (self.age.unwrap_or(0), self.limit);
        let marks =
            self.phase == Phase::Watching && (age == limit || (age < limit && self.brent.renews(age)));
        if marks {
            self.brent.sampled_at = age;
        }
        let end = match self.phase {
            Phase::Watching if age >= limit => limit.saturating_mul(2),
            Phase::Leading(period) => period,
            _ => limit,
        };
        Order {
            fill: self.age.is_none().then(|| self.run.cells().for_gpu()),
            marks,
            steps: (end - age).try_into().unwrap_or(u32::MAX),
            moves_mark: matches!(self.phase, Phase::Meeting(_)),
            stops: !matches!(self.phase, Phase::Leading(_)),
            logs: false,
        }
    }

    /// Takes in the outcome of an order, and gives the run once it is done.
    pub fn learn(&mut self, outcome: Outcome) -> Option<Run> {
        let (age, limit) = (self.age.unwrap_or(0) + u64::from(outcome.steps), self.limit);
        let (population, unsettled) = (u64::from(outcome.population), self.run);
        let settled =
            |period: u64| Some(Run { cycle: Some((age - period, period)), population, ..unsettled });
        self.age = Some(age);
        match (self.phase, outcome.short_period) {
            (Phase::Watching, Some(period)) => {
                return if age <= limit { settled(period.into()) } else { Some(unsettled) };
            }
            (Phase::Watching, None) if outcome.is_at_mark => {
                (self.phase, self.age) = (Phase::Leading(self.brent.period(age)), None);
            }
            (Phase::Watching, None) => {
                self.run.population = if age == limit { population } else { self.run.population };
                return (age == limit.saturating_mul(2)).then_some(self.run);
            }
            (Phase::Leading(period), _) if age < period => {}
            (Phase::Leading(period) | Phase::Meeting(period), _) if outcome.is_at_mark => {
                return settled(period);
            }
            (_, _) if age == limit => return Some(Run { population, ..unsettled }),
            (Phase::Leading(period) | Phase::Meeting(period), _) => self.phase = Phase::Meeting(period),
        }
        None
    }
}
