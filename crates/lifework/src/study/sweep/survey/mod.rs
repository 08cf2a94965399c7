//! Sweeps for every combination of some sizes, rules, synchronies and noises.

mod outlook;
mod running;
mod saved;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use lifework_kernel::Counts;

use super::columns::Columns;
use super::{DensityRow, Figure, Run, SeriesRow, Sweep};
use crate::engine::Task;
use crate::{Chance, Error, Grid, Hint, Loader, Result, Rule};

/// The name that stands for every B/S rule.
const ALL_LIFE_LIKE: &str = "all-life-like";
const LIFE_LIKE_RULES: u64 = 1 << 18;

/// A plan to do a [`Sweep`] for each *case*: a size, a rule, a synchrony and a noise.
///
/// Cases are numbered in that order, with the noise changing fastest. Each has the same seeds, and gives what a
/// sweep of it alone would.
///
/// ```
/// use lifework::{Loader, Survey};
///
/// let survey = Survey::new(&Loader::default(), &[(32, 32)], &["Life", "HighLife"], [0.5], 10, 1)?;
/// let survey = survey.synchronies([0.5, 1.0])?.with(|sweep| sweep.limit(200).average_from(100));
/// assert_eq!(survey.row_columns()[..3], ["rule", "synchrony", "density"]);
/// for (case, ensemble) in (0..).zip(survey.run()?) {
///     println!("{:?}: {:?}", survey.labels(case), ensemble.rows()[0].mean_density());
/// }
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Survey {
    /// All that the cases share.
    base: Sweep,
    grids: Vec<Grid>,
    /// The rules, unless they are all B/S rules, which are made as they are needed.
    rules: Option<Vec<Rule>>,
    synchronies: Vec<f64>,
    noises: Vec<f64>,
    only: Option<Range<u64>>,
    checkpoint: Option<(PathBuf, Option<Duration>)>,
}

/// What one of a [`Survey`]'s sweeps has of its own.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// The size and edges.
    pub grid: Grid,
    /// The rule.
    pub rule: Rule,
    /// The chance that a cell follows the rule.
    pub synchrony: f64,
    /// The chance that a cell is then flipped.
    pub noise: f64,
}

/// A survey of one case.
impl From<Sweep> for Survey {
    fn from(base: Sweep) -> Self {
        let Task { grid, rule, chance, .. } = base.task.clone();
        let (synchrony, noise) = chance.map_or((1.0, 0.0), |chance| (chance.synchrony(), chance.noise()));
        let (grids, rules, synchronies, noises) =
            (vec![grid], Some(vec![rule]), vec![synchrony], vec![noise]);
        Self { base, grids, rules, synchronies, noises, only: None, checkpoint: None }
    }
}

impl Survey {
    /// `runs` grids at each density, in each case. The `loader` finds the rules, and gives the edges and settings.
    ///
    /// The one rule `all-life-like` stands for all 262,144 B/S rules. Without any sizes or rules, the loader's own
    /// count; a rule's suffix can give the size too.
    pub fn new(
        loader: &Loader,
        sizes: &[(u64, u64)],
        rules: &[impl AsRef<str>],
        densities: impl Into<Vec<f64>>,
        runs: u64,
        seed: u64,
    ) -> Result<Self> {
        let is_all = rules.iter().any(|rule| rule.as_ref().eq_ignore_ascii_case(ALL_LIFE_LIKE));
        let loaders = match rules {
            [_, _, ..] if is_all => {
                return Err(Error::argument(format!("{ALL_LIFE_LIKE} cannot go with other rules")));
            }
            [_, ..] if !is_all => {
                rules.iter().map(|rule| loader.clone().rule_name(rule.as_ref())).collect::<Result<_>>()?
            }
            _ => vec![loader.clone()],
        };
        let tasks_of = |loader: &Loader| -> Result<Vec<Task>> {
            let endless =
                || Error::argument("a sweep needs a finite grid; give it a size").hinting(Hint::Size(None));
            let own =
                if sizes.is_empty() { vec![loader.asked_size()?.ok_or_else(endless)?] } else { sizes.into() };
            own.into_iter().map(|size| loader.clone().size(size.0, size.1).task_around(size)).collect()
        };
        let tasks = loaders.iter().map(tasks_of).collect::<Result<Vec<_>>>()?;
        let grids = Vec::from_iter(tasks[0].iter().map(|task| task.grid.clone()));
        if tasks.iter().any(|tasks| !tasks.iter().map(|task| &task.grid).eq(&grids)) {
            return Err(Error::argument(
                "the rules' suffixes give different grids; give the size and the edges apart",
            ));
        }
        let base =
            Sweep::new(grids[0].clone(), densities, runs, seed)?.settings(tasks[0][0].settings.clone());
        let rules = (!is_all).then(|| tasks.iter().map(|tasks| tasks[0].rule.clone()).collect());
        Ok(Self { grids, rules, ..base.into() })
    }

    /// Sets what the sweeps share, such as their limit. A case's own rule and chance replace any that this sets.
    pub fn with(self, change: impl FnOnce(Sweep) -> Sweep) -> Self {
        Self { base: change(self.base), ..self }
    }

    /// Sets the [synchronies](Chance). The default is only 1.
    pub fn synchronies(self, synchronies: impl Into<Vec<f64>>) -> Result<Self> {
        let synchronies =
            checked(synchronies.into(), "synchrony", |synchrony| Chance::new(synchrony, 0.0, 0))?;
        Ok(Self { synchronies, ..self })
    }

    /// Sets the [noises](Chance). The default is only 0.
    pub fn noises(self, noises: impl Into<Vec<f64>>) -> Result<Self> {
        Ok(Self { noises: checked(noises.into(), "noise", |noise| Chance::new(1.0, noise, 0))?, ..self })
    }

    /// Does only some of the cases, so that the work can be shared out.
    pub fn only(self, cases: Range<u64>) -> Self {
        Self { only: Some(cases), ..self }
    }

    /// The cases that are to be done.
    pub fn cases(&self) -> Range<u64> {
        let all = self.lengths().into_iter().fold(1, u64::saturating_mul);
        let Range { start, end } = self.only.clone().unwrap_or(0..all);
        start.min(all)..end.max(start).min(all)
    }

    fn lengths(&self) -> [u64; 4] {
        let rules = self.rules.as_ref().map_or(LIFE_LIKE_RULES, |rules| rules.len() as u64);
        [self.grids.len() as u64, rules, self.synchronies.len() as u64, self.noises.len() as u64]
    }

    /// The case of this number.
    pub fn case(&self, mut case: u64) -> Case {
        let mut places = self.lengths();
        for place in places.iter_mut().rev() {
            (*place, case) = (case % *place, case / *place);
        }
        let [grid, rule, synchrony, noise] = places.map(|place| place as usize);
        let life_like =
            || Rule::from_counts(Counts { birth: (rule >> 9) as u16, survival: (rule % 512) as u16 });
        let rule = self.rules.as_ref().map_or_else(life_like, |rules| rules[rule].clone());
        let (synchrony, noise) = (self.synchronies[synchrony], self.noises[noise]);
        Case { grid: self.grids[grid].clone(), rule, synchrony, noise }
    }

    fn sweep(&self, case: u64) -> Result<Sweep> {
        let Case { grid, rule, synchrony, noise } = self.case(case);
        let size = grid.size().map_or((0, 0), |(width, height)| (width as usize, height as usize));
        let task = Task { grid, rule, ..self.base.task.clone() };
        Sweep { task, size, ..self.base.clone() }.chance(synchrony, noise)
    }

    /// Keeps those of a size, a rule, a synchrony and a noise that differ among the cases.
    fn varying<T>(&self, all: [T; 4]) -> impl Iterator<Item = T> {
        all.into_iter().zip(self.lengths()).filter_map(|(label, length)| (length > 1).then_some(label))
    }

    /// A case's size, rule, synchrony and noise, leaving out any that all cases share. Its rows start with these.
    pub fn labels(&self, case: u64) -> Vec<Figure> {
        let Case { grid, rule, synchrony, noise } = self.case(case);
        let (size, rule) = (Figure::Text(grid.dimensions()), Figure::Text(rule.to_string()));
        self.varying([size, rule, Figure::Real(synchrony), Figure::Real(noise)]).collect()
    }

    fn columns(&self, own: &Columns) -> Vec<&'static str> {
        let labels = self.varying(["size", "rule", "synchrony", "noise"]);
        labels.chain(own.names(self.base.average_from.is_some())).collect()
    }

    /// The names of a case's labels, and then of a [`Run`]'s figures.
    pub fn run_columns(&self) -> Vec<&'static str> {
        self.columns(&Run::COLUMNS)
    }

    /// The names of a case's labels, and then of a [`DensityRow`]'s figures.
    pub fn row_columns(&self) -> Vec<&'static str> {
        self.columns(&DensityRow::COLUMNS)
    }

    /// The names of a case's labels, and then of a [`SeriesRow`]'s figures.
    pub fn series_columns(&self) -> Vec<&'static str> {
        self.columns(&SeriesRow::COLUMNS)
    }
}

fn checked(values: Vec<f64>, name: &str, check: impl Fn(f64) -> Result<Chance>) -> Result<Vec<f64>> {
    values.iter().try_for_each(|&value| check(value).map(drop))?;
    if values.is_empty() {
        return Err(Error::argument(format!("a sweep needs at least one {name}")));
    }
    Ok(values)
}
