//! Cutting rows into pictures of one height.
//!
//! A filler may be a picture's row or stand between two pictures. So each gap is tried, and the pictures that are
//! expected choose among them.

use super::rows::{Kind, Rows};
use super::{Ending, Expected, Layout, Picture, Reading, trouble};
use crate::Result;
use crate::cells::Bitmap;
use crate::job::Reporter;

/// So many rows that are in no picture show that one was meant.
const TELLING_ROWS: usize = 3;
const WIDEST_GAP: usize = 4;
const NUMBERS_KEPT: usize = 6;

pub(super) struct Cutter<'a> {
    rows: &'a Rows<'a>,
    /// The lines that are left once those between each row and the next are passed over, with their indices.
    kinds: &'a [Kind],
    indices: &'a [usize],
    layout: Layout,
    expected: &'a Expected<'a>,
    pictures: Vec<Picture>,
    /// The line after the latest picture, and the fillers that stood before that picture.
    end: usize,
    gap: Option<usize>,
    /// Whether the program clears the screen with empty lines, which are then no empty pictures.
    scrolls: bool,
    doubt: Option<String>,
    has_ragged_rows: bool,
}

impl<'a> Cutter<'a> {
    pub fn new(
        rows: &'a Rows,
        (kinds, indices): (&'a [Kind], &'a [usize]),
        layout: Layout,
        expected: &'a Expected,
    ) -> Self {
        let last_row = kinds.iter().rposition(Kind::is_row).unwrap_or(0);
        let mut stretches = kinds[..last_row].split(|kind| !matches!(kind, Kind::Filler(_)));
        let scrolls =
            layout.columns.length.is_none() && stretches.any(|stretch| stretch.len() >= layout.height);
        Self {
            rows,
            kinds,
            indices,
            layout,
            expected,
            pictures: Vec::new(),
            end: 0,
            gap: None,
            scrolls,
            doubt: None,
            has_ragged_rows: false,
        }
    }

    pub fn cut(mut self, reporter: &mut Reporter) -> Result<Reading> {
        let ending = self.take_all(reporter)?.unwrap_or(Ending::Clean);
        let rest = &self.rows.lines[self.indices.get(self.end).copied().unwrap_or(self.rows.lines.len())..];
        Ok(Reading {
            closing_numbers: self.numbers_before(self.kinds.len()),
            crash: trouble::crash(rest.iter().map(|line| line.text.as_str())),
            last_line: self.end.checked_sub(1).map_or(0, |last| self.line_number(last)),
            pictures: self.pictures,
            layout: self.layout,
            doubt: self.doubt,
            is_addressed: false,
            has_ragged_rows: self.has_ragged_rows,
            ending,
        })
    }

    /// Takes pictures until the lines end, or until rows follow that cannot be passed over.
    ///
    /// What looks like a spoilt picture may be a table, such as of counts, if there is one after every picture.
    fn take_all(&mut self, reporter: &mut Reporter) -> Result<Option<Ending>> {
        // `trouble` is the first since the latest picture, and `passed_over` the first between two pictures.
        let (mut at, mut trouble, mut passed_over, mut interludes) = (0, None, None, None::<(usize, usize)>);
        while at < self.kinds.len() {
            reporter.tick()?;
            if self.kinds[at].cells().is_some()
                && let Some(top) = self.choose_top(at, reporter)?
            {
                if self.pictures.is_empty() {
                    // A title or a dump of the input may come first, but not many pictures that cannot be read.
                    if let Some(problem) = trouble.take().filter(|_| self.is_late(top)) {
                        return Ok(Some(problem));
                    }
                } else {
                    let lines = self.written_lines(top);
                    let (shortest, longest) = interludes
                        .map_or((lines, lines), |(least, most)| (least.min(lines), most.max(lines)));
                    (interludes, passed_over) = (Some((shortest, longest)), passed_over.or(trouble.take()));
                    if passed_over.is_some() && shortest < self.layout.height {
                        return Ok(passed_over);
                    }
                }
                self.take(at, top);
                at = self.end;
                continue;
            }
            let block = self.kinds[at..].iter().take_while(|&kind| *kind != Kind::Text).count();
            let is_heading = self.kinds[at] == Kind::Broken && self.holds_picture(at + 1);
            match self.leftover(at, block).filter(|_| !is_heading) {
                Some(problem) if self.is_attached(at) => return Ok(Some(problem)),
                problem => trouble = trouble.or(problem),
            }
            at += if is_heading { 1 } else { block.max(1) };
        }
        if let Some(Ending::Trouble(problem)) = passed_over {
            self.doubt = Some(problem);
        }
        let is_interlude = |(shortest, longest): (usize, usize)| {
            shortest >= self.layout.height && self.written_lines(self.kinds.len()) <= longest + WIDEST_GAP
        };
        Ok(trouble.filter(|_| !interludes.is_some_and(is_interlude)))
    }

    fn line_number(&self, at: usize) -> usize {
        self.rows.lines[self.indices[at]].number
    }

    /// The lines that are not empty, from the latest picture up to the line `top`.
    fn written_lines(&self, top: usize) -> usize {
        self.indices[self.end..top]
            .iter()
            .filter(|&&index| !self.rows.lines[index].text.trim().is_empty())
            .count()
    }

    /// Whether a first picture on this line, in an output that has to show its own start, follows several like it.
    fn is_late(&self, top: usize) -> bool {
        let alike = self.kinds[..top].iter().filter(|kind| matches!(kind, Kind::Row(_) | Kind::Broken));
        self.expected.landmarks.is_empty() && alike.count() > 2 * self.layout.height + 2 * WIDEST_GAP
    }

    /// Whether a row stands straight below the latest picture.
    fn is_attached(&self, at: usize) -> bool {
        at == self.end && !self.pictures.is_empty() && self.kinds[at].is_row()
    }

    fn holds_picture(&self, top: usize) -> bool {
        let window = self.kinds.get(top..top + self.layout.height);
        window.is_some_and(|window| window.iter().all(|kind| kind.cells().is_some()))
    }

    fn picture(&self, top: usize) -> Bitmap {
        let row = |y: usize| self.kinds.get(top + y).and_then(Kind::cells);
        Bitmap::from_fn(self.layout.columns.width, self.layout.height, |x, y| {
            row(y).is_some_and(|row| row[x])
        })
    }

    /// The line on which the next picture starts, if one starts at `at` or after the fillers there.
    fn choose_top(&self, at: usize, reporter: &mut Reporter) -> Result<Option<usize>> {
        let (height, is_trimmed) = (self.layout.height, self.layout.columns.length.is_none());
        let limit = if self.scrolls { usize::MAX } else { height + WIDEST_GAP };
        let fillers =
            self.kinds[at..].iter().take(limit).take_while(|kind| matches!(kind, Kind::Filler(_))).count();
        let has_row = self.kinds.get(at + fillers).is_some_and(Kind::is_row);
        // An editor may have taken the empty lines off the end of the file.
        let reaches_end = |top: usize| {
            let rest = &self.kinds[top..];
            is_trimmed && has_row && rest.len() < height && rest.iter().all(|kind| kind.cells().is_some())
        };
        let gaps = match self.scrolls && has_row {
            true => fillers.saturating_sub(height - 1)..=fillers,
            false => 0..=fillers.min(height + WIDEST_GAP),
        };
        let tops = gaps.map(|gap| at + gap).filter(|&top| self.holds_picture(top) || reaches_end(top));
        let mut tops = Vec::from_iter(tops);
        let is_first = self.pictures.is_empty();
        let usual = self.gap.unwrap_or(usize::from(!is_first && at == self.end));
        tops.sort_by_key(|top| (top - at).abs_diff(usual));
        match tops[..] {
            [] => return Ok(None),
            [top] if self.holds_picture(top) && (has_row || !self.scrolls) => return Ok(Some(top)),
            _ => {}
        }
        let latest = self.pictures.last().map(|picture| &picture.cells);
        let wanted = self.expected.after(latest, reporter)?;
        let mut best = None;
        for top in tops {
            let picture = self.picture(top);
            let comparable = wanted.iter().filter(|wanted| wanted.size() == picture.size());
            let distance = comparable.map(|wanted| wanted.distance(&picture)).min();
            if distance == Some(0) {
                return Ok(Some(top));
            }
            // A first picture may be nothing like a true one, so then only its end shows where it starts.
            let is_run_on = self.kinds.get(top + height).is_some_and(Kind::is_row);
            let rank = match is_first {
                true => (usize::from(is_run_on), if is_run_on { at + fillers - top } else { 0 }),
                false => (distance.unwrap_or(0), 0),
            };
            if self.holds_picture(top) && (has_row || !self.scrolls) {
                best = best.filter(|&(best, _)| best <= rank).or(Some((rank, top)));
            }
        }
        Ok(best.map(|(_, top)| top))
    }

    fn take(&mut self, at: usize, top: usize) {
        let (first, length) = (self.indices[top], self.layout.columns.length);
        if self.rows.has_prompt(first) && Some(self.rows.runs[first].cells.len()) != length {
            let line = self.line_number(top);
            self.doubt
                .get_or_insert(format!("line {line} has words before its cells; end them with a new line"));
        }
        let beside = [top.checked_sub(1), Some(top + self.layout.height)].into_iter().flatten();
        if let Some(broken) = beside.into_iter().find(|&at| self.kinds.get(at) == Some(&Kind::Broken)) {
            self.has_ragged_rows = true;
            self.doubt.get_or_insert_with(|| {
                trouble::broken_row(self.rows, self.indices[broken], self.layout.columns.width)
            });
        }
        let window = &self.indices[top..self.indices.len().min(top + self.layout.height)];
        if self.pictures.is_empty()
            && 2 * window.iter().filter(|&&index| self.rows.has_stray_marks(index)).count() > window.len()
        {
            let line = self.line_number(top);
            self.doubt.get_or_insert(format!(
                "line {line} has marks beside its cells; part all cells in the same way"
            ));
        }
        let picture = Picture { cells: self.picture(top), numbers: self.numbers_before(top) };
        if !self.pictures.is_empty() {
            self.gap = Some(top - at);
        }
        self.pictures.push(picture);
        self.end = (top + self.layout.height).min(self.kinds.len());
    }

    /// The last few numbers between the latest picture and the cells of the line `top`.
    fn numbers_before(&self, top: usize) -> Vec<u64> {
        let index = |at: usize| self.indices.get(at).copied().unwrap_or(self.rows.lines.len());
        let from = self.end.checked_sub(1).map_or(0, |last| index(last) + 1);
        let lines = self.rows.lines[from..index(top)].iter().map(|line| line.text.as_str());
        let is_own = top < self.kinds.len() && (!self.rows.is_numbered() || self.rows.has_prompt(index(top)));
        let texts = lines.chain(is_own.then(|| self.rows.before(index(top))));
        // A ruler of column numbers is no heading.
        let is_heading =
            |text: &&str| text.contains(char::is_alphabetic) || text.split_whitespace().count() < 4;
        let words =
            texts.filter(is_heading).flat_map(|text| text.split(|symbol: char| !symbol.is_ascii_digit()));
        let mut numbers = Vec::from_iter(words.rev().filter_map(|word| word.parse().ok()).take(NUMBERS_KEPT));
        numbers.reverse();
        numbers
    }

    /// What is amiss with the `count` lines from `at` on, which make no picture, unless they are harmless.
    fn leftover(&self, at: usize, count: usize) -> Option<Ending> {
        let block = &self.kinds[at..at + count];
        let rows = block.iter().filter(|kind| kind.is_row()).count();
        let broken = block.iter().filter(|&kind| *kind == Kind::Broken).count();

        let is_last = !self.kinds[at + count..].iter().any(Kind::is_row);
        let is_series = self.pictures.len() > 1 && self.gap == Some(0) && self.follows_directly();
        let ((width, height), number) = (self.layout.size(), self.pictures.len() + 1);
        let grid = format!("the grid is {width} cells wide and {height} rows high");
        if self.is_attached(at) && !is_series {
            let (line, number) = (self.line_number(at), number - 1);
            return Some(Ending::Trouble(format!("line {line}: picture {number} has more rows, but {grid}")));
        }
        let short =
            format!("picture {number} has {} rows, but {grid}", block.iter().filter_map(Kind::cells).count());
        let first_broken = block.iter().position(|kind| *kind == Kind::Broken);
        if is_last && rows > 0 && number > 1 && first_broken.is_none_or(|place| place + 1 == count) {
            return Some(Ending::CutShort(short));
        }
        (rows + broken >= TELLING_ROWS.min(height).max(2)).then(|| match first_broken {
            Some(place) => Ending::Trouble(trouble::broken_row(self.rows, self.indices[at + place], width)),
            None => Ending::Trouble(format!("line {}: {short}", self.line_number(at))),
        })
    }

    /// Whether the latest picture came straight after a row.
    fn follows_directly(&self) -> bool {
        let before = self.end.checked_sub(self.layout.height + 1);
        before.is_some_and(|before| self.kinds[before].cells().is_some())
    }
}
