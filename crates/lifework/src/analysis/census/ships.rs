//! Lifting spaceships out of a soup while nothing is near them, so that their flight costs nothing.
//!
//! Nothing spreads faster than a cell a generation. So a ship with enough clearance at the start
//! of a cycle is safe until its end, and one that loses that clearance is put back. The result is exact.

use std::ops::Range;

use lifework_kernel::soup::SoupRunner;
use lifework_kernel::{InstructionSet, Schedule, Square};

use crate::Rule;
use crate::analysis::objects::{Course, Point};

/// The generations in a runner's cycle, and the cells around a ship's path that are then out of reach.
const CYCLE: i64 = 12;
const CLEARANCE: i64 = CYCLE + 2;
/// The longest side of a ship, or of several that fly together. With its clearance, it fits a square.
const LARGEST: i64 = 64 - 2 * CLEARANCE;
/// More ships than this come from a gun or a rake.
const MOST_SHIPS: usize = 64;

/// The top left and bottom right cells of a box.
type Corners = [Point; 2];

pub(super) struct Ship {
    /// Its cells at the start of any cycle, from the corner of their box.
    pub rows: Vec<u64>,
    corner: Point,
    /// How far it moves in a cycle.
    stride: Point,
    /// Its path through a cycle, with the clearance, from `corner`.
    clearance: Corners,
    course: Course,
}

pub(super) struct Ships {
    set: InstructionSet,
    schedule: Schedule,
    pub list: Vec<Ship>,
}

impl Ships {
    pub fn new(set: InstructionSet, rule: &Rule) -> Self {
        Self { set, schedule: Schedule::new(set, [rule.table(); 2]), list: Vec::new() }
    }

    /// Moves the ships through the cycle that the runner is about to run. Fails if one cannot be put back.
    pub fn advance(&mut self, runner: &mut SoupRunner) -> Option<()> {
        let (extent, mut index) = (runner.extent(), 0);
        while let Some(ship) = self.list.get_mut(index) {
            let clearance = ship.clearance.map(|corner| corner + ship.corner);
            if overlaps(clearance, &extent) && live_box(runner, clearance).is_some() {
                let ship = self.list.swap_remove(index);
                runner.toggle([ship.corner.x, ship.corner.y], &ship.rows)?;
                // It may now be in the clearance of a ship that has already moved.
                self.list[..index].iter_mut().for_each(|ship| ship.corner = ship.corner - ship.stride);
                return self.advance(runner);
            }
            (ship.corner, index) = (ship.corner + ship.stride, index + 1);
        }
        Some(())
    }

    /// Whether no ship will ever again be within reach of the runner's cells, if those stay as they are.
    pub fn has_left(&self, runner: &SoupRunner, generation: u64) -> bool {
        let [columns, rows] = runner.extent();
        let corners = [Point::new(columns.start, rows.start), Point::new(columns.end, rows.end)];
        let ash = Course::through(corners, 0, [0.0; 2]);
        !self.list.iter().any(|ship| ship.course.may_meet(&ash, generation))
    }

    /// Lifts out the ship that has this live cell, if there is one and it has room. Fails at too many.
    pub fn lift(&mut self, runner: &mut SoupRunner, [x, y]: [i64; 2], generation: u64) -> Option<()> {
        let found = isolate(runner, Point::new(x, y)).and_then(|corners| {
            let ship = self.try_out(runner, corners, generation)?;
            (live_box(runner, ship.clearance.map(|corner| corner + ship.corner)) == Some(corners))
                .then_some(ship)
        });
        let is_safe =
            |ship: &Ship| !self.list.iter().any(|other| ship.course.may_meet(&other.course, generation));
        if let Some(ship) = found.filter(is_safe) {
            runner.toggle([ship.corner.x, ship.corner.y], &ship.rows)?;
            self.list.push(ship);
        }
        (self.list.len() <= MOST_SHIPS).then_some(())
    }

    /// Runs the cells of a box alone for a cycle, to see whether they are a ship.
    fn try_out(&self, runner: &SoupRunner, [corner, end]: Corners, generation: u64) -> Option<Ship> {
        let (origin, size, mut start) = (Point::new(CLEARANCE, CLEARANCE), end - corner, Square::EMPTY);
        let row = |y: i64| runner.word([corner.x, corner.y + y]) & ((2 << size.x) - 1);
        for y in 0..=size.y {
            *start.row_mut(self.set, (CLEARANCE + y) as usize) = row(y) << CLEARANCE;
        }
        let (mut square, mut path) = (start, start);
        square.advance(self.set, &self.schedule, CYCLE as u32);
        let [first, last] = box_of(self.set, &square)?;
        let is_kept = |y: i64| square.row(self.set, (first.y + y) as usize) >> first.x == row(y);
        if first == origin || last - first != size || !(0..=size.y).all(is_kept) {
            return None;
        }
        for _ in 0..CYCLE {
            start.advance(self.set, &self.schedule, 1);
            path.include(&start);
        }
        let (stride, path) = (first - origin, box_of(self.set, &path)?.map(|corner| corner - origin));
        // At any time in a cycle it is on its path, so the path's box must hold it for all of the cycle.
        let velocity = [stride.x, stride.y].map(|cells| cells as f64 / CYCLE as f64);
        let at = |generation| Course::through(path.map(|end| end + corner), generation, velocity);
        let course = at(generation).union(at(generation + CYCLE as u64));
        Some(Ship { rows: (0..=size.y).map(row).collect(), corner, stride, clearance: widened(path), course })
    }
}

/// The box of the cells that have clearance all round them and include this one, unless it is large.
fn isolate(runner: &SoupRunner, cell: Point) -> Option<Corners> {
    let mut corners = [cell; 2];
    loop {
        let [first, last] = live_box(runner, widened(corners))?;
        if (last.x - first.x).max(last.y - first.y) >= LARGEST {
            return None;
        }
        if std::mem::replace(&mut corners, [first, last]) == [first, last] {
            return Some(corners);
        }
    }
}

fn live_box(runner: &SoupRunner, [first, last]: Corners) -> Option<Corners> {
    let [[left, top], [right, bottom]] = runner.live_box([[first.x, first.y], [last.x, last.y]])?;
    Some([Point::new(left, top), Point::new(right, bottom)])
}

fn box_of(set: InstructionSet, square: &Square) -> Option<Corners> {
    let [columns, rows] = square.live_lines(set);
    let last = Point::new(columns.checked_ilog2()?.into(), rows.checked_ilog2()?.into());
    Some([Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into()), last])
}

fn widened([first, last]: Corners) -> Corners {
    [first - Point::new(CLEARANCE, CLEARANCE), last + Point::new(CLEARANCE, CLEARANCE)]
}

fn overlaps([first, last]: Corners, [columns, rows]: &[Range<i64>; 2]) -> bool {
    first.x < columns.end && last.x >= columns.start && first.y < rows.end && last.y >= rows.start
}
