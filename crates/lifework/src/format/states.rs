//! Cells of more than two states: those that only carry marks are read, and the rest refused.
//!
//! Golly's History and Super rules colour a two-state pattern. Odd states are alive and even ones
//! dead, and only the boundary state makes it evolve in another way.

use super::Pattern;
use super::lines::Line;
use super::pattern::RuleText;
use crate::error::quoted;
use crate::{Error, ErrorKind, Result, Rule};

/// The endings of the rules that mark cells, and the highest state of each.
const MARKED: [(&str, u64); 2] = [("history", 6), ("super", 25)];
const BOUNDARY: u64 = 6;

/// The states that are known to be readable in one file, a bit each.
pub(super) struct States(u32);

impl States {
    pub fn new() -> Self {
        Self(0b11)
    }

    /// Whether a cell of this state, found at `offset` in `line`, is alive.
    pub fn is_alive(
        &mut self,
        state: u64,
        line: &Line,
        offset: usize,
        pattern: &mut Pattern,
    ) -> Result<bool> {
        if state >= u32::BITS.into() || self.0 >> state & 1 == 0 {
            if let Some(cause) = objection(state, pattern.rule.as_ref()) {
                let error = line.error_at(offset, format_args!("a cell has state {state}, {cause}"));
                return Err(Error::unsupported(error.to_string()));
            }
            self.0 |= 1 << state;
            pattern.warn_once("the marks of a History or Super rule are dropped; odd states are live cells");
        }
        Ok(state % 2 == 1)
    }
}

fn objection(state: u64, rule: Option<&RuleText>) -> Option<String> {
    let Some(rule) = rule.map(RuleText::without_grid) else {
        return Some(
            "so the pattern is multi-state, but it names no rule; only two states can be run".into(),
        );
    };
    if let Err(error) = rule.parse::<Rule>() {
        return Some(format!("so the pattern is multi-state; {error}"));
    }
    let (name, rule) = (rule.to_ascii_lowercase(), quoted(rule));
    let highest = MARKED.iter().find(|(ending, _)| name.ends_with(ending)).map_or(1, |&(_, highest)| highest);
    match state {
        _ if state > highest => Some(format!(
            "but the rule {rule} has only states 0 to {highest}; it may be a multi-state pattern of another rule"
        )),
        BOUNDARY => Some(format!(
            "which in {rule} is a boundary that kills its neighbours, so the live cells alone would \
             evolve differently; remove such cells, or run it in Golly"
        )),
        _ => None,
    }
}

/// Runs a reader. If it cannot make out the cells, a rule of another family is the likely reason.
pub(super) fn blaming_the_rule(read: impl FnOnce(&mut Pattern) -> Result<()>) -> Result<Pattern> {
    let mut pattern = Pattern::default();
    let Err(error) = read(&mut pattern) else { return Ok(pattern) };
    let foreign = pattern.rule.and_then(|rule| Some((rule.line, rule.without_grid().parse::<Rule>().err()?)));
    Err(match foreign.filter(|_| error.kind() == ErrorKind::InvalidPattern) {
        Some((line, reason)) => Error::pattern(format!("{error}; also, line {line}: {reason}")),
        None => error,
    })
}
