//! LifeViewer's scripts, which stand in comments between `[[` and `]]`.

use crate::error::printable;
use crate::format::Comments;
use crate::format::stream::Line;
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
    pub(crate) fn read(&mut self, line: &Line, comment: &str) {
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

    /// Refuses a script that would have changed the cells. `comments` are the comments that hold it.
    pub fn check(&self, comments: &mut Comments) -> Result<()> {
        let Some((command, line)) = self.command else { return Ok(()) };
        if !self.is_of_saved_world {
            return Err(Error::unsupported(format!(
                "line {line}: LifeViewer's command {command} changes the cells, and is not carried out here; \
                 remove it to run the cells as they stand"
            )));
        }
        // Without its brackets the script cannot have a later copy of the world refused.
        for comment in std::mem::take(comments).as_str().lines() {
            comments.add(&comment.replace("[[", "((").replace("]]", "))"));
        }
        Ok(())
    }
}
