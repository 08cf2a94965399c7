//! The GPU engine's tests, which need an adapter, if only Mesa's lavapipe, and fail without one.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::Rule;
use crate::engine::tests::{assert_holds, by_reference, soup};
use crate::rule::States;
use crate::testing::{any_rule, seeded, soup_of_states};

const SHALLOW: Shape = Shape { depth: 1, rows: 9, has_fences: false };

fn task(rule: Rule, (width, height): (u64, u64), wraps: bool) -> Task {
    let grid = crate::Grid::new(width, height, if wraps { Edges::Wrap } else { Edges::Dead }).unwrap();
    Task { rule, grid, settings: Settings::default().engine(Engine::Gpu), ..Task::default() }
}

fn own_device(change: impl FnOnce(&mut Device)) -> Arc<Device> {
    let adapter = lifework_gpu::adapters().first().expect("there is no adapter; install mesa-vulkan-drivers");
    let mut device = adapter.open().unwrap();
    change(&mut device);
    Arc::new(device)
}

/// A device that takes the paths of another make of card.
fn device_with(has_ternary: bool, has_subgroups: bool) -> Arc<Device> {
    own_device(|device| {
        device.has_ternary = has_ternary;
        device.subgroup_lanes.take_if(|_| !has_subgroups);
    })
}

/// An engine whose device can be lost without harm to other tests.
pub(in crate::engine) fn on_own_device(cells: &Cells, task: &Task) -> (Box<dyn Stepper>, Arc<Device>) {
    let device = own_device(|_| ());
    (Box::new(Gpu::new(device.clone(), None, Start::Cells(cells.clone()), task).unwrap()), device)
}

fn assert_equals_reference(device: &Arc<Device>, shape: Option<Shape>, task: &Task, steps: &[u64]) {
    let (width, height) = task.grid.size().unwrap();
    let start = soup_of_states(&task.rule, width, height, width ^ height);
    let mut engine = Gpu::new(device.clone(), shape, Start::Cells(start.clone()), task).unwrap();
    for &step in steps {
        engine.advance(&mut step.into(), &Deadline::default()).unwrap();
    }
    assert_holds(&engine, &by_reference(&start, task, steps.iter().sum()), task);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_rule_equals_the_reference(
        rule in any_rule(),
        states in prop_oneof![3 => Just(2), 2 => 3..10u16, 1 => 3..=256u16],
        size in (prop_oneof![3 => 1..300u64, 1 => select(vec![128, 256])], 1..40u64),
        [wraps, has_ternary, has_subgroups, has_fences] in any::<[bool; 4]>(),
        (depth, rows) in (1..3u32, 1..30u32),
        steps in prop::collection::vec(1..9u64, 1..3),
    ) {
        let rule = if states > 2 { Rule::with_states(format!("{rule}/{states}"), rule.table().unwrap(), States::Generations(states)) } else { rule };
        let device = device_with(has_ternary, has_subgroups);
        assert_equals_reference(&device, Some(Shape { depth, rows, has_fences }), &task(rule, size, wraps), &steps);
    }

    #[test]
    fn a_grid_is_filled_on_the_card_as_on_the_processor(
        size in (1..200u64, 1..70u64),
        density in prop_oneof![select(vec![0.0, 0.5, 1.0, 1e-3]), 0.0..1.0],
        seed: u64,
    ) {
        let task = task(Rule::default(), size, true);
        let (device, random) = (own_device(|device| device.most_buffer_bytes = 2100), RandomCells::new(density, seed));
        let mut engine = Gpu::new(device, Some(SHALLOW), Start::Random(random.unwrap()), &task).unwrap();
        let start = soup(size.0, size.1, density, seed);
        assert_eq!((engine.population(), engine.bounds()), (start.population(), start.bounds()));
        engine.advance(&mut 1.into(), &Deadline::default()).unwrap();
        assert_holds(&engine, &by_reference(&start, &task, 1), &task);
    }
}

#[test]
fn sizes_on_and_beside_every_boundary_equal_the_reference() {
    for (depth, has_fences, has_subgroups, wraps) in [
        (6, true, true, true),
        (7, true, true, false),
        (16, false, true, true),
        (3, false, false, true),
        (4, true, false, false),
    ] {
        let (device, shape) = (device_with(true, has_subgroups), Shape { depth, rows: 16, has_fences });
        let around = |side: u64| [side - 1, side, side + 1];
        let widths = [2, 4, 16, 32, 112, 128, 144, 256].map(around).concat();
        let heights = [2, 8, 16, 32, 64].map(around).concat();
        // A row of these ends at the edge of a team of 8, 32 or 64 threads.
        let wide = [(6 * 128, 18), (30 * 128, 3), (30 * 128 + 1, 2), (62 * 128 - 1, 2)];
        for size in widths.into_iter().zip(heights.into_iter().cycle()).chain(wide).chain([(1, 1)]) {
            // Seeds fills the grid at the speed of light, so no halo may be short.
            let task = task("B2/S1".parse().unwrap(), size, wraps);
            assert_equals_reference(&device, Some(shape), &task, &[u64::from(depth) + 3]);
        }
    }
}

#[test]
fn a_grid_in_several_buffers_equals_the_reference() {
    let device = own_device(|device| device.most_buffer_bytes = 3200);
    for (rule, wraps) in [("B3/S23", true), ("B013/S2", false), ("345/2/4", true)] {
        for size in [(97, 35), (128, 69), (97, 137), (128, 211)] {
            assert_equals_reference(&device, None, &task(rule.parse().unwrap(), size, wraps), &[17, 2]);
        }
    }
    let refusal =
        Gpu::new(device, None, Start::Cells(Cells::default()), &task(Rule::default(), (5000, 99), true));
    assert_eq!(refusal.err().unwrap().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_long_run_that_changes_shape_equals_the_dense_engine() {
    let (start, task) = (soup(1100, 1000, 0.4, 1), task(Rule::default(), (1100, 1000), true));
    let [gpu, dense] = [Engine::Gpu, Engine::Dense]
        .map(|engine| crate::engine::tests::advanced(&start, &task.on(engine), &[3001]));
    assert_holds(gpu.as_ref(), &dense.cells().unwrap(), &task);
}

#[test]
fn a_lost_card_leaves_a_true_generation() {
    let (start, forced) = (soup(90, 40, 0.4, 1), task(Rule::default(), (90, 40), true));
    for is_racing in [false, true] {
        let (device, task) = (own_device(|_| ()), Task { is_racing, ..forced.clone() });
        let shape = Some(SHALLOW);
        let mut engine = Gpu::new(device.clone(), shape, Start::Cells(start.clone()), &task).unwrap();
        engine.advance(&mut 5.into(), &Deadline::default()).unwrap();
        engine.cells().unwrap();
        engine.advance(&mut 7.into(), &Deadline::default()).unwrap();
        device.destroy();
        assert_eq!(engine.cells().is_ok(), is_racing);
        let mut remaining = 100.into();
        let failure = engine.advance(&mut remaining, &Deadline::default()).unwrap_err();
        assert!(failure.to_string().contains("failed"), "{failure}");
        assert_eq!(remaining, if is_racing { 100 } else { 107 });
        assert_holds(&engine, &by_reference(&start, &task, if is_racing { 12 } else { 5 }), &task);
    }
}

#[test]
fn a_random_grid_can_be_larger_than_the_memory_limit() {
    let loader = crate::Loader::default().rule("345/2/4").unwrap();
    let tight = loader.clone().settings(Settings::default().engine(Engine::Gpu).max_memory(10_000));
    let [mut world, mut expected] = [tight, loader].map(|loader| loader.random(500, 400, 0.4, 1).unwrap());
    [&mut world, &mut expected].into_iter().for_each(|world| world.advance(3).unwrap());
    assert_eq!((world.population(), world.bounds()), (expected.population(), expected.bounds()));
    assert!((-260..260).step_by(7).all(|x| world.state(x, x / 2) == expected.state(x, x / 2)));
    assert_eq!(world.live_cells().unwrap_err().kind(), ErrorKind::OutOfMemory);
}
