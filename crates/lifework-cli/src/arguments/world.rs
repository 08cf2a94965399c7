//! The options that choose a world, which every command that takes one shares.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{ArgGroup, Args, ValueHint};
use lifework::{Classic, Edges, Engine, Format, Grid, Loader, Pattern, Settings, Simd, World};

use super::placement::Placement;
use super::values;
use crate::hints;
use crate::messages::{self, WrongCall};
use crate::overwriting::is_rule_file;

const DEFAULT_DENSITY: f64 = 0.5;
const NO_CELLS: &str = "name a file or a built-in pattern, give - to paste one, or ask for --random 80x40";

/// Where the cells come from.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Cells", group = ArgGroup::new("cells").args(["pattern", "random"]))]
pub struct Source {
    /// A pattern file, compressed or not; - for standard input; else a built-in name or an apgcode
    #[arg(value_hint = ValueHint::FilePath, help_heading = None)]
    pattern: Option<PathBuf>,

    /// A random grid of W columns by H rows, in place of a pattern
    #[arg(long, value_name = "WxH", value_parser = values::size, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["input_format", "member"])]
    random: Option<(u64, u64)>,

    /// The chance that a random cell starts alive, as 0.35 or 35% [default: 0.5]
    #[arg(long, value_name = "D", value_parser = values::density, allow_hyphen_values = true)]
    #[arg(conflicts_with = "pattern")]
    density: Option<f64>,

    /// The same seed always gives the same random cells, and the same draws for --synchrony and --noise
    /// [default: the file's, else a fresh one, reported on stderr]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_hyphen_values = true)]
    seed: Option<u64>,

    /// On a finite grid, each cell follows the rule with this chance, and otherwise stays as it is [default:
    /// the file's, else 1]
    #[arg(long, value_name = "A", value_parser = values::chance, allow_hyphen_values = true)]
    synchrony: Option<f64>,

    /// Each cell is then flipped with this chance [default: the file's, else 0]
    #[arg(long, value_name = "P", value_parser = values::chance, allow_hyphen_values = true)]
    noise: Option<f64>,

    /// In `life FILE N` a missing file is an error, whatever its name.
    #[arg(skip)]
    is_only_a_file: bool,
}

/// What the world is, beyond its cells, and how it is computed.
#[derive(Debug, Args)]
pub struct WorldOptions {
    #[command(flatten)]
    grid: GridOptions,

    /// Add a pattern: transform it, put the top left corner of its box at X,Y, and advance it alone by N. It can
    /// be repeated. The transforms are rot90, rot180, rot270, flip-x, flip-y, transpose and anti-transpose
    #[arg(long, value_name = "PATTERN@X,Y[:TRANSFORM][+N]")]
    place: Vec<Placement>,

    /// Read the file as text, bits, packed, rle, mc, cells, life105, life106, apgcode, xy, yx, size-xy,
    /// size-yx, json, npy, pbm, mcell or dblife [default: detected from its content]
    #[arg(long, value_name = "F")]
    input_format: Option<Format>,

    /// The pattern to read, from a zip archive that holds several
    #[arg(long, value_name = "NAME")]
    member: Option<String>,

    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "World")]
struct GridOptions {
    /// The rule: B36/S23, B2-a/S12, 345/2/4, R5,C2,S33-57,B34-45, a name such as HighLife or WireWorld, or
    /// a .rule file. A suffix sets size and edges too: B3/S23:T80,40, or B3/S23:T0,40 for a tube [default: the file's, else B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<String>,

    /// A folder in which to look for NAME.rule, such as Golly's Rules; it can be repeated [default: the
    /// pattern's own folder comes before these, and those in LIFE_RULES after]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    rule_folder: Vec<PathBuf>,

    /// The size of a bounded grid [default: the file's]
    #[arg(long, value_name = "WxH", value_parser = values::size, allow_hyphen_values = true)]
    size: Option<(u64, u64)>,

    /// What lies past the edges: dead cells; wrap, for a torus; klein, cross or sphere, for other joins; or
    /// none, for the infinite plane. They need a size, unless the file is a picture or a matrix
    /// [default: the file's, else wrap if there is a size]
    #[arg(long, value_name = "E")]
    edges: Option<Edges>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub struct SettingsOptions {
    /// The engine: auto, dense (bounded grids), tiled (chaos), hashlife (regular patterns), gpu or reference
    #[arg(long, value_name = "E", default_value_t)]
    engine: Engine,

    /// Which GPU to use, of several, counted from 0
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    gpu: usize,

    /// The instruction set: auto, avx512, avx2, neon or portable
    #[arg(long, value_name = "S", default_value_t)]
    simd: Simd,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The most memory to use, such as 2G [default: half of what is available]
    #[arg(long, value_name = "BYTES", value_parser = values::bytes)]
    max_memory: Option<u64>,
}

impl Source {
    pub fn of_file(file: Option<PathBuf>) -> Self {
        Self { pattern: file, is_only_a_file: true, ..Self::default() }
    }

    pub fn of_pattern(pattern: PathBuf) -> Self {
        Self { pattern: Some(pattern), ..Self::default() }
    }

    /// A random grid of this size, unless something else is asked for.
    pub fn or_random(self, size: (u64, u64)) -> Self {
        Self { random: self.random.or(Some(size)), ..self }
    }

    pub fn density(&self) -> f64 {
        self.density.unwrap_or(DEFAULT_DENSITY)
    }

    pub fn file(&self) -> Option<&Path> {
        self.pattern.as_deref()
    }

    /// The names of all that is read to make the world.
    pub fn inputs<'a>(&'a self, options: &'a WorldOptions) -> impl Iterator<Item = &'a Path> {
        self.file().into_iter().chain(options.inputs())
    }

    /// Makes the world, and tells the user of any doubt about it. `saved_seed` stands in for a fresh one.
    pub fn load(&self, options: &WorldOptions, saved_seed: Option<u64>) -> Result<World> {
        let has_given_cells = self.random.is_none() && (self.pattern.is_some() || options.places_patterns());
        if has_given_cells && self.density.is_some() {
            bail!(WrongCall::new("--density is for --random WxH, which is not given"));
        }
        let seed = self.seed.or(saved_seed).unwrap_or_else(lifework::fresh_seed);
        let loader = options.loader()?.chance(self.synchrony, self.noise, seed);
        let is_chance_given = self.synchrony.or(self.noise).is_some();
        let placed =
            options.place.iter().map(|placement| options.load_part(&placement.pattern, is_chance_given));
        let placed = placed.collect::<Result<Vec<_>>>()?;
        let mut world = match (&self.pattern, self.random) {
            (Some(path), _) if path == Path::new("-") => read_standard_input(&loader)?,
            (Some(path), _) if self.is_only_a_file => open_file(&loader, path)?,
            (Some(pattern), _) => loader.find(pattern)?,
            (None, Some((width, height))) => loader.random(width, height, self.density(), seed)?,
            (None, None) if !placed.is_empty() => options.empty_world(self.synchrony, self.noise, seed)?,
            (None, None) => bail!(WrongCall::new(NO_CELLS)),
        };
        match self.seed {
            Some(seed) if world.chance().is_some() => world.set_chance_seed(seed)?,
            Some(_) if has_given_cells && !is_chance_given => bail!(WrongCall::new(
                "--seed is for --random WxH, --synchrony, --noise or a file saved under chance, and none of those is given"
            )),
            _ => {}
        }
        let is_drawn = world.seed().is_some() || world.chance().is_some_and(|chance| chance.seed() == seed);
        if self.seed.is_none() && is_drawn {
            messages::say(format_args!("seed: {seed}"));
        }
        world.hinted_warnings().iter().map(hints::warning).for_each(messages::warn);
        let parts = options.place.iter().zip(&placed);
        let option = |placement: &Placement| format!("--place {}", placement.pattern.display());
        // Each part is advanced under the rule that they all end up with.
        for (placement, part) in parts.clone() {
            world.take_common_rule(part).with_context(|| option(placement))?;
        }
        for (placement, part) in parts {
            placement.add(part, &mut world).with_context(|| option(placement))?;
        }
        Ok(world)
    }
}

fn open_file(loader: &Loader, path: &Path) -> Result<World> {
    if !path.exists()
        && let Some(name) = path.to_str().and_then(Classic::named).map(Classic::name)
    {
        bail!("{}: no such file; for the built-in pattern, write `life run {name} -n N`", path.display());
    }
    Ok(loader.open(path)?)
}

pub fn read_standard_input(loader: &Loader) -> Result<World> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        messages::say(format_args!(
            "reading a pattern from the keyboard; paste it, and end with {end} on a new line"
        ));
    }
    Ok(loader.read(io::stdin().lock(), "standard input")?)
}

impl WorldOptions {
    /// The size that is asked for, by itself or in the rule's suffix.
    pub fn size(&self) -> Option<(u64, u64)> {
        let grid = || self.grid.rule.as_ref()?.rsplit_once(':')?.1.parse::<Grid>().ok();
        self.grid.size.or_else(|| grid().and_then(|grid| grid.width().zip(grid.height())))
    }

    pub fn places_patterns(&self) -> bool {
        !self.place.is_empty()
    }

    /// The names of the placed patterns, and the path of any rule file.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let rule = self.rule_without_grid().map(Path::new).filter(|path| is_rule_file(path));
        self.place.iter().map(|placement| placement.pattern.as_path()).chain(rule)
    }

    fn rule_without_grid(&self) -> Option<&str> {
        let rule = self.grid.rule.as_deref()?;
        let suffix = rule.rsplit_once(':').filter(|(_, grid)| grid.parse::<Grid>().is_ok());
        Some(suffix.map_or(rule, |(rule, _)| rule))
    }

    /// A pattern that is used with the world's own, so that its format, grid and chance are not the world's.
    /// One that was saved under chance is refused, unless the caller `drops_chance`.
    pub fn load_part(&self, name: &Path, drops_chance: bool) -> Result<Pattern> {
        let settings = self.settings.settings().engine(Engine::Auto);
        let loader = self.rule_finder().settings(settings);
        let loader = if drops_chance { loader.chance(Some(1.0), Some(0.0), 0) } else { loader };
        let loader = self.rule_without_grid().into_iter().try_fold(loader, Loader::rule_name)?;
        let part = if name == Path::new("-") { read_standard_input(&loader)? } else { loader.find(name)? };
        if let Some(chance) = part.chance() {
            bail!(
                "{}: it runs under {chance}, which placing would drop; give `life run` the --noise and --synchrony \
                 that are wanted, or --noise 0 for none",
                name.display()
            );
        }
        part.hinted_warnings().iter().map(hints::warning).for_each(messages::warn);
        Ok(part.pattern()?)
    }

    /// A world to place patterns in.
    fn empty_world(&self, synchrony: Option<f64>, noise: Option<f64>, seed: u64) -> Result<World> {
        if self.grid.edges.is_some_and(|edges| edges != Edges::None) && self.size().is_none() {
            bail!(WrongCall::new("--place on a grid with edges needs its size; give --size WxH"));
        }
        Ok(self.grid_loader()?.chance(synchrony, noise, seed).bit_rows(0, 0, &[])?)
    }

    /// A loader that knows where rules are, and asks for no rule or grid.
    pub fn rule_finder(&self) -> Loader {
        self.grid.rule_folder.iter().fold(Loader::default(), Loader::rule_folder)
    }

    /// A loader with the rule, the grid and the settings, but with no options for a file.
    fn grid_loader(&self) -> Result<Loader> {
        let mut loader = self.rule_finder().settings(self.settings.settings());
        if let Some(rule) = &self.grid.rule {
            loader = loader.rule_name(rule)?;
        }
        if let Some((width, height)) = self.grid.size {
            loader = loader.size(width, height);
        }
        Ok(self.grid.edges.into_iter().fold(loader, Loader::edges))
    }

    pub fn loader(&self) -> Result<Loader> {
        let loader = self.member.as_deref().into_iter().fold(self.grid_loader()?, Loader::member);
        Ok(self.input_format.into_iter().fold(loader, Loader::format))
    }
}

impl SettingsOptions {
    pub fn settings(&self) -> Settings {
        let settings = Settings::default().engine(self.engine).simd(self.simd).gpu(self.gpu);
        let settings = self.threads.into_iter().fold(settings, Settings::threads);
        self.max_memory.into_iter().fold(settings, Settings::max_memory)
    }
}
