//! The GPU engine's tests, which need an adapter, if only Mesa's lavapipe, and fail without one.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::Rule;
use crate::engine::tests::{assert_holds, by_reference, soup};
use crate::rule::States;
use crate::testing::{any_rule, seeded, soup_of_states};

pub(super) fn task(rule: Rule, (width, height): (u64, u64), wraps: bool) -> Task {
    let grid = crate::Grid::new(width, height, if wraps { Edges::Wrap } else { Edges::Dead }).unwrap();
    Task { rule, grid, settings: Settings::default().engine(Engine::Gpu), ..Task::default() }
}

pub(crate) fn own_device(change: impl FnOnce(&mut Device)) -> Arc<Device> {
    let adapter = lifework_gpu::adapters().first().expect("there is no adapter; install mesa-vulkan-drivers");
    let mut device = adapter.open().unwrap();
    change(&mut device);
    Arc::new(device)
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
        size in (1..150u64, 1..50u64),
        (wraps, has_ternary) in any::<(bool, bool)>(),
        (words, depth, rows) in (2..4u32, 1..4u32, 1..30u32),
        steps in prop::collection::vec(1..9u64, 1..3),
    ) {
        let rule = if states > 2 { Rule::with_states(format!("{rule}/{states}"), rule.table().unwrap(), States::Generations(states)) } else { rule };
        let device = own_device(|device| device.has_ternary = has_ternary);
        assert_equals_reference(&device, Some(Shape { words, depth, rows }), &task(rule, size, wraps), &steps);
    }

    #[test]
    fn a_grid_is_filled_on_the_card_as_on_the_processor(
        size in (1..200u64, 1..70u64),
        density in prop_oneof![select(vec![0.0, 0.5, 1.0, 1e-3]), 0.0..1.0],
        seed: u64,
    ) {
        let task = task(Rule::default(), size, true);
        let (device, random) = (own_device(|device| device.most_buffer_bytes = 2000), RandomCells::new(density, seed));
        let mut engine = Gpu::new(device, Some(Shape { words: 2, depth: 1, rows: 9 }), Start::Random(random.unwrap()), &task).unwrap();
        let start = soup(size.0, size.1, density, seed);
        assert_eq!((engine.population(), engine.bounds()), (start.population(), start.bounds()));
        engine.advance(&mut 1.into(), &Deadline::default()).unwrap();
        assert_holds(&engine, &by_reference(&start, &task, 1), &task);
    }
}

#[test]
fn sizes_on_and_beside_every_boundary_equal_the_reference() {
    let device = own_device(|_| ());
    let shapes = [(4, 8), (2, 16), (6, 4)].map(|(words, depth)| Shape { words, depth, rows: 16 });
    for (shape, wraps) in shapes.into_iter().flat_map(|shape| [(shape, false), (shape, true)]) {
        let tile = 32 * (u64::from(shape.words) - 1);
        let around = |side: u64| [side - 1, side, side + 1];
        let widths = [2, 16, 32, 48, 64, tile, tile + 16, 2 * tile].map(around).concat();
        let heights = [2, 8, 16, 32, 64].map(around).concat();
        for size in widths.into_iter().zip(heights.into_iter().cycle()).chain([(64 * tile + 1, 2), (1, 1)]) {
            // Seeds fills the grid at the speed of light, so no halo may be short.
            let task = task("B2/S1".parse().unwrap(), size, wraps);
            assert_equals_reference(&device, Some(shape), &task, &[u64::from(shape.depth) + 3]);
        }
    }
}

#[test]
fn a_grid_in_several_buffers_equals_the_reference() {
    let device = own_device(|device| device.most_buffer_bytes = 3000);
    for (rule, wraps) in [("B3/S23", true), ("B013/S2", false), ("345/2/4", true)] {
        for height in [35, 69, 137, 211] {
            let task = task(rule.parse().unwrap(), (97, height), wraps);
            assert_equals_reference(&device, None, &task, &[17, 2]);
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
        let shape = Some(Shape { words: 2, depth: 1, rows: 9 });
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
fn on_a_card_a_random_grid_can_be_larger_than_the_memory_limit() {
    let mut task = task("345/2/4".parse().unwrap(), (200, 150), true);
    let expected = by_reference(&soup(200, 150, 0.4, 1), &task, 3);
    task.settings = task.settings.max_memory(1000);
    let (device, start) =
        (own_device(|device| device.shares_memory = false), RandomCells::new(0.4, 1).unwrap());
    let mut engine = Gpu::new(device.clone(), None, Start::Random(start), &task).unwrap();
    engine.advance(&mut 3.into(), &Deadline::default()).unwrap();
    assert_eq!(
        (engine.population(), engine.bounds(), engine.bytes()),
        (expected.population(), expected.bounds(), 0)
    );
    assert_eq!(engine.cells().unwrap_err().kind(), ErrorKind::OutOfMemory);
    let places = || (-100..100).step_by(7).map(|x| (Integer::from(x), Integer::from(x / 2)));
    assert!(places().all(|(x, y)| engine.state(&x, &y) == expected.state(&x, &y)));
    device.destroy();
    assert!(places().all(|(x, y)| engine.state(&x, &y) == expected.state(&x, &y)));
}

#[test]
fn buffers_in_main_memory_count_against_the_limit_until_they_are_lost() {
    let (device, start) =
        (own_device(|device| device.shares_memory = true), RandomCells::new(0.4, 1).unwrap());
    // Two generations, a transfer and the backup make four bits for each of these million cells.
    let within = |bytes: u64| {
        let mut task = task(Rule::default(), (2048, 512), true);
        task.settings = task.settings.max_memory(bytes);
        Gpu::new(device.clone(), None, Start::Random(start), &task)
    };
    let refusal = within(4 << 17).err().unwrap();
    assert!(refusal.kind() == ErrorKind::OutOfMemory && refusal.to_string().contains("shares main memory"));
    let mut engine = within(5 << 17).unwrap();
    assert!((3 << 17..4 << 17).contains(&engine.bytes()), "{}", engine.bytes());
    device.destroy();
    engine.advance(&mut 1.into(), &Deadline::default()).unwrap_err();
    assert_eq!(engine.bytes(), 0);
}
