use std::time::Instant;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{advanced, assert_holds, by_reference, soup};
use crate::rule::Counts;
use crate::testing::{any_rule, seeded};
use crate::{Edges, ErrorKind, Grid, Rule, Simd};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn task(grid: Grid, rule: Rule) -> Task {
    Task { rule, grid, settings: Settings::default().engine(Engine::Tiled) }
}

fn life_on_the_plane() -> Task {
    task(Grid::default(), Rule::default())
}

fn assert_equals(expected: &Cells, start: &Cells, task: &Task, steps: &[u64], threads: &[usize]) {
    for simd in Simd::available() {
        for &threads in threads {
            let task = Task { settings: task.settings.clone().simd(simd).threads(threads), ..task.clone() };
            assert_holds(advanced(start, &task, steps).as_ref(), expected, &task);
        }
    }
}

fn assert_equals_reference(start: &Cells, task: &Task, steps: &[u64]) {
    assert_equals(&by_reference(start, task, steps.iter().sum()), start, task, steps, &[1]);
}

fn any_rule_without_birth_on_zero() -> impl Strategy<Value = Rule> {
    any_rule().prop_map(|rule| {
        let counts = rule.counts().unwrap();
        Rule::from_counts(Counts { birth: counts.birth & !1, ..counts })
    })
}

/// Thinner than a window's rim, or on and beside a whole number of tiles.
fn awkward_side() -> impl Strategy<Value = u64> {
    let near_tiles = (1..4u64, 0..5u64).prop_map(|(tiles, step)| tiles * CORE as u64 + step - 2);
    prop_oneof![1..2 * RIM as u64 + 2, 1..140u64, near_tiles]
}

proptest! {
    #![proptest_config(seeded(120))]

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
