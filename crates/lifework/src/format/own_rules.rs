//! Rule files that come with a pattern: in its text, or beside it in an archive.

use super::PatternFile;
use super::lines::{Line, wholly_unwrapped};
use crate::Result;
use crate::error::printable;
use crate::platform::MemoryLimit;
use crate::rule::opened_rule_name;

/// What starts each line of a rule file in a macrocell file, where Golly takes it for a comment.
pub(super) const MACROCELL_MARK: &str = "#| ";

/// A rule file that would replace any other rule of its name.
#[derive(Debug, Clone)]
pub(crate) struct OwnRule {
    pub name: String,
    pub text: String,
    /// The number of its first line in the pattern's own file, if it is there and not just in its archive.
    pub line: Option<u64>,
}

impl OwnRule {
    fn has_any(&self, titles: &[&str]) -> bool {
        self.text
            .split(['\n', '\r'])
            .any(|line| titles.iter().any(|title| line.trim_start().starts_with(title)))
    }

    pub fn defines_rule(&self) -> bool {
        self.has_any(&["@TABLE", "@TREE"])
    }

    /// Whether it only gives a look to a rule that is defined elsewhere. One with no section at all is cut short.
    pub fn only_decorates(&self) -> bool {
        self.has_any(&["@COLORS", "@ICONS", "@NAMES"]) && !self.defines_rule()
    }
}

impl PatternFile {
    /// Takes `text`, which is a part of `line`, into a rule file if it opens one or if one `is_open`.
    pub(super) fn take_rule_line(
        &mut self,
        line: &Line,
        text: &str,
        is_open: bool,
        limit: MemoryLimit,
    ) -> Result<bool> {
        const MOST_RULES: usize = 100;
        if !is_open && opened_rule_name(text).is_none() {
            return Ok(false);
        }
        // The rule is written out with its pattern, and must then read the same.
        let text = printable(text);
        let text = wholly_unwrapped(&text);
        if let Some(name) = opened_rule_name(text) {
            if self.own_rules.len() == MOST_RULES {
                return Err(line.error(format_args!("a pattern can come with at most {MOST_RULES} rules")));
            }
            self.own_rules.push(OwnRule { name: name.into(), text: String::new(), line: Some(line.number) });
        }
        let held: usize = self.own_rules.iter().map(|rule| rule.text.len()).sum();
        limit.check(4 * (held + text.len()) as u128, "the rule's text")?;
        self.own_rules.last_mut().map(|rule| rule.text.extend([text, "\n"])).map_or(Ok(false), |()| Ok(true))
    }
}
