//! What goes to stderr, and the exit code.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Error, Result};
use lifework::ErrorKind;

use crate::{hints, interrupt};

/// The exit code that shells show for a program that Ctrl-C has ended.
const AFTER_CTRL_C: u8 = 130;

/// A fault in the command line, as opposed to the input or the run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

impl WrongCall {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// A failure that the output has already explained.
#[derive(Debug, thiserror::Error)]
#[error("see the output")]
pub struct Reported;

/// Text from outside, with its control characters spelled out.
pub fn plain(text: &str) -> String {
    let spelled = |character: char| match character.is_control() && character != '\n' {
        true => character.escape_debug().to_string(),
        false => character.into(),
    };
    text.chars().map(spelled).collect()
}

/// Prints a line, which may quote file names and arguments.
pub fn say(message: impl Display) {
    // With stderr gone there is nobody to tell.
    let _ = io::stderr().write_all((plain(&message.to_string()) + "\n").as_bytes());
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Reports how the command ended.
pub fn conclude(outcome: Result<()>) -> u8 {
    // Ctrl-C also ends the other programs of a pipeline, so it can surface as any error.
    interrupt::pass_on();
    let Err(error) = outcome else { return 0 };
    if error.is::<interrupt::Interrupted>() {
        return AFTER_CTRL_C;
    }
    if error.is::<Reported>() {
        return 1;
    }
    let code = match kind(&error) {
        Some(ErrorKind::Io(io::ErrorKind::BrokenPipe)) => return 0,
        Some(ErrorKind::InvalidArgument) => 2,
        _ => 1,
    };
    say(format_args!("error: {}", hints::error(&error)));
    code
}

fn kind(error: &Error) -> Option<ErrorKind> {
    let of_library = error.downcast_ref().map(lifework::Error::kind);
    let of_system = error.downcast_ref().map(io::Error::kind).map(ErrorKind::Io);
    of_library.or(of_system).or(error.is::<WrongCall>().then_some(ErrorKind::InvalidArgument))
}
