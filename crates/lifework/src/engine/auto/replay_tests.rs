//! The choice of engine, against recorded and made-up rates.

use super::record::Record;
use super::replay::{Recording, Replay};
use super::schedule::{Schedule, Standing};
use crate::engine::method::Method;

/// A run, and how each method did on it.
struct Run {
    name: String,
    generations: f64,
    entry: f64,
    recordings: Vec<Recording>,
}

impl Run {
    /// The seconds of the race, and of the best method alone.
    fn seconds(&self, threads: usize) -> (f64, f64) {
        let alone = self.recordings.iter().map(|recording| recording.seconds_on(threads, self.generations));
        (
            Replay::seconds(&self.recordings, self.generations, threads, self.entry),
            alone.fold(f64::MAX, f64::min),
        )
    }
}

/// Orbits, on a pattern that has none.
fn fruitless() -> Recording {
    Recording { method: Method::Orbits, points: Vec::new(), threads: None }
}

fn recorded_runs() -> Vec<Run> {
    let number = |word: &str| word.parse::<f64>().unwrap();
    let recording = |line: &str| {
        let mut words = line.split(' ');
        let name = words.next().unwrap();
        let method = [Method::Tiles, Method::Sparse, Method::HashLife]
            .into_iter()
            .find(|method| format!("{method:?}") == name);
        let mut pairs = words
            .map(|pair| pair.split_once(',').unwrap())
            .map(|(one, other)| (number(one), number(other) / 1e3));
        let threads = pairs.next().filter(|&(gain, _)| gain > 0.0);
        Recording { method: method.unwrap(), points: pairs.collect(), threads }
    };
    let run = |text: &str| {
        let [name, generations, entry] = Vec::from_iter(text.lines().next().unwrap().split(' '))[..] else {
            panic!("{text}")
        };
        let recordings = text.lines().skip(1).map(recording).chain([fruitless()]).collect();
        Run { name: name.into(), generations: number(generations), entry: number(entry) / 1e3, recordings }
    };
    include_str!("recordings.txt").split("\n\n").skip(1).map(run).collect()
}

#[test]
fn on_recorded_runs_the_race_is_close_to_the_best_method() {
    let runs = recorded_runs();
    assert!(runs.len() > 30);
    // The runs that are not close are those in which HashLife speeds up only at the very end, which nothing foretells.
    for threads in [1, 2] {
        let seconds = Vec::from_iter(runs.iter().map(|run| run.seconds(threads)));
        let close = seconds.iter().filter(|&&(race, best)| race <= 1.25 * best + 0.01).count();
        assert!(100 * close >= 85 * runs.len(), "{close} of {} on {threads}", runs.len());
        let (race, best) = seconds.iter().fold((0.0, 0.0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
        assert!(race <= 1.3 * best, "{race} for {best} on {threads}");
    }
}

/// A method whose time is a function of its generations, at each power of two up to 2^40.
fn made_up(method: Method, seconds: impl Fn(f64) -> f64) -> Recording {
    let points =
        (0..=40).map(|power| 2f64.powi(power)).map(|generations| (generations, seconds(generations)));
    Recording { method, points: points.collect(), threads: None }
}

#[track_caller]
fn assert_close(generations: f64, [one, other]: [Recording; 2]) {
    for recordings in [vec![one.clone(), other.clone(), fruitless()], vec![other, one, fruitless()]] {
        let run =
            Run { name: format!("{:?} first", recordings[0].method), generations, entry: 1e-4, recordings };
        for threads in [1, 2] {
            let (race, best) = run.seconds(threads);
            assert!(race <= 1.25 * best + 0.01, "{} on {threads}: {race} for {best}", run.name);
        }
    }
}

#[test]
fn hashlife_that_learns_is_given_the_time_to() {
    let learning = made_up(Method::HashLife, |generations| 0.01 * generations.powf(0.15));
    assert_close(4e6, [made_up(Method::Tiles, |generations| generations / 1e6), learning]);
}

#[test]
fn hashlife_that_never_learns_costs_a_small_share() {
    let [tiles, hashlife] = [(Method::Tiles, 1e6), (Method::HashLife, 1e5)]
        .map(|(method, rate)| made_up(method, |generations| generations / rate));
    assert_close(1e6, [tiles, hashlife]);
}

#[test]
fn the_faster_of_two_steady_methods_soon_takes_over() {
    let [tiles, sparse] = [(Method::Tiles, 2e5), (Method::Sparse, 1e6)]
        .map(|(method, rate)| made_up(method, |generations| generations / rate));
    assert_close(1e6, [tiles, sparse]);
}

#[test]
fn a_brief_run_has_no_trials() {
    let recordings =
        [Method::Tiles, Method::HashLife].map(|method| made_up(method, |generations| generations / 1e6));
    assert!(Replay::seconds(&recordings, 1000.0, 1, 1e-4) < 1.01e-3);
}

/// A schedule whose first method has had a tenth of a second, at a million generations a second.
fn under_way(methods: [Method; 2]) -> Schedule {
    let standings = methods.map(|method| Standing::new(method, method == Method::HashLife, false)).into();
    let mut schedule = Schedule { standings, threads: 2, ..Schedule::default() };
    schedule.standings[0].is_loaded = true;
    (0..10).for_each(|_| schedule.record(0, 1e4, 0.01));
    schedule
}

#[test]
fn a_ration_grows_with_the_run() {
    let schedule = under_way([Method::Tiles, Method::HashLife]);
    let [brief, long] = [1e5, 1e9].map(|remaining| schedule.next_trial(remaining, 0).unwrap().ration);
    assert!(brief < 5e6 && long > 1e9, "{brief} {long}");
}

#[test]
fn ash_is_searched_for_periods_only_before_a_long_run() {
    let schedule = Schedule { is_soup: true, ..under_way([Method::Tiles, Method::Orbits]) };
    assert!(schedule.next_trial(1e4, 0).is_none() && schedule.next_trial(1e6, 0).is_some());
}

#[test]
fn hashlife_is_not_unfolded_into_more_tiles_than_the_run_is_worth() {
    let mut schedule = under_way([Method::HashLife, Method::Tiles]);
    schedule.standings[1].entry_bytes = 1e8;
    assert!(schedule.next_trial(1e5, 0).is_none());
    assert!(schedule.next_trial(1e9, 0).is_some());
}

#[test]
fn on_a_growing_pattern_only_a_challenger_that_is_faster_now_takes_over() {
    for (rate, winner) in [(1e4, 0), (1e5, 1)] {
        let mut schedule = under_way([Method::HashLife, Method::Tiles]);
        // Each step is twice as long as the last and takes four times as long, down to 12,800 generations a second.
        schedule.standings[0].record = Record::default();
        (0..4).for_each(|step| schedule.record(0, 128.0 * 2f64.powi(step), 1.25e-3 * 4f64.powi(step)));
        schedule.standings[1].is_loaded = true;
        schedule.record(1, rate * 1e-3, 1e-3);
        schedule.judge(1e5);
        assert_eq!(schedule.incumbent, winner);
    }
}
