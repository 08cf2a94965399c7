//! Rules that give a next state for every neighbourhood: Golly's `@TABLE` and `@TREE`.

mod diagram;
mod expand;
mod masks;
mod matcher;
mod transitions;
mod tree;
mod wide_tree;

#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use lifework_kernel::fixed_tiles::{ByteRule, ByteWindow};
use masks::Masks;
use matcher::Matcher;
use transitions::Table;
use tree::Tree;
use wide_tree::WideTree;

use super::RuleSymmetry;
use crate::platform::MemoryLimit;
use crate::{Error, Result};

/// A line's number, and its text without any comment.
pub(super) type Line<'a> = (usize, &'a str);

pub(crate) struct RuleTable {
    pub states: usize,
    pub symmetry: RuleSymmetry,
    places: &'static [usize],
    lookup: Lookup,
    looks: OnceLock<Vec<Vec<u8>>>,
    /// The lines that the table was read from, without comments or spaces.
    pub definition: String,
}

enum Lookup {
    /// A tree, and its wide form once that is needed.
    Tree(Tree, OnceLock<WideTree>),
    /// The look-up for a table whose tree would be too large.
    Masks(Masks),
    /// The look-up for a table that has no tree, and is far longer spelled out than written.
    Matcher(Box<Matcher>),
}

impl Lookup {
    fn of(table: &Table, limit: MemoryLimit) -> Result<Self> {
        let lines = table.transitions.len();
        let bytes = lines as u128 * expand::TRANSITION_BYTES;
        limit.check(bytes, format_args!("a table of {lines} transitions"))?;
        let compiled = |list: expand::List| {
            let is_short = list.transitions.len() <= table.states + expand::MOST_FOR_A_LINE * lines;
            let tree = diagram::tree_of(&list, limit).map(|tree| Self::Tree(tree, OnceLock::new()));
            tree.or_else(|| is_short.then(|| Self::Masks(Masks::of(&list))))
        };
        let lookup = expand::expand(table, limit).and_then(compiled);
        Ok(lookup.unwrap_or_else(|| Self::Matcher(Matcher::of(table).into())))
    }
}

fn error((number, _): Line, cause: impl std::fmt::Display) -> Error {
    Error::pattern(format!("line {number}: {cause}"))
}

/// Evaluates `$body` with `$cells` as a constant: the number of cells that a table looks at.
macro_rules! with_cells {
    ($table:expr, |$cells:ident| $body:expr) => {
        with_cells!($table.places().len(), $cells, $body, 3, 5, 7, 9)
    };
    ($count:expr, $cells:ident, $body:expr, $($each:literal),*) => {
        match $count {
            $($each => {
                const $cells: usize = $each;
                $body
            })*
            _ => unreachable!("no neighbourhood has so many cells"),
        }
    };
}
pub(crate) use with_cells;

impl RuleTable {
    pub(super) fn parse(title: Line, body: &[Line], limit: MemoryLimit) -> Result<Self> {
        let (states, places, symmetry, lookup) = if title.1.starts_with("@TREE") {
            let (states, places, tree) = Tree::parse(title, body)?;
            (states, places, RuleSymmetry::Other, Lookup::Tree(tree, OnceLock::new()))
        } else {
            let table = transitions::parse(title, body)?;
            (table.states, table.places, table.declared_symmetry(), Lookup::of(&table, limit)?)
        };
        let words = body.iter().flat_map(|(_, line)| line.split_whitespace().chain(["\n"]));
        Ok(Self { states, symmetry, places, lookup, looks: OnceLock::new(), definition: Vec::from_iter(words).join(" ") })
    }

    /// The next state of the middle of nine cells in reading order.
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        with_cells!(self, |CELLS| self.next_of::<CELLS>(std::array::from_fn(|cell| cells[self.places[cell]])))
    }

    /// The cells that are looked at, in order, each as its place among the nine in reading order.
    #[inline]
    pub fn places(&self) -> &'static [usize] {
        self.places
    }

    /// For each of the [`places`](Self::places), a number for each state. Two states with the same number do the
    /// same there, whatever the other cells are.
    pub fn looks(&self) -> &[Vec<u8>] {
        self.looks.get_or_init(|| match &self.lookup {
            Lookup::Tree(tree, _) => tree.looks(self.states, self.places.len()),
            _ => vec![(0..=u8::MAX).take(self.states).collect(); self.places.len()],
        })
    }

    /// The next state, given those of the cells in the [`places`](Self::places).
    #[inline(always)]
    pub fn next_of<const CELLS: usize>(&self, cells: [u8; CELLS]) -> u8 {
        match &self.lookup {
            Lookup::Tree(tree, _) => tree.next(cells),
            Lookup::Masks(masks) => masks.next(cells),
            Lookup::Matcher(matcher) => matcher.next(cells),
        }
    }

    /// The next states of eight neighbourhoods, given a word for each of the [`places`](Self::places) with a
    /// byte of each neighbourhood.
    #[inline(never)]
    fn next_of_eight<const CELLS: usize>(&self, cells: [u64; CELLS]) -> [u8; 8] {
        if let Lookup::Tree(tree, wide) = &self.lookup {
            return wide.get_or_init(|| WideTree::of(tree, self.states, CELLS)).next(cells);
        }
        // The other look-ups are slow, and most cells lie in empty space, like the one before.
        let mut last = None;
        std::array::from_fn(|lane| {
            let cells = cells.map(|states| states.to_le_bytes()[lane]);
            last.take_if(|(before, _)| *before != cells);
            last.get_or_insert_with(|| (cells, self.next_of(cells))).1
        })
    }

    /// The middle 4x4 cells of a square of 8x8, after up to two generations. A word is a row, from its low byte.
    pub fn middle(&self, rows: [u64; 8], generations: u32) -> [u32; 4] {
        with_cells!(self, |CELLS| self.middle_seeing::<CELLS>(rows, generations))
    }

    fn middle_seeing<const CELLS: usize>(&self, mut rows: [u64; 8], generations: u32) -> [u32; 4] {
        let places: [usize; CELLS] = std::array::from_fn(|cell| self.places[cell]);
        let seen = |rows: &[u64; 8], y: usize, cell: usize| rows[(y + places[cell] / 3 - 1) % 8] >> (8 * (places[cell] % 3));
        if generations == 2 {
            let before = rows;
            for (y, row) in rows.iter_mut().enumerate().take(7).skip(1) {
                let cells = std::array::from_fn(|cell| seen(&before, y, cell));
                *row = u64::from_le_bytes(self.next_of_eight::<CELLS>(cells)) << 8;
            }
        }
        let two_rows = |y: usize| {
            let word = |upper: u64, lower: u64| u64::from(upper as u32) | lower << 32;
            let both = |cell: usize| word(seen(&rows, y, cell) >> 8, seen(&rows, y + 1, cell) >> 8);
            match generations {
                0 => word(rows[y] >> 16, rows[y + 1] >> 16),
                _ => u64::from_le_bytes(self.next_of_eight::<CELLS>(std::array::from_fn(both))),
            }
        };
        let (upper, lower) = (two_rows(2), two_rows(4));
        [upper as u32, (upper >> 32) as u32, lower as u32, (lower >> 32) as u32]
    }

    /// Rows are stepped eight cells at a time, past their ends, for which the buffers have room.
    fn step_seeing<const CELLS: usize>(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        let offset = |cell: usize| self.places[cell] / 3 * window.stride + self.places[cell] % 3;
        let (offsets, [width, height]): ([usize; CELLS], _) = (std::array::from_fn(offset), window.size);
        for y in 0..height {
            for x in (0..width).step_by(8) {
                let (mut words, cells) = ([0; CELLS], &window.cells[y * window.stride + x..]);
                for (word, &offset) in words.iter_mut().zip(&offsets) {
                    *word = u64::from_le_bytes(*cells[offset..].first_chunk().expect("there is a spare chunk"));
                }
                next[y * stride + x..][..8].copy_from_slice(&self.next_of_eight(words));
            }
        }
    }
}

impl ByteRule for RuleTable {
    fn measures(&self) -> (usize, usize, usize) {
        (64, 1, 1500)
    }

    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        with_cells!(self, |CELLS| self.step_seeing::<CELLS>(window, next, stride));
    }
}

impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        self.definition == other.definition
    }
}

impl Eq for RuleTable {}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.definition.hash(state);
    }
}
