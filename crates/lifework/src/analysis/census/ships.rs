//! Lifting spaceships out of a dish while nothing is near them, so that their flight costs nothing.
//!
//! Nothing spreads faster than a cell a generation. So a ship with a wide enough berth at the start
//! of a cycle is safe until its end, and one that loses that berth is put back. The result is exact.

use std::ops::Range;

use crate::Rule;
use crate::analysis::objects::{Course, Point};
use crate::engine::Dish;
use crate::kernel::{Isa, Schedule, Square};

/// The generations in a dish's cycle, and the cells around a ship's path that are then out of reach.
const CYCLE: i64 = 12;
const BERTH: i64 = CYCLE + 2;
/// The longest side of a ship, or of several that fly together. With its berth, it fits a square.
const LARGEST: i64 = 64 - 2 * BERTH;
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
    /// Its path through a cycle, with the berth, from `corner`.
    berth: Corners,
    course: Course,
}

pub(super) struct Fleet {
    schedule: Schedule,
    pub ships: Vec<Ship>,
}

impl Fleet {
    pub fn new(rule: &Rule) -> Self {
        Self { schedule: Schedule::new([rule.clone(), rule.clone()]), ships: Vec::new() }
    }

    /// Readies the ships for the cycle that the dish is about to run. Fails if one cannot be put back.
    #[inline(always)]
    pub fn sail<I: Isa>(&mut self, dish: &mut Dish<I>) -> Option<()> {
        let (extent, mut index) = (dish.extent(), 0);
        while let Some(ship) = self.ships.get_mut(index) {
            let berth = ship.berth.map(|corner| corner + ship.corner);
            if overlaps(berth, &extent) && live_box(dish, berth).is_some() {
                let ship = self.ships.swap_remove(index);
                dish.toggle([ship.corner.x, ship.corner.y], &ship.rows)?;
                // It may now be in the berth of a ship that has already moved.
                self.ships[..index].iter_mut().for_each(|ship| ship.corner = ship.corner - ship.stride);
                return self.sail_again(dish);
            }
            (ship.corner, index) = (ship.corner + ship.stride, index + 1);
        }
        Some(())
    }

    #[cold]
    fn sail_again<I: Isa>(&mut self, dish: &mut Dish<I>) -> Option<()> {
        dish.isa.run(
            #[inline(always)]
            || self.sail(dish),
        )
    }

    /// Whether no ship will ever again be within reach of the dish's cells, if those stay as they are.
    pub fn has_left<I: Isa>(&self, dish: &Dish<I>, generation: u64) -> bool {
        let [columns, rows] = dish.extent();
        let corners = [Point::new(columns.start, rows.start), Point::new(columns.end, rows.end)];
        let ash = Course::through(corners, 0, [0.0; 2]);
        !self.ships.iter().any(|ship| ship.course.may_meet(&ash, generation))
    }

    /// Lifts out the ship that has this live cell, if there is one and it has room. Fails at too many.
    pub fn launch<I: Isa>(&mut self, dish: &mut Dish<I>, [x, y]: [i64; 2], generation: u64) -> Option<()> {
        let found = dish.isa.run(
            #[inline(always)]
            || {
                let corners = isolate(dish, Point::new(x, y))?;
                let ship = self.try_out(dish, corners, generation)?;
                (live_box(dish, ship.berth.map(|corner| corner + ship.corner)) == Some(corners))
                    .then_some(ship)
            },
        );
        let is_safe =
            |ship: &Ship| !self.ships.iter().any(|other| ship.course.may_meet(&other.course, generation));
        if let Some(ship) = found.filter(is_safe) {
            dish.toggle([ship.corner.x, ship.corner.y], &ship.rows)?;
            self.ships.push(ship);
        }
        (self.ships.len() <= MOST_SHIPS).then_some(())
    }

    /// Runs the cells of a box alone for a cycle, to see whether they are a ship.
    #[inline(always)]
    fn try_out<I: Isa>(&self, dish: &Dish<I>, [corner, end]: Corners, generation: u64) -> Option<Ship> {
        let (origin, size, mut start) = (Point::new(BERTH, BERTH), end - corner, Square::EMPTY);
        let row = |y: i64| dish.word([corner.x, corner.y + y]) & ((2 << size.x) - 1);
        for y in 0..=size.y {
            *start.row_mut::<I>((BERTH + y) as usize) = row(y) << BERTH;
        }
        let (mut square, mut path) = (start, start);
        square.advance(dish.isa, &self.schedule, CYCLE as u32);
        let [first, last] = box_of::<I>(&square)?;
        let is_kept = |y: i64| square.row::<I>((first.y + y) as usize) >> first.x == row(y);
        if first == origin || last - first != size || !(0..=size.y).all(is_kept) {
            return None;
        }
        for _ in 0..CYCLE {
            start.advance(dish.isa, &self.schedule, 1);
            path.include(&start);
        }
        let (stride, path) = (first - origin, box_of::<I>(&path)?.map(|corner| corner - origin));
        // At any time in a cycle it is on its path, so the path's box must hold it for all of the cycle.
        let velocity = [stride.x, stride.y].map(|cells| cells as f64 / CYCLE as f64);
        let at = |generation| Course::through(path.map(|end| end + corner), generation, velocity);
        let course = at(generation).union(at(generation + CYCLE as u64));
        Some(Ship { rows: (0..=size.y).map(row).collect(), corner, stride, berth: widened(path), course })
    }
}

/// The box of the cells that have a berth all round them and include this one, unless it is large.
#[inline(always)]
fn isolate<I: Isa>(dish: &Dish<I>, cell: Point) -> Option<Corners> {
    let mut corners = [cell; 2];
    loop {
        let [first, last] = live_box(dish, widened(corners))?;
        if (last.x - first.x).max(last.y - first.y) >= LARGEST {
            return None;
        }
        if std::mem::replace(&mut corners, [first, last]) == [first, last] {
            return Some(corners);
        }
    }
}

#[inline(always)]
fn live_box<I: Isa>(dish: &Dish<I>, [first, last]: Corners) -> Option<Corners> {
    let [[left, top], [right, bottom]] = dish.live_box([[first.x, first.y], [last.x, last.y]])?;
    Some([Point::new(left, top), Point::new(right, bottom)])
}

#[inline(always)]
fn box_of<I: Isa>(square: &Square) -> Option<Corners> {
    let [columns, rows] = square.live_lines::<I>([u64::MAX; 2]);
    let last = Point::new(columns.checked_ilog2()?.into(), rows.checked_ilog2()?.into());
    Some([Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into()), last])
}

fn widened([first, last]: Corners) -> Corners {
    [first - Point::new(BERTH, BERTH), last + Point::new(BERTH, BERTH)]
}

#[inline(always)]
fn overlaps([first, last]: Corners, [columns, rows]: &[Range<i64>; 2]) -> bool {
    first.x < columns.end && last.x >= columns.start && first.y < rows.end && last.y >= rows.start
}
