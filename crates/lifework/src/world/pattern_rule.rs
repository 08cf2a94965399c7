//! Deciding a pattern's rule, and what becomes of its states under that.

use super::rule_search::{RuleSearch, is_named};
use crate::error::quoted;
use crate::format::PatternFile;
use crate::pattern::Tree;
use crate::{Error, ErrorKind, Hint, Result, Rule, Warning};

/// The rule that is `asked` for, or else the file's. It has every state that the cells are left with.
pub(super) fn resolve(pattern: &mut PatternFile, asked: Option<&str>, search: RuleSearch) -> Result<Rule> {
    let own = std::mem::take(&mut pattern.own_rules);
    let keeps_marks = search.keeps_marks || pattern.keeps_marks || pattern.states.boundary.is_some();
    let search = RuleSearch { own: &own, keeps_marks, ..search };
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
    if let Some(ignored) = own
        .iter()
        .find(|own| own.line.is_some())
        .filter(|_| asked.is_none() && !own.iter().any(is_named_rule))
    {
        pattern.warn(format!(
            "the rule table {} is ignored, since the header does not name it",
            quoted(&ignored.name)
        ));
    }
    if rule.states() > 2 || pattern.cells.highest_state() < 2 {
        pattern.states.check(&rule, true)?;
        pattern.warnings.extend(asked.and_then(|asked| unmarked(asked, &rule)));
    } else if let Some(marked) = [written, asked]
        .into_iter()
        .flatten()
        .find_map(|name| Rule::parse(name, true).ok().filter(Rule::has_marks))
    {
        drop_marks(pattern, &marked, keeps_marks)?;
    } else if let Some(verdict) = pattern.states.as_two.take() {
        pattern.warnings.extend(verdict?);
        pattern.cells = pattern.cells.with_two_states(Tree::rows);
    } else {
        pattern.states.check(&rule, asked.or(written).is_some())?;
    }
    Ok(rule)
}

/// Leaves the odd states as live cells. With `were_wanted`, it is the rule that has no room for the marks.
fn drop_marks(pattern: &mut PatternFile, marked: &Rule, were_wanted: bool) -> Result<()> {
    pattern.states.check(marked, true)?;
    if let Some(found) = &pattern.states.boundary {
        return Err(Error::unsupported(format!(
            "{found}, which in {marked} is a boundary that kills its neighbours, so the live cells alone would \
             evolve differently; remove such cells, or end the rule with History or Super"
        )));
    }
    pattern.cells = pattern.cells.with_two_states(|block| &block.planes()[0]);
    let warning = Warning::new("the marks of a History or Super rule are dropped; odd states are live cells");
    pattern.warnings.push(if were_wanted { warning } else { warning.hinting(Hint::KeepStates) });
    Ok(())
}

/// A warning, if a History or Super rule was `asked` for and `rule` is only the one that it marks.
pub(super) fn unmarked(asked: &str, rule: &Rule) -> Option<Warning> {
    let marked = Rule::parse(asked, true).ok().filter(|marked| marked.has_marks() && rule.states() == 2)?;
    Some(Warning::new(format!("{marked} runs as {rule}, without its marks")).hinting(Hint::KeepStates))
}
