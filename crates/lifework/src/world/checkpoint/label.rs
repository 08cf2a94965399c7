//! The comment that makes a pattern file a checkpoint, and says of which run.
//!
//! ```text
//! #C lifework-checkpoint 1 rule=B3/S23 start=0 cells=0123456789abcdef check=0123456789abcdef
//! ```

use super::digest;
use crate::cells::Cells;
use crate::error::quoted;
use crate::format::{CHECKPOINT_MARK, full_rule};
use crate::rule::{is_hexagonal_map, respelled_from_reading_order};
use crate::{Error, Integer, Result, World};

const VERSION: u64 = 1;
/// Without this word, a hexagonal `MAP` rule in a label has its cells in reading order.
const GOLLYS_ORDER: &str = " order=golly";

/// Release 372af11 ran History and Super without their marks, and labelled that as a run of the two-state
/// rule. This second line of a label says that the run was asked for under the two-state rule itself.
const NO_MARKS: &str = "marks=none";

/// What identifies a run, as `key=value` words. Two runs are the same if these are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Run(String);

impl Run {
    pub fn starting_from(world: &World) -> Result<Self> {
        let mut words =
            format!("rule={} start={}", full_rule(world.rule(), world.grid()), world.generation());
        if is_hexagonal_map(&world.rule().to_string()) {
            words += GOLLYS_ORDER;
        }
        if let Some(table) = table_digest(world) {
            words += &format!(" table={table}");
        }
        if let Some(fill) = &world.fill {
            words +=
                &format!(" seed={} size={}x{} density={}", fill.seed, fill.width, fill.height, fill.density);
        }
        if let Some(chance) = world.chance() {
            words += &format!(" {}", chance.to_words());
        }
        Ok(Self(format!("{words} cells={:016x}", digest::of_cells(world.cells()?))))
    }

    /// The same run, as [`starting_from`](Self::starting_from) would describe it.
    pub fn migrated(&self) -> Self {
        let name = self.value("rule").and_then(|rule| rule.split(':').next()).unwrap_or_default();
        if !is_hexagonal_map(name) || self.0.contains(GOLLYS_ORDER) {
            return self.clone();
        }
        let start = format!(" start={}", self.value("start").unwrap_or_default());
        let respelled = self.0.replacen(name, &respelled_from_reading_order(name), 1);
        Self(respelled.replacen(&start, &format!("{start}{GOLLYS_ORDER}"), 1))
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.0.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn has_rule_and_grid_of(&self, world: &World) -> bool {
        self.value("rule") == Some(&full_rule(world.rule(), world.grid()))
            && self.value("table") == table_digest(world).as_deref()
            && world.chance().map_or(self.value("draws").is_none(), |chance| {
                self.0.contains(&format!(" {} ", chance.to_words()))
            })
    }

    pub fn seed(&self) -> Option<u64> {
        self.value("seed").or(self.value("draws"))?.parse().ok()
    }

    /// How this run differs from `other`, for a message.
    pub fn difference(&self, other: &Self) -> String {
        let facts = [
            ("rule", "rule and grid are"),
            ("table", "rule table has the digest"),
            ("size", "random box is"),
            ("density", "density is"),
            ("seed", "seed is"),
            ("synchrony", "synchrony is"),
            ("noise", "noise is"),
            ("draws", "seed is"),
            ("start", "first generation is"),
        ];
        let differing = facts.iter().find_map(|(key, fact)| {
            let (own, other) = self.value(key).zip(other.value(key)).filter(|(own, other)| own != other)?;
            Some(format!("its {fact} {}, not {}", quoted(own), quoted(other)))
        });
        let has = |key| (self.value(key).is_some(), other.value(key).is_some());
        let other_start = match (has("draws"), has("seed")) {
            ((true, false), _) => "it runs under chance",
            ((false, true), _) => "it runs without chance",
            (_, (true, false)) => "it started from a random grid",
            (_, (false, true)) => "it did not start from a random grid",
            _ => "it started from other cells",
        };
        differing.unwrap_or_else(|| other_start.into())
    }
}

/// A rule's name says nothing of what its file holds today.
fn table_digest(world: &World) -> Option<String> {
    world.rule().definition().map(|definition| format!("{:016x}", digest::with_text(0, &definition)))
}

#[derive(Debug)]
pub(super) struct Label {
    pub run: Run,
    /// Ties the run to the rest of the file, so that damage to either shows.
    check: String,
    /// Whether the file has the line [`NO_MARKS`].
    pub denies_marks: bool,
}

impl Label {
    /// The label for a file with this rule, generation and cells.
    pub fn new(run: Run, rule: &str, generation: &Integer, cells: &Cells) -> Self {
        let check = digest::with_text(digest::of_cells(cells), &format!("{} {rule} {generation}", run.0));
        Self { run, check: format!("{check:016x}"), denies_marks: false }
    }

    /// Whether this is the label of a file with this rule, generation and cells.
    pub fn fits(&self, rule: &str, generation: &Integer, cells: &Cells) -> bool {
        Self::new(self.run.clone(), rule, generation, cells).check == self.check
    }

    /// Finds the label in the start of a file.
    pub fn find(opening: &str) -> Result<Self> {
        let words = opening.lines().find_map(|line| line.strip_prefix(CHECKPOINT_MARK));
        let words = words.ok_or_else(|| Error::pattern("it exists, and is not a checkpoint"))?.trim_end();
        let denies_marks = opening.lines().any(|line| line.strip_prefix(CHECKPOINT_MARK) == Some(NO_MARKS));
        let (version, words) = words.split_once(' ').unwrap_or((words, ""));
        match (version.parse(), words.rsplit_once(" check=")) {
            (Ok(VERSION), Some((run, check))) => {
                Ok(Self { run: Run(run.into()), check: check.into(), denies_marks })
            }
            (Ok(version), _) if version > VERSION => Err(Error::unsupported(format!(
                "it is a checkpoint of version {version}, which needs a newer release of Lifework"
            ))),
            _ => Err(Error::pattern("the checkpoint is damaged: its label cannot be read")),
        }
    }

    pub fn comment(&self) -> String {
        let line = format!("{CHECKPOINT_MARK}{VERSION} {} check={}", self.run.0, self.check);
        if self.denies_marks { format!("{line}\n{CHECKPOINT_MARK}{NO_MARKS}") } else { line }
    }
}
