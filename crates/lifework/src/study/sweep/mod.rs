//! Statistics over many random grids.
//!
//! The plain way is to run each grid until it recurs, and average the results. The tricks:
//!
//! - **Methods.** Small grids share the vectors of a `batch`, or a GPU. Others run one at a time, in `single`.
//! - **Exact sums.** Statistics are integer sums and a count for each lifespan, so their order does not matter,
//!   and threads, pieces and checkpoints all give the same figures.
//! - **Cycles.** A run that has settled is averaged over its cycle, without stepping on.
//! - **Surveys.** Small cases of a `survey` run side by side, and a large one on all threads.

mod average;
mod batch;
mod columns;
mod ensemble;
mod following;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
mod gpu;
mod median;
mod method;
mod runner;
mod series;
mod single;
mod sums;
mod survey;

#[cfg(test)]
mod tests;

use std::io;

use average::Window;
pub use columns::Figure;
pub use ensemble::{DensityRow, Ensemble, SeriesRow};
use median::Lifespans;
use method::Method;
use runner::Runner;
use series::Samples;
pub use sums::Estimate;
use sums::Sums;
pub use survey::{Case, Survey};

use crate::engine::Task;
use crate::random::{self, RandomCells};
use crate::{Chance, Error, Grid, Result, Rule, Settings};

const USUAL_LIMIT: u64 = 1_000_000;

/// A plan to run many random grids at each of some densities, each until it recurs.
///
/// The results are exact, and depend on no setting. A sweep is the one case of a [`Survey`], which can have many.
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
    is_limit_given: bool,
    /// The interval of a series, if one is wanted, unless that is logarithmic.
    series: Option<Option<u64>>,
    average_from: Option<u64>,
    /// Whether unsettled runs are followed past the limit, unless that is done as needed.
    follows: Option<bool>,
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
    /// The place of the run's density among the sweep's.
    row: usize,
    number: u64,
    seed: u64,
    sweep_seed: u64,
    /// The lifespan and the period.
    cycle: Option<(u64, u64)>,
    population: u64,
    /// The run's populations and its changed cells, each summed over a window, if one is asked for.
    totals: Option<([u64; 2], Window)>,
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

    /// After how many generations the run recurs.
    pub fn period(&self) -> Option<u64> {
        self.cycle.map(|(_, period)| period)
    }

    /// The population at the lifespan, or at the limit if the run did not settle.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// The mean live fraction over the generations that are [averaged](Sweep::average_from).
    pub fn mean_density(&self) -> Option<f64> {
        self.mean(0)
    }

    /// The mean fraction of the cells that are born or die in a generation that is [averaged](Sweep::average_from).
    pub fn mean_activity(&self) -> Option<f64> {
        self.mean(1)
    }

    fn mean(&self, which: usize) -> Option<f64> {
        self.totals.and_then(|(totals, window)| Some(totals[which] as f64 / window.units()[which]?))
    }

    fn cells(&self) -> RandomCells {
        RandomCells::new(self.density, self.seed).expect("the sweep has checked its densities")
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
        densities.iter().try_for_each(|&density| RandomCells::new(density, seed).map(drop))?;
        if runs == 0 {
            return Err(Error::argument("a sweep needs at least one run at each density"));
        }
        Ok(Self {
            task: Task { grid, ..Task::default() },
            size: (width as usize, height as usize),
            densities,
            first_run: 0,
            runs,
            seed,
            limit: USUAL_LIMIT,
            is_limit_given: false,
            series: None,
            average_from: None,
            follows: None,
        })
    }

    /// Sets the rule. Random grids have no marks, so a History or Super rule stands for the one that it marks.
    pub fn rule(self, rule: Rule) -> Self {
        Self { task: Task { rule: rule.without_marks(), ..self.task }, ..self }
    }

    /// Sets the engine, threads and memory limit.
    pub fn settings(self, settings: Settings) -> Self {
        Self { task: Task { settings, ..self.task }, ..self }
    }

    /// A run has settled if its lifespan and period add up to this or less. The default is a million, but
    /// there is none under [chance](Self::chance).
    pub fn limit(self, generations: u64) -> Self {
        Self { limit: generations, is_limit_given: true, ..self }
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

    /// Runs each grid under this [`Chance`], with the run's own seed, up to the [limit](Self::limit), which has
    /// to be set. None of them then settles.
    pub fn chance(self, synchrony: f64, noise: f64) -> Result<Self> {
        Ok(Self { task: Task { chance: Chance::new(synchrony, noise, 0)?.if_any(), ..self.task }, ..self })
    }

    /// Also takes each run's mean density and activity, over the generations from this one to the limit.
    pub fn average_from(self, generation: u64) -> Self {
        Self { average_from: Some(generation), ..self }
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
        report: impl FnMut(u64) -> bool,
    ) -> Result<Ensemble> {
        let ensembles = Survey::from(self.clone()).run_with(Some(&mut |_, run| each(run)), |_| (), report)?;
        Ok(ensembles.into_iter().next().expect("a sweep is a survey of one case"))
    }

    /// How many runs there are at all densities.
    fn total(&self) -> Result<u64> {
        let total = self.runs.checked_mul(self.densities.len() as u64);
        total.filter(|_| self.first_run.checked_add(self.runs).is_some()).ok_or_else(too_many_runs)
    }

    fn cells(&self) -> u64 {
        self.size.0 as u64 * self.size.1 as u64
    }

    /// The run at a place in the whole sweep, before it is done.
    fn start(&self, place: u64) -> Run {
        let (row, number) = ((place / self.runs) as usize, place % self.runs + self.first_run);
        let (density, totals) = (self.densities[row], Window::of(self).map(|window| ([0; 2], window)));
        let seed = random::seed_of_run(self.seed, density, number);
        Run { density, row, number, seed, sweep_seed: self.seed, cycle: None, population: 0, totals }
    }
}

fn too_many_runs() -> Error {
    Error::argument("a sweep has at most 2^64 runs; ask for fewer")
}
