//! A search that is under way.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use lifework::{ErrorKind, Loader};
use lifework_search::{Likeness, Search, Template};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::calls::{OrRaise, watched};
use crate::numbers::Count;
use crate::options::{self, Keywords};
use crate::pattern::Pattern;

/// A keyword's value, unless it is `None`.
fn given<'py, T: FromPyObjectOwned<'py>>(keywords: &Keywords<'py>, name: &str) -> PyResult<Option<T>> {
    let value = keywords.get_item(name)?.filter(|value| !value.is_none());
    value.map(|value| value.extract().map_err(Into::into)).transpose()
}

/// The search that the keywords of `lifework.search` ask for. Just one of them says where to look.
fn search(question: &Keywords) -> PyResult<Search> {
    let count = |name| given(question, name).map(|count| count.map(|Count(count)| count).into_iter());
    let text = |name| given::<String>(question, name);
    let mut search = if let Some([Count(width), Count(height)]) = given::<[Count; 2]>(question, "size")? {
        Search::in_box(width, height)
    } else if let Some(child) = given::<Bound<Pattern>>(question, "parent")? {
        Search::parents_of(child.get().0.clone())
    } else if let Some(text) = text("template_text")? {
        Search::of_template(text.parse().or_raise()?)
    } else if let Some(path) = given::<PathBuf>(question, "template_file")? {
        Search::of_template(Template::load(path).or_raise()?)
    } else {
        Search::of_width(count("width")?.next().unwrap_or(0))
    };
    let rule = text("rule")?.map(|name| Loader::default().find_rule(&name)).transpose().or_raise()?;
    let likeness = text("symmetry")?.map(|name| name.parse::<Likeness>()).transpose().or_raise()?;
    search = rule.into_iter().fold(search, Search::rule).symmetry(likeness.unwrap_or_default());
    search = count("period")?.fold(search, Search::period);
    search = count("margin")?.fold(search, Search::margin);
    search = count("generations")?.fold(search, Search::generations);
    search = count("max_population")?.fold(search, Search::max_population);
    search = given::<[i64; 2]>(question, "shift")?
        .into_iter()
        .fold(search, |search, [dx, dy]| search.moving(dx, dy));
    search = if given(question, "smallest")? == Some(true) { search.smallest() } else { search };
    search = if given(question, "all")? == Some(true) { search.all() } else { search };
    let piece = given::<[Count; 2]>(question, "piece")?.into_iter();
    Ok(piece.fold(search, |search, [Count(index), Count(count)]| search.piece(index, count)))
}

#[pyclass(module = "lifework._native", frozen)]
pub struct Searching {
    searching: Mutex<lifework_search::Searching>,
    watch: lifework_search::Watch,
}

impl Searching {
    /// Waiting for another thread's call would hold the interpreter, which that call needs for its signals.
    fn own(&self) -> PyResult<MutexGuard<'_, lifework_search::Searching>> {
        self.searching.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => PyRuntimeError::new_err("the search is running on another thread"),
            TryLockError::Poisoned(_) => PyRuntimeError::new_err("the search has failed"),
        })
    }

    /// Does some work for at most so many seconds. It gives nothing if they run out.
    fn within<T: Send>(
        &self,
        py: Python,
        (checkpoint, seconds): (Option<PathBuf>, Option<f64>),
        work: impl FnOnce(
            &mut lifework_search::Searching,
            &mut lifework::Job,
            &mut dyn FnMut(lifework::Event) -> bool,
        ) -> lifework::Result<T>
        + Send,
    ) -> PyResult<Option<T>> {
        if seconds.is_some_and(f64::is_nan) {
            return Err(PyValueError::new_err("the timeout is not a number"));
        }
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
        let (mut started, searching) = (Instant::now(), &mut *self.own()?);
        let mut job = options::job(checkpoint)?;
        watched(py, |signals| {
            let mut listener = |event: lifework::Event| {
                // Reading a checkpoint must not use the time up, or a task could never add to it.
                let is_start = matches!(event, lifework::Event::Started(_));
                started = if is_start { Instant::now() } else { started };
                signals.hear(event, 3) && (is_start || time.is_none_or(|time| started.elapsed() < time))
            };
            match work(searching, &mut job, &mut listener) {
                Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
                outcome => outcome.map(Some),
            }
        })
    }
}

#[pymethods]
impl Searching {
    #[new]
    fn new(question: Keywords, settings: Keywords) -> PyResult<Self> {
        let searching = search(&question)?.start(&options::settings(&settings)?).or_raise()?;
        Ok(Self { watch: searching.watch(), searching: Mutex::new(searching) })
    }

    /// A list of the next solution, which is empty at the end. There is no list if the time runs out.
    fn next(
        &self,
        py: Python,
        checkpoint: Option<PathBuf>,
        seconds: Option<f64>,
    ) -> PyResult<Option<Vec<Pattern>>> {
        let next = self.within(py, (checkpoint, seconds), |searching, job, listener| {
            searching.next_with(job, listener)
        })?;
        Ok(next.map(|next| next.iter().map(|solution| Pattern(solution.pattern().clone())).collect()))
    }

    /// Works to the end or for so long, and gives every solution so far with bytes by which its copies are known.
    fn run(&self, py: Python, checkpoint: PathBuf, seconds: f64) -> PyResult<Vec<(Vec<u8>, Pattern)>> {
        self.within(py, (Some(checkpoint), Some(seconds)), |searching, job, listener| {
            searching.run(job, listener)
        })?;
        let solutions = self.own()?.solutions();
        Ok(solutions
            .iter()
            .map(|solution| (solution.key().into(), Pattern(solution.pattern().clone())))
            .collect())
    }

    fn outcome(&self) -> PyResult<String> {
        Ok(self.own()?.outcome().to_string())
    }

    /// The best solution so far, or else the best partial result.
    fn partial(&self) -> Option<Pattern> {
        self.watch.latest().map(|best| best.pattern().clone()).or_else(|| self.watch.partial()).map(Pattern)
    }
}
