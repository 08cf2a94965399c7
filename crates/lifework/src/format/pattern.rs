//! What a reader finds in a file.

use super::comments::{CHANCE_MARK, CHECKPOINT_MARK};
use super::lines::Line;
use super::rows::matrix::starts_with_error;
use super::script::Script;
use super::{Comments, Format, OwnRule, SeenStates, keys};
use crate::cells::{Cells, check_level};
use crate::error::quoted;
use crate::{Grid, Integer, Result, Warning};

pub(crate) const ANOTHER_PATTERN: &str = "another pattern";

/// A file's cells, and whatever else it says. Where they go on a grid is for the loader to decide.
#[derive(Debug, Default)]
pub(crate) struct PatternFile {
    /// Counted from the top left cell of the box.
    pub cells: Cells,
    /// The width and height of the box: an RLE header, or the whole of a picture.
    pub size: Option<(Integer, Integer)>,
    /// Where the file puts the top left cell of the box.
    pub position: Option<(Integer, Integer)>,
    /// Left as text, with any grid suffix, since a rule that the caller replaces need not be known.
    pub rule: Option<RuleText>,
    /// The grid that the format itself implies.
    pub grid: Option<Grid>,
    pub generation: Integer,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
    /// What the file holds beside this pattern and its comments, as a phrase such as "another pattern". A copy
    /// of the pattern would lose it.
    pub unread: Option<&'static str>,
    pub script: Script,
    /// The format of a text. Binary data and arrays in memory have none.
    pub format: Option<Format>,
    pub own_rules: Vec<OwnRule>,
    pub states: SeenStates,
    pub chance: Option<crate::Chance>,
    /// What an apgcode says of its shape, which only a run can confirm.
    pub claim: Option<Claim>,
}

/// What the prefix of a code says that its shape does.
#[derive(Debug)]
pub(crate) struct Claim {
    pub period: Integer,
    pub moves: bool,
    /// The rule that follows the code, if it needs no file.
    pub rule: Option<crate::Rule>,
    /// Whether the caller named the format, and so vouches for a code that is too much work to confirm.
    pub is_vouched_for: bool,
}

#[derive(Debug)]
pub(crate) struct RuleText {
    pub text: String,
    pub line: u64,
}

impl RuleText {
    pub fn without_grid(&self) -> &str {
        self.text.split(':').next().unwrap_or_default().trim()
    }
}

impl PatternFile {
    /// Takes cells that are at their true coordinates. The box is that of the live ones.
    pub(super) fn set_placed_cells(&mut self, cells: &Cells) {
        if let Some(bounds) = cells.bounds() {
            self.cells = cells.translated(&-bounds.x(), &-bounds.y());
            self.position = Some((bounds.x().clone(), bounds.y().clone()));
        }
    }

    /// Takes in a line that starts with `#` or `!`: a rule in one of the old notations, or a comment.
    pub(super) fn add_remark(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim();
        let is_number = |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if text.strip_prefix("#P ").is_some_and(is_number) || text.starts_with("#CXRLE") {
            return Err(line.error(format_args!(
                "{} seems to give a position, which is read only as #P -5 7 above RLE or a picture; \
                 mend or remove the line",
                quoted(text)
            )));
        }
        if starts_with_error(text) {
            return Err(line
                .error(format_args!("{} starts with a spreadsheet's error; mend its field", quoted(text))));
        }
        self.add_rule_or_comment(line);
        Ok(())
    }

    /// Whatever looks like a rule is one, for the loader to accept or refuse. `#R 3 4` is a position.
    pub(super) fn add_rule_or_comment(&mut self, line: &Line) {
        let text = line.text.trim();
        let is_rule = |rest: &&str| {
            let (rule, is_apart) = (rest.trim(), rest.starts_with(char::is_whitespace));
            let starts_like_one = is_apart
                || rule.trim_start_matches(['B', 'b', 'S', 's']).starts_with(|c: char| !c.is_alphabetic());
            (is_apart && text.starts_with("#r"))
                || keys::is_rule(rule)
                || (keys::is_like_rule(rule) && starts_like_one)
        };
        let stated = keys::stated_rule(text.trim_start_matches(['#', '!'])).filter(|_| self.rule.is_none());
        match stated.or_else(|| text.strip_prefix("#r").or(text.strip_prefix("#R")).filter(is_rule)) {
            Some(rule) => self.set_rule(line, rule),
            None => self.add_comment(line, text),
        }
    }

    pub(super) fn set_rule(&mut self, line: &Line, rule: &str) {
        self.rule = Some(RuleText { text: rule.trim().into(), line: line.number });
    }

    /// Obeys or refuses any setting in `words`, which stand on `line` above the pattern and are no comment.
    pub(super) fn read_message(&mut self, line: &Line, words: &str) -> Result<()> {
        let is_word = |text: &str| text.len() > 2 && !text.contains(' ');
        let setting = words.split_once(['=', ':']).map(|(key, value)| (key.trim(), value.trim()));
        let setting =
            setting.filter(|(key, value)| is_word(key) && !value.is_empty() && !value.contains(' '));
        let named = setting.filter(|(key, _)| key.eq_ignore_ascii_case("rule")).map(|(_, rule)| rule);
        if let Some(rule) = keys::stated_rule(words).or(named) {
            self.set_rule(line, rule);
            return Ok(());
        }
        let objection = setting.and_then(|(key, value)| keys::objection(key, value, &["rule"]));
        objection.map_or(Ok(()), |cause| Err(line.error(cause)))
    }

    /// Takes in a comment, which is a part of `line`.
    pub(super) fn add_comment(&mut self, line: &Line, text: &str) {
        self.script.read(line, text);
        let settings = text.strip_prefix(CHANCE_MARK).or(text.strip_prefix(CHECKPOINT_MARK));
        if let Some(chance) = settings.and_then(crate::Chance::from_words) {
            self.chance = Some(chance);
        } else if !self.comments.add(text) {
            self.leave_unread("more than a megabyte of comments");
        }
    }

    pub fn warn(&mut self, message: String) {
        self.warnings.push(Warning::new(message));
    }

    /// Notes something that the file holds and the pattern does not. Another pattern outranks anything else.
    pub(super) fn leave_unread(&mut self, what: &'static str) {
        if self.unread.is_none() || what == ANOTHER_PATTERN {
            self.unread = Some(what);
        }
    }
}

/// Whether a line is `#Life` and this version, in any case and spacing.
pub(super) fn is_life_header(line: &str, version: &str) -> bool {
    let opening = line.strip_prefix('#').and_then(|rest| rest.trim_start().split_at_checked(4));
    opening.is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case("Life") && rest.split_whitespace().next() == Some(version)
    })
}

pub(super) fn starts_in_any_case(line: &str, opening: &str) -> bool {
    line.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
}

/// Reads `x y` or `x,y`.
pub(super) fn coordinates(text: &str) -> Option<(Integer, Integer)> {
    let (x, y) = text.trim().split_once([',', ';']).or_else(|| text.trim().split_once([' ', '\t']))?;
    whole_number(x).zip(whole_number(y))
}

/// Reads plain decimal digits with or without a sign, up to the width of the widest pattern.
pub(super) fn whole_number(text: &str) -> Option<Integer> {
    let text = text.trim();
    let plain = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    let number: Integer = plain.then(|| text.parse().ok())??;
    check_level(number.bit_length()).is_ok().then_some(number)
}

/// The character at `offset`, fit for a message.
pub(super) fn symbol_at(text: &str, offset: usize) -> String {
    quoted(&text[offset..].chars().take(1).collect::<String>())
}

/// Refuses a file that has a format's marks but nothing else.
pub(super) fn require_content(found: bool) -> Result<()> {
    found
        .then_some(())
        .ok_or_else(|| crate::Error::pattern("there is no pattern in it, only comments or empty lines"))
}
