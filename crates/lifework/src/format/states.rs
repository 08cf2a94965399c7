//! The states that a file holds, which only its rule can accept or refuse.

use super::PatternFile;
use super::lines::Line;
use crate::{Error, ErrorKind, Hint, Result, Rule};

/// What a reader has seen of states above 1.
#[derive(Debug, Default)]
pub(crate) struct SeenStates {
    /// Each state that was higher than all before it, and the start of a message about it.
    records: Vec<(u64, Error)>,
    /// The same for the first cell in state 6, which under History and Super changes how the live cells evolve.
    pub boundary: Option<Error>,
    /// Of an array of numbers: whether, under two states, all but 0 may be taken as alive.
    pub as_two: Option<Result<()>>,
}

impl SeenStates {
    /// Takes note of a state at `offset` in `line`. One that no rule has is refused later, with the rule's name.
    pub(super) fn note(&mut self, state: u64, line: &Line, offset: usize) -> u8 {
        self.record(state, || line.error_at(offset, format_args!("a cell has state {state}")));
        state.min(u8::MAX.into()) as u8
    }

    #[inline]
    pub(crate) fn record(&mut self, state: u64, found: impl Fn() -> Error) {
        if state == 6 {
            self.boundary.get_or_insert_with(&found);
        }
        if state.min(256) > self.records.last().map_or(1, |&(highest, _)| highest) {
            self.records.push((state, found()));
        }
    }

    /// Refuses the first cell whose state the rule does not have. Without `is_named`, the rule is only the default.
    pub fn check(&self, rule: &Rule, is_named: bool) -> Result<()> {
        let refusal = |(state, found): &(u64, Error)| {
            let cause = match rule.check_state(*state).err()? {
                cause if is_named => format!("but {cause}; it may be a multi-state pattern of another rule"),
                _ => "so the pattern is multi-state, but it names no rule; give one".into(),
            };
            Some(Error::unsupported(format!("{found}, {cause}")).hinting(Hint::Rule))
        };
        self.records.iter().find_map(refusal).map_or(Ok(()), Err)
    }
}

/// Runs a reader. If it cannot make out the cells, a rule that is refused may be the reason.
pub(super) fn blaming_the_rule(read: impl FnOnce(&mut PatternFile) -> Result<()>) -> Result<PatternFile> {
    let mut pattern = PatternFile::default();
    let Err(error) = read(&mut pattern) else { return Ok(pattern) };
    let written = pattern.rule.filter(|rule| !crate::rule::is_file_name(rule.without_grid()));
    let foreign = written.and_then(|rule| Some((rule.line, rule.without_grid().parse::<Rule>().err()?)));
    Err(match foreign.filter(|_| error.kind() == ErrorKind::InvalidPattern) {
        Some((line, reason)) => Error::pattern(format!("{error}; also, line {line}: {reason}")),
        None => error,
    })
}
