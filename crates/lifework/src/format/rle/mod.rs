//! Run-length encoding, with Golly's extensions.
//!
//! ```text
//! #CXRLE Pos=-1,-1 Gen=4
//! #N Glider
//! x = 3, y = 3, rule = B3/S23:T8,8
//! bo$2bo$3o!
//! ```

mod header;
mod runs;
mod write;

pub(super) use header::is_header;
use runs::Runs;
pub(super) use runs::is_data;
pub(super) use write::{push_number, write};

use super::lines::Lines;
use super::{OwnRule, PatternFile};
use crate::{Error, Hint, Result};

/// How many lines of a message may come before the pattern in it.
const MOST_PROSE_LINES: usize = 100;

/// Whether a header comes soon, so that what stands before it is only a message.
pub(super) fn header_follows(lines: &mut Lines) -> Result<bool> {
    for _ in 0..MOST_PROSE_LINES {
        match lines.next()? {
            Some(line) if is_header(line.text) => return Ok(true),
            Some(_) => {}
            None => break,
        }
    }
    Ok(false)
}

/// Cuts a stream after each closing `!`, and gives each pattern with its first line, counted from 1.
pub(crate) fn split(text: &str) -> Vec<(usize, &str)> {
    let (mut starts, mut offset, mut has_ended, mut is_in_rule) = (vec![(1, 0)], 0, false, false);
    // The end of the last pattern, after which there may be only remarks.
    let (mut end, mut has_begun) = ((1, 0), false);
    for (number, line) in (1..).zip(text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })) {
        let content = line.trim();
        is_in_rule = content.starts_with("@RULE") || (is_in_rule && !is_header(content));
        let is_cells =
            !is_in_rule && !content.starts_with('#') && is_data(content) && content.contains(['$', '!']);
        if has_ended && (is_header(content) || is_cells) {
            starts.push(end);
            has_ended = false;
        }
        offset += line.len();
        // A `!` in a message before the first pattern ends nothing.
        has_begun |= !is_in_rule && (is_header(content) || is_data(content));
        if is_in_rule
            || (has_begun
                && !has_ended
                && !content.starts_with('#')
                && content.contains('!')
                && (content == "!" || !content.starts_with('!')))
        {
            (has_ended, end) = (has_ended || !is_in_rule, (number + 1, offset));
        }
    }
    let ends = starts.iter().skip(1).map(|&(_, offset)| offset).chain([text.len()]);
    starts.iter().zip(ends).map(|(&(line, start), end)| (line, &text[start..end])).collect()
}

pub(super) fn read(lines: &mut Lines, pattern: &mut PatternFile) -> Result<()> {
    let mut runs = Runs::new(lines.limit);
    let mut header_is_due = lines.look_ahead(64 << 10, header_follows)?;
    let (mut has_cells, mut is_in_rule, limit) = (false, false, lines.limit);
    while let Some(line) = lines.next()? {
        // A rule file goes on until a pattern starts, though its description may quote one.
        let text = line.text.trim();
        is_in_rule &= !((is_header(text) || text.starts_with("#CXRLE"))
            && pattern.own_rules.last().is_some_and(OwnRule::defines_rule));
        is_in_rule = pattern.take_rule_line(&line, text, is_in_rule, limit)?;
        match text {
            _ if is_in_rule => {}
            "" => {}
            text if has_cells && is_header(text) => {
                pattern.warn_of_second_pattern(&line);
                break;
            }
            text if runs.has_ended() => read_trailer(text, pattern),
            text if text.starts_with('#') => header::read_remark(&line, pattern)?,
            text if text.starts_with("[[") || (header_is_due && !has_cells && text.starts_with('!')) => {
                pattern.add_comment(text);
            }
            text if is_header(text) => {
                let data = header::read(&line, pattern)?;
                is_in_rule = runs.read(&line, data, pattern)?;
                (has_cells, header_is_due) = (!data.is_empty(), false);
            }
            text if header_is_due && !has_cells && !is_data(text) => {
                pattern.warn_once("the text before the header line is ignored");
            }
            text => {
                is_in_rule = runs.read(&line, text, pattern)?;
                has_cells = true;
            }
        }
    }
    if !has_cells && pattern.size.is_none() && !pattern.own_rules.is_empty() {
        return Err(Error::unsupported("this is a rule table, not a pattern; give it as the rule")
            .hinting(Hint::Rule));
    }
    if !has_cells {
        return Err(Error::pattern("it ends before any cell of the pattern; it may have been cut short"));
    }
    pattern.cells = runs.finish(pattern)?;
    pattern.size.take_if(|(width, height)| *width == 0 || *height == 0);
    warn_if_outside_header(pattern);
    Ok(())
}

/// Whatever follows the `!` is a comment, but one that looks like cells may be a mistake.
fn read_trailer(text: &str, pattern: &mut PatternFile) {
    if is_header(text) || (text.contains(['$', '!']) && is_data(text)) {
        pattern.warn_once("more cells follow the '!' that ends the pattern; they are not read");
    } else if !text.is_empty() {
        pattern.add_comment(text);
    }
}

fn warn_if_outside_header(pattern: &mut PatternFile) {
    if let Some(((width, height), bounds)) = pattern.size.as_ref().zip(pattern.cells.bounds())
        && (bounds.right() > *width || bounds.bottom() > *height)
    {
        let (right, bottom) = (bounds.right(), bounds.bottom());
        pattern.warn(format!(
            "the header says {width}x{height}, but the cells take {right}x{bottom}; all are read"
        ));
    }
}
