//! The header line, and the `#` lines that carry a position or a generation.

use super::runs::is_data;
use crate::Result;
use crate::error::quoted;
use crate::format::patterns::shared::{PatternFile, coordinates, keys, whole_number};
use crate::format::stream::{Line, starts_in_any_case};

pub(crate) fn is_header(line: &str) -> bool {
    let line = line.trim_start();
    let is_known = |key: &str| ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known));
    line.starts_with(['x', 'X', 'y', 'Y', 'r', 'R'])
        && line.split_once('=').is_some_and(|(key, _)| is_known(key.trim_end()))
}

/// Whether a line under a header starts with a further key.
pub(super) fn goes_on(line: &str) -> bool {
    line.split_once('=')
        .is_some_and(|(key, _)| key.len() > 1 && key.trim_end().chars().all(char::is_alphabetic))
}

/// Returns the cells that share the line with the header, if any do. A header may take several lines.
pub(super) fn read<'a>(line: &Line<'a>, pattern: &mut PatternFile) -> Result<&'a str> {
    let starts_data = |word: &&str| word.contains(['$', '!', 'o']) && is_data(word) || is_marked_data(word);
    let data = line.text.split_whitespace().find(|word| starts_data(word) || word.starts_with(['#', '!']));
    let (header, data) = line.text.split_at(data.map_or(line.text.len(), |word| line.offset_of(word)));
    let (mut width, mut height) = pattern.size.take().unwrap_or_default();
    let side = |value: &str| {
        let cause =
            || format!("{} is not a size; write the header like x = 3, y = 3, rule = B3/S23", quoted(value));
        whole_number(value).ok_or_else(|| line.error_on(value, cause()))
    };
    let mut rule = None;
    for (key, value) in entries(header) {
        match key.to_ascii_lowercase().as_str() {
            "x" => width = side(value)?,
            "y" => height = side(value)?,
            "rule" | "rules" if value.is_empty() => {}
            "rule" | "rules" if *rule.get_or_insert(value) == value => pattern.set_rule(line, value),
            "rule" | "rules" => return Err(line.error("the header has two rules; keep only one")),
            _ => pass_over(line, (key, value), &["rule"], pattern)?,
        }
    }
    // Some programs write a negative size, which says nothing about the cells.
    if width < 0 || height < 0 {
        (width, height) = Default::default();
    }
    pattern.size = Some((width, height));
    if data.starts_with('#') {
        pattern.add_comment(line, data);
        return Ok(&data[..0]);
    }
    Ok(data)
}

/// Leaves out an entry whose key is none of the `known`, unless that could change a run.
fn pass_over(
    line: &Line,
    (key, value): (&str, &str),
    known: &[&str],
    pattern: &mut PatternFile,
) -> Result<()> {
    pattern.leave_unread("other keys in its header");
    keys::objection_in_header(key, value, known).map_or(Ok(()), |cause| Err(line.error_on(key, cause)))
}

/// Refuses a header line under the cells that is the missing rule of this pattern, and not the start of
/// another.
pub(super) fn check_late(line: &Line, pattern: &PatternFile) -> Result<()> {
    match pattern.rule.is_none() && entries(line.text).all(|(key, _)| key.eq_ignore_ascii_case("rule")) {
        true => Err(line.error("the rule stands under the cells; move it into the header above them")),
        false => Ok(()),
    }
}

/// Whether a word is rows of a multi-state pattern.
fn is_marked_data(word: &str) -> bool {
    word.contains('$') && word.chars().all(|c| matches!(c, '0'..='9' | 'A'..='X' | 'p' | '.' | '$' | '!'))
}

/// Each `key = value`. A value may hold commas, as `B3/S23:T8,8` does, and even `=`.
fn entries(header: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    // Where the key before the sign at `sign` starts, unless that sign is part of a value.
    let key_start = move |sign: usize| {
        let key_end = header[..sign].trim_end();
        let before = key_end.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let stands_alone = before.is_empty() || before.ends_with(is_separator);
        (before.len() < key_end.len() && stands_alone && !before.trim_end().ends_with('='))
            .then_some(before.len())
    };
    let mut keys =
        header.match_indices('=').filter_map(move |(sign, _)| Some((key_start(sign)?, sign))).peekable();
    std::iter::from_fn(move || {
        let (start, sign) = keys.next()?;
        let end = keys.peek().map_or(header.len(), |&(next, _)| next);
        Some((header[start..sign].trim(), header[sign + 1..end].trim_start().trim_end_matches(is_separator)))
    })
}

/// Reads a line that starts with `#`.
pub(super) fn read_remark(line: &Line, pattern: &mut PatternFile) -> Result<()> {
    let text = line.text.trim();
    if starts_in_any_case(text, "#CXRLE") {
        return read_extension(line, &text[6..], pattern);
    }
    match ["#P", "#R"].iter().find_map(|tag| coordinates(text.strip_prefix(tag)?)) {
        Some(position) => drop(pattern.position.get_or_insert(position)),
        // The header's rule wins over an old-style one.
        None if pattern.rule.is_some() => pattern.add_comment(line, text),
        None => pattern.add_remark(line)?,
    }
    Ok(())
}

fn read_extension(line: &Line, text: &str, pattern: &mut PatternFile) -> Result<()> {
    if !text.trim().is_empty() && entries(text).next().is_none() {
        return Err(line.error("cannot read the #CXRLE line; write it like #CXRLE Pos=-5,7 Gen=100"));
    }
    for (key, value) in entries(text) {
        let refuse = |wanted| line.error_on(value, format_args!("{} is not {wanted}", quoted(value)));
        if key.eq_ignore_ascii_case("Pos") {
            pattern.position =
                Some(coordinates(value).ok_or_else(|| refuse("a position, such as Pos=-5,7"))?);
        } else if key.eq_ignore_ascii_case("Gen") {
            pattern.generation = value.parse().map_err(|_| refuse("a generation, such as Gen=100"))?;
        } else {
            pass_over(line, (key, value), &["Pos", "Gen"], pattern)?;
        }
    }
    Ok(())
}
