//! Other ways to write the same lines, in which each row of cells is a line and has two marks.

use super::screen::Line;
use crate::format::is_live_mark;

/// Each rendition that differs from the lines themselves.
pub(super) fn renditions(lines: &[Line]) -> impl Iterator<Item = Vec<Line>> {
    [a_list_a_line, halves_apart, one_live_mark].into_iter().filter_map(|rendition| rendition(lines))
}

/// Puts each innermost list on a line, whether a grid was printed on one line or its rows were wrapped.
fn a_list_a_line(lines: &[Line]) -> Option<Vec<Line>> {
    let (mut rendered, mut depth, mut text, mut has_changed) = (Vec::new(), 0usize, String::new(), false);
    for line in lines {
        let mut end_line = |text: &mut String| rendered.push(Line { text: std::mem::take(text), ..*line });
        let mut has_list = false;
        for symbol in if depth > 1 { line.text.trim_start() } else { &line.text }.chars() {
            if matches!(symbol, '[' | '{') {
                if depth > 0 && has_list {
                    end_line(&mut text);
                    (has_list, has_changed) = (false, true);
                }
                depth += 1;
            } else if matches!(symbol, ']' | '}') {
                (has_list, depth) = (depth > 1, depth.saturating_sub(1));
            }
            text.push(symbol);
        }
        if depth > 1 && !has_list && !text.is_empty() {
            text = text.trim_end().to_owned() + " ";
            has_changed = true;
            continue;
        }
        let is_grid_end = depth == 0 && text.trim_end().trim_end_matches(')').ends_with("]]");
        end_line(&mut text);
        if is_grid_end {
            end_line(&mut text);
        }
    }
    // NumPy pads `True` to the width of `False`, and after a wrap that space went with the indentation.
    let unpadded = |line: Line| Line { text: line.text.replace("  True", " True").replace("[ True", "[True"), ..line };
    has_changed.then(|| rendered.into_iter().map(unpadded).collect())
}

/// Makes two rows of each line that is drawn with half blocks.
fn halves_apart(lines: &[Line]) -> Option<Vec<Line>> {
    lines.iter().find(|line| line.text.contains(['▀', '▄']))?;
    let halves = |line: &Line| {
        let is_drawn = !line.text.is_empty() && !line.text.contains(char::is_alphanumeric);
        let half = |kept, lost| Line { text: line.text.replace(kept, "█").replace(lost, " "), ..*line };
        if is_drawn { vec![half('▀', '▄'), half('▄', '▀')] } else { vec![line.clone()] }
    };
    Some(lines.iter().flat_map(halves).collect())
}

/// Draws all live cells alike, where a program marks the young or the old differently.
fn one_live_mark(lines: &[Line]) -> Option<Vec<Line>> {
    let is_mark = |symbol: char| is_live_mark(symbol) && !symbol.is_ascii_digit();
    let is_drawn = |line: &&Line| line.text.chars().all(|symbol| is_mark(symbol) || !symbol.is_alphabetic());
    let mixes_marks = |line: &Line| {
        let mut marks = line.text.chars().filter(|&symbol| is_mark(symbol));
        marks.next().is_some_and(|first| marks.any(|mark| mark != first))
    };
    lines.iter().filter(is_drawn).find(|line| mixes_marks(line))?;
    let alike = |line: &Line| match is_drawn(&line) {
        true => Line { text: line.text.replace(is_mark, "O"), ..*line },
        false => line.clone(),
    };
    Some(lines.iter().map(alike).collect())
}
