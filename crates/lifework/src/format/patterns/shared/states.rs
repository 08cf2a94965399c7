//! The states that a file holds, which only its rule can accept or refuse.

use crate::format::stream::Line;
use crate::{Error, Hint, Result, Rule};

/// What a reader has seen of states above 1.
#[derive(Debug, Default)]
pub(crate) struct SeenStates {
    /// Each state that was higher than all before it, and the start of a message about it.
    records: Vec<(u64, Error)>,
    /// The start of a message about the first cell in state 6, which under History and Super changes how the
    /// live cells evolve.
    pub boundary: Option<Error>,
    /// Whether, under a rule of two states, all but 0 in an array of numbers may be taken as alive.
    pub as_two: Option<Result<()>>,
}

impl SeenStates {
    /// Takes note of a state at `offset` in `line`. One that no rule has is refused later, with the rule's
    /// name.
    pub(crate) fn note(&mut self, state: u64, line: &Line, offset: usize) -> u8 {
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

    /// Refuses the first cell whose state the rule does not have. Without `is_named`, the rule is only the
    /// default.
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
