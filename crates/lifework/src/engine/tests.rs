//! What the engines' tests share: running a world, and comparing the outcome with the reference.

use proptest::prelude::*;

use super::*;
use crate::Integer;
use crate::cells::Viewport;
use crate::job::Deadline;
use crate::random::RandomCells;
use crate::testing::{any_grid, any_rule, listed, seeded};
use crate::topology::first_line;

/// Random cells in a box that is centred as a grid of its size would be.
pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64) -> Cells {
    let cells = RandomCells::new(density, seed).unwrap().cells(width as usize, height as usize);
    cells.translated(&first_line(width).into(), &first_line(height).into())
}

/// An engine that has advanced by each of `steps` in turn.
pub(crate) fn advanced(cells: &Cells, task: &Task, steps: &[u64]) -> Box<dyn Stepper> {
    let mut stepper = load(cells, task).unwrap();
    for &step in steps.iter().filter(|&&step| step > 0) {
        let mut remaining = step.into();
        stepper.advance(&mut remaining, &Deadline::default()).unwrap();
        assert_eq!(remaining, 0);
    }
    stepper
}

pub(crate) fn by_reference(cells: &Cells, task: &Task, generations: u64) -> Cells {
    let task = Task { settings: Settings::default().engine(Engine::Reference), ..task.clone() };
    advanced(cells, &task, &[generations]).cells().unwrap()
}

/// Checks every way of looking into an engine.
#[track_caller]
pub(crate) fn assert_holds(stepper: &dyn Stepper, expected: &Cells, task: &Task) {
    let list = expected.to_list().unwrap();
    assert!(listed(&stepper.cells().unwrap()) == listed(expected), "the cells differ in {task:?}");
    assert_eq!(stepper.population(), expected.population(), "{task:?}");
    assert_eq!(stepper.bounds(), expected.bounds(), "{task:?}");
    if let Some(&(x, y)) = list.get(list.len() / 3) {
        assert_shows(stepper, expected, &(x - 5).into(), &(y - 3).into());
    }
    for &(x, y) in list.iter().step_by(list.len() / 50 + 1) {
        for (x, y) in [(x, y), (x + 1, y), (x, y - 1)]
            .into_iter()
            .filter_map(|(x, y)| task.grid.locate(&x.into(), &y.into()))
        {
            assert_eq!(stepper.state(&x, &y), expected.state(&x, &y), "({x}, {y}) in {task:?}");
        }
    }
}

/// Checks what the engine draws of windows from a corner on, wherever it draws at all.
#[track_caller]
fn assert_shows(stepper: &dyn Stepper, expected: &Cells, x: &Integer, y: &Integer) {
    for (columns, rows) in [(9, 5), (70, 67)] {
        let mut bits = Viewport::of_bits(x, y, columns, rows);
        assert!(!stepper.look(&mut bits) || bits.into_bits() == expected.window(x, y, columns, rows));
    }
    let mut states = Viewport::of_states(x, y, (70, 9), 0);
    let plainly = (0..9).flat_map(|row| (0..70).map(move |column| expected.state(&(x + column), &(y + row))));
    assert!(!stepper.look(&mut states) || plainly.eq(states.into_states()));
    let [mut found, mut wanted] = [(); 2].map(|()| Viewport::of_densities(x, y, (5, 3), 2));
    wanted.add_cells(expected);
    assert!(!stepper.look(&mut found) || found.into_densities() == wanted.into_densities());

    // From afar a cell may count towards a neighbouring dot, but the total is exact.
    if expected.bounds().is_none_or(|live| *live.width().max(live.height()) > 4096) {
        return;
    }
    let mut far = Viewport::of_densities(&(x - 8192), &(y - 8192), (128, 128), 7);
    if stepper.look(&mut far) {
        let total: f64 = far.into_densities().into_iter().map(f64::from).sum();
        assert_eq!(expected.population(), (total * 16384.0).round() as u64);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_engine_that_is_edited_in_place_equals_the_reference(
        rule in prop_oneof![any_rule(), Just(crate::Rule::default())],
        (grid, width, height) in prop_oneof![any_grid(6), any_grid(70), Just(("T128,64".parse().unwrap(), 128, 64))],
        (density, seed) in (prop::sample::select(vec![0.0, 0.05, 0.4]), any::<u64>()),
        turns in prop::collection::vec((1..14u64, [-70..70i64, -70..70i64], 1..5i64), 1..4),
    ) {
        let start = soup(width.min(30), grid.height().unwrap_or(height).min(30), density, seed);
        let task = Task { rule, grid, ..Task::default() };
        let engines = [Engine::Auto, Engine::Dense, Engine::Tiled, Engine::HashLife];
        let tasks = engines.map(|engine| task.on(engine)).into_iter().filter(|task| task.check().is_ok());
        let tasks = tasks.zip(Simd::available().into_iter().cycle().skip(seed as usize % 4));
        let mut steppers = Vec::from_iter(tasks.map(|(task, simd)| advanced(&start, &Task { settings: task.settings.clone().simd(simd), ..task }, &[])));
        let (mut expected, mut task) = (start, task);
        for (generations, [left, y], length) in turns.into_iter().chain([(13, [0, 0], 0)]) {
            expected = by_reference(&expected, &task, generations);
            task.is_odd ^= generations % 2 == 1;
            steppers.iter_mut().for_each(|stepper| stepper.advance(&mut generations.into(), &Deadline::default()).unwrap());
            for (x, y) in (left..left + length).filter_map(|x| task.grid.locate(&x.into(), &y.into())) {
                let is_alive = !expected.get(&x, &y);
                expected.set(&x, &y, is_alive).unwrap();
                prop_assert!(steppers.iter_mut().all(|stepper| stepper.set(&x, &y, is_alive.into())));
            }
            steppers.iter().for_each(|stepper| assert_holds(stepper.as_ref(), &expected, &task));
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_engine_that_takes_a_world_equals_the_reference(
        rule in any_rule(),
        (grid, width, height) in prop_oneof![any_grid(6), any_grid(70)],
        is_odd: bool,
        seed: u64,
        steps in prop::collection::vec(1..9u64, 1..4),
    ) {
        let start = soup(width, grid.height().unwrap_or(height), 0.4, seed);
        let task = Task { rule, grid, is_odd, ..Task::default() };
        let expected = by_reference(&start, &task, steps.iter().sum());
        let engines = [Engine::Auto, Engine::Dense, Engine::Tiled, Engine::HashLife];
        for engine in engines.into_iter().filter(|&engine| engine == Engine::Auto || task.on(engine).check().is_ok()) {
            for simd in Simd::available() {
                let task = Task { settings: Settings::default().engine(engine).simd(simd), ..task.clone() };
                assert_holds(advanced(&start, &task, &steps).as_ref(), &expected, &task);
            }
        }
    }

    /// Nothing from the edge of a dead-edged grid reaches its middle in time, so there it is the plane.
    #[test]
    fn cells_against_a_background_are_those_that_differ_from_it(rule in any_rule(), seed: u64, generations in 1..6u64) {
        let start = soup(8, 8, 0.4, seed);
        let literal = |cells: &Cells, is_odd| -> Cells {
            let area = (-15..15).flat_map(|y| (-15..15).map(move |x| (x, y)));
            area.filter(|&(x, y): &(i64, i64)| cells.get(&x.into(), &y.into()) != rule.has_live_background(is_odd)).collect()
        };
        let on = |grid: &str| Task { rule: rule.clone(), grid: grid.parse().unwrap(), ..Task::default() };
        let on_the_plane = literal(&by_reference(&start, &on(""), generations), generations % 2 == 1);
        let on_a_grid = by_reference(&literal(&start, false), &on("P30,30"), generations);
        let middle = |cells: Cells| cells.window(&(-10).into(), &(-10).into(), 20, 20);
        prop_assert_eq!(middle(on_the_plane), middle(on_a_grid));
    }
}
