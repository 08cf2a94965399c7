//! The results of a sweep.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Estimate, Run, Sums, Sweep, Window};
use crate::format::full_rule;
use crate::{Error, Result};

/// The statistics of a [`Sweep`].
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    plan: Plan,
    runs: Range<u64>,
    /// One for each density.
    lifespans: Vec<Sums>,
    populations: Vec<Sums>,
    /// By density, and then by sample.
    series: Vec<Sums>,
    /// If there is a window: for each density, those of the totals of populations and of changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    totals: Vec<[Sums; 2]>,
}

/// What two parts of one sweep have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    rule: String,
    cells: u64,
    seed: u64,
    limit: u64,
    /// As bits, which text keeps exactly.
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
        Self(Contents { plan, runs, lifespans: rows.clone(), populations: rows, series, totals })
    }

    pub(super) fn add_run(&mut self, run: &Run) {
        run.lifespan().inspect(|&lifespan| self.0.lifespans[run.row].add(lifespan));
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
        let Contents { plan, lifespans, populations, totals, .. } = &self.0;
        let row = |(row, ((&density, lifespans), populations)): (usize, ((&u64, &Sums), &Sums))| {
            let means =
                |window: Window| [0, 1].map(|which| totals.get(row)?[which].estimate(window.units()[which]?));
            Some(DensityRow {
                density: f64::from_bits(density),
                runs: populations.count,
                settled: lifespans.count,
                lifespan: lifespans.estimate(1.0),
                final_density: populations.estimate(plan.cells as f64)?,
                means: plan.window.map(means),
            })
        };
        plan.densities.iter().zip(lifespans).zip(populations).enumerate().filter_map(row).collect()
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
            Some(SeriesRow { density: f64::from_bits(density), generation, live_fraction })
        };
        places.zip(series).filter_map(row).collect()
    }

    /// Adds the runs that come straight after these, from a sweep that differs only in its
    /// [first run](Sweep::first_run). The result is just what one sweep of them all would give.
    pub fn merge(&mut self, next: &Self) -> Result<()> {
        let (ours, theirs) = (&mut self.0, &next.0);
        if ours.plan != theirs.plan {
            return Err(Error::argument(
                "only parts of one sweep can be merged; give them the same arguments",
            ));
        }
        if ours.runs.end != theirs.runs.start {
            let (end, start) = (ours.runs.end, theirs.runs.start);
            return Err(Error::argument(format!(
                "the next part of this sweep starts at run {end}, not {start}"
            )));
        }
        ours.runs.end = theirs.runs.end;
        merge_all(&mut ours.lifespans, &theirs.lifespans);
        merge_all(&mut ours.populations, &theirs.populations);
        merge_all(&mut ours.series, &theirs.series);
        merge_all(ours.totals.as_flattened_mut(), theirs.totals.as_flattened());
        Ok(())
    }

    /// The exact sums behind the statistics, to be [read](Self::from_json) and merged elsewhere.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("every field is plain data")
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged = |error| Error::pattern(format!("this is not the JSON of an ensemble: {error}"));
        serde_json::from_str(text).map(Self).map_err(damaged)
    }
}

fn merge_all(ours: &mut [Sums], theirs: &[Sums]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
}

/// The statistics of the runs at one density.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DensityRow {
    density: f64,
    runs: u64,
    settled: u64,
    lifespan: Option<Estimate>,
    final_density: Estimate,
    /// Of the density and the activity, if averages were asked for.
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

    /// How many of them recurred within the limit.
    pub fn settled(&self) -> u64 {
        self.settled
    }

    /// The lifespan of the runs that settled, if any did.
    pub fn lifespan(&self) -> Option<Estimate> {
        self.lifespan
    }

    /// The live fraction at the lifespan, or at the limit, over all runs.
    pub fn final_density(&self) -> Estimate {
        self.final_density
    }

    /// That of the runs' [mean densities](Run::mean_density), if those were asked for.
    pub fn mean_density(&self) -> Option<Estimate> {
        self.means?[0]
    }

    /// That of their [mean activities](Run::mean_activity).
    pub fn mean_activity(&self) -> Option<Estimate> {
        self.means?[1]
    }
}

/// The runs at one density, in one generation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeriesRow {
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

    /// The live fraction then, over all runs, settled ones included.
    pub fn live_fraction(&self) -> Estimate {
        self.live_fraction
    }
}
