//! LifeWiki's plaintext: `!` comments, then a picture of `.` and `O`. It is read as any picture is.

use std::io::Write;

use super::shared::comments::LABELS;
use super::shared::keys::stated_rule;
use crate::Result;
use crate::format::{Format, Snapshot};

pub(crate) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    let frame = snapshot.frame(Format::Cells, 1)?;
    out.write_all(gap.as_bytes())?;
    for (tag, text) in snapshot.comments.tagged() {
        match LABELS.iter().find(|&&(known, _)| known == tag) {
            Some((_, label)) => writeln!(out, "{label} {text}")?,
            // Plaintext has no tag to show that a comment which names a rule is only a comment.
            None if stated_rule(text.trim_start_matches(['#', '!'])).is_some() => {
                writeln!(out, "!Comment: {text}")?
            }
            None => writeln!(out, "!{text}")?,
        }
    }
    frame.draw(*b".O", "", out)
}
