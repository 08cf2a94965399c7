//! Two states, as *leaves* of 8x8 cells in a word each.
//!
//! As with [moving tiles](crate::engine::moving_tiles), the leaves go a cell right and down in one generation,
//! and back in the next. A leaf then follows from itself and three neighbours. It has a word for each of the
//! two *phases*, and sleeps while those four are as they were two generations ago.

use std::hint::select_unpredictable;

use lifework_kernel::small_leaf::transposed;
use lifework_kernel::sparse::Fours;
use lifework_kernel::{InstructionSet, Schedule, word_of_bytes};
use rustc_hash::FxHashMap;

use super::{Place, Room, UNITS_A_LOOK, Units, include};
use crate::Result;
use crate::cells::{Block, CellsBuilder};
use crate::engine::Task;

/// The leaf that stands for every missing one, and one that is woken in place of a leaf that is to sleep, which
/// spares a branch. Both stay empty, and are never visited.
const NONE: u32 = 0;
const NOBODY: u32 = 1;
/// A leaf's memory, with its place, and its entries in the index and the list.
const LEAF_BYTES: u64 = 128;

/// After a step of so few leaves, looking at their neighbours' marks is quicker than looking at all.
const FEW: usize = 8;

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
}

pub(super) struct LeafList {
    set: InstructionSet,
    schedule: Schedule,
    room: Room,
    leaves: Vec<Leaf>,
    /// The column and row of each leaf, counted in leaves.
    places: Vec<Place>,
    index: FxHashMap<Place, u32>,
    free: Vec<u32>,
    /// Empty leaves are freed when there are more leaves than this.
    sweep_at: usize,
    phase: usize,
    /// For each phase, the leaves that its next step has to visit.
    awake: [Marks; 2],
    /// The leaves of the step in hand or of the last, and how many there are.
    list: Vec<u32>,
    listed: usize,
    /// For each phase, whether any leaf has been woken by something other than the step before.
    is_disturbed: [bool; 2],
    fours: Box<Fours>,
}

/// A set of leaves, as a byte for each. Adding to it reads nothing, so one leaf need not wait for another.
type Marks = Vec<[u8; 64]>;

/// Moves some leaves to the start of a list, in order, and returns their number.
#[inline(always)]
fn take(marks: &mut Marks, list: &mut Vec<u32>) -> usize {
    /// So many places are written whether or not there are leaves for them, which spares most branches.
    const TOGETHER: usize = 8;
    list.resize(64 * marks.len() + TOGETHER, 0);
    marks[0][NOBODY as usize] = 0;
    let mut count = 0;
    for (first, marks) in (0..).step_by(64).zip(marks).filter(|(_, marks)| has_any(marks)) {
        let mut leaves = word_of_bytes(&std::mem::replace(marks, [0; 64]), 0);
        let end = count + leaves.count_ones() as usize;
        while count < end {
            for place in &mut list[count..count + TOGETHER] {
                *place = first + (leaves | 1 << 63).trailing_zeros();
                leaves &= leaves.wrapping_sub(1);
            }
            count += TOGETHER;
        }
        count = end;
    }
    count
}

/// Does as [`take`], where the only marks are those that a step from `phase` has made from the first `listed` leaves.
#[inline(always)]
fn take_beside(marks: &mut Marks, list: &mut [u32], listed: usize, leaves: &[Leaf], phase: usize) -> usize {
    let (marks, before) =
        (marks.as_flattened_mut(), *list.first_chunk::<FEW>().expect("a list has been taken"));
    marks[NOBODY as usize] = 0;
    let mut count = 0;
    for &leaf in &before[..listed] {
        let [across, other_row, diagonal] = leaves[leaf as usize].links[phase];
        for leaf in [leaf, across, other_row, diagonal] {
            list[count] = leaf;
            count += usize::from(std::mem::take(&mut marks[leaf as usize]));
        }
    }
    count
}

#[inline(always)]
fn has_any(marks: &[u8; 64]) -> bool {
    marks.as_chunks().0.iter().fold(0, |all, &eight| all | u64::from_ne_bytes(eight)) != 0
}

impl LeafList {
    pub fn new(task: &Task) -> Result<Self> {
        let set = task.settings.simd.instruction_set()?;
        let (schedule, room) = (task.schedule(set)?, Room::new(task.settings.memory));
        let (leaves, places) = (vec![Leaf::default(); 2], vec![[0; 2]; 2]);
        let (index, free, sweep_at, phase, list, listed, fours) = Default::default();
        let (awake, is_disturbed) = ([vec![[0; 64]], vec![[0; 64]]], [true; 2]);
        Ok(Self {
            set,
            schedule,
            room,
            leaves,
            places,
            index,
            free,
            sweep_at,
            phase,
            awake,
            list,
            listed,
            is_disturbed,
            fours,
        })
    }

    #[inline(always)]
    fn check_room(&mut self, more: usize) -> Result<()> {
        let leaves = (self.leaves.len() + more.saturating_sub(self.free.len())) as u64;
        self.room.check(if leaves < u64::from(u32::MAX) { leaves * LEAF_BYTES } else { u64::MAX })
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
            self.awake.iter_mut().for_each(|marks| marks.resize(self.leaves.len().div_ceil(64), [0; 64]));
            self.leaves.len() as u32 - 1
        });
        self.index.insert(place, leaf);
        self.places[leaf as usize] = place;
        self.leaves[leaf as usize].links =
            [0, 1].map(|phase| beside(place, phase).map(|place| self.find(place)));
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
        self.awake[phase].as_flattened_mut()[leaf as usize] = 1;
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
        self.is_disturbed = [true; 2];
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
    #[inline(never)]
    fn visit<const PHASE: usize>(&mut self, batch: &[u32]) {
        let (leaves, fours) = (&mut self.leaves[..], &mut *self.fours);
        for (place, &leaf) in (0..Fours::LENGTH).zip(batch) {
            let (own, [across, other_row, diagonal]) =
                (leaves[leaf as usize].cells[PHASE], leaves[leaf as usize].links[PHASE]);
            let cells = |leaf: u32| leaves[leaf as usize].cells[PHASE];
            fours.set(
                place,
                match PHASE {
                    0 => [own, cells(across), cells(other_row), cells(diagonal)],
                    _ => [cells(diagonal), cells(other_row), cells(across), own],
                },
            );
        }
        let changes = fours.step(self.set, &self.schedule, PHASE, batch.len());
        let marks = self.awake[PHASE ^ 1].as_flattened_mut();
        for (&leaf, cells) in batch.iter().zip(changes.iter_mut()) {
            let own = &mut leaves[leaf as usize];
            let (links, changed) =
                (own.links[PHASE], std::mem::replace(&mut own.cells[PHASE ^ 1], *cells) ^ *cells);
            let woken =
                |link: usize| select_unpredictable(changed & FACING[PHASE][link] != 0, links[link], NOBODY);
            let woken = [woken(0), woken(1), woken(2), select_unpredictable(changed != 0, leaf, NOBODY)];
            woken.into_iter().for_each(|leaf| marks[leaf as usize] = 1);
            *cells = changed;
        }
        if std::mem::take(&mut marks[NONE as usize]) != 0 {
            let mut kept = [0; Fours::LENGTH];
            kept[..changes.len()].copy_from_slice(changes);
            for (&leaf, changes) in batch.iter().zip(kept) {
                let links = self.leaves[leaf as usize].links[PHASE];
                let missing = (0..3).fold(0, |all, link| {
                    all | select_unpredictable(links[link] == NONE, FACING[PHASE][link], 0)
                });
                if changes & missing != 0 {
                    self.wake_neighbours(leaf, PHASE, changes);
                }
            }
        }
    }

    /// Frees the leaves that are empty and asleep. Doing so at once would make and free the same ones over again.
    #[cold]
    fn sweep(&mut self) {
        let mut index = std::mem::take(&mut self.index);
        index.retain(|_, &mut leaf| {
            let is_kept = self.leaves[leaf as usize].cells != [0; 2]
                || self.awake.iter().any(|marks| marks.as_flattened()[leaf as usize] != 0);
            if !is_kept {
                self.point_neighbours(leaf, NONE);
                self.free.push(leaf);
            }
            is_kept
        });
        (self.sweep_at, self.index) = ((self.leaves.len() * 3 / 4).max(3 * index.len() + 32), index);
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

    fn advance(&mut self, wanted: &mut u64) -> Result<()> {
        let (mut list, mut units) = (std::mem::take(&mut self.list), 0);
        while *wanted > 0 && units < UNITS_A_LOOK {
            if self.index.len() > self.sweep_at {
                self.sweep();
            }
            let marks = &mut self.awake[self.phase];
            self.listed = match std::mem::take(&mut self.is_disturbed[self.phase]) || self.listed > FEW {
                true => take(marks, &mut list),
                false => take_beside(marks, &mut list, self.listed, &self.leaves, self.phase ^ 1),
            };
            let list = &list[..self.listed];
            if let Err(error) = self.check_room(3 * list.len()) {
                self.is_disturbed = [true; 2];
                list.iter().for_each(|&leaf| self.wake(leaf, self.phase));
                return Err(error);
            }
            for batch in list.chunks(Fours::LENGTH) {
                if self.phase == 0 { self.visit::<0>(batch) } else { self.visit::<1>(batch) }
            }
            (self.phase, *wanted, units) =
                (self.phase ^ 1, *wanted - 1, units + 4 + list.len() + self.leaves.len() / 256);
            self.schedule.pass(1);
        }
        self.list = list;
        Ok(())
    }

    fn period(&self) -> Option<u64> {
        (!self.awake.iter().flatten().any(has_any)).then_some(2)
    }

    fn population(&self) -> u64 {
        self.leaves.iter().map(|leaf| u64::from(leaf.cells[self.phase].count_ones())).sum()
    }

    fn corners(&self) -> Option<[Place; 2]> {
        let mut corners = None::<[Place; 2]>;
        for ([x, y], cells) in self.live() {
            if corners.is_some_and(|[first, last]| {
                (first[0] <= x) & (first[1] <= y) & (x + 7 <= last[0]) & (y + 7 <= last[1])
            }) {
                continue;
            }
            let columns = [32, 16, 8].iter().fold(cells, |all, bits| all | all >> bits) as u8;
            let first = [x + i64::from(columns.trailing_zeros()), y + i64::from(cells.trailing_zeros() / 8)];
            include(
                &mut corners,
                [first, [x + i64::from(columns.ilog2()), y + i64::from(cells.ilog2() / 8)]],
            );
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
