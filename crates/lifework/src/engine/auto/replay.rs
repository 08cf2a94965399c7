//! Playing a [`Schedule`] against a record of how fast each method was, with no clock and no engine.

use super::record::Record;
use super::schedule::{Schedule, Standing, TRIAL_LAPS, Trial};
use crate::engine::method::Method;
use crate::engine::task::FAR;

/// What a method did when it ran alone from the start.
#[derive(Clone)]
pub(super) struct Recording {
    pub method: Method,
    /// The generations that it had done after so many seconds on one thread, at some of its steps.
    pub points: Vec<(f64, f64)>,
    /// How many times as fast it was on two threads, and after how many seconds it wanted them.
    pub threads: Option<(f64, f64)>,
}

/// The value at `x` on the line through some points from the origin. The last half of the line goes on for ever.
fn along(points: impl Iterator<Item = (f64, f64)> + Clone, x: f64) -> f64 {
    let points = [(0.0, 0.0)].into_iter().chain(points);
    let last = points.clone().last().expect("there is the origin");
    let after = points.clone().find(|point| point.0 > x);
    let before = points.take_while(|point| point.0 <= if after.is_some() { x } else { last.0 / 2.0 }).last();
    let (before, after) = (before.unwrap_or_default(), after.unwrap_or(last));
    before.1 + (after.1 - before.1) * (x - before.0) / (after.0 - before.0)
}

impl Recording {
    /// The seconds for the first so many generations, on one thread.
    pub fn seconds(&self, generations: f64) -> f64 {
        if self.points.is_empty() { f64::MAX } else { along(self.points.iter().copied(), generations) }
    }

    /// The seconds alone, with so many threads.
    pub fn seconds_on(&self, threads: usize, generations: f64) -> f64 {
        let ((gain, start), seconds) =
            (self.threads.filter(|_| threads > 1).unwrap_or((1.0, 0.0)), self.seconds(generations));
        seconds.min(start + (seconds - start) / gain)
    }

    /// The seconds from one generation to another. HashLife has to learn again, wherever it starts.
    fn seconds_between(&self, first: f64, last: f64) -> f64 {
        let seconds = self.seconds(last) - self.seconds(first);
        if self.method == Method::HashLife { seconds.max(self.seconds(last - first)) } else { seconds }
    }

    /// The generation that is reached from the `first` in so many seconds, on the way to the `last`.
    fn reached(&self, first: f64, seconds: f64, last: f64) -> f64 {
        if self.points.is_empty() {
            return first;
        } else if self.seconds_between(first, last) <= seconds * (1.0 + 1e-9) {
            return last;
        } else if self.method != Method::HashLife {
            return along(self.points.iter().map(|&(x, y)| (y, x)), self.seconds(first) + seconds)
                .floor()
                .max(first);
        }
        let steps =
            self.points.partition_point(|step| self.seconds_between(first, first + step.0) <= seconds);
        first + self.points[..steps].last().map_or(0.0, |step| step.0)
    }
}

/// A method's progress since it was loaded.
#[derive(Clone, Copy, Default)]
struct Progress {
    first: f64,
    generation: f64,
    work: f64,
}

/// A race between recordings, of which the first is the incumbent.
pub(super) struct Replay<'a> {
    recordings: &'a [Recording],
    schedule: Schedule,
    progress: Vec<Progress>,
    leader: usize,
    generations: f64,
}

impl<'a> Replay<'a> {
    /// The seconds that a race takes over some generations, if moving the cells takes `entry`.
    pub fn seconds(recordings: &'a [Recording], generations: f64, threads: usize, entry: f64) -> f64 {
        let standing = |&Recording { method, .. }: &Recording| {
            let mut standing = Standing::new(
                method,
                matches!(method, Method::HashLife | Method::Orbits | Method::Dense),
                generations >= FAR as f64,
            );
            standing.entry = entry;
            standing
        };
        let mut schedule =
            Schedule { standings: recordings.iter().map(standing).collect(), threads, ..Schedule::default() };
        schedule.standings[0].is_loaded = true;
        let progress = vec![Progress::default(); recordings.len()];
        Self { recordings, schedule, progress, leader: 0, generations }.run()
    }

    fn remaining(&self) -> f64 {
        self.generations - self.progress[self.leader].generation
    }

    fn run(mut self) -> f64 {
        /// What it takes to hand a trial to another thread, and how much that slows the incumbent.
        const HANDING_OVER: f64 = 5e-5;
        const CROWDED: f64 = 0.93;
        let mut clock = 0.0;
        while self.remaining() > 0.0 && clock < 5.0 {
            let (incumbent, remaining) = (self.schedule.incumbent, self.remaining());
            let threads =
                self.recordings[incumbent].threads.filter(|_| self.schedule.standings[incumbent].is_wide);
            let trial = self.schedule.is_open(remaining).then(|| {
                clock += self.load(incumbent);
                self.schedule.next_trial(remaining, self.leader)
            });
            clock += match trial.flatten() {
                None => {
                    let gain = threads.filter(|_| self.schedule.threads > 1).map_or(1.0, |threads| threads.0);
                    self.advance(incumbent, self.schedule.slice(), gain)
                }
                Some(Trial { place, seconds, is_aside, .. }) => {
                    let loading = self.load(place);
                    self.schedule.charge(place, loading);
                    let laps = (0..TRIAL_LAPS).map(|_| self.advance(place, seconds / TRIAL_LAPS as f64, 1.0));
                    let seconds = loading + laps.sum::<f64>();
                    match is_aside && self.remaining() > 0.0 {
                        true => HANDING_OVER + loading / 2.0 + self.advance(incumbent, seconds, CROWDED),
                        false => seconds,
                    }
                }
            };
            self.schedule.judge(self.remaining());
            for (place, standing) in self.schedule.standings.iter_mut().enumerate() {
                standing.is_loaded &=
                    standing.learns || place == self.leader || place == self.schedule.incumbent;
            }
        }
        clock
    }

    /// Gives a method the leader's cells if it needs them, and returns the seconds of that.
    fn load(&mut self, place: usize) -> f64 {
        let (generation, standing) =
            (self.progress[self.leader].generation, &mut self.schedule.standings[place]);
        if !standing.needs_loading() {
            return 0.0;
        }
        self.progress[place] = Progress { first: generation, generation, work: 0.0 };
        (standing.record, standing.is_loaded, standing.lag) = (Record::default(), true, 0.0);
        standing.entry
    }

    /// Runs a method at some multiple of its recorded speed, and returns the seconds, which are fewer at the end.
    fn advance(&mut self, place: usize, seconds: f64, speed: f64) -> f64 {
        let (recording, Progress { first, generation, work }) =
            (&self.recordings[place], self.progress[place]);
        let needed = if recording.points.is_empty() {
            f64::MAX
        } else {
            recording.seconds_between(first, self.generations) - work
        };
        let seconds = seconds.min(needed / speed).max(1e-6);
        let reached = recording.reached(first, work + speed * seconds, self.generations);
        self.progress[place] = Progress { first, generation: reached, work: work + speed * seconds };
        self.schedule.standings[place].is_wide = recording.threads.is_some_and(|threads| work > threads.1);
        self.schedule.record(place, reached - generation, seconds);
        if reached > self.progress[self.leader].generation {
            self.leader = place;
        }
        for (standing, progress) in self.schedule.standings.iter_mut().zip(&self.progress) {
            standing.lag = self.progress[self.leader].generation - progress.generation;
        }
        seconds
    }
}
