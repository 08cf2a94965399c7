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

/// The keywords of `lifework.search`. Just one of the first five is given.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Question<'py> {
    size: Option<[Count; 2]>,
    width: Option<Count>,
    parent: Option<Bound<'py, Pattern>>,
    template_text: Option<String>,
    template_file: Option<PathBuf>,
    rule: Option<String>,
    period: Option<Count>,
    shift: Option<[i64; 2]>,
    symmetry: String,
    margin: Option<Count>,
    generations: Option<Count>,
    max_population: Option<Count>,
    smallest: bool,
    all: bool,
    piece: [Count; 2],
}

impl Question<'_> {
    fn search(&self) -> lifework::Result<Search> {
        let mut search = match self {
            Self { size: Some([width, height]), .. } => Search::in_box(width.0, height.0),
            Self { parent: Some(child), .. } => Search::parents_of(child.get().0.clone()),
            Self { template_text: Some(text), .. } => Search::of_template(text.parse()?),
            Self { template_file: Some(path), .. } => Search::of_template(Template::load(path)?),
            Self { width, .. } => Search::of_width(width.map_or(0, |width| width.0)),
        };
        let rule = self.rule.as_deref().map(|name| Loader::default().find_rule(name)).transpose()?;
        search = rule.into_iter().fold(search, Search::rule).symmetry(self.symmetry.parse::<Likeness>()?);
        let count = |count: Option<Count>| count.map(|count| count.0).into_iter();
        search = count(self.period).fold(search, Search::period);
        search = count(self.margin).fold(search, Search::margin);
        search = count(self.generations).fold(search, Search::generations);
        search = count(self.max_population).fold(search, Search::max_population);
        search = self.shift.into_iter().fold(search, |search, [dx, dy]| search.moving(dx, dy));
        search = if self.smallest { search.smallest() } else { search };
        Ok(if self.all { search.all() } else { search }.piece(self.piece[0].0, self.piece[1].0))
    }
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
    fn new(question: Question, settings: Keywords) -> PyResult<Self> {
        let searching = question.search().or_raise()?.start(&options::settings(&settings)?).or_raise()?;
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
