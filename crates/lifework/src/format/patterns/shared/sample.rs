//! The start of a text, from which its layout is told.

use super::headings::{Headings, is_filler};
use super::rows::{matrix, picture};
use crate::Result;
use crate::format::stream::Lines;

/// How far into the text the first line that is neither blank nor a comment may start.
pub(crate) const REACH: usize = 8 << 20;
/// This many lines are needed however long they are: headings, a size, and enough rows to show their labels.
const LEAST_LINES: usize = 8;
const MOST_LINES: usize = 64;
const MOST_BYTES: usize = 64 << 10;

/// The first lines that are neither blank nor comments.
#[derive(Default)]
pub(crate) struct Sample {
    /// The lines under any headings, each with its number.
    pub lines: Vec<(u64, String)>,
    pub headings: Headings,
    /// The last comment above the first of the lines.
    pub comment: Option<String>,
    pub has_comments: bool,
}

impl Sample {
    /// Looks ahead, and leaves the lines to be read.
    pub fn of(lines: &mut Lines) -> Result<Self> {
        lines.look_ahead(REACH, |lines| {
            let (mut sample, mut bytes) = (Self::default(), 0);
            while (bytes < MOST_BYTES || sample.lines.len() < LEAST_LINES) && sample.lines.len() < MOST_LINES
            {
                let Some(line) = lines.next()? else { break };
                if picture::is_comment(line.text) {
                    sample.has_comments = true;
                    if sample.lines.is_empty() {
                        sample.comment = Some(line.text.into());
                    }
                } else if !is_filler(line.text) {
                    bytes += line.text.len();
                    sample.lines.push((line.number, line.text.into()));
                }
            }
            sample.headings = Headings::take(&mut sample.lines);
            Ok(sample)
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.lines.iter().map(|(_, text)| text.trim())
    }

    /// Whether the lines from this one on are rows of marks, and not just of 0 and 1.
    pub fn is_picture(&self, first: usize) -> bool {
        let mut rows = self.texts().skip(first);
        let starts_with_marks = rows.clone().next().is_some_and(picture::has_only_marks);
        let has_other_marks = |row: &str| row.contains(|mark| !matches!(mark, '0' | '1' | ' ' | '\t'));
        starts_with_marks
            && rows.any(|row| picture::has_only_marks(row) && has_other_marks(row) && !matrix::is_row(row))
    }
}
