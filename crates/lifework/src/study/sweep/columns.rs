//! The results of a sweep as tables, which every front end shows under the same names.

use super::{DensityRow, Estimate, Run, SeriesRow};

/// One value in a row of a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// No value, as for the lifespan of a run that did not settle.
    Missing,
    /// A whole number.
    Count(u64),
    /// A chance, a mean or a standard error.
    Real(f64),
    /// A size or a rule.
    Text(String),
}

/// The names of the figures in a kind of row.
pub(super) struct Columns {
    first: &'static [&'static str],
    /// The columns that are there only if averages were asked for.
    averages: &'static [&'static str],
    last: &'static [&'static str],
}

impl Columns {
    pub fn names(&self, has_averages: bool) -> Vec<&'static str> {
        [self.first, if has_averages { self.averages } else { &[] }, self.last].concat()
    }
}

fn real(real: Option<f64>) -> Figure {
    real.map_or(Figure::Missing, Figure::Real)
}

fn count(count: Option<u64>) -> Figure {
    count.map_or(Figure::Missing, Figure::Count)
}

fn mean_and_error(estimate: Option<Estimate>) -> [Figure; 2] {
    let figures =
        [estimate.map(|estimate| estimate.mean()), estimate.and_then(|estimate| estimate.standard_error())];
    figures.map(real)
}

impl Run {
    pub(super) const COLUMNS: Columns = Columns {
        first: &["density", "run", "seed", "lifespan", "period", "population"],
        averages: &["density_mean", "activity_mean"],
        last: &["sweep_seed"],
    };

    /// The run as a row of a table, which ends with any averages and the sweep's seed.
    pub fn figures(&self) -> Vec<Figure> {
        let counts =
            [Some(self.number()), Some(self.seed()), self.lifespan(), self.period(), Some(self.population())];
        let means = self.totals.into_iter().flat_map(|_| [self.mean_density(), self.mean_activity()]);
        let first = [Figure::Real(self.density())].into_iter().chain(counts.map(count));
        first.chain(means.map(real)).chain([Figure::Count(self.sweep_seed)]).collect()
    }
}

impl DensityRow {
    pub(super) const COLUMNS: Columns = Columns {
        first: &[
            "density",
            "runs",
            "settled",
            "lifespan_mean",
            "lifespan_sem",
            "final_density_mean",
            "final_density_sem",
        ],
        averages: &["density_mean", "density_sem", "activity_mean", "activity_sem"],
        last: &["lifespan_median", "seed"],
    };

    /// The statistics as a row of a table, which ends with any averages, the median lifespan and the sweep's seed.
    pub fn figures(&self) -> Vec<Figure> {
        let counts =
            [Figure::Real(self.density()), Figure::Count(self.runs()), Figure::Count(self.settled())];
        let estimates =
            [self.lifespan(), Some(self.final_density())].into_iter().chain(self.means.into_iter().flatten());
        let last = [real(self.lifespan_median()), Figure::Count(self.seed)];
        counts.into_iter().chain(estimates.flat_map(mean_and_error)).chain(last).collect()
    }
}

impl SeriesRow {
    pub(super) const COLUMNS: Columns =
        Columns { first: &["density", "generation", "mean", "sem"], averages: &[], last: &["seed"] };

    /// The statistics as a row of a table, which ends with the sweep's seed.
    pub fn figures(&self) -> Vec<Figure> {
        let [mean, error] = mean_and_error(Some(self.live_fraction()));
        let (density, generation) = (Figure::Real(self.density()), Figure::Count(self.generation()));
        vec![density, generation, mean, error, Figure::Count(self.seed)]
    }
}
