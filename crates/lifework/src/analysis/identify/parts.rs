//! The proof of ash under a rule with more states or a longer range.
//!
//! As under two states, each cluster is run alone until it recurs, and their moving boxes are shown never to
//! meet. Here a cluster is run in an engine, as a world of its own.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::analysis::objects::{Course, Motion, Partition, Point, total_populations};
use crate::engine::Task;
use crate::pattern::CellsBuilder;
use crate::platform::Reporter;
use crate::{Engine, Integer, Rect, Result, World};

/// Larger or wider patterns, and those in more clusters, are not taken apart.
const MOST_CELLS: u64 = 1 << 20;
const WIDEST: u64 = 1 << 40;
const MOST_CLUSTERS: usize = 1 << 13;
/// What a cell costs while the pattern is in pieces.
const BYTES_A_CELL: u128 = 200;
/// The sides, in ranges, of the squares by which cells are first joined. Parts of one object may lie far apart.
const MESHES: [i64; 3] = [2, 6, 24];

type Cluster = Vec<(Point, u8)>;

struct Part {
    cells: Cluster,
    course: Course,
    populations: Vec<u64>,
}

/// One period of the population, if the world is periodic parts that move apart and can never meet.
pub(super) fn prove_ash(world: &World, longest: u64, reporter: &mut Reporter) -> Result<Option<Vec<u64>>> {
    let is_small =
        |bounds: &Rect| world.population() <= MOST_CELLS && *bounds.width().max(bounds.height()) <= WIDEST;
    let Some(bounds) = world.bounds().filter(is_small).filter(|_| !world.rule().has_birth_on_zero()) else {
        return Ok(None);
    };
    world.memory().check(
        u128::from(world.population().to_u64().unwrap_or(0)) * BYTES_A_CELL,
        "telling the cells apart",
    )?;
    // An even move keeps the triangles of a triangular grid as they are.
    let (left, top, mut cells) = (&(bounds.x() >> 1) << 1, &(bounds.y() >> 1) << 1, Cluster::new());
    world.cells()?.try_for_each_state_run(|x, y, length, state| {
        let (x, y) = (x - &left).to_i64().zip((y - &top).to_i64()).expect("the pattern is narrow");
        cells.extend((x..x + length as i64).map(|x| (Point::new(x, y), state)));
        Result::<()>::Ok(())
    })?;
    let task = Task {
        settings: world.task().settings.clone().engine(Engine::Tiled).threads(1),
        ..world.task().clone()
    };
    for mesh in MESHES {
        if let Some(parts) =
            separate(clusters(&cells, mesh * task.rule.range() as i64), &task, longest, reporter)?
        {
            // What moves as one recurs as a whole, and is found in that way.
            let spreads = parts.iter().any(|part| part.course.velocity != parts[0].course.velocity);
            return Ok(spreads
                .then(|| total_populations(parts.into_iter().map(|part| part.populations)))
                .flatten());
        }
    }
    Ok(None)
}

/// Joins the cells whose squares of a mesh touch.
fn clusters(cells: &Cluster, side: i64) -> Vec<Cluster> {
    let mut squares = IndexMap::<(i64, i64), Cluster, FxBuildHasher>::default();
    cells.iter().for_each(|&cell| squares.entry((cell.0.x / side, cell.0.y / side)).or_default().push(cell));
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
            false => pending.push(near.into_iter().chain([part]).flat_map(|part| part.cells).collect()),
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
    let (mut world, mut boxes, mut populations) =
        (World::from_cells(start.clone(), task.clone()), Vec::<[Point; 2]>::new(), Vec::new());
    for period in 0..=longest {
        let (Some(bounds), Some(population)) = (world.bounds(), world.population().to_u64()) else { break };
        let point = |x: &Integer, y: &Integer| Point::new(x.to_i64().unwrap_or(0), y.to_i64().unwrap_or(0));
        let corners = [point(bounds.x(), bounds.y()), point(&(bounds.right() - 1), &(bounds.bottom() - 1))];
        if let Some(&[first, _]) = boxes.first().filter(|_| population == populations[0]) {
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
                return Ok(Some(Part { cells, course, populations }));
            }
        }
        // A piece of something larger may explode when it is alone.
        if population > 64 * cells.len() as u64 + 1024 {
            break;
        }
        boxes.push(corners);
        populations.push(population);
        reporter.advance(&mut world, 1)?;
    }
    Ok(None)
}
