use proptest::prelude::*;

use super::*;
use crate::testing::{any_finite_grid, any_rule, any_tame_rule, instruction_sets, plain_history, seeded};
use crate::{Edges, Engine, ErrorKind, Integer, World};

fn torus(side: u64) -> Grid {
    Grid::new(side, side, Edges::Wrap).unwrap()
}

pub(super) fn runs_and_ensemble(sweep: &Sweep) -> (Vec<Run>, Ensemble) {
    let mut runs = Vec::new();
    let keep = |run: &Run| {
        runs.push(*run);
        Ok(())
    };
    let ensemble = sweep.run_with(keep, |_| true).unwrap();
    (runs, ensemble)
}

fn start_of(sweep: &Sweep, run: &Run) -> World {
    let mut world = World::new(sweep.task.grid.clone());
    world.set_rule(sweep.task.rule.clone()).unwrap();
    world.fill_random(run.density(), run.seed()).map(|()| world).unwrap()
}

/// Checks each run, and the series, against the reference engine; then every other way against the first.
fn check(sweep: Sweep) {
    let (runs, ensemble) = runs_and_ensemble(&sweep);
    let (series, cells) = (ensemble.series(), (sweep.size.0 * sweep.size.1) as f64);
    let mut totals = vec![0; series.len()];
    for run in &runs {
        let world = start_of(&sweep, run);
        let (cycle, populations) = plain_history(&world, sweep.limit);
        let at = |generation: u64| match cycle {
            Some((first, period)) if generation > first => {
                populations[(first + (generation - first) % period) as usize]
            }
            _ => populations[generation as usize],
        };
        let last = cycle.map_or(sweep.limit, |cycle| cycle.0);
        assert_eq!((run.cycle, run.population), (cycle, at(last)), "{run:?}");
        for (total, row) in totals.iter_mut().zip(&series).filter(|(_, row)| row.density() == run.density()) {
            *total += at(row.generation());
        }
    }
    for (row, total) in series.iter().zip(totals) {
        assert_eq!(row.live_fraction().mean(), total as f64 / (sweep.runs as f64 * cells), "{row:?}");
    }
    let in_lanes = instruction_sets().into_iter().map(|set| Settings::default().on_set(set).threads(3));
    for settings in in_lanes.chain([Settings::default().engine(Engine::Dense)]) {
        assert_eq!(runs_and_ensemble(&sweep.clone().settings(settings)), (runs.clone(), ensemble.clone()));
    }
}

fn check_averages(sweep: Sweep) {
    let (runs, ensemble) = runs_and_ensemble(&sweep);
    let (first, cells) = (sweep.average_from.unwrap() as usize, sweep.cells() as f64);
    let mean = |counts: &[Integer]| {
        let total: u64 = counts.iter().map(|count| count.to_u64().unwrap()).sum();
        (!counts.is_empty()).then(|| total as f64 / (counts.len() as f64 * cells))
    };
    for run in &runs {
        let mut world = start_of(&sweep, run);
        world.set_chance(sweep.task.chance.map(|chance| chance.with_seed(run.seed()))).unwrap();
        let populations = world.try_clone().unwrap().populations(sweep.limit, 1).unwrap();
        let changes = world.activity(sweep.limit).unwrap().into_iter().map(|step| step.births + step.deaths);
        assert_eq!(run.mean_density(), mean(&populations[first..]), "{run:?}");
        assert_eq!(run.mean_activity(), mean(&Vec::from_iter(changes)[first.saturating_sub(1)..]), "{run:?}");
        assert!(world.chance().is_none() || (run.cycle.is_none() && world.population() == run.population));
    }
    let of_runs = runs.iter().filter_map(Run::mean_density).sum::<f64>() / runs.len() as f64;
    assert!((ensemble.rows()[0].mean_density().unwrap().mean() - of_runs).abs() < 1e-12);
    let one_by_one = sweep.settings(Settings::default().engine(Engine::Dense));
    assert_eq!(runs_and_ensemble(&one_by_one), (runs, ensemble));
}

#[test]
fn averages_in_lanes_are_true_too() {
    check_averages(Sweep::new(torus(8), [0.35], 1200, 1).unwrap().limit(90).average_from(20));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_run_equals_a_stored_history(
        rule in prop_oneof![any_rule(), any_tame_rule()],
        grid in any_finite_grid(9),
        limit in prop_oneof![0..6u64, 0..150u64],
        every in prop::option::of(1..9u64),
        seed: u64,
    ) {
        check(Sweep::new(grid, [0.15, 0.5], 20, seed).unwrap().rule(rule).limit(limit).series(every));
    }

    #[test]
    fn averages_are_those_of_every_generation_in_turn(
        rule in prop_oneof![any_rule(), any_tame_rule()],
        grid in any_finite_grid(9),
        (first, span) in (prop_oneof![0..3u64, 0..60u64], 0..40u64),
        synchrony in prop::sample::select(vec![1.0, 1.0, 0.8]),
    ) {
        let sweep = Sweep::new(grid, [0.4], 12, 1).unwrap().rule(rule).chance(synchrony, 0.0).unwrap();
        check_averages(sweep.limit(first + span).average_from(first));
    }
}

#[test]
fn lanes_are_refilled_and_gliders_timed() {
    let sweep = Sweep::new(torus(8), [0.35], 1200, 1).unwrap().series(None);
    assert!(runs_and_ensemble(&sweep).0.iter().any(|run| run.period() == Some(32)));
    check(sweep);
}

#[test]
fn rows_longer_than_a_word_and_more_suspects_than_lanes() {
    check(Sweep::new(Grid::new(67, 3, Edges::Klein).unwrap(), [0.3], 30, 2).unwrap().limit(100));
    check(Sweep::new(torus(5), [0.5], 600, 3).unwrap().rule("B1357/S02468".parse().unwrap()).limit(40));
}

#[test]
fn the_last_runs_move_from_lanes_to_words_at_any_age() {
    check(Sweep::new(Grid::new(66, 4, Edges::Dead).unwrap(), [0.4], 600, 4).unwrap().limit(60));
    // Among so many sweeps, some run moves just as it recurs.
    for seed in 0..40 {
        let sweep = Sweep::new(torus(12), [0.4], 100, seed).unwrap().settings(Settings::default().threads(1));
        let alone = sweep.clone().settings(Settings::default().engine(Engine::Dense));
        assert_eq!(runs_and_ensemble(&sweep), runs_and_ensemble(&alone));
    }
}

#[test]
fn the_statistics_are_those_of_the_runs() {
    let (runs, ensemble) = runs_and_ensemble(&Sweep::new(torus(12), [0.4], 200, 5).unwrap());
    let lifespans = Vec::from_iter(runs.iter().filter_map(Run::lifespan).map(|lifespan| lifespan as f64));
    let (row, count) = (ensemble.rows()[0], lifespans.len() as f64);
    assert_eq!((row.runs(), row.settled()), (200, 200));
    assert_eq!(row.lifespan_median(), Some(median(&runs)));
    let mean = lifespans.iter().sum::<f64>() / count;
    let variance = lifespans.iter().map(|lifespan| (lifespan - mean).powi(2)).sum::<f64>() / (count - 1.0);
    assert_eq!(row.lifespan().unwrap().mean(), mean);
    assert!((row.lifespan().unwrap().standard_error().unwrap() - (variance / count).sqrt()).abs() < 1e-9);
}

#[test]
fn parts_merge_into_the_whole_and_only_in_order() {
    let part = |first, runs| {
        Sweep::new(torus(10), [0.1, 0.3], runs, 9).unwrap().first_run(first).series(None).run().unwrap()
    };
    let mut merged = Ensemble::from_json(&part(0, 7).to_json()).unwrap();
    assert!(merged.merge(&part(8, 1)).is_err());
    merged.merge(&part(7, 93)).unwrap();
    assert_eq!(merged, part(0, 100));
    assert_eq!(merged.rows(), part(0, 100).rows());
}

/// A run that did not settle counts as endless.
fn median(runs: &[Run]) -> f64 {
    let mut lifespans = Vec::from_iter(runs.iter().map(|run| run.lifespan().unwrap_or(u64::MAX)));
    lifespans.sort_unstable();
    (lifespans[(runs.len() - 1) / 2] as f64 + lifespans[runs.len() / 2] as f64) / 2.0
}

#[test]
fn a_mean_needs_every_run_and_a_median_over_half() {
    let sweep = Sweep::new(torus(50), [0.5], 200, 1).unwrap();
    let (runs, whole) = runs_and_ensemble(&sweep);
    assert_eq!(whole.rows()[0].lifespan().unwrap().mean().round(), 859.0);
    for (limit, expected) in [(500, None), (1000, Some(median(&runs)))] {
        let row = sweep.clone().limit(limit).run().unwrap().rows()[0];
        assert_eq!((row.lifespan(), row.lifespan_median()), (None, expected));
        assert_eq!(row.settled() > 100, limit > 500);
    }
}

#[test]
fn a_median_is_the_true_one_though_short_lives_have_long_periods() {
    let mut misleading = 0;
    for (seed, count) in (0..40).zip([20, 21].into_iter().cycle()) {
        // A glider takes 224 generations to come back.
        let sweep = Sweep::new("T7,8".parse().unwrap(), [0.3], count, seed).unwrap();
        let (truth, short) = (median(&runs_and_ensemble(&sweep).0), sweep.limit(50));
        let (runs, ensemble) = runs_and_ensemble(&short);
        let row = ensemble.rows()[0];
        assert_eq!(row.lifespan_median(), (2 * row.settled() > count).then_some(truth), "{seed}");
        misleading += usize::from(row.lifespan_median().is_some() && median(&runs) != truth);

        let part = |first, runs| {
            Sweep { runs, ..short.clone() }.first_run(first).follow_unsettled(true).run().unwrap()
        };
        let mut merged = Ensemble::from_json(&part(0, 1).to_json()).unwrap();
        merged.merge(&part(1, count - 1)).unwrap();
        assert_eq!(merged.rows(), [row]);
        let unfollowed = short.follow_unsettled(false).run().unwrap().rows()[0].lifespan_median();
        assert!(unfollowed.is_none_or(|median| median == truth));
    }
    assert!(misleading > 0);
}

#[test]
fn unknown_lifespans_leave_a_median_only_among_ties() {
    let median = |lifespans: &[u64], runs| {
        let mut known = Lifespans::default();
        lifespans.iter().for_each(|&lifespan| known.add(lifespan, 1));
        known.median(runs)
    };
    assert_eq!([median(&[9, 2, 5], 3), median(&[9, 2, 5, 2], 4)], [Some(5.0), Some(3.5)]);
    assert_eq!([median(&[9, 2, 5, 3], 5), median(&[9, 2, 5, 5], 5)], [None, Some(5.0)]);
    assert_eq!([median(&[0, 0], 3), median(&[], 3), median(&[], 0)], [Some(0.0), None, None]);
}

#[test]
fn an_ensemble_saved_without_its_lifespans_gives_no_median() {
    let mut saved = Ensemble::from_json(include_str!("../../../tests/fixtures/ensemble-1.json")).unwrap();
    assert!(saved.rows().iter().all(|row| row.settled() > 15 && row.lifespan_median().is_none()));
    let sweep =
        Sweep::new("T12,10".parse().unwrap(), [0.2, 0.35], 31, 1).unwrap().limit(100).series(Some(50));
    saved.merge(&sweep.first_run(30).run().unwrap()).unwrap();
    assert!(saved.rows().iter().all(|row| row.runs() == 61 && row.lifespan_median().is_none()));
}

#[test]
fn chance_needs_a_limit() {
    let noisy = Sweep::new(torus(5), [0.5], 1, 1).unwrap().chance(1.0, 0.1).unwrap();
    assert_eq!(noisy.run().unwrap_err().hints(), [crate::Hint::Generations]);
    assert_eq!(noisy.limit(3).run().unwrap().rows()[0].settled(), 0);
}

#[test]
fn a_large_torus_ends_at_the_density_in_the_literature() {
    for row in Sweep::new(torus(512), [0.375, 0.5], 4, 1).unwrap().run().unwrap().rows() {
        assert!((row.final_density().mean() - 0.0287).abs() < 0.0007, "{row:?}");
    }
}

#[test]
fn what_cannot_be_swept_is_refused() {
    let refusals = [
        Sweep::new(Grid::default(), [0.5], 1, 1),
        Sweep::new(torus(5), [], 1, 1),
        Sweep::new(torus(5), [1.5], 1, 1),
        Sweep::new(torus(5), [0.5], 0, 1),
    ];
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err().kind() == ErrorKind::InvalidArgument));
}

#[test]
fn the_caller_can_stop_it() {
    let endless =
        Sweep::new(torus(30), [0.5], 1000, 1).unwrap().rule("B2/S".parse().unwrap()).limit(u64::MAX);
    assert_eq!(endless.run_with(|_| Ok(()), |_| false).unwrap_err().kind(), ErrorKind::Interrupted);
}
