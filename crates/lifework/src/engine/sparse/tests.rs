use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{GLIDER, advanced, assert_holds, by_reference, soup};
use crate::testing::{any_rule, any_table_rule, instruction_sets, seeded, soup_of_states};
use crate::{ErrorKind, Grid};

fn advance(stepper: &mut dyn Stepper, generations: u64) {
    stepper.advance(&mut generations.into(), &Deadline::default()).unwrap();
}

/// Runs a world for each turn's generations, and then changes a cell, beside the reference.
fn assert_follows_reference(start: Cells, mut task: Task, turns: &[(u64, [i64; 2], u8)]) {
    let on_each_set = instruction_sets().into_iter().map(|set| task.with(|settings| settings.on_set(set)));
    let mut lists = Vec::from_iter(on_each_set.filter(takes).map(|task| load(&start, &task).unwrap()));
    let mut expected = start;
    for &(generations, [x, y], state) in turns.iter().chain(&[(5, [0, 0], 0)]) {
        expected = by_reference(&expected, &task, generations);
        task.generation += generations;
        lists.iter_mut().for_each(|list| advance(list.as_mut(), generations));
        let state = (usize::from(state) % task.rule.states()) as u8;
        if let Some((x, y)) =
            task.grid.locate(&x.into(), &y.into()).filter(|(x, y)| expected.state(x, y) != state)
        {
            expected.set(&x, &y, state).unwrap();
            assert!(lists.iter_mut().all(|list| list.set(&x, &y, state)));
        }
        lists.iter().for_each(|list| assert_holds(list.as_ref(), &expected, &task));
    }
}

fn turns() -> impl Strategy<Value = Vec<(u64, [i64; 2], u8)>> {
    prop::collection::vec((1..12u64, [-45..45i64, -45..45i64], any::<u8>()), 1..4)
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn leaves_equal_the_reference(
        rule in any_rule(),
        (width, height) in (1..80u64, 1..80u64),
        density in select(vec![0.03, 0.4]),
        generation in 0..2u64,
        seed: u64,
        turns in turns(),
    ) {
        assert_follows_reference(soup(width, height, density, seed), Task { rule, generation, ..Task::default() }, &turns);
    }

    #[test]
    fn cells_equal_the_reference(
        rule in any_table_rule(),
        (width, height) in prop_oneof![(1..130u64, 1..12u64), (1..12u64, 1..130u64), (60..66u64, 60..66u64)],
        edges in select(vec![Edges::None, Edges::Dead]),
        seed: u64,
        turns in turns(),
    ) {
        let task = Task { rule, grid: Grid::new(width, height, edges).unwrap_or_default(), ..Task::default() };
        prop_assume!(task.check().is_ok() && takes(&task));
        assert_follows_reference(soup_of_states(&task.rule, width, height, seed), task, &turns);
    }
}

#[test]
fn what_a_ship_leaves_behind_is_freed() {
    let (glider, task) = (Cells::from_iter(GLIDER), Task::default());
    let mut list = load(&glider, &task).unwrap();
    advance(list.as_mut(), 40_000);
    assert_holds(list.as_ref(), &glider.translated(&10_000.into(), &10_000.into()), &task);
    assert!(list.bytes() < 20_000);

    let table = "@RULE East\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n1,0,0,0,0,0\n";
    let task = Task { rule: Rule::from_file(table, 1, Default::default(), true).unwrap(), ..task };
    let mut list = load(&Cells::from_iter([(0, 0)]), &task).unwrap();
    advance(list.as_mut(), 40_000);
    assert_holds(list.as_ref(), &Cells::from_iter([(40_000, 0)]), &task);
    assert!(list.bytes() < 500_000);
}

#[test]
fn a_circuit_within_dead_edges_skips_its_periods() {
    let task =
        Task { rule: "WireWorld".parse().unwrap(), grid: "P70,66".parse().unwrap(), ..Task::default() };
    // An electron goes round a ring of six cells.
    let mut ring = Cells::default();
    for (x, y, state) in [(0, 0, 2), (1, 0, 1), (2, 1, 3), (1, 2, 3), (0, 2, 3), (-1, 1, 3)] {
        ring.set(&x.into(), &y.into(), state as u8).unwrap();
    }
    let mut list = load(&ring, &task).unwrap();
    advance(list.as_mut(), 6 * 10u64.pow(17) + 4);
    assert_holds(list.as_ref(), &by_reference(&ring, &task, 4), &task);
}

#[test]
fn at_the_memory_limit_the_list_holds_a_true_generation() {
    let table = "@RULE Fill\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
    let rules = ["B1/S".parse().unwrap(), Rule::from_file(table, 1, Default::default(), true).unwrap()];
    for task in rules.map(|rule| Task { rule, ..Task::default() }).into_iter().filter(takes) {
        let (start, mut remaining) = (Cells::from_iter([(0, 0)]), Integer::from(100_000));
        let mut list = load(&start, &task.with(|settings| settings.max_memory(600_000))).unwrap();
        assert_eq!(
            list.advance(&mut remaining, &Deadline::default()).unwrap_err().kind(),
            ErrorKind::OutOfMemory
        );
        let reached = 100_000 - remaining.to_u64().unwrap();
        assert!(reached > 0);
        assert_holds(
            list.as_ref(),
            &advanced(&start, &task.on(Engine::Tiled), &[reached]).cells().unwrap(),
            &task,
        );
    }
}
