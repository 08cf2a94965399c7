//! Deciding a pattern's rule, and what becomes of its states under that.

use super::rule_search::{RuleSearch, is_named};
use crate::cells::Tree;
use crate::error::quoted;
use crate::format::PatternFile;
use crate::world::marks::boundary_refusal;
use crate::{Error, ErrorKind, Hint, Result, Rule};

/// The rule that is `asked` for, or else the file's. It has every state that the cells are left with.
pub(super) fn resolve(pattern: &mut PatternFile, asked: Option<&str>, search: RuleSearch) -> Result<Rule> {
    let own = std::mem::take(&mut pattern.own_rules);
    let search = RuleSearch { own: &own, ..search };
    let written = pattern.rule.as_ref().map(|rule| (rule.without_grid().to_owned(), rule.line));
    let rule = match (asked, &written) {
        (Some(asked), _) => search.find_asked(asked)?,
        (None, Some((name, line))) => search.find(name).map_err(|error| match error.kind() {
            ErrorKind::InvalidArgument => {
                error.of_kind(ErrorKind::InvalidPattern).at(format_args!("line {line}"))
            }
            _ => error,
        })?,
        (None, None) => Rule::default(),
    };
    let written = written.as_ref().map(|(name, _)| name.as_str());
    let is_named_rule = |own: &_| written.is_some_and(|name| is_named(own, name));
    let is_unused = asked.is_none() && !own.iter().any(is_named_rule);
    if let Some(unused) = own.iter().find(|own| is_unused && own.line.is_some() && !own.only_decorates()) {
        return Err(Error::pattern(format!(
            "it holds the rule table {}, which its header does not name; give the rule that is meant",
            quoted(&unused.name)
        ))
        .hinting(Hint::Rule));
    }
    if rule.states() > 2 || pattern.cells.highest_state() < 2 {
        pattern.states.check(&rule, true)?;
    } else if let Some(marked) = written.and_then(|name| name.parse().ok()).filter(Rule::has_marks) {
        drop_marks(pattern, &marked)?;
    } else if let Some(verdict) = pattern.states.as_two.take() {
        verdict?;
        pattern.cells = pattern.cells.with_two_states(Tree::rows);
    } else {
        pattern.states.check(&rule, asked.or(written).is_some())?;
    }
    Ok(rule)
}

/// Leaves the odd states as live cells, for a two-state rule that is asked for in place of the file's.
fn drop_marks(pattern: &mut PatternFile, marked: &Rule) -> Result<()> {
    pattern.states.check(marked, true)?;
    pattern.cells = pattern.cells.without_marks();
    pattern.states.boundary.as_ref().map_or(Ok(()), |found| Err(boundary_refusal(found, marked)))
}
