//! The header line, and the `#` lines that carry a position or a generation.

use super::runs::is_data;
use crate::error::quoted;
use crate::format::lines::Line;
use crate::format::pattern::{Pattern, RuleText, coordinates, whole_number};
use crate::{Integer, Result};

pub(in crate::format) fn is_header(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['x', 'X', 'y', 'Y', 'r', 'R'])
        && line.split_once('=').is_some_and(|(key, _)| {
            ["x", "y", "rule"].iter().any(|known| key.trim_end().eq_ignore_ascii_case(known))
        })
}

/// Returns the cells that share the line with the header, if any do.
pub(super) fn read<'a>(line: &Line<'a>, pattern: &mut Pattern) -> Result<&'a str> {
    let starts_data = |word: &&str| word.contains(['$', '!', 'o']) && is_data(word);
    let data = line.text.split_whitespace().find(|word| starts_data(word) || word.starts_with(['#', '!']));
    let (header, data) = line.text.split_at(data.map_or(line.text.len(), |word| line.offset_of(word)));
    let (mut width, mut height) = (Integer::ZERO, Integer::ZERO);
    let side = |value: &str| {
        let cause =
            || format!("{} is not a size; write the header like x = 3, y = 3, rule = B3/S23", quoted(value));
        whole_number(value)
            .filter(|side| *side >= 0)
            .ok_or_else(|| line.error_at(line.offset_of(value), cause()))
    };
    let mut unknown = Vec::new();
    for (key, value) in entries(header) {
        match key.to_ascii_lowercase().as_str() {
            "x" => width = side(value)?,
            "y" => height = side(value)?,
            "rule" | "rules" if value.is_empty() => {
                pattern.warn_once("the header's rule is empty, and is ignored")
            }
            "rule" | "rules" => pattern.rule = Some(RuleText { text: value.into(), line: line.number }),
            _ if unknown.len() < 8 => unknown.push(quoted(key)),
            _ => {}
        }
    }
    if !unknown.is_empty() {
        pattern.warnings.push(format!("line {}: ignored {} in the header", line.number, unknown.join(", ")));
    }
    pattern.size = (width > 0 && height > 0).then_some((width, height));
    if data.starts_with('#') {
        pattern.add_comment(data);
        return Ok(&data[..0]);
    }
    Ok(data)
}

/// Each `key = value`. Commas cannot part them, since a value such as `B3/S23:T8,8` holds its own.
fn entries(header: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut pieces = header.split('=').peekable();
    let mut key = pieces.next().unwrap_or_default().trim();
    std::iter::from_fn(move || {
        let piece = pieces.next()?.trim();
        let (value, next_key) = match pieces.peek() {
            Some(_) => piece.rsplit_once(is_separator).unwrap_or((piece, "")),
            None => (piece, ""),
        };
        Some((std::mem::replace(&mut key, next_key), value.trim_end_matches(is_separator)))
    })
    .filter(|(key, _)| !key.is_empty())
}

/// Reads a line that starts with `#`.
pub(super) fn read_remark(line: &Line, pattern: &mut Pattern) -> Result<()> {
    let text = line.text.trim();
    if text.get(..6).is_some_and(|tag| tag.eq_ignore_ascii_case("#CXRLE")) {
        return read_extension(line, &text[6..], pattern);
    }
    match ["#P", "#R"].iter().find_map(|tag| coordinates(text.strip_prefix(tag)?)) {
        Some(position) => drop(pattern.position.get_or_insert(position)),
        // The header's rule wins over an old-style one.
        None if pattern.rule.is_some() => pattern.add_comment(text),
        None => pattern.add_remark(line),
    }
    Ok(())
}

fn read_extension(line: &Line, text: &str, pattern: &mut Pattern) -> Result<()> {
    for (key, value) in entries(text) {
        let refuse =
            |wanted| line.error_at(line.offset_of(value), format_args!("{} is not {wanted}", quoted(value)));
        if key.eq_ignore_ascii_case("Pos") {
            pattern.position =
                Some(coordinates(value).ok_or_else(|| refuse("a position, such as Pos=-5,7"))?);
        } else if key.eq_ignore_ascii_case("Gen") {
            let generation = value.parse::<Integer>().ok().filter(|generation| *generation >= 0);
            pattern.generation = generation.ok_or_else(|| refuse("a generation, such as Gen=100"))?;
        } else {
            pattern.warn_once("only Pos and Gen are read from the #CXRLE line");
        }
    }
    Ok(())
}
