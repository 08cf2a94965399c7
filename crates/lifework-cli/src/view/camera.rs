//! Which cells are on which characters.
//!
//! A character is twice as high as it is wide, so at every level it holds twice as many cells down
//! as across, and cells look square.

use lifework::{Integer, Rect};
use ratatui::layout::{Position, Size};

/// A cell is eight characters wide.
const NEAREST: i32 = -3;
const FURTHEST: i32 = 4095;

pub(super) type Point = (Integer, Integer);

#[derive(Clone)]
pub(super) struct Camera {
    pub centre: Point,
    /// A character is 2 to this power cells wide.
    pub level: i32,
    pub size: Size,
}

/// `length` times 2 to this `power`, rounded down.
pub(super) fn scaled(length: impl Into<Integer>, power: i32) -> Integer {
    let length = length.into();
    if power < 0 { &length >> power.unsigned_abs() } else { &length << power.unsigned_abs() }
}

impl Camera {
    /// The top left cell. Far out it keeps to whole characters, so that panning does not shimmer.
    pub fn corner(&self) -> Point {
        let start = |centre: &Integer, characters: u16, level: i32| {
            let (start, coarse) = (centre - &(&scaled(characters, level) >> 1), (self.level - 1).max(0));
            scaled(scaled(start, -coarse), coarse)
        };
        (
            start(&self.centre.0, self.size.width, self.level),
            start(&self.centre.1, self.size.height, self.level + 1),
        )
    }

    /// The top left cell of a character.
    pub fn cell_at(&self, place: Position) -> Point {
        let (left, top) = self.corner();
        (left + scaled(place.x, self.level), top + scaled(place.y, self.level + 1))
    }

    pub fn shows(&self, (x, y): &Point) -> bool {
        let ((left, top), (right, bottom)) =
            (self.corner(), self.cell_at(Position::new(self.size.width, self.size.height)));
        (&left..&right).contains(&x) && (&top..&bottom).contains(&y)
    }

    /// Moves by some characters, or by a cell where that is more.
    pub fn pan(&mut self, across: i32, down: i32) {
        let cells =
            |characters: i32, level| scaled(characters.abs(), level).max(1.into()) * characters.signum();
        self.centre =
            (&self.centre.0 + cells(across, self.level), &self.centre.1 + cells(down, self.level + 1));
    }

    /// Puts `cell` at `place`.
    pub fn pin(&mut self, cell: &Point, place: Position) {
        let there = self.cell_at(place);
        self.centre = (&self.centre.0 + &cell.0 - there.0, &self.centre.1 + &cell.1 - there.1);
    }

    pub fn zoom_out(&mut self, levels: i32) {
        self.level = (self.level + levels).clamp(NEAREST, FURTHEST);
    }

    /// Centres on `frame`, at the nearest level that shows it all and is no nearer than `nearest`.
    pub fn fit(&mut self, frame: &Rect, nearest: i32) {
        self.centre = (frame.x() + (frame.width() >> 1), frame.y() + (frame.height() >> 1));
        let (first, last) = (
            (frame.x().clone(), frame.y().clone()),
            (frame.x() + frame.width() - 1, frame.y() + frame.height() - 1),
        );
        self.level = nearest;
        while self.level < FURTHEST
            && self.size.width.min(self.size.height) > 1
            && !(self.shows(&first) && self.shows(&last))
        {
            self.level += 1;
        }
    }

    /// Characters to cells, across.
    pub fn describe_zoom(&self) -> String {
        match self.level {
            ..=0 => format!("{}:1", 1 << -self.level),
            1..=10 => format!("1:{}", 1 << self.level),
            _ => format!("1:2^{}", self.level),
        }
    }
}
