//! Measuring, settling and stacks, against the reference engine a generation at a time.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;

use crate::testing::{
    any_finite_grid, any_rule, any_tame_rule, instruction_sets, listed, plain_history, seeded,
};
use crate::topology::first_line;
use crate::{Chance, Edges, Engine, ErrorKind, Grid, Loader, Rule, Settings, World};

fn soup(rule: &Rule, grid: &Grid, seed: u64) -> World {
    let mut world = World::new(grid.clone());
    world.set_rule(rule.clone()).unwrap();
    world.fill_random(0.4, seed).unwrap();
    world
}

fn with(world: &World, settings: Settings) -> World {
    let mut copy = world.try_clone().unwrap();
    copy.set_settings(settings).unwrap();
    copy
}

fn on_each_instruction_set(world: &World) -> impl Iterator<Item = World> {
    instruction_sets().into_iter().map(|set| with(world, Settings::default().on_set(set)))
}

/// The live cells of generations 0 to `last`.
fn history(world: &World, last: u64) -> Vec<HashSet<(i64, i64)>> {
    let mut world = with(world, Settings::default().engine(Engine::Reference));
    let step = |generation| {
        world.advance(u64::from(generation > 0)).unwrap();
        HashSet::from_iter(listed(world.cells().unwrap()).into_iter().map(|(x, y, _)| (x, y)))
    };
    (0..=last).map(step).collect()
}

fn assert_measures_truly(world: &World, other: &World) {
    let (own, others) = (history(world, 6), history(other, 6));
    for (mut world, mut other) in on_each_instruction_set(world).zip(on_each_instruction_set(other)) {
        let activity = world.try_clone().unwrap().activity(6).unwrap();
        let damage = world.damage(&mut other, 6).unwrap();
        assert_eq!((activity.len(), damage.len()), (6, 6));
        for now in 1..=6 {
            assert_eq!(activity[now - 1].births, own[now].difference(&own[now - 1]).count() as u64);
            assert_eq!(activity[now - 1].deaths, own[now - 1].difference(&own[now]).count() as u64);
            assert_eq!(damage[now - 1], own[now].symmetric_difference(&others[now]).count() as u64);
        }
        assert_eq!((world.distance(&other).unwrap(), world.generation()), (damage[5].clone(), &6.into()));
    }
}

fn assert_settles_truly(world: &World, limit: u64) {
    let (cycle, _) = plain_history(world, limit);
    let mut expected = with(world, Settings::default().engine(Engine::Reference));
    let mut by_search = expected.try_clone().unwrap();
    expected.advance(cycle.map_or(limit, |(lifespan, _)| lifespan)).unwrap();
    assert_eq!(by_search.settle(limit).unwrap(), cycle);
    for mut world in on_each_instruction_set(world) {
        assert_eq!(world.settle(limit).unwrap(), cycle);
        for world in [&world, &by_search] {
            assert!(world.has_same_cells(&expected).unwrap() && world.generation() == expected.generation());
        }
    }
}

fn assert_advances_stack(rule: &Rule, grid: &Grid, count: u64, generations: u64) {
    let (width, height) = grid.size().unwrap();
    let mut worlds = Vec::from_iter((0..count).map(|seed| soup(rule, grid, seed)));
    let packed = |worlds: &[World]| -> Vec<u8> {
        let size = (width as usize, height as usize);
        let states = |world: &World| world.states(first_line(width), first_line(height), size, 0).unwrap();
        let states = Vec::from_iter(worlds.iter().flat_map(states));
        let byte = |cells: &[u8]| cells.iter().rev().fold(0, |byte, cell| byte << 1 | cell);
        states.chunks(if rule.states() > 2 { 1 } else { 8 }).map(byte).collect()
    };
    let before = packed(&worlds);
    worlds.iter_mut().for_each(|world| world.advance(generations).unwrap());
    for set in instruction_sets() {
        let model = with(&worlds[0], Settings::default().on_set(set).threads(3));
        assert!(
            model.advance_stack(&before, worlds.len(), generations, |_| true).unwrap() == packed(&worlds)
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn activity_and_damage_count_the_reference_cells(
        rule in prop_oneof![3 => any_rule(), 1 => select(vec!["345/2/4", "R2,C2,S5-9,B6-7"]).prop_map(|name| name.parse().unwrap())],
        grid in prop_oneof![any_finite_grid(80), Just("T333,9".parse().unwrap())],
        has_chance: bool,
    ) {
        let [mut world, mut other] = [1, 2].map(|seed| {
            let plain = !rule.is_two_state_3x3() && !grid.is_straight();
            soup(&if plain { Rule::default() } else { rule.clone() }, &grid, seed)
        });
        // With more states, cells also differ in their states, which these sets do not hold.
        if world.rule().states() > 2 {
            other = World::new(grid);
        } else if has_chance {
            world.set_chance(Chance::new(0.7, 0.05, 3).ok()).unwrap();
            other.set_chance(world.chance()).unwrap();
        }
        assert_measures_truly(&world, &other);
    }

    #[test]
    fn settling_ends_where_a_stored_history_first_recurs(
        rule in prop_oneof![1 => any_rule(), 3 => any_tame_rule()],
        grid in any_finite_grid(14),
        limit in prop_oneof![0..12u64, 0..400u64],
        seed: u64,
    ) {
        let world = soup(&rule, &grid, seed);
        assert_settles_truly(&world, limit);
        if let (Some((lifespan, period)), _) = plain_history(&world, limit) {
            assert_settles_truly(&world, lifespan + period);
            assert_settles_truly(&world, lifespan + period - 1);
        }
    }

    #[test]
    fn a_stack_equals_its_worlds(
        rule in any_rule(),
        grid in prop_oneof![any_finite_grid(12), any_finite_grid(80)],
        count in 1..20u64,
        generations in 0..4u64,
    ) {
        assert_advances_stack(&rule, &grid, count, generations);
    }
}

#[test]
fn a_long_period_after_a_long_life_is_timed() {
    for seed in 0..150 {
        let world = soup(&Rule::default(), &"T11,9".parse().unwrap(), seed);
        if plain_history(&world, 2000).0.is_none_or(|(_, period)| period > 6) {
            assert_settles_truly(&world, 2000);
        }
    }
    assert_settles_truly(&Loader::default().size(23, 19).parse("bo$2bo$3o$$$$$$$$$10b4o!").unwrap(), 4000);
}

#[test]
fn the_plane_is_measured_and_settled_too() {
    let load = |name| World::load(name).unwrap();
    assert_measures_truly(&load("acorn"), &load("glider"));
    let mut world = load("r-pentomino");
    assert_eq!(world.settle(5000).unwrap().map(|(lifespan, _)| lifespan), Some(1103));
    assert_eq!((world.generation(), world.population()), (&1103.into(), 116.into()));
}

#[test]
fn stacks_whose_rows_fill_words() {
    for grid in ["T8,11", "P32,5", "T32,6", "T64,3"] {
        assert_advances_stack(&Rule::default(), &grid.parse().unwrap(), 19, 1);
    }
}

#[test]
fn damage_does_not_depend_on_the_threads_of_either_world() {
    let worlds = [1, 2].map(|seed| soup(&Rule::default(), &"T1024,1024".parse().unwrap(), seed));
    let [alike, unlike] = [[1, 1], [1, 2]].map(|threads| {
        let [mut world, mut other] =
            [0, 1].map(|side| with(&worlds[side], Settings::default().threads(threads[side])));
        world.damage(&mut other, 3).unwrap()
    });
    assert_eq!(alike, unlike);
}

#[test]
fn stacks_in_lanes_of_large_grids_and_of_states() {
    assert_advances_stack(&Rule::default(), &"T7,5".parse().unwrap(), 700, 130);
    assert_advances_stack(&Rule::default(), &"K7*,5".parse().unwrap(), 700, 2);
    assert_advances_stack(&Rule::default(), &"P301,299".parse().unwrap(), 30, 2);
    assert_advances_stack(&"345/2/4".parse().unwrap(), &"T9,7".parse().unwrap(), 5, 4);
}

#[test]
fn what_makes_no_sense_or_is_too_large_is_refused() {
    let torus = |side| World::new(Grid::new(side, side, Edges::Wrap).unwrap());
    assert!(torus(8).distance(&torus(9)).is_err() && torus(8).damage(&mut torus(9), 1).is_err());
    assert!(torus(8).advance_stack(&[0; 9], 1, 1, |_| true).is_err());
    let mut world = torus(8);
    assert_eq!(world.activity(u64::MAX).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(*world.generation(), 0);
}
