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

pub(crate) use header::is_header;
use runs::Runs;
pub(crate) use runs::is_data;
pub(crate) use write::write;

use super::shared::{ANOTHER_PATTERN, blaming_the_rule, require};
use crate::format::stream::{Line, Lines, starts_in_any_case};
use crate::format::{Format, OwnRule, PatternFile};
use crate::{Error, Hint, Result};

/// How many lines of a message may come before the pattern in it.
const MOST_PROSE_LINES: usize = 100;

/// Whether a line is the header, or opens a rule file, which may stand before it.
pub(crate) fn is_opening(line: &str) -> bool {
    is_header(line) || starts_in_any_case(line, "@RULE")
}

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

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    blaming_the_rule(|pattern| read_into(lines, pattern))
}

fn read_into(lines: &mut Lines, pattern: &mut PatternFile) -> Result<()> {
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
                header::check_late(&line, pattern)?;
                pattern.leave_unread(ANOTHER_PATTERN);
                break;
            }
            text if runs.has_ended() => read_trailer(&line, text, &runs, pattern)?,
            // Without a `!`, the remarks of the next pattern follow the cells directly.
            text if has_cells && text.starts_with('#') => pattern.add_comment(&line, text),
            text if text.starts_with('#') => header::read_remark(&line, pattern)?,
            text if text.starts_with("[[") || (header_is_due && !has_cells && text.starts_with('!')) => {
                pattern.add_comment(&line, text);
            }
            text if is_header(text) || (!has_cells && pattern.size.is_some() && header::goes_on(text)) => {
                let data = header::read(&line, pattern)?;
                is_in_rule = runs.read(&line, data, pattern)?;
                (has_cells, header_is_due) = (!data.is_empty(), false);
            }
            text if header_is_due && !has_cells && !is_data(text) => {
                pattern.read_message(&line, text)?;
                pattern.script.read(&line, text);
                pattern.leave_unread("a message above the pattern");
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
    require(has_cells, "it ends before any cell of the pattern; it may have been cut short")?;
    pattern.cells = runs.finish(pattern)?;
    pattern.size.take_if(|(width, height)| *width == 0 || *height == 0);
    Ok(())
}

/// Reads `text`, which is a part of `line` after the `!`: a comment, or the cells of another pattern.
fn read_trailer(line: &Line, text: &str, runs: &Runs, pattern: &mut PatternFile) -> Result<()> {
    let is_cells = text.contains(['$', '!']) && is_data(text);
    if is_cells && pattern.unread != Some(ANOTHER_PATTERN) && runs.lacks_rows(pattern) {
        let cause = "more cells follow a '!' that comes before the header's last row; remove that '!', \
                     or give these cells a header of their own";
        return Err(line.error_on(text, cause));
    }
    if is_cells || is_header(text) {
        pattern.leave_unread(ANOTHER_PATTERN);
    } else if !text.is_empty() {
        pattern.add_comment(line, text);
    }
    Ok(())
}
