//! Python's integers, and NumPy's, as the library's.

use lifework::Integer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::OrRaise;

/// An integer of any size. Long ones pass through `Decimal`, since `str` and `int` refuse them.
pub struct Whole(pub Integer);

/// A size, a seed or a count. One that is out of range is a `ValueError`, like any other bad value.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = object.extract::<i64>() {
            return Ok(Self(small.into()));
        }
        let py = object.py();
        let Ok(whole) = py.import("operator")?.call_method1("index", (object,)) else {
            let advice = "write one like 1000 or 10**30";
            return Err(PyValueError::new_err(format!("{} is not an integer; {advice}", object.repr()?)));
        };
        py.import("decimal")?.call_method1("Decimal", (whole,))?.to_string().parse().map(Self).or_raise()
    }
}

impl<'py> IntoPyObject<'py> for Whole {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0.to_i64() {
            Some(small) => Ok(small.into_pyobject(py)?.into_any()),
            None => {
                py.import("decimal")?.call_method1("Decimal", (self.0.to_string(),))?.call_method0("__int__")
            }
        }
    }
}

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Whole(whole) = object.extract()?;
        let refusal =
            || PyValueError::new_err(format!("{whole} is out of range; give one from 0 to 2**64 - 1"));
        whole.to_u64().map(Self).ok_or_else(refusal)
    }
}

/// A cell's state.
pub fn state(Count(state): Count) -> PyResult<u8> {
    let message = || format!("a cell cannot have state {state}: no rule has states above 255");
    state.try_into().map_err(|_| PyValueError::new_err(message()))
}

/// A number of generations to look through. One past 2^64 is as good as no limit.
pub fn limit(Whole(generations): Whole) -> PyResult<u64> {
    if generations < 0 {
        let message = format!("the limit cannot be {generations}; Life only runs forwards");
        return Err(PyValueError::new_err(message));
    }
    Ok(generations.to_u64().unwrap_or(u64::MAX))
}
