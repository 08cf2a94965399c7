//! Doing the runs of a sweep, a slice at a time.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::method::{Replays, Starts};
use super::{Ensemble, Method, Run, Samples, SeriesRow, Sums, Sweep, Window, batch, gpu, single};
use crate::job::JobQueue;
use crate::{Engine, Error, ErrorKind, Hint, Result};

/// How many runs a thread does between barriers, at which their results are put in order and dropped.
const RUNS_A_SLICE: u64 = 1 << 16;

/// A method, and how many threads use it.
type Way<'a> = (&'a dyn Method, usize);

pub(super) struct Runner<'a> {
    sweep: &'a Sweep,
    pub samples: Samples,
    method: Box<dyn Method>,
    pub threads: usize,
    /// The runs at all densities.
    pub total: u64,
    pub trial: Mutex<gpu::Trial>,
}

impl<'a> Runner<'a> {
    /// Refuses a sweep that cannot be done.
    pub fn new(sweep: &'a Sweep) -> Result<Self> {
        sweep.task.check()?;
        if sweep.task.chance.is_some() && !sweep.is_limit_given {
            let message =
                "no run settles under chance, so the sweep needs a length; give the generations to run";
            return Err(Error::argument(message).hinting(Hint::Generations));
        }
        Window::check(sweep)?;
        let (total, settings) = (sweep.total()?, &sweep.task.settings);
        let samples = sweep.series.map_or(Ok(Samples::default()), |every| {
            let copies = settings.threads_for(usize::MAX) + 2;
            let bytes_a_sample =
                sweep.densities.len() * (copies * size_of::<Sums>() + size_of::<SeriesRow>());
            Samples::new(every, sweep.limit, bytes_a_sample, settings.memory)
        })?;
        let (method, threads) = match settings.engine {
            Engine::Gpu => (gpu::method(sweep, total)?, 1),
            _ => batch::plan(sweep, total).unwrap_or_else(|| single::plan(sweep, total)),
        };
        Ok(Self { sweep, samples, method, threads, total, trial: gpu::Trial::new(sweep, total).into() })
    }

    pub fn empty_ensemble(&self) -> Ensemble {
        Ensemble::new(self.sweep, self.samples.generations().to_vec())
    }

    /// The most runs that can be done before the next barrier, once so many are `done`.
    pub fn longest_slice(&self, done: u64) -> u64 {
        (self.total - done).min(RUNS_A_SLICE * self.threads as u64)
    }

    /// Does the runs at these places in the whole sweep, adds them to the ensemble, and puts them in order in `ended`.
    /// `report` is told how many runs of the whole sweep are done. After an error, the two have only some of the
    /// runs, from the first on.
    pub fn run(
        &self,
        slice: &Range<u64>,
        ensemble: &mut Ensemble,
        ended: &mut Vec<Run>,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        let mut cut_short = Vec::new();
        let mut work = |slice: Range<u64>, on_gpu: Option<&dyn Method>| {
            let way = on_gpu.map_or((self.method.as_ref(), self.threads), |method| (method, 1));
            let (mut runs, outcome) = self.settle(way, &slice, report);
            let outcome = match outcome {
                Ok(()) => Ok(self.replay(way, &mut runs, ensemble, &mut |_| report(slice.end))?),
                Err(error) if error.kind() == ErrorKind::Interrupted && !self.needs_replay() => Err(error),
                Err(error) => return Err(error),
            };
            runs.sort_unstable_by_key(|run| self.place(run));
            // Short runs end first, so those that come after an unfinished one would bias the figures.
            let in_turn = slice.clone().zip(&runs).take_while(|&(place, run)| place == self.place(run));
            runs.truncate(in_turn.count());
            runs.iter().for_each(|run| ensemble.add_run(run));
            if outcome.is_err() {
                cut_short.append(&mut runs);
            }
            outcome.map(|()| runs)
        };
        let mut trial = self.trial.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = trial.run(self.sweep, slice.clone(), self.total, &mut work, ended);
        ended.append(&mut cut_short);
        outcome
    }

    fn place(&self, run: &Run) -> u64 {
        run.row as u64 * self.sweep.runs + (run.number - self.sweep.first_run)
    }

    /// The runs that have ended, in any order, and why the others have not.
    fn settle(
        &self,
        (method, threads): Way,
        slice: &Range<u64>,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> (Vec<Run>, Result<()>) {
        let (jobs, first) = (JobQueue::new(slice.end - slice.start), slice.start);
        let starts = Starts { jobs, sweep: self.sweep, first };
        let mut found = vec![Vec::new(); threads];
        // The last thread's list ends with all the runs, and growing it would touch twice the pages.
        found[threads - 1].reserve_exact((slice.end - slice.start) as usize);
        let outcome = starts.jobs.share(&mut found, &mut |more| report(first + more), |found, reporter| {
            method.settle(&starts, found, reporter)
        });
        let mut runs = found.pop().unwrap_or_default();
        runs.extend(found.iter().flatten());
        (runs, outcome)
    }

    /// Any window that takes a replay. Under chance there is no cycle to find first, so one pass takes the totals.
    fn replayed_window(&self) -> Option<Window> {
        Window::of(self.sweep).filter(|_| self.sweep.task.chance.is_none())
    }

    fn needs_replay(&self) -> bool {
        self.sweep.series.is_some() || self.replayed_window().is_some()
    }

    /// Takes any averages of the runs, and adds any series to the ensemble. After an error nothing has been added.
    fn replay(
        &self,
        way: Way,
        runs: &mut [Run],
        ensemble: &mut Ensemble,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        if let Some(window) = self.replayed_window() {
            average(way, runs, window, report)?;
        }
        if self.sweep.series.is_some() {
            self.trace(way, runs.to_vec(), report)?.iter().for_each(|sums| ensemble.add_series(sums));
        }
        Ok(())
    }

    /// Each thread's sums of the populations of these runs, by density and then by sample.
    fn trace(
        &self,
        (method, threads): Way,
        mut runs: Vec<Run>,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<Vec<Sums>>> {
        let Self { sweep, samples, .. } = self;
        // Runs that share a vector should end together.
        runs.sort_unstable_by_key(|run| std::cmp::Reverse(samples.last_needed(run)));
        let replays = Replays { jobs: JobQueue::new(runs.len() as u64), runs: &runs };
        let count = samples.generations().len();
        let mut sums = vec![vec![Sums::default(); sweep.densities.len() * count]; threads];
        replays.jobs.share(&mut sums, report, |sums, reporter| {
            let mut add =
                |run: &Run, sample: usize, population| sums[run.row * count + sample].add(population);
            method.trace(&replays, samples, &mut add, reporter)
        })?;
        Ok(sums)
    }
}

fn average(
    (method, threads): Way,
    runs: &mut [Run],
    window: Window,
    report: &mut dyn FnMut(u64) -> bool,
) -> Result<()> {
    runs.sort_unstable_by_key(|run| std::cmp::Reverse(window.last_needed(run)));
    let replays = Replays { jobs: JobQueue::new(runs.len() as u64), runs };
    let mut found = vec![Vec::new(); threads];
    replays.jobs.share(&mut found, report, |found, reporter| {
        method.average(&replays, window, &mut |place, totals| found.push((place, totals)), reporter)
    })?;
    found.concat().into_iter().for_each(|(place, totals)| runs[place].totals = Some((totals, window)));
    Ok(())
}
