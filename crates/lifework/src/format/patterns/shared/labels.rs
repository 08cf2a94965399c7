//! The label that pandas and R put before each row of a table.
//!
//! ```text
//! ,0,1,2        "","V1","V2"         [,1] [,2]
//! 0,0,1,0       "1",0,1         [1,]    0    1
//! 1,0,0,1       "2",1,1         [2,]    1    1
//! ```

use super::headings::{columns, count_from, is_row_first, is_title, separator};
use super::rows::matrix;
use super::sample::Sample;
use crate::error::quoted;
use crate::format::stream::Line;
use crate::{Error, Result};

pub(crate) struct Labels {
    /// The number that the next row must have, if the labels count the rows.
    due: Option<i64>,
}

/// The start of a table whose first column may be labels.
struct Table<'a> {
    first_column: Vec<&'a str>,
    width: usize,
    /// The fields of the lowest heading.
    names: Vec<&'a str>,
}

impl<'a> Table<'a> {
    /// The table in a sample, if the rows are equally long.
    fn of(sample: &'a Sample) -> Option<Self> {
        let separator = separator(sample.texts().next()?);
        let mut rows = sample.texts().map(|row| columns(row, separator));
        let first = rows.next()?;
        let (width, mut first_column) = (first.len(), vec![*first.first()?]);
        first_column.extend(rows.map_while(|row| (row.len() == width).then(|| row[0])));
        let names = sample.headings.last().map_or_else(Vec::new, |heading| columns(heading, separator));
        Some(Self { first_column, width, names })
    }

    /// Whether the names leave out the first column, or leave it a blank.
    fn has_unnamed_column(&self) -> bool {
        self.names.len() + 1 == self.width || (self.names.len() == self.width && self.names[0].is_empty())
    }

    fn labels(&self) -> Labels {
        Labels { due: count_from(&self.first_column[..1]) }
    }
}

impl Labels {
    /// The labels of a matrix, if it has any. One whose first column could be labels or cells is refused.
    pub fn of_matrix(sample: &Sample) -> Result<Option<Self>> {
        let Some(table) = Table::of(sample).filter(|table| table.width > 1) else { return Ok(None) };
        let Table { first_column, width, names } = &table;
        let is_cell = |label: &&str| matrix::value(label).is_some();
        let counts = count_from(first_column).is_some_and(|first| matches!(first, 0 | 1));
        let are_cells = first_column.iter().all(is_cell);
        let are_words = first_column.iter().all(|label| !is_cell(label) && label.parse::<f64>().is_err());
        let first_row = sample.texts().next().unwrap_or_default();
        let is_set_apart = first_row.starts_with("[1,]")
            || (counts && first_row.starts_with('"') && first_row.matches('"').count() == 2);
        let is_heading_indented =
            sample.headings.last().is_some_and(|heading| heading.starts_with([' ', '\t']));
        let are_labels = match names.len() {
            _ if is_set_apart => true,
            count if count == *width && names[0].is_empty() => true,
            count if count == *width && are_alike(names) => false,
            count if count == *width || count + 1 == *width => match (counts, are_cells) {
                (true, true) if count < *width && (is_heading_indented || are_alike(names)) => true,
                (true, true) if count == *width && count > 2 && are_alike(&names[1..]) => true,
                (true, true) => return Err(doubt(sample)),
                // Three columns under three names may rather be a list of places and states.
                (true, false) => count < *width || count > 3 || are_alike(&names[1..]),
                (false, _) => are_words || (!are_cells && count < *width && is_heading_indented),
            },
            _ => counts && !are_cells && *width > 3,
        };
        Ok(are_labels.then(|| table.labels()))
    }

    /// The labels of a list of coordinates, if it has any. The order of its rows means nothing.
    pub fn of_list(sample: &Sample) -> Option<Self> {
        let table = Table::of(sample).filter(|table| table.width == 3)?;
        let heading = sample.headings.last()?;
        let is_whole_column = table.first_column.len() == sample.lines.len();
        match table.names[..] {
            [_, first, second] if !table.has_unnamed_column() => {
                is_row_first(&format!("{first},{second}")).map(|_| table.labels())
            }
            _ if is_title(heading) && is_row_first(heading).is_none() => None,
            ["", _, _] => Some(Self { due: None }),
            _ => (table.has_unnamed_column() && is_whole_column).then_some(Self { due: None }),
        }
    }

    /// Whether the labels would show a row that is missing, or the start of another table.
    pub fn count_rows(&self) -> bool {
        self.due.is_some()
    }

    /// The rest of a line after its label.
    pub fn strip<'a>(&mut self, line: &Line<'a>) -> Result<&'a str> {
        let row = line.text.trim();
        let (label, rest) = row.split_once(separator(row)).unwrap_or((row, &row[row.len()..]));
        if let Some(due) = self.due.as_mut() {
            if count_from(&[label.trim()]) != Some(*due) {
                return Err(line.error(format_args!(
                    "the label of this row is {}, where {due} is due; rows may be missing or out of order, \
                     so save the whole table in order, or without its labels",
                    quoted(label)
                )));
            }
            *due += 1;
        }
        Ok(rest.trim_start_matches(' '))
    }
}

/// Whether names are all of one kind, as `0,1,2`, `V1,V2,V3` and `a,b,c` are.
fn are_alike(names: &[&str]) -> bool {
    let mut stems = names.iter().map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()));
    let first = stems.next();
    let is_numbered = first != names.first().copied() && stems.all(|stem| Some(stem) == first);
    is_numbered || names.iter().all(|name| name.len() == 1 && name.starts_with(char::is_alphabetic))
}

fn doubt(sample: &Sample) -> Error {
    Error::pattern(format!(
        "line {}: the first column could be cells, or the labels of the rows; keep only the cells, without \
         the line above them",
        sample.lines[0].0
    ))
}
