use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{GLIDER, advanced, assert_holds, by_reference, hurried, soup};
use crate::testing::{any_rule, seeded};
use crate::{Rule, Settings};

fn task(rule: Rule, grid: &str) -> Task {
    Task { rule, grid: grid.parse().unwrap(), settings: Settings::default().shrunk(), ..Task::default() }
}

fn glider() -> Cells {
    Cells::from_iter(GLIDER)
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Before each short slice some engine is put on trial, made the incumbent, or made to fail.
    #[test]
    fn switching_at_every_turn_equals_the_reference(
        rule in any_rule(),
        grid in select(vec!["", "T64,64", "T70,45", "P50,66", "T0,41", ""]),
        seed: u64,
        turns in prop::collection::vec((0..3usize, 0..12u8, 1..12u64), 1..12),
    ) {
        let (start, task) = (soup(40, 40, 0.4, seed), task(rule, grid));
        let all = [Engine::Tiled, Engine::HashLife, Engine::Dense];
        let engines: Vec<_> = all.into_iter().filter(|&engine| task.on(engine).check().is_ok()).collect();
        let (mut race, mut generation) = (Race::new(&start, &task, &engines).unwrap(), 0);
        for (candidate, action, wish) in turns {
            let candidate = candidate % engines.len();
            if race.candidates[candidate].runner.is_none() {
                race.enter(candidate, &race.cells().unwrap()).unwrap();
            }
            match action {
                0 if engines.len() == 1 => {}
                0 => drop(race.retire(candidate, task.settings.memory.exceeded("the test"))),
                1..6 => (race.incumbent, race.trial) = (candidate, None),
                _ => race.trial = Some((candidate, 1.0)),
            }
            let mut remaining = wish.into();
            race.advance(&mut remaining, &hurried()).unwrap();
            generation += wish - remaining.to_u64().unwrap();
        }
        race.advance(&mut 3.into(), &Deadline::default()).unwrap();
        assert_holds(&race, &by_reference(&start, &task, generation + 3), &task);
    }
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
    let (start, task) = (soup(90, 40, 0.4, 1), task(Rule::default(), "T90,40"));
    for is_incumbent in [false, true] {
        let mut race = Race::new(&start, &task, &[Engine::Dense, Engine::Gpu]).unwrap();
        race.advance(&mut 3.into(), &Deadline::default()).unwrap();
        let (stepper, device) = crate::engine::gpu::tests::on_own_device(&race.cells().unwrap(), &race.task);
        (race.candidates[1].runner, race.incumbent) = (Some(Runner::new(stepper, 0.0)), 1);
        // The processor sits these generations out, since on a busy machine it would get a trial and win.
        race.candidates[0].has_failed = true;
        race.advance(&mut 5.into(), &Deadline::default()).unwrap();
        race.candidates[0].has_failed = false;
        device.destroy();
        if !is_incumbent {
            race.enter(0, &race.cells().unwrap()).unwrap();
            (race.incumbent, race.trial) = (0, Some((1, 1.0)));
        }
        race.advance(&mut 4.into(), &Deadline::default()).unwrap();
        assert_holds(&race, &by_reference(&start, &task, 12), &task);
        assert!(race.candidates[1].has_failed && race.gpu().is_some());
    }
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpu_is_tried_only_for_a_long_job_and_never_in_software() {
    let (start, task) = (soup(1024, 1024, 0.4, 1), task("B2/S".parse().unwrap(), "T1024,1024"));
    let engines = policy::candidates(&start, &task);
    let (mut race, place) = (Race::new(&start, &task, &engines).unwrap(), engines.len() - 1);
    race.advance(&mut 500.into(), &Deadline::default()).unwrap();
    race.spent = 1.0;
    assert_eq!(engines[place], Engine::Gpu);
    assert!(race.trial_due(place, &100.into()).is_none());
    assert!(race.trial_due(place, &u32::MAX.into()).is_some());
    race.begin_trial(place, &u32::MAX.into());
    assert_eq!(race.candidates[place].runner.is_none(), lifework_gpu::adapters()[0].is_software);
}
