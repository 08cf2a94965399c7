//! Reading macrocell, in time and memory that follow the length of the file.

use super::nodes::Nodes;
use super::{LEAF_LEVEL, corner, is_header};
use crate::cells::{BLOCK_LEVEL, Cells};
use crate::error::quoted;
use crate::format::patterns::shared::keys::stated_rule;
use crate::format::patterns::shared::{
    ANOTHER_PATTERN, MACROCELL_MARK, PatternFile, blaming_the_rule, require, symbol_at,
};
use crate::format::stream::{Line, Lines};
use crate::{Error, Format, Result};

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    blaming_the_rule(|pattern| read_into(lines, pattern))
}

fn read_into(lines: &mut Lines, pattern: &mut PatternFile) -> Result<()> {
    let (mut nodes, mut is_in_rule, limit) = (Nodes::new(), false, lines.limit);
    // A root is at least a block in our files, and more than a leaf in Golly's.
    let (mut least_root, mut is_by_golly) = (0, false);
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        // A rule file is either in comments, or follows the nodes.
        is_in_rule = pattern.take_rule_line(&line, text, is_in_rule && !is_header(text), limit)?;
        let quoted_rule = text.strip_prefix(MACROCELL_MARK.trim_end()).map(str::trim);
        match text.as_bytes().first() {
            _ if is_in_rule => {}
            _ if quoted_rule
                .map_or(Ok(false), |text| pattern.take_rule_line(&line, text, true, limit))? => {}
            None => {}
            Some(b'.' | b'*' | b'$') => {
                nodes.add_leaf(LEAF_LEVEL, &[leaf(&line, text)?]);
                least_root = least_root.max(if is_by_golly { LEAF_LEVEL + 1 } else { 0 });
            }
            Some(b'#') => read_remark(&line, text, pattern)?,
            Some(b'[') if is_header(text) && nodes.count() == 0 => {
                is_by_golly = text.contains("(golly");
                if text.contains("(lifework)") {
                    (least_root, pattern.script.is_of_saved_world) = (BLOCK_LEVEL, true);
                }
            }
            Some(b'[') if is_header(text) => {
                pattern.leave_unread(ANOTHER_PATTERN);
                break;
            }
            Some(_) => {
                let [level, mut quarters @ ..] = numbers(text).ok_or_else(|| not_a_node(&line, text))?;
                // Golly's algorithms for many states write 2x2 cells as a node of level 1.
                for state in quarters.iter_mut().filter(|_| level == 1) {
                    *state = pattern.states.note(*state, &line, line.offset_of(text)).into();
                }
                nodes.add_branch(level, quarters).map_err(|cause| line.error(cause))?;
            }
        }
        if !limit.allows(nodes.bytes().into()) || nodes.count() > i32::MAX as usize {
            return Err(limit.exceeded("the pattern"));
        }
    }
    finish(nodes, least_root, pattern)
}

/// Nothing marks the end of a file, so one that is cut short is told by the nodes that it leaves over.
fn finish(nodes: Nodes, least_root: u32, pattern: &mut PatternFile) -> Result<()> {
    if nodes.strays() > 0 {
        return Err(Error::pattern(format!(
            "its last node should hold all the others, but leaves out {}; the file seems to be cut short, \
             so get the whole of it",
            nodes.strays()
        )));
    }
    let Some((root, level)) = nodes.into_root() else {
        return Err(Error::pattern(
            "it has no nodes, so it seems to be cut short; get the whole file, or if the pattern is empty, \
             add the line 4 0 0 0 0",
        ));
    };
    let (x, y) = corner(level);
    let cells = Cells::from_tree(root, level.max(BLOCK_LEVEL), x, y);
    let too_small =
        "its last node is too small to be the root, so it seems to be cut short; get the whole file";
    require(level >= least_root || cells.is_empty(), too_small)?;
    pattern.set_placed_cells(&cells);
    Ok(())
}

fn read_remark(line: &Line, text: &str, pattern: &mut PatternFile) -> Result<()> {
    // No space need follow a tag, but a sentence that starts with its letter is a comment.
    match text.split_at_checked(2) {
        Some(("#R", rule)) if rule.starts_with([' ', '\t']) || !(rule.is_empty() || rule.contains(' ')) => {
            pattern.set_rule(line, stated_rule(&text[1..]).unwrap_or(rule));
        }
        Some(("#G", value)) if value.starts_with(|next: char| !next.is_alphabetic()) => {
            let value = value.trim();
            let cause = || format!("{} is not a generation; write it like #G 100", quoted(value));
            pattern.generation = value.parse().map_err(|_| line.error(cause()))?;
        }
        _ if text.starts_with("#FRAME") => {
            let cause = "this is a timeline of several patterns; in Golly, delete it and save again";
            return Err(line.error(cause));
        }
        _ => pattern.add_rule_or_comment(line),
    }
    Ok(())
}

/// The cells of a leaf's line. Cell (x, y) is bit x of byte y.
fn leaf(line: &Line, text: &str) -> Result<u64> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'$' if y < 8 => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            b'$' | b'.' | b'*' => {
                return Err(line.error_on(&text[offset..], "a leaf holds at most 8 rows of 8 cells"));
            }
            _ => {
                let cause = format!("{} has no place in a leaf of '.', '*' and '$'", symbol_at(text, offset));
                return Err(line.error_on(&text[offset..], cause));
            }
        }
    }
    Ok(cells)
}

fn numbers(text: &str) -> Option<[u64; 5]> {
    let (mut numbers, mut count, mut in_number) = ([0u64; 5], 0, false);
    for byte in text.bytes() {
        if byte.is_ascii_digit() {
            count += usize::from(!in_number);
            let number = numbers.get_mut(count - 1)?;
            *number = number.checked_mul(10)?.checked_add((byte - b'0').into())?;
        } else if !byte.is_ascii_whitespace() {
            return None;
        }
        in_number = byte.is_ascii_digit();
    }
    (count == 5).then_some(numbers)
}

fn not_a_node(line: &Line, text: &str) -> Error {
    line.error(format_args!(
        "{} is not a node, which is a level and four node numbers, such as 4 0 0 1 2; \
         the file may be cut short or damaged",
        quoted(text)
    ))
}
