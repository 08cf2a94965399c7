//! Making a world from what the user has filled in.

use std::cell::{Cell, RefCell};
use std::str::FromStr;

use lifework::{Classic, Format, Grid, Integer, Loader, Rule, Settings, World};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};

thread_local! {
    static MEMORY_LIMIT: Cell<u64> = const { Cell::new(1 << 30) };
    /// The rule files that have been opened, each under a name. A later one hides an earlier.
    static RULE_FILES: RefCell<Vec<(String, Vec<u8>)>> = RefCell::default();
}

/// Sets how much memory a world may use.
#[wasm_bindgen(js_name = setMemoryLimit)]
pub fn set_memory_limit(bytes: f64) {
    MEMORY_LIMIT.set(bytes as u64);
}

/// Has later worlds find the rule of a file, and gives the name on its `@RULE` line. The file's own name, less
/// its extension, leads to the rule too, unless it is that of a built-in one.
#[wasm_bindgen(js_name = addRuleFile)]
pub fn add_rule_file(file_name: &str, content: &[u8]) -> Result<String> {
    let loader = plain_loader();
    let name = loader.name_in_rule_file(content).map_err(|error| Error(format!("{file_name}: {error}")))?;
    let stem =
        file_name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| loader.find_rule(stem).is_err());
    let names = stem.into_iter().chain([name.as_str()]);
    RULE_FILES.with_borrow_mut(|files| files.extend(names.map(|name| (name.into(), content.into()))));
    Ok(name)
}

pub fn settings() -> Settings {
    Settings::default().max_memory(MEMORY_LIMIT.get())
}

/// A loader that knows only the built-in rules.
pub fn plain_loader() -> Loader {
    Loader::default().settings(settings())
}

fn with_files(loader: Loader, files: &[(String, Vec<u8>)]) -> lifework::Result<Loader> {
    files.iter().try_fold(loader, |loader, (name, content)| loader.rule_file(name, content))
}

/// The value of a field, unless it is left empty.
pub fn filled_in<T: FromStr<Err = lifework::Error>>(text: &str) -> Result<Option<T>> {
    Ok(Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose()?)
}

pub fn number(text: &str, what: &str) -> Result<Option<u64>> {
    let refusal = || Error(format!("the {what} has to be a whole number from 0 to 2^64 - 1"));
    let number = filled_in::<Integer>(text).map_err(|_| refusal())?;
    number.map(|number| number.to_u64().ok_or_else(refusal)).transpose()
}

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum Kind {
    #[default]
    File,
    BuiltIn,
    Random,
    Empty,
}

/// Where a world comes from. Numbers are text, since they may be huge. An empty field leaves the choice to
/// the file, or to the default.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    kind: Kind,
    pub name: String,
    pub rule: String,
    width: String,
    height: String,
    edges: String,
    format: String,
    member: String,
    density: f64,
    /// The seed of a random fill, and of chance unless that has its own.
    seed: String,
    chance_seed: String,
    /// Whether the seed was drawn, so that it gives way to the seed of a file under chance.
    is_seed_fresh: bool,
    /// Whether an earlier visit stored this request, perhaps under an earlier release.
    is_stored: bool,
    /// Whether the rule may be that of the world shown, which can have come with its own table.
    is_of_shown_world: bool,
    /// The rule files that release 372af11 stored beside a request, each with its name.
    rule_files: Vec<(String, Vec<u8>)>,
    synchrony: Option<f64>,
    noise: Option<f64>,
}

impl Request {
    fn size(&self) -> Result<Option<(u64, u64)>> {
        match (number(&self.width, "width")?, number(&self.height, "height")?) {
            (Some(_), None) | (None, Some(_)) => Err(Error("give both a width and a height".into())),
            (width, height) => Ok(width.zip(height)),
        }
    }

    fn size_in_rule(&self) -> Option<(u64, u64)> {
        let grid = self.rule.rsplit_once(':')?.1.parse::<Grid>().ok()?;
        grid.width().zip(grid.height())
    }

    /// The seed of chance, if one was given and not just drawn.
    fn chance_seed(&self) -> Result<Option<u64>> {
        let seed = number(&self.seed, "seed")?.filter(|_| !self.is_seed_fresh);
        Ok(number(&self.chance_seed, "seed")?.or(seed))
    }

    /// A loader with the rule files that this request may use. A stored request has only its own, so that what
    /// has been opened since cannot change it.
    fn rule_finder(&self, shown: Option<&Rule>) -> lifework::Result<Loader> {
        let mut loader = plain_loader();
        if self.is_stored {
            let is_sound = |(_, content): &&(String, Vec<u8>)| loader.name_in_rule_file(content).is_ok();
            let files = Vec::from_iter(self.rule_files.iter().filter(is_sound).cloned());
            return with_files(loader, &files);
        }
        if let Some((rule, text)) = shown.and_then(|rule| Some((rule, rule.carried_file()?)))
            && self.is_of_shown_world
        {
            loader = loader.rule_file(&rule.to_string(), text)?;
        }
        RULE_FILES.with_borrow(|files| with_files(loader, files))
    }

    /// `shown` is the rule of the world shown, if there is one.
    pub fn loader(&self, shown: Option<&Rule>) -> Result<Loader> {
        let seed = self.chance_seed()?.or(number(&self.seed, "seed")?).unwrap_or_else(lifework::fresh_seed);
        let mut loader = self.rule_finder(shown)?.chance(self.synchrony, self.noise, seed);
        let mut rule = self.rule.trim().to_owned();
        if self.is_stored {
            // Release 372af11 took any pattern's box for its grid, and Bugs for Bosco's rule.
            loader = loader.stored();
            let name = rule.split(':').next().unwrap_or_default();
            if name.eq_ignore_ascii_case("bugs") && loader.find_rule(name).is_err() {
                rule = rule.replacen(name, "Bosco", 1);
            }
        }
        if !rule.is_empty() {
            loader = loader.rule_name(&rule)?;
        }
        if !self.member.is_empty() {
            loader = loader.member(&self.member);
        }
        // The size of a random box is no grid's size if the box lies on the plane.
        if let Some((width, height)) = self.size()?.filter(|_| !matches!(self.kind, Kind::Random)) {
            loader = loader.size(width, height);
        }
        let loader = filled_in(&self.edges)?.into_iter().fold(loader, Loader::edges);
        Ok(filled_in(&self.format)?.into_iter().fold(loader, Loader::format))
    }

    /// Makes the world. `content` is the bytes of its file, if it comes from one.
    pub fn load(&self, content: &[u8], shown: Option<&Rule>) -> Result<World> {
        let (loader, seed) = (self.loader(shown)?, number(&self.seed, "seed")?);
        let mut world = match self.kind {
            Kind::File => loader.read(content, &self.name)?,
            Kind::BuiltIn => match Classic::named(&self.name) {
                Some(classic) => loader.classic(classic)?,
                None => loader
                    .format(Format::Apgcode)
                    .read(self.name.as_bytes(), "no built-in pattern has this name")?,
            },
            Kind::Empty => loader.parse("x = 0, y = 0\n!")?,
            Kind::Random => {
                let size = self.size()?.or_else(|| self.size_in_rule());
                let (width, height) = size.ok_or(Error("give a width and a height".into()))?;
                loader.random(width, height, self.density, seed.ok_or(Error("give a seed".into()))?)?
            }
        };
        if let Some(seed) = self.chance_seed()?.filter(|_| world.chance().is_some()) {
            world.set_chance_seed(seed)?;
        }
        Ok(world)
    }
}
