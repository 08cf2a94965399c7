//! Checking another program, its output, or a step function.

use std::path::PathBuf;
use std::time::Duration;

use lifework::{Checker, ProgramChecker};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::{OrRaise, watched};
use crate::hints::worded;
use crate::numbers::{Count, Whole};
use crate::options::{self, Keywords};
use crate::world::World;

#[derive(FromPyObject)]
pub enum Output<'py> {
    Content(Bound<'py, pyo3::types::PyBytes>),
    File(PathBuf),
}

/// The verdict, the first wrong and the last right generation, the causes, the summary and the details.
type Diagnosis = (String, Option<Whole>, Option<Whole>, Vec<String>, String, String);

/// Without a `start`, the `grid` gives the first picture its rule and edges.
#[pyfunction]
pub fn check(
    py: Python,
    output: Output,
    start: Option<PyRef<World>>,
    generations: Option<Whole>,
    is_strict: bool,
    grid: Keywords,
    settings: Keywords,
) -> PyResult<Diagnosis> {
    let checker = match start {
        Some(start) => Checker::new(&start.0),
        None => Checker::from_first_picture(options::loader(&grid, &settings)?),
    };
    let checker = checker.or_raise()?.strict(is_strict);
    let checker = generations.into_iter().fold(checker, |checker, last| checker.generations(last.0));
    let (content, file) = match &output {
        Output::Content(bytes) => (bytes.as_bytes(), None),
        Output::File(path) => (&[][..], Some(path)),
    };
    let found = watched(py, |signals| {
        let checker = checker.watched_by(move || signals.go_on());
        file.map_or_else(|| checker.parse(content), |path| checker.open(path))
    })?;
    Ok(plain(&found))
}

/// How programs are called and judged.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Running {
    exercise: String,
    command: Option<String>,
    input: String,
    timeout: f64,
    generations: Option<Count>,
    strict: bool,
    unconfined: bool,
}

#[pyfunction]
pub fn check_programs(
    py: Python,
    programs: Vec<PathBuf>,
    running: Running,
    grid: Keywords,
    settings: Keywords,
) -> PyResult<Vec<Diagnosis>> {
    let Running { exercise, command, input, timeout, generations, strict, unconfined } = running;
    let timeout = Duration::try_from_secs_f64(timeout)
        .map_err(|_| PyValueError::new_err("the timeout is a number of seconds"))?;
    let checker =
        ProgramChecker::new(exercise.parse().or_raise()?).loader(options::loader(&grid, &settings)?);
    let checker = checker.input(input).timeout(timeout).strict(strict).unconfined(unconfined);
    let checker = command.into_iter().fold(checker, ProgramChecker::command);
    let checker = generations.into_iter().fold(checker, |checker, last| checker.generations(last.0));
    Ok(watched(py, |signals| checker.check_each(&programs, |_| signals.go_on()))?.iter().map(plain).collect())
}

/// `step` takes rows of cells, and returns rows of cells or the message of a failure. What it raises ends the check.
#[pyfunction]
pub fn check_step(step: Bound<PyAny>, grid: Keywords, settings: Keywords) -> PyResult<Diagnosis> {
    let mut raised = None;
    let found = lifework::check_step(&options::loader(&grid, &settings)?, |cells| {
        let answer = raised.take().map_or_else(|| step.call1((cells,)), Err);
        let answer =
            answer.and_then(|answer| answer.extract().map(Err).or_else(|_: PyErr| answer.extract().map(Ok)));
        answer.unwrap_or_else(|error| Err(raised.insert(error).to_string()))
    });
    raised.map_or_else(|| Ok(plain(&found.or_raise()?)), Err)
}

fn plain(found: &lifework::Diagnosis) -> Diagnosis {
    (
        found.verdict().to_string(),
        found.first_wrong().cloned().map(Whole),
        found.right_up_to().cloned().map(Whole),
        found.causes().iter().map(ToString::to_string).collect(),
        worded(found.summary(), found.hints()),
        found.details().into(),
    )
}
