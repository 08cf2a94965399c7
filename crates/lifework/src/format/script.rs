//! LifeViewer's scripts, which stand in comments between `[[` and `]]`.

use super::lines::Line;
use super::{Comments, PatternFile};
use crate::error::printable;
use crate::{Error, Result};

/// The commands that change the cells. All others are about the view.
const CELL_COMMANDS: [&str; 4] = ["PASTE", "KILLGLIDERS", "RANDOMIZE", "RANDOMIZE2"];

/// What the comments so far show about a file's script.
#[derive(Debug, Default)]
pub(crate) struct Script {
    is_open: bool,
    /// `COLOR PASTE` only sets a colour.
    follows_color: bool,
    /// The first command that changes the cells, and its line.
    command: Option<(&'static str, u64)>,
    /// Whether Lifework saved the file. Its cells are then the whole world, whatever its comments say.
    pub is_of_saved_world: bool,
}

impl Script {
    /// Reads a comment, which is a part of `line`.
    pub(super) fn read(&mut self, line: &Line, comment: &str) {
        self.is_of_saved_world |= comment.starts_with("#C lifework-");
        if !self.is_open && !comment.contains("[[") {
            return;
        }
        // What stands between quotation marks is a label, and what follows `##` is the script's own comment.
        let comment = printable(comment);
        let words =
            comment.trim_start_matches(['#', '!']).split('"').step_by(2).flat_map(str::split_whitespace);
        for word in words.take_while(|&word| word != "##") {
            // A wiki's link starts in the same way.
            self.is_open |= word.starts_with("[[") && !word.contains(char::is_lowercase);
            let is = |name: &str| word.trim_matches(['[', ']']).eq_ignore_ascii_case(name);
            let command =
                CELL_COMMANDS.into_iter().find(|name| self.is_open && !self.follows_color && is(name));
            self.command = self.command.or(command.map(|name| (name, line.number)));
            self.follows_color = is("COLOR") || is("COLOUR");
            self.is_open &= !word.ends_with("]]");
        }
    }
}

/// Refuses a pattern whose script would have changed its cells.
pub(super) fn check(pattern: &mut PatternFile) -> Result<()> {
    let Some((command, line)) = pattern.script.command else { return Ok(()) };
    if !pattern.script.is_of_saved_world {
        return Err(Error::unsupported(format!(
            "line {line}: LifeViewer's command {command} changes the cells, and is not carried out here; \
             remove it to run the cells as they stand"
        )));
    }
    // Without its brackets the script cannot have a later copy of the world refused.
    let mut comments = Comments::default();
    for comment in pattern.comments.as_str().lines() {
        comments.add(&comment.replace("[[", "((").replace("]]", "))"));
    }
    pattern.comments = comments;
    Ok(())
}
