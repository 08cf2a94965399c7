use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{GLIDER, advanced, by_reference, hurried};
use crate::testing::{any_family, any_tame_rule, listed, seeded, soup_of_states};
use crate::{ErrorKind, World};

/// The cells after some generations, if an attempt finds them.
fn leapt(start: &Cells, task: &Task, generations: impl Into<Integer>, attempt: u32) -> Option<Cells> {
    let (mut engine, mut remaining) = (load(start, task, attempt), generations.into());
    let outcome = engine.advance(&mut remaining, &Deadline::default());
    assert!(
        outcome.as_ref().map_or_else(|error| error.kind() == ErrorKind::Unsupported, |()| remaining == 0)
    );
    outcome.ok().map(|()| engine.cells().unwrap())
}

fn placed(patterns: &[(&str, i64, i64)]) -> Cells {
    let place = |&(text, x, y): &(&str, i64, i64)| {
        text.parse::<World>().unwrap().cells().unwrap().translated(&x.into(), &y.into()).to_list().unwrap()
    };
    patterns.iter().flat_map(place).collect()
}

/// Gliders in each direction, a lightweight spaceship, a blinker, a block, a pentadecathlon and an eater.
const OBJECTS: [&str; 9] = [
    "bo$2bo$3o!",
    "bo$o$3o!",
    "3o$o$bo!",
    "3o$2bo$bo!",
    "bo2bo$o$o3bo$4o!",
    "3o!",
    "2o$2o!",
    "2bo4bo$2ob4ob2o$2bo4bo!",
    "2o$obo$2bo$2b2o!",
];

/// Some of these objects miss each other for ever, some by a cell, and some collide long after the cut.
#[test]
fn objects_that_may_collide_equal_tiles_or_are_refused() {
    let objects = prop::collection::vec((select(&OBJECTS[..]), -70..70i64, -70..70i64), 2..7);
    let (task, outcomes) = (Task::default(), Mutex::new([0; 2]));
    proptest!(seeded(150), |(objects in objects, generations in 400..1500u64, attempt in 0..2u32)| {
        let start = placed(&objects);
        let found = leapt(&start, &task, generations, attempt);
        outcomes.lock().unwrap()[usize::from(found.is_some())] += 1;
        let expected = advanced(&start, &task.on(Engine::Tiled), &[generations]).cells().unwrap();
        prop_assert!(found.is_none_or(|found| listed(&found) == listed(&expected)));
    });
    let [refused, found] = outcomes.into_inner().unwrap();
    assert!(refused >= 5 && found >= 75, "{refused} {found}");
}

#[test]
fn ash_under_any_family_equals_the_reference_or_is_refused() {
    let (rules, found) = (prop_oneof![any_tame_rule(), any_family()], Mutex::new(0));
    proptest!(seeded(150), |(rule in rules, seed: u64, generation in 0..2u64, generations in 150..200u64)| {
        let task = Task { rule, generation, ..Task::default() };
        prop_assume!(task.check().is_ok() && task.rule.range() < 3);
        let start = soup_of_states(&task.rule, 9, 9, seed);
        if let Some(later) = leapt(&start, &task, generations, 0) {
            *found.lock().unwrap() += 1;
            prop_assert!(listed(&later) == listed(&by_reference(&start, &task, generations)));
        }
    });
    assert!(found.into_inner().unwrap() >= 15);
}

#[test]
fn a_ship_is_exactly_in_place_after_any_number_of_generations() {
    let (distance, task) = ("3^200".parse::<Integer>().unwrap(), Task::default());
    let later = leapt(&Cells::from_iter(GLIDER), &task, &distance * 4, 0).unwrap();
    assert_eq!(later.translated(&-&distance, &-&distance).to_list().unwrap(), GLIDER);
}

#[test]
fn the_parts_of_an_oscillator_that_the_cut_has_parted_are_joined() {
    // A gun's gliders fly to an eater. Alone the gun would grow, and the eater and each glider would never change.
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    let start = placed(&[(gun, 0, 0), (OBJECTS[8], 34, 20)]);
    let task = Task::default();
    let expected = advanced(&start, &task.on(Engine::Tiled), &[3001]).cells().unwrap();
    assert!(listed(&leapt(&start, &task, 3001, 0).unwrap()) == listed(&expected));
}

#[test]
fn a_gun_is_refused() {
    let gun = World::load("gosper-gun").unwrap().cells().unwrap().clone();
    assert!((0..3).all(|attempt| leapt(&gun, &Task::default(), 100_000, attempt).is_none()));
}

/// Under the second rule the background flashes, so a second leap has to know the phase in which the first ended.
#[test]
fn an_attempt_goes_on_when_another_generation_is_wanted_than_at_first() {
    let flashing = Task { rule: "B01245/S0125".parse().unwrap(), ..Task::default() };
    for task in [Task::default(), flashing] {
        let is_periodic = |ash: &Cells| ash.population() > 0 && leapt(ash, &task, 400, 0).is_some();
        let ash = |seed| advanced(&soup_of_states(&task.rule, 9, 9, seed), &task, &[200]).cells().unwrap();
        let start = (0..100).map(ash).find(is_periodic).unwrap();
        for (at_first, in_the_end) in [(401, 1000), (1000, 401)] {
            let mut engine = load(&start, &task, 0);
            engine.advance(&mut at_first.into(), &hurried()).unwrap();
            engine.advance(&mut in_the_end.into(), &Deadline::default()).unwrap();
            assert!(listed(&engine.cells().unwrap()) == listed(&by_reference(&start, &task, in_the_end)));
        }
    }
}
