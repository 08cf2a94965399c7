//! A world.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use lifework::{Format, Integer, OutputFile, Rect};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::analysis::identity_fields;
use crate::calls::{OrRaise, detached, watched};
use crate::numbers::{Count, Whole};
use crate::options::{self, Keywords, Region};

/// The longest that Ctrl-C waits for an advance.
const SLICE: Duration = Duration::from_millis(100);

#[pyclass(module = "lifework._native")]
pub struct World(pub lifework::World);

#[pymethods]
impl World {
    #[staticmethod]
    fn find(py: Python, name: PathBuf, world: Keywords, means: Keywords) -> PyResult<Self> {
        let loader = options::loader(&world, &means)?;
        detached(py, || loader.find(name)).map(Self)
    }

    #[staticmethod]
    fn read(py: Python, data: &[u8], world: Keywords, means: Keywords) -> PyResult<Self> {
        let loader = options::loader(&world, &means)?;
        detached(py, || loader.parse(data)).map(Self)
    }

    #[staticmethod]
    fn random(
        py: Python,
        size: [Count; 2],
        density: f64,
        seed: Count,
        world: Keywords,
        means: Keywords,
    ) -> PyResult<Self> {
        let loader = options::loader(&world, &means)?;
        detached(py, || loader.random(size[0].0, size[1].0, density, seed.0)).map(Self)
    }

    #[staticmethod]
    fn from_bit_rows(
        py: Python,
        size: [usize; 2],
        rows: &[u8],
        world: Keywords,
        means: Keywords,
    ) -> PyResult<Self> {
        let loader = options::loader(&world, &means)?;
        detached(py, || loader.bit_rows(size[0], size[1], rows)).map(Self)
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        detached(py, || self.0.try_clone()).map(Self)
    }

    fn advance(&mut self, py: Python, generations: Whole) -> PyResult<()> {
        let mut remaining = generations.0;
        loop {
            remaining = detached(py, || self.0.advance_for(remaining, SLICE))?;
            if remaining == 0 {
                return Ok(());
            }
            py.check_signals()?;
        }
    }

    fn populations(&mut self, py: Python, generations: Whole, every: Whole) -> PyResult<Vec<Whole>> {
        let series = watched(py, |goes_on| self.0.populations_with(generations.0, every.0, |_| goes_on()))?;
        Ok(series.into_iter().map(Whole).collect())
    }

    fn identify<'py>(&self, py: Python<'py>, limit: Option<Whole>) -> PyResult<Bound<'py, PyDict>> {
        let limit = limit.map(crate::analysis::limit).transpose()?;
        identity_fields(py, &watched(py, |goes_on| self.0.identify_with(limit, |_| goes_on()))?)
    }

    fn generation(&self) -> Whole {
        Whole(self.0.generation().clone())
    }

    fn population(&self, py: Python) -> Whole {
        Whole(py.detach(|| self.0.population()))
    }

    fn bounds(&self) -> Option<Region> {
        self.0.bounds().as_ref().map(region)
    }

    fn frame(&self) -> Option<Region> {
        self.0.frame().as_ref().map(region)
    }

    /// The width, height, edges and suffix.
    fn grid(&self) -> (Option<u64>, Option<u64>, String, String) {
        let grid = self.0.grid();
        (grid.width(), grid.height(), grid.edges().to_string(), grid.to_string())
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn set_rule(&mut self, rule: &str) -> PyResult<()> {
        rule.parse().and_then(|rule| self.0.set_rule(rule)).or_raise()
    }

    fn has_live_background(&self) -> bool {
        self.0.has_live_background()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn get(&self, x: Whole, y: Whole) -> bool {
        self.0.get(x.0, y.0)
    }

    fn set(&mut self, x: Whole, y: Whole, is_alive: bool) -> PyResult<()> {
        if is_alive { self.0.set(x.0, y.0) } else { self.0.clear(x.0, y.0) }.or_raise()
    }

    fn bit_rows(&self, py: Python, region: Region) -> PyResult<Vec<u8>> {
        let region = options::rect(region);
        detached(py, || self.0.bit_rows(&region))
    }

    fn write(&self, py: Python, format: &str) -> PyResult<Vec<u8>> {
        detached(py, || self.0.to_bytes(format.parse()?))
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let format: Option<Format> = format.map(str::parse).transpose().or_raise()?;
        detached(py, || match format {
            Some(format) => whole_file(path, |file| self.0.write(format, file)),
            None => self.0.save(path),
        })
    }

    fn png(&self, py: Python, look: Keywords) -> PyResult<Vec<u8>> {
        let (picture, mut png) = (options::picture(&look)?, Vec::new());
        detached(py, || picture.png(&self.0, &mut png)).map(|()| png)
    }

    fn save_png(&self, py: Python, path: PathBuf, look: Keywords) -> PyResult<()> {
        let picture = options::picture(&look)?;
        detached(py, || whole_file(path, |file| picture.png(&self.0, file)))
    }

    fn save_gif(&self, py: Python, path: PathBuf, look: Keywords, timing: Keywords) -> PyResult<()> {
        let (picture, animation) = (options::picture(&look)?, options::animation(&timing)?);
        watched(py, |goes_on| {
            whole_file(path, |file| picture.gif_with(&self.0, &animation, file, |_| goes_on()))
        })
    }
}

fn region(rect: &Rect) -> Region {
    [rect.x(), rect.y(), rect.width(), rect.height()].map(Integer::clone).map(Whole).into()
}

fn whole_file(
    path: PathBuf,
    write: impl FnOnce(&mut dyn Write) -> lifework::Result<()>,
) -> lifework::Result<()> {
    let mut file = OutputFile::create(path)?;
    write(&mut file)?;
    file.commit()
}
