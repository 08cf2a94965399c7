//! These tests need an adapter, if only Mesa's lavapipe, and fail without one.

use proptest::prelude::*;

use super::super::Runner;
use super::super::tests::runs_and_ensemble;
use super::*;
use crate::engine::gpu::tests::own_device;
use crate::rule::States;
use crate::testing::{any_rule, any_tame_rule, seeded};
use crate::{Edges, Engine, Error, ErrorKind, Grid, Rule, Settings};

fn assert_equals_processor(sweep: Sweep) {
    let on_gpu = sweep.clone().settings(Settings::default().engine(Engine::Gpu));
    assert_eq!(runs_and_ensemble(&on_gpu), runs_and_ensemble(&sweep));
}

/// The runs, with the population at each sample and the totals over any window, all by one method.
type Findings = (Vec<Run>, Vec<(usize, u64, usize, u64)>, Vec<(usize, [u64; 2])>);

fn findings(method: &dyn Method, sweep: &Sweep) -> Result<Findings> {
    let (mut runs, mut series, mut totals): Findings = Default::default();
    let jobs = || JobQueue::new(sweep.total().unwrap());
    Reporter::unwatched(|reporter| {
        method.settle(&Starts { jobs: jobs(), sweep, first: 0 }, &mut runs, reporter)?;
        runs.sort_by_key(|run| (run.row, run.number));
        if let Some(every) = sweep.series {
            let samples = Samples::new(every, sweep.limit, 0, sweep.task.settings.memory)?;
            let mut add =
                |run: &Run, sample, population| series.push((run.row, run.number, sample, population));
            method.trace(&Replays { jobs: jobs(), runs: &runs }, &samples, &mut add, reporter)?;
        }
        let mut put = |place, sums| totals.push((place, sums));
        let replays = Replays { jobs: jobs(), runs: &runs };
        Window::of(sweep).map_or(Ok(()), |window| method.average(&replays, window, &mut put, reporter))
    })?;
    series.sort_unstable();
    totals.sort_unstable();
    Ok((runs, series, totals))
}

fn on_processor(sweep: &Sweep) -> Findings {
    findings(super::super::single::plan(sweep, 1).0.as_ref(), sweep).unwrap()
}

fn device_for(packing: Packing) -> Arc<Device> {
    own_device(|device| device.most_threads *= u32::from(packing == Packing::Lanes))
}

/// Checks a sweep in so many slots, which have to be in this packing.
fn check(device: Arc<Device>, packing: Packing, sweep: &Sweep, slots: u64) {
    let method = OnGpu::on(device, sweep, slots).unwrap();
    assert_eq!(method.batch().packing(), packing, "{sweep:?}");
    assert!(findings(&method, sweep).unwrap() == on_processor(sweep), "{packing:?}, {sweep:?}");
}

fn grid(width: u64, height: u64, wraps: bool) -> Grid {
    Grid::new(width, height, if wraps { Edges::Wrap } else { Edges::Dead }).unwrap()
}

fn any_rule_for_a_gpu() -> impl Strategy<Value = Rule> {
    let states = prop_oneof![3 => 3..9u16, 1 => 3..=256u16];
    let generations = (prop_oneof![any_rule(), any_tame_rule()], states).prop_map(|(rule, states)| {
        Rule::with_states(format!("{rule}/{states}"), rule.table().unwrap(), States::Generations(states))
    });
    prop_oneof![any_rule(), any_tame_rule(), generations]
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_sweep_equals_the_processors_run_for_run(
        rule in prop_oneof![any_rule(), any_tame_rule(), Just("345/2/4".parse().unwrap())],
        (width, height, wraps) in (prop_oneof![1..12u64, 30..70u64], 1..10u64, any::<bool>()),
        limit in prop_oneof![0..5u64, 0..600u64],
        every in prop::option::of(1..9u64),
    ) {
        let sweep = Sweep::new(grid(width, height, wraps), [0.15, 0.5], 12, 1).unwrap().rule(rule).limit(limit);
        assert_equals_processor(sweep.series(every).average_from(limit / 3));
    }

    #[test]
    fn both_packings_equal_the_processor_in_slots_that_are_refilled(
        rule in any_rule_for_a_gpu(),
        (width, height, wraps) in (1..14u64, 1..14u64, any::<bool>()),
        (has_ternary, replays) in any::<(bool, bool)>(),
        limit in prop_oneof![1 => 0..5u64, 3 => 0..400u64],
        (slots, seed) in (20..80u64, any::<u64>()),
    ) {
        let sweep = Sweep::new(grid(width, height, wraps), [0.0, 0.2, 0.5, 1.0], 25, seed).unwrap();
        let sweep = sweep.rule(rule).limit(limit);
        let sweep = if replays { sweep.series(None).average_from(limit / 2) } else { sweep };
        check(own_device(|device| device.has_ternary = has_ternary), Packing::Lanes, &sweep, slots);
        check(device_for(Packing::Words), Packing::Words, &sweep, slots);
    }
}

#[test]
fn long_periods_are_timed_at_and_beside_the_limit() {
    let sweep = Sweep::new("T8,8".parse().unwrap(), [0.35], 150, 1).unwrap();
    let (runs, _) = runs_and_ensemble(&sweep);
    let end = runs.iter().find(|run| run.period() == Some(32)).unwrap().lifespan().unwrap() + 32;
    [end - 1, end, 1000].into_iter().for_each(|limit| assert_equals_processor(sweep.clone().limit(limit)));
}

#[test]
fn still_lifes_and_blinkers_are_timed_wherever_a_launch_ends() {
    let sweep = Sweep::new("P7,7".parse().unwrap(), [0.4], 3000, 1).unwrap();
    // A batch that logs takes the fewest steps in a launch.
    let mut method = OnGpu::new(&sweep.clone().series(None), 3000).unwrap();
    let (most, runs) = (u64::from(method.batch().most_steps()), runs_and_ensemble(&sweep).0);
    for (end, period) in (most - 1..most + 3).flat_map(|end| [(end, 1), (end, 2)]) {
        assert!(runs.iter().any(|run| run.cycle == Some((end - period, period))), "{end}, {period}");
    }
    for limit in (0..4).chain(most - 1..most + 3).chain([1000]) {
        let sweep = sweep.clone().limit(limit).follow_unsettled(false);
        method.limit = limit;
        assert!(findings(&method, &sweep).unwrap().0 == runs_and_ensemble(&sweep).0, "{limit}");
    }
}

#[test]
fn lanes_hold_the_usual_grids_and_the_narrowest_and_words_the_rest() {
    let device = own_device(|_| ());
    for (rule, size, packing) in [
        ("B3/S23", "T50,50", Packing::Lanes),
        ("B3/S23", "P83,79", Packing::Lanes),
        ("B3/S012", "T1,3000", Packing::Lanes),
        ("B3/S012", "P1200,1", Packing::Lanes),
        ("345/2/4", "T47,53", Packing::Lanes),
        ("B3/S23", "P130,130", Packing::Words),
        ("B3/S23", "T333,200", Packing::Words),
    ] {
        let sweep =
            Sweep::new(size.parse().unwrap(), [0.01, 0.4, 1.0], 2, 1).unwrap().rule(rule.parse().unwrap());
        check(device.clone(), packing, &sweep.limit(70).average_from(2), 6);
    }
}

#[test]
fn slots_in_main_memory_count_against_the_limit() {
    let sweep = Sweep::new("T9,9".parse().unwrap(), [0.4], 100, 1).unwrap().limit(700);
    let within = |bytes, shares_memory| {
        let device = own_device(|device| device.shares_memory = shares_memory);
        OnGpu::on(device, &sweep.clone().settings(Settings::default().max_memory(bytes)), 100)
    };
    assert_eq!(within(100, false).unwrap().batch().slots(), 100);
    assert_eq!(within(100, true).err().unwrap().kind(), ErrorKind::OutOfMemory);
    // A slot has three grids of nine words, and its orders.
    let method = within(4000, true).unwrap();
    assert!((10..4000 / (3 * 9 * 4)).contains(&method.batch().slots()));
    assert_eq!(findings(&method, &sweep).unwrap(), on_processor(&sweep));
}

#[cfg(debug_assertions)]
#[test]
fn no_fault_in_a_sweep_goes_unseen() {
    let sweep =
        Sweep::new("T6,6".parse().unwrap(), [0.4], 6, 1).unwrap().limit(30).series(None).average_from(9);
    let expected = on_processor(&sweep);
    for device in [Packing::Lanes, Packing::Words].map(device_for) {
        crate::engine::gpu::fault_tests::with_every_fault(&device, || {
            let found = OnGpu::on(device.clone(), &sweep, 4).and_then(|method| findings(&method, &sweep));
            found.inspect(|found| assert_eq!(*found, expected)).is_err()
        });
    }
}

#[test]
fn a_device_that_is_lost_in_a_sweep_changes_no_result() {
    let sweep =
        Sweep::new("T9,9".parse().unwrap(), [0.4], 60, 1).unwrap().limit(300).series(None).average_from(9);
    let (device, mut runner) = (own_device(|_| ()), Runner::new(&sweep).unwrap());
    runner.trial = Trial::Open(OnGpu::on(device.clone(), &sweep, 60).unwrap().into(), None).into();
    let (mut runs, mut ensemble) = (Vec::new(), runner.empty_ensemble());
    runner.run(&(0..25), &mut ensemble, &mut runs, &mut |_| true).unwrap();
    device.destroy();
    runner.run(&(25..60), &mut ensemble, &mut runs, &mut |_| true).unwrap();
    assert!(matches!(*runner.trial.lock().unwrap(), Trial::Over));
    assert_eq!((runs, ensemble), runs_and_ensemble(&sweep.clone().follow_unsettled(false)));
}

#[test]
fn the_processor_takes_over_from_a_card_that_fails_or_is_slower() {
    let sweep = Sweep::new("T9,9".parse().unwrap(), [0.4], 9000, 1).unwrap();
    for (fails, rate, on_processor) in [(true, 0.0, 9000), (false, f64::MAX, 808), (false, 0.0, 0)] {
        let (mut trial, mut count) = (Trial::Open(OnGpu::new(&sweep, 1).unwrap().into(), Some(rate)), 0);
        let mut runs = Vec::new();
        let mut work = |piece: std::ops::Range<u64>, gpu: Option<&dyn Method>| {
            count += if gpu.is_none() { piece.end - piece.start } else { 0 };
            if gpu.is_some() && fails {
                Err(Error::unsupported("lost"))
            } else {
                Ok(piece.map(|place| sweep.start(place)).collect())
            }
        };
        trial.run(&sweep, 0..9000, 9000, &mut work, &mut runs).unwrap();
        assert!(runs.iter().map(Run::number).eq(0..9000));
        assert_eq!(count, on_processor);
    }
}
