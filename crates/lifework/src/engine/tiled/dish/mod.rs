//! The tiled engine cut down for soups: a fixed patch of the plane that costs nothing to set up.
//!
//! It moves in cycles of two steps. Coordinates count from the patch's corner, and only between cycles.

mod agenda;
mod glimpse;
mod remains;

#[cfg(test)]
mod tests;

use std::ops::Range;

use agenda::Agenda;
pub(crate) use glimpse::Glimpse;
pub(crate) use remains::Remains;

use super::axis::bits;
use super::window::{gather, keep_middle};
use super::{CORE, RIM};
use crate::Rule;
use crate::kernel::{Isa, Schedule, Square, ones};

/// The tiles along a side. The outermost are never visited, so that every tile has all its neighbours.
const SIDE: usize = 64;
/// A soup that has touched more tiles than this is no small one.
const MOST_TILES: usize = 512;
/// How far along a tile the lines are that longest keep out of other tiles' windows.
const HEART: usize = 29;

pub(crate) struct Dish<I> {
    pub isa: I,
    schedule: Schedule,
    /// For each place, which of `squares` is its tile's. The first is shared, and always empty.
    slots: Box<[u16; SIDE * SIDE]>,
    /// The place of each slot but the first.
    places: Vec<u16>,
    squares: Vec<[Square; 2]>,
    /// The places to visit in the next step from each phase.
    awake: [Agenda; 2],
    /// The columns and the rows of places that have a tile.
    span: [Range<usize>; 2],
}

impl<I: Isa> Dish<I> {
    /// The generations in a cycle.
    pub const CYCLE: u64 = 2 * RIM as u64;
    /// The column and row at which a soup is best centred.
    pub const CENTRE: i64 = (SIDE / 2 * CORE + HEART) as i64;

    /// The rule has no birth on 0.
    pub fn new(isa: I, rule: &Rule) -> Self {
        let (schedule, slots) = (Schedule::new([rule.clone(), rule.clone()]), Box::new([0; SIDE * SIDE]));
        let (squares, awake) = (vec![[Square::EMPTY; 2]], [Agenda::EMPTY; 2]);
        Self {
            isa,
            schedule,
            slots,
            places: Vec::new(),
            squares,
            awake,
            span: [0, 1].map(|_| SIDE / 2..SIDE / 2),
        }
    }

    pub fn clear(&mut self) {
        self.places.drain(..).for_each(|place| self.slots[usize::from(place)] = 0);
        self.squares.truncate(1);
        self.awake.iter_mut().for_each(|agenda| while agenda.pop().is_some() {});
        self.span = [0, 1].map(|_| SIDE / 2..SIDE / 2);
    }

    /// Whether every cycle from now on leaves the cells as they are.
    pub fn is_asleep(&self) -> bool {
        self.awake.iter().all(Agenda::is_empty)
    }

    /// The columns and rows outside which no cell is alive.
    pub fn extent(&self) -> [Range<i64>; 2] {
        self.span.clone().map(|tiles| (tiles.start * CORE) as i64..(tiles.end * CORE) as i64)
    }

    /// Flips the cells of `rows`, whose first bit is at `corner`. Fails if they are off the patch.
    pub fn toggle(&mut self, corner: [i64; 2], rows: &[u64]) -> Option<()> {
        for (y, &row) in (corner[1]..).zip(rows) {
            for x in ones(row).map(|bit| corner[0] + bit as i64) {
                let [x, y] = [x, y].map(|line| usize::try_from(line).ok().filter(|&line| line < SIDE * CORE));
                self.flip(x?, y?, 1)?;
            }
        }
        Some(())
    }

    /// Like [`toggle`](Self::toggle), but quicker, for rows that lie within one tile.
    pub fn toggle_within_tile(&mut self, [x, y]: [i64; 2], rows: &[u64]) -> Option<()> {
        (y as usize..).zip(rows).try_for_each(|(y, &row)| self.flip(x as usize, y, row))
    }

    fn flip(&mut self, x: usize, y: usize, cells: u64) -> Option<()> {
        let place = y / CORE * SIDE + x / CORE;
        let slot = self.slot(place)?;
        *self.squares[slot][0].row_mut::<I>(RIM + y % CORE) ^= cells << (RIM + x % CORE);
        let (column, row) = (1 << (x / CORE), y / CORE);
        let columns = column | if x % CORE < 2 * RIM { column >> 1 } else { 0 };
        self.awake[0].add(row, columns);
        self.awake[0].add(row - 1, if y % CORE < 2 * RIM { columns } else { 0 });
        // The square is no longer what its window gives, so it is written again even if that is the same.
        self.awake[1].add(row, column);
        Some(())
    }

    /// The first and last column and row with a live cell, in the box that has these as its own.
    #[inline(always)]
    pub fn live_box(&self, [first, last]: [[i64; 2]; 2]) -> Option<[[i64; 2]; 2]> {
        let tiles = |axis: usize| {
            let [first, last] = [first[axis], last[axis]].map(|line| line.max(0) as usize / CORE);
            first.max(self.span[axis].start)..(last + 1).min(self.span[axis].end)
        };
        let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
        for tile_y in tiles(1) {
            for tile_x in tiles(0) {
                let origin = [tile_x, tile_y].map(|tile| (tile * CORE) as i64 - RIM as i64);
                let wanted = |axis: usize| {
                    let (from, to) =
                        ((first[axis] - origin[axis]).max(0), (last[axis] - origin[axis]).min(63));
                    u64::MAX << from & u64::MAX >> (63 - to)
                };
                let square = &self.squares[usize::from(self.slots[tile_y * SIDE + tile_x])][0];
                let live = square.live_lines::<I>([wanted(0), wanted(1)]);
                for axis in (0..2).filter(|_| live[0] != 0) {
                    low[axis] = low[axis].min(origin[axis] + i64::from(live[axis].trailing_zeros()));
                    high[axis] = high[axis].max(origin[axis] + i64::from(live[axis].ilog2()));
                }
            }
        }
        (low <= high).then_some([low, high])
    }

    /// Up to 52 cells of a row, from a cell that is on the patch rightwards.
    pub fn word(&self, [x, y]: [i64; 2]) -> u64 {
        let (x, y) = (x as usize, y as usize);
        let row =
            |place: usize| self.squares[usize::from(self.slots[place])][0].row::<I>(RIM + y % CORE) >> RIM;
        let place = y / CORE * SIDE + x / CORE;
        (row(place) >> (x % CORE) | row(place + 1) << (CORE - x % CORE)) & bits(0..CORE)
    }

    #[inline(always)]
    fn slot(&mut self, place: usize) -> Option<usize> {
        match self.slots[place] {
            0 => self.add_tile(place),
            slot => Some(slot.into()),
        }
    }

    #[inline(never)]
    fn add_tile(&mut self, place: usize) -> Option<usize> {
        let lines = [place % SIDE, place / SIDE];
        if self.places.len() == MOST_TILES || !lines.iter().all(|line| (1..SIDE - 1).contains(line)) {
            return None;
        }
        for (span, line) in self.span.iter_mut().zip(lines) {
            *span = span.start.min(line)..span.end.max(line + 1);
        }
        self.places.push(place as u16);
        self.squares.push([Square::EMPTY; 2]);
        self.slots[place] = self.places.len() as u16;
        Some(self.places.len())
    }

    /// Advances by a cycle. Fails, and spoils the cells, if they outgrow the patch.
    #[inline(always)]
    pub fn cycle(&mut self, glimpse: Option<&mut Glimpse>) -> Option<()> {
        self.step::<0>(None)?;
        self.step::<1>(glimpse)
    }

    #[inline(always)]
    fn step<const PHASE: usize>(&mut self, mut glimpse: Option<&mut Glimpse>) -> Option<()> {
        let isa = self.isa;
        while let Some(place) = self.awake[PHASE].pop() {
            let slot = self.slot(place)?;
            let window = self.window::<PHASE>(place).advanced(isa, &self.schedule, RIM as u32);
            let square = &mut self.squares[slot][1 - PHASE];
            if let Some(glimpse) = &mut glimpse {
                glimpse.note(isa, place, square, window);
            }
            let changes = keep_middle::<I, PHASE>(
                isa,
                square,
                #[inline(always)]
                |index| window.vector(isa, index),
            );
            let ([beside, beyond, diagonal, own], column, row) =
                (changes.map(u64::from), place % SIDE, place / SIDE);
            let (next_column, next_row) =
                if PHASE == 0 { (column + 1, row + 1) } else { (column - 1, row - 1) };
            self.awake[1 - PHASE].add(row, own << column | beside << (next_column % SIDE));
            self.awake[1 - PHASE].add(next_row, beyond << column | diagonal << (next_column % SIDE));
        }
        Some(())
    }

    #[inline(always)]
    fn window<const PHASE: usize>(&self, place: usize) -> Square {
        let first = if PHASE == 0 { place } else { place - SIDE - 1 };
        let square =
            |step: usize| &self.squares[usize::from(self.slots[(first + step) % (SIDE * SIDE)])][PHASE];
        let (quarters, mut window) = ([square(0), square(1), square(SIDE), square(SIDE + 1)], Square::EMPTY);
        Square::for_each_index::<I>(
            #[inline(always)]
            |index| window.set_vector(index, gather::<I, PHASE>(self.isa, quarters, index)),
        );
        window
    }
}
