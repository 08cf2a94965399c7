//! Finding the pictures among a program's lines.
//!
//! Where a dead cell is a space and rows have lost their trailing spaces, an empty line may be a dead
//! row or a gap between pictures. So the reader is told which pictures to expect, and tries each gap.

use super::Source;
use super::abut::abut;
use super::screen::Screen;
use super::style::Style;
use crate::Result;
use crate::cells::Bitmap;
use crate::error::quoted;
use crate::rule::Table;

/// So many lines in a row show a style, or that a picture was meant.
const TELLING_LINES: usize = 3;
const WIDEST_GAP: usize = 3;
/// What may come between two pictures, beyond the pictures themselves, before the output counts as having no
/// more.
const MOST_BYTES_BETWEEN: usize = 1 << 24;
const MOST_LINES_BETWEEN: [usize; 2] = [1 << 20, 1 << 12];

type Row = Vec<bool>;

/// Why there is no further picture.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Clean,
    /// The output ends within a picture.
    CutShort(String),
    Unreadable(String),
}

pub(super) struct Pictures<'a> {
    screen: Screen<'a>,
    source: Source,
    style: Style,
    /// A picture's size as printed, which is the grid's unless the pictures are transposed.
    size: (usize, usize),
    count: usize,
    /// Whether rows keep their trailing spaces, so that an empty line is never a row.
    is_padded: bool,
    /// Whether a cell takes two characters.
    is_wide: bool,
    /// The empty lines that stood before the latest picture, if it followed another directly.
    gap: Option<usize>,
    /// What was wrong with the latest line that looked like a row.
    fault: Option<String>,
}

impl<'a> Pictures<'a> {
    /// Looks ahead for the style and, unless the grid's `size` is known, for the size too.
    pub fn open(
        screen: Screen<'a>,
        source: Source,
        size: Option<(usize, usize)>,
        rule: &Table,
    ) -> Result<Result<Self, String>> {
        let mut pictures = Self {
            screen,
            source,
            style: Style::SPACES,
            size: size.unwrap_or((0, 0)),
            count: 0,
            is_padded: false,
            is_wide: false,
            gap: None,
            fault: None,
        };
        pictures.renew_allowance();
        if let Err(problem) = pictures.find_style(size)? {
            return Ok(Err(problem));
        }
        if size.is_none() {
            pictures.find_size(rule)?;
        }
        Ok(Ok(pictures))
    }

    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    fn renew_allowance(&mut self) {
        let (width, height) = self.size;
        let lines = MOST_LINES_BETWEEN[usize::from(self.source == Source::Stream)];
        self.screen.allow(MOST_BYTES_BETWEEN + 16 * width * height, lines + 2 * (width + height));
    }

    fn text(&mut self, index: usize) -> Result<Option<&str>> {
        Ok(self.screen.peek(index)?.and_then(|line| line.text.as_deref()))
    }

    /// The line that is `index` ahead, if it is a row or empty.
    fn row(&mut self, index: usize) -> Result<Option<Row>> {
        let style = self.style;
        Ok(self.text(index)?.and_then(|text| style.row(text)))
    }

    fn fault_at(&mut self, index: usize, style: Option<Style>) -> Result<Option<String>> {
        let Some(line) = self.screen.peek(index)? else { return Ok(None) };
        let fault = line.text.as_deref().and_then(|text| Style::fault(style, text));
        Ok(fault.map(|fault| format!("line {}: {fault}", line.number)))
    }

    fn find_style(&mut self, size: Option<(usize, usize)>) -> Result<Result<(), String>> {
        let (window, side) =
            size.map_or((TELLING_LINES, 1), |(width, height)| (height.min(TELLING_LINES), width.min(height)));
        let (mut index, mut faults, mut first_words) = (0, 0, None);
        while self.screen.peek(index)?.is_some() {
            let mut lines = Vec::new();
            while lines.len() < window
                && let Some(text) = self.text(index + lines.len())?
            {
                lines.push(text.to_owned());
            }
            let texts = Vec::from_iter(lines.iter().map(String::as_str));
            let is_telling = |style: &Style| style.has_marks() || texts.iter().all(|text| text.len() >= side);
            if let Some(style) = Style::of(&texts).filter(|style| texts.len() == window && is_telling(style))
            {
                self.style = style;
                return Ok(Ok(()));
            }
            first_words = first_words
                .or_else(|| texts.first().filter(|text| !text.trim().is_empty()).map(|text| quoted(text)));
            let fault = self.fault_at(index, None)?;
            faults = if fault.is_some() { faults + 1 } else { 0 };
            // The first of a run of faults is the one to show.
            self.fault = if faults == 1 { fault } else { self.fault.take() };
            if faults == 2 * TELLING_LINES {
                break;
            }
            index += 1;
        }
        if first_words.is_none() && size.is_some_and(|(_, height)| index >= height) {
            return Ok(Ok(()));
        }
        let wanted = size.map_or("of three rows or more".into(), |(width, height)| {
            format!("{width} cells wide and {height} rows high")
        });
        Ok(Err(match (self.fault.take(), first_words) {
            (Some(fault), _) => fault,
            (None, Some(words)) => format!("it has no picture {wanted}; it starts with {words}"),
            (None, None) => "it is empty, so the program printed nothing".into(),
        }))
    }

    /// The first picture is the first run of rows, unless that is many pictures with nothing between them.
    fn find_size(&mut self, rule: &Table) -> Result<()> {
        let mut rows = Vec::<Row>::new();
        loop {
            let is_even = |row: &Row| rows.first().is_none_or(|first| first.len() == row.len());
            let fits = |row: &Row| !row.is_empty() && (self.style.dead.is_none() || is_even(row));
            let (style, index) = (self.style, rows.len());
            let Some(line) = self.screen.peek(index)? else { break };
            match line.text.as_deref().and_then(|text| style.row(text)).filter(fits) {
                Some(row) => rows.push(row),
                None if index >= TELLING_LINES => break,
                None => self.screen.skip(std::mem::take(&mut rows).len().max(1)),
            }
            if rows.len() >= 256 && rows.len().is_power_of_two() {
                self.size = (rows[0].len(), 2 * rows.len());
                self.renew_allowance();
                if self.source == Source::Stream && self.measure(&rows, Some(rule)) {
                    return Ok(());
                }
            }
        }
        let is_long = |row: Row| rows.first().is_some_and(|first| 2 * row.len() > first.len());
        let mut is_followed = false;
        for index in rows.len()..rows.len() + 4 * TELLING_LINES {
            is_followed = is_followed || self.row(index)?.is_some_and(is_long);
        }
        self.measure(&rows, Some(rule).filter(|_| !is_followed));
        Ok(())
    }

    /// Takes the size from a run of rows, and tells whether the `rule` showed it to be several pictures.
    fn measure(&mut self, rows: &[Row], rule: Option<&Table>) -> bool {
        /// Fewer live cells might come in pairs by chance.
        const FEWEST_IN_PAIRS: usize = 12;
        let longest = rows.iter().map(Vec::len).max().unwrap_or(1);
        self.is_wide = self.style.dead.is_none()
            && rows.iter().flatten().filter(|&&cell| cell).count() >= FEWEST_IN_PAIRS
            && is_in_pairs(rows);
        let width = if self.is_wide { longest.div_ceil(2) } else { longest };
        let all = drawn(rows, (width, rows.len()), self.is_wide);
        let height =
            rule.and_then(|rule| (TELLING_LINES..=rows.len() / 2).find(|&height| abut(&all, height, rule)));
        self.size = (width, height.unwrap_or(rows.len()).max(1));
        height.is_some()
    }

    /// The next picture. Where the lines can be read in several ways, one that is `expected` wins.
    pub fn next(&mut self, expected: &[&Bitmap]) -> Result<Result<Bitmap, Ending>> {
        self.renew_allowance();
        let (empty_lines, is_after_heading) = match self.find_start()? {
            Ok(start) => start,
            Err(ending) => return Ok(Err(ending)),
        };
        let gap = match self.may_be_trimmed() {
            true => self.choose_gap(empty_lines, is_after_heading, expected)?,
            false => empty_lines,
        };
        let rows = self.rows_from(gap, self.size.1)?;
        let picture = self.picture(&rows, self.size);
        let is_at_end = self.screen.peek(gap + rows.len().min(self.size.1 - 1))?.is_none();
        // An editor may have taken the empty lines off the end of the file.
        let is_expected = || picture.as_ref().is_some_and(|picture| expected.contains(&picture));
        let is_whole = rows.len() == self.size.1 || (is_at_end && self.may_be_trimmed() && is_expected());
        if !is_whole {
            return self.short_picture(gap, &rows, is_at_end).map(Err);
        }
        let Some(picture) = picture else {
            let (number, width) = (self.count + 1, self.size.0);
            let problem =
                format!("picture {number} is over {width} cells wide; print one character for each cell");
            return Ok(Err(Ending::Unreadable(problem)));
        };
        for index in gap..gap + rows.len() {
            let text = self.screen.peek(index)?.and_then(|line| line.text.as_deref());
            self.style.learn_from(text.unwrap_or_default());
        }
        self.is_wide |= self.seems_wide(&rows, self.size.0);
        self.screen.skip(gap + rows.len());
        (self.count, self.fault) = (self.count + 1, None);
        self.gap = Some(gap).filter(|_| self.count > 1 && !is_after_heading).or(self.gap);
        Ok(Ok(picture))
    }

    fn may_be_trimmed(&self) -> bool {
        self.style.dead.is_none() && !self.is_padded
    }

    /// Passes over headings. Gives the number of empty lines that are next, and whether there was a heading.
    fn find_start(&mut self) -> Result<Result<(usize, bool), Ending>> {
        let (mut empty_lines, mut faults, mut is_after_heading) = (0, 0, false);
        loop {
            if self.may_be_trimmed() && empty_lines == self.size.1 + self.gap.unwrap_or(WIDEST_GAP) {
                return Ok(Ok((empty_lines, is_after_heading)));
            }
            let fault = match self.row(empty_lines)? {
                Some(row) if row.is_empty() => {
                    empty_lines += 1;
                    continue;
                }
                Some(row) => match self.take_width(empty_lines, &row)? {
                    Ok(()) => return Ok(Ok((empty_lines, is_after_heading))),
                    Err(fault) => Some(fault),
                },
                None if self.may_be_trimmed() && empty_lines >= self.size.1 => {
                    return Ok(Ok((empty_lines, is_after_heading)));
                }
                None if self.screen.peek(empty_lines)?.is_none() => {
                    let fault = self.fault.take().filter(|_| self.count == 0);
                    return Ok(Err(fault.map_or(Ending::Clean, Ending::Unreadable)));
                }
                None => self.fault_at(empty_lines, Some(self.style))?,
            };
            faults = if fault.is_some() { faults + 1 } else { 0 };
            self.fault = if faults <= 1 { fault } else { self.fault.take() };
            if faults == TELLING_LINES {
                return Ok(Err(self.fault.take().map_or(Ending::Clean, Ending::Unreadable)));
            }
            self.screen.skip(std::mem::take(&mut empty_lines) + 1);
            is_after_heading = true;
        }
    }

    /// Learns what the first row of a picture shows about the layout, unless it is of the wrong length.
    fn take_width(&mut self, index: usize, row: &Row) -> Result<Result<(), String>> {
        let ((width, height), length) = (self.size, row.len());
        if self.may_be_trimmed() {
            for index in index..height.max(index + 1) {
                let Some(row) = self.row(index)? else { break };
                self.is_padded |= row.len() >= width.min(height) && row.last() == Some(&false);
            }
        }
        let is_stray = self.is_padded && length < width.min(height) && !row.contains(&true);
        if self.may_be_trimmed() || length == width || length == 2 * width {
            return Ok(Ok(()));
        }
        if self.count == 0 && length == height && self.row(index + 1)?.is_none_or(|next| next.len() == length)
        {
            self.size = (height, width);
        } else if self.style.dead.is_some() || is_stray {
            let line = self.screen.peek(index)?.map_or(0, |line| line.number);
            return Ok(Err(format!(
                "line {line}: this row has {length} cells, but the grid is {width} cells wide and {height} rows high"
            )));
        }
        Ok(Ok(()))
    }

    /// How many of the empty lines that come next are no rows.
    fn choose_gap(
        &mut self,
        empty_lines: usize,
        is_after_heading: bool,
        expected: &[&Bitmap],
    ) -> Result<usize> {
        let is_first = self.count == 0 || is_after_heading;
        let usual = if is_first { 0 } else { self.gap.unwrap_or(1) };
        let gaps =
            [usual].into_iter().chain(0..=WIDEST_GAP).map(|gap| gap.min(empty_lines)).chain([empty_lines]);
        let (mut best, size @ (width, height)) = (None, self.size);
        for gap in gaps {
            let rows = self.rows_from(gap, height)?;
            let picture = self.picture(&rows, size);
            let distance =
                picture.and_then(|picture| expected.iter().map(|wanted| wanted.distance(&picture)).min());
            if distance == Some(0) && (rows.len() == height || self.screen.peek(gap + rows.len())?.is_none())
            {
                return Ok(gap);
            }
            // A lone picture may be nothing like the true one, so then only its end shows where it starts.
            let is_run_on = is_first && self.row(gap + height)?.is_some_and(|row| !row.is_empty());
            let rank = (rows.len() < height, is_run_on, distance.filter(|_| !is_first));
            best = best.filter(|&(best, _)| best <= rank).or(Some((rank, gap)));
        }
        if self.count == 0 && width != height {
            let rows = self.rows_from(0, width)?;
            let turned = self.picture(&rows, (height, width)).map(|picture| picture.transposed());
            if rows.len() == width && turned.is_some_and(|picture| expected.contains(&&picture)) {
                self.size = (height, width);
                return Ok(0);
            }
        }
        Ok(best.map_or(0, |(_, gap)| gap))
    }

    /// Up to `most` rows in a run, from the line that is `first` ahead.
    fn rows_from(&mut self, first: usize, most: usize) -> Result<Vec<Row>> {
        let mut rows = Vec::<Row>::new();
        while rows.len() < most
            && let Some(row) = self.row(first + rows.len())?
        {
            let is_uneven =
                self.style.dead.is_some() && rows.first().is_some_and(|first| first.len() != row.len());
            if is_uneven || (row.is_empty() && !self.may_be_trimmed()) {
                break;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn seems_wide(&self, rows: &[Row], width: usize) -> bool {
        let is_long =
            |row: &Row| row.len() > width && (row.len() + 1 >= 2 * width || row[width..].contains(&true));
        (self.is_wide || rows.iter().any(is_long)) && is_in_pairs(rows)
    }

    /// The picture that some rows make, unless a live cell lies past the width.
    fn picture(&self, rows: &[Row], size: (usize, usize)) -> Option<Bitmap> {
        let is_wide = self.seems_wide(rows, size.0);
        let fits = |row: &Row| !row.iter().skip(size.0 << usize::from(is_wide)).any(|&cell| cell);
        rows.iter().all(fits).then(|| drawn(rows, size, is_wide))
    }

    fn short_picture(&mut self, gap: usize, rows: &[Row], is_at_end: bool) -> Result<Ending> {
        let ((width, height), number, next) = (self.size, self.count + 1, gap + rows.len());
        let line = self.screen.peek(next)?.map_or(0, |line| line.number);
        let uneven = self.row(next)?.filter(|row| !row.is_empty());
        let is_last_line = is_at_end || (uneven.is_some() && self.screen.peek(next + 1)?.is_none());
        let grid = format!("the grid is {width} cells wide");
        let count = format!("picture {number} has {} rows, but {grid} and {height} rows high", rows.len());
        Ok(match (self.fault_at(next, Some(self.style))?.or(self.fault.take()), uneven) {
            _ if is_last_line && self.count > 0 => Ending::CutShort(count),
            (Some(fault), None) => Ending::Unreadable(fault),
            (_, Some(row)) => {
                Ending::Unreadable(format!("line {line}: this row has {} cells, but {grid}", row.len()))
            }
            (None, None) => Ending::Unreadable(count),
        })
    }
}

/// Whether each live cell is drawn alike in two characters, as a mark and a space or as two marks.
fn is_in_pairs(rows: &[Row]) -> bool {
    let pairs = rows.iter().flat_map(|row| row.chunks(2)).map(|pair| (pair[0], pair.get(1) == Some(&true)));
    let mut live = pairs.filter(|&(first, second)| first || second);
    live.next().is_none_or(|first| live.all(|pair| pair == first))
}

fn drawn(rows: &[Row], (width, height): (usize, usize), is_wide: bool) -> Bitmap {
    let mark = |column: usize, y: usize| rows.get(y).and_then(|row| row.get(column)) == Some(&true);
    let cell = |x, y| if is_wide { mark(2 * x, y) || mark(2 * x + 1, y) } else { mark(x, y) };
    Bitmap::from_fn(width, height, cell)
}
