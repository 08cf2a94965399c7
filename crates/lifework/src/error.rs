//! The library's one error type.

use std::fmt::Display;
use std::io;

use crate::Hint;

/// A value, or the reason that there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a message fit to show to a person.
///
/// ```
/// use lifework::{ErrorKind, World};
///
/// let error = World::random(80, 40, 1.5, 1).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidArgument);
/// assert!(error.to_string().contains("give a chance from 0 to 1"));
/// ```
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hints: Vec<Hint>,
    os_code: Option<i32>,
}

/// The class of an [`Error`], for callers that treat some differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is malformed, out of range, or contradicts another.
    InvalidArgument,
    /// A pattern cannot be read rightly, or does not fit its grid.
    InvalidPattern,
    /// The request makes sense, but the engine, format or processor cannot serve it.
    Unsupported,
    /// The work would pass the memory limit.
    OutOfMemory,
    /// An [`Interrupter`](crate::Interrupter) stopped the work.
    Interrupted,
    /// Reading or writing failed.
    Io(io::ErrorKind),
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message, hints: Vec::new(), os_code: None }
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn pattern(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidPattern, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// Puts a place, such as a file's name, before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn hinting(mut self, hint: Hint) -> Self {
        self.hints.push(hint);
        self
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn reworded(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// An error of ours that passed through a reader or a writer comes out as it went in.
    pub(crate) fn of_io(error: &io::Error) -> Self {
        let own = error.get_ref().and_then(|inner| inner.downcast_ref()).cloned();
        own.unwrap_or_else(|| Self {
            os_code: error.raw_os_error(),
            ..Self::new(ErrorKind::Io(error.kind()), error.to_string())
        })
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// How to follow the advice in the message.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// The operating system's number for the failure, if the system reported it.
    pub fn raw_os_error(&self) -> Option<i32> {
        self.os_code
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of_io(&error)
    }
}

/// Text from outside, made safe for a message: quoted, shortened, and free of control characters.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("'");
    for character in text.chars().take(LONGEST) {
        match character {
            '\'' | '"' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown + "'"
}

/// `text` with a space for each character that could steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}
