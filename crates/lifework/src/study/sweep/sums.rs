//! Means and their errors, from sums that are exact and so the same in any order.

use serde::{Deserialize, Serialize};

use crate::Integer;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sums {
    pub count: u64,
    total: u128,
    squares: u128,
}

impl Sums {
    pub fn add(&mut self, value: u64) {
        self.merge(&Self { count: 1, total: value.into(), squares: u128::from(value).pow(2) });
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.total += other.total;
        self.squares += other.squares;
    }

    /// The mean of the values over `unit`, unless there are none.
    pub fn estimate(&self, unit: f64) -> Option<Estimate> {
        let (count, total) = (self.count as f64, Integer::from(self.total));
        let spread = (Integer::from(self.squares) * self.count - &total * &total).to_f64();
        let standard_error = (self.count > 1).then(|| (spread / (count - 1.0)).sqrt() / (count * unit));
        (self.count > 0).then(|| Estimate { mean: self.total as f64 / (count * unit), standard_error })
    }
}

/// A mean over runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    mean: f64,
    standard_error: Option<f64>,
}

impl Estimate {
    /// The mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The sample's standard deviation over the square root of its size. One run alone has none.
    pub fn standard_error(&self) -> Option<f64> {
        self.standard_error
    }
}
