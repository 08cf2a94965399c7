//! Which lines are rows of the grid, and which of a line's cells belong to it.

use super::marks::{Marks, Run, by_frequency};
use super::screen::Line;

/// The most blank cells that are tried as a margin.
const WIDEST_MARGIN: usize = 8;

/// Where the grid's columns lie in each line's run of cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Columns {
    /// The cells before the first column, which are a margin or a border.
    pub left: usize,
    pub width: usize,
    /// The cells in a whole run, unless rows have lost their trailing spaces.
    pub length: Option<usize>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Kind {
    Row(Vec<bool>),
    /// A row, or else something between pictures: an empty line, or a rule drawn in one of the marks.
    Filler(Vec<bool>),
    /// A line that looks much like a row, but is none.
    Broken,
    Text,
}

impl Kind {
    pub fn cells(&self) -> Option<&[bool]> {
        match self {
            Self::Row(cells) | Self::Filler(cells) => Some(cells),
            _ => None,
        }
    }

    pub fn is_row(&self) -> bool {
        matches!(self, Self::Row(_))
    }
}

/// Some lines, and the cells that one pair of marks finds in each.
pub(super) struct Rows<'a> {
    pub lines: &'a [Line],
    pub marks: &'a Marks,
    pub runs: Vec<Run>,
    /// What usually stands before a row's cells, as [`shape`] gives it.
    opening: String,
}

/// A text without its spaces, and with a 9 for each number.
fn shape(text: &str) -> String {
    let mut shape = String::new();
    for symbol in text.chars().filter(|symbol| !symbol.is_whitespace()) {
        let symbol = if symbol.is_ascii_digit() { '9' } else { symbol };
        shape.extend((symbol != '9' || !shape.ends_with('9')).then_some(symbol));
    }
    shape
}

impl<'a> Rows<'a> {
    pub fn new(lines: &'a [Line], marks: &'a Marks) -> Self {
        let runs = lines.iter().map(|line| marks.run(&line.text)).collect();
        let mut rows = Self { lines, marks, runs, opening: String::new() };
        let openings = by_frequency(rows.telling().into_iter().map(|index| shape(rows.before(index))));
        rows.opening = openings.into_iter().next().map(|(opening, _)| opening).unwrap_or_default();
        rows
    }

    pub fn before(&self, index: usize) -> &str {
        &self.lines[index].text[..self.runs[index].bytes.start]
    }

    fn after(&self, index: usize) -> &str {
        &self.lines[index].text[self.runs[index].bytes.end..]
    }

    pub fn is_numbered(&self) -> bool {
        self.opening.contains('9')
    }

    /// The lines that show best how rows look: those that are mostly cells, and of both states if any are.
    fn telling(&self) -> Vec<usize> {
        let is_mostly_cells = |&index: &usize| {
            let run = &self.runs[index];
            !run.cells.is_empty() && 5 * run.bytes.len() >= 2 * self.lines[index].text.len()
        };
        let all = Vec::from_iter((0..self.runs.len()).filter(is_mostly_cells));
        let mixed = Vec::from_iter(all.iter().copied().filter(|&index| self.runs[index].is_mixed()));
        if mixed.is_empty() { all } else { mixed }
    }

    /// The usual length of a run, unless rows are trimmed.
    fn usual_length(&self, telling: &[usize]) -> Option<usize> {
        let lengths = by_frequency(telling.iter().map(|&index| self.runs[index].cells.len()));
        let &(mut usual, count) = lengths.iter().max_by_key(|&&(length, count)| length * count)?;
        if self.is_numbered() {
            // A row's number may add to its run, by looking like a cell or by being shorter than others.
            let is_common = |&&(length, times): &&(usize, usize)| length + 2 >= usual && 6 * times >= count;
            usual = lengths.iter().filter(is_common).map(|&(length, _)| length).min()?;
        }
        let is_padded = |&index: &usize| {
            let cells = &self.runs[index].cells;
            cells.len() == usual && (cells.last() == Some(&false) || !self.after(index).trim().is_empty())
        };
        let shorter = telling.iter().filter(|&&index| self.runs[index].cells.len() < usual).count();
        (!self.marks.is_blank() || (telling.iter().any(is_padded) && 4 * shorter <= telling.len()))
            .then_some(usual)
    }

    /// The ways in which the columns may lie, first for each of the `widths` that are looked for.
    pub fn propose_columns(&self, widths: &[usize]) -> Vec<Columns> {
        let telling = self.telling();
        let length = self.usual_length(&telling);
        let mut columns = self.columns_for(length, &telling, widths);
        // A row may keep a few of its spaces, as where cells that died were drawn over.
        if self.marks.is_blank() && telling.iter().any(|&index| Some(self.runs[index].cells.len()) < length) {
            columns.extend(self.columns_for(None, &telling, widths));
        }
        columns
    }

    /// The ways in which the columns may lie in runs of this `length`, or else in trimmed ones.
    fn columns_for(&self, length: Option<usize>, telling: &[usize], widths: &[usize]) -> Vec<Columns> {
        if length.is_none() && !self.marks.is_blank() {
            return Vec::new();
        }
        let is_usual = |&&index: &&usize| match length {
            Some(length) => self.runs[index].cells.len() == length,
            None => shape(self.before(index)) == self.opening && self.after(index).trim().is_empty(),
        };
        let usual = Vec::from_iter(telling.iter().filter(is_usual).map(|&index| &self.runs[index].cells[..]));
        // A border may be drawn with the live mark.
        let is_border = |end: fn(&[bool]) -> Option<&bool>| {
            usize::from(usual.len() >= 3 && usual.iter().all(|cells| end(cells) == Some(&true)))
        };
        let border = (is_border(<[bool]>::first), is_border(<[bool]>::last));
        let longest = usual.iter().map(|cells| cells.len()).max().unwrap_or(0);
        let length =
            length.or((border.1 > 0 && usual.iter().all(|cells| cells.len() == longest)).then_some(longest));
        let mut found = Vec::new();
        for (left, right) in [(0, 0), (border.0, border.1 * usize::from(length.is_some()))] {
            let end = length.unwrap_or(usize::MAX).saturating_sub(right);
            let live = usual.iter().flat_map(|cells| (left..cells.len().min(end)).filter(|&x| cells[x]));
            // Blanks at either side may be cells or margins.
            let (first, past) = match self.marks.dead.trim().is_empty() {
                true => live.fold((end, left), |(first, past), x| (first.min(x), past.max(x + 1))),
                false => (left, end),
            };
            let lefts = (left..=first.min(left + WIDEST_MARGIN)).chain((first < past).then_some(first));
            for &width in widths {
                let fitting = lefts.clone().filter(|left| (past..=end).contains(&(left + width)));
                found.extend(fitting.map(|left| Columns { left, width, length }));
            }
            let mut spans = Vec::from_iter(length.map(|_| (left, end)));
            if first < past {
                spans.insert(if widths.is_empty() { 0 } else { spans.len() }, (first, past));
                spans.extend([(left, past), (first, end.min(past + 1)), (left.max(first.max(1) - 1), past)]);
            }
            let spans = spans.into_iter().filter(|(left, end)| left < end);
            found.extend(spans.map(|(left, end)| Columns { left, width: end - left, length }));
        }
        // Other lines, such as a dump of the input, may outnumber the rows.
        let is_seen = |width: &&usize| self.runs.iter().any(|run| run.cells.len() == **width);
        let exact = widths.iter().filter(is_seen).filter(|_| length.is_some() && !self.marks.is_blank());
        found.extend(exact.map(|&width| Columns { left: 0, width, length: Some(width) }));
        let mut columns = Vec::new();
        for proposal in found {
            columns.extend((!columns.contains(&proposal)).then_some(proposal));
        }
        columns
    }

    /// What each line is. A rule of dots is believed only `if_dots_rule`, since it is so like a dead row.
    pub fn kinds(&self, columns: Columns, if_dots_rule: bool) -> Vec<Kind> {
        let mut kinds = Vec::from_iter((0..self.lines.len()).map(|index| {
            let Some(run) = self.row(index, columns) else {
                return if self.is_like_a_row(index, columns) { Kind::Broken } else { Kind::Text };
            };
            let cells = Vec::from_iter((0..columns.width).map(|x| run.get(columns.left + x) == Some(&true)));
            let mark = if cells[0] { &self.marks.live } else { &self.marks.dead }.trim();
            let is_even = cells.iter().all(|&cell| cell == cells[0]);
            let is_rule = match columns.length {
                Some(_) if mark.is_empty() => !run.is_empty() && run.iter().all(|&cell| cell),
                Some(_) => is_even && !mark.contains(char::is_numeric) && (mark != "." || if_dots_rule),
                None => !run.contains(&true) || (run.len() >= 3 && !run.contains(&false)),
            };
            let is_heading = (is_even || columns.length.is_none()) && self.has_prompt(index);
            if is_rule || is_heading { Kind::Filler(cells) } else { Kind::Row(cells) }
        }));
        if columns.length.is_none() {
            // A rule may be longer than the rows.
            kinds.iter_mut().zip(&self.runs).filter(|(_, run)| !run.is_mixed()).for_each(|(kind, _)| {
                if *kind == Kind::Broken {
                    *kind = Kind::Text;
                }
            });
        }
        kinds
    }

    /// Whether something that could be more cells stands beside the line's run.
    pub fn has_stray_marks(&self, index: usize) -> bool {
        let is_known = |symbol: char| symbol == ' ' || self.marks.alphabet().any(|known| known == symbol);
        let has_mark = |text: &str| {
            [&self.marks.dead, &self.marks.live]
                .iter()
                .any(|mark| !mark.trim().is_empty() && text.contains(*mark))
        };
        let after =
            self.after(index).strip_prefix(self.marks.between.trim_end()).unwrap_or(self.after(index));
        [self.before(index), after].iter().any(|text| has_mark(text) && text.chars().all(is_known))
    }

    /// Whether words stand before the line's cells, which other rows do not have.
    pub fn has_prompt(&self, index: usize) -> bool {
        let before = self.before(index);
        before.contains(char::is_alphabetic) && shape(before) != self.opening
    }

    /// The line's run without what a prompt or a number has added to it, if the line is a row.
    fn row(&self, index: usize, columns: Columns) -> Option<&[bool]> {
        let (cells, before) = (&self.runs[index].cells[..], self.before(index));
        let is_dead_from = |cells: &[bool], x: usize| !cells.iter().skip(x).any(|&cell| cell);
        let Some(length) = columns.length else {
            if !cells.contains(&true) {
                return (shape(&self.lines[index].text) == self.opening).then_some(&[]);
            }
            let cells = match shape(before) == self.opening {
                true => cells,
                false if before.contains(&self.marks.live) || !self.has_prompt(index) => return None,
                false => cells.strip_prefix(&[false]).unwrap_or(cells),
            };
            let fits =
                self.after(index).trim().is_empty() && is_dead_from(cells, columns.left + columns.width);
            return fits.then_some(cells);
        };
        match cells.len().checked_sub(length) {
            Some(0) => Some(cells),
            Some(surplus) if self.has_prompt(index) || (self.is_numbered() && surplus <= 2) => {
                Some(&cells[surplus..])
            }
            // Blanks fit at any offset, so a dead row may seem a cell longer or shorter.
            _ if self.marks.is_blank() && is_dead_from(cells, 0) => {
                (length > 2 && cells.len().abs_diff(length) == 1).then_some(cells)
            }
            Some(_) if self.marks.is_blank() => is_dead_from(cells, length).then_some(cells),
            _ => None,
        }
    }

    fn is_like_a_row(&self, index: usize, columns: Columns) -> bool {
        let (text, marks) = (&self.lines[index].text, self.marks);
        let strange = text.chars().filter(|&symbol| !marks.alphabet().any(|known| known == symbol)).count();
        let usual = columns.width * (marks.dead.chars().count() + marks.between.chars().count());
        let length = text.chars().count();
        let is_nearly_as_long = strange <= 1 && 8 * length.abs_diff(usual) <= usual;
        (text.contains(&marks.live) || is_nearly_as_long)
            && text.contains(&marks.dead)
            && 4 * strange <= length
            && 2 * length >= usual
    }
}
