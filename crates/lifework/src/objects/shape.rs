//! A pattern as a sorted list of its live cells, which suits small ones wherever they lie.

use std::ops::{Add, Sub};

use crate::rule::{Neighbourhood, Table};

/// A cell, or a move. The order is reading order.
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

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<Point>);

impl FromIterator<Point> for Shape {
    fn from_iter<I: IntoIterator<Item = Point>>(cells: I) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }
}

impl Shape {
    /// Rows from y = 0, each with its least significant bit at x = 0.
    pub fn from_rows(rows: &[u64]) -> Self {
        let row = |(y, &row)| lifework_kernel::ones(row).map(move |x| Point::new(x as i64, y));
        Self((0..).zip(rows).flat_map(row).collect())
    }

    pub fn cells(&self) -> &[Point] {
        &self.0
    }

    pub fn population(&self) -> u64 {
        self.0.len() as u64
    }

    /// The top left and bottom right cells of the bounding box.
    pub fn corners(&self) -> [Point; 2] {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else { return [Point::ZERO; 2] };
        let span = |(left, right): (i64, i64), cell: &Point| (left.min(cell.x), right.max(cell.x));
        let (left, right) = self.0.iter().fold((first.x, first.x), span);
        [Point::new(left, first.y), Point::new(right, last.y)]
    }

    pub fn moved(&self, by: Point) -> Self {
        Self(self.0.iter().map(|&cell| cell + by).collect())
    }

    /// How far `earlier` has to move to become this shape, if it can.
    pub fn displacement_from(&self, earlier: &Self) -> Option<Point> {
        let by = self.0.first().zip(earlier.0.first()).map_or(Point::ZERO, |(&now, &then)| now - then);
        let mut pairs = self.0.iter().zip(&earlier.0);
        (self.0.len() == earlier.0.len() && pairs.all(|(&now, &then)| now == then + by)).then_some(by)
    }

    /// The next generation, under a rule without birth on 0.
    pub fn next(&self, rule: &Table) -> Self {
        let mut next = Vec::with_capacity(self.0.len() + 4);
        self.for_each_neighbourhood(|cell, around| next.extend(rule.next(around).then_some(cell)));
        Self(next)
    }

    /// Visits, in reading order, each cell that is alive or has a live neighbour.
    pub fn for_each_neighbourhood(&self, mut visit: impl FnMut(Point, Neighbourhood)) {
        let rows: Vec<&[Point]> = self.0.chunk_by(|a, b| a.y == b.y).collect();
        let (mut rows, mut y) = (&rows[..], i64::MIN);
        while let Some(top) = rows.first().map(|row| row[0].y) {
            y = (y + 1).max(top - 1);
            let mut three: [&[Point]; 3] = Default::default();
            for row in rows.iter().take_while(|row| row[0].y <= y + 1) {
                three[(row[0].y + 1 - y) as usize] = row;
            }
            slide(three, |x, around| visit(Point::new(x, y), around));
            rows = &rows[usize::from(top == y - 1)..];
        }
    }
}

/// Moves a 3x3 window along three rows, jumping over the gaps.
fn slide(mut rows: [&[Point]; 3], mut visit: impl FnMut(i64, Neighbourhood)) {
    let (mut x, mut around) = (0, 0);
    loop {
        (x, around) = (x + 1, around << 1 & 0o666);
        if around == 0 {
            let Some(next) = rows.iter().filter_map(|row| Some(row.first()?.x)).min() else { return };
            x = next - 1;
        }
        for (row, east) in rows.iter_mut().zip([0o100, 0o010, 0o001]) {
            if row.first().is_some_and(|cell| cell.x == x + 1) {
                (around, *row) = (around | east, &row[1..]);
            }
        }
        visit(x, around);
    }
}
