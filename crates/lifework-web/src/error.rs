//! Errors and warnings, with their advice in the page's terms.

use std::fmt::Display;

use lifework::{Hint, Warning};
use wasm_bindgen::{JsError, JsValue};

pub type Result<T> = std::result::Result<T, Error>;

/// A message for the user, which JavaScript gets as an `Error`.
pub struct Error(pub String);

fn control(hint: &Hint) -> Option<String> {
    let reading = |field: &str| format!("“{field}” under Files, How to read");
    Some(match hint {
        Hint::Rule => reading("Rule"),
        Hint::Size(Some((width, height))) => format!("{width} by {height}"),
        Hint::Formats(names) => format!("{} as {}", names.join(" or "), reading("Format")),
        Hint::Member => reading("File in archive"),
        Hint::CommonRule => format!("the world's under World, or the pattern's as {}", reading("Rule")),
        Hint::RuleFolder => {
            "open the .rule file together with the pattern, or before it; a <life-viewer> needs it in the pattern's own file".into()
        }
        Hint::MaxMemory => "a page cannot, but the life command can".into(),
        _ => return None,
    })
}

fn worded(message: impl Display, hints: &[Hint]) -> String {
    match &Vec::from_iter(hints.iter().filter_map(control))[..] {
        [] => message.to_string(),
        controls => format!("{message} ({})", controls.join("; ")),
    }
}

pub fn warnings(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(|warning| worded(warning, warning.hints())).collect()
}

impl From<lifework::Error> for Error {
    fn from(error: lifework::Error) -> Self {
        Self(worded(&error, error.hints()))
    }
}

impl From<tsify::Error> for Error {
    fn from(error: tsify::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<lifework_viewer::Error> for Error {
    fn from(error: lifework_viewer::Error) -> Self {
        use lifework_viewer::Error::*;
        Self(match error {
            World(error) => return error.into(),
            BeforeStart { earliest, was_edited } => {
                let advice =
                    if was_edited { ", where it was edited; undo that to go further back" } else { "" };
                format!("this run starts at generation {earliest}{advice}")
            }
            NothingToUndo => "there is nothing to undo".into(),
            NothingToRedo => "there is nothing to redo".into(),
            NoSelection => "nothing is selected; drag over some cells with the Select tool".into(),
            NothingCopied => "nothing has been copied".into(),
            NothingToPlace => "there is no live cell to place".into(),
            OverlapsItself => "the cells would go round the grid and fall on each other".into(),
            TooFarToDraw => "zoom in to draw".into(),
        })
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        JsError::new(&error.0).into()
    }
}
