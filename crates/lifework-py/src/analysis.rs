//! Sweeps and censuses, parts of which travel between processes as the library's JSON.

use std::time::Duration;

use lifework::{Census, DensityRow, Ensemble, Figure, Rule, Run, SeriesRow, Soup, Sweep};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::{OrRaise, detached, watched};
use crate::numbers::{Count, Whole, limit};
use crate::options::{self, Keywords};
use crate::pattern::Pattern;
use crate::world::World;

#[derive(IntoPyObject)]
pub enum Number {
    Count(u64),
    Real(f64),
}

type Rows = Vec<Vec<Option<Number>>>;

fn row(figures: Vec<Figure>) -> Vec<Option<Number>> {
    let number = |figure| match figure {
        Figure::Count(count) => Some(Number::Count(count)),
        Figure::Real(real) => Some(Number::Real(real)),
        _ => None,
    };
    figures.into_iter().map(number).collect()
}

/// The names in the rows of runs, of densities and of a series.
#[pyfunction]
pub fn columns() -> [&'static [&'static str]; 3] {
    [Run::COLUMNS, DensityRow::COLUMNS, SeriesRow::COLUMNS]
}

#[derive(FromPyObject)]
pub struct SweepPart<'py> {
    size: [Count; 2],
    world: Keywords<'py>,
    settings: Keywords<'py>,
    densities: Vec<f64>,
    first_run: Count,
    runs: Count,
    seed: Count,
    generations: Whole,
    keeps_runs: bool,
    has_series: bool,
    every: Option<Count>,
}

/// The ensemble, and the runs if they are wanted. With `only_checks`, neither.
#[pyfunction]
pub fn sweep(py: Python, part: Bound<PyAny>, only_checks: bool) -> PyResult<(String, Rows)> {
    // What is wrong with a field says more than that it could not be read.
    let part: SweepPart = part.extract().map_err(|error: PyErr| error.cause(py).unwrap_or(error))?;
    let [Count(width), Count(height)] = part.size;
    // With the size given, a suffix that contradicts it is refused.
    let model = options::loader(&part.world, &part.settings)?
        .size(width, height)
        .random(width, height, 0.0, 0)
        .or_raise()?;
    let mut sweep = (Sweep::new(model.grid().clone(), part.densities, part.runs.0, part.seed.0)
        .or_raise()?)
    .rule(model.rule().clone())
    .first_run(part.first_run.0)
    .limit(limit(part.generations)?)
    .settings(options::settings(&part.settings)?);
    if part.has_series {
        sweep = sweep.series(part.every.map(|every| every.0));
    }
    let (mut runs, keeps_runs) = (Vec::new(), part.keeps_runs);
    if only_checks {
        return Ok((String::new(), runs));
    }
    let keep = |run: &Run| {
        runs.extend(keeps_runs.then(|| row(run.figures())));
        Ok(())
    };
    let ensemble = watched(py, |signals| sweep.run_with(keep, |_| signals.go_on()))?;
    Ok((ensemble.to_json(), runs))
}

/// The rows and the series of the parts of a sweep, given in order.
#[pyfunction]
pub fn ensemble_rows(py: Python, first: &str, others: Vec<String>) -> PyResult<(Rows, Rows)> {
    let whole = detached(py, || {
        let mut whole = Ensemble::from_json(first)?;
        others.iter().try_for_each(|part| whole.merge(&Ensemble::from_json(part)?)).map(|()| whole)
    })?;
    Ok((
        whole.rows().iter().map(DensityRow::figures).map(row).collect(),
        whole.series().iter().map(SeriesRow::figures).map(row).collect(),
    ))
}

#[pyfunction]
pub fn census(
    py: Python,
    rule: &str,
    symmetry: &str,
    seed: &str,
    numbers: [Count; 2],
    settings: Keywords,
) -> PyResult<String> {
    let (mut census, settings) = (
        Census::with_symmetry(rule.parse().or_raise()?, symmetry.parse().or_raise()?).or_raise()?,
        options::settings(&settings)?,
    );
    watched(py, |signals| {
        census.search_with(seed, numbers[0].0..numbers[1].0, &settings, |_| signals.go_on())
    })?;
    Ok(census.to_json())
}

/// Without a `rule`, the patterns have to agree on one.
#[pyfunction]
pub fn census_of_patterns(
    py: Python,
    rule: Option<&str>,
    patterns: Vec<PyRef<Pattern>>,
    settings: Keywords,
) -> PyResult<String> {
    let (patterns, settings) =
        (Vec::from_iter(patterns.iter().map(|pattern| pattern.0.clone())), options::settings(&settings)?);
    let rule = match (rule, patterns.first().map(lifework::Pattern::rule)) {
        (_, None) => return Err(PyValueError::new_err("a census needs at least one pattern")),
        (Some(rule), _) => rule.parse().or_raise()?,
        (None, Some(first)) if patterns.iter().all(|pattern| pattern.rule() == first) => first.clone(),
        _ => {
            return Err(PyValueError::new_err(
                "the patterns have different rules; give rule= to run all under one",
            ));
        }
    };
    let mut census = Census::of_patterns(rule).or_raise()?;
    watched(py, |signals| census.search_patterns(&patterns, &settings, Duration::MAX, |_| signals.go_on()))?;
    Ok(census.to_json())
}

/// The JSON of the sum, and the common names of its objects.
#[pyfunction]
pub fn merge_censuses(
    py: Python,
    first: &str,
    others: Vec<String>,
) -> PyResult<(String, Vec<Option<&'static str>>)> {
    detached(py, || {
        let mut whole = Census::from_json(first)?;
        others.iter().try_for_each(|part| whole.merge(&Census::from_json(part)?))?;
        Ok((whole.to_json(), whole.objects().iter().map(|kind| kind.name()).collect()))
    })
}

#[pyfunction]
pub fn soup(seed: &str, number: Count, rule: &str, symmetry: &str) -> PyResult<World> {
    Ok(World(
        Soup::new(seed, number.0)
            .with_symmetry(symmetry.parse().or_raise()?)
            .world(rule.parse::<Rule>().or_raise()?),
    ))
}
