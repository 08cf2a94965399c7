use lifework_kernel::moving_tiles::TILE_SIDE;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::Task;
use crate::engine::tests::{
    GLIDER, advanced, assert_equals_reference, assert_holds, assert_reaches, by_reference, hurried, soup,
};
use crate::testing::{any_rule, any_rule_without_birth_on_zero, any_tame_rule, seeded};
use crate::{Edges, ErrorKind, Grid, Rule};

fn task(grid: Grid, rule: Rule) -> Task {
    Task { rule, grid, settings: Settings::default().shrunk().engine(Engine::Tiled), ..Task::default() }
}

fn life_on_the_plane() -> Task {
    task(Grid::default(), Rule::default())
}

/// A side that is thinner than a window's halo, or on and beside a whole number of tiles.
fn awkward_side() -> impl Strategy<Value = u64> {
    let near_tiles = (1..4u64, 0..5u64).prop_map(|(tiles, step)| tiles * TILE_SIDE as u64 + step - 2);
    prop_oneof![1..2 * HALO as u64 + 2, 1..140u64, near_tiles]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_plane_equals_the_reference(
        (width, height) in (1..120u64, 1..120u64),
        rule in any_rule_without_birth_on_zero(),
        density in select(vec![0.02, 0.35]),
        seed: u64,
        steps in prop::collection::vec(1..15u64, 1..4),
    ) {
        assert_equals_reference(&soup(width, height, density, seed), &task(Grid::default(), rule), &steps);
    }

    #[test]
    fn grids_equal_the_reference(
        (width, height) in (awkward_side(), awkward_side()),
        edges in select(vec![Edges::Dead, Edges::Wrap]),
        rule in any_rule_without_birth_on_zero(),
        density in select(vec![0.02, 0.35]),
        seed: u64,
        steps in prop::collection::vec(1..15u64, 1..4),
    ) {
        let task = task(Grid::new(width, height, edges).unwrap(), rule);
        assert_equals_reference(&soup(width, height, density, seed), &task, &steps);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    /// Each pattern is alone in its windows, and crosses their sides and corners as it moves or grows.
    #[test]
    fn small_patterns_equal_the_reference(
        rule in prop_oneof![Just(Rule::default()), any_tame_rule(), any_rule()],
        seed: u64,
    ) {
        let ships = ["bo$2bo$3o!", "bo$o$3o!", "3o$o$bo!", "3o$2bo$bo!", "bo2bo$o$o3bo$4o!", "3o!"];
        let place = |index: u64| {
            let ship = ships.get(index as usize % 9).map(|ship| ship.parse::<crate::World>().unwrap());
            let cells = ship.map_or_else(|| soup(5, 5, 0.3, seed ^ index), |ship| ship.cells().unwrap().clone());
            cells.translated(&(index % 8 * 215).into(), &(index / 8 * 215 + index).into()).to_list().unwrap()
        };
        let steps: &[u64] = if rule == Rule::default() { &[1, 5, 230, 2] } else { &[1, 2, 18] };
        assert_equals_reference(&(0..54).flat_map(place).collect(), &task(Grid::default(), rule), steps);
    }

    /// Islands leave narrow windows that share squares, and enough tiles for several threads.
    #[test]
    fn scattered_islands_equal_the_reference_on_any_threads(
        islands in prop::collection::vec((-200..190i64, -200..190i64, 1..10u64, any::<u64>()), 50..90),
        edges in select(vec![Edges::None, Edges::Dead, Edges::Wrap]),
        rule in prop_oneof![any_rule_without_birth_on_zero(), Just("B1/S".parse().unwrap())],
        steps in prop::collection::vec(6..10u64, 2),
    ) {
        let island = |&(left, top, side, seed): &(i64, i64, u64, u64)| {
            soup(side, side, 0.5, seed).translated(&(left + 5).into(), &(top + 5).into()).to_list().unwrap()
        };
        let start: Cells = islands.iter().flat_map(island).collect();
        let task = task(Grid::new(401, 403, edges).unwrap_or_default(), rule);
        assert_reaches(&by_reference(&start, &task, steps.iter().sum()), &start, &task, &steps, &[1, 2, 3]);
    }
}

#[test]
fn tiles_sleep_and_wake_through_long_runs() {
    let steps: Vec<u64> = [200, 1, 1, 1, 1, 5, 5, 5, 120, 7, 7, 2, 2, 2, 133].into();
    for (seed, grid) in ["", "T107,67", "P70,109"].into_iter().enumerate() {
        let task = task(grid.parse().unwrap(), Rule::default());
        assert_equals_reference(&soup(40, 40, 0.4, seed as u64), &task, &steps);
    }
}

/// Near its corners, a huge grid is like a small one.
#[test]
fn a_glider_meets_the_corner_of_the_largest_grids() {
    let start: Cells = GLIDER.into_iter().map(|(x, y)| (x + 25, y + 22)).collect();
    let grids = [(1_000_000, Edges::Wrap), (2_000_000_000, Edges::Wrap), (2_000_000_000, Edges::Dead)];
    for (side, edges) in grids {
        let outwards = |line: i64| line + line.signum() * (side as i64 / 2 - 40);
        let spread = |cells: &Cells| {
            cells.to_list().unwrap().into_iter().map(|(x, y)| (outwards(x), outwards(y))).collect()
        };
        let small = task(Grid::new(80, 80, edges).unwrap(), Rule::default());
        let huge = Task { grid: Grid::new(side, side, edges).unwrap(), ..small.clone() };
        for steps in [&[61][..], &[65, 1, 54]] {
            let expected = spread(&by_reference(&start, &small, steps.iter().sum()));
            assert_reaches(&expected, &spread(&start), &huge, steps, &[1]);
        }
    }
}

#[test]
fn a_glider_far_from_the_origin_flies_in_constant_memory() {
    let far = Integer::power_of_two(200);
    let glider = Cells::from_iter(GLIDER).translated(&far, &-&far);
    let stepper = advanced(&glider, &life_on_the_plane(), &[100_000]);
    let (x, y) = (&far + 25_000, &-&far + 25_000);
    assert_eq!(stepper.bounds(), Some(Rect::new(&x, &y, 3, 3)));
    assert_eq!((stepper.state(&(&x + 1), &y), stepper.state(&x, &y)), (1, 0));
    assert_eq!(stepper.state(&(&far + i64::MIN), &(&-&far + i64::MAX)), 0);
    assert_eq!(stepper.cells().unwrap().translated(&-&x, &-&y).to_list().unwrap(), GLIDER);
    assert!(stepper.bytes() < 32 << 10);
}

#[test]
fn a_world_asleep_reaches_any_generation() {
    let blinker = [(0, 0), (1, 0), (2, 0)];
    let becomes_pulsar = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (4, 1)].map(|(x, y)| (x + 99, y));
    let task = life_on_the_plane();
    for start in [Cells::default(), blinker.into_iter().chain(becomes_pulsar).collect()] {
        for extra in 0..12 {
            let mut remaining = "1e30".parse::<Integer>().unwrap() + extra;
            let expected = by_reference(&start, &task, 60 + remaining.modulo(6));
            let mut stepper = advanced(&start, &task, &[]);
            stepper.advance(&mut remaining, &Deadline::default()).unwrap();
            assert_eq!(remaining, 0);
            assert_holds(stepper.as_ref(), &expected, &task);
        }
    }
}

#[test]
fn a_step_that_is_cut_short_leaves_a_true_generation() {
    let (start, task) = (soup(1500, 600, 0.06, 1), life_on_the_plane());
    let mut stepper = advanced(&start, &task, &[]);
    let interrupted = Deadline::default();
    interrupted.interrupter.interrupt();
    let (mut expected, mut were_cut) = (start, 0);
    for wanted in [20, 3, 3, 3, 20, 1, 1, 1, 20, 20, 20, 2, 20, 20] {
        let mut remaining = Integer::from(wanted);
        stepper.advance(&mut remaining, &hurried()).unwrap();
        assert_eq!(stepper.advance(&mut remaining, &interrupted).unwrap_err().kind(), ErrorKind::Interrupted);
        were_cut += usize::from(remaining == wanted);
        expected = by_reference(&expected, &task, wanted - remaining.to_u64().unwrap());
        assert_holds(stepper.as_ref(), &expected, &task);
    }
    assert!((1..14).contains(&were_cut));
}

#[test]
fn a_pattern_that_outgrows_the_limit_stops_at_a_true_generation() {
    const LIMIT: u64 = 64 << 10;
    let (start, roomy) = (Cells::from_iter([(0, 0)]), task(Grid::default(), "B1/S".parse().unwrap()));
    let task = roomy.with(|settings| settings.max_memory(LIMIT));
    let (mut stepper, mut remaining) = (advanced(&start, &task, &[]), Integer::from(1000));
    let error = stepper.advance(&mut remaining, &Deadline::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!((LIMIT / 2..=LIMIT).contains(&stepper.bytes()));
    assert_holds(stepper.as_ref(), &by_reference(&start, &roomy, 1000 - remaining.to_u64().unwrap()), &task);
}

#[test]
fn worlds_that_it_cannot_run_are_refused() {
    let refusal =
        |cells: &Cells, task: &Task| crate::engine::load(cells, task).err().map(|error| error.kind());
    let birth_on_zero = task("T9,9".parse().unwrap(), "B0/S8".parse().unwrap());
    assert_eq!(refusal(&Cells::default(), &birth_on_zero), Some(ErrorKind::Unsupported));

    let spread = [(i64::MIN, 0), (i64::MAX, 0)].into_iter().collect();
    assert_eq!(refusal(&spread, &life_on_the_plane()), Some(ErrorKind::Unsupported));
    let ends = [0, (1 << 62) - 9];
    let widest = ends.iter().flat_map(|far| GLIDER.map(|(x, y)| (x + far, y - far))).collect();
    assert_equals_reference(&widest, &life_on_the_plane(), &[50]);

    let full = Cells::filled(&Rect::new(0, 0, 1u64 << 33, 1u64 << 33)).unwrap();
    assert_eq!(refusal(&full, &life_on_the_plane()), Some(ErrorKind::OutOfMemory));
}

#[test]
fn an_edit_wakes_a_world_that_is_asleep_or_within_a_step() {
    let task = life_on_the_plane();
    let blinker = Cells::from_iter([(0, 0), (1, 0), (2, 0)]);
    for (start, generations) in [(blinker, 600), (soup(1500, 600, 0.06, 1), 12)] {
        let (mut stepper, mut remaining) = (advanced(&start, &task, &[generations]), Integer::from(6));
        stepper.advance(&mut remaining, &hurried()).unwrap();
        let mut expected = by_reference(&start, &task, generations + 6 - remaining.to_u64().unwrap());
        let glider = |x: i64| GLIDER.map(|(dx, dy)| ((x + dx).into(), (x / 3 + dy).into()));
        for (x, y) in (-700..700).step_by(50).flat_map(glider) {
            let is_alive = !expected.get(&x, &y);
            expected.set(&x, &y, is_alive).unwrap();
            assert!(stepper.set(&x, &y, is_alive.into()));
        }
        stepper.advance(&mut 30.into(), &Deadline::default()).unwrap();
        assert_holds(stepper.as_ref(), &by_reference(&expected, &task, 30), &task);
    }
}
