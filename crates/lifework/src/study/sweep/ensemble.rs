//! The results of a sweep.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Estimate, Lifespans, Run, Sums, Sweep, Window};
use crate::format::full_rule;
use crate::{Error, Result};

/// The statistics of a [`Sweep`]. Two are equal if they are of the same runs, however far those were
/// [followed](Sweep::follow_unsettled).
///
/// ```
/// use lifework::Sweep;
///
/// let half = Sweep::new("T16,16".parse()?, [0.35], 50, 1)?.limit(100).series(Some(10));
/// let mut whole = half.run()?;
/// whole.merge(&half.first_run(50).run()?)?;
/// assert_eq!(whole.rows()[0].runs(), 100);
/// for row in whole.series() {
///     let fraction = row.live_fraction();
///     println!("{}: {} +- {:?}", row.generation(), fraction.mean(), fraction.standard_error());
/// }
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Ensemble(pub(super) Contents);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Contents {
    plan: Plan,
    runs: Range<u64>,
    /// For each density, the sums over the runs that settled, and over all.
    pub lifespans: Vec<Sums>,
    populations: Vec<Sums>,
    /// The sums of the populations in a series, by density and then by sample.
    series: Vec<Sums>,
    /// If there is a window: for each density, the sums of the totals of populations and of changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    totals: Vec<[Sums; 2]>,
    /// For each density, the single lifespans. A file may lack them.
    #[serde(default)]
    pub known: Vec<Lifespans>,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        let Self { plan, runs, lifespans, populations, series, totals, known: _ } = self;
        (plan, runs, lifespans, populations)
            == (&other.plan, &other.runs, &other.lifespans, &other.populations)
            && (series, totals) == (&other.series, &other.totals)
    }
}

impl From<Contents> for Ensemble {
    fn from(mut contents: Contents) -> Self {
        contents.known.resize_with(contents.plan.densities.len(), Lifespans::default);
        Self(contents)
    }
}

/// What two parts of one sweep have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    rule: String,
    cells: u64,
    seed: u64,
    limit: u64,
    /// The densities as bits, which text keeps exactly.
    densities: Vec<u64>,
    samples: Vec<u64>,
    /// The synchrony and the noise, as bits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chance: Option<[u64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    window: Option<Window>,
}

impl Ensemble {
    pub(super) fn new(sweep: &Sweep, samples: Vec<u64>) -> Self {
        let rows = vec![Sums::default(); sweep.densities.len()];
        let series = vec![Sums::default(); rows.len() * samples.len()];
        let plan = Plan {
            rule: full_rule(&sweep.task.rule, &sweep.task.grid).to_string(),
            cells: sweep.cells(),
            seed: sweep.seed,
            limit: sweep.limit,
            densities: sweep.densities.iter().map(|density| density.to_bits()).collect(),
            samples,
            chance: sweep.task.chance.map(|chance| [chance.synchrony(), chance.noise()].map(f64::to_bits)),
            window: Window::of(sweep),
        };
        let runs = sweep.first_run..sweep.first_run + sweep.runs;
        let totals = plan.window.map_or_else(Vec::new, |_| vec![Default::default(); rows.len()]);
        Contents { plan, runs, lifespans: rows.clone(), populations: rows, series, totals, known: Vec::new() }
            .into()
    }

    pub(super) fn add_run(&mut self, run: &Run) {
        if let Some(lifespan) = run.lifespan() {
            self.0.lifespans[run.row].add(lifespan);
            self.0.known[run.row].add(lifespan, 1);
        }
        self.0.populations[run.row].add(run.population);
        if let Some((totals, _)) = run.totals {
            self.0.totals[run.row].iter_mut().zip(totals).for_each(|(sums, total)| sums.add(total));
        }
    }

    pub(super) fn add_series(&mut self, sums: &[Sums]) {
        merge_all(&mut self.0.series, sums);
    }

    /// One row for each density, in the order given.
    pub fn rows(&self) -> Vec<DensityRow> {
        let Contents { plan, lifespans, populations, totals, known, .. } = &self.0;
        let row = |(row, ((&density, lifespans), populations)): (usize, ((&u64, &Sums), &Sums))| {
            let means =
                |window: Window| [0, 1].map(|which| totals.get(row)?[which].estimate(window.units()[which]?));
            let (runs, settled) = (populations.count, lifespans.count);
            Some(DensityRow {
                seed: plan.seed,
                density: f64::from_bits(density),
                runs,
                settled,
                lifespan: lifespans.estimate(1.0).filter(|_| settled == runs),
                lifespan_median: known[row].median(runs).filter(|_| settled > runs / 2),
                final_density: populations.estimate(plan.cells as f64)?,
                means: plan.window.map(means),
            })
        };
        plan.densities.iter().zip(lifespans).zip(populations).enumerate().filter_map(row).collect()
    }

    /// The seed of the sweep, which decides those of its runs.
    pub fn seed(&self) -> u64 {
        self.0.plan.seed
    }

    /// Whether its runs were under chance, and so none of them could settle.
    pub fn is_under_chance(&self) -> bool {
        self.0.plan.chance.is_some()
    }

    /// The live fraction against time, by density and then by generation, if [asked for](Sweep::series).
    pub fn series(&self) -> Vec<SeriesRow> {
        let Contents { plan, series, .. } = &self.0;
        let places =
            plan.densities.iter().flat_map(|&density| plan.samples.iter().map(move |&at| (density, at)));
        let row = |((density, generation), sums): ((u64, u64), &Sums)| {
            let live_fraction = sums.estimate(plan.cells as f64)?;
            Some(SeriesRow { seed: plan.seed, density: f64::from_bits(density), generation, live_fraction })
        };
        places.zip(series).filter_map(row).collect()
    }

    /// Adds the runs that come straight after these, from a sweep that differs only in its
    /// [first run](Sweep::first_run). The result is just what one sweep of them all would give, but
    /// its median may be missing unless each part [followed its unsettled runs](Sweep::follow_unsettled).
    pub fn merge(&mut self, next: &Self) -> Result<()> {
        let (ours, theirs) = (&mut self.0, &next.0);
        if ours.plan != theirs.plan {
            let message = "only parts of one sweep can be merged; give them the same arguments";
            return Err(Error::argument(message));
        }
        if ours.runs.end != theirs.runs.start {
            let (end, start) = (ours.runs.end, theirs.runs.start);
            let message = format!("the next part of this sweep starts at run {end}, not {start}");
            return Err(Error::argument(message));
        }
        ours.runs.end = theirs.runs.end;
        merge_all(&mut ours.lifespans, &theirs.lifespans);
        merge_all(&mut ours.populations, &theirs.populations);
        ours.known.iter_mut().zip(&theirs.known).for_each(|(ours, theirs)| ours.merge(theirs));
        merge_all(&mut ours.series, &theirs.series);
        merge_all(ours.totals.as_flattened_mut(), theirs.totals.as_flattened());
        Ok(())
    }

    /// The exact sums and counts behind the statistics, to be [read](Self::from_json) and merged elsewhere.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("every field is plain data")
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged = |error| Error::pattern(format!("this is not the JSON of an ensemble: {error}"));
        serde_json::from_str::<Contents>(text).map(Self::from).map_err(damaged)
    }
}

fn merge_all(ours: &mut [Sums], theirs: &[Sums]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
}

/// The statistics of the runs at one density.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DensityRow {
    pub(super) seed: u64,
    density: f64,
    runs: u64,
    settled: u64,
    lifespan: Option<Estimate>,
    lifespan_median: Option<f64>,
    final_density: Estimate,
    /// The means of the density and the activity, if averages were asked for.
    pub(super) means: Option<[Option<Estimate>; 2]>,
}

impl DensityRow {
    /// The chance that each cell started alive.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// The number of runs.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// How many runs recurred within the limit.
    pub fn settled(&self) -> u64 {
        self.settled
    }

    /// The mean lifespan, if every run settled. The mean of only some would be too short.
    pub fn lifespan(&self) -> Option<Estimate> {
        self.lifespan
    }

    /// The median lifespan of all runs, if over half settled, and if no run that is
    /// [still unsettled](Sweep::follow_unsettled) could change it.
    pub fn lifespan_median(&self) -> Option<f64> {
        self.lifespan_median
    }

    /// The live fraction at the lifespan, or at the limit, over all runs.
    pub fn final_density(&self) -> Estimate {
        self.final_density
    }

    /// The mean over all runs of their [mean densities](Run::mean_density), if those were asked for.
    pub fn mean_density(&self) -> Option<Estimate> {
        self.means?[0]
    }

    /// The mean over all runs of their [mean activities](Run::mean_activity), if those were asked for.
    pub fn mean_activity(&self) -> Option<Estimate> {
        self.means?[1]
    }
}

/// The runs at one density, in one generation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeriesRow {
    pub(super) seed: u64,
    density: f64,
    generation: u64,
    live_fraction: Estimate,
}

impl SeriesRow {
    /// The chance that each cell started alive.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// The generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The live fraction in that generation, over all runs, settled ones included.
    pub fn live_fraction(&self) -> Estimate {
        self.live_fraction
    }
}
