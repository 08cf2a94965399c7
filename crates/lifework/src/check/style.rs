//! The marks that a program draws its cells with, and a line as a row of them.

use crate::error::quoted;
use crate::format::{is_dead_mark, is_live_mark};

const BORDERS: [char; 3] = ['|', '│', '║'];
/// Beside a mark for dead cells, these characters only part one cell from the next.
const SEPARATORS: &str = " \t,;[]|│║";
/// The marks for a live cell that one picture may mix.
const COMMON_LIVE_MARKS: &str = "Oo*#X";

#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    /// The mark for a dead cell. Without one, a dead cell is a space.
    pub dead: Option<char>,
    /// The mark for a live cell, which is not known until a live cell has been seen.
    live: Option<char>,
}

impl Style {
    pub const SPACES: Self = Self { dead: None, live: None };

    /// The style in which all of these lines are rows, if there is one.
    pub fn of(lines: &[&str]) -> Option<Self> {
        let marks = || lines.iter().flat_map(|line| line.chars());
        let style = Self {
            dead: marks().find(|&mark| is_dead_mark(mark)),
            live: marks().find(|&mark| is_live_mark(mark)),
        };
        let rows: Vec<_> = lines.iter().map(|line| style.row(line)).collect::<Option<_>>()?;
        let is_sound = match style.dead {
            Some(_) => rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len()),
            // Two marks with at most a space between each and the next are not both alive.
            None => {
                marks().all(|mark| !is_live_mark(mark) || Some(mark) == style.live)
                    || lines.iter().any(|line| line.contains("  "))
            }
        };
        is_sound.then_some(style)
    }

    pub fn has_marks(self) -> bool {
        self.dead.or(self.live).is_some()
    }

    /// Takes the mark for live cells from a row, if it is still unknown.
    pub fn learn_from(&mut self, row: &str) {
        self.live = self.live.or_else(|| row.chars().find(|&mark| is_live_mark(mark)));
    }

    fn is_alive(self, mark: char) -> bool {
        let is_common = |mark| COMMON_LIVE_MARKS.contains(mark);
        self.live.map_or(is_live_mark(mark), |live| live == mark || (is_common(live) && is_common(mark)))
    }

    fn is_known(self, mark: char) -> bool {
        match self.dead {
            Some(dead) => self.is_alive(mark) || dead == mark || SEPARATORS.contains(mark),
            None => self.is_alive(mark) || mark == ' ' || BORDERS.contains(&mark),
        }
    }

    /// The cells on a line, unless it is a heading or a rule.
    pub fn row(self, line: &str) -> Option<Vec<bool>> {
        let is_rule = self.live.is_some_and(|live| !line.contains(live))
            && !line.is_empty()
            && line.chars().all(|mark| self.is_alive(mark));
        if is_rule || !line.chars().all(|mark| self.is_known(mark)) {
            return None;
        }
        let inside = line.trim_start().strip_prefix(BORDERS).unwrap_or(line);
        let inside = inside.trim_end().strip_suffix(BORDERS).unwrap_or(inside);
        let marks = line.chars().filter(|&mark| !SEPARATORS.contains(mark));
        Some(match self.dead {
            Some(_) => marks.map(|mark| self.is_alive(mark)).collect(),
            None if inside.contains(BORDERS) => {
                inside.split(BORDERS).map(|cell| !cell.trim().is_empty()).collect()
            }
            None => inside.chars().map(|mark| mark != ' ').collect(),
        })
    }

    /// What keeps a line from being a row, if it looks as though it was meant as one.
    pub fn fault(style: Option<Self>, line: &str) -> Option<String> {
        const ADVICE: &str = "print O for a live cell and a space or a dot for a dead one, or 1 and 0";
        // Prose has many different characters, and a rule has one.
        const MOST_KINDS: usize = 5;
        let mut kinds = Vec::new();
        for mark in line.chars() {
            kinds.extend((!kinds.contains(&mark)).then_some(mark));
            if kinds.len() > MOST_KINDS {
                return None;
            }
        }
        let is_usual = |mark| is_live_mark(mark) || is_dead_mark(mark) || SEPARATORS.contains(mark);
        let is_known = |mark| style.map_or(is_usual(mark), |style| style.is_known(mark));
        if kinds.len() < 2 || kinds.iter().filter(|&&mark| !is_known(mark)).count() > 2 {
            return None;
        }
        let quoted = |mark: char| quoted(&mark.to_string());
        if let Some((column, mark)) = (1..).zip(line.chars()).find(|&(_, mark)| !is_known(mark)) {
            let place = format!("the character {} in column {column}", quoted(mark));
            return Some(format!("{place} is not understood as a cell; {ADVICE}"));
        }
        let doubt = |means: fn(char) -> bool, state: &str| {
            let mut alike = kinds.iter().filter(|&&mark| means(mark));
            let (first, second) = (quoted(*alike.next()?), quoted(*alike.next()?));
            Some(format!("{first} and {second} could both mean {state}; {ADVICE}"))
        };
        doubt(is_live_mark, "alive").or_else(|| doubt(is_dead_mark, "dead"))
    }
}
