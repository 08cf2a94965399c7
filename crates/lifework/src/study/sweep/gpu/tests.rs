//! These tests need an adapter, if only Mesa's lavapipe, and fail without one.

use proptest::prelude::*;

use super::super::tests::runs_and_ensemble;
use super::*;
use crate::testing::{any_rule, any_tame_rule, seeded};
use crate::{Edges, Engine, Error, Grid, Settings};

fn assert_equals_processor(sweep: Sweep) {
    let on_gpu = sweep.clone().settings(Settings::default().engine(Engine::Gpu));
    assert_eq!(runs_and_ensemble(&on_gpu), runs_and_ensemble(&sweep));
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn a_sweep_equals_the_processors_run_for_run(
        rule in prop_oneof![any_rule(), any_tame_rule(), Just("345/2/4".parse().unwrap())],
        (width, height, wraps) in (prop_oneof![1..12u64, 30..70u64], 1..10u64, any::<bool>()),
        limit in prop_oneof![0..5u64, 0..600u64],
        every in prop::option::of(1..9u64),
    ) {
        let grid = Grid::new(width, height, if wraps { Edges::Wrap } else { Edges::Dead }).unwrap();
        let sweep = Sweep::new(grid, [0.15, 0.5], 12, 1).unwrap().rule(rule).limit(limit);
        assert_equals_processor(sweep.series(every).average_from(limit / 3));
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
fn a_grid_too_large_for_a_workgroups_memory_is_swept_too() {
    let sweep = Sweep::new("T333,200".parse().unwrap(), [0.01, 0.4], 2, 1).unwrap();
    assert_equals_processor(sweep.limit(40).average_from(30));
}

#[test]
fn slots_are_refilled() {
    let sweep = Sweep::new("T9,9".parse().unwrap(), [0.4], 40, 1).unwrap().limit(700);
    let (method, mut found) = (OnGpu::new(&sweep, 3).unwrap(), Vec::new());
    Reporter::unwatched(|reporter| {
        method.settle(&Starts { jobs: JobQueue::new(40), sweep: &sweep, first: 0 }, &mut found, reporter)
    })
    .unwrap();
    found.sort_by_key(Run::number);
    assert_eq!(found, runs_and_ensemble(&sweep).0);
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
