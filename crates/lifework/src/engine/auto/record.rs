//! What an engine has done since it was loaded, and what that foretells.

/// A rate is taken over at least so many seconds. A shorter time would measure only the warming of caches.
const SHORTEST_LAP: f64 = 1.5e-4;

/// Some generations, and the seconds that they took.
#[derive(Debug, Clone, Copy, Default)]
struct Stretch {
    generations: f64,
    seconds: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// The last two *laps*, each of which ended with a completed generation, and the one in hand.
    laps: [Stretch; 2],
    current: Stretch,
    /// All of the laps together, and what that was at some earlier times.
    total: Stretch,
    milestones: Vec<Stretch>,
}

impl Record {
    pub fn add(&mut self, generations: f64, seconds: f64) {
        let sum = |stretch: Stretch, generations: f64, seconds: f64| Stretch {
            generations: (stretch.generations + generations).min(f64::MAX),
            seconds: stretch.seconds + seconds,
        };
        self.current = sum(self.current, generations, seconds);
        if generations > 0.0 && self.current.seconds >= SHORTEST_LAP {
            let lap = std::mem::take(&mut self.current);
            (self.laps, self.total) = ([self.laps[1], lap], sum(self.total, lap.generations, lap.seconds));
            if self.milestones.last().is_none_or(|last| self.total.seconds > 1.25 * last.seconds) {
                self.milestones.push(self.total);
            }
        }
    }

    pub fn generations(&self) -> f64 {
        self.total.generations + self.current.generations
    }

    pub fn seconds(&self) -> f64 {
        self.total.seconds + self.current.seconds
    }

    /// Generations a second, lately. It is the better of two laps, since one may have been held up by the
    /// compiler or by the system. A step in hand may be twice as long as the last without being slower.
    pub fn rate(&self) -> Option<f64> {
        let rate = |lap: &Stretch| lap.generations / lap.seconds.max(self.current.seconds / 2.0);
        self.laps.iter().filter(|lap| lap.seconds > 0.0).map(rate).reduce(f64::max)
    }

    pub fn has_trend(&self) -> bool {
        self.milestones.len() > 1
    }

    /// The power of its generations that the engine's time has grown as, since a third of that time. It is 1 at
    /// a steady rate, more as a pattern grows, and near 0 once each step costs no more than the one before.
    fn power(&self) -> f64 {
        let Stretch { generations: done, seconds: time } = self.total;
        let before =
            self.milestones.iter().rfind(|before| 3.0 * before.seconds <= time).or(self.milestones.first());
        let Some(before) = before.filter(|before| before.generations < done) else { return 1.0 };
        let power = |generations: f64, seconds: f64| {
            (seconds / before.seconds).ln() / (generations / before.generations).ln()
        };
        // The step in hand can at most double the generations, and takes at least as long as it has so far.
        power(done, time).max(power(2.0 * done, self.seconds())).clamp(0.02, 2.0)
    }

    /// The seconds that HashLife will need for so many more generations, if it goes on learning as it has.
    pub fn forecast_of_learning(&self, generations: f64) -> Option<f64> {
        let (Stretch { generations: done, seconds: time }, power) = (self.total, self.power());
        let (growth, so_far) = (1.0 + generations / done, self.seconds());
        let whole = (time * growth.powf(power)).max(so_far * (growth / 2.0).powf(power));
        (done > 0.0).then_some((whole - so_far).max(0.1 * self.current.seconds))
    }

    /// The seconds that an engine which never speeds up will need, if the pattern goes on growing as it has.
    pub fn forecast_of_growth(&self, generations: f64) -> Option<f64> {
        /// Most patterns that grow at first soon stop.
        const MOST_SLOWING: f64 = 8.0;
        /// A shorter record shows only noise, which would then be raised to a great power.
        const FEWEST_MILESTONES: usize = 6;
        let power = if self.milestones.len() < FEWEST_MILESTONES { 1.0 } else { self.power() };
        let slowing = (1.0 + generations / self.total.generations / 2.0).powf(power - 1.0);
        Some(generations / self.rate()? * slowing.clamp(1.0, MOST_SLOWING))
    }
}
