//! Which cells are where on the screen.

use lifework::{Integer, Rect};

/// The nearest level, at which a cell is eight units wide.
const NEAREST: i32 = -3;
const FURTHEST: i32 = 4095;

/// A cell's column and row.
pub type Point = (Integer, Integer);

/// An area to draw on, in its own *units*: pixels, or a terminal's characters.
#[derive(Clone, Copy, PartialEq)]
pub struct Screen {
    /// The width in units.
    pub width: u16,
    /// The height in units.
    pub height: u16,
    /// A unit is 2 to this power times as high as it is wide, so that cells look square.
    pub tallness: i32,
    /// A unit can show 2 to this power dots across, as a braille character can.
    pub detail: i32,
}

/// A place to look from.
#[derive(Clone, PartialEq)]
pub struct Camera {
    /// The cell in the middle of the screen.
    pub centre: Point,
    /// A unit is 2 to this power cells wide.
    pub level: i32,
    /// The screen that the view fills.
    pub screen: Screen,
}

/// The *dots* that cover a screen, each of which is a square of cells.
pub struct Window {
    /// The top left cell.
    pub corner: Point,
    /// The width in dots.
    pub columns: usize,
    /// The height in dots.
    pub rows: usize,
    /// A dot is 2 to this power cells wide.
    pub zoom: i32,
    /// A unit is 2 to this power dots wide.
    pub spread: i32,
}

impl Window {
    /// The dot at which a unit starts, along an axis on which a unit is 2^`spread` dots long.
    pub fn first_dot(unit: u16, spread: i32) -> usize {
        (usize::from(unit) << (spread - NEAREST)) >> -NEAREST
    }

    /// The column and row of the dot that holds a cell, unless it is above or left of the window.
    pub fn place(&self, (x, y): &Point) -> Option<(usize, usize)> {
        let dot = |offset: Integer| scaled(offset, -self.zoom).to_u64()?.try_into().ok();
        dot(x - &self.corner.0).zip(dot(y - &self.corner.1))
    }
}

/// `length` times 2 to this `power`, rounded down.
pub fn scaled(length: impl Into<Integer>, power: i32) -> Integer {
    let length = length.into();
    if power < 0 { &length >> power.unsigned_abs() } else { &length << power.unsigned_abs() }
}

impl Camera {
    /// The top left cell. Far out it keeps to whole units, so that panning does not shimmer.
    pub fn corner(&self) -> Point {
        let start = |centre: &Integer, units: u16, level: i32| {
            let (start, coarse) = (centre - &(&scaled(units, level) >> 1), (self.level - 1).max(0));
            scaled(scaled(start, -coarse), coarse)
        };
        let ((x, y), Screen { width, height, tallness, .. }) = (&self.centre, self.screen);
        (start(x, width, self.level), start(y, height, self.level + tallness))
    }

    /// The top left cell of a unit.
    pub fn cell_at(&self, place: (u16, u16)) -> Point {
        let (left, top) = self.corner();
        (left + scaled(place.0, self.level), top + scaled(place.1, self.level + self.screen.tallness))
    }

    /// The dots in view.
    pub fn window(&self) -> Window {
        let Screen { width, height, tallness, detail } = self.screen;
        let zoom = (self.level - detail).max(0);
        let spread = self.level - zoom;
        let (columns, rows) =
            (Window::first_dot(width, spread) + 1, Window::first_dot(height, spread + tallness) + 1);
        Window { corner: self.corner(), columns, rows, zoom, spread }
    }

    /// Whether a cell is in view.
    pub fn shows(&self, (x, y): &Point) -> bool {
        let ((left, top), (right, bottom)) =
            (self.corner(), self.cell_at((self.screen.width, self.screen.height)));
        (&left..&right).contains(&x) && (&top..&bottom).contains(&y)
    }

    /// Moves by some units, or by a cell where that is more.
    pub fn pan(&mut self, across: i32, down: i32) {
        let cells = |units: i32, level| scaled(units.abs(), level).max(1.into()) * units.signum();
        self.centre.0 += cells(across, self.level);
        self.centre.1 += cells(down, self.level + self.screen.tallness);
    }

    /// Puts `cell` at `place`.
    pub fn pin(&mut self, cell: &Point, place: (u16, u16)) {
        let there = self.cell_at(place);
        self.centre = (&self.centre.0 + &cell.0 - there.0, &self.centre.1 + &cell.1 - there.1);
    }

    /// Halves the size of a cell this many times.
    pub fn zoom_out(&mut self, levels: i32) {
        self.level = (self.level + levels).clamp(NEAREST, FURTHEST);
    }

    /// Centres on `frame`, at the nearest level that shows it all and is no nearer than `nearest`.
    pub fn fit(&mut self, frame: &Rect, nearest: i32) {
        self.centre = (frame.x() + (frame.width() >> 1), frame.y() + (frame.height() >> 1));
        let first = (frame.x().clone(), frame.y().clone());
        let last = (frame.x() + frame.width() - 1, frame.y() + frame.height() - 1);
        self.level = nearest;
        while self.level < FURTHEST
            && self.screen.width.min(self.screen.height) > 1
            && !(self.shows(&first) && self.shows(&last))
        {
            self.level += 1;
        }
    }

    /// The zoom in words: the ratio of units to cells, across.
    pub fn describe_zoom(&self) -> String {
        match self.level {
            ..=0 => format!("{}:1", 1 << -self.level),
            1..=10 => format!("1:{}", 1 << self.level),
            _ => format!("1:2^{}", self.level),
        }
    }
}
