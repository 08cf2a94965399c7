//! Random cells from a seed. The method is a promise: docs/rules.md gives it, and tests pin it.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::cells::Cells;
use crate::platform::entropy;
use crate::{Error, Result};

const SEED_BOUND: u64 = 10u64.pow(15);

/// A seed that differs on each call. It is below 10^15, so spreadsheets and JavaScript keep it exactly.
pub fn fresh_seed() -> u64 {
    entropy() % SEED_BOUND
}

/// The seed of one run of a sweep. It does not depend on the sweep's other densities or runs.
pub(crate) fn seed_of_run(seed: u64, density: f64, run: u64) -> u64 {
    mixed(mixed(mixed(seed) ^ density.to_bits()) ^ run) % SEED_BOUND
}

/// An endless field of random cells, any word of which can be computed alone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RandomCells {
    key: u64,
    /// A cell lives if its own uniform 64-bit number is below this, which runs up to 2^64.
    threshold: u128,
}

impl RandomCells {
    pub fn new(density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            let advice = "give a chance from 0 to 1, such as 0.35";
            return Err(Error::argument(format!("the density cannot be {density}; {advice}")));
        }
        Ok(Self { key: mixed(seed), threshold: threshold(density) })
    }

    /// The 64 cells from (64 * `column`, `row`) rightwards, counted from the grid's top left cell.
    ///
    /// Each draw gives all 64 cells the next bit of their numbers, most significant first, and
    /// settles half of the comparisons still open. So a word takes about seven draws, not 64.
    pub fn word(&self, column: u64, row: u64) -> u64 {
        let Ok(mut threshold) = u64::try_from(self.threshold) else { return u64::MAX };
        let mut draws = SplitMix64::seed_from_u64(mixed(mixed(self.key ^ row) ^ column));
        let (mut alive, mut open) = (0, u64::MAX);
        while open != 0 && threshold != 0 {
            let draw = draws.next_u64();
            let threshold_bit = (threshold as i64 >> 63) as u64;
            alive |= open & threshold_bit & !draw;
            open &= !(draw ^ threshold_bit);
            threshold <<= 1;
        }
        alive
    }

    #[cfg(feature = "gpu")]
    pub fn for_gpu(&self) -> lifework_gpu::Fill {
        lifework_gpu::Fill { key: self.key, threshold: self.threshold }
    }

    /// A rectangle of the soup, with its top left cell at (0, 0).
    pub fn cells(&self, width: usize, height: usize) -> Cells {
        Cells::from_words(width, height, |column, row| self.word(column as u64, row as u64))
    }
}

/// A chance in units of 2^-64.
pub(crate) fn threshold(chance: f64) -> u128 {
    (chance * 2f64.powi(64)) as u128
}

fn mixed(state: u64) -> u64 {
    SplitMix64::seed_from_u64(state).next_u64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_live_fraction_is_the_density() {
        for density in [0.0, 0.001, 0.35, 0.5, 0.9, 1.0] {
            let live = RandomCells::new(density, 7).unwrap().cells(1000, 1000).population().to_f64();
            let deviation = (1e6 * density * (1.0 - density)).sqrt();
            assert!((live - 1e6 * density).abs() <= 4.0 * deviation, "{live} cells at {density}");
        }
    }

    #[test]
    fn a_word_equals_the_plain_comparison_of_whole_numbers() {
        let soup = RandomCells::new(0.35, 1).unwrap();
        let mut generator = SplitMix64::seed_from_u64(mixed(mixed(mixed(1) ^ 9) ^ 4));
        let draws: Vec<u64> = (0..64).map(|_| generator.next_u64()).collect();
        for cell in 0..64 {
            let number = draws.iter().fold(0, |number, draw| number << 1 | draw >> cell & 1);
            assert_eq!(soup.word(4, 9) >> cell & 1 == 1, u128::from(number) < soup.threshold);
        }
    }
}
