//! Cutting a text that holds several patterns into one text for each.

use super::rle::{is_data, is_header};
use super::{apgcode, life105, life106, macrocell, mcell};
use crate::format::stream::wholly_unwrapped;

/// The number of a line, counted from 1, and its offset.
type Start = (usize, usize);

/// Gives each pattern with its first line, counted from 1.
pub(crate) fn split(text: &str) -> Vec<(usize, &str)> {
    let signatures =
        [life105::is_header, life106::is_header, macrocell::is_header, mcell::is_header, apgcode::is_code];
    let is_signed = |content: &str| signatures.iter().any(|is_signature| is_signature(content));
    let opening = lines(text)
        .find(|(_, content)| is_signed(content) || !(content.is_empty() || content.starts_with(['#', '!'])));
    let mut starts = vec![(1, 0)];
    match opening.is_some_and(|(_, content)| is_signed(content)) {
        true => starts
            .extend(lines(text).filter(|(_, content)| is_signed(content)).skip(1).map(|(start, _)| start)),
        false => starts.extend(later_rle_starts(text)),
    }
    let ends = starts.iter().skip(1).map(|&(_, offset)| offset).chain([text.len()]);
    starts.iter().zip(ends).map(|(&(line, start), end)| (line, &text[start..end])).collect()
}

/// Each line's start, and its content without any wrapping.
fn lines(text: &str) -> impl Iterator<Item = (Start, &str)> {
    let lines = text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' });
    (1..).zip(lines).map(move |(number, line)| {
        ((number, line.as_ptr().addr() - text.as_ptr().addr()), wholly_unwrapped(line.trim()))
    })
}

/// A pattern in RLE starts just after the cells or the rule file of the last, since its comments come first.
fn later_rle_starts(text: &str) -> Vec<Start> {
    let (mut starts, mut end, mut last_line_counts) = (Vec::new(), (1, 0), false);
    let (mut has_begun, mut has_cells, mut has_ended, mut is_in_rule) = (false, false, false, false);
    for (start, content) in lines(text) {
        if last_line_counts {
            end = start;
        }
        is_in_rule = content.starts_with("@RULE") || (is_in_rule && !is_header(content));
        let is_cells = !is_in_rule && !content.starts_with('#') && is_data(content);
        let opens_pattern = match is_header(content) {
            true => has_cells || has_ended,
            false => has_ended && is_cells && content.contains(['$', '!']),
        };
        if opens_pattern {
            starts.push(end);
            (has_cells, has_ended) = (false, false);
        }
        // A `!` in a message before the first pattern ends nothing.
        has_begun |= is_cells || (!is_in_rule && is_header(content));
        let is_remark = content.starts_with(['#', '!']) && content != "!";
        let closes = has_begun && !is_in_rule && !is_remark && content.contains('!');
        last_line_counts = is_in_rule || (!has_ended && (is_cells || closes));
        (has_cells, has_ended) = (has_cells || is_cells, has_ended || closes);
    }
    starts
}
