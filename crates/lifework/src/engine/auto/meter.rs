//! An engine's recent speed.

/// Generations and seconds, with older ones counting for less.
#[derive(Debug, Default)]
pub(super) struct Meter {
    generations: f64,
    seconds: f64,
    /// The time since a generation was last completed, which in a long HashLife step is long.
    waiting: f64,
}

impl Meter {
    pub fn record(&mut self, generations: f64, seconds: f64) {
        self.waiting += seconds;
        if generations > 0.0 {
            // However short the slices, a millisecond or two of them is remembered.
            let kept = 1.0 - 0.5 * (self.waiting / 1e-3).min(1.0);
            self.generations = (kept * self.generations + generations).min(f64::MAX);
            self.seconds = kept * self.seconds + self.waiting;
            self.waiting = 0.0;
        }
    }

    /// Generations a second. A step in hand may be twice as long as the last without being slower.
    pub fn rate(&self) -> f64 {
        self.generations / self.seconds.max(self.waiting / 2.0).max(1e-9)
    }

    /// Whether the rate rests on enough time to be believed.
    pub fn is_reliable(&self) -> bool {
        self.seconds >= 3e-4
    }
}
