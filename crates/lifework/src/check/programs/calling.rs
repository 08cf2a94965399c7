//! How a program is called.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use lifework_sandbox::{Call, Limits, Outcome, Program, Toolchain};

use crate::error::quoted;
use crate::job::Reporter;
use crate::{Error, Hint, Result};

/// The grid's file, in the folder in which the program runs.
const FILE: &str = "grid.bin";
/// So often Enter is pressed, for a program that waits between pictures or at its end.
const ENTERS: usize = 1000;

/// The words of a command, with `{program}`, `{file}` and `{n}` among them.
#[derive(Debug, Clone)]
pub(super) struct Template(Vec<String>);

impl Template {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::argument(format!("the command {} {cause}", quoted(text))).hinting(Hint::Command)
        };
        // On Windows a backslash parts a path, and escapes nothing.
        let words = shlex::split(&if cfg!(windows) { text.replace('\\', "/") } else { text.into() });
        let template = Self(words.ok_or_else(|| refuse("has a quote mark that is not closed"))?);
        if template.has("{program}") {
            Ok(template)
        } else {
            Err(refuse("has no {program}; write it as in '{program} {n} {file}'"))
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|word| word.contains(name))
    }

    /// The tool that the command starts with, unless that is the program.
    pub fn tool(&self) -> Option<&str> {
        Some(self.0[0].as_str()).filter(|word| !word.contains("{program}"))
    }
}

/// A program that has been built, and the way to call it.
pub(super) struct Caller<'a> {
    pub program: Program,
    pub template: &'a Template,
    pub tool: Option<&'a Toolchain>,
    pub typed: &'a str,
    pub timeout: Duration,
}

impl Caller<'_> {
    /// A `grid` goes into a file, or to standard input if the program is told of no file.
    pub fn call(
        &self,
        grid: Option<&[u8]>,
        generations: u64,
        limits: Limits,
        reporter: &mut Reporter,
    ) -> Result<Outcome> {
        let filled = |text: &str| text.replace("{file}", FILE).replace("{n}", &generations.to_string());
        let mut input = (filled(self.typed) + &"\n".repeat(ENTERS)).into_bytes();
        match grid {
            Some(grid) if self.template.has("{file}") || self.typed.contains("{file}") => {
                self.program.give(FILE, grid)?
            }
            Some(grid) => input = grid.to_vec(),
            None => {}
        }
        let mut words = self.tool.map_or(self.program.words().to_vec(), |tool| vec![tool.tool().into()]);
        words.extend(self.template.0[1..].iter().map(|word| {
            OsString::from(filled(word).replace("{program}", &self.program.path().to_string_lossy()))
        }));
        watched(reporter, |goes_on| self.program.call(&Call { words, input: &input, limits }, goes_on))
    }
}

/// Does some of the sandbox's work, which asks now and then whether to go on.
pub(super) fn watched<T>(
    reporter: &mut Reporter,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> io::Result<T>,
) -> Result<T> {
    let outcome = work(&mut || reporter.check().is_ok());
    reporter.check()?;
    Ok(outcome?)
}
