//! The comments that a pattern carries from one file to the next.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::format::printable;
use crate::format::stream::without_closing_marks;

/// How the comment that labels a checkpoint starts.
pub(crate) const CHECKPOINT_MARK: &str = "#C lifework-checkpoint ";

/// Links, pickles and checkpoints of release 372af11 have this comment under History and Super. It changes
/// nothing.
const KEEP_MARKS: &str = "#C lifework-keep-states";

/// How the comment starts with which a file keeps its chance.
pub(crate) const CHANCE_MARK: &str = "#C lifework-chance ";

/// RLE's tags, and what plaintext has in their place.
pub(crate) const LABELS: [(&str, &str); 2] = [("#N", "!Name:"), ("#O", "!Author:")];

/// Comments as RLE writes them, each a line such as `#N Glider`, free of control characters.
#[derive(Debug, Clone, Default)]
pub(crate) struct Comments(Arc<String>);

impl Comments {
    const MOST_BYTES: usize = 1 << 20;

    /// Keeps a comment, with or without its mark, if there is room.
    pub(crate) fn add(&mut self, text: &str) -> bool {
        if self.0.len() + text.len() > Self::MOST_BYTES {
            return false;
        }
        let retag = |(tag, label)| Some(format!("{tag} {}", text.strip_prefix(label)?.trim()));
        let retagged = LABELS.into_iter().find_map(retag);
        let text = printable(retagged.as_deref().unwrap_or(text));
        // Any other tag could mean something, such as a position, when the file is read again.
        let tag = text.split(' ').next().unwrap_or_default();
        let line = match ["#C", "#c", "#D", "#N", "#O"].contains(&tag) {
            true => text,
            false => format!("#C {}", text.strip_prefix(['#', '!']).unwrap_or(&text).trim_start()),
        };
        // A checkpoint's label is true only of its own file, and not of what is made from it. It is
        // looked for last and under any tag, since tags change from one format to another.
        if !line[2..].trim_start().starts_with(&CHECKPOINT_MARK[3..]) && line != KEEP_MARKS {
            Arc::make_mut(&mut self.0).extend([without_closing_marks(&line).trim_end(), "\n"]);
        }
        true
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn headed_by(&self, line: &str) -> Self {
        Self(format!("{line}\n{}", self.0).into())
    }

    /// These comments, and then the `other` ones that are not among them, so that each maker is credited
    /// once.
    pub fn joined(&self, other: &Self) -> Self {
        if self.0 == other.0 || other.0.is_empty() {
            return self.clone();
        }
        let known = FxHashSet::from_iter(self.0.lines());
        if other.0.lines().all(|line| known.contains(line)) {
            return self.clone();
        }
        // A LifeViewer script of several lines needs both of its ends.
        let is_wanted = |line: &&str| !known.contains(line) || line.contains("[[") != line.contains("]]");
        let lines = self.0.lines().chain(other.0.lines().filter(is_wanted));
        Self(String::from_iter(lines.flat_map(|line| [line, "\n"])).into())
    }

    /// A line that starts like a file's chance, and so is among the comments only if it cannot be read as
    /// that.
    pub fn unread_chance(&self) -> Option<&str> {
        self.0.lines().find(|line| line.starts_with(CHANCE_MARK))
    }

    pub fn with_chance(&self, chance: Option<crate::Chance>) -> Self {
        let Some(chance) = chance else { return self.clone() };
        self.headed_by(&format!("{CHANCE_MARK}{}", chance.to_words()))
    }

    /// Each comment's tag and text.
    pub(crate) fn tagged(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().map(|line| line.split_once(' ').unwrap_or((line, "")))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}
