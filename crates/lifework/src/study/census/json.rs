//! A census as JSON, which is its result, its checkpoint and what is merged.
//!
//! docs/analysis.md gives the format.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::growing::is_machine;
use super::{Census, Soup, Symmetry};
use crate::error::{printable, quoted};
use crate::files::open_file;
use crate::format::{UniqueKeys, whole_text};
use crate::platform::MemoryLimit;
use crate::rule::respelled_from_reading_order;
use crate::{Error, Hint, Result};

/// The version that is written. Version 1 is read too: it names no symmetry, and its soups are plain.
const VERSION: u32 = 2;
/// What stands for the symmetry in a census of patterns.
const GIVEN: &str = "given";

#[derive(Serialize, Deserialize)]
struct Document {
    /// The seed of the soups, unless they come from several.
    seed: Option<String>,
    soups: u64,
    objects: UniqueKeys<u64>,
    rule: String,
    symmetry: Option<String>,
    growing: Vec<SoupName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    uncoded: Vec<SoupName>,
    unsettled: Vec<SoupName>,
    samples: UniqueKeys<SoupName>,
    ranges: Vec<SoupRange>,
    version: u32,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct SoupName {
    seed: String,
    soup: u64,
}

#[derive(Serialize, Deserialize)]
struct SoupRange {
    seed: String,
    first: u64,
    soups: u64,
}

impl SoupName {
    fn of(soup: &Soup) -> Self {
        Self { seed: soup.seed().into(), soup: soup.number() }
    }

    fn soup(&self, symmetry: Option<Symmetry>) -> Soup {
        Soup { symmetry, ..Soup::new(&self.seed, self.soup) }
    }
}

impl Census {
    /// Everything in the census, as one line of JSON.
    pub fn to_json(&self) -> String {
        let kinds = self.objects();
        let sample = |apgcode: &str| Some((apgcode.into(), SoupName::of(self.sample(apgcode)?)));
        let range = |(seed, numbers): (&str, std::ops::Range<u64>)| SoupRange {
            seed: seed.into(),
            first: numbers.start,
            soups: numbers.end - numbers.start,
        };
        let document = Document {
            seed: self.seed().map(Into::into),
            soups: self.soups(),
            objects: UniqueKeys(kinds.iter().map(|kind| (kind.apgcode().into(), kind.count())).collect()),
            rule: self.rule.to_string(),
            symmetry: Some(self.symmetry.map_or(GIVEN.into(), |symmetry| symmetry.to_string())),
            growing: self.growing().map(SoupName::of).collect(),
            uncoded: self.tally.uncoded.iter().map(SoupName::of).collect(),
            unsettled: self.unsettled().map(SoupName::of).collect(),
            samples: UniqueKeys(kinds.iter().filter_map(|kind| sample(kind.apgcode())).collect()),
            ranges: self.ranges().map(range).collect(),
            version: VERSION,
        };
        serde_json::to_string(&document).expect("every field is plain data")
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::pattern(format!("{cause}; give the whole JSON of a census")).hinting(Hint::CensusJson)
        };
        let Versioned { version } = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        if !(1..=VERSION).contains(&version) {
            let advice = "use the release that wrote it, or a later one";
            let message = format!("this census is in format {version}, not 1 or {VERSION}; {advice}");
            return Err(Error::unsupported(message));
        }
        let document: Document = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        Self::from_document(&document).map_err(|error| damaged(&error))
    }

    /// Reads a file that holds a census as JSON, gzipped or not.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref()).map_err(|error| error.at(printable(&path.as_ref().to_string_lossy())))
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::from_json(&whole_text(&mut open_file(path)?.0, MemoryLimit::default())?)
    }

    fn from_document(document: &Document) -> Result<Self> {
        // A hexagonal table that is isotropic in reading order is not so in Golly's, unless the two agree.
        let in_reading_order = |_| Self::new(respelled_from_reading_order(&document.rule).parse()?);
        let mut census = Self::new(document.rule.parse()?).or_else(in_reading_order)?;
        let symmetry = match document.symmetry.as_deref() {
            None if document.version == 1 => Some(Symmetry::C1),
            None => return Err(Error::pattern("it does not say its symmetry")),
            Some(GIVEN) => None,
            Some(name) => Some(name.parse()?),
        };
        census.symmetry = symmetry;
        for SoupRange { seed, first, soups } in &document.ranges {
            let numbers = *first..first.saturating_add(*soups);
            census.refuse_overlap(seed, &numbers)?;
            census.searched.insert(seed, numbers);
        }
        if (census.soups(), census.seed()) != (document.soups, document.seed.as_deref()) {
            return Err(Error::pattern("its seed and number of soups do not agree with its ranges"));
        }
        for (apgcode, &count) in &document.objects.0 {
            let is_plain = apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let sample = document.samples.0.get(apgcode).filter(|_| is_plain);
            let unsound = || Error::pattern(format!("{} is no apgcode with a sample", quoted(apgcode)));
            census.tally.add(apgcode, count, &sample.ok_or_else(unsound)?.soup(symmetry));
        }
        census.tally.growing.extend(document.growing.iter().map(|name| name.soup(symmetry)));
        // Each growing soup has a code, unless the census was saved by a release that gave none.
        let has_codes =
            !document.uncoded.is_empty() || census.tally.kinds.keys().any(|apgcode| is_machine(apgcode));
        let uncoded = if has_codes { &document.uncoded } else { &document.growing };
        census.tally.uncoded.extend(uncoded.iter().map(|name| name.soup(symmetry)));
        census.tally.unsettled.extend(document.unsettled.iter().map(|name| name.soup(symmetry)));
        let samples = census.tally.kinds.values().map(|(_, soup)| soup);
        let named = samples.chain(&census.tally.uncoded).chain(census.growing()).chain(census.unsettled());
        let gap =
            |soup: &Soup| census.searched.first_gap(soup.seed(), soup.number..soup.number.saturating_add(1));
        let stray = named.into_iter().find(|soup| gap(soup).is_some());
        match stray {
            Some(soup) => Err(Error::pattern(format!("it names {soup}, which is not in its ranges"))),
            None => Ok(census),
        }
    }
}
