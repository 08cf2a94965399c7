//! Lists of live cells, a pair of coordinates to a line, perhaps under headings, their count or the grid's
//! size.
//!
//! ```text
//! 8 8
//! (3, 2)
//! (4, 2)
//! ```

use super::shared::headings::{self, is_filler};
use super::shared::{Labels, Sample, coordinate, require, require_content};
use crate::cells::{Cells, CellsBuilder};
use crate::error::quoted;
use crate::format::stream::{Line, Lines};
use crate::format::{Format, PatternFile};
use crate::{Error, Hint, Integer, Result};

const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];
const SIZE_ADVICE: &str = "read it as size-xy if columns come first, or size-yx if rows do";
const WITH_SIZE: Hint = Hint::Formats(&["size-xy", "size-yx"]);

/// The numbers on a line, if it has nothing else and at most three.
fn numbers(text: &str) -> Option<Vec<Integer>> {
    let inside = text.trim_matches(|c: char| BRACKETS.contains(&c) || matches!(c, ' ' | '\t' | ',' | ';'));
    let words = inside.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !word.is_empty());
    words.take(4).map(coordinate).collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() <= 3)
}

/// Whether lines are pairs, under at most three other numbers, and cannot be a matrix of 0 and 1.
///
/// With `is_under_size`, the first pair does not count against a matrix.
pub(super) fn is_list(sample: &Sample, is_under_size: bool) -> bool {
    let lines = Vec::from_iter(sample.texts().map_while(numbers).filter(|numbers| !numbers.is_empty()));
    let Some(first) = lines.first() else { return false };
    let pairs = Vec::from_iter(lines.iter().filter(|numbers| numbers.len() == 2));
    let is_counted = first.len() == 1 && first[0] == pairs.len();
    let is_size = is_under_size && first.len() == 2;
    let has_others =
        pairs.iter().skip(is_size.into()).copied().flatten().any(|number| *number != 0 && *number != 1);
    let is_bracketed = sample.texts().any(|text| text.starts_with(['(', '{']));
    let is_regular = lines.iter().take(4).skip(1).all(|numbers| numbers.len() <= 2);
    !pairs.is_empty() && is_regular && (has_others || is_counted || is_bracketed)
}

/// Whether each pair has its row first, if the heading or the comment above the pairs says so.
pub(super) fn is_row_first(sample: &Sample) -> Option<bool> {
    let is_of_pairs = |comment: &&str| {
        comment.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).count() == 2
            && sample.texts().next().and_then(numbers).is_some_and(|numbers| numbers.len() <= 2)
    };
    let comment = sample.comment.as_deref().map(|comment| comment.trim().trim_start_matches(['#', '!']));
    sample.headings.last().or(comment.filter(is_of_pairs)).and_then(headings::is_row_first)
}

/// Unless the caller `named` the format, only a heading can give the order within a pair.
pub(crate) fn read(lines: &mut Lines, named: Option<Format>) -> Result<PatternFile> {
    let (sample, format, is_named) = (Sample::of(lines)?, named.unwrap_or(Format::Xy), named.is_some());
    let (has_size, stated) = (matches!(format, Format::SizeXy | Format::SizeYx), is_row_first(&sample));
    let is_row_first = stated.filter(|_| !is_named).unwrap_or(matches!(format, Format::Yx | Format::SizeYx));
    if stated.is_some_and(|stated| stated != is_row_first) {
        let first = if is_row_first { "column" } else { "row" };
        return Err(Error::pattern(format!(
            "its heading puts the {first} first, and the format {format} does not; name the other order, or \
             remove the heading"
        )));
    }
    let (mut pattern, mut builder) = (PatternFile::default(), CellsBuilder::new(lines.limit));
    let (mut header, mut pairs, mut labels) = (Vec::new(), Pairs::default(), Labels::of_list(&sample));
    let has_names = stated.is_some() && sample.headings.last().is_some();
    while let Some(line) = lines.next()? {
        let text = match line.text.trim() {
            text if text.starts_with(['#', '!']) => pattern.add_remark(&line).map(|()| "")?,
            text if is_filler(text) => "",
            _ if sample.headings.cover(&line) => pattern.add_heading(&line).map(|()| "")?,
            text => labels.as_mut().map_or(Ok(text), |labels| labels.strip(&line))?,
        };
        match numbers(text).as_deref() {
            Some([]) => {}
            Some([first, second]) if !has_size || !header.is_empty() => {
                pairs.add(first, second, &line);
                let (x, y) = if is_row_first { (second, first) } else { (first, second) };
                builder.add_word(x, y, 1)?;
            }
            Some(numbers)
                if pairs.count == 0 && header.len() + numbers.len() <= 3 && (has_size || !has_names) =>
            {
                header.extend_from_slice(numbers)
            }
            Some([_]) if pairs.count == 1 && header.is_empty() => return Err(size_refusal()),
            _ => {
                let advice = "each line holds two whole numbers, and nothing else";
                return Err(line.error(format_args!("{} is not a cell; {advice}", quoted(text))));
            }
        }
    }
    require_content(pairs.count > 0 || !header.is_empty())?;
    check_last_pair(pairs.last.as_ref())?;
    if labels.is_some() {
        pattern.leave_unread("the labels of its rows");
    }
    let cells = builder.finish()?;
    if has_size {
        let [first, second] = sides(&header, &pairs)?;
        let size = if is_row_first { (second, first) } else { (first, second) };
        return in_box(cells, size, pattern);
    }
    match &header[..] {
        [] if !is_named && !has_names && pairs.may_start_with_size() => return Err(size_refusal()),
        [] => {}
        [count] => pairs
            .check_count(count, &format!("if it is the side of a square grid, {SIZE_ADVICE}"))
            .map_err(|error| error.hinting(WITH_SIZE))?,
        _ => return Err(size_refusal()),
    }
    if !is_named && stated.is_none() {
        return Err(Error::pattern(
            "it is a list of coordinates, in which the column (xy) or the row (yx) could come first; name its \
             format, or put x,y or row,col on a line above it",
        )
        .hinting(Hint::Formats(&["xy", "yx"])));
    }
    // Programs count from the corner of their grid, which is where a pattern without a position goes.
    match cells.bounds().is_some_and(|bounds| *bounds.x() < 0 || *bounds.y() < 0) {
        true => pattern.set_placed_cells(&cells),
        false => pattern.cells = cells,
    }
    Ok(pattern)
}

/// Refuses a list whose `last` pair, which comes with its line, is the one that many programs end a list
/// with.
pub(super) fn check_last_pair(last: Option<&([Integer; 2], u64)>) -> Result<()> {
    let Some((_, line)) = last.filter(|(pair, _)| pair.iter().all(|number| *number == -1)) else {
        return Ok(());
    };
    let advice = "remove it, or if it is a live cell, move it up a line";
    Err(Error::pattern(format!("line {line}: a last pair of -1 -1 often only ends a list; {advice}")))
}

fn size_refusal() -> Error {
    Error::pattern(format!(
        "the first line may be the size of the grid, and no cell. If it is, {SIZE_ADVICE}; \
         if it is a cell, as xy or yx"
    ))
    .hinting(Hint::Formats(&["size-xy", "size-yx", "xy", "yx"]))
}

/// The size in a header, which is one side or two, and then perhaps the count of the cells.
fn sides(header: &[Integer], pairs: &Pairs) -> Result<[Integer; 2]> {
    if let Some(count) = header.get(2) {
        pairs.check_count(count, "the file may be cut short")?;
    }
    let may_be_count = header.len() == 1 && header[0] == pairs.count.saturating_sub(1);
    let doubt = "the first line may be a count, and the second the size; put the size first";
    require(!(may_be_count && pairs.may_start_with_size()), doubt)?;
    let sides = [0, 1].map(|axis| header[axis.min(header.len() - 1)].clone());
    match sides.iter().all(|side| *side > 0) {
        true => Ok(sides),
        false => Err(Error::pattern("the first line is no size; name the format of a list without one")
            .hinting(Hint::Formats(&["xy", "yx"]))),
    }
}

fn in_box(cells: Cells, (width, height): (Integer, Integer), pattern: PatternFile) -> Result<PatternFile> {
    if let Some(live) = cells.bounds()
        && (*live.x() < 0 || *live.y() < 0 || live.right() > width || live.bottom() > height)
    {
        return Err(Error::pattern(format!(
            "its size is {width} columns by {height} rows, but its cells reach from column {}, row {} to \
             column {}, row {}; they have to count from 0, in the same order as the size",
            live.x(),
            live.y(),
            live.right() - 1,
            live.bottom() - 1
        )));
    }
    Ok(pattern.with_cells(cells, (width, height)))
}

/// What a list shows about whether its first and last pairs are cells at all.
#[derive(Default)]
struct Pairs {
    count: u64,
    /// The first pair, unless it is in brackets, as a size would not be.
    first: Option<[Integer; 2]>,
    /// The greatest numbers of the pairs after the first.
    greatest: [Integer; 2],
    has_zero: bool,
    has_negative: bool,
    /// The last pair and its line.
    last: Option<([Integer; 2], u64)>,
}

impl Pairs {
    fn add(&mut self, first: &Integer, second: &Integer, line: &Line) {
        self.count += 1;
        self.last = Some(([first.clone(), second.clone()], line.number));
        self.has_negative |= *first < 0 || *second < 0;
        if self.count == 1 {
            self.first = (!line.text.contains(BRACKETS)).then(|| [first.clone(), second.clone()]);
            return;
        }
        self.has_zero |= *first == 0 || *second == 0;
        for (greatest, number) in self.greatest.iter_mut().zip([first, second]) {
            *greatest = number.max(greatest).clone();
        }
    }

    /// Whether all other cells would fit a grid that has the first pair as its size, in either order.
    fn may_start_with_size(&self) -> bool {
        let Some([first, second]) = &self.first else { return false };
        // Without a 0, the list may count from 1.
        let fits = |axis: usize, side: &Integer| {
            *side > 0 && &self.greatest[axis] + u32::from(self.has_zero) <= *side
        };
        !self.has_negative && ((fits(0, first) && fits(1, second)) || (fits(0, second) && fits(1, first)))
    }

    fn check_count(&self, count: &Integer, advice: &str) -> Result<()> {
        let cause = format!("it starts with a count of {count}, but lists {} cells; {advice}", self.count);
        require(*count == self.count, &cause)
    }
}
