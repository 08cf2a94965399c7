//! What a reader finds in a file.

use super::comments::{CHANCE_MARK, CHECKPOINT_MARK};
use super::keys;
use super::rows::matrix::starts_with_error;
use super::script::Script;
use crate::cells::Cells;
use crate::error::{printable, quoted};
use crate::format::stream::{Line, wholly_unwrapped};
use crate::format::{Comments, Format, OwnRule, SeenStates};
use crate::platform::MemoryLimit;
use crate::rule::opened_rule_name;
use crate::{Error, ErrorKind, Grid, Integer, Result, Rule, Warning};

pub(crate) const ANOTHER_PATTERN: &str = "another pattern";

/// A file's cells, and whatever else it says. Where they go on a grid is for the loader to decide.
#[derive(Debug, Default)]
pub(crate) struct PatternFile {
    /// The cells, counted from the top left cell of the box.
    pub cells: Cells,
    /// The width and height of the box: an RLE header, or the whole of a picture.
    pub size: Option<(Integer, Integer)>,
    /// Where the file puts the top left cell of the box.
    pub position: Option<(Integer, Integer)>,
    /// The rule, left as text with any grid suffix, since a rule that the caller replaces need not be known.
    pub rule: Option<RuleText>,
    /// The grid that the format itself implies.
    pub grid: Option<Grid>,
    pub generation: Integer,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
    /// What the file holds beside this pattern and its comments, as a phrase such as "another pattern". A
    /// copy of the pattern would lose it.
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
    pub rule: Option<Rule>,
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
    /// The file with these cells, in a box of this width and height.
    pub(crate) fn with_cells(self, cells: Cells, size: (impl Into<Integer>, impl Into<Integer>)) -> Self {
        Self { cells, size: Some((size.0.into(), size.1.into())), ..self }
    }

    /// Takes cells that are at their true coordinates. The box is that of the live ones.
    pub(crate) fn set_placed_cells(&mut self, cells: &Cells) {
        if let Some(bounds) = cells.bounds() {
            self.cells = cells.translated(&-bounds.x(), &-bounds.y());
            self.position = Some((bounds.x().clone(), bounds.y().clone()));
        }
    }

    /// Takes in a line that starts with `#` or `!`: a rule in one of the old notations, or a comment.
    pub(crate) fn add_remark(&mut self, line: &Line) -> Result<()> {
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
            let cause = format!("{} starts with a spreadsheet's error; mend its field", quoted(text));
            return Err(line.error(cause));
        }
        self.add_rule_or_comment(line);
        Ok(())
    }

    /// Whatever looks like a rule is one, for the loader to accept or refuse. `#R 3 4` is a position.
    pub(crate) fn add_rule_or_comment(&mut self, line: &Line) {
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

    pub(crate) fn set_rule(&mut self, line: &Line, rule: &str) {
        self.rule = Some(RuleText { text: rule.trim().into(), line: line.number });
    }

    /// Obeys or refuses any setting in `words`, which stand on `line` above the pattern and are no comment.
    pub(crate) fn read_message(&mut self, line: &Line, words: &str) -> Result<()> {
        let is_word = |text: &str| text.len() > 2 && !text.contains(' ');
        let setting = words.split_once(['=', ':']).map(|(key, value)| (key.trim(), value.trim()));
        let setting =
            setting.filter(|(key, value)| is_word(key) && !value.is_empty() && !value.contains(' '));
        let named = setting.filter(|(key, _)| key.eq_ignore_ascii_case("rule")).map(|(_, rule)| rule);
        let alone = Some(words.trim()).filter(|word| keys::spells_rule(word));
        if let Some(rule) = keys::stated_rule(words).or(named).or(alone) {
            self.set_rule(line, rule);
            return Ok(());
        }
        let objection = setting.and_then(|(key, value)| keys::objection(key, value, &["rule"]));
        objection.map_or(Ok(()), |cause| Err(line.error(cause)))
    }

    /// Takes in a comment, which is a part of `line`.
    pub(crate) fn add_comment(&mut self, line: &Line, text: &str) {
        self.script.read(line, text);
        let settings = text.strip_prefix(CHANCE_MARK).or(text.strip_prefix(CHECKPOINT_MARK));
        if let Some(chance) = settings.and_then(crate::Chance::from_words) {
            self.chance = Some(chance);
        } else if !self.comments.add(text) {
            self.leave_unread("more than a megabyte of comments");
        }
    }

    /// Takes `text`, which is a part of `line`, into a rule file if it opens one or if one `is_open`.
    pub(crate) fn take_rule_line(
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
        Ok(self.own_rules.last_mut().map(|rule| rule.text.extend([text, "\n"])).is_some())
    }

    /// Notes something that the file holds and the pattern does not. Another pattern outranks anything else.
    pub(crate) fn leave_unread(&mut self, what: &'static str) {
        if self.unread.is_none() || what == ANOTHER_PATTERN {
            self.unread = Some(what);
        }
    }
}

/// Runs a reader. If it cannot make out the cells, a rule that is refused may be the reason.
pub(crate) fn blaming_the_rule(read: impl FnOnce(&mut PatternFile) -> Result<()>) -> Result<PatternFile> {
    let mut pattern = PatternFile::default();
    let Err(error) = read(&mut pattern) else { return Ok(pattern) };
    let written = pattern.rule.filter(|rule| !crate::rule::is_file_name(rule.without_grid()));
    let foreign = written.and_then(|rule| Some((rule.line, rule.without_grid().parse::<Rule>().err()?)));
    Err(match foreign.filter(|_| error.kind() == ErrorKind::InvalidPattern) {
        Some((line, reason)) => Error::pattern(format!("{error}; also, line {line}: {reason}")),
        None => error,
    })
}

/// Refuses the file with this message, unless it `is_sound`.
pub(crate) fn require(is_sound: bool, message: &str) -> Result<()> {
    if is_sound { Ok(()) } else { Err(Error::pattern(message)) }
}

/// Refuses a file that has a format's marks but nothing else.
pub(crate) fn require_content(found: bool) -> Result<()> {
    require(found, "there is no pattern in it, only comments or empty lines")
}
