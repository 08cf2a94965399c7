//! Pictures: `O` for a live cell and a space for a dead one, and what people draw instead.

use std::borrow::Cow;
use std::io::Write;

use super::shared::headings::is_title;
use super::shared::rows::picture::{LIVE, has_only_marks, is_comment, is_row};
use super::shared::series::{self, Parts};
use super::shared::{RowWriter, Sample, SizeLine, is_dead_mark, is_live_mark, not_a_cell, require_content};
use crate::format::stream::{Line, Lines};
use crate::format::{Format, PatternFile, Snapshot};
use crate::{Error, Integer, Result};

/// How much of a picture is searched for its dead cells' mark before any of it is read.
const SURVEY_BYTES: usize = 64 << 10;

pub(crate) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.frame(Format::Text, 1)?.draw(*b" O", gap, out)
}

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    let sample = Sample::of(lines)?;
    let size_line = SizeLine::find(&sample);
    let is_above_rows =
        |line: &Line| sample.headings.cover(line) || size_line.as_ref().is_some_and(|size| size.covers(line));
    let dead_mark = dead_mark(lines, is_above_rows)?;
    let (mut pattern, mut writer) = (PatternFile::default(), RowWriter::new(lines.limit));
    let mut picture = Picture { dead_mark, is_spaced: true, ..Picture::default() };
    while let Some(line) = lines.next()? {
        if is_comment(line.text) && !dead_mark.is_some_and(|mark| is_row_of_hashes(line.text, mark)) {
            if is_row(line.text) {
                let advice = "remove the comment, or use one mark for the live cells of the row";
                return Err(line.error(format_args!("this line could be a comment or a row; {advice}")));
            }
            pattern.add_remark(&line)?;
            picture.is_titled |= picture.drawn.is_none() && line.text.trim_start().starts_with('!');
            picture.has_remark_below = picture.drawn.is_some();
        } else if sample.headings.cover(&line) {
            pattern.add_heading(&line)?;
        } else if !is_above_rows(&line) {
            let row = picture.add_row(&line)?;
            writer.draw_bytes(row.as_bytes(), |byte| (byte != b' ') & (byte != b'.'))?;
            writer.down(1)?;
        }
    }
    pattern.cells = writer.finish()?;
    picture.finish(pattern, size_line)
}

fn is_row_of_hashes(line: &str, dead_mark: char) -> bool {
    line.chars().all(|mark| [dead_mark, '#', ' ', '\t'].contains(&mark))
}

/// Whether lines that all pass for comments, such as `#--#`, are rows with a rarer mark for dead cells.
pub(super) fn has_only_hash_rows(lines: &mut Lines) -> Result<bool> {
    Ok(dead_mark(lines, |_| false)?.is_some_and(|mark| mark != '.'))
}

/// Looks ahead for the mark of a dead cell, unless that is a space.
fn dead_mark(lines: &mut Lines, is_above_rows: impl Fn(&Line) -> bool) -> Result<Option<char>> {
    lines.look_ahead(SURVEY_BYTES, |lines| {
        // A line such as `#--#` is a row only if no line is anything else, and otherwise a comment.
        let (mut in_rows, mut among_hashes, mut has_only_hashes) = (None, None, true);
        while let Some(line) = lines.next()? {
            if line.text.trim_start().starts_with('!') || is_above_rows(&line) {
                continue;
            }
            let is_comment = is_comment(line.text);
            if !is_comment && line.text.contains('.') {
                return Ok(Some('.'));
            }
            let mark =
                (!is_row(line.text)).then(|| line.text.chars().find(|&mark| is_dead_mark(mark))).flatten();
            in_rows = in_rows.or(mark.filter(|_| !is_comment && has_only_marks(line.text)));
            among_hashes = among_hashes.or(mark);
            has_only_hashes &= is_row_of_hashes(line.text, among_hashes.unwrap_or('#'));
        }
        Ok(in_rows.or(among_hashes.filter(|_| has_only_hashes)))
    })
}

/// What the rows so far show about a picture.
#[derive(Default)]
struct Picture {
    /// The mark for a dead cell, unless that is a space. Beside such a mark, spaces are only layout.
    dead_mark: Option<char>,
    live_marks: Vec<char>,
    has_spaces: bool,
    has_dots: bool,
    /// Whether every row has a space between each mark and the next, and nowhere else.
    is_spaced: bool,
    width: usize,
    /// Whether some rows are short, since their dead ends were trimmed.
    ragged: bool,
    lines: u64,
    /// The first line that is not empty, and the one after the last, counted from 0.
    drawn: Option<(u64, u64)>,
    parts: Parts,
    /// Whether a comment in the style of LifeWiki stands above the rows.
    is_titled: bool,
    has_remark_below: bool,
}

impl Picture {
    /// Checks a line, and returns it as one byte a cell.
    fn add_row<'a>(&mut self, line: &Line<'a>) -> Result<Cow<'a, str>> {
        let mut row = self.in_common_marks(line)?;
        if self.dead_mark.is_some() {
            row = without_layout(row).ok_or_else(|| line.error(MIXED))?;
        }
        let has = |mark: u8| memchr::memchr(mark, row.as_bytes()).is_some();
        (self.has_spaces, self.has_dots) = (self.has_spaces || has(b' '), self.has_dots || has(b'.'));
        if self.has_spaces && has(b'.') {
            return Err(line.error(MIXED));
        }
        self.is_spaced =
            self.is_spaced && row.bytes().enumerate().all(|(x, cell)| (cell == b' ') == (x % 2 == 1));
        self.lines += 1;
        if !row.is_empty() {
            self.check_next(line, row.len())?;
            let first = self.drawn.map_or(self.lines - 1, |(first, _)| first);
            self.ragged |= self.drawn.is_some() && row.len() != self.width;
            (self.width, self.drawn) = (self.width.max(row.len()), Some((first, self.lines)));
        }
        self.parts.add(row.as_bytes(), line);
        Ok(row)
    }

    /// Refuses a row of this `width` that starts another picture, or that the file ends in the middle of.
    fn check_next(&self, line: &Line, width: usize) -> Result<()> {
        if self.has_remark_below {
            return Err(series::under_heading(line));
        }
        let are_full =
            self.parts.is_padded && !self.ragged && self.drawn.is_some_and(|(top, end)| end - top > 1);
        let cut_short = "the file ends in the middle of this row, so it seems to be cut short; get the whole \
                         file, or fill the row out";
        if are_full && width < self.width && !line.is_ended { Err(line.error(cut_short)) } else { Ok(()) }
    }

    /// The line in the marks of [`is_row`].
    fn in_common_marks<'a>(&mut self, line: &Line<'a>) -> Result<Cow<'a, str>> {
        let text = if self.dead_mark.is_some() { line.text.trim() } else { line.text.trim_end_matches('\t') };
        if self.dead_mark.is_none_or(|mark| mark == '.') && is_row(text) {
            let marks = LIVE.iter().filter(|&&mark| memchr::memchr(mark, text.as_bytes()).is_some());
            marks.for_each(|&mark| self.note_live_mark(mark.into()));
            return Ok(text.into());
        }
        let common = |(offset, mark): (usize, char)| match mark {
            _ if mark == self.dead_mark.unwrap_or('.') => Ok('.'),
            _ if mark == ' ' || (mark == '\t' && self.dead_mark.is_some()) => Ok(' '),
            _ if is_live_mark(mark) => {
                self.note_live_mark(mark);
                Ok('O')
            }
            _ if is_title(text) => Err(series::words_after_rows(line)),
            _ => {
                let advice = match self.dead_mark.filter(|_| is_dead_mark(mark)) {
                    Some(dead) => &format!("like '{dead}' it could mean dead, so use O for live cells"),
                    None => "a picture has O for a live cell, and a space or a dot for a dead one",
                };
                Err(not_a_cell(line, &text[offset..], advice))
            }
        };
        text.char_indices().map(common).collect::<Result<String>>().map(Cow::Owned)
    }

    fn note_live_mark(&mut self, mark: char) {
        if !self.live_marks.contains(&mark) {
            self.live_marks.push(mark);
        }
    }

    fn finish(self, mut pattern: PatternFile, size_line: Option<SizeLine>) -> Result<PatternFile> {
        require_content(self.drawn.is_some())?;
        let (top, size) = self.extent(size_line.as_ref())?;
        pattern.cells = pattern.cells.translated(&Integer::ZERO, &-&Integer::from(top));
        pattern.size = Some((size.0.into(), size.1.into()));
        // Among dead cells, collections of patterns use these three marks alike to pick out some live ones.
        let has_dead_cells = self.has_dots || (self.has_spaces && !self.is_spaced);
        if self.live_marks.len() > 1
            && !(has_dead_cells && self.live_marks.iter().all(|&mark| "Oo*".contains(mark)))
        {
            let marks = Vec::from_iter(self.live_marks.iter().map(|mark| format!("'{mark}'"))).join(", ");
            return Err(Error::pattern(format!(
                "the marks {marks} could all mean alive, so which cells are dead is not known; \
                 put an O for each live cell and a dot for each dead one"
            )));
        }
        if let Some(line) = self.parts.gap_in_series(self.is_titled).filter(|_| size_line.is_none()) {
            let dead = self.dead_mark.map_or("a space".into(), |mark| format!("a '{mark}'"));
            let refusal = series::refusal(format_args!("line {line}: an empty line parts the rows"));
            let advice = format!("put {dead} on each empty line that is a dead row");
            return Err(Error::pattern(format!("{refusal}, or {advice}")));
        }
        Ok(pattern)
    }

    /// The line of the top row, and the width and height.
    fn extent(&self, size_line: Option<&SizeLine>) -> Result<(u64, (u64, u64))> {
        let ((top, end), width) = (self.drawn.unwrap_or_default(), self.width as u64);
        // Empty lines around a picture are rows only where trimming its spaces could have left them.
        let may_be_trimmed = self.dead_mark.is_none();
        let drawn = (top, (width, end - top));
        let Some(size_line) = size_line else {
            return Ok(if may_be_trimmed && self.ragged { (0, (width, self.lines)) } else { drawn });
        };
        if size_line.check((width, end - top)).is_ok() {
            return Ok(drawn);
        }
        let (top, rows) = if may_be_trimmed { (0, self.lines) } else { (top, end - top) };
        let mut fitting = Vec::from_iter(size_line.orders());
        fitting.retain(|size| (may_be_trimmed || self.ragged) && width <= size.0 && end - top <= size.1);
        fitting.dedup();
        match (fitting.iter().find(|size| size.1 == rows), &fitting[..]) {
            (Some(&size), _) => Ok((top, size)),
            (None, &[size]) if may_be_trimmed && (self.ragged || rows > size.1) => Ok((top, size)),
            _ => Err(size_line.disagreement((width, rows))),
        }
    }
}

const MIXED: &str = "the picture has both dots and spaces among its cells; use one of them for dead cells";

/// A row of a dotted picture without the space between each cell and the next, unless it has others.
fn without_layout(row: Cow<'_, str>) -> Option<Cow<'_, str>> {
    if !row.contains(' ') {
        return Some(row);
    }
    row.split(' ').all(|cell| cell.len() == 1).then(|| row.replace(' ', "").into())
}
