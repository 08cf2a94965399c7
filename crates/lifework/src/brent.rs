//! Brent's cycle detection, apart from what is sampled and how it is compared.
//!
//! A run is compared with one *sample* of its past, which is renewed ever more rarely. Sooner or later a
//! sample lies in the cycle and is kept for a whole period, and then the run matches it. The time since the
//! sample is then a multiple of the period, and is the least period if every generation was compared.

/// When a run's sample is renewed: after `SHORTEST` generations, or its own age over `DIVISOR` if that is
/// more. A larger divisor takes more samples, and notices a short period sooner after the cycle has begun.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Brent<const SHORTEST: u64, const DIVISOR: u64> {
    /// The age of the run when the sample was taken.
    pub sampled_at: u64,
}

impl<const SHORTEST: u64, const DIVISOR: u64> Brent<SHORTEST, DIVISOR> {
    /// The period that a match with the sample shows, at this `age` of the run.
    pub fn period(self, age: u64) -> u64 {
        age - self.sampled_at
    }

    /// Whether a new sample is due at this `age`. If so, the caller has to take it.
    pub fn renews(&mut self, age: u64) -> bool {
        let is_due = self.period(age) >= SHORTEST.max(self.sampled_at / DIVISOR);
        if is_due {
            self.sampled_at = age;
        }
        is_due
    }
}
