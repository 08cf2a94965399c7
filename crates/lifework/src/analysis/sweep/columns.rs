//! The results of a sweep as tables, which every front end shows under the same names.

use super::{DensityRow, Estimate, Run, SeriesRow};

/// One value in a row of a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// There is none, as for the lifespan of a run that did not settle.
    Missing,
    /// A whole number.
    Count(u64),
    /// A chance, a mean or a standard error.
    Real(f64),
    /// A size or a rule.
    Text(String),
}

/// The columns that averages add to the runs, and to the rows of densities.
pub(super) const RUN_AVERAGES: &[&str] = &["density_mean", "activity_mean"];
pub(super) const ROW_AVERAGES: &[&str] = &["density_mean", "density_sem", "activity_mean", "activity_sem"];

fn count(count: Option<u64>) -> Figure {
    count.map_or(Figure::Missing, Figure::Count)
}

fn mean_and_error(estimate: Option<Estimate>) -> [Figure; 2] {
    let figures =
        [estimate.map(|estimate| estimate.mean()), estimate.and_then(|estimate| estimate.standard_error())];
    figures.map(|figure| figure.map_or(Figure::Missing, Figure::Real))
}

impl Run {
    /// The names of its [`figures`](Self::figures), without any averages.
    pub(super) const COLUMNS: &[&str] = &["density", "run", "seed", "lifespan", "period", "population"];

    /// The run as a row of a table, with its two averages at the end if it has those.
    pub fn figures(&self) -> Vec<Figure> {
        let counts =
            [Some(self.number()), Some(self.seed()), self.lifespan(), self.period(), Some(self.population())];
        let means = self.totals.into_iter().flat_map(|_| [self.mean_density(), self.mean_activity()]);
        let means = means.map(|mean| mean.map_or(Figure::Missing, Figure::Real));
        [Figure::Real(self.density())].into_iter().chain(counts.map(count)).chain(means).collect()
    }
}

impl DensityRow {
    /// The names of its [`figures`](Self::figures), without any averages.
    pub(super) const COLUMNS: &[&str] = &[
        "density",
        "runs",
        "settled",
        "lifespan_mean",
        "lifespan_sem",
        "final_density_mean",
        "final_density_sem",
    ];

    /// The statistics as a row of a table, with the means and errors of any averages at the end.
    pub fn figures(&self) -> Vec<Figure> {
        let counts =
            [Figure::Real(self.density()), Figure::Count(self.runs()), Figure::Count(self.settled())];
        let estimates =
            [self.lifespan(), Some(self.final_density())].into_iter().chain(self.means.into_iter().flatten());
        counts.into_iter().chain(estimates.flat_map(mean_and_error)).collect()
    }
}

impl SeriesRow {
    /// The names of its [`figures`](Self::figures), without any averages.
    pub(super) const COLUMNS: &[&str] = &["density", "generation", "mean", "sem"];

    /// The statistics as a row of a table.
    pub fn figures(&self) -> Vec<Figure> {
        [
            [Figure::Real(self.density()), Figure::Count(self.generation())],
            mean_and_error(Some(self.live_fraction())),
        ]
        .concat()
    }
}
