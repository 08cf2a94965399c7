//! Other ways to write the same lines, in which each row of cells is a line and has two marks.

use super::marks::by_frequency;
use super::screen::{FRAME_END, Line};
use crate::format::is_live_mark;

/// Each rendition that differs from the lines themselves, but loses nothing.
pub(super) fn renditions(lines: &[Line]) -> impl Iterator<Item = Vec<Line>> {
    [a_list_a_line, halves_apart, ungrouped].into_iter().filter_map(|rendition| rendition(lines))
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
    let unpadded =
        |line: Line| Line { text: line.text.replace("  True", " True").replace("[ True", "[True"), ..line };
    has_changed.then(|| rendered.into_iter().map(unpadded).collect())
}

/// Makes two rows of each line that is drawn with half blocks.
fn halves_apart(lines: &[Line]) -> Option<Vec<Line>> {
    lines.iter().find(|line| line.text.contains(['▀', '▄']))?;
    let is_drawn = |line: &Line| {
        !line.text.is_empty() && !line.text.contains(char::is_alphanumeric) && line.text != FRAME_END
    };
    let is_last = |index: usize| is_drawn(&lines[index]) && !lines.get(index + 1).is_some_and(is_drawn);
    // A grid with an odd number of rows leaves the lower half of its last line empty.
    let is_odd =
        (0..lines.len()).filter(|&index| is_last(index)).all(|index| !lines[index].text.contains(['▄', '█']));
    let halves = |(index, line): (usize, &Line)| {
        let half = |kept, lost| Line { text: line.text.replace(kept, "█").replace(lost, " "), ..*line };
        match is_drawn(line) {
            true if is_odd && is_last(index) => vec![half('▀', '▄')],
            true => vec![half('▀', '▄'), half('▄', '▀')],
            false => vec![line.clone()],
        }
    };
    Some(lines.iter().enumerate().flat_map(halves).collect())
}

/// Draws all live cells alike, where a program marks the young or the old differently.
pub(super) fn one_live_mark(lines: &[Line]) -> Option<Vec<Line>> {
    let is_mark = |symbol: char| is_live_mark(symbol) && !symbol.is_ascii_digit();
    let is_drawn = |line: &&Line| line.text.chars().all(|symbol| is_mark(symbol) || !symbol.is_alphabetic());
    let mut marks =
        lines.iter().filter(is_drawn).flat_map(|line| line.text.chars()).filter(|&symbol| is_mark(symbol));
    let first = marks.next()?;
    marks.find(|&mark| mark != first)?;
    let alike = |line: &Line| match is_drawn(&line) {
        true => Line { text: line.text.replace(is_mark, "O"), ..*line },
        false => line.clone(),
    };
    Some(lines.iter().map(alike).collect())
}

/// Closes the gaps in rows whose cells come in groups, such as a byte at a time.
fn ungrouped(lines: &[Line]) -> Option<Vec<Line>> {
    let is_grouped = |line: &Line| {
        let mut lengths =
            line.text.split([' ', '|']).map(|group| group.chars().count()).filter(|&length| length > 0);
        let is_drawn = by_frequency(line.text.chars().take(200)).len() <= 4;
        is_drawn && lengths.next().is_some_and(|first| first >= 4 && lengths.next() == Some(first))
    };
    let sample = &lines[..lines.len().min(1000)];
    let closed = |line: &Line| Line { text: line.text.replace([' ', '|'], ""), ..*line };
    (sample.iter().filter(|line| is_grouped(line)).count() >= 3).then(|| lines.iter().map(closed).collect())
}
