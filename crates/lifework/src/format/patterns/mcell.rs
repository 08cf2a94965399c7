//! MCell's format: tagged lines, with the cells as runs of `.`, a letter for each state, and `$`.
//!
//! ```text
//! #MCell 4.20
//! #GAME Life
//! #RULE 23/3
//! #BOARD 20x20
//! #WRAP 1
//! #L .A$..A$3A
//! ```

use super::shared::{ANOTHER_PATTERN, RowWriter, RuleText, blaming_the_rule, not_a_cell, require};
use crate::error::quoted;
use crate::format::stream::{Line, Lines, starts_in_any_case};
use crate::format::{Format, PatternFile};
use crate::topology::first_line;
use crate::{Edges, Error, Grid, Integer, Result, Rule};

const SIGNATURE: &str = "#MCell";

pub(crate) fn is_header(line: &str) -> bool {
    starts_in_any_case(line, SIGNATURE)
}

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    blaming_the_rule(|pattern| read_into(lines, pattern))
}

fn read_into(lines: &mut Lines, pattern: &mut PatternFile) -> Result<()> {
    let mut runs = Runs { writer: RowWriter::new(lines.limit), count: None, has_ages: true };
    let (mut board, mut edges, mut has_cells) = (None, Edges::Dead, false);
    let mut may_diversify = true;
    // The game and line of a rule in a notation that is not ours.
    let mut foreign_game = None;
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        let (tag, value) =
            text.split_once([' ', '\t']).map_or((text, ""), |(tag, value)| (tag, value.trim()));
        let rule = || Some(RuleText { text: value.into(), line: line.number });
        match tag.to_ascii_uppercase().as_str() {
            "#L" => {
                foreign_game.take().map_or(Ok(()), Err)?;
                runs.read(&line, value, pattern)?;
                has_cells = true;
            }
            "#MCELL" if has_cells => {
                pattern.leave_unread(ANOTHER_PATTERN);
                break;
            }
            "#GAME" if value.eq_ignore_ascii_case("Life") => {}
            "#GAME" if value.eq_ignore_ascii_case("Generations") => runs.has_ages = false,
            "#GAME" if value.eq_ignore_ascii_case("Larger than Life") => {}
            "#GAME" => {
                let cause = format!(
                    "MCell's game {} is not supported; only Life, Generations and Larger than Life are, and a file with a #GOLLY line",
                    quoted(value)
                );
                foreign_game = Some(Error::unsupported(line.error(cause).to_string()));
            }
            "#RULE" if pattern.rule.is_none() => {
                (pattern.rule, runs.has_ages) =
                    (rule(), !value.parse::<Rule>().is_ok_and(|rule| rule.states() > 2));
            }
            "#GOLLY" => (pattern.rule, runs.has_ages, foreign_game) = (rule(), false, None),
            "#BOARD" => board = Some(size(&line, value)?),
            "#WRAP" if value == "0" => edges = Edges::Dead,
            "#WRAP" if value == "1" => edges = Edges::Wrap,
            "#WRAP" => return Err(line.error(format_args!("#WRAP is 0 or 1, and not {}", quoted(value)))),
            "#DIV" if value.contains("#SYSTEM") => may_diversify = value.contains("act=1"),
            "#DIV" if may_diversify && value.contains("act=1") => {
                let cause = "MCell's diversities (#DIV) add or remove cells during a run, and are not carried out \
                             here; remove the line to run the cells as they stand";
                return Err(Error::unsupported(line.error(cause).to_string()));
            }
            "" | "#MCELL" | "#RULE" => {}
            "#DIV" | "#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" => {
                pattern.leave_unread("MCell's settings")
            }
            tag if tag.starts_with("#D") || ["#", "#N", "#C", "#O"].contains(&tag) => {
                pattern.add_comment(&line, text)
            }
            _ if text.starts_with('#') => {
                return Err(line.error(format_args!(
                    "{} is not one of MCell's tags, such as #RULE, #BOARD, #WRAP and #L; mend it, or start a \
                     comment with #D",
                    quoted(tag)
                )));
            }
            _ => {
                let cause = format!("{} has no tag; lines of cells start with #L", quoted(text));
                return Err(line.error(cause));
            }
        }
    }
    require(has_cells && runs.count.is_none(), "it ends before its cells do; it may have been cut short")?;
    pattern.cells = runs.writer.finish()?;
    board.map_or(Ok(()), |board| place_on_board(board, edges, pattern))
}

fn size(line: &Line, text: &str) -> Result<(u64, u64)> {
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    size.ok_or_else(|| line.error(format_args!("{} is not a size; write it like #BOARD 80x40", quoted(text))))
}

/// The live cells are centred, with any odd line left over before them.
fn place_on_board((width, height): (u64, u64), edges: Edges, pattern: &mut PatternFile) -> Result<()> {
    pattern.grid = Some(Grid::new(width, height, edges).map_err(|error| Error::pattern(error.to_string()))?);
    let start = |side: u64, length: &Integer| (&(Integer::from(side + 1) - length) >> 1) + first_line(side);
    if let Some(live) = pattern.cells.bounds() {
        pattern.position = Some((start(width, live.width()), start(height, live.height())));
    }
    Ok(())
}

struct Runs {
    writer: RowWriter,
    /// A count may be split over lines.
    count: Option<u64>,
    /// Under a two-state rule, a state only colours a live cell by its age.
    has_ages: bool,
}

impl Runs {
    /// Reads `data`, which is a part of `line`.
    fn read(&mut self, line: &Line, data: &str, pattern: &mut PatternFile) -> Result<()> {
        let mut page = 0;
        for (offset, symbol) in data.char_indices() {
            let offset = line.offset_of(data) + offset;
            match symbol {
                ' ' | '\t' => {}
                '0'..='9' => {
                    let count =
                        self.count.unwrap_or(0).checked_mul(10).filter(|&count| count < u64::from(u32::MAX));
                    let count = count.ok_or_else(|| line.error_at(offset, "this count is too large"))?;
                    self.count = Some(count + u64::from(symbol as u8 - b'0'));
                }
                'a'..='j' if page == 0 => page = u64::from(symbol as u8 - b'a' + 1),
                'A'..='X' => {
                    let state = 24 * std::mem::take(&mut page) + u64::from(symbol as u8 - b'A' + 1);
                    let state = if self.has_ages { 1 } else { pattern.states.note(state, line, offset) };
                    self.writer.run(state, &take_count(&mut self.count))?;
                }
                '.' if page == 0 => self.writer.run(0, &take_count(&mut self.count))?,
                '$' if page == 0 => self.writer.down(take_count(&mut self.count))?,
                _ => {
                    let advice =
                        "MCell has only counts, a dot (dead), capital letters (alive) and $ (next row)";
                    return Err(not_a_cell(line, &line.text[offset..], advice));
                }
            }
        }
        if page == 0 { Ok(()) } else { Err(line.error("a capital letter must follow a small one")) }
    }
}

fn take_count(count: &mut Option<u64>) -> Integer {
    count.take().unwrap_or(1).max(1).into()
}
