use proptest::prelude::*;

use super::tests::{assert_reaches, by_reference};
use super::{Settings, Task};
use crate::testing::{any_finite_grid, any_rule, seeded};
use crate::{Chance, Edges, Grid, Loader, Rule, World};

fn any_chance() -> impl Strategy<Value = Chance> {
    let chance = || prop_oneof![Just(0.0), Just(1.0), Just(0.5), Just(1e-3), 0.0..1.0];
    (chance(), chance(), any::<u64>()).prop_filter_map("plain", |(synchrony, noise, seed)| {
        Chance::new(synchrony, noise, seed).unwrap().if_any()
    })
}

fn assert_equals_reference(task: Task) {
    let mut world = World::new(task.grid.clone());
    world.fill_random(0.4, 5).unwrap();
    let cells = world.cells().unwrap();
    assert_reaches(&by_reference(cells, &task, 3), cells, &task, &[1, 2], &[0]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn chance_equals_the_reference_on_any_grid(
        rule in prop_oneof![Just(Rule::default()), any_rule()],
        grid in any_finite_grid(70),
        chance in any_chance(),
        generation in prop_oneof![0..9u64, Just(u64::MAX - 1)],
    ) {
        assert_equals_reference(Task { rule, grid, chance: Some(chance), generation, ..Task::default() });
    }

    #[test]
    fn chance_equals_the_reference_on_rows_of_several_vectors(
        (width, height) in (1..18u64, 0..64u64, 1..6u64).prop_map(|(words, spare, height)| (64 * words - spare * (height % 2), height)),
        edges in prop::sample::select(vec![Edges::Dead, Edges::Wrap, Edges::Klein]),
        chance in any_chance(),
    ) {
        let grid = Grid::new(width, height, edges).unwrap();
        assert_equals_reference(Task { grid, chance: Some(chance), ..Task::default() });
    }
}

#[test]
fn chance_equals_the_reference_under_a_longer_range() {
    let (rule, grid) = ("R2,C2,S5-9,B6-7".parse().unwrap(), "T67,9".parse().unwrap());
    let chance = Chance::new(0.7, 0.1, 3).ok();
    assert_equals_reference(Task { rule, grid, chance, generation: 7, ..Task::default() });
}

#[test]
fn threads_and_interruptions_change_no_cell() {
    let run = |threads, steps: &[u64]| {
        let loader = Loader::default().settings(Settings::default().threads(threads));
        let mut world = loader.random(700, 1201, 0.4, 1).unwrap();
        world.set_chance(Chance::new(0.8, 0.01, 9).ok()).unwrap();
        for &generations in steps {
            world.advance(generations).unwrap();
            world = world.try_clone().unwrap();
        }
        world
    };
    assert!(run(1, &[7]).has_same_cells(&run(3, &[2, 1, 4])).unwrap());
}

#[test]
fn a_repeat_is_not_taken_for_a_recurrence() {
    let mut world = World::new("T4,4".parse().unwrap());
    world.set_chance(Chance::new(1.0, 0.01, 2).ok()).unwrap();
    let mut stepwise = world.try_clone().unwrap();
    for _ in 0..12 {
        world.advance(5000).unwrap();
        stepwise.populations(5000, 50).unwrap();
        assert!(world.has_same_cells(&stepwise).unwrap());
    }
    assert!(world.identify().is_err() && world.settle(100).is_err());
}
