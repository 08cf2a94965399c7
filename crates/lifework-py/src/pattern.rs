//! A pattern.

use std::hash::{DefaultHasher, Hash, Hasher};

use lifework::Needle;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::{OrRaise, detached, watched};
use crate::numbers::{self, Count, Whole};
use crate::options::{self, Keywords, Region, region};

#[pyclass(module = "lifework._native", frozen)]
pub struct Pattern(pub lifework::Pattern);

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn from_states(cells: Vec<(Whole, Whole, Count)>) -> PyResult<Self> {
        let cell = |(x, y, state): (Whole, Whole, Count)| Ok((x.0, y.0, numbers::state(state)?));
        let cells = cells.into_iter().map(cell).collect::<PyResult<Vec<_>>>()?;
        lifework::Pattern::from_states(cells).or_raise().map(Self)
    }

    fn with_rule(&self, rule: Bound<PyAny>, search: Keywords) -> PyResult<Self> {
        let (rule, settings) = (options::path_or_text(&rule)?, PyDict::new(search.py()));
        // The name of the pattern's own rule stands for that rule, wherever that came from.
        let rule = match rule == self.rule() {
            true => self.0.rule().clone(),
            false => options::loader(&search, &settings)?.find_rule(&rule).or_raise()?,
        };
        self.0.with_rule(rule).or_raise().map(Self)
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn population(&self) -> Whole {
        Whole(self.0.population())
    }

    fn bounds(&self) -> Option<Region> {
        self.0.bounds().as_ref().map(region)
    }

    fn state(&self, x: Whole, y: Whole) -> u8 {
        self.0.state(x.0, y.0)
    }

    fn states(&self, py: Python) -> PyResult<Vec<(Whole, Whole, u8)>> {
        let cells = detached(py, || self.0.states())?;
        Ok(cells.into_iter().map(|(x, y, state)| (Whole(x), Whole(y), state)).collect())
    }

    fn coords(&self, py: Python) -> PyResult<Vec<(Whole, Whole)>> {
        Ok(detached(py, || self.0.coords())?.into_iter().map(|(x, y)| (Whole(x), Whole(y))).collect())
    }

    fn shift(&self, dx: Whole, dy: Whole) -> Self {
        Self(self.0.shift(dx.0, dy.0))
    }

    fn at(&self, x: Whole, y: Whole) -> Self {
        Self(self.0.at(x.0, y.0))
    }

    fn transform(&self, py: Python, name: &str) -> PyResult<Self> {
        detached(py, || self.0.transform(name.parse()?)).map(Self)
    }

    fn crop(&self, py: Python, region: Region) -> PyResult<Self> {
        detached(py, || self.0.crop(&options::rect(region))).map(Self)
    }

    fn union(&self, py: Python, other: &Self) -> PyResult<Self> {
        detached(py, || self.0.union(&other.0)).map(Self)
    }

    fn intersection(&self, py: Python, other: &Self) -> PyResult<Self> {
        detached(py, || self.0.intersection(&other.0)).map(Self)
    }

    fn difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        detached(py, || self.0.difference(&other.0)).map(Self)
    }

    fn symmetric_difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        detached(py, || self.0.symmetric_difference(&other.0)).map(Self)
    }

    fn equals(&self, py: Python, other: &Self) -> bool {
        py.detach(|| self.0 == other.0)
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        hasher.finish()
    }

    fn advanced(&self, py: Python, generations: Whole) -> PyResult<Self> {
        watched(py, |signals| self.0.advanced_with(generations.0, || signals.go_on())).map(Self)
    }

    fn components(&self, py: Python, reach: Count) -> PyResult<Vec<Self>> {
        Ok(detached(py, || self.0.components(reach.0))?.into_iter().map(Self).collect())
    }

    fn find(
        &self,
        py: Python,
        needle: &Self,
        any_orientation: bool,
        any_phase: bool,
    ) -> PyResult<Vec<(Whole, Whole, String, u64)>> {
        let needle = Needle::new(needle.0.clone()).any_orientation(any_orientation).any_phase(any_phase);
        let matches = watched(py, |signals| self.0.find_with(&needle, || signals.go_on()))?;
        Ok(matches
            .into_iter()
            .map(|found| (Whole(found.x), Whole(found.y), found.transform.to_string(), found.phase))
            .collect())
    }

    fn replace(
        &self,
        py: Python,
        needle: &Self,
        other: &Self,
        any_orientation: bool,
        any_phase: bool,
    ) -> PyResult<Self> {
        let needle = Needle::new(needle.0.clone()).any_orientation(any_orientation).any_phase(any_phase);
        watched(py, |signals| self.0.replace_with(&needle, &other.0, || signals.go_on())).map(Self)
    }
}
