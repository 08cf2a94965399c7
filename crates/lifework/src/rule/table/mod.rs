//! Rules that give a next state for every neighbourhood: Golly's `@TABLE` and `@TREE`.

mod diagram;
mod expand;
mod flat;
mod masks;
mod matcher;
mod transitions;
mod tree;

#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use flat::Flat;
use lifework_kernel::fixed_tiles::{ByteRule, ByteWindow};
use masks::Masks;
use matcher::Matcher;
use transitions::Table;
use tree::Tree;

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
    /// A tree, and all of its answers if they are few.
    Tree(Tree, Option<Flat>),
    /// The look-up for a table whose tree would be too large.
    Masks(Masks),
    /// The look-up for a table that has no tree, and is far longer spelled out than written.
    Matcher(Box<Matcher>),
}

impl Lookup {
    fn of_tree(tree: Tree, states: usize, places: &[usize]) -> Self {
        let flat = Flat::of(&tree, states, places.len());
        Self::Tree(tree, flat)
    }

    fn of(table: &Table, limit: MemoryLimit) -> Result<Self> {
        let lines = table.transitions.len();
        let bytes = lines as u128 * expand::TRANSITION_BYTES;
        limit.check(bytes, format_args!("a table of {lines} transitions"))?;
        let compiled = |list: expand::List| {
            let is_short = list.transitions.len() <= table.states + expand::MOST_FOR_A_LINE * lines;
            let tree = diagram::tree_of(&list, limit).map(|tree| Self::of_tree(tree, table.states, table.places));
            tree.or_else(|| is_short.then(|| Self::Masks(Masks::of(&list))))
        };
        let lookup = expand::expand(table, limit).and_then(compiled);
        Ok(lookup.unwrap_or_else(|| Self::Matcher(Matcher::of(table).into())))
    }
}

fn error((number, _): Line, cause: impl std::fmt::Display) -> Error {
    Error::pattern(format!("line {number}: {cause}"))
}

impl RuleTable {
    pub(super) fn parse(title: Line, body: &[Line], limit: MemoryLimit) -> Result<Self> {
        let (states, places, symmetry, lookup) = if title.1.starts_with("@TREE") {
            let (states, places, tree) = Tree::parse(title, body)?;
            (states, places, RuleSymmetry::Other, Lookup::of_tree(tree, states, places))
        } else {
            let table = transitions::parse(title, body)?;
            (table.states, table.places, table.declared_symmetry(), Lookup::of(&table, limit)?)
        };
        let words = body.iter().flat_map(|(_, line)| line.split_whitespace().chain(["\n"]));
        Ok(Self { states, symmetry, places, lookup, looks: OnceLock::new(), definition: Vec::from_iter(words).join(" ") })
    }

    /// The next state of the middle of nine cells in reading order.
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        let mut next = [0];
        self.step(&ByteWindow { cells: &cells, stride: 3, size: [1, 1], turn: 0, parity: 0 }, &mut next, 1);
        next[0]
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
            Lookup::Tree(_, Some(flat)) => flat.next(cells),
            Lookup::Tree(tree, None) => tree.next(cells),
            Lookup::Masks(masks) => masks.next(cells),
            Lookup::Matcher(matcher) => matcher.next(cells),
        }
    }

    /// The next generation of an 8x8 square, but for a `MARGIN` along each side, where it is of no use.
    pub fn step_square<const MARGIN: usize>(&self, cells: &[u8; 64]) -> [u8; 64] {
        match self.places.len() {
            3 => self.step_square_seeing::<3, MARGIN>(cells),
            5 => self.step_square_seeing::<5, MARGIN>(cells),
            7 => self.step_square_seeing::<7, MARGIN>(cells),
            _ => self.step_square_seeing::<9, MARGIN>(cells),
        }
    }

    fn step_square_seeing<const CELLS: usize, const MARGIN: usize>(&self, cells: &[u8; 64]) -> [u8; 64] {
        let mut next = [0; 64];
        let Lookup::Tree(tree, flat) = &self.lookup else {
            let (corner, size) = (9 * (MARGIN - 1), [8 - 2 * MARGIN; 2]);
            let window = ByteWindow { cells: &cells[corner..], stride: 8, size, turn: 0, parity: 0 };
            self.step_seeing::<CELLS>(&window, &mut next[corner + 9..], 8);
            return next;
        };
        // The rows are taken as one line, whose cells past the sides are computed in vain.
        let mut line = [0; 66];
        line[1..65].copy_from_slice(cells);
        let offsets: [usize; CELLS] = std::array::from_fn(|cell| self.places[cell] / 3 * 8 + self.places[cell] % 3);
        for y in MARGIN..8 - MARGIN {
            let rows = offsets.map(|offset| *line[8 * (y - 1) + offset..].first_chunk().expect("the row is inside"));
            let row = &mut next[8 * y..][MARGIN..8 - MARGIN];
            match flat {
                Some(flat) => flat.step_row(&rows, MARGIN, row),
                None => tree.step_row(&rows, MARGIN, row),
            }
        }
        next
    }

    fn step_seeing<const CELLS: usize>(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        let [width, height] = window.size;
        if let (Lookup::Tree(_, Some(flat)), flat::TOGETHER..) = (&self.lookup, width) {
            return flat.step::<CELLS>(window, self.places, next, stride);
        }
        for y in 0..height {
            let rows: [&[u8]; CELLS] = std::array::from_fn(|index| {
                &window.cells[(y + self.places[index] / 3) * window.stride + self.places[index] % 3..]
                    [..width]
            });
            let next = next[y * stride..][..width].iter_mut().enumerate();
            match &self.lookup {
                Lookup::Tree(tree, _) => next.for_each(|(x, next)| *next = tree.next(rows.map(|row| row[x]))),
                Lookup::Masks(masks) => next.for_each(|(x, next)| *next = masks.next(rows.map(|row| row[x]))),
                Lookup::Matcher(matcher) => {
                    // Matching is slow, and most cells lie in empty space, like the one before.
                    let mut last = None;
                    for (x, next) in next {
                        let cells = rows.map(|row| row[x]);
                        last.take_if(|(before, _)| *before != cells);
                        *next = last.get_or_insert_with(|| (cells, matcher.next(cells))).1;
                    }
                }
            }
        }
    }
}

impl ByteRule for RuleTable {
    fn measures(&self) -> (usize, usize, usize) {
        (64, 1, 1500)
    }

    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        match self.places.len() {
            3 => self.step_seeing::<3>(window, next, stride),
            5 => self.step_seeing::<5>(window, next, stride),
            7 => self.step_seeing::<7>(window, next, stride),
            _ => self.step_seeing::<9>(window, next, stride),
        }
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
