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
pub(super) use runs::is_data;
pub(super) use write::{push_number, write};

use super::Pattern;
use super::lines::Lines;
use super::pattern::require_content;
use crate::Result;
use runs::Runs;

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

pub(super) fn read(lines: &mut Lines) -> Result<Pattern> {
    let (mut pattern, mut runs) = (Pattern::default(), Runs::new(lines.limit));
    let (mut started, header_is_due) = (false, lines.look_ahead(1 << 16, header_follows)?);
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        if text.is_empty() {
            continue;
        }
        if started && is_header(text) {
            pattern.warn_of_second_pattern(&line);
            break;
        } else if runs.has_ended() {
            if text.contains('$') && is_data(text) {
                pattern
                    .warn_once("there are more cells after the '!' that ends the pattern; they are not read");
            }
            pattern.add_comment(text);
        } else if text.starts_with('#') {
            header::read_remark(&line, &mut pattern)?;
        } else if text.starts_with("[[") || (!started && text.starts_with('!')) {
            pattern.add_comment(text);
        } else if is_header(text) {
            let data = header::read(&line, &mut pattern)?;
            runs.read(&line, data, &mut pattern)?;
            started = true;
        } else if !started && header_is_due && !(is_data(text) && text.contains('$')) {
            pattern.warn_once("the text before the header line is not part of the pattern, and is ignored");
        } else {
            runs.read(&line, text, &mut pattern)?;
            started = true;
        }
    }
    require_content(started)?;
    pattern.cells = runs.finish(&mut pattern)?;
    warn_if_outside_header(&mut pattern);
    Ok(pattern)
}

fn warn_if_outside_header(pattern: &mut Pattern) {
    if let Some(((width, height), bounds)) = pattern.size.as_ref().zip(pattern.cells.bounds())
        && (bounds.right() > *width || bounds.bottom() > *height)
    {
        let (right, bottom) = (bounds.right(), bounds.bottom());
        pattern.warnings.push(format!(
            "the header says {width}x{height}, but the cells take {right}x{bottom}; all are read"
        ));
    }
}
