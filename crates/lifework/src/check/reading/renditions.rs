//! Other ways to write the same lines, in which each row of cells is a line and has two marks.

use std::borrow::Cow;

use super::marks::by_frequency;
use super::screen::{FRAME_END, Line, Screen};
use crate::format::is_live_mark;

/// So many lines are looked at, to tell whether a rendition is worth making.
const SAMPLE: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Rendition {
    Plain,
    /// Each colour is a character of its own.
    Painted,
    Lists,
    Halves,
    Ungrouped,
    /// Blanks and these marks are dead cells, and all others live ones, however young or old they are drawn.
    Merged {
        dead: Vec<char>,
    },
}

impl Rendition {
    /// The renditions that keep every mark apart.
    pub const FAITHFUL: [Self; 5] = [Self::Plain, Self::Lists, Self::Halves, Self::Ungrouped, Self::Painted];

    /// The ways to part the marks into live and dead, where there are more than two.
    pub fn merged(screen: &Screen) -> Vec<Self> {
        let lines = screen.painted.as_ref().unwrap_or(&screen.lines);
        let drawn = lines.iter().take(SAMPLE).filter(|line| is_drawn(&line.text));
        let marks = by_frequency(drawn.flat_map(|line| line.text.chars().take(SAMPLE)));
        let all: usize = marks.iter().map(|(_, count)| count).sum();
        let marks =
            Vec::from_iter(marks.into_iter().filter(|(_, count)| 100 * count >= all).map(|(mark, _)| mark));
        let may_be_dead = |mark: &char| *mark != ' ' && (!is_live_mark(*mark) || "x+".contains(*mark));
        let others = Vec::from_iter(marks.iter().copied().filter(may_be_dead).take(4));
        let pairs = (0..others.len()).flat_map(|one| (0..one).map(move |other| [other, one]));
        let sets = [Vec::new()].into_iter().chain(others.iter().map(|&mark| vec![mark]));
        let sets = sets.chain(pairs.map(|pair| pair.map(|place| others[place]).to_vec()));
        sets.filter(|_| marks.len() > 2).map(|dead| Self::Merged { dead }).collect()
    }

    /// The lines in this rendition, unless it has nothing to change.
    pub fn of<'a>(&self, screen: &'a Screen) -> Option<Cow<'a, [Line]>> {
        match self {
            Self::Plain => Some(Cow::from(&screen.lines)),
            Self::Painted => screen.painted.as_ref().map(Cow::from),
            Self::Lists => a_list_a_line(&screen.lines).map(Cow::from),
            Self::Halves => halves_apart(&screen.lines).map(Cow::from),
            Self::Ungrouped => ungrouped(&screen.lines).map(Cow::from),
            Self::Merged { dead } => {
                Some(two_marks(screen.painted.as_ref().unwrap_or(&screen.lines), dead).into())
            }
        }
    }

    /// Whether a live cell might look like a dead one.
    pub fn blurs(&self, screen: &Screen) -> bool {
        matches!(self, Self::Merged { .. }) || (screen.painted.is_some() && *self != Self::Painted)
    }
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
    let is_cells = |line: &Line| {
        !line.text.is_empty() && !line.text.contains(char::is_alphanumeric) && line.text != FRAME_END
    };
    let is_last = |index: usize| is_cells(&lines[index]) && !lines.get(index + 1).is_some_and(is_cells);
    // A grid with an odd number of rows leaves the lower half of its last line empty.
    let is_odd =
        (0..lines.len()).filter(|&index| is_last(index)).all(|index| !lines[index].text.contains(['▄', '█']));
    let halves = |(index, line): (usize, &Line)| {
        let half = |kept, lost| Line { text: line.text.replace(kept, "█").replace(lost, " "), ..*line };
        match is_cells(line) {
            true if is_odd && is_last(index) => vec![half('▀', '▄')],
            true => vec![half('▀', '▄'), half('▄', '▀')],
            false => vec![line.clone()],
        }
    };
    Some(lines.iter().enumerate().flat_map(halves).collect())
}

/// Whether a line is no heading. Those have words, of several different letters.
fn is_drawn(text: &str) -> bool {
    let letters = text.chars().filter(|&symbol| symbol.is_alphabetic() && !is_live_mark(symbol));
    text != FRAME_END
        && letters.clone().next().is_none_or(|first| letters.into_iter().all(|letter| letter == first))
}

/// Draws live cells with `O`, and dead ones with a space. A frame stays as it is.
fn two_marks(lines: &[Line], dead: &[char]) -> Vec<Line> {
    let is_frame = |symbol: char| "|│║[],".contains(symbol);
    let mark = |symbol: char| match symbol {
        _ if is_frame(symbol) => symbol,
        _ if symbol == ' ' || dead.contains(&symbol) => ' ',
        _ => 'O',
    };
    let is_rule = |text: &str| !text.contains(' ') && (text.starts_with("+-") || text.contains(['─', '═']));
    let merged = |line: &Line| match is_drawn(&line.text) && !is_rule(&line.text) {
        true => Line { text: line.text.chars().map(mark).collect(), ..*line },
        false => line.clone(),
    };
    lines.iter().map(merged).collect()
}

/// Closes the gaps in rows whose cells come in groups, such as a byte at a time.
fn ungrouped(lines: &[Line]) -> Option<Vec<Line>> {
    let is_grouped = |line: &Line| {
        let mut lengths =
            line.text.split([' ', '|']).map(|group| group.chars().count()).filter(|&length| length > 0);
        let is_drawn = by_frequency(line.text.chars().take(200)).len() <= 4;
        is_drawn && lengths.next().is_some_and(|first| first >= 4 && lengths.next() == Some(first))
    };
    let sample = &lines[..lines.len().min(SAMPLE)];
    let closed = |line: &Line| Line { text: line.text.replace([' ', '|'], ""), ..*line };
    (sample.iter().filter(|line| is_grouped(line)).count() >= 3).then(|| lines.iter().map(closed).collect())
}
