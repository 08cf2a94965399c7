//! Rectangles of cells.

use std::ops::Range;

use crate::{Error, Integer, Result};

/// A rectangle of cells, given by its top left cell and its size.
///
/// ```
/// use lifework::{Rect, World};
///
/// assert_eq!(World::load("blinker")?.bounds(), Some(Rect::new(0, 0, 3, 1)));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rect {
    x: Integer,
    y: Integer,
    width: Integer,
    height: Integer,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`).
    pub fn new(
        x: impl Into<Integer>,
        y: impl Into<Integer>,
        width: impl Into<Integer>,
        height: impl Into<Integer>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The leftmost column.
    pub fn x(&self) -> &Integer {
        &self.x
    }

    /// The top row.
    pub fn y(&self) -> &Integer {
        &self.y
    }

    /// The number of columns.
    pub fn width(&self) -> &Integer {
        &self.width
    }

    /// The number of rows.
    pub fn height(&self) -> &Integer {
        &self.height
    }

    /// The width and the height, unless one is negative.
    pub(crate) fn checked_sides(&self) -> Result<(&Integer, &Integer)> {
        let Self { width, height, .. } = self;
        if *width < 0 || *height < 0 {
            let cause = format!("a region cannot be {width}x{height}; no side can be negative");
            return Err(Error::argument(cause));
        }
        Ok((width, height))
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(&self, other: &Self) -> Self {
        let (x, y) = ((&self.x).min(&other.x), (&self.y).min(&other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The cells that are in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = ((&self.x).max(&other.x), (&self.y).max(&other.y));
        let common =
            Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y);
        (common.width > 0 && common.height > 0).then_some(common)
    }

    /// The first column past the rectangle.
    pub(crate) fn right(&self) -> Integer {
        &self.x + &self.width
    }

    /// The first row past the rectangle.
    pub(crate) fn bottom(&self) -> Integer {
        &self.y + &self.height
    }

    /// Some of the columns and rows, counted from this corner.
    pub(crate) fn part<T: Into<Integer>>(&self, [columns, rows]: [Range<T>; 2]) -> Self {
        let [left, right, top, bottom] = [columns.start, columns.end, rows.start, rows.end].map(T::into);
        Self::new(&self.x + &left, &self.y + &top, right - left, bottom - top)
    }

    /// Which of these columns and rows lie in `other`, counted from this corner. Neither side is over 2^64.
    pub(crate) fn lines_in(&self, other: &Self) -> [Range<u64>; 2] {
        let within = |line: Integer, side: &Integer| {
            line.clamp(Integer::ZERO, side.clone()).to_u64().unwrap_or(u64::MAX)
        };
        [
            within(other.x() - self.x(), self.width())..within(other.right() - self.x(), self.width()),
            within(other.y() - self.y(), self.height())..within(other.bottom() - self.y(), self.height()),
        ]
    }
}
