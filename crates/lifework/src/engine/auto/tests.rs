use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::runner::{Start, Terms};
use super::*;
use crate::engine::tests::{GLIDER, advanced, assert_holds, by_reference, hurried};
use crate::testing::{any_plane_rule, any_rule, any_table_rule, seeded, soup_of_states};
use crate::{Rule, Settings};

fn task(rule: Rule, grid: &str) -> Task {
    Task { rule, grid: grid.parse().unwrap(), settings: Settings::default().shrunk(), ..Task::default() }
}

fn glider() -> Cells {
    Cells::from_iter(GLIDER)
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Before each short slice some method is put on trial here or on another thread, made the incumbent, or made
    /// to fail.
    #[test]
    fn switching_at_every_turn_equals_the_reference(
        rule in prop_oneof![3 => any_rule(), 1 => any_plane_rule(), 1 => any_table_rule()],
        grid in select(vec!["", "T64,64", "T70,45", "P50,66", "T0,41", ""]),
        seed: u64,
        turns in prop::collection::vec((0..4usize, 0..12u8, 1..12u64), 1..10),
    ) {
        let (start, task) = (soup_of_states(&rule, 30, 30, seed), task(rule, grid));
        prop_assume!(task.check().is_ok());
        let all = [Method::Tiles, Method::HashLife, Method::Dense, Method::Sparse];
        let methods = Vec::from_iter(all.into_iter().filter(|method| method.takes(&task)));
        let (mut race, mut generation) = (Race::new(&start, &task, &methods).unwrap(), 0);
        for (place, action, wish) in turns {
            let (place, mut remaining) = (place % methods.len(), Integer::from(wish));
            if race.aside.as_ref().is_none_or(|aside| aside.place != place) && !race.runners[place].has_failed {
                if race.runners[place].stepper.is_none() {
                    race.enter(place, &race.cells().unwrap()).unwrap();
                }
                match action {
                    0 if race.runners.iter().filter(|runner| !runner.has_failed).count() == 1 => {}
                    0 => race.retire(place, task.settings.memory.exceeded("the test")).unwrap(),
                    1..5 => race.schedule.incumbent = place,
                    _ => try_out(&mut race, place, action % 2 == 0, &mut remaining),
                }
            }
            race.advance(&mut remaining, &hurried()).unwrap();
            generation += wish - remaining.to_u64().unwrap();
        }
        race.advance(&mut 3.into(), &Deadline::default()).unwrap();
        assert_holds(&race, &by_reference(&start, &task, generation + 3), &task);
    }
}

/// Gives a loaded method the shortest of trials.
fn try_out(race: &mut Race, place: usize, is_aside: bool, remaining: &mut Integer) {
    let is_aside =
        is_aside && race.aside.is_none() && ![race.leader, race.schedule.incumbent].contains(&place);
    let start = Start::Engine(race.runners[place].stepper.take().unwrap());
    let (wanted, terms) =
        (&*remaining + &race.runners[place].lag, Terms { laps: 1, length: Duration::ZERO, ration: 0 });
    match if is_aside { start.run_aside(place, wanted.clone(), terms) } else { Err(start) } {
        Ok(aside) => race.aside = Some(aside),
        Err(start) => race.finish(place, start.run(wanted, terms, &hurried()), remaining).unwrap(),
    }
}

/// These runs are long enough for the real schedule to try everything, and the clock decides who wins.
#[test]
fn long_runs_in_several_calls_equal_tiles_on_any_threads() {
    for (seed, rule) in (1..).zip(["B3/S23", "B3/S2-i34q", "B01245/S0125", "23/3/3", "WireWorld"]) {
        let task = Task { rule: rule.parse().unwrap(), ..Task::default() };
        let (start, steps) = (soup_of_states(&task.rule, 60, 60, seed), [700, 5001, 2, 12_000]);
        let expected = advanced(&start, &task.on(Engine::Tiled), &steps).cells().unwrap();
        for threads in [1, 2, 3] {
            let task = task.with(|settings| settings.threads(threads));
            assert_holds(advanced(&start, &task, &steps).as_ref(), &expected, &task);
        }
    }
}

#[test]
fn a_short_run_under_a_table_starts_in_hashlife_if_its_squares_repeat() {
    let task = Task { horizon: 8, ..task("WireWorld".parse().unwrap(), "") };
    let wires = Vec::from_iter((0..300 * 300).map(|cell| if cell / 300 % 3 == 0 { 3 } else { 0 }));
    let first = |cells: &Cells| Method::candidates(cells, &task)[0];
    assert_eq!(first(&Cells::from_states(300, &wires)), Method::HashLife);
    assert_eq!(first(&soup_of_states(&task.rule, 300, 300, 1)), Method::Tiles);
}

#[test]
fn the_far_future_is_reached_on_every_kind_of_grid() {
    let far = 10u64.pow(18);
    let cases = [("", far / 4), ("T1048576,1048576", far / 4 % (1 << 20)), ("T700,700", far / 4 % 700)];
    for (grid, distance) in cases {
        let task = task(Rule::default(), grid);
        let (x, y) = task.grid.locate(&distance.into(), &distance.into()).unwrap();
        assert_holds(advanced(&glider(), &task, &[far]).as_ref(), &glider().translated(&x, &y), &task);
    }
}

#[test]
fn a_world_too_large_for_tiles_moves_to_hashlife() {
    let far_apart = |cells: Cells| {
        let places = (0..3000).map(|place| (place % 50 * 256, place / 50 * 256));
        let list = cells.to_list().unwrap();
        Cells::from_iter(places.flat_map(|(dx, dy)| list.iter().map(move |(x, y)| (x + dx, y + dy))))
    };
    let task = task(Rule::default(), "").with(|settings| settings.max_memory(300 << 10));
    let stepper = advanced(&far_apart(glider()), &task, &[40]);
    assert_eq!(stepper.engines(), [Engine::HashLife]);
    assert_holds(stepper.as_ref(), &far_apart(glider().translated(&10.into(), &10.into())), &task);
}

#[test]
fn a_period_is_still_found_past_the_limit_of_hashlife() {
    let mut glider = crate::Loader::default().size(512, 512).find("glider").unwrap();
    let start = glider.live_cells().unwrap();
    // The glider comes round in 2^11 generations, and moves a cell down and right in four.
    glider.advance(Integer::power_of_two(5000) + 28).unwrap();
    assert_eq!(*glider.generation(), Integer::power_of_two(5000) + 28);
    assert_eq!(glider.live_cells().unwrap(), Vec::from_iter(start.iter().map(|(x, y)| (x + 7, y + 7))));
}

#[cfg(feature = "gpu")]
#[test]
fn the_processor_carries_on_when_a_gpu_is_lost() {
    let (start, task) = (crate::engine::tests::soup(90, 40, 0.4, 1), task(Rule::default(), "T90,40"));
    for is_incumbent in [false, true] {
        let mut race = Race::new(&start, &task, &[Method::Dense, Method::Gpu]).unwrap();
        race.advance(&mut 3.into(), &Deadline::default()).unwrap();
        let (stepper, device) = crate::engine::gpu::tests::on_own_device(&race.cells().unwrap(), &race.task);
        (race.runners[1].stepper, race.runners[1].lag, race.schedule.incumbent) =
            (Some(stepper), 0.into(), 1);
        // The processor sits these generations out, since on a busy machine it would get a trial and win.
        race.runners[0].has_failed = true;
        race.advance(&mut 5.into(), &Deadline::default()).unwrap();
        race.runners[0].has_failed = false;
        device.destroy();
        let mut remaining = 4.into();
        if !is_incumbent {
            race.enter(0, &race.cells().unwrap()).unwrap();
            race.schedule.incumbent = 0;
            try_out(&mut race, 1, false, &mut remaining);
        }
        race.advance(&mut remaining, &Deadline::default()).unwrap();
        assert_holds(&race, &by_reference(&start, &task, 12), &task);
        assert!(race.runners[1].has_failed && race.gpu().is_some());
    }
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpu_that_shares_memory_has_to_fit_beside_the_other_engines() {
    let (start, mut task) =
        (crate::engine::tests::soup(1024, 1024, 0.4, 1), task(Rule::default(), "T1024,1024"));
    let mut race = Race::new(&start, &task, &[Method::Dense, Method::Gpu]).unwrap();
    assert!(race.has_room_for_gpu());
    // Either engine alone would fit.
    task.settings = task.settings.max_memory(race.bytes() + (4 << 17));
    race.task = task;
    assert_eq!(race.has_room_for_gpu(), !lifework_gpu::adapters()[0].shares_memory);
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpu_is_tried_only_for_a_long_job_and_never_in_software() {
    let (start, task) =
        (crate::engine::tests::soup(1024, 1024, 0.4, 1), task("B2/S".parse().unwrap(), "T1024,1024"));
    let methods = Method::candidates(&start, &task);
    let (mut race, place) = (Race::new(&start, &task, &methods).unwrap(), methods.len() - 1);
    race.advance(&mut 500.into(), &Deadline::default()).unwrap();
    race.schedule.spent = 1.0;
    assert_eq!(methods[place], Method::Gpu);
    assert!(race.schedule.trial_due(place, 100.0, false).is_none());
    let seconds = race.schedule.trial_due(place, 1e30, false).unwrap();
    let start = race.start(schedule::Trial { place, seconds, ration: 0.0, is_aside: false }, 1e30);
    assert_eq!(start.is_none(), lifework_gpu::adapters()[0].is_software);
}
