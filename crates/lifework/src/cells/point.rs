//! Places and moves that are small enough for machine words.

use std::ops::{Add, Sub};

use crate::Integer;

/// A place, or a move. Points sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub y: i64,
    pub x: i64,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x }
    }

    /// The place of a cell from an origin, unless it is too far off.
    pub fn within(x: &Integer, y: &Integer, [left, top]: [&Integer; 2]) -> Option<Self> {
        Some(Self::new((x - left).to_i64()?, (y - top).to_i64()?))
    }

    pub fn times(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}
