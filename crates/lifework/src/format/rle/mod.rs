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

use super::Pattern;
use super::lines::Lines;
use crate::{Error, Result};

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

pub(super) fn read(lines: &mut Lines, pattern: &mut Pattern) -> Result<()> {
    let mut runs = Runs::new(lines.limit);
    let mut header_is_due = lines.look_ahead(64 << 10, header_follows)?;
    let mut has_cells = false;
    while let Some(line) = lines.next()? {
        match line.text.trim() {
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
                runs.read(&line, data, pattern)?;
                (has_cells, header_is_due) = (!data.is_empty(), false);
            }
            text if header_is_due && !has_cells && !is_data(text) => {
                pattern.note_own_rule(text);
                pattern.warn_once("the text before the header line is ignored");
            }
            text => {
                runs.read(&line, text, pattern)?;
                has_cells = true;
            }
        }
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
fn read_trailer(text: &str, pattern: &mut Pattern) {
    if is_header(text) || (text.contains(['$', '!']) && is_data(text)) {
        pattern.warn_once("more cells follow the '!' that ends the pattern; they are not read");
    } else if !text.is_empty() {
        pattern.note_own_rule(text);
        pattern.add_comment(text);
    }
}

fn warn_if_outside_header(pattern: &mut Pattern) {
    if let Some(((width, height), bounds)) = pattern.size.as_ref().zip(pattern.cells.bounds())
        && (bounds.right() > *width || bounds.bottom() > *height)
    {
        let (right, bottom) = (bounds.right(), bounds.bottom());
        pattern.warn(format!(
            "the header says {width}x{height}, but the cells take {right}x{bottom}; all are read"
        ));
    }
}
