//! The lines above a matrix, a picture or a list of coordinates: titles, and the names of the columns.

use super::keys;
use super::marks::{is_dead_mark, is_live_mark};
use super::rows::{matrix, picture};
use super::words::coordinate;
use crate::Result;
use crate::format::PatternFile;
use crate::format::stream::Line;

const MOST_TITLES: usize = 6;
/// A list of more fields than this could take several times the memory of their line.
const MOST_COLUMNS: usize = 1 << 20;
/// What programs write for a cell that has no value.
const MISSING: [&str; 6] = ["NA", "NaN", "N/A", "None", "null", "inf"];
/// The pairs of names for a cell's column and its row.
const AXES: [[&str; 2]; 5] = [["x", "y"], ["c", "r"], ["col", "row"], ["column", "row"], ["column", "line"]];

/// Each heading with its line's number.
#[derive(Default)]
pub(crate) struct Headings(Vec<(u64, String)>);

impl Headings {
    /// Takes the headings off the start of `lines`, if anything stands under them.
    pub fn take(lines: &mut Vec<(u64, String)>) -> Self {
        let line_and_row = |index: usize| Some((&lines.get(index)?.1, &lines.get(index + 1)?.1));
        let titles = lines.iter().take(MOST_TITLES).take_while(|(_, text)| is_title(text)).count();
        let are_names_at = |index| line_and_row(index).is_some_and(|(line, row)| are_names(line, row));
        let count = titles + usize::from(are_names_at(titles));
        let is_sound = |last: usize| {
            line_and_row(last).is_some_and(|(line, row)| are_names_at(last) || !is_damaged_row(line, row))
        };
        match count.checked_sub(1).is_some_and(is_sound) {
            true => Self(lines.drain(..count).collect()),
            false => Self::default(),
        }
    }

    /// The lowest heading, which is the one that may name the columns.
    pub fn last(&self) -> Option<&str> {
        self.0.last().map(|(_, text)| text.as_str())
    }

    /// Whether a line is a heading, or stands before one.
    pub fn cover(&self, line: &Line) -> bool {
        self.0.last().is_some_and(|&(number, _)| line.number <= number)
    }
}

impl PatternFile {
    /// Takes in a line that [`Headings::cover`]. A title is kept as a comment, and a rule in it is obeyed.
    pub(crate) fn add_heading(&mut self, line: &Line) -> Result<()> {
        if is_filler(line.text) {
            return Ok(());
        }
        if let Some(rule) = rule_in(line.text) {
            self.set_rule(line, rule);
        }
        if !is_title(line.text) || is_row_first(line.text).is_some() {
            self.leave_unread("the names of its columns");
            return Ok(());
        }
        let title = unquoted(line.text);
        self.read_message(line, title)?;
        self.add_comment(line, title);
        Ok(())
    }
}

/// A title without the quotation marks and the empty fields that a spreadsheet saves with it.
fn unquoted(title: &str) -> &str {
    title.trim().trim_end_matches([',', ';']).trim_matches('"')
}

/// The first word of a heading that is meant as a rule, be it sound or not.
fn rule_in(heading: &str) -> Option<&str> {
    let is_rule = |word: &&str| {
        let counts = word.strip_prefix(['B', 'b']).filter(|counts| !counts.starts_with(char::is_alphabetic));
        counts.is_some_and(keys::is_like_rule) || keys::spells_rule(word)
    };
    let words =
        heading.split([' ', '\t', '(', ')', '=', '"']).map(|word| word.trim_end_matches([',', ';', '.']));
    // A colon may follow a key, or come before a rule's grid.
    words.flat_map(|word| [word, word.split_once(':').map_or("", |(_, value)| value)]).find(is_rule)
}

/// Whether a line says nothing: an empty row of a spreadsheet, or Excel's note of its separator.
pub(crate) fn is_filler(line: &str) -> bool {
    line.trim_matches([' ', '\t', ',', ';']).is_empty() || line.trim_start().starts_with("sep=")
}

/// Whether a line is words, and not a row with some slips in it.
pub(crate) fn is_title(line: &str) -> bool {
    let is_mark = |c: &char| is_live_mark(*c) || is_dead_mark(*c);
    let is_word = |letters: &str| {
        let mut others = letters.chars().filter(|letter| !is_mark(letter));
        others.next().is_some_and(|first| others.any(|other| other != first))
    };
    let line = line.trim();
    let words = || line.split(|c: char| !c.is_alphabetic());
    let has_word = words().any(|word| is_word(word) && !is_missing(word) && matrix::value(word).is_none());
    (has_word || keys::spells_rule(unquoted(line)))
        && !line.starts_with('#')
        && 4 * line.chars().filter(is_mark).count() < 3 * line.chars().count()
        && !matrix::is_row(line)
}

/// Whether a line is like the `row` below it, with words for some of its numbers. It must not vanish as a
/// title.
fn is_damaged_row(line: &str, row: &str) -> bool {
    let separator = separator(row);
    let fields = columns(line, separator);
    let is_number = |field: &&str| matrix::value(field).is_some() || coordinate(field).is_some();
    // A title such as `Run 1` ends in a number.
    let may_be_words =
        separator == ' ' && matrix::cells_in(row).is_none() && !fields.first().is_some_and(is_number);
    fields.len() == columns(row, separator).len() && fields.iter().any(is_number) && !may_be_words
}

fn is_missing(field: &str) -> bool {
    MISSING.iter().any(|missing| field.eq_ignore_ascii_case(missing))
}

/// Whether a line names the columns of a `row`, with or without a field above the row's label.
fn are_names(line: &str, row: &str) -> bool {
    if is_row_first(line).is_some() {
        return true;
    }
    let (fields, width) = (columns(line, separator(row)), columns(row, separator(row)).len());
    let has_corner = fields.len() == width && fields.first() == Some(&"");
    let names = &fields[has_corner.into()..];
    if names.is_empty() || !(fields.len() == width || fields.len() + 1 == width) {
        return false;
    }
    let is_name = |name: &&str| name.starts_with(char::is_alphabetic) && !is_missing(name);
    // Numbers up to 1 could be cells, unless the line starts with room for the rows' labels.
    let has_room = has_corner || (fields.len() < width && line.starts_with([' ', '\t', '"']));
    match count_from(names) {
        Some(0) => has_room || names.len() > 2,
        Some(1) => names.len() > 2 || (has_room && names.len() > 1),
        Some(_) => has_corner,
        None if names.iter().all(|name| name.starts_with("[,")) => true,
        None if names.len() > 2 && is_name(&names[0]) && matrix::value(names[0]).is_none() => {
            // The first name may be that of the labels.
            count_from(&names[1..]).is_some_and(|first| first <= 1 && first + names.len() as i64 > 3)
                || (names.iter().all(is_name) && are_distinct_words(names))
        }
        None => width > 1 && names.iter().all(is_name) && are_distinct_words(names),
    }
}

fn are_distinct_words(names: &[&str]) -> bool {
    names.windows(2).all(|pair| pair[0] != pair[1])
        && names.iter().all(|name| matrix::value(name).is_none())
        && !names.iter().all(|name| picture::has_only_marks(name) || name.contains('.'))
}

/// The first of some whole numbers, if each is one more than the last.
pub(crate) fn count_from(fields: &[&str]) -> Option<i64> {
    let first = coordinate(fields.first()?).filter(|first| first.bit_length() < 32)?.to_i64()?;
    (first..).zip(fields).all(|(due, field)| coordinate(field) == Some(due.into())).then_some(first)
}

/// What parts the fields of a row. R prints a matrix with spaces, and has commas only in its labels.
pub(crate) fn separator(row: &str) -> char {
    let is_printed = row.split_whitespace().next().is_some_and(|label| label.ends_with(",]"));
    if is_printed { ' ' } else { matrix::separator(row) }
}

/// The fields of a line, without their quotation marks.
pub(crate) fn columns(line: &str, separator: char) -> Vec<&str> {
    let fields = matrix::fields_parted_by(line.trim_end(), separator);
    fields.take(MOST_COLUMNS).map(|field| field.trim_matches('"')).collect()
}

/// Whether the rows come first, if a heading such as `x,y` or `row col` names both axes.
pub(crate) fn is_row_first(heading: &str) -> Option<bool> {
    let names = Vec::from_iter(matrix::fields(heading.trim()).take(5));
    if names.len() > 4 || heading.contains('=') {
        return None;
    }
    let place = |axis: &str| {
        let is_axis = |word: &str| word.eq_ignore_ascii_case(axis);
        names.iter().position(|name| name.split(|c: char| !c.is_alphabetic()).any(is_axis))
    };
    let (column, row) = AXES.iter().find_map(|[column, row]| place(column).zip(place(row)))?;
    (column != row).then_some(row < column)
}
