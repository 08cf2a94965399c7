//! The tiles: where they are kept, how they find each other, and when they come and go.
//!
//! A tile exists while either of its windows holds a live cell.

use rustc_hash::FxHashMap;

use super::CORE;
use super::axis::Axis;
use super::visit::Outcome;
use super::work_list::{Job, WorkList, ones};
use crate::Result;
use crate::cells::BLOCK_BYTES;
use crate::kernel::Square;
use crate::memory::MemoryLimit;

/// The arena grows by this many tiles, so that none is ever moved.
pub(super) const PAGE: usize = 64;
/// Two squares, the tile's links and entry in the index, and its share of the cells when exported.
const TILE_BYTES: u64 = 2 * size_of::<Square>() as u64 + 160 + BLOCK_BYTES * (CORE * CORE) as u64 / 4096;
const WORK: &str = "the tiled engine";
/// The tile that stands for every missing one. It stays empty.
const NONE: u32 = 0;

pub(super) type Page = [Square; PAGE];
/// A tile's column and row, counted in tiles.
pub(super) type Place = [i64; 2];

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub place: Place,
    /// For each phase, the neighbours in its window: across, up or down, and diagonally.
    pub links: [[u32; 3]; 2],
    /// Whether no edge or seam disturbs its windows.
    pub is_plain: bool,
    pub is_used: bool,
    /// For each phase, whether the window was empty at the latest visit.
    is_blank: [bool; 2],
}

pub(super) struct Arena {
    pub axes: [Axis; 2],
    pub tiles: Vec<Tile>,
    /// For each phase, the tiles' cells, in the middle of a square that is otherwise dead.
    pub squares: [Vec<Box<Page>>; 2],
    /// For each phase, the tiles whose window has changed since their latest visit.
    pub awake: [WorkList; 2],
    index: FxHashMap<Place, u32>,
    free: Vec<u32>,
    /// Tiles that may be freed, unless a neighbour wakes them first.
    blank: Vec<usize>,
    limit: MemoryLimit,
}

impl Arena {
    pub fn new(axes: [Axis; 2], expected_tiles: u64, limit: MemoryLimit) -> Result<Self> {
        limit.check(u128::from(expected_tiles) * u128::from(TILE_BYTES), WORK)?;
        let (tiles, squares, awake, index, free, blank) = Default::default();
        let mut arena = Self { axes, tiles, squares, awake, index, free, blank, limit };
        arena.allocate();
        Ok(arena)
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * TILE_BYTES
    }

    /// As many of the `wanted` visits as leave room for every neighbour that they could wake.
    pub fn affordable_visits(&self, wanted: usize) -> Result<usize> {
        let mut visits = wanted;
        while let Err(error) = self.check_room(3 * visits) {
            visits /= 2;
            if visits == 0 {
                return Err(error);
            }
        }
        Ok(visits)
    }

    pub fn check_room(&self, more_tiles: usize) -> Result<()> {
        let tiles = (self.tiles.len() + more_tiles.saturating_sub(self.free.len())) as u128;
        match tiles <= u32::MAX.into() && self.limit.allows(tiles * u128::from(TILE_BYTES)) {
            true => Ok(()),
            false => Err(self.limit.exceeded(WORK)),
        }
    }

    pub fn square(&self, tile: usize, phase: usize) -> &Square {
        &self.squares[phase][tile / PAGE][tile % PAGE]
    }

    pub fn square_mut(&mut self, tile: usize, phase: usize) -> &mut Square {
        &mut self.squares[phase][tile / PAGE][tile % PAGE]
    }

    /// The tile at a place, or the empty one that stands for it.
    pub fn find(&self, place: Place) -> usize {
        self.index.get(&place).copied().unwrap_or(NONE) as usize
    }

    pub fn find_or_add(&mut self, place: Place) -> usize {
        self.index.get(&place).map(|&tile| tile as usize).unwrap_or_else(|| self.add(place))
    }

    fn allocate(&mut self) -> usize {
        if self.tiles.len().is_multiple_of(PAGE) {
            for (squares, awake) in self.squares.iter_mut().zip(&mut self.awake) {
                let page = vec![Square::EMPTY; PAGE].try_into();
                squares.push(page.unwrap_or_else(|_| unreachable!("it has a page's length")));
                awake.add_page();
            }
        }
        self.tiles.push(Tile::default());
        self.tiles.len() - 1
    }

    #[inline(never)]
    fn add(&mut self, place: Place) -> usize {
        let tile = self.free.pop().map_or_else(|| self.allocate(), |tile| tile as usize);
        self.index.insert(place, tile as u32);
        let links =
            [0, 1].map(|phase| [0, 1, 2].map(|link| self.find(self.beside(place, phase, link)) as u32));
        let is_plain = self.axes[0].is_plain(place[0]) && self.axes[1].is_plain(place[1]);
        self.tiles[tile] = Tile { place, links, is_plain, is_used: true, is_blank: [true; 2] };
        self.point_neighbours(tile, tile as u32);
        tile
    }

    fn remove(&mut self, tile: usize) {
        self.point_neighbours(tile, NONE);
        self.index.remove(&std::mem::take(&mut self.tiles[tile]).place);
        self.free.push(tile as u32);
    }

    /// Sets the links that lead to a tile's place.
    fn point_neighbours(&mut self, tile: usize, target: u32) {
        for (phase, links) in self.tiles[tile].links.into_iter().enumerate() {
            for (link, neighbour) in links.into_iter().enumerate() {
                self.tiles[neighbour as usize].links[phase ^ 1][link] = target;
            }
        }
    }

    fn beside(&self, [x, y]: Place, phase: usize, link: usize) -> Place {
        let step = [1, -1][phase];
        let (across, down) = (self.axes[0].beside(x, step), self.axes[1].beside(y, step));
        [[across, y], [x, down], [across, down]][link]
    }

    pub fn wake_all(&mut self, phase: usize) {
        for (index, tile) in self.tiles.iter().enumerate() {
            self.awake[phase].insert_if(tile.is_used, index);
        }
    }

    /// Acts on what came of a batch of visits from `phase`.
    pub fn settle(&mut self, phase: usize, batch: &[Job]) {
        for job in batch {
            for slot in ones(job.slots) {
                self.record(job.page * PAGE + slot, phase, job.outcomes[slot]);
            }
        }
        while let Some(tile) = self.blank.pop() {
            if !self.awake.iter().any(|list| list.contains(tile)) {
                self.remove(tile);
            }
        }
    }

    /// Wakes, and makes if need be, the tiles whose windows a visit from `phase` has changed.
    #[inline(always)]
    pub fn record(&mut self, tile: usize, phase: usize, outcome: Outcome) {
        self.tiles[tile].is_blank[phase] = outcome.was_blank();
        if self.tiles[tile].is_blank == [true; 2] {
            self.blank.push(tile);
        }
        self.awake[phase ^ 1].insert_if(outcome.has_changed(), tile);
        for link in 0..3 {
            let (mut neighbour, is_reached) = (self.tiles[tile].links[phase][link], outcome.reaches(link));
            if is_reached & (neighbour == NONE) {
                neighbour = self.add(self.beside(self.tiles[tile].place, phase, link)) as u32;
            }
            self.awake[phase ^ 1].insert_if(is_reached, neighbour as usize);
        }
    }
}
