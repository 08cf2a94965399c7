//! Some of a pattern's cells, which may be periodic by themselves.

use crate::Integer;
use crate::cells::{Cells, Combination, Point};
use crate::platform::MemoryLimit;

#[derive(Clone)]
pub(super) struct Piece {
    pub cells: Cells,
    /// The first and the last live cell along each axis, from the pattern's origin.
    corners: [Point; 2],
}

impl Piece {
    /// A piece, unless it has no cells. They are within 2^63 lines of the `origin`.
    pub fn of(cells: Cells, [x, y]: &[Integer; 2]) -> Option<Self> {
        let bounds = cells.bounds()?;
        let place =
            |column: &Integer, row: &Integer| Point::within(column, row, [x, y]).expect("the piece is near");
        let corners = [place(bounds.x(), bounds.y()), place(&(bounds.right() - 1), &(bounds.bottom() - 1))];
        Some(Self { cells, corners })
    }

    /// How far apart the boxes of two pieces are. It is negative if they overlap.
    pub fn distance(&self, other: &Self) -> i64 {
        let gap = |before: &Self, after: &Self| {
            let (last, first) = (before.corners[1], after.corners[0]);
            (first.x - last.x).max(first.y - last.y)
        };
        gap(self, other).max(gap(other, self))
    }

    pub fn joined(&self, other: &Self, limit: MemoryLimit) -> Option<Self> {
        let ([a, b], [c, d]) = (self.corners, other.corners);
        let corners = [Point::new(a.x.min(c.x), a.y.min(c.y)), Point::new(b.x.max(d.x), b.y.max(d.y))];
        Some(Self { cells: self.cells.combined(&other.cells, Combination::UNION, limit).ok()?, corners })
    }
}
