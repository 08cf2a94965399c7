//! Updating by chance. The method is a promise: docs/rules.md gives it, and tests pin it.

use std::fmt;

use lifework_kernel::chance::Draws;

use crate::random::threshold;
use crate::{Error, Result};

/// Two departures from the plain step, for a [`World`](crate::World) on a finite grid with two states.
///
/// In each generation a cell follows the rule with the chance `synchrony`, and otherwise stays as it is. It
/// is then flipped with the chance `noise`. The seed, the generation and the cell's place decide each draw,
/// so the cells are the same on any machine and in every release.
///
/// ```
/// use lifework::{Chance, World};
///
/// let mut world = World::random(256, 256, 0.5, 1)?;
/// world.set_chance(Some(Chance::new(0.5, 0.0, 1)?))?;
/// world.advance(500)?;
/// assert!(world.population() > 256 * 256 / 3);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chance {
    synchrony: f64,
    noise: f64,
    seed: u64,
}

impl Chance {
    /// Takes two chances, each from 0 to 1. A synchrony of 1 without noise is the plain step.
    pub fn new(synchrony: f64, noise: f64, seed: u64) -> Result<Self> {
        for (name, chance) in [("synchrony", synchrony), ("noise", noise)] {
            if !(0.0..=1.0).contains(&chance) {
                return Err(Error::argument(format!(
                    "the {name} cannot be {chance}; give a chance from 0 to 1"
                )));
            }
        }
        Ok(Self { synchrony: synchrony.abs(), noise: noise.abs(), seed })
    }

    /// The chance that a cell follows the rule.
    pub fn synchrony(&self) -> f64 {
        self.synchrony
    }

    /// The chance that a cell is then flipped.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// The seed that decides the draws.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// This chance, unless it is the plain step.
    pub(crate) fn if_any(self) -> Option<Self> {
        (self.synchrony < 1.0 || self.noise > 0.0).then_some(self)
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn draws(&self) -> Draws {
        Draws::new(self.seed, threshold(self.synchrony), threshold(self.noise))
    }

    /// The chance as it stands in a comment of a file.
    pub(crate) fn to_words(self) -> String {
        format!("synchrony={} noise={} draws={}", self.synchrony, self.noise, self.seed)
    }

    pub(crate) fn from_words(words: &str) -> Option<Self> {
        let value = |key: &str| words.split(' ').find_map(|word| word.strip_prefix(key));
        let [synchrony, noise, seed] = [value("synchrony=")?, value("noise=")?, value("draws=")?];
        Self::new(synchrony.parse().ok()?, noise.parse().ok()?, seed.parse().ok()?).ok()
    }

    /// The refusal of `work` that takes the same cells to have the same future.
    pub(crate) fn refusal(&self, work: &str) -> Error {
        Error::unsupported(format!(
            "under {self} the same cells need not have the same future, so {work}; run without chance, or for a fixed number of generations"
        ))
    }
}

/// Prints words such as "synchrony 0.9 and noise 0.02".
impl fmt::Display for Chance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { synchrony, noise, .. } = *self;
        match (synchrony < 1.0, noise > 0.0) {
            (true, true) => write!(formatter, "synchrony {synchrony} and noise {noise}"),
            (false, true) => write!(formatter, "noise {noise}"),
            (_, false) => write!(formatter, "synchrony {synchrony}"),
        }
    }
}
