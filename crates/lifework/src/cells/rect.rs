//! Rectangles of cells.

use crate::Integer;

/// A rectangle of cells, given by its top left cell and its size.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rect {
    x: Integer,
    y: Integer,
    width: Integer,
    height: Integer,
}

impl Rect {
    pub(crate) fn new(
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

    /// The first column past the rectangle.
    pub(crate) fn right(&self) -> Integer {
        &self.x + &self.width
    }

    /// The first row past the rectangle.
    pub(crate) fn bottom(&self) -> Integer {
        &self.y + &self.height
    }
}
