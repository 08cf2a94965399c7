//! Life 1.05: pictures of `.` and `*`, each under the position of its top left cell.
//!
//! ```text
//! #Life 1.05
//! #D A glider
//! #R 23/36
//! #P -1 -1
//! .*
//! ..*
//! ***
//! ```

use std::io::{self, Write};

use super::shared::{ANOTHER_PATTERN, coordinates, is_life_header, not_a_cell, require};
use crate::cells::{Block, CellsBuilder};
use crate::error::quoted;
use crate::format::stream::{Line, Lines};
use crate::format::{Format, PatternFile, Snapshot, full_rule};
use crate::{Integer, Result};

pub(crate) fn is_header(line: &str) -> bool {
    is_life_header(line, "1.05")
}

/// Whether a line starts a picture. A bare `#P` puts it at (0, 0).
pub(super) fn is_position(line: &str) -> bool {
    line.strip_prefix("#P").is_some_and(|rest| rest.is_empty() || coordinates(rest).is_some())
}

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    let (mut pattern, mut builder) = (PatternFile::default(), CellsBuilder::new(lines.limit));
    let (mut x, mut y) = (Integer::ZERO, Integer::ZERO);
    let (mut has_rows, mut in_picture, mut after_gap) = (false, false, false);
    while let Some(line) = lines.next()? {
        match line.text.trim() {
            "" => after_gap = in_picture,
            text if is_header(text) && has_rows => {
                pattern.leave_unread(ANOTHER_PATTERN);
                break;
            }
            text if is_header(text) => {}
            text if is_position(text) => {
                (x, y) = coordinates(&text[2..]).unwrap_or_default();
                (in_picture, after_gap) = (false, false);
            }
            text if text.starts_with('#') => read_remark(&line, text, &mut pattern)?,
            _ if after_gap => {
                let advice = "put a '.' on it if it is a dead row, or else remove it";
                return Err(line.error(format_args!("an empty line stands above this row; {advice}")));
            }
            text => {
                read_row(&line, text, (&x, &y), &mut builder)?;
                (y, has_rows, in_picture) = (y + 1, true, true);
            }
        }
    }
    let cut_short = "it ends where a row is due, so it seems to be cut short; get the whole file, or add the \
                     row '.' if this is all of it";
    require(in_picture, cut_short)?;
    pattern.set_placed_cells(&builder.finish()?);
    Ok(pattern)
}

fn read_remark(line: &Line, text: &str, pattern: &mut PatternFile) -> Result<()> {
    let (tag, value) = text.split_at_checked(2).unwrap_or((text, ""));
    // A word that starts with the letter of a tag is a comment.
    let is_word = value.starts_with(char::is_alphabetic);
    match (tag, value.trim()) {
        ("#N", "") => pattern.rule = None,
        ("#R" | "#r", rule) if !is_word => pattern.set_rule(line, rule),
        ("#P", place) if !is_word => {
            let cause = format!("{} is not a position; write it like #P -5 7", quoted(place));
            return Err(line.error(cause));
        }
        _ => pattern.add_rule_or_comment(line),
    }
    Ok(())
}

fn read_row(line: &Line, row: &str, (x, y): (&Integer, &Integer), builder: &mut CellsBuilder) -> Result<()> {
    if let Some(offset) = row.find(|symbol| !matches!(symbol, '.' | '*' | 'O' | 'o')) {
        let advice = "Life 1.05 has * for a live cell and a dot for a dead one";
        return Err(not_a_cell(line, &row[offset..], advice));
    }
    row.as_bytes().chunks(64).zip((0u64..).step_by(64)).try_for_each(|(cells, step)| {
        let word = cells.iter().rfold(0, |word, &cell| word << 1 | u64::from(cell != b'.'));
        builder.add_word(&(x + step), y, word)
    })
}

/// A picture for each block keeps rows within the format's 80 characters, and skips empty space.
pub(crate) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.check_population(Format::Life105, 1)?;
    // Counted from the pattern's own corner, the blocks are the same whichever engine ran.
    let bounds = snapshot.cells.bounds();
    let cells = bounds.map(|bounds| snapshot.cells.rooted_in(&bounds, snapshot.limit)).transpose()?;
    writeln!(out, "{gap}#Life 1.05")?;
    for (_, text) in snapshot.comments.tagged() {
        writeln!(out, "{}", format!("#D {text}").trim_end())?;
    }
    writeln!(out, "{}", rule_line(&full_rule(snapshot.rule, snapshot.grid)))?;
    let Some(cells) = cells else { return Ok(writeln!(out, "#P 0 0\n.")?) };
    Ok(cells.blocks().try_for_each(|(x, y, block)| write_picture(&x, &y, block.rows(), out))?)
}

/// The format's own notation has survival first. Any rule beyond it is written as Golly reads it.
fn rule_line(rule: &str) -> String {
    let counts = rule.strip_prefix('B').and_then(|rest| rest.split_once("/S"));
    let is_digits = |set: &str| set.bytes().all(|byte| byte.is_ascii_digit());
    match counts {
        Some(("3", "23")) => "#N".into(),
        Some((birth, survival)) if is_digits(birth) && is_digits(survival) => {
            format!("#R {survival}/{birth}")
        }
        _ => format!("#R {rule}"),
    }
}

fn write_picture(x: &Integer, y: &Integer, block: &Block, out: &mut dyn Write) -> io::Result<()> {
    let is_used = |row: &u64| *row != 0;
    let Some((top, bottom)) = block.iter().position(is_used).zip(block.iter().rposition(is_used)) else {
        return Ok(());
    };
    let left = block.iter().fold(0, |all, row| all | row).trailing_zeros();
    writeln!(out, "#P {} {}", x + left, y + top as u64)?;
    block[top..=bottom].iter().map(|row| row >> left).try_for_each(|row| {
        let width = (row | 1).ilog2() as usize + 1;
        let mut line: [u8; 65] = std::array::from_fn(|x| b".*"[(row.unbounded_shr(x as u32) & 1) as usize]);
        line[width] = b'\n';
        out.write_all(&line[..=width])
    })
}
