//! Who runs next in a race, and for how long. This reads no clock and holds no engine, so it can be tested by
//! replaying what engines once did.

use super::record::Record;
use crate::engine::method::Method;

const SHORTEST_SLICE: f64 = 2.5e-4;
const SHORTEST_TRIAL: f64 = 6e-4;
/// A trial is timed in so many parts, of which the first may go on compiling and on warming caches.
pub(super) const TRIAL_LAPS: usize = 3;
/// A run that is over in so many seconds is not worth a trial, or the waking of a second thread.
const BRIEF: f64 = 1.5e-3;
/// Most of a soup has settled after so many generations.
const SETTLING: f64 = 4096.0;
/// About what loading a driver, opening a GPU and compiling a shader take.
const GPU_OPENING: f64 = 0.5;

/// What is known of one method in the race.
#[derive(Debug, Clone)]
pub(super) struct Standing {
    pub method: Method,
    /// Whether the method can speed up suddenly in a long run, and so is kept between its trials.
    pub learns: bool,
    /// Whether the run is too long for any method that does not learn.
    pub is_far: bool,
    /// What the method has done since it was last loaded, and whether it still is.
    pub record: Record,
    pub is_loaded: bool,
    /// Whether the method has failed, or cannot be loaded at present.
    pub is_out: bool,
    /// Whether the method has a use for more than one thread.
    pub is_wide: bool,
    /// The generations by which it is behind the leader, and the seconds and the bytes of loading it afresh.
    pub lag: f64,
    pub entry: f64,
    pub entry_bytes: f64,
    /// The seconds that it has had as a challenger.
    tried: f64,
    /// The seconds that it has run in all.
    had: f64,
}

impl Standing {
    pub fn new(method: Method, learns: bool, is_far: bool) -> Self {
        let (record, is_loaded, is_out, is_wide, lag, entry, entry_bytes, tried, had) = Default::default();
        Self {
            method,
            learns,
            is_far,
            record,
            is_loaded,
            is_out,
            is_wide,
            lag,
            entry,
            entry_bytes,
            tried,
            had,
        }
    }

    /// Whether the method has to be loaded before it runs, or would reach the leader sooner by that.
    pub fn needs_loading(&self) -> bool {
        // HashLife's early rate says little of its later one, so what it has learnt is not lightly given up. On the
        // way to a far future, though, a leader that outruns it is in a chaos of which little is worth knowing. The
        // others that learn would lose their search for a period, which is all that they are kept for.
        let stake = match self.method {
            Method::HashLife => (self.had + self.entry).max(0.02) * if self.is_far { 2.0 } else { 16.0 },
            _ if self.learns => f64::INFINITY,
            _ => self.entry + SHORTEST_SLICE,
        };
        let catching_up = match self.method {
            Method::HashLife if !self.is_far => {
                self.record.forecast_of_learning(self.lag).filter(|_| self.record.has_trend())
            }
            _ => self.record.rate().map(|rate| self.lag / rate),
        };
        !self.is_loaded || catching_up.is_some_and(|seconds| seconds > stake)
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
        if self.method == Method::HashLife {
            return self.against_steady(incumbent.forecast(remaining)?, remaining);
        }
        let (steady, rate) = (self.forecast(remaining)?, self.record.rate()?);
        let Some((odds, own_rate)) = incumbent.against_steady(steady, remaining).zip(incumbent.record.rate())
        else {
            // HashLife is given the benefit of the doubt until it has finished a step.
            return Some(steady / (3.0 * incumbent.record.seconds()));
        };
        // A growth that slows HashLife will slow the challenger no less, though its trial is too short to show that.
        Some((1.0 / odds).max(own_rate / rate * remaining / (remaining + incumbent.lag)))
    }

    /// How many times as long HashLife would take as a method that needs so many more seconds. Its forecast gives
    /// way to its present rate, as the time that has been staked on it grows.
    fn against_steady(&self, seconds: f64, remaining: f64) -> Option<f64> {
        let (hopeful, plain) = (self.forecast(remaining)?, (remaining + self.lag) / self.record.rate()?);
        let doubt = (2.0 * self.record.seconds() / seconds).min(1.0);
        Some(hopeful * (plain / hopeful).max(1.0).powf(doubt) / seconds)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub place: usize,
    pub seconds: f64,
    /// The bytes that the challenger may fill with what it learns.
    pub ration: f64,
    /// Whether the trial is on another thread, while the incumbent goes on.
    pub is_aside: bool,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub standings: Vec<Standing>,
    pub incumbent: usize,
    /// The seconds that incumbents have had.
    pub spent: f64,
    pub threads: usize,
    /// Whether the world was a soup at the start.
    pub is_soup: bool,
}

impl Schedule {
    /// The seconds of the incumbent's next turn.
    pub fn slice(&self) -> f64 {
        (self.spent / 16.0).clamp(SHORTEST_SLICE, 0.02)
    }

    /// Whether the run is long enough for any trial. Until it is, nothing else need be known of the challengers.
    pub fn is_open(&self, remaining: f64) -> bool {
        // HashLife's first steps foretell a long run even if it is about to finish.
        let is_learning = self.standings[self.incumbent].method == Method::HashLife;
        self.spent >= if is_learning { BRIEF } else { SHORTEST_SLICE }
            && self.spent + self.ahead(remaining) >= BRIEF
    }

    /// The seconds that the incumbent still needs, at the least.
    fn ahead(&self, remaining: f64) -> f64 {
        let incumbent = &self.standings[self.incumbent];
        let steady = incumbent.record.rate().map(|rate| (remaining + incumbent.lag) / rate);
        let learning = || incumbent.forecast(remaining).filter(|_| incumbent.method == Method::HashLife);
        steady.map_or(2.0 * self.spent, |steady| learning().map_or(steady, |learning| learning.min(steady)))
    }

    /// What a second of a trial adds to the run. On another thread that is only what threads would have saved.
    fn price(&self, is_aside: bool) -> f64 {
        match (is_aside, self.standings[self.incumbent].is_wide) {
            (false, _) => 1.0,
            (true, true) => 1.0 - 1.0 / (self.threads as f64).sqrt(),
            (true, false) => 0.15,
        }
    }

    /// The trial that is due, when so many generations remain. The `leader` has to stay where it can be seen.
    pub fn next_trial(&self, remaining: f64, leader: usize) -> Option<Trial> {
        let has_thread = self.threads > 1 && self.ahead(remaining) >= BRIEF / 2.0;
        let trial = |place: usize| {
            // A thread must not be left inside a driver when the process ends.
            let is_aside = has_thread && place != leader && self.standings[place].method != Method::Gpu;
            let seconds = self.trial_due(place, remaining, is_aside)?;
            Some(Trial { place, seconds, ration: self.ration(&self.standings[place], remaining), is_aside })
        };
        // Of several, those that learn get the most time, since they do the most with it.
        let had = |trial: &Trial| {
            let Standing { method, tried, .. } = self.standings[trial.place];
            tried
                / match method {
                    Method::HashLife => 12.0,
                    Method::Orbits => 4.0,
                    _ => 1.0,
                }
        };
        (0..self.standings.len()).filter_map(trial).min_by(|a, b| had(a).total_cmp(&had(b)))
    }

    /// The length of the trial that a method is due, if any.
    pub fn trial_due(&self, place: usize, remaining: f64, is_aside: bool) -> Option<f64> {
        let standing = &self.standings[place];
        if place == self.incumbent || standing.is_out {
            return None;
        }
        // What HashLife holds in a few nodes can be far larger in tiles.
        let unfolds = self.standings[self.incumbent].method == Method::HashLife
            && !standing.is_loaded
            && !matches!(standing.method, Method::Orbits | Method::Gpu);
        if unfolds && standing.entry_bytes > self.ration(standing, remaining) {
            return None;
        }
        let entry = if standing.needs_loading() { standing.entry } else { 0.0 };
        // A trial should repay its entry, and grows with the time already tried.
        let length =
            (standing.tried / if is_aside { 2.0 } else { 4.0 }).min(0.02).max(entry).max(SHORTEST_TRIAL);
        let is_due = match standing.method {
            Method::Gpu if standing.tried == 0.0 => repays_gpu(self.spent, self.ahead(remaining), entry),
            _ => standing.tried + entry + length <= self.allowance(standing, remaining, is_aside),
        };
        is_due.then_some(length)
    }

    /// The most seconds that a challenger may have had in all.
    ///
    /// A trial's cost is certain and its gain is not, so the allowance is a share of the whole run, which is lost
    /// if the incumbent was right. The cheaper a second of a trial, the more of them that buys.
    fn allowance(&self, challenger: &Standing, remaining: f64, is_aside: bool) -> f64 {
        let (incumbent, spent, ahead) = (&self.standings[self.incumbent], self.spent, self.ahead(remaining));
        let is_left_to_tiles = self.is_left_to_tiles(remaining);
        let stake = match (challenger.method, incumbent.method) {
            (Method::Orbits, _) if remaining < 512.0 || is_left_to_tiles => 0.0,
            (Method::Orbits, _) => (0.04 * (spent + ahead)).min(0.003 + 0.02 * spent),
            // A grid that is well filled, and watched for its period, leaves the others little to gain.
            (_, Method::Dense) => (0.03 * ahead).min(0.2 * spent) + 0.02 * spent,
            (Method::HashLife, _) if is_left_to_tiles => 0.01 * (spent + ahead),
            // HashLife is slow until it has seen a pattern's parts, so its share comes all at the start.
            (Method::HashLife, _) => 0.11 * (spent + ahead),
            _ if challenger.learns && !incumbent.learns => 0.05 * (spent + ahead),
            _ => {
                // A method that was freed as the loser may have come to look the better. And while tiles outrun
                // HashLife, they may get through a chaos that it would be slow on.
                let share = match challenger.against(incumbent, remaining) {
                    Some(..0.7) => 0.2,
                    _ if challenger.record.rate() > incumbent.record.rate() => 0.04,
                    _ => 0.01,
                };
                let is_new = challenger.tried < SHORTEST_TRIAL;
                share * spent + if is_new { (0.3 * ahead).min(5e-4 + 0.2 * spent) } else { 0.0 }
            }
        };
        // A spare thread is cheap only while HashLife has a chance, since the others are waiting for it too.
        let odds = self.odds(challenger, remaining).unwrap_or(1.0);
        let price = (self.price(is_aside) * (odds / 1.5).max(1.0).powi(2)).min(1.0);
        // However long the run, the incumbent goes on a little, since it may be about to finish after all.
        (stake / price).min(0.004 + 6.0 * spent)
    }

    /// A young soup is HashLife's worst case, and tiles will be ten times as fast once it has settled. Its ash then
    /// repays learning, or a search for periods, only over many times as long.
    fn is_left_to_tiles(&self, remaining: f64) -> bool {
        let generations = self.standings[self.incumbent].record.generations();
        self.is_soup && (generations < SETTLING || remaining < 8.0 * SETTLING)
    }

    /// How many times as long as the incumbent a challenger would take, if it is HashLife and has shown a trend.
    fn odds(&self, challenger: &Standing, remaining: f64) -> Option<f64> {
        let has_outlook = challenger.method == Method::HashLife && challenger.record.has_trend();
        has_outlook.then(|| challenger.against(&self.standings[self.incumbent], remaining))?
    }

    /// The bytes that a challenger is worth. They grow with the time that it could save, and with its chance.
    fn ration(&self, challenger: &Standing, remaining: f64) -> f64 {
        const BYTES: f64 = 4e6;
        let is_promising = self.odds(challenger, remaining).is_some_and(|odds| odds < 2.0);
        BYTES * (1.0 + self.spent + self.ahead(remaining)) * if is_promising { 3.0 } else { 1.0 }
    }

    /// Notes the seconds that went on getting a challenger its cells.
    pub fn charge(&mut self, place: usize, seconds: f64) {
        self.standings[place].tried += seconds;
    }

    /// Notes that a method has given up, but may try again. The next try is less likely to pay, so it has to wait.
    pub fn penalise(&mut self, place: usize) {
        self.charge(place, 2.0 * (self.standings[place].record.seconds() + SHORTEST_TRIAL));
    }

    /// Notes what a method has done.
    pub fn record(&mut self, place: usize, generations: f64, seconds: f64) {
        self.standings[place].had += seconds;
        self.standings[place].record.add(generations, seconds);
        *if place == self.incumbent { &mut self.spent } else { &mut self.standings[place].tried } += seconds;
    }

    /// Makes a loaded challenger the incumbent, if it would clearly finish sooner.
    pub fn judge(&mut self, remaining: f64) {
        let incumbent = &self.standings[self.incumbent];
        let contest = |(place, standing): (usize, &Standing)| {
            let is_rival = place != self.incumbent && standing.is_loaded && standing.method != Method::Orbits;
            // During a trial HashLife has one thread, but it may have a use for more that its rival has not.
            let gain = |one: &Standing, other: &Standing| {
                if self.threads > 1 && one.is_wide && !other.is_wide { 1.6 } else { 1.0 }
            };
            let margin = match (standing.method, incumbent.method) {
                (Method::HashLife, _) if standing.lag > 0.0 && self.is_left_to_tiles(remaining) => {
                    return None;
                }
                // While HashLife is behind, its forecast is only a hope, and another thread can put that to the test.
                (Method::HashLife, _) if standing.lag > 0.0 && self.threads > 1 => {
                    2.0 / gain(standing, incumbent)
                }
                (Method::HashLife, _) => 1.0,
                (_, Method::HashLife) => 1.3 * gain(incumbent, standing),
                _ => 1.15,
            };
            Some((place, margin * is_rival.then(|| standing.against(incumbent, remaining))??))
        };
        let best = self.standings.iter().enumerate().filter_map(contest).min_by(|a, b| a.1.total_cmp(&b.1));
        self.incumbent = best.filter(|best| best.1 < 1.0).map_or(self.incumbent, |best| best.0);
    }
}

/// Whether a GPU is worth opening, when the processor has had `spent` and needs `ahead` more. A soup soon
/// settles, and so speeds up, which is why a first look is not enough.
pub(crate) fn repays_gpu(spent: f64, ahead: f64, entry: f64) -> bool {
    spent >= GPU_OPENING / 4.0 && ahead >= 8.0 * (GPU_OPENING + entry)
}
