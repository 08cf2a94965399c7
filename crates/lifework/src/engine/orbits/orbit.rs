//! Running one piece alone until it is back.

use super::piece::Piece;
use super::{advance, load_piece, pause};
use crate::brent::Brent;
use crate::cells::{Cells, Course, Point};
use crate::engine::{Stepper, Task};
use crate::job::Deadline;
use crate::{Integer, Rect};

/// About how many cells are stepped between two pauses.
const CELLS_A_PAUSE: u64 = 1 << 11;

/// A piece that is periodic from its first generation on.
pub(super) struct Orbit {
    pub start: Piece,
    period: u64,
    displacement: Point,
    pub course: Course,
}

/// A piece as it once was.
struct Sample {
    cells: Cells,
    age: u64,
    population: Integer,
    bounds: Rect,
}

impl Sample {
    fn of(cells: Cells, age: u64) -> Option<Self> {
        Some(Self { population: cells.population(), bounds: cells.bounds()?, cells, age })
    }

    /// How far these cells have moved, if they are the engine's and have the same future.
    #[inline]
    fn find_in(&self, engine: &dyn Stepper, bounds: &Rect, age: u64, task: &Task) -> Option<Point> {
        let is_alike = (bounds.width(), bounds.height()) == (self.bounds.width(), self.bounds.height())
            && (age - self.age).is_multiple_of(task.rule.period())
            && engine.population() == self.population;
        let moved =
            is_alike.then(|| Point::within(bounds.x(), bounds.y(), [self.bounds.x(), self.bounds.y()]))??;
        let moved_on = self.cells.translated(&moved.x.into(), &moved.y.into());
        let is_same = moved_on.equals(&engine.cells().ok()?, task.settings.memory).ok()?;
        (is_same && task.rule.allows_move(moved.x, moved.y)).then_some(moved)
    }
}

impl Orbit {
    /// The orbit of a piece, unless it dies, grows, becomes something else or takes too long. Its course counts
    /// from `origin`.
    pub async fn find(
        start: &Piece,
        origin: &[Integer; 2],
        task: &Task,
        longest_period: u64,
        growth: u64,
    ) -> Option<Self> {
        let (mut engine, first) = (load_piece(&start.cells, task)?, Sample::of(start.cells.clone(), 0)?);
        let (mut swept, mut recent, mut brent) =
            (first.bounds.clone(), None::<Sample>, Brent::<64, 1>::default());
        let widest = first.bounds.width().max(first.bounds.height()) * 2 + growth * task.rule.range() as u64;
        let (deadline, steps_a_pause) =
            (Deadline::default(), 1 + CELLS_A_PAUSE / (32 + first.population.to_u64()?));
        for age in 1..=longest_period {
            engine.advance(&mut 1.into(), &deadline).ok()?;
            let bounds = engine.bounds().filter(|bounds| *bounds.width().max(bounds.height()) <= widest)?;
            swept = swept.union(&bounds);
            if let Some(displacement) = first.find_in(engine.as_ref(), &bounds, age, task) {
                let course =
                    course(&swept, origin, age, displacement)?.with_reach(2 * task.rule.range() as i64);
                return Some(Self { start: start.clone(), period: age, displacement, course });
            }
            // A piece that comes back to a later generation, and not to its first, never will.
            if recent
                .as_ref()
                .is_some_and(|recent| recent.find_in(engine.as_ref(), &bounds, age, task).is_some())
            {
                return None;
            }
            if brent.renews(age) {
                recent = Some(Sample::of(engine.cells().ok()?, age)?);
            }
            if age.is_multiple_of(steps_a_pause) {
                pause().await;
            }
        }
        None
    }

    /// The piece after any number of generations.
    pub async fn after(self, generations: &Integer, task: &Task) -> Option<Cells> {
        let (periods, left_over) = generations.divided(self.period);
        let mut cells = self.start.cells;
        if left_over > 0 {
            let mut engine = load_piece(&cells, task)?;
            advance(engine.as_mut(), left_over).await?;
            cells = engine.cells().ok()?;
        }
        Some(cells.translated(&(&periods * self.displacement.x), &(&periods * self.displacement.y)))
    }
}

/// A course that holds a piece for ever, given the box that it has `swept` in its first period.
///
/// In each later period that box is a displacement further on. A box in steady motion would be up to one
/// displacement ahead of it, so the course reaches back by as much.
fn course(swept: &Rect, [x, y]: &[Integer; 2], period: u64, displacement: Point) -> Option<Course> {
    let first = Point::within(swept.x(), swept.y(), [x, y])?;
    let corners = [first, Point::within(&(swept.right() - 1), &(swept.bottom() - 1), [x, y])?];
    let velocity = [displacement.x, displacement.y].map(|lines| lines as f64 / period as f64);
    Some(Course::through(corners, 0, velocity).union(Course::through(corners, period, velocity)))
}
