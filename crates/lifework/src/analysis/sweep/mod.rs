//! Statistics over many random grids.

mod batch;
mod columns;
mod ensemble;
mod series;
mod single;
mod sums;

#[cfg(test)]
mod tests;

use std::io;
use std::ops::Range;

pub use columns::Figure;
pub use ensemble::{DensityRow, Ensemble, SeriesRow};
use series::Samples;
pub use sums::Estimate;
use sums::Sums;

use crate::engine::Task;
use crate::platform::{JobQueue, Reporter};
use crate::random::{self, Noise};
use crate::{Error, Grid, Result, Rule, Settings};

const USUAL_LIMIT: u64 = 1_000_000;
/// How many runs a thread does between barriers, at which their results are put in order and dropped.
const RUNS_A_SLICE: u64 = 1 << 16;

/// A plan to run many random grids at each of some densities, each until it recurs.
///
/// The results are exact, and depend on no setting.
///
/// ```
/// use lifework::{Edges, Grid, Sweep};
///
/// let torus = Grid::new(20, 20, Edges::Wrap)?;
/// let ensemble = Sweep::new(torus, [0.2, 0.4], 100, 1)?.run()?;
/// for row in ensemble.rows() {
///     println!("{}: {}", row.density(), row.final_density().mean());
/// }
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Sweep {
    task: Task,
    size: (usize, usize),
    densities: Vec<f64>,
    first_run: u64,
    runs: u64,
    seed: u64,
    limit: u64,
    /// If a series is wanted, its interval, unless that is logarithmic.
    series: Option<Option<u64>>,
}

/// What became of one random grid of a [`Sweep`].
///
/// ```
/// let mut longest = 0;
/// let keep_longest = |run: &lifework::Run| {
///     longest = longest.max(run.lifespan().unwrap_or(0));
///     Ok(())
/// };
/// lifework::Sweep::new("T16,16".parse()?, [0.35], 50, 1)?.run_with(keep_longest, |_| true)?;
/// assert!(longest > 100);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run {
    density: f64,
    /// Which of the sweep's densities that is.
    row: usize,
    number: u64,
    seed: u64,
    /// The lifespan and the period.
    cycle: Option<(u64, u64)>,
    population: u64,
}

impl Run {
    /// The chance that each cell started alive.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// Which run at that density this is, from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The seed with which [`World::fill_random`](crate::World::fill_random) makes this very grid.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The first generation that recurs, if the run settled.
    pub fn lifespan(&self) -> Option<u64> {
        self.cycle.map(|(lifespan, _)| lifespan)
    }

    /// After how many generations it recurs.
    pub fn period(&self) -> Option<u64> {
        self.cycle.map(|(_, period)| period)
    }

    /// The population at the lifespan, or at the limit if the run did not settle.
    pub fn population(&self) -> u64 {
        self.population
    }

    fn noise(&self) -> Noise {
        Noise::new(self.density, self.seed).expect("the sweep has checked its densities")
    }
}

impl Sweep {
    /// `runs` grids at each density, under Conway's rule. The `seed` decides those of all the runs.
    pub fn new(grid: Grid, densities: impl Into<Vec<f64>>, runs: u64, seed: u64) -> Result<Self> {
        let endless =
            || Error::argument("a sweep needs a finite grid; give it a size, and edges other than none");
        let (width, height) = grid.size().ok_or_else(endless)?;
        let densities = densities.into();
        if densities.is_empty() {
            return Err(Error::argument("a sweep needs at least one density, such as 0.35"));
        }
        densities.iter().try_for_each(|&density| Noise::new(density, seed).map(drop))?;
        if runs == 0 {
            return Err(Error::argument("a sweep needs at least one run at each density"));
        }
        let (task, size) = (Task { grid, ..Task::default() }, (width as usize, height as usize));
        Ok(Self { task, size, densities, first_run: 0, runs, seed, limit: USUAL_LIMIT, series: None })
    }

    /// Sets the rule.
    pub fn rule(self, rule: Rule) -> Self {
        Self { task: Task { rule, ..self.task }, ..self }
    }

    /// Sets the engine, threads and memory limit.
    pub fn settings(self, settings: Settings) -> Self {
        Self { task: Task { settings, ..self.task }, ..self }
    }

    /// A run has settled if its lifespan and period add up to this or less. The default is a million.
    pub fn limit(self, generations: u64) -> Self {
        Self { limit: generations, ..self }
    }

    /// Numbers the runs from here and not from 0, so that a sweep can be done in parts and
    /// [merged](Ensemble::merge).
    pub fn first_run(self, number: u64) -> Self {
        Self { first_run: number, ..self }
    }

    /// Also measures the live fraction from generation 0 to the limit: at `every` so many
    /// generations, or else at ten to each factor of ten.
    pub fn series(self, every: Option<u64>) -> Self {
        Self { series: Some(every), ..self }
    }

    /// Does every run.
    pub fn run(&self) -> Result<Ensemble> {
        self.run_with(|_| Ok(()), |_| true)
    }

    /// Does every run, and shows each to `each`, by density and then by number.
    ///
    /// `report` is told how many runs are done, several times a second, and can stop them with `false`.
    pub fn run_with(
        &self,
        mut each: impl FnMut(&Run) -> io::Result<()>,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Ensemble> {
        self.task.check()?;
        let total =
            self.runs.checked_mul(self.densities.len() as u64).zip(self.first_run.checked_add(self.runs));
        let (total, _) =
            total.ok_or_else(|| Error::argument("a sweep has at most 2^64 runs; ask for fewer"))?;
        let samples = self.samples()?;
        let (method, threads) = batch::plan(self, total).unwrap_or_else(|| single::plan(self, total));
        let mut ensemble = Ensemble::new(self, samples.generations().to_vec());
        let mut done = 0;
        while done < total {
            let slice = done..done + (total - done).min(RUNS_A_SLICE * threads as u64);
            let runs = self.settle(&slice, method.as_ref(), threads, &mut |more| report(done + more))?;
            for run in &runs {
                ensemble.add_run(run);
                each(run)?;
            }
            if self.series.is_some() {
                let report = &mut |_| report(slice.end);
                for sums in self.trace(runs, &samples, method.as_ref(), threads, report)? {
                    ensemble.add_series(&sums);
                }
            }
            done = slice.end;
        }
        Ok(ensemble)
    }

    fn samples(&self) -> Result<Samples> {
        let Some(every) = self.series else { return Ok(Samples::default()) };
        let copies = self.task.settings.threads_for(usize::MAX) + 2;
        let bytes_a_sample = self.densities.len() * (copies * size_of::<Sums>() + size_of::<SeriesRow>());
        Samples::new(every, self.limit, bytes_a_sample, self.task.settings.memory)
    }

    /// The runs at these places in the whole sweep, in order.
    fn settle(
        &self,
        slice: &Range<u64>,
        method: &dyn Method,
        threads: usize,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<Run>> {
        let (jobs, mut found) = (JobQueue::new(slice.end - slice.start), vec![Vec::new(); threads]);
        let start = |job: u64| {
            let (row, number) =
                ((slice.start + job) / self.runs, (slice.start + job) % self.runs + self.first_run);
            let density = self.densities[row as usize];
            let seed = random::seed_of_run(self.seed, density, number);
            Run { density, row: row as usize, number, seed, cycle: None, population: 0 }
        };
        jobs.share(&mut found, report, |found, reporter| method.settle(&jobs, &start, found, reporter))?;
        let mut runs = found.concat();
        runs.sort_unstable_by_key(|run| (run.row, run.number));
        Ok(runs)
    }

    /// Each thread's sums of the populations of these runs, by density and then by sample.
    fn trace(
        &self,
        mut runs: Vec<Run>,
        samples: &Samples,
        method: &dyn Method,
        threads: usize,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<Vec<Sums>>> {
        // Runs that share a vector should end together.
        runs.sort_unstable_by_key(|run| std::cmp::Reverse(samples.last_needed(run)));
        let (jobs, count) = (JobQueue::new(runs.len() as u64), samples.generations().len());
        let mut sums = vec![vec![Sums::default(); self.densities.len() * count]; threads];
        jobs.share(&mut sums, report, |sums, reporter| {
            let mut add =
                |run: &Run, sample: usize, population| sums[run.row * count + sample].add(population);
            method.trace(&jobs, &runs, samples, &mut add, reporter)
        })?;
        Ok(sums)
    }
}

/// A way for one thread to do runs, for as long as there are jobs.
trait Method: Sync {
    /// Finds the cycle and population of the run that `start` gives for each job.
    fn settle(
        &self,
        jobs: &JobQueue,
        start: &dyn Fn(u64) -> Run,
        found: &mut Vec<Run>,
        reporter: &mut Reporter,
    ) -> Result<()>;

    /// Replays the run at each job's place, and gives `add` its population at each sample.
    fn trace(
        &self,
        jobs: &JobQueue,
        runs: &[Run],
        samples: &Samples,
        add: &mut dyn FnMut(&Run, usize, u64),
        reporter: &mut Reporter,
    ) -> Result<()>;
}
