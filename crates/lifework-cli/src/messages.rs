//! What goes to stderr, and the exit code.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Error, Result};
use lifework::ErrorKind;

use crate::interrupt;

/// A fault in the command line, as opposed to the input or the run.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl WrongCall {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl Display for WrongCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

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
pub fn conclude(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Ctrl-C also ends the other programs of a pipeline, so it can surface as any error.
    if let Err(interrupted) = interrupt::check() {
        return interrupted.exit_code.into();
    }
    if let Some(interrupt::Interrupted { exit_code }) = error.downcast_ref() {
        return (*exit_code).into();
    }
    let code = match kind(&error) {
        Some(ErrorKind::Io(io::ErrorKind::BrokenPipe)) => return ExitCode::SUCCESS,
        Some(ErrorKind::InvalidArgument) => 2,
        _ => 1,
    };
    say(format_args!("error: {error:#}"));
    code.into()
}

fn kind(error: &Error) -> Option<ErrorKind> {
    let of_library = error.downcast_ref().map(lifework::Error::kind);
    let of_system = error.downcast_ref().map(io::Error::kind).map(ErrorKind::Io);
    of_library.or(of_system).or(error.is::<WrongCall>().then_some(ErrorKind::InvalidArgument))
}
