//! The proof of ash under a rule with more states or a longer range.
//!
//! As under two states, each cluster is run alone until it recurs, and their moving boxes are shown never to
//! meet. Here a cluster is run in an engine, as a world of its own.

use crate::cells::{Cells, CellsBuilder};
use crate::engine::Task;
use crate::job::Reporter;
use crate::objects::{Ash, Course, Motion, Point, Shape, clusters_by_mesh, total_populations};
use crate::{Engine, Integer, Rect, Result, Rule, World};

/// Larger or wider patterns, and those in more clusters, are not taken apart.
const MOST_CELLS: u64 = 1 << 20;
const WIDEST: u64 = 1 << 40;
const MOST_CLUSTERS: usize = 1 << 13;
/// What a cell costs while the pattern is in pieces.
const BYTES_A_CELL: u128 = 200;
/// The sides, in ranges, of the squares by which cells are first joined. Parts of one object may lie far apart.
const MESHES: [i64; 3] = [2, 6, 24];

type Cluster = Vec<(Point, u8)>;

/// A cluster that recurs alone.
pub(crate) struct Part {
    /// One period, which is never empty.
    phases: Vec<Cluster>,
    displacement: Point,
    pub course: Course,
}

/// The parts of a world, which stay out of each other's reach for ever.
pub(crate) struct Parts {
    /// The place from which their cells are counted.
    pub origin: (Integer, Integer),
    pub list: Vec<Part>,
}

impl Part {
    /// The cells and their states some generations before the first phase, had it always been alone.
    pub fn cells_before(&self, generations: u64) -> impl Iterator<Item = (Point, u8)> {
        let period = self.phases.len() as u64;
        let periods = generations.div_ceil(period);
        let back = self.displacement.times(periods as i64);
        let phase = &self.phases[(periods * period - generations) as usize];
        phase.iter().map(move |&(cell, state)| (cell - back, state))
    }
}

impl Parts {
    /// The clusters of two-state ash, which was proved from the [shape](super::shape_of) of `world`.
    pub fn of(ash: &Ash, world: &World) -> Self {
        let cluster = |phase: &Shape| phase.cells().iter().map(|&cell| (cell, 1)).collect();
        let list = ash.orbits.iter().map(|orbit| Part {
            phases: orbit.phases.iter().map(cluster).collect(),
            displacement: orbit.displacement,
            course: Course::of(orbit),
        });
        let origin = world.bounds().map(|bounds| (bounds.x().clone(), bounds.y().clone()));
        Self { origin: origin.unwrap_or_default(), list: list.collect() }
    }

    /// One least period of the population, from the first phase, unless that is too long.
    pub fn populations(&self, rule: &Rule) -> Option<Vec<u64>> {
        let alive = |phase: &Cluster| phase.iter().filter(|&&(_, state)| rule.is_alive(state)).count() as u64;
        let cycle = |part: &Part| part.phases.iter().map(alive).collect();
        total_populations(self.list.iter().map(cycle))
    }
}

/// The parts of a world, if they are periodic, move apart and can never meet.
pub(super) fn prove_ash(world: &World, longest: u64, reporter: &mut Reporter) -> Result<Option<Parts>> {
    let population = world.cells()?.population();
    let is_small = |bounds: &Rect| population <= MOST_CELLS && *bounds.width().max(bounds.height()) <= WIDEST;
    let Some(bounds) =
        world.bounds_with_marks().filter(is_small).filter(|_| !world.rule().has_birth_on_zero())
    else {
        return Ok(None);
    };
    world
        .memory()
        .check(u128::from(population.to_u64().unwrap_or(0)) * BYTES_A_CELL, "telling the cells apart")?;
    // An even move keeps the triangles of a triangular grid as they are.
    let origin = (&(bounds.x() >> 1) << 1, &(bounds.y() >> 1) << 1);
    let cells = cluster_of(&world.cells()?.translated(&-&origin.0, &-&origin.1))?;
    let task = Task {
        settings: world.task().settings.clone().engine(Engine::Tiled).threads(1),
        ..world.task().clone()
    };
    for mesh in MESHES {
        let clusters = clusters_by_mesh(&cells, |&(cell, _)| cell, mesh * task.rule.range() as i64);
        if let Some(list) = separate(clusters, &task, longest, reporter)? {
            // What moves as one recurs as a whole, and is found in that way.
            let spreads = list.iter().any(|part| part.course.velocity != list[0].course.velocity);
            return Ok(spreads.then_some(Parts { origin, list }));
        }
    }
    Ok(None)
}

/// Lists cells that are few, and near (0, 0).
fn cluster_of(cells: &Cells) -> Result<Cluster> {
    let mut cluster = Cluster::new();
    cells.try_for_each_state_run(|x, y, length, state| {
        let (x, y) = x.to_i64().zip(y.to_i64()).expect("the pattern is narrow");
        cluster.extend((x..x + length as i64).map(|x| (Point::new(x, y), state)));
        Result::<()>::Ok(())
    })?;
    Ok(cluster)
}

/// Parts that stay out of each other's reach. Those that do not, but have one velocity, are made one.
fn separate(
    mut pending: Vec<Cluster>,
    task: &Task,
    longest: u64,
    reporter: &mut Reporter,
) -> Result<Option<Vec<Part>>> {
    let mut parts: Vec<Part> = Vec::new();
    while let Some(cells) = pending.pop() {
        let Some(part) = run_alone(cells, task, longest, reporter)?.filter(|_| pending.len() < MOST_CLUSTERS)
        else {
            return Ok(None);
        };
        let near = Vec::from_iter(parts.extract_if(.., |other| other.course.may_meet(&part.course, 0)));
        if near.iter().any(|other| other.course.velocity != part.course.velocity) {
            return Ok(None);
        }
        match near.is_empty() {
            true => parts.push(part),
            false => pending.push(
                near.into_iter().chain([part]).flat_map(|mut part| part.phases.swap_remove(0)).collect(),
            ),
        }
    }
    Ok(Some(parts))
}

/// Nothing, unless the cluster comes back to its first phase within the `longest` period.
fn run_alone(cells: Cluster, task: &Task, longest: u64, reporter: &mut Reporter) -> Result<Option<Part>> {
    let mut builder = CellsBuilder::new(task.settings.memory);
    cells.iter().try_for_each(|(place, state)| {
        builder.add_run(&place.x.into(), &place.y.into(), &1.into(), *state)
    })?;
    let start = builder.finish()?;
    let (mut world, mut boxes) = (World::from_cells(start.clone(), task.clone()), Vec::<[Point; 2]>::new());
    let first_population = world.population();
    for period in 0..=longest {
        let (Some(bounds), Some(population)) = (world.bounds_with_marks(), world.population().to_u64())
        else {
            break;
        };
        let point = |x: &Integer, y: &Integer| Point::new(x.to_i64().unwrap_or(0), y.to_i64().unwrap_or(0));
        let corners = [point(bounds.x(), bounds.y()), point(&(bounds.right() - 1), &(bounds.bottom() - 1))];
        if let Some(&[first, _]) = boxes.first().filter(|_| first_population == population) {
            let moved: Point = corners[0] - first;
            let back = world.cells()?.translated(&(-moved.x).into(), &(-moved.y).into());
            if task.rule.allows_move(moved.x, moved.y)
                && start.differences(&back, 1, world.memory())?.is_empty()
            {
                let velocity = Motion { period, displacement: moved }.velocity();
                let courses = (0..)
                    .zip(boxes)
                    .map(|(generation, corners)| Course::through(corners, generation, velocity));
                // A course allows for a range of 1.
                let course = courses
                    .reduce(Course::union)
                    .expect("there is a phase")
                    .widened(task.rule.range() as i64 - 1);
                let phases = phases(World::from_cells(start, task.clone()), period, reporter)?;
                return Ok(Some(Part { phases, displacement: moved, course }));
            }
        }
        // A piece of something larger may explode when it is alone.
        if population > 64 * cells.len() as u64 + 1024 {
            break;
        }
        boxes.push(corners);
        reporter.advance(&mut world, 1)?;
    }
    Ok(None)
}

/// Only a cluster that is known to recur is worth listing in each generation.
fn phases(mut world: World, period: u64, reporter: &mut Reporter) -> Result<Vec<Cluster>> {
    let mut phases = vec![cluster_of(world.cells()?)?];
    for _ in 1..period {
        reporter.advance(&mut world, 1)?;
        phases.push(cluster_of(world.cells()?)?);
    }
    Ok(phases)
}
