//! Identities, sweeps and censuses. Parts of the last two travel between processes as the library's JSON.

use lifework::{Census, Ensemble, Estimate, Identity, Rule, Run, Soup, Sweep};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::{OrRaise, detached, watched};
use crate::numbers::{Count, Whole};
use crate::options::{self, Keywords};
use crate::world::World;

/// A mean and its standard error.
type Figures = (Option<f64>, Option<f64>);
type RunRow = (f64, u64, u64, Option<u64>, Option<u64>, u64);
type DensityRow = (f64, u64, u64, Figures, Figures);
type SeriesRow = (f64, u64, Figures);

/// A number of generations to look through. One past 2^64 is as good as no limit.
pub fn limit(Whole(generations): Whole) -> PyResult<u64> {
    if generations < 0 {
        return Err(PyValueError::new_err(format!(
            "the limit cannot be {generations}; Life only runs forwards"
        )));
    }
    Ok(generations.to_u64().unwrap_or(u64::MAX))
}

pub fn identity_fields<'py>(py: Python<'py>, identity: &Identity) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("fate", identity.fate().to_string())?;
    fields.set_item("lifespan", identity.lifespan())?;
    fields.set_item("period", identity.period())?;
    fields.set_item("population", identity.population())?;
    fields.set_item("displacement", identity.displacement())?;
    fields.set_item("speed", identity.speed())?;
    fields.set_item("apgcode", identity.apgcode())?;
    fields.set_item("growth", identity.growth())?;
    fields.set_item("generations", identity.generations())?;
    let kinds =
        identity.objects().map(|kinds| kinds.iter().map(|kind| (kind.apgcode(), kind.name(), kind.count())));
    fields.set_item("objects", kinds.map(Vec::from_iter))?;
    Ok(fields)
}

#[derive(FromPyObject)]
pub struct SweepPart<'py> {
    size: [Count; 2],
    world: Keywords<'py>,
    means: Keywords<'py>,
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
pub fn sweep(py: Python, part: Bound<PyAny>, only_checks: bool) -> PyResult<(String, Vec<RunRow>)> {
    // What is wrong with a field says more than that it could not be read.
    let part: SweepPart = part.extract().map_err(|error: PyErr| error.cause(py).unwrap_or(error))?;
    let [Count(width), Count(height)] = part.size;
    // With the size given, a suffix that contradicts it is refused.
    let model = options::loader(&part.world, &part.means)?
        .size(width, height)
        .random(width, height, 0.0, 0)
        .or_raise()?;
    let mut sweep = (Sweep::new(model.grid().clone(), part.densities, part.runs.0, part.seed.0)
        .or_raise()?)
    .rule(model.rule().clone())
    .first_run(part.first_run.0)
    .limit(limit(part.generations)?)
    .settings(options::settings(&part.means)?);
    if part.has_series {
        sweep = sweep.series(part.every.map(|every| every.0));
    }
    let (mut runs, keeps_runs) = (Vec::new(), part.keeps_runs);
    if only_checks {
        return Ok((String::new(), runs));
    }
    let keep = |run: &Run| {
        let row = (run.density(), run.number(), run.seed(), run.lifespan(), run.period(), run.population());
        runs.extend(keeps_runs.then_some(row));
        Ok(())
    };
    let ensemble = watched(py, |signals| sweep.run_with(keep, |_| signals.go_on()))?;
    Ok((ensemble.to_json(), runs))
}

/// The rows and the series of the parts of a sweep, given in order.
#[pyfunction]
pub fn ensemble_rows(
    py: Python,
    first: &str,
    others: Vec<String>,
) -> PyResult<(Vec<DensityRow>, Vec<SeriesRow>)> {
    let whole = detached(py, || {
        let mut whole = Ensemble::from_json(first)?;
        others.iter().try_for_each(|part| whole.merge(&Ensemble::from_json(part)?)).map(|()| whole)
    })?;
    let figures =
        |estimate: Option<Estimate>| (estimate.map(|e| e.mean()), estimate.and_then(|e| e.standard_error()));
    let rows = whole.rows().into_iter().map(|row| {
        (
            row.density(),
            row.runs(),
            row.settled(),
            figures(row.lifespan()),
            figures(Some(row.final_density())),
        )
    });
    let series = whole
        .series()
        .into_iter()
        .map(|row| (row.density(), row.generation(), figures(Some(row.live_fraction()))));
    Ok((rows.collect(), series.collect()))
}

#[pyfunction]
pub fn census(py: Python, rule: &str, seed: &str, numbers: [Count; 2], means: Keywords) -> PyResult<String> {
    let (mut census, settings) = (rule.parse().and_then(Census::new).or_raise()?, options::settings(&means)?);
    watched(py, |signals| {
        census.search_with(seed, numbers[0].0..numbers[1].0, &settings, |_| signals.go_on())
    })?;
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
pub fn soup(seed: &str, number: Count, rule: &str) -> PyResult<World> {
    Ok(World(Soup::new(seed, number.0).world(rule.parse::<Rule>().or_raise()?)))
}
