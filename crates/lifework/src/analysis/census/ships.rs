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
/// The longest side of a ship, or of several that fly together. With a berth, its path fits a word.
const LARGEST: i64 = 22;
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
            if overlaps(berth, &extent) && Patch::read(dish, berth).live().is_some() {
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
        self.sail(dish)
    }

    /// Whether no ship will ever again be within reach of the dish's cells, if those stay as they are.
    pub fn has_left<I: Isa>(&self, dish: &Dish<I>, generation: u64) -> bool {
        let [columns, rows] = dish.extent();
        let corners = [Point::new(columns.start, rows.start), Point::new(columns.end, rows.end)];
        let ash = Course::through(corners, 0, [0.0; 2]);
        !self.ships.iter().any(|ship| ship.course.may_meet(&ash, generation))
    }

    /// Lifts out the ship that has this live cell, if there is one and it has room. Fails at too many.
    pub fn launch<I: Isa>(
        &mut self,
        isa: I,
        dish: &mut Dish<I>,
        [x, y]: [i64; 2],
        generation: u64,
    ) -> Option<()> {
        let found = isolate(dish, Point::new(x, y)).and_then(|patch| self.try_out(isa, &patch, generation));
        let is_safe =
            |ship: &Ship| !self.ships.iter().any(|other| ship.course.may_meet(&other.course, generation));
        if let Some(ship) = found.filter(is_safe) {
            let berth = Patch::read(dish, ship.berth.map(|corner| corner + ship.corner));
            if population(berth.rows()) == population(&ship.rows) {
                dish.toggle([ship.corner.x, ship.corner.y], &ship.rows)?;
                self.ships.push(ship);
            }
        }
        (self.ships.len() <= MOST_SHIPS).then_some(())
    }

    /// Runs some cells alone for a cycle, to see whether they are a ship.
    fn try_out<I: Isa>(&self, isa: I, patch: &Patch, generation: u64) -> Option<Ship> {
        let mut start = Square::EMPTY;
        for (y, row) in (BERTH as usize..).zip(patch.rows()) {
            *start.row_mut::<I>(y) = row << BERTH;
        }
        let origin = Point::new(BERTH, BERTH);
        let mut square = start;
        square.advance(isa, &self.schedule, CYCLE as u32);
        let later = Patch::of_square::<I>(&square).cropped()?;
        let stride = later.corner - origin;
        if stride == Point::ZERO || later.rows() != patch.rows() {
            return None;
        }
        let (mut square, mut path) = (start, start);
        for _ in 0..CYCLE {
            square.advance(isa, &self.schedule, 1);
            path.include(&square);
        }
        let [first, last] = Patch::of_square::<I>(&path).live()?.map(|corner| corner - origin);
        if (last.x - first.x).max(last.y - first.y) + 2 * BERTH >= 64 {
            return None;
        }
        // At any time in a cycle it is on its path, so the path's box must hold it for all of the cycle.
        let velocity = [stride.x, stride.y].map(|cells| cells as f64 / CYCLE as f64);
        let at =
            |generation| Course::through([first + patch.corner, last + patch.corner], generation, velocity);
        let course = at(generation).union(at(generation + CYCLE as u64));
        Some(Ship {
            rows: patch.rows().into(),
            corner: patch.corner,
            stride,
            berth: widened([first, last]),
            course,
        })
    }
}

/// The cells that have a berth all round them and include this one, unless they are many.
fn isolate<I: Isa>(dish: &Dish<I>, cell: Point) -> Option<Patch> {
    let mut corners = [cell; 2];
    loop {
        let patch = Patch::read(dish, widened(corners));
        let [first, last] = patch.live()?;
        if (last.x - first.x).max(last.y - first.y) >= LARGEST {
            return None;
        }
        if std::mem::replace(&mut corners, [first, last]) == [first, last] {
            return patch.cropped();
        }
    }
}

fn widened([first, last]: Corners) -> Corners {
    [first - Point::new(BERTH, BERTH), last + Point::new(BERTH, BERTH)]
}

#[inline(always)]
fn overlaps([first, last]: Corners, [columns, rows]: &[Range<i64>; 2]) -> bool {
    first.x < columns.end && last.x >= columns.start && first.y < rows.end && last.y >= rows.start
}

fn population(rows: &[u64]) -> u32 {
    rows.iter().map(|row| row.count_ones()).sum()
}

/// Up to 64x64 cells, a row to a word.
struct Patch {
    corner: Point,
    height: usize,
    words: [u64; 64],
}

impl Patch {
    fn read<I: Isa>(dish: &Dish<I>, [first, last]: Corners) -> Self {
        let mut patch = Self { corner: first, height: (last.y - first.y + 1) as usize, words: [0; 64] };
        dish.read([first.x, first.y], (last.x - first.x + 1) as usize, &mut patch.words[..patch.height]);
        patch
    }

    fn of_square<I: Isa>(square: &Square) -> Self {
        Self { corner: Point::ZERO, height: 64, words: std::array::from_fn(|y| square.row::<I>(y)) }
    }

    fn rows(&self) -> &[u64] {
        &self.words[..self.height]
    }

    /// The box of the live cells.
    fn live(&self) -> Option<Corners> {
        let columns = self.rows().iter().fold(0, |all, row| all | row);
        let right = columns.checked_ilog2()?;
        let top = self.rows().iter().position(|&row| row != 0)?;
        let bottom = self.rows().iter().rposition(|&row| row != 0)?;
        let corners = [(columns.trailing_zeros(), top), (right, bottom)];
        Some(corners.map(|(x, y)| self.corner + Point::new(x.into(), y as i64)))
    }

    fn cropped(&self) -> Option<Self> {
        let [first, last] = self.live()?;
        let (skipped, mut words) = (first - self.corner, [0; 64]);
        for (word, row) in words.iter_mut().zip(&self.rows()[skipped.y as usize..]) {
            *word = row >> skipped.x;
        }
        Some(Self { corner: first, height: (last.y - first.y + 1) as usize, words })
    }
}
