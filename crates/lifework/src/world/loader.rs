//! Making a world from a file, from text or from a seed.

use std::io::Read;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::str::FromStr;

use super::placement::{self, GridRequest};
use super::{World, claim};
use crate::engine::Task;
use crate::error::{printable, quoted};
use crate::files::open_file;
use crate::format::{Input, Pattern, golly_differences};
use crate::pattern::Cells;
use crate::platform::{Callback, Watched};
use crate::{Edges, Error, Format, Grid, Hint, Result, Rule, Settings, Warning};

/// Loads worlds, with settings that override what a file says.
///
/// Rule, size and edges are separate: each comes from here, else from the file, else from the
/// default. The defaults are B3/S23; the plane if nothing gives a size or edges; a torus if there
/// is only a size; and the pattern's own box if there are only edges.
///
/// ```
/// use lifework::Loader;
///
/// let world = Loader::default().rule("B36/S23")?.size(8, 8).parse("bo$2bo$3o!")?;
/// assert_eq!(world.grid().to_string(), "T8,8");
/// assert_eq!(world.population(), 5);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Loader {
    rule: Option<Rule>,
    suffix: Option<Grid>,
    request: GridRequest,
    format: Option<Format>,
    member: Option<String>,
    settings: Settings,
    goes_on: Callback,
}

impl Loader {
    /// Sets the rule. Golly's grid suffix, as in `B3/S23:T80,40`, sets the size and edges too.
    pub fn rule(self, rule: &str) -> Result<Self> {
        let (rule, suffix) = split_suffix(rule);
        Ok(Self { rule: Some(rule.parse()?), suffix: suffix.map(str::parse).transpose()?, ..self })
    }

    /// Sets the size of a bounded grid.
    pub fn size(self, width: u64, height: u64) -> Self {
        Self { request: GridRequest { sides: Some([Some(width), Some(height)]), ..self.request }, ..self }
    }

    /// Sets what lies past the edges.
    pub fn edges(self, edges: Edges) -> Self {
        Self { request: GridRequest { joins: Some(edges.into()), ..self.request }, ..self }
    }

    /// Reads this format, instead of telling it from the content.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Reads this file out of a zip archive that holds several patterns. Its folders can be left out.
    pub fn member(self, name: &str) -> Self {
        Self { member: Some(name.into()), ..self }
    }

    /// Has `goes_on` called several times a second while a long file is read. It can stop that with `false`.
    pub fn watched_by(self, goes_on: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { goes_on: Callback::new(goes_on), ..self }
    }

    /// Sets the engine, threads and memory limit. The limit holds while reading, too.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Reads a pattern file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<World> {
        let (path, request) = (path.as_ref(), self.request()?);
        let name = printable(&path.to_string_lossy());
        let (mut file, length) = open_file(path).map_err(|error| error.at(&name))?;
        self.load_named(&mut file, length, request, &name)
    }

    /// Reads a pattern from a stream, which errors and warnings call `name`.
    pub fn read(&self, mut source: impl Read, name: &str) -> Result<World> {
        self.load_named(&mut source, None, self.request()?, &printable(name))
    }

    /// Reads a pattern from text, or from the bytes of a file.
    pub fn parse(&self, content: impl AsRef<[u8]>) -> Result<World> {
        let mut content = content.as_ref();
        let length = content.len() as u64;
        self.load(&mut content, Some(length), self.request()?)
    }

    /// Takes a box of cells, and places it as a picture of that size would be.
    ///
    /// Each row is a whole number of bytes, and a byte's least significant bit is its leftmost cell.
    ///
    /// ```
    /// let glider = lifework::Loader::default().bit_rows(3, 3, &[0b010, 0b100, 0b111])?;
    /// assert_eq!(glider.to_string(), " O \n  O\nOOO\n");
    /// assert_eq!(glider.bit_rows(&glider.frame().unwrap())?, [0b010, 0b100, 0b111]);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn bit_rows(&self, width: usize, height: usize, rows: &[u8]) -> Result<World> {
        let (stride, length) = (width.div_ceil(8), rows.len());
        if stride.checked_mul(height) != Some(length) {
            let advice = "give each row a whole number of bytes";
            return Err(Error::argument(format!("{length} bytes are not {width}x{height} cells; {advice}")));
        }
        Cells::check_room(width as u64, height as u64, self.settings.memory, "an array of")?;
        let word = |column: usize, y: usize| {
            let (rest, mut word) = (&rows[y * stride..][8 * column..stride], [0; 8]);
            word.iter_mut().zip(rest).for_each(|(byte, cells)| *byte = *cells);
            u64::from_le_bytes(word)
        };
        let (cells, size) = (Cells::from_words(width, height, word), Some((width.into(), height.into())));
        self.make_world(Pattern { cells, size, ..Pattern::default() }, self.request()?)
    }

    /// Makes a random box, filled as by [`World::fill_random`].
    ///
    /// The box is the grid, unless a larger size or the plane is asked for: then it is in the middle.
    pub fn random(&self, width: u64, height: u64, density: f64, seed: u64) -> Result<World> {
        let task = self.task_around((width, height))?;
        let grid = &task.grid;
        if grid.width().is_some_and(|columns| columns < width)
            || grid.height().is_some_and(|rows| rows < height)
        {
            let message = format!(
                "a random {width}x{height} box does not fit a {} grid; give one size",
                grid.dimensions()
            );
            return Err(Error::argument(message));
        }
        let mut world = World::from_cells(Cells::default(), task);
        world.fill_box(width, height, density, seed)?;
        Ok(world)
    }

    /// The task for a box of cells of this `size`, which is a torus of its own unless more is asked for.
    pub(crate) fn task_around(&self, size: (u64, u64)) -> Result<Task> {
        let own = GridRequest::of(&Grid::new(size.0, size.1, Edges::Wrap)?);
        self.task(self.rule.clone(), self.request()?.or(own).grid(|| Ok(size))?)
    }

    pub(crate) fn asked_size(&self) -> Result<Option<(u64, u64)>> {
        Ok(self.request()?.size())
    }

    /// The size and edges that the caller asks for, if they agree with each other.
    fn request(&self) -> Result<GridRequest> {
        let request =
            self.suffix.as_ref().map_or(Ok(self.request), |suffix| self.request.with_suffix(suffix))?;
        if let Some(sides) = request.sides {
            Grid::joined(sides, request.joins.unwrap_or(Edges::Wrap.into()))?;
        }
        Ok(request)
    }

    fn task(&self, rule: Option<Rule>, grid: Grid) -> Result<Task> {
        let task =
            Task { rule: rule.unwrap_or_default(), grid, settings: self.settings.clone(), is_odd: false };
        task.check().map(|()| task)
    }

    fn load_named(
        &self,
        source: &mut dyn Read,
        length: Option<u64>,
        request: GridRequest,
        name: &str,
    ) -> Result<World> {
        let mut world = self.load(source, length, request).map_err(|error| error.at(name))?;
        world.warnings =
            world.warnings.into_iter().map(|warning| warning.after(format_args!("{name}: "))).collect();
        Ok(world)
    }

    fn load(&self, source: &mut dyn Read, length: Option<u64>, asked: GridRequest) -> Result<World> {
        let input = Input { format: self.format, size: asked.size(), length, limit: self.settings.memory };
        let mut goes_on = |_| self.goes_on.ask();
        self.make_world(input.read(&mut Watched::new(source, &mut goes_on), self.member.as_deref())?, asked)
    }

    /// Gives a pattern its rule, its grid and its place.
    fn make_world(&self, mut pattern: Pattern, asked: GridRequest) -> Result<World> {
        if self.rule.is_none() {
            check_own_rules(&mut pattern)?;
        }
        let (rule, grid) = self.rule_and_grid_of(&pattern, asked)?;
        let request = asked.or(grid.as_ref().map(GridRequest::of).unwrap_or_default());
        let grid = request.grid(|| placement::take_own_size(&mut pattern))?;
        let task = self.task(rule, grid)?;
        let cells = placement::place(&pattern, &task.grid)?;
        if let Some(format) = pattern.format {
            let own_rule = (self.rule.is_none() && pattern.rule.is_some()).then_some(&task.rule);
            pattern.warnings.extend(golly_differences(format, own_rule, &task.grid, || cells.bounds()));
        }
        let world = World::from_cells(cells, task);
        pattern
            .warnings
            .extend(pattern.claim.and_then(|claim| claim::doubt(&claim, &world)).map(Warning::new));
        Ok(World {
            generation: pattern.generation,
            comments: pattern.comments,
            warnings: pattern.warnings,
            ..world
        })
    }

    /// The rule to run, and the file's grid. What the caller overrides is not even parsed.
    fn rule_and_grid_of(
        &self,
        pattern: &Pattern,
        asked: GridRequest,
    ) -> Result<(Option<Rule>, Option<Grid>)> {
        let Some(written) = &pattern.rule else { return Ok((self.rule.clone(), pattern.grid.clone())) };
        let in_file = |error: Error| Error::pattern(format!("line {}: {error}", written.line));
        let (rule, suffix) = split_suffix(&written.text);
        let rule = self.rule.clone().map_or_else(|| rule.parse(), Ok).map_err(in_file)?;
        let grid = suffix.filter(|_| !asked.is_complete()).map(str::parse).transpose().map_err(in_file)?;
        Ok((Some(rule), grid.or_else(|| pattern.grid.clone())))
    }
}

/// Refuses a pattern that comes with a table for its rule, which would otherwise run under ours of that name.
fn check_own_rules(pattern: &mut Pattern) -> Result<()> {
    let named = pattern.rule.as_ref().map(|rule| rule.without_grid());
    // Golly puts an underscore for the slash in the name of a rule's file.
    let is_named = |name: &str| {
        named.is_some_and(|named| named.replace('/', "_").eq_ignore_ascii_case(&name.replace('/', "_")))
    };
    if let Some(table) = pattern.own_rules.iter().find(|table| is_named(&table.name)) {
        return Err(Error::unsupported(format!(
            "it comes with its own rule table, {}, and rule tables are not supported; run it in Golly, \
             or give another rule to run its cells under",
            quoted(&table.name)
        ))
        .hinting(Hint::Rule));
    }
    if let Some(table) = pattern.own_rules.iter().find(|table| table.is_embedded) {
        pattern.warn(format!(
            "the rule table {} is ignored, since the header does not name it",
            quoted(&table.name)
        ));
    }
    Ok(())
}

fn split_suffix(text: &str) -> (&str, Option<&str>) {
    match text.split_once(':') {
        Some((rule, suffix)) => (rule, Some(suffix).filter(|suffix| !suffix.trim().is_empty())),
        None => (text, None),
    }
}

impl World {
    /// Loads a pattern file of any format, a built-in pattern or an apgcode, as [`Loader::find`] does.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Loader::default().find(name_or_path)
    }

    /// What was guessed or dropped in reading this world, in messages fit to show to a person.
    pub fn warnings(&self) -> &[String] {
        self.worded_warnings.get_or_init(|| self.warnings.iter().map(Warning::with_options).collect())
    }

    /// The same, for a program that words their [hints](Warning::hints) itself.
    pub fn hinted_warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Reads a pattern in any text format.
impl FromStr for World {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Loader::default().parse(text)
    }
}
