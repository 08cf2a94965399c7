//! Sweeps, parts of which travel between processes as the library's JSON.

use std::path::PathBuf;

use lifework::{DensityRow, Ensemble, Figure, Job, Run, SeriesRow, Survey, Sweep};
use pyo3::prelude::*;

use crate::calls::{OrRaise, detached, watched};
use crate::numbers::{Count, Whole, limit};
use crate::options::{self, Keywords};

#[derive(IntoPyObject)]
pub enum Cell {
    Count(u64),
    Real(f64),
    Text(String),
}

type Row = Vec<Option<Cell>>;

fn row(figures: Vec<Figure>) -> Row {
    let cell = |figure| match figure {
        Figure::Count(count) => Some(Cell::Count(count)),
        Figure::Real(real) => Some(Cell::Real(real)),
        Figure::Text(text) => Some(Cell::Text(text)),
        _ => None,
    };
    figures.into_iter().map(cell).collect()
}

#[derive(FromPyObject)]
struct Part<'py> {
    sizes: Vec<[Count; 2]>,
    rules: Vec<Bound<'py, PyAny>>,
    world: Keywords<'py>,
    settings: Keywords<'py>,
    densities: Vec<f64>,
    synchronies: Vec<f64>,
    noises: Vec<f64>,
    cases: Option<[u64; 2]>,
    first_run: Count,
    runs: Count,
    seed: Count,
    generations: Option<Whole>,
    follows: Option<bool>,
    average_from: Option<Count>,
    has_series: bool,
    every: Option<Count>,
    checkpoint: Option<PathBuf>,
}

fn survey(part: &Bound<PyAny>) -> PyResult<Survey> {
    // What is wrong with a field says more than that it could not be read.
    let part: Part = part.extract().map_err(|error: PyErr| error.cause(part.py()).unwrap_or(error))?;
    let sizes = Vec::from_iter(part.sizes.iter().map(|[width, height]| (width.0, height.0)));
    let rules = part.rules.iter().map(options::path_or_text).collect::<PyResult<Vec<_>>>()?;
    let loader = options::loader(&part.world, &part.settings)?;
    let limit = part.generations.map(limit).transpose()?;
    let shared = |sweep: Sweep| {
        let sweep = limit.into_iter().fold(sweep.first_run(part.first_run.0), Sweep::limit);
        let sweep = part.follows.into_iter().fold(sweep, Sweep::follow_unsettled);
        let sweep = part.average_from.into_iter().fold(sweep, |sweep, first| sweep.average_from(first.0));
        if part.has_series { sweep.series(part.every.map(|every| every.0)) } else { sweep }
    };
    let survey = Survey::new(&loader, &sizes, &rules, part.densities, part.runs.0, part.seed.0)
        .and_then(|survey| survey.synchronies(part.synchronies)?.noises(part.noises))
        .or_raise()?
        .with(shared);
    let survey = part.cases.into_iter().fold(survey, |survey, [first, end]| survey.only(first..end));
    Ok(part.checkpoint.into_iter().fold(survey, |survey, path| survey.checkpoint(path, None)))
}

/// Refuses what cannot be done, or gives the number of cases, and the columns of runs, densities and a series.
#[pyfunction]
pub fn sweep_outline(part: Bound<PyAny>) -> PyResult<(u64, [Vec<&'static str>; 3])> {
    let survey = survey(&part)?;
    survey.total_runs().or_raise()?;
    Ok((survey.cases().end, [survey.run_columns(), survey.row_columns(), survey.series_columns()]))
}

/// Each case's labels and ensemble, and the runs if they are wanted.
#[pyfunction]
#[expect(clippy::type_complexity, reason = "Python names it")]
pub fn sweep(py: Python, part: Bound<PyAny>, keeps_runs: bool) -> PyResult<(Vec<(Row, String)>, Vec<Row>)> {
    let (survey, mut runs) = (survey(&part)?, Vec::new());
    let mut ensembles = Vec::new();
    watched(py, |signals| {
        let mut keep = |case: u64, run: &Run| {
            runs.push(row([survey.labels(case), run.figures()].concat()));
            Ok(())
        };
        let each = if keeps_runs { Some(&mut keep as _) } else { None };
        Job::default().sweep(&survey, &mut ensembles, each, |event| signals.hear(event, 4))
    })?;
    let cases =
        survey.cases().zip(ensembles).map(|(case, ensemble)| (row(survey.labels(case)), ensemble.to_json()));
    Ok((cases.collect(), runs))
}

/// The rows and the series of the parts of one case, given in order.
#[pyfunction]
pub fn ensemble_rows(py: Python, first: &str, others: Vec<String>) -> PyResult<(Vec<Row>, Vec<Row>)> {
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
pub fn saved_sweep_seed(path: PathBuf) -> PyResult<Option<u64>> {
    Survey::saved_seed(path).or_raise()
}
