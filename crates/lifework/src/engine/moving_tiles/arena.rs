//! The tiles: where they are kept, how they find each other, and when they come and go.
//!
//! A tile exists while either of its windows holds a live cell. The arena grows a page at a time, so that
//! none is ever moved.

use lifework_kernel::moving_tiles::{Axis, Job, PAGE, Page, Place, TILE_SIDE, Tile, WorkList};
use lifework_kernel::{Square, ones};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::cells::BLOCK_BYTES;
use crate::platform::MemoryLimit;

/// A tile's memory: two squares, its links and entry in the index, and its share of the exported cells.
const TILE_BYTES: u64 =
    2 * size_of::<Square>() as u64 + 176 + BLOCK_BYTES * (TILE_SIDE * TILE_SIDE) as u64 / 4096;
const WORK: &str = "the tiled engine";
/// The tile that stands for every missing one. It stays empty.
const NONE: u32 = 0;

/// A bit for each tile of a page.
pub(super) struct Flags {
    pub used: u64,
    /// The tiles whose windows an edge or a seam disturbs.
    pub on_border: u64,
    /// For each phase, the tiles whose window was empty at the latest visit, or that are not used.
    blank: [u64; 2],
}

pub(super) struct Arena {
    pub axes: [Axis; 2],
    pub tiles: Vec<Tile>,
    pub flags: Vec<Flags>,
    /// For each phase, the tiles' cells, in the middle of a square that is otherwise dead.
    pub squares: [Vec<Box<Page>>; 2],
    /// For each phase, the tiles whose window has changed since their latest visit.
    pub awake: [WorkList; 2],
    index: FxHashMap<Place, u32>,
    free: Vec<u32>,
    limit: MemoryLimit,
}

impl Arena {
    pub fn new(axes: [Axis; 2], expected_tiles: u64, limit: MemoryLimit) -> Result<Self> {
        limit.check(u128::from(expected_tiles) * u128::from(TILE_BYTES), WORK)?;
        let (tiles, squares, awake, index, free, flags) = Default::default();
        let mut arena = Self { axes, tiles, flags, squares, awake, index, free, limit };
        arena.allocate();
        Ok(arena)
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * TILE_BYTES
    }

    /// Takes up to `most` tiles that are awake, but fewer if there is no room for every neighbour that
    /// they could wake. Returns their number.
    pub fn take_batch(&mut self, phase: usize, mut most: usize, batch: &mut Vec<Job>) -> Result<usize> {
        loop {
            let count = self.awake[phase].take(most, batch);
            let Err(error) = self.check_room(3 * count) else { return Ok(count) };
            batch.iter().for_each(|job| self.awake[phase].insert(job.page, job.slots));
            most = count / 2;
            if most == 0 {
                return Err(error);
            }
        }
    }

    pub fn check_room(&self, more_tiles: usize) -> Result<()> {
        let tiles = (self.tiles.len() + more_tiles.saturating_sub(self.free.len())) as u128;
        let has_room = tiles <= u32::MAX.into() && self.limit.allows(tiles * u128::from(TILE_BYTES));
        if has_room { Ok(()) } else { Err(self.limit.exceeded(WORK)) }
    }

    pub fn square(&self, tile: usize, phase: usize) -> &Square {
        self.squares[phase][tile / PAGE].square(tile % PAGE)
    }

    pub fn square_mut(&mut self, tile: usize, phase: usize) -> &mut Square {
        self.squares[phase][tile / PAGE].square_mut(tile % PAGE)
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
                squares.push(Box::new(Page::EMPTY));
                awake.add_page();
            }
            self.flags.push(Flags { used: 0, on_border: 0, blank: [u64::MAX; 2] });
        }
        self.tiles.push(Tile::default());
        self.tiles.len() - 1
    }

    #[inline(never)]
    fn add(&mut self, place: Place) -> usize {
        let tile = self.free.pop().map_or_else(|| self.allocate(), |tile| tile as usize);
        self.index.insert(place, tile as u32);
        self.tiles[tile].place = place;
        for phase in 0..2 {
            for (link, neighbour) in self.beside(place, phase).into_iter().enumerate() {
                self.tiles[tile].links[phase][link] = self.find(neighbour) as u32;
            }
        }
        self.point_neighbours(tile, tile as u32);
        let is_plain = self.axes[0].is_plain(place[0]) && self.axes[1].is_plain(place[1]);
        self.flags[tile / PAGE].used |= 1 << (tile % PAGE);
        self.flags[tile / PAGE].on_border |= u64::from(!is_plain) << (tile % PAGE);
        tile
    }

    fn remove(&mut self, tile: usize) {
        self.point_neighbours(tile, NONE);
        self.index.remove(&self.tiles[tile].place);
        self.flags[tile / PAGE].used &= !(1 << (tile % PAGE));
        self.flags[tile / PAGE].on_border &= !(1 << (tile % PAGE));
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

    /// The places that a tile's links from `phase` lead to.
    #[inline]
    fn beside(&self, [x, y]: Place, phase: usize) -> [Place; 3] {
        let step = [1, -1][phase];
        let (across, down) = (self.axes[0].beside(x, step), self.axes[1].beside(y, step));
        [[across, y], [x, down], [across, down]]
    }

    pub fn used(&self) -> impl Iterator<Item = usize> {
        let pages = self.flags.iter().enumerate();
        pages.flat_map(|(page, flags)| ones(flags.used).map(move |slot| page * PAGE + slot))
    }

    pub fn wake_all(&mut self, phase: usize) {
        for (page, flags) in self.flags.iter().enumerate() {
            self.awake[phase].insert(page, flags.used);
        }
    }

    /// Wakes all that an edit of a tile's square in `phase` may reach. There is room for three more tiles.
    pub fn wake_around(&mut self, tile: usize, phase: usize) {
        let (page, slots) = (tile / PAGE, 1 << (tile % PAGE));
        self.wake_reached(phase ^ 1, &Job { page, slots, blank: 0, changed: slots, reached: [slots; 3] });
        // The square is no longer what its window gives, so it is written again even if that is the same.
        self.awake[phase ^ 1].insert(page, slots);
    }

    /// Acts on what came of a batch of visits from `phase`.
    pub fn apply(&mut self, phase: usize, batch: &[Job]) {
        batch.iter().for_each(|job| self.wake_reached(phase, job));
        for &Job { page, slots, .. } in batch {
            let [first, second] = self.flags[page].blank;
            let awake = self.awake[0].slots(page) | self.awake[1].slots(page);
            ones(slots & first & second & !awake).for_each(|slot| self.remove(page * PAGE + slot));
        }
    }

    /// Wakes, and makes if need be, the tiles whose windows a job from `phase` has changed.
    fn wake_reached(&mut self, phase: usize, job: &Job) {
        let blank = &mut self.flags[job.page].blank[phase];
        *blank = *blank & !job.slots | job.blank;
        self.awake[phase ^ 1].insert(job.page, job.changed);
        for (link, &reached) in job.reached.iter().enumerate() {
            for slot in ones(reached) {
                let tile = &self.tiles[job.page * PAGE + slot];
                let neighbour = match tile.links[phase][link] {
                    NONE => self.add(self.beside(tile.place, phase)[link]),
                    neighbour => neighbour as usize,
                };
                self.awake[phase ^ 1].insert(neighbour / PAGE, 1 << (neighbour % PAGE));
            }
        }
    }
}
