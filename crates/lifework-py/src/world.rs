//! A world.

use std::io::Write;
use std::path::PathBuf;

use lifework::{Chance, Format, Job, OutputFile, Result, Warning, Watched};
use pyo3::prelude::*;

use crate::calls::{OrRaise, detached, watched};
use crate::hints::worded;
use crate::numbers::{self, Count, Whole, limit};
use crate::options::{self, Keywords, Region, region};
use crate::pattern::Pattern;

#[pyclass(module = "lifework._native")]
pub struct World(pub lifework::World);

#[pymethods]
impl World {
    #[staticmethod]
    fn find(py: Python, name: PathBuf, world: Keywords, settings: Keywords) -> PyResult<Self> {
        let loader = options::loader(&world, &settings)?;
        watched(py, |signals| loader.watched_by(move || signals.go_on()).find(name)).map(Self)
    }

    #[staticmethod]
    fn read(py: Python, data: &[u8], world: Keywords, settings: Keywords) -> PyResult<Self> {
        let loader = options::loader(&world, &settings)?;
        watched(py, |signals| loader.watched_by(move || signals.go_on()).parse(data)).map(Self)
    }

    #[staticmethod]
    fn random(
        py: Python,
        size: [Count; 2],
        density: f64,
        seed: Count,
        world: Keywords,
        settings: Keywords,
    ) -> PyResult<Self> {
        let loader = options::loader(&world, &settings)?;
        detached(py, || loader.random(size[0].0, size[1].0, density, seed.0)).map(Self)
    }

    #[staticmethod]
    fn from_bit_rows(
        py: Python,
        size: [usize; 2],
        rows: &[u8],
        world: Keywords,
        settings: Keywords,
    ) -> PyResult<Self> {
        let loader = options::loader(&world, &settings)?;
        detached(py, || loader.bit_rows(size[0], size[1], rows)).map(Self)
    }

    #[staticmethod]
    fn from_states(
        py: Python,
        size: [usize; 2],
        states: &[u8],
        world: Keywords,
        settings: Keywords,
    ) -> PyResult<Self> {
        let loader = options::loader(&world, &settings)?;
        detached(py, || loader.states(size[0], size[1], states)).map(Self)
    }

    #[staticmethod]
    fn from_pattern(pattern: &Pattern) -> PyResult<Self> {
        pattern.0.world().or_raise().map(Self)
    }

    /// How many states the rule in these keywords has.
    #[staticmethod]
    fn states_of(world: Keywords, settings: Keywords) -> PyResult<usize> {
        Ok(options::loader(&world, &settings)?.asked_rule().or_raise()?.unwrap_or_default().states())
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        detached(py, || self.0.try_clone()).map(Self)
    }

    fn advance(&mut self, py: Python, generations: Whole) -> PyResult<()> {
        watched(py, |signals| Job::default().advance(&mut self.0, generations.0, |_| signals.go_on()))
    }

    fn populations(&mut self, py: Python, generations: Whole, every: Whole) -> PyResult<Vec<Whole>> {
        let series =
            watched(py, |signals| self.0.populations_with(generations.0, every.0, |_| signals.go_on()))?;
        Ok(series.into_iter().map(Whole).collect())
    }

    /// The synchrony, the noise and the seed.
    fn chance(&self) -> Option<(f64, f64, u64)> {
        self.0.chance().map(|chance| (chance.synchrony(), chance.noise(), chance.seed()))
    }

    fn set_chance(&mut self, py: Python, synchrony: f64, noise: f64, seed: Count) -> PyResult<()> {
        detached(py, || self.0.set_chance(Some(Chance::new(synchrony, noise, seed.0)?)))
    }

    fn set_chance_seed(&mut self, py: Python, seed: Count) -> PyResult<()> {
        detached(py, || self.0.set_chance_seed(seed.0))
    }

    /// Births and deaths by turns.
    fn activity(&mut self, py: Python, generations: Whole) -> PyResult<Vec<Whole>> {
        let generations = limit(generations)?;
        let series = watched(py, |signals| self.0.activity_with(generations, |_| signals.go_on()))?;
        Ok(series.into_iter().flat_map(|step| [step.births, step.deaths]).map(Whole).collect())
    }

    fn distance(&self, py: Python, other: &Self) -> PyResult<Whole> {
        detached(py, || self.0.distance(&other.0)).map(Whole)
    }

    fn damage(&mut self, py: Python, other: &mut Self, generations: Whole) -> PyResult<Vec<Whole>> {
        let generations = limit(generations)?;
        let series =
            watched(py, |signals| self.0.damage_with(&mut other.0, generations, |_| signals.go_on()))?;
        Ok(series.into_iter().map(Whole).collect())
    }

    fn settle(&mut self, py: Python, generations: Whole) -> PyResult<Option<(u64, u64)>> {
        let generations = limit(generations)?;
        watched(py, |signals| self.0.settle_with(generations, |_| signals.go_on()))
    }

    fn trajectory(
        &mut self,
        py: Python,
        region: Region,
        generations: Count,
        every: Count,
    ) -> PyResult<Vec<u8>> {
        let region = options::rect(region);
        watched(py, |signals| self.0.trajectory(&region, generations.0, every.0, |_| signals.go_on()))
    }

    fn advance_stack(&self, py: Python, cells: &[u8], count: usize, generations: Count) -> PyResult<Vec<u8>> {
        watched(py, |signals| self.0.advance_stack(cells, count, generations.0, |_| signals.go_on()))
    }

    /// The identity as JSON.
    fn identify(&self, py: Python, generations: Option<Whole>, with_places: bool) -> PyResult<String> {
        let generations = generations.map(limit).transpose()?;
        let identity = watched(py, |signals| match with_places {
            true => self.0.identify_places(generations, |_| signals.go_on()),
            false => self.0.identify_with(generations, |_| signals.go_on()),
        })?;
        Ok(identity.to_json())
    }

    fn pattern(&self, py: Python) -> PyResult<Pattern> {
        detached(py, || self.0.pattern()).map(Pattern)
    }

    fn paste(&mut self, py: Python, pattern: &Pattern) -> PyResult<()> {
        detached(py, || self.0.paste(&pattern.0))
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

    fn set_rule(&mut self, rule: Bound<PyAny>, world: Keywords, settings: Keywords) -> PyResult<()> {
        let rule = options::path_or_text(&rule)?;
        // The name of the world's own rule stands for that rule, wherever that came from.
        if rule == self.0.rule().to_string() {
            self.set_rule_stated(true);
            return Ok(());
        }
        options::loader(&world, &settings)?.find_rule(&rule).and_then(|rule| self.0.set_rule(rule)).or_raise()
    }

    fn is_rule_stated(&self) -> bool {
        self.0.origin().is_rule_stated
    }

    fn set_rule_stated(&mut self, is_stated: bool) {
        self.0.origin_mut().is_rule_stated = is_stated;
    }

    fn has_same_rule(&self, other: &Self) -> bool {
        self.0.rule() == other.0.rule()
    }

    fn state_count(&self) -> usize {
        self.0.rule().states()
    }

    fn state_populations(&self, py: Python) -> PyResult<Vec<Whole>> {
        Ok(detached(py, || self.0.state_populations())?.into_iter().map(Whole).collect())
    }

    fn state(&self, x: Whole, y: Whole) -> u8 {
        self.0.state(x.0, y.0)
    }

    fn set_state(&mut self, x: Whole, y: Whole, state: Count) -> PyResult<()> {
        self.0.set_state(x.0, y.0, numbers::state(state)?).or_raise()
    }

    fn states(&self, py: Python, x: Whole, y: Whole, size: [Count; 2]) -> PyResult<Vec<u8>> {
        detached(py, || self.0.states(x.0, y.0, (size[0].0 as usize, size[1].0 as usize), 0))
    }

    fn has_live_background(&self) -> bool {
        self.0.has_live_background()
    }

    fn warnings(&self) -> Vec<String> {
        messages(self.0.hinted_warnings())
    }

    fn get(&self, x: Whole, y: Whole) -> bool {
        self.0.get(x.0, y.0)
    }

    fn bit_rows(&self, py: Python, region: Region) -> PyResult<Vec<u8>> {
        let region = options::rect(region);
        detached(py, || self.0.bit_rows(&region))
    }

    fn write(&self, py: Python, format: &str) -> PyResult<Vec<u8>> {
        watched(py, |signals| self.0.to_bytes_with(format.parse()?, |_| signals.go_on()))
    }

    fn compact(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        watched(py, |signals| self.0.write_compact(Watched::new(&mut bytes, &mut |_| signals.go_on())))
            .map(|()| bytes)
    }

    fn warnings_for(&self, format: &str) -> PyResult<Vec<String>> {
        Ok(messages(&self.0.warnings_for(format.parse().or_raise()?, false)))
    }

    fn has_same_cells(&self, py: Python, other: &Self) -> PyResult<bool> {
        detached(py, || self.0.has_same_cells(&other.0))
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    /// Gives the name of the format, which by default follows the extension.
    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<String> {
        let format: Format = format.map_or_else(|| self.0.format_for(&path), str::parse).or_raise()?;
        self.0.origin().check_replacing(&path, format).or_raise()?;
        watched(py, |signals| {
            whole_file(path, |file| self.0.write(format, Watched::new(file, &mut |_| signals.go_on())))
        })?;
        Ok(format.to_string())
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
        watched(py, |signals| {
            whole_file(path, |file| picture.gif_with(&self.0, &animation, file, |_| signals.go_on()))
        })
    }
}

fn messages(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(|warning| worded(warning, warning.hints())).collect()
}

fn whole_file(path: PathBuf, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    write(&mut file)?;
    file.commit()
}
