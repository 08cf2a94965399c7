//! Who runs next in a race, and for how long. This reads no clock and holds no engine, so it can be tested by
//! replaying what engines once did.

use super::record::Record;
use crate::engine::method::Method;

/// How much faster a challenger must be to become the incumbent.
const MARGIN: f64 = 1.15;
const SHORTEST_SLICE: f64 = 2.5e-4;
const SHORTEST_TRIAL: f64 = 6e-4;
/// A trial is timed in so many parts, of which the first may go on compiling and on warming caches.
pub(super) const TRIAL_LAPS: usize = 3;
/// A run that is over in so many seconds is not worth a trial, or the waking of a second thread.
const BRIEF: f64 = 1.5e-3;
/// About what loading a driver, opening a GPU and compiling a shader take.
const GPU_OPENING: f64 = 0.5;

/// What is known of one method in the race.
#[derive(Debug, Clone)]
pub(super) struct Standing {
    pub method: Method,
    /// Whether the method can speed up suddenly in a long run, and so is kept between its trials.
    pub learns: bool,
    /// What the method has done since it was last loaded, and whether it still is.
    pub record: Record,
    pub is_loaded: bool,
    /// Whether the method has failed, or cannot be loaded at present.
    pub is_out: bool,
    /// The generations by which it is behind the leader, and the seconds that loading it afresh would take.
    pub lag: f64,
    pub entry: f64,
    /// The seconds that it has had as a challenger.
    tried: f64,
}

impl Standing {
    pub fn new(method: Method, learns: bool) -> Self {
        let (record, is_loaded, is_out, lag, entry, tried) = Default::default();
        Self { method, learns, record, is_loaded, is_out, lag, entry, tried }
    }

    /// Whether the method has to be loaded before it runs, or would reach the leader sooner by that.
    pub fn needs_loading(&self) -> bool {
        // HashLife's early rate says little of its later one, so what it has learnt is not lightly given up. The
        // others that learn would lose their search for a period, which is all that they are kept for.
        let stake = match self.method {
            Method::HashLife => 8.0 * (self.record.seconds() + self.entry).max(0.02),
            _ if self.learns => f64::INFINITY,
            _ => self.entry + SHORTEST_SLICE,
        };
        !self.is_loaded || self.record.rate().is_some_and(|rate| self.lag / rate > stake)
    }

    /// The seconds that the method would need to finish.
    fn forecast(&self, remaining: f64) -> Option<f64> {
        match self.method {
            Method::HashLife => self.record.forecast_of_learning(remaining + self.lag),
            _ => self.record.forecast_of_growth(remaining),
        }
    }

    /// How many times as long as an incumbent the method would take. One that has been freed is as it last was.
    fn against(&self, incumbent: &Self, remaining: f64) -> Option<f64> {
        if self.method != Method::HashLife && incumbent.method != Method::HashLife {
            return Some(incumbent.record.rate()? / self.record.rate()?);
        }
        // An engine that has yet to finish a step is given the benefit of the doubt.
        Some(self.forecast(remaining)? / incumbent.forecast(remaining).unwrap_or(3.0 * incumbent.record.seconds()))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub place: usize,
    pub seconds: f64,
    /// Whether the trial is on another thread, while the incumbent goes on.
    pub is_aside: bool,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub standings: Vec<Standing>,
    pub incumbent: usize,
    /// The seconds that incumbents have had.
    pub spent: f64,
}

impl Schedule {
    /// The seconds of the incumbent's next turn.
    pub fn slice(&self) -> f64 {
        (self.spent / 8.0).clamp(SHORTEST_SLICE, 0.02)
    }

    /// Whether the run is long enough for any trial. Until it is, nothing else need be known of the challengers.
    pub fn is_open(&self, remaining: f64) -> bool {
        // HashLife's first steps foretell a long run even if it is about to finish.
        let is_learning = self.standings[self.incumbent].method == Method::HashLife;
        self.spent >= if is_learning { BRIEF } else { SHORTEST_SLICE } && self.spent + self.ahead(remaining) >= BRIEF
    }

    /// The seconds that the incumbent still needs, at the least.
    fn ahead(&self, remaining: f64) -> f64 {
        let incumbent = &self.standings[self.incumbent];
        let steady = incumbent.record.rate().map(|rate| (remaining + incumbent.lag) / rate);
        let learning = || incumbent.forecast(remaining).filter(|_| incumbent.method == Method::HashLife);
        steady.map_or(2.0 * self.spent, |steady| learning().map_or(steady, |learning| learning.min(steady)))
    }

    /// The trial that is due, when so many generations remain, and a second thread may be free. The `leader` has
    /// to stay where it can be seen.
    pub fn next_trial(&self, remaining: f64, leader: usize, is_free: bool) -> Option<Trial> {
        let is_free = is_free && self.ahead(remaining) >= BRIEF / 2.0;
        let trial = |place: usize| {
            let is_aside = is_free && place != leader;
            Some(Trial { place, seconds: self.trial_due(place, remaining, is_aside)?, is_aside })
        };
        // Of several, HashLife gets the most time, since it does the most with it.
        let had = |trial: &Trial| match &self.standings[trial.place] {
            standing if standing.method == Method::HashLife => standing.tried / 6.0,
            standing => standing.tried,
        };
        (0..self.standings.len()).filter_map(trial).min_by(|a, b| had(a).total_cmp(&had(b)))
    }

    /// The length of the trial that a method is due, if any.
    pub fn trial_due(&self, place: usize, remaining: f64, is_aside: bool) -> Option<f64> {
        let standing = &self.standings[place];
        if place == self.incumbent || standing.is_out {
            return None;
        }
        let entry = if standing.needs_loading() { standing.entry } else { 0.0 };
        // A trial should repay its entry, and grows with the time already tried.
        let length = (standing.tried / if is_aside { 2.0 } else { 4.0 }).min(0.02).max(entry).max(SHORTEST_TRIAL);
        let is_due = match standing.method {
            Method::Gpu if standing.tried == 0.0 => repays_gpu(self.spent, self.ahead(remaining), entry),
            _ => standing.tried + entry + length <= self.allowance(standing, remaining, is_aside),
        };
        is_due.then_some(length)
    }

    /// The most seconds that a challenger may have had in all.
    ///
    /// A trial's cost is certain and its gain is not, so the allowance is a share of the whole run, which is lost
    /// if the incumbent was right. A trial on another thread costs no time, only a core and some memory.
    fn allowance(&self, challenger: &Standing, remaining: f64, is_aside: bool) -> f64 {
        let (incumbent, spent, ahead) = (&self.standings[self.incumbent], self.spent, self.ahead(remaining));
        let contest = challenger.against(incumbent, remaining);
        // However long the run, the incumbent goes on a little, since it may be about to finish after all.
        let most = 0.004 + 8.0 * spent;
        match challenger.method {
            Method::Orbits if remaining < 512.0 => 0.0,
            Method::Orbits if is_aside => 0.1 + 0.1 * spent,
            Method::Orbits => (0.03 * (spent + ahead)).min(0.001 + 0.04 * spent),
            // HashLife is slow until it has seen a pattern's parts, so its share comes all at the start. A whole
            // grid that is watched for its period leaves it little to gain.
            Method::HashLife if incumbent.method != Method::Dense => match contest {
                Some(..1.5) if is_aside => most,
                None | Some(..4.0) if is_aside => (0.12 * (spent + ahead)).max(0.03).min(most),
                _ => (0.001 + 0.12 * (spent + ahead)).min(most),
            },
            _ if challenger.learns && !incumbent.learns => (0.05 * (spent + ahead)).min(most),
            _ => {
                // While tiles outrun HashLife, they may get through a chaos that it would be slow on.
                let outruns = challenger.record.rate() > incumbent.record.rate();
                let share = if outruns || contest.is_none_or(|contest| contest < 2.0) { 0.05 } else { 0.015 };
                let first = if challenger.tried == 0.0 { (0.1 * ahead).min(0.001 + 0.2 * spent) } else { 0.0 };
                first + share * spent + if is_aside { 0.002 + 2.0 * share * spent } else { 0.0 }
            }
        }
    }

    /// Notes the seconds that went on getting a challenger its cells.
    pub fn charge(&mut self, place: usize, seconds: f64) {
        self.standings[place].tried += seconds;
    }

    /// Notes what a method has done.
    pub fn record(&mut self, place: usize, generations: f64, seconds: f64) {
        self.standings[place].record.add(generations, seconds);
        *if place == self.incumbent { &mut self.spent } else { &mut self.standings[place].tried } += seconds;
    }

    /// Makes a loaded challenger the incumbent, if it would clearly finish sooner.
    pub fn judge(&mut self, remaining: f64) {
        let incumbent = &self.standings[self.incumbent];
        let contest = |(place, standing): (usize, &Standing)| {
            let is_rival = place != self.incumbent && standing.is_loaded && standing.method != Method::Orbits;
            Some((place, is_rival.then(|| standing.against(incumbent, remaining))??))
        };
        let best = self.standings.iter().enumerate().filter_map(contest).min_by(|a, b| a.1.total_cmp(&b.1));
        self.incumbent = best.filter(|best| MARGIN * best.1 < 1.0).map_or(self.incumbent, |best| best.0);
    }
}

/// Whether a GPU is worth opening, when the processor has had `spent` and needs `ahead` more. A soup soon
/// settles, and so speeds up, which is why a first look is not enough.
pub(crate) fn repays_gpu(spent: f64, ahead: f64, entry: f64) -> bool {
    spent >= GPU_OPENING / 4.0 && ahead >= 8.0 * (GPU_OPENING + entry)
}
