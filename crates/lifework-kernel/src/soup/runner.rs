//! A patch of tiles, and reading and editing its cells.

use std::ops::Range;

use crate::backend::Schedule;
use crate::circuit::Table;
use crate::isa::{InstructionSet, Isa, with_isa};
use crate::loops::Square;
use crate::tiles::{HALO, SmallWorkList, TILE_SIDE};
use crate::{bits, ones};

/// The tiles along a side. The outermost are never visited, so that every tile has all its neighbours.
pub(super) const SIDE: usize = 64;
/// A soup that has touched more tiles than this is no small one.
const MOST_TILES: usize = 512;
/// A soup that is centred on this line of a tile has to grow the most before it wakes a second tile.
const BEST_CENTRE: usize = 29;

/// Runs one small pattern after another, under a rule without birth on 0.
pub struct SoupRunner {
    pub(super) set: InstructionSet,
    pub(super) schedule: Schedule,
    /// For each place, which of `squares` is its tile's. The first is shared, and always empty.
    pub(super) slots: Box<[u16; SIDE * SIDE]>,
    /// The place of each slot but the first.
    pub(super) places: Vec<u16>,
    pub(super) squares: Vec<[Square; 2]>,
    /// The places to visit in the next step from each phase.
    pub(super) awake: [SmallWorkList; 2],
    /// The columns and the rows of places that have a tile.
    pub(super) span: [Range<usize>; 2],
}

impl SoupRunner {
    /// The generations in a cycle.
    pub const CYCLE: u64 = 2 * HALO as u64;
    /// The column and row at which a soup is best centred.
    pub const CENTRE: i64 = (SIDE / 2 * TILE_SIDE + BEST_CENTRE) as i64;

    /// An empty patch.
    pub fn new(set: InstructionSet, rule: Table) -> Self {
        let (schedule, slots) = (Schedule::new(set, [rule; 2]), Box::new([0; SIDE * SIDE]));
        let (squares, awake) = (vec![[Square::EMPTY; 2]], [SmallWorkList::EMPTY; 2]);
        Self {
            set,
            schedule,
            slots,
            places: Vec::new(),
            squares,
            awake,
            span: [0, 1].map(|_| SIDE / 2..SIDE / 2),
        }
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        self.places.drain(..).for_each(|place| self.slots[usize::from(place)] = 0);
        self.squares.truncate(1);
        self.awake.iter_mut().for_each(|list| while list.pop().is_some() {});
        self.span = [0, 1].map(|_| SIDE / 2..SIDE / 2);
    }

    /// Whether every cycle from now on leaves the cells as they are.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.awake.iter().all(SmallWorkList::is_empty)
    }

    /// The columns and rows outside which no cell is alive.
    #[inline]
    pub fn extent(&self) -> [Range<i64>; 2] {
        self.span.clone().map(|tiles| (tiles.start * TILE_SIDE) as i64..(tiles.end * TILE_SIDE) as i64)
    }

    /// Flips the cells of `rows`, whose first bit is at `corner`. Fails if they are off the patch.
    pub fn toggle(&mut self, corner: [i64; 2], rows: &[u64]) -> Option<()> {
        for (y, &row) in (corner[1]..).zip(rows) {
            for x in ones(row).map(|bit| corner[0] + bit as i64) {
                let [x, y] =
                    [x, y].map(|line| usize::try_from(line).ok().filter(|&line| line < SIDE * TILE_SIDE));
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
        let place = y / TILE_SIDE * SIDE + x / TILE_SIDE;
        let slot = self.slot(place)?;
        *self.squares[slot][0].row_mut(self.set, HALO + y % TILE_SIDE) ^= cells << (HALO + x % TILE_SIDE);
        let (column, row) = (1 << (x / TILE_SIDE), y / TILE_SIDE);
        let columns = column | if x % TILE_SIDE < 2 * HALO { column >> 1 } else { 0 };
        self.awake[0].insert(row, columns);
        self.awake[0].insert(row - 1, if y % TILE_SIDE < 2 * HALO { columns } else { 0 });
        // The square is no longer what its window gives, so it is written again even if that is the same.
        self.awake[1].insert(row, column);
        Some(())
    }

    /// The first and last column and row with a live cell, in the box that has these as its own.
    pub fn live_box(&self, corners: [[i64; 2]; 2]) -> Option<[[i64; 2]; 2]> {
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || self.live_box_on(isa, corners)
        ))
    }

    #[inline(always)]
    fn live_box_on(&self, isa: impl Isa, [first, last]: [[i64; 2]; 2]) -> Option<[[i64; 2]; 2]> {
        let tiles = |axis: usize| {
            let [first, last] = [first[axis], last[axis]].map(|line| line.max(0) as usize / TILE_SIDE);
            first.max(self.span[axis].start)..(last + 1).min(self.span[axis].end)
        };
        let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
        for tile_y in tiles(1) {
            for tile_x in tiles(0) {
                let origin = [tile_x, tile_y].map(|tile| (tile * TILE_SIDE) as i64 - HALO as i64);
                let wanted = |axis: usize| {
                    let (from, to) =
                        ((first[axis] - origin[axis]).max(0), (last[axis] - origin[axis]).min(63));
                    u64::MAX << from & u64::MAX >> (63 - to)
                };
                let square = &self.squares[usize::from(self.slots[tile_y * SIDE + tile_x])][0];
                let live = square.live_lines_on(isa, [wanted(0), wanted(1)]);
                for axis in (0..2).filter(|_| live[0] != 0) {
                    low[axis] = low[axis].min(origin[axis] + i64::from(live[axis].trailing_zeros()));
                    high[axis] = high[axis].max(origin[axis] + i64::from(live[axis].ilog2()));
                }
            }
        }
        (low <= high).then_some([low, high])
    }

    /// Up to 52 cells of a row, from a cell that is on the patch rightwards.
    #[inline]
    pub fn word(&self, [x, y]: [i64; 2]) -> u64 {
        let (x, y) = (x as usize, y as usize);
        let row = |place: usize| {
            self.squares[usize::from(self.slots[place])][0].row(self.set, HALO + y % TILE_SIDE) >> HALO
        };
        let place = y / TILE_SIDE * SIDE + x / TILE_SIDE;
        (row(place) >> (x % TILE_SIDE) | row(place + 1) << (TILE_SIDE - x % TILE_SIDE)) & bits(0..TILE_SIDE)
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, place: usize) -> Option<usize> {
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
}
