//! Who runs next in a race, and for how long. This reads no clock and holds no engine, so it can be tested by
//! replaying what engines once did.

use super::record::Record;
use crate::engine::method::Method;

/// How much faster a challenger must be to become the incumbent.
const MARGIN: f64 = 1.15;
const SHORTEST_SLICE: f64 = 2.5e-4;
const SHORTEST_TRIAL: f64 = 5e-4;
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
            Method::HashLife => self.record.forecast(remaining + self.lag),
            _ => self.record.rate().map(|rate| remaining / rate),
        }
    }
}

/// One slice of time.
#[derive(Debug, Clone, Copy)]
pub(super) struct Turn {
    /// The challenger that runs, in place of the incumbent unless it is beside that.
    pub challenger: Option<usize>,
    pub is_beside: bool,
    pub seconds: f64,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub standings: Vec<Standing>,
    pub incumbent: usize,
    /// The challenger on trial, and the seconds that it has left.
    pub trial: Option<(usize, f64)>,
    /// The seconds that incumbents have had.
    pub spent: f64,
}

impl Schedule {
    /// Whether the run is long enough for any trial. Until it is, nothing else need be known of the challengers.
    pub fn is_open(&self, remaining: f64) -> bool {
        self.spent >= SHORTEST_SLICE && self.spent + self.ahead(remaining) >= BRIEF
    }

    /// The seconds that the incumbent still needs. One that has yet to finish a step is given the benefit of the
    /// doubt.
    fn ahead(&self, remaining: f64) -> f64 {
        self.standings[self.incumbent].forecast(remaining).unwrap_or(2.0 * self.spent)
    }

    /// The next turn, when so many generations remain, and a second thread may be `free`.
    pub fn next(&mut self, remaining: f64, is_free: bool) -> Turn {
        let (slice, ahead) = ((self.spent / 8.0).clamp(SHORTEST_SLICE, 0.02), self.ahead(remaining));
        let is_beside = is_free && ahead >= BRIEF / 2.0;
        if self.trial.is_none() && self.is_open(remaining) {
            let due = (0..self.standings.len()).filter_map(|place| Some((place, self.trial_due(place, remaining, is_beside)?)));
            let tried = |&(place, _): &(usize, f64)| self.standings[place].tried;
            self.trial = due.min_by(|a, b| tried(a).total_cmp(&tried(b)));
        }
        let seconds = self.trial.map_or(slice, |(_, left)| left.clamp(SHORTEST_SLICE, slice));
        Turn { challenger: self.trial.map(|trial| trial.0), is_beside: is_beside && self.trial.is_some(), seconds }
    }

    /// The length of the trial that a method is due, if any.
    pub fn trial_due(&self, place: usize, remaining: f64, is_beside: bool) -> Option<f64> {
        let standing = &self.standings[place];
        if place == self.incumbent || standing.is_out {
            return None;
        }
        let entry = if standing.needs_loading() { standing.entry } else { 0.0 };
        // A trial should repay its entry, and grows with the time already tried.
        let length = (standing.tried / 4.0).min(self.spent / 4.0).max(entry).max(SHORTEST_TRIAL);
        let is_due = match standing.method {
            Method::Gpu if standing.tried == 0.0 => repays_gpu(self.spent, self.ahead(remaining), entry),
            _ => standing.tried + entry + length <= self.allowance(standing, remaining, is_beside),
        };
        is_due.then_some(length)
    }

    /// The most seconds that a challenger may have had in all.
    ///
    /// A trial's cost is certain and its gain is not, so the allowance is a share of the whole run, which is lost
    /// if the incumbent was right. A trial beside the incumbent costs no time, only a core and some memory.
    fn allowance(&self, challenger: &Standing, remaining: f64, is_beside: bool) -> f64 {
        let (incumbent, spent, ahead) = (&self.standings[self.incumbent], self.spent, self.ahead(remaining));
        let contest = challenger.forecast(remaining).map(|forecast| forecast / ahead);
        // However long the run, the incumbent goes on a little, since it may be about to finish after all.
        let most = 0.004 + 8.0 * spent;
        match challenger.method {
            Method::Orbits if remaining < 512.0 => 0.0,
            Method::Orbits if is_beside => 0.25 + 0.1 * spent,
            Method::Orbits => (0.04 * (spent + ahead)).min(0.002 + 0.1 * spent),
            // HashLife is slow until it has seen a pattern's parts, so its share comes all at the start.
            Method::HashLife if !incumbent.holds_own() => match contest {
                Some(..0.8) => most,
                Some(..1.5) if is_beside => most,
                None | Some(..4.0) if is_beside => (0.12 * (spent + ahead)).max(0.03).min(most),
                _ => (0.001 + 0.12 * (spent + ahead)).min(most),
            },
            _ if challenger.learns && !incumbent.learns => (0.05 * (spent + ahead)).min(most),
            _ => {
                let share = if contest.is_some_and(|contest| contest > 3.0) { 0.02 } else { 0.05 };
                let first = if challenger.tried == 0.0 { (0.1 * ahead).min(0.001 + 0.2 * spent) } else { 0.0 };
                first + share * spent + if is_beside { 0.001 + 2.0 * share * spent } else { 0.0 }
            }
        }
    }

    /// Notes the seconds that went on making a challenger's cells ready.
    pub fn charge(&mut self, place: usize, seconds: f64) {
        self.standings[place].tried += seconds;
    }

    /// Notes what a method has done in a turn.
    pub fn record(&mut self, place: usize, generations: f64, seconds: f64) {
        self.standings[place].record.add(generations, seconds);
        if place == self.incumbent {
            self.spent += seconds;
        } else {
            self.standings[place].tried += seconds;
            self.trial = self.trial.map(|(own, left)| (own, left - seconds)).filter(|trial| trial.1 > 0.0);
        }
    }

    /// Makes a challenger the incumbent if it has shown itself faster.
    pub fn judge(&mut self, challenger: usize) {
        let [theirs, ours] = [challenger, self.incumbent].map(|place| self.standings[place].record.rate());
        if theirs.is_some_and(|theirs| theirs > MARGIN * ours.unwrap_or(0.0)) && self.standings[challenger].method != Method::Orbits {
            (self.incumbent, self.trial) = (challenger, None);
        }
    }
}

impl Standing {
    /// Whether the method runs a whole grid and watches for its period, which leaves HashLife little to gain.
    fn holds_own(&self) -> bool {
        self.method == Method::Dense
    }
}

/// Whether a GPU is worth opening, when the processor has had `spent` and needs `ahead` more. A soup soon
/// settles, and so speeds up, which is why a first look is not enough.
pub(crate) fn repays_gpu(spent: f64, ahead: f64, entry: f64) -> bool {
    spent >= GPU_OPENING / 4.0 && ahead >= 8.0 * (GPU_OPENING + entry)
}
