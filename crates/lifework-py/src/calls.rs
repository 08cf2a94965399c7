//! Calling the library: without the GIL, with an ear for Ctrl-C, and with its errors as Python's.

use std::io;

use lifework::ErrorKind;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for lifework::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
            ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}

/// Runs `work` while other Python threads run too.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> lifework::Result<T> + Send) -> PyResult<T> {
    py.detach(work).or_raise()
}

/// Like [`detached`], for work that asks now and then whether to go on. Signal handlers run when it does.
pub fn watched<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> lifework::Result<T> + Send,
) -> PyResult<T> {
    let mut signal = Ok(());
    let outcome = py.detach(|| {
        work(&mut || {
            // There is no interpreter to ask if it is shutting down around a daemon thread.
            signal = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            signal.is_ok()
        })
    });
    signal.and_then(|()| outcome.or_raise())
}
