//! Checking another program's output.

use std::path::PathBuf;

use lifework::Checker;
use pyo3::prelude::*;

use crate::calls::{OrRaise, watched};
use crate::hints::worded;
use crate::numbers::Whole;
use crate::options::{self, Keywords};
use crate::world::World;

#[derive(FromPyObject)]
pub enum Output<'py> {
    Content(Bound<'py, pyo3::types::PyBytes>),
    File(PathBuf),
}

/// The verdict, the first wrong and the last right generation, the cause, the summary and the details.
type Diagnosis = (String, Option<Whole>, Option<Whole>, Option<String>, String, String);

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
    Ok((
        found.verdict().to_string(),
        found.first_wrong().cloned().map(Whole),
        found.right_up_to().cloned().map(Whole),
        found.cause().map(|cause| cause.to_string()),
        worded(found.summary(), found.hints()),
        found.details().into(),
    ))
}
