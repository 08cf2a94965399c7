//! Calling the library: without the GIL, with an ear for Ctrl-C, and with its errors as Python's.

use std::ffi::CString;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use lifework::{Error, ErrorKind, Event};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::hints::worded;

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for lifework::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Io(kind) => {
                Python::attach(|py| os_error(py, &error, kind).unwrap_or_else(|failure| failure))
            }
            ErrorKind::OutOfMemory => PyMemoryError::new_err(worded(&error, error.hints())),
            _ => PyValueError::new_err(worded(&error, error.hints())),
        })
    }
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
fn os_error(py: Python, error: &Error, kind: io::ErrorKind) -> PyResult<PyErr> {
    let name = match kind {
        io::ErrorKind::NotFound => "ENOENT",
        io::ErrorKind::PermissionDenied => "EACCES",
        io::ErrorKind::IsADirectory => "EISDIR",
        io::ErrorKind::NotADirectory => "ENOTDIR",
        io::ErrorKind::StorageFull => "ENOSPC",
        io::ErrorKind::BrokenPipe => "EPIPE",
        io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => "EINVAL",
        _ => "EIO",
    };
    // Windows has numbers of its own, which are not those of `errno`.
    let number = error.raw_os_error().filter(|_| cfg!(unix));
    let number: i32 = number.map_or_else(|| py.import("errno")?.getattr(name)?.extract(), Ok)?;
    Ok(PyOSError::new_err((number, worded(error, error.hints()))))
}

/// Runs `work` while other Python threads run too.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> lifework::Result<T> + Send) -> PyResult<T> {
    py.detach(work).or_raise()
}

/// Like [`detached`], for work that asks now and then whether to go on. Signal handlers run when it does.
pub fn watched<T: Send>(py: Python, work: impl FnOnce(Signals) -> lifework::Result<T> + Send) -> PyResult<T> {
    let signals = Signals::default();
    let outcome = py.detach(|| work(signals.clone()));
    let raised = signals.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    raised.map_or_else(|| outcome.or_raise(), Err)
}

/// The exception that a signal handler has raised during a call, if one has.
#[derive(Clone, Default)]
pub struct Signals(Arc<Mutex<Option<PyErr>>>);

impl Signals {
    /// Runs any handlers that are due, and tells whether the work should go on.
    pub fn go_on(&self) -> bool {
        self.call(|py| py.check_signals())
    }

    /// Runs some Python, whose exception stops the work, and tells whether the work should go on.
    fn call(&self, python: impl FnOnce(Python) -> PyResult<()>) -> bool {
        let mut raised = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // There is no interpreter to ask if it is shutting down around a daemon thread.
        *raised = raised.take().or_else(|| Python::try_attach(python)?.err());
        raised.is_none()
    }

    /// Answers a job. A warning names the line of the caller that is this many Python frames up.
    pub fn hear(&self, event: Event, frames: i32) -> bool {
        let Event::Warning(warning) = event else { return self.go_on() };
        let message = worded(&warning, warning.hints());
        self.call(|py| PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, frames))
    }
}
