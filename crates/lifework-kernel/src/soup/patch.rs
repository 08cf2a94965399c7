//! The tiles of a patch, which are made as a soup reaches them.

use std::ops::Range;

use super::tile::Tile;
use crate::tiles::SmallWorkList;

/// The tiles along a side. The outermost are never visited, so that every tile has all its neighbours.
pub(super) const SIDE: usize = 64;
/// A soup that has touched so many tiles is no small one.
pub(super) const SLOTS: usize = 2048;

/// A *place* is a tile's row times [`SIDE`], plus its column.
pub(super) struct Patch {
    /// For each place, which of `tiles` is there. The first is shared, and always empty.
    slots: [u16; SIDE * SIDE + SIDE + 1],
    /// The place of each slot but the first.
    pub places: Vec<u16>,
    /// Each in both phases.
    pub tiles: Box<[[Tile; 2]; SLOTS]>,
    /// The places to visit in the next step from each phase.
    pub awake: [SmallWorkList; 2],
    /// The first of these are the places that the last cycle changed.
    pub changed: [u16; SLOTS],
    pub changed_count: usize,
    /// The columns and the rows of places that have a tile.
    pub span: [Range<usize>; 2],
}

impl Patch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            slots: [0; _],
            places: Vec::new(),
            tiles: vec![[Tile::EMPTY; 2]; SLOTS].try_into().ok().expect("there are so many"),
            awake: [SmallWorkList::EMPTY; 2],
            changed: [0; _],
            changed_count: 0,
            span: [0, 1].map(|_| SIDE / 2..SIDE / 2),
        })
    }

    pub fn clear(&mut self) {
        self.places.drain(..).for_each(|place| self.slots[usize::from(place)] = 0);
        self.awake.iter_mut().for_each(|list| while list.pop().is_some() {});
        (self.changed_count, self.span) = (0, [0, 1].map(|_| SIDE / 2..SIDE / 2));
    }

    #[inline(always)]
    pub fn tile(&self, place: usize, phase: usize) -> &Tile {
        &self.tiles[usize::from(self.slots[place]) % SLOTS][phase]
    }

    /// The slot of a place, unless the patch has no room for it.
    #[inline(always)]
    pub fn slot(&mut self, place: usize) -> Option<usize> {
        match self.slots[place] {
            0 => self.add_tile(place),
            slot => Some(slot.into()),
        }
    }

    #[inline(always)]
    fn add_tile(&mut self, place: usize) -> Option<usize> {
        let (lines, slot) = ([place % SIDE, place / SIDE], self.places.len() + 1);
        if slot == SLOTS || !lines.iter().all(|line| (1..SIDE - 1).contains(line)) {
            return None;
        }
        for (span, line) in self.span.iter_mut().zip(lines) {
            *span = span.start.min(line)..span.end.max(line + 1);
        }
        self.places.push(place as u16);
        (self.tiles[slot], self.slots[place]) = ([Tile::EMPTY; 2], slot as u16);
        Some(slot)
    }
}
