//! What a world knows of where it came from.

use std::path::{Path, PathBuf};

use crate::error::printable;
use crate::format::Comments;
use crate::{Error, Format, Result, Warning};

/// Where a [`World`](crate::World) came from: its file, with the comments and the warnings of that.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// Whether a file or the caller has named the rule. If not, it is B3/S23 only for want of another, and the
    /// world can take the rule of a pattern that is [pasted](crate::World::paste) into it.
    pub is_rule_stated: bool,
    /// Whether the cells were read from a picture or a matrix, which holds nothing else.
    pub is_picture: bool,
    /// The path of the file, past any links.
    pub(crate) file: Option<PathBuf>,
    /// What the file holds beside the world, as a phrase such as "another pattern".
    pub(crate) unread: Option<&'static str>,
    pub(crate) comments: Comments,
    pub(crate) warnings: Vec<Warning>,
}

impl Origin {
    /// Refuses to write this `format` over the file that the world was read from, if that would lose another
    /// pattern, or anything else that the world or the format has no room for.
    pub fn check_replacing(&self, path: &Path, format: Format) -> Result<()> {
        let comments = (!format.keeps_comments() && !self.comments.is_empty()).then_some("comments");
        match self.unread.or(comments) {
            Some(lost) if self.file.is_some() && self.file == path.canonicalize().ok() => {
                let message =
                    format!("it also holds {lost}, which replacing it would lose; write to another file");
                Err(Error::unsupported(message).at(printable(&path.to_string_lossy())))
            }
            _ => Ok(()),
        }
    }
}
