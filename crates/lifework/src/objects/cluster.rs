//! Groups of cells that keep out of each other's reach for a while.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Dynamics, MOST_WORK, Partition, Point, Shape};
use crate::job::Reporter;

/// Cells this far apart along both axes, or nearer, have a neighbour in common.
pub(super) const REACH: i64 = 2;

/// Every cell that is alive at some time during a stretch of generations.
pub(crate) struct Envelope {
    first: Shape,
    cells: FxHashSet<Point>,
}

impl Envelope {
    /// From the first generation that is given to the last. Nothing, if that is too much work.
    pub fn of(mut generations: impl Iterator<Item = Shape>, reporter: &mut Reporter) -> Option<Self> {
        let first = generations.next()?;
        let (mut cells, mut work) = (FxHashSet::from_iter(first.cells().iter().copied()), 0);
        for shape in generations {
            reporter.spend(shape.population())?;
            work += shape.population();
            if work > MOST_WORK {
                return None;
            }
            cells.extend(shape.cells());
        }
        Some(Self { first, cells })
    }

    pub fn on_plane(
        shape: Shape,
        dynamics: &Dynamics,
        generations: u64,
        reporter: &mut Reporter,
    ) -> Option<Self> {
        let is_in_reach = shape.population().saturating_mul(generations) <= MOST_WORK;
        is_in_reach.then(|| Self::of(dynamics.history(shape).take(generations as usize + 1), reporter))?
    }

    /// The first generation, parted wherever the envelope is.
    ///
    /// `locate` gives the cell that is seen at a place, so a cluster that crosses an edge comes out whole.
    pub fn clusters(
        self,
        locate: impl Fn(Point) -> Option<Point>,
        reporter: &mut Reporter,
    ) -> Option<Vec<Shape>> {
        self.groups(REACH, locate, reporter)
    }

    /// The same, parted wherever the envelope has a gap of at least `reach` cells.
    pub fn groups(
        mut self,
        reach: i64,
        locate: impl Fn(Point) -> Option<Point>,
        reporter: &mut Reporter,
    ) -> Option<Vec<Shape>> {
        let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| Point::new(x, y)));
        let offsets = Vec::from_iter(offsets);
        let mut clusters = Vec::new();
        for &seed in self.first.cells() {
            if !self.cells.remove(&seed) {
                continue;
            }
            let (mut members, mut pending) = (vec![seed], vec![seed]);
            while let Some(from) = pending.pop() {
                reporter.spend(1)?;
                for place in offsets.iter().map(|&offset| from + offset) {
                    let Some(cell) = locate(place).filter(|cell| self.cells.remove(cell)) else { continue };
                    pending.push(place);
                    members.extend(self.first.cells().binary_search(&cell).ok().map(|_| place));
                }
            }
            clusters.push(Shape::from_iter(members));
        }
        Some(clusters)
    }
}

/// Joins the cells whose squares of a mesh touch. No `place` of a cell is negative.
pub(crate) fn clusters_by_mesh<T: Copy>(cells: &[T], place: impl Fn(&T) -> Point, side: i64) -> Vec<Vec<T>> {
    let mut squares = IndexMap::<(i64, i64), Vec<T>, FxBuildHasher>::default();
    for cell in cells {
        squares.entry((place(cell).x / side, place(cell).y / side)).or_default().push(*cell);
    }
    let mut joined = Partition::new(squares.len());
    for (index, &(x, y)) in squares.keys().enumerate() {
        for other in [(x + 1, y), (x - 1, y + 1), (x, y + 1), (x + 1, y + 1)]
            .iter()
            .filter_map(|place| squares.get_index_of(place))
        {
            joined.join(index, other);
        }
    }
    joined.group(squares.into_values()).iter().map(|squares| squares.concat()).collect()
}
