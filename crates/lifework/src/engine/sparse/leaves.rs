//! Two states, as *leaves* of 8x8 cells in a word each.
//!
//! As with [moving tiles](crate::engine::moving_tiles), the leaves go a cell right and down in one generation,
//! and back in the next. A leaf then follows from itself and three neighbours. It has a word for each of the
//! two *phases*, and sleeps while those four are as they were two generations ago.

use lifework_kernel::small_leaf::transposed;
use lifework_kernel::sparse::Fours;
use lifework_kernel::{InstructionSet, Schedule};
use rustc_hash::FxHashMap;

use super::{Place, Units, include};
use crate::Result;
use crate::cells::{Block, CellsBuilder};
use crate::engine::Task;
use crate::platform::MemoryLimit;

/// The leaf that stands for every missing one. It stays empty, and is never woken.
const NONE: u32 = 0;
/// A leaf's memory, with its place, and its entries in the index and the lists.
const LEAF_BYTES: u64 = 150;

/// For each phase, the cells that a step from it writes which the three neighbours will then see.
const FACING: [[u64; 3]; 2] = {
    const COLUMNS: u64 = 0x0303_0303_0303_0303;
    const ROWS: u64 = 0xffff;
    [[COLUMNS << 6, ROWS << 48, COLUMNS << 6 & ROWS << 48], [COLUMNS, ROWS, COLUMNS & ROWS]]
};

#[derive(Clone, Copy, Default)]
struct Leaf {
    cells: [u64; 2],
    /// For each phase, the neighbours that a step reads: across, up or down, and diagonally.
    links: [[u32; 3]; 2],
    /// For each phase, whether the leaf is in its list.
    is_awake: [bool; 2],
}

pub(super) struct LeafList {
    set: InstructionSet,
    schedule: Schedule,
    limit: MemoryLimit,
    leaves: Vec<Leaf>,
    /// The column and row of each leaf, counted in leaves.
    places: Vec<Place>,
    index: FxHashMap<Place, u32>,
    free: Vec<u32>,
    /// Empty leaves are freed when there are more leaves than this.
    sweep_at: usize,
    phase: usize,
    /// For each phase, the leaves that its next step has to visit.
    awake: [List; 2],
    fours: Box<Fours>,
}

/// A list with room past its end, so that an entry can be written before it is known to be wanted.
#[derive(Default)]
struct List {
    entries: Vec<u32>,
    length: usize,
}

impl List {
    fn make_room(&mut self, more: usize) {
        if self.entries.len() <= self.length + more {
            self.entries.resize(2 * (self.length + more), NONE);
        }
    }
}

impl LeafList {
    pub fn new(task: &Task) -> Result<Self> {
        let set = task.settings.simd.instruction_set()?;
        let (schedule, limit, leaves, places) = (task.schedule(set)?, task.settings.memory, vec![Leaf::default()], vec![[0; 2]]);
        let (index, free, sweep_at, phase, awake, fours) = Default::default();
        Ok(Self { set, schedule, limit, leaves, places, index, free, sweep_at, phase, awake, fours })
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let leaves = (self.leaves.len() + more.saturating_sub(self.free.len())) as u128;
        let bytes = if leaves < u32::MAX.into() { leaves * u128::from(LEAF_BYTES) } else { u128::MAX };
        self.limit.check_so_far(bytes, "the pattern")
    }

    fn find(&self, place: Place) -> u32 {
        self.index.get(&place).copied().unwrap_or(NONE)
    }

    #[inline(never)]
    fn find_or_add(&mut self, place: Place) -> u32 {
        if let Some(&leaf) = self.index.get(&place) {
            return leaf;
        }
        let leaf = self.free.pop().unwrap_or_else(|| {
            self.leaves.push(Leaf::default());
            self.places.push(place);
            self.leaves.len() as u32 - 1
        });
        self.index.insert(place, leaf);
        self.places[leaf as usize] = place;
        self.leaves[leaf as usize].links = [0, 1].map(|phase| beside(place, phase).map(|place| self.find(place)));
        self.point_neighbours(leaf, leaf);
        leaf
    }

    /// Sets the links that lead to a leaf's place.
    fn point_neighbours(&mut self, leaf: u32, target: u32) {
        for (phase, links) in self.leaves[leaf as usize].links.into_iter().enumerate() {
            for (link, neighbour) in links.into_iter().enumerate() {
                self.leaves[neighbour as usize].links[phase ^ 1][link] = target;
            }
        }
    }

    fn wake(&mut self, leaf: u32, phase: usize) {
        if !std::mem::replace(&mut self.leaves[leaf as usize].is_awake[phase], true) {
            let list = &mut self.awake[phase];
            list.make_room(1);
            (list.entries[list.length], list.length) = (leaf, list.length + 1);
        }
    }

    /// Wakes, and makes if need be, the neighbours that see some `changes` which a step from `phase` has made.
    #[cold]
    fn wake_neighbours(&mut self, leaf: u32, phase: usize, changes: u64) {
        for (link, place) in beside(self.places[leaf as usize], phase).into_iter().enumerate() {
            if changes & FACING[phase][link] != 0 {
                let neighbour = match self.leaves[leaf as usize].links[phase][link] {
                    NONE => self.find_or_add(place),
                    neighbour => neighbour,
                };
                self.wake(neighbour, phase ^ 1);
            }
        }
    }

    /// Flips some of the present cells of the leaf at a place.
    fn flip(&mut self, place: Place, cells: u64) -> Result<()> {
        self.check_room(4)?;
        let leaf = self.find_or_add(place);
        self.leaves[leaf as usize].cells[self.phase] ^= cells;
        self.wake_neighbours(leaf, self.phase ^ 1, cells);
        // The word is no longer what its neighbours give, so it is written again even if they stay the same.
        (0..2).for_each(|phase| self.wake(leaf, phase));
        Ok(())
    }

    /// The place of the leaf that holds a cell, and the cell's bit.
    fn locate(&self, cell: Place) -> (Place, u64) {
        let [x, y] = cell.map(|line| line - self.phase as i64);
        ([x >> 3, y >> 3], 1 << (8 * (y & 7) + (x & 7)))
    }

    /// The top left cell and the cells of each leaf that has any.
    fn live(&self) -> impl Iterator<Item = (Place, u64)> {
        let cells = self.leaves.iter().map(|leaf| leaf.cells[self.phase]);
        let live = self.places.iter().zip(cells).filter(|&(_, cells)| cells != 0);
        live.map(|(place, cells)| (place.map(|line| 8 * line + self.phase as i64), cells))
    }

    /// Takes some leaves through a step from `PHASE`.
    #[inline(always)]
    fn visit<const PHASE: usize>(&mut self, batch: &[u32]) {
        let leaves = &mut self.leaves[..];
        for (place, &leaf) in batch.iter().enumerate() {
            let own = &mut leaves[leaf as usize];
            own.is_awake[PHASE] = false;
            let (own, [across, other_row, diagonal]) = (own.cells[PHASE], own.links[PHASE]);
            let cells = |leaf: u32| leaves[leaf as usize].cells[PHASE];
            self.fours.set(place, match PHASE {
                0 => [own, cells(across), cells(other_row), cells(diagonal)],
                _ => [cells(diagonal), cells(other_row), cells(across), own],
            });
        }
        let next = self.fours.step(self.set, &self.schedule, PHASE, batch.len());
        let list = &mut self.awake[PHASE ^ 1];
        list.make_room(4 * batch.len());
        let (entries, mut length, mut lonely) = (&mut list.entries[..], list.length, Vec::new());
        for (&leaf, &cells) in batch.iter().zip(next) {
            let own = &mut leaves[leaf as usize];
            let (changes, links) = (std::mem::replace(&mut own.cells[PHASE ^ 1], cells) ^ cells, own.links[PHASE]);
            let mut wake = |leaf: u32, seen: u64| {
                let is_awake = &mut leaves[leaf as usize].is_awake[PHASE ^ 1];
                let wakes = (changes & seen != 0) & !*is_awake;
                (entries[length], length, *is_awake) = (leaf, length + usize::from(wakes), *is_awake | wakes);
            };
            wake(leaf, u64::MAX);
            (0..3).for_each(|link| wake(links[link], FACING[PHASE][link]));
            // If the leaf that stands for the missing ones has been woken, one of those has to be made.
            if std::mem::take(&mut leaves[NONE as usize].is_awake[PHASE ^ 1]) {
                let place = entries[..length].iter().rposition(|&leaf| leaf == NONE).expect("it was listed");
                length -= 1;
                entries[place] = entries[length];
                lonely.push((leaf, changes));
            }
        }
        list.length = length;
        lonely.into_iter().for_each(|(leaf, changes)| self.wake_neighbours(leaf, PHASE, changes));
    }

    /// Frees the leaves that are empty and asleep. Doing so at once would make and free the same ones over again.
    #[cold]
    fn sweep(&mut self) {
        let mut index = std::mem::take(&mut self.index);
        index.retain(|_, &mut leaf| {
            let Leaf { cells, is_awake, .. } = self.leaves[leaf as usize];
            let is_kept = cells != [0; 2] || is_awake != [false; 2];
            if !is_kept {
                self.point_neighbours(leaf, NONE);
                self.free.push(leaf);
            }
            is_kept
        });
        (self.sweep_at, self.index) = (self.leaves.len().max(3 * index.len() + 32), index);
    }
}

/// The places that a leaf's links from `phase` lead to.
fn beside([x, y]: Place, phase: usize) -> [Place; 3] {
    let step = [1, -1][phase];
    [[x + step, y], [x, y + step], [x + step, y + step]]
}

impl Units for LeafList {
    /// The block's corner is that of a leaf, since the origin is that of a block and no step has been taken.
    fn add_block(&mut self, [left, top]: Place, planes: &[Block]) -> Result<()> {
        for (y, &rows) in (top >> 3..).zip(planes[0].as_chunks().0) {
            for (x, cells) in (left >> 3..).zip(transposed(rows)).filter(|&(_, cells)| cells != 0) {
                self.flip([x, y], cells)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, cell: Place, _: u8) -> Result<()> {
        let (place, bit) = self.locate(cell);
        self.flip(place, bit)
    }

    fn state(&self, cell: Place) -> u8 {
        let (place, bit) = self.locate(cell);
        u8::from(self.leaves[self.find(place) as usize].cells[self.phase] & bit != 0)
    }

    #[inline]
    fn step(&mut self) -> Result<usize> {
        if self.index.len() > self.sweep_at {
            self.sweep();
        }
        self.check_room(3 * self.awake[self.phase].length)?;
        let List { entries, length } = std::mem::take(&mut self.awake[self.phase]);
        for batch in entries[..length].chunks(Fours::LENGTH) {
            if self.phase == 0 { self.visit::<0>(batch) } else { self.visit::<1>(batch) }
        }
        self.awake[self.phase].entries = entries;
        self.phase ^= 1;
        self.schedule.pass(1);
        Ok(length)
    }

    fn period(&self) -> Option<u64> {
        self.awake.iter().all(|list| list.length == 0).then_some(2)
    }

    fn population(&self) -> u64 {
        self.leaves.iter().map(|leaf| u64::from(leaf.cells[self.phase].count_ones())).sum()
    }

    fn corners(&self) -> Option<[Place; 2]> {
        let mut corners = None;
        for ([x, y], cells) in self.live() {
            let columns = [32, 16, 8].iter().fold(cells, |all, bits| all | all >> bits) as u8;
            let first = [x + i64::from(columns.trailing_zeros()), y + i64::from(cells.trailing_zeros() / 8)];
            include(&mut corners, [first, [x + i64::from(columns.ilog2()), y + i64::from(cells.ilog2() / 8)]]);
        }
        corners
    }

    fn export(&self, builder: &mut CellsBuilder) -> Result<()> {
        let mut blocks = FxHashMap::<Place, Block>::default();
        for ([x, y], cells) in self.live() {
            blocks.entry([x >> 6, y >> 6]).or_insert([0; 64])[(y & 56 | x >> 3 & 7) as usize] = cells;
        }
        blocks.into_iter().try_for_each(|(place, mut block)| {
            block.as_chunks_mut().0.iter_mut().for_each(|strip| *strip = transposed(*strip));
            let [x, y] = place.map(|line| (64 * line + self.phase as i64).into());
            builder.add_block(&x, &y, &block)
        })
    }

    fn bytes(&self) -> u64 {
        self.leaves.len() as u64 * LEAF_BYTES
    }
}
