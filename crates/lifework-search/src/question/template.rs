//! Reading pictures of generations in which some cells are free.

use std::path::Path;
use std::str::FromStr;

use lifework::{Error, ErrorKind, Result, Settings, internal};
use serde::Serialize;

use crate::space::{Mark, Point};

/// A template may have at most so many generations, and so many cells on a side.
const MOST: usize = 10_000;

/// Pictures of successive generations, with blank lines between them.
///
/// | Mark | Cell |
/// |---|---|
/// | `.` or `0` | Dead, as is everything outside the pictures |
/// | `O`, `o`, `*` or `1` | Alive |
/// | `2` to `9`, or `B` to `N` | Dying, under Generations |
/// | `?` | Free |
/// | `=` | Free, but the same in each picture that has `=` there. All such cells together are a still life |
///
/// A line such as `generation 20` before a picture skips to that generation, and those between are all free. A line
/// that starts with `!` or `#` is a comment.
///
/// ```
/// use lifework_search::{Search, Template};
///
/// let corner: Template = "OO??\nO.??\n????\n????".parse()?;
/// let completed = Search::of_template(corner).smallest().first()?.unwrap();
/// assert_eq!(completed.apgcode(), Some("xs5_253"));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Template {
    pub(crate) size: Point,
    /// Each picture's generation, and its marks in reading order.
    pub(crate) pictures: Vec<(usize, Vec<Mark>)>,
}

/// A picture as it is written.
struct Sketch {
    generation: usize,
    first_line: usize,
    rows: Vec<Vec<Mark>>,
}

impl Template {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let text = internal::read_text(path.as_ref(), &Settings::default());
        text.and_then(|text| text.parse()).map_err(|error| internal::in_file(error, path.as_ref()))
    }

    pub(crate) fn generations(&self) -> usize {
        self.pictures.last().map_or(0, |&(generation, _)| generation + 1)
    }
}

fn fault(line: usize, cause: impl std::fmt::Display) -> Error {
    internal::error(ErrorKind::InvalidPattern, format!("line {line}: {cause}"))
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut sketches, mut is_open, mut heading) = (Vec::<Sketch>::new(), false, None);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let is_row = |line: &&str| {
            line.trim().starts_with(|first| mark(first).is_some()) && generation(line).is_none()
        };
        let indent = |line: &str| line.chars().take_while(|blank| blank.is_whitespace()).count();
        let least_indent = text.split(['\n', '\r']).filter(is_row).map(indent).min().unwrap_or(0);
        for (number, whole) in (1..).zip(text.split(['\n', '\r'])) {
            let (line, next) = (whole.trim(), sketches.last().map_or(0, |sketch| sketch.generation + 1));
            if let Some(named) = generation(line) {
                let named =
                    named.parse().ok().filter(|named| (next..MOST).contains(named) && heading.is_none());
                let advice = || {
                    fault(
                        number,
                        format!("a picture of a generation from {next} to {} has to come here", MOST - 1),
                    )
                };
                (heading, is_open) = (Some((named.ok_or_else(advice)?, number)), false);
            } else if line.is_empty() {
                is_open = false;
            } else if !is_comment(line) {
                if !std::mem::replace(&mut is_open, true) {
                    let generation = heading.take().map_or(next, |(named, _)| named);
                    sketches.push(Sketch { generation, first_line: number, rows: Vec::new() });
                }
                let row = row(line, indent(whole) > least_indent).map_err(|cause| fault(number, cause))?;
                sketches.last_mut().into_iter().for_each(|sketch| sketch.rows.push(row.clone()));
            }
        }
        if let Some((_, number)) = heading {
            return Err(fault(number, "no picture follows this heading; the file may be cut short"));
        }
        Self::of_sketches(sketches)
    }
}

impl Template {
    fn of_sketches(sketches: Vec<Sketch>) -> Result<Self> {
        let Some(first) = sketches.first() else {
            let message =
                "there is no picture; draw one with . for a dead cell, O for a live one and ? for a free one";
            return Err(internal::error(ErrorKind::InvalidPattern, message.into()));
        };
        let (width, height) = (first.rows[0].len(), first.rows.len());
        for Sketch { generation, first_line, rows } in &sketches {
            // A short row could mean dead cells as well as free ones.
            let cause = match rows.iter().position(|row| row.len() != width) {
                Some(at) => format!(
                    "row {} of this picture has {} cells, and the first of all has {width}",
                    at + 1,
                    rows[at].len()
                ),
                None if rows.len() != height => {
                    format!("this picture has {} rows, and the first has {height}", rows.len())
                }
                None if width.max(height).max(*generation) < MOST => continue,
                None => return Err(fault(*first_line, "the template is too large")),
            };
            return Err(fault(*first_line, format!("{cause}; fill them out to one size, with . or ?")));
        }
        let pictures = sketches.into_iter().map(|sketch| (sketch.generation, sketch.rows.concat()));
        Ok(Self { size: [width as i32, height as i32], pictures: pictures.collect() })
    }
}

/// A line of `#` among dots is a picture drawn with the wrong mark, which must not be passed over.
fn is_comment(line: &str) -> bool {
    line.starts_with('!')
        || line.starts_with('#') && (line == "#" || line.contains(|other| !"#.?= ".contains(other)))
}

/// What follows the word in a heading.
fn generation(line: &str) -> Option<&str> {
    let (word, rest) = line.trim().split_at_checked("generation".len())?;
    word.eq_ignore_ascii_case("generation").then(|| rest.trim().trim_end_matches(':'))
}

fn mark(character: char) -> Option<Mark> {
    Some(match character {
        '?' => Mark::Free,
        '=' => Mark::Still,
        '.' => Mark::State(0),
        'O' | 'o' | '*' => Mark::State(1),
        '0'..='9' => Mark::State(character as u8 - b'0'),
        'A'..='N' => Mark::State(character as u8 - b'A' + 1),
        _ => return None,
    })
}

/// The marks of a row, which may all have spaces or commas between them.
fn row(line: &str, is_indented: bool) -> std::result::Result<Vec<Mark>, String> {
    let is_gap = |gap: char| gap.is_whitespace() || gap == ',' || gap == ';';
    let words = Vec::from_iter(line.split(is_gap).filter(|word| !word.is_empty()));
    let marks = words.iter().flat_map(|word| word.chars()).map(|character| {
        let shown = internal::quoted(&character.to_string());
        mark(character).ok_or(format!(
            "{shown} is no cell; write . for a dead one, O for a live one and ? for a free one"
        ))
    });
    let marks = marks.collect::<std::result::Result<Vec<_>, _>>()?;
    let is_even = words.len() == 1 || (words.len() == marks.len() && !line.contains("  "));
    match is_even && !is_indented {
        true => Ok(marks),
        false => Err("a space here could be a dead cell or only a gap; write . for each dead cell".into()),
    }
}
