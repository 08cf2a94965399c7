//! A rule table, on only the cells beside one that has just changed. A turmite then costs a dozen look-ups a
//! generation, however large its trail.
//!
//! Cells are bytes in *chunks*, each with a *halo* that copies the cells around it. So a cell is one number,
//! and its neighbours are at fixed distances from that. A change wakes only the neighbours to which the old
//! state and the new [look different](RuleTable::looks), as a turmite does only to the cell that it faces.

use std::sync::Arc;

use lifework_kernel::{bits, ones, word_of_bytes};
use rustc_hash::FxHashMap;

use super::{Place, Room, UNITS_A_LOOK, Units, include};
use crate::Result;
use crate::brent::Brent;
use crate::cells::{Block, CellsBuilder, state_in};
use crate::engine::Task;
use crate::rule::RuleTable;

/// The side of a chunk with its halo, and without.
const STRIDE: usize = 64;
const SIDE: i64 = STRIDE as i64 - 2;
const AREA: usize = STRIDE * STRIDE;
/// A chunk's memory, for its states and its marks and a snapshot, with its entry in the index.
const CHUNK_BYTES: u64 = 3 * AREA as u64 + 100;

pub(super) struct CellList {
    table: Arc<RuleTable>,
    room: Room,
    /// The width and height within dead edges.
    size: Option<Place>,
    /// For each state, a byte for how it looks to each neighbour, and how far off each of those is.
    looks: Box<[u64; 256]>,
    onlookers: [isize; 8],
    states: Vec<u8>,
    /// Whether each cell is in the list, or is never to be: it is in a halo or past an edge.
    is_barred: Vec<bool>,
    /// The column and row of each chunk, counted in chunks.
    places: Vec<Place>,
    index: FxHashMap<Place, usize>,
    /// The chunks that are free, which are empty, and those beyond which some are freed.
    free: Vec<usize>,
    sweep_at: usize,
    /// The cells that the next step has to look at.
    awake: Vec<u32>,
    changes: Vec<(u32, u8)>,
    recurrence: Option<Recurrence>,
}

/// An earlier state of a finite grid. It is compared a change at a time, so watching costs next to nothing.
#[derive(Default)]
struct Recurrence {
    snapshot: Vec<u8>,
    differences: isize,
    brent: Brent<16, 1>,
    age: u64,
    period: Option<u64>,
}

impl CellList {
    pub fn new(table: Arc<RuleTable>, task: &Task) -> Self {
        let size = task.grid.size().map(|size| [size.0 as i64, size.1 as i64]);
        let (room, mut looks, mut onlookers) = (Room::new(task.settings.memory), Box::new([0; 256]), [0; 8]);
        let neighbours = table.places().iter().zip(table.looks()).filter(|&(&place, _)| place != 4);
        for (byte, (&place, kinds)) in neighbours.enumerate() {
            onlookers[byte] = STRIDE as isize + 1 - offset(place) as isize;
            looks.iter_mut().zip(kinds).for_each(|(looks, &kind)| *looks |= u64::from(kind) << (8 * byte));
        }
        let (states, is_barred, places, index, free, sweep_at, awake, changes, recurrence) =
            Default::default();
        Self {
            table,
            room,
            size,
            looks,
            onlookers,
            states,
            is_barred,
            places,
            index,
            free,
            sweep_at,
            awake,
            changes,
            recurrence,
        }
    }

    /// Refuses so many more changes, unless there is room for the chunks that they may need.
    #[inline(always)]
    fn check_room(&mut self, changes: usize) -> Result<()> {
        // No change is further than the next chunk from one that there is, or from the place of an edit.
        let chunks =
            self.places.len() + (4 * changes).min(8 * self.index.len() + 16).saturating_sub(self.free.len());
        let bytes = chunks as u64 * CHUNK_BYTES + 100 * changes as u64;
        self.room.check(if chunks < u32::MAX as usize / AREA { bytes } else { u64::MAX })
    }

    /// Where the chunk at a place starts, once it has been made.
    fn find_or_add(&mut self, place: Place) -> usize {
        if let Some(chunk) = self.index.get(&place) {
            return chunk * AREA;
        }
        let chunk = self.free.pop().unwrap_or_else(|| {
            self.places.push(place);
            let length = self.places.len() * AREA;
            self.states.resize(length, 0);
            self.is_barred.resize(length, true);
            self.recurrence.iter_mut().for_each(|recurrence| recurrence.snapshot.resize(length, 0));
            self.places.len() - 1
        });
        self.places[chunk] = place;
        self.index.insert(place, chunk);
        let [columns, rows] = [0, 1].map(|axis| {
            let line = |line: i64| 1 + (line - SIDE * place[axis]).clamp(0, SIDE) as usize;
            self.size.map_or(1..STRIDE - 1, |size| line(0)..line(size[axis]))
        });
        rows.for_each(|y| self.is_barred[chunk * AREA + y * STRIDE..][columns.clone()].fill(false));
        chunk * AREA
    }

    /// Changes a cell and its copies in halos, and wakes it and the neighbours that can tell.
    #[inline(always)]
    fn write(&mut self, cell: usize, state: u8) {
        let old = std::mem::replace(&mut self.states[cell], state);
        if let Some(Recurrence { snapshot, differences, .. }) = &mut self.recurrence {
            *differences += isize::from(snapshot[cell] != state) - isize::from(snapshot[cell] != old);
        }
        let seen = self.looks[usize::from(old)] ^ self.looks[usize::from(state)];
        self.wake(cell);
        self.wake_around(cell, seen);
        let is_inner = |line: usize| (2..STRIDE - 2).contains(&(line % STRIDE));
        if !(is_inner(cell) & is_inner(cell / STRIDE)) {
            self.write_copies(cell, state, seen);
        }
    }

    /// Wakes the neighbours whose bytes of `seen` are not 0.
    #[inline(always)]
    fn wake_around(&mut self, cell: usize, mut seen: u64) {
        while seen != 0 {
            let byte = seen.trailing_zeros() as usize / 8;
            seen &= !(0xff << (8 * byte));
            self.wake(cell.wrapping_add_signed(self.onlookers[byte]));
        }
    }

    /// The neighbour of a copy may lie outside its chunk, but is then in some halo or past all chunks.
    #[inline(always)]
    fn wake(&mut self, cell: usize) {
        if let Some(is_barred @ false) = self.is_barred.get_mut(cell) {
            *is_barred = true;
            self.awake.push(cell as u32);
        }
    }

    #[inline(never)]
    fn write_copies(&mut self, cell: usize, state: u8, seen: u64) {
        let [across, down] = [cell % STRIDE, cell / STRIDE % STRIDE]
            .map(|line| i64::from(line == STRIDE - 2) - i64::from(line == 1));
        let [x, y] = self.places[cell / AREA];
        let sides = [(across, 0, across != 0), (0, down, down != 0), (across, down, across * down != 0)];
        for (dx, dy, _) in sides.into_iter().filter(|&(.., is_there)| is_there) {
            let within = (cell % AREA) as i64 - SIDE * (dx + STRIDE as i64 * dy);
            let copy = self.find_or_add([x + dx, y + dy]) + within as usize;
            self.states[copy] = state;
            self.wake_around(copy, seen);
        }
    }

    fn edit(&mut self, place: Place, state: u8) {
        let (chunk, within) = locate(place);
        let cell = self.find_or_add(chunk) + within;
        self.write(cell, state);
    }

    fn advance_seeing<const CELLS: usize>(&mut self, wanted: &mut u64) -> Result<()> {
        let table = self.table.clone();
        match table.flat() {
            Some(flat) => self.advance_by::<CELLS>(wanted, |cells| flat.next(cells)),
            None => self.advance_by::<CELLS>(wanted, |cells| table.next_of(cells)),
        }
    }

    #[inline(never)]
    fn advance_by<const CELLS: usize>(
        &mut self,
        wanted: &mut u64,
        next: impl Fn([u8; CELLS]) -> u8,
    ) -> Result<()> {
        let offsets: [u8; CELLS] = std::array::from_fn(|cell| offset(self.table.places()[cell]) as u8);
        let mut units = 0;
        while *wanted > 0 && units < UNITS_A_LOOK {
            let states = &self.states[..];
            self.changes.clear();
            for &cell in &self.awake {
                let around = &states[cell as usize - STRIDE - 1..][..2 * STRIDE + 3];
                let next =
                    next(std::array::from_fn(|cell| around[usize::from(offsets[cell]).min(2 * STRIDE + 2)]));
                if next != around[STRIDE + 1] {
                    self.changes.push((cell, next));
                }
            }
            self.check_room(self.changes.len())?;
            (*wanted, units) = (*wanted - 1, units + 1 + self.awake.len());
            let is_barred = &mut self.is_barred[..];
            self.awake.drain(..).for_each(|cell| is_barred[cell as usize] = false);
            for change in 0..self.changes.len() {
                let (cell, state) = self.changes[change];
                self.write(cell as usize, state);
            }
            if self.size.is_some() {
                self.watch();
            }
        }
        Ok(())
    }

    /// Looks at a finite grid after a generation.
    fn watch(&mut self) {
        let states = &self.states;
        let Some(recurrence) = &mut self.recurrence else {
            return self.recurrence = Some(Recurrence { snapshot: states.clone(), ..Recurrence::default() });
        };
        recurrence.age += 1;
        if recurrence.differences == 0 {
            recurrence.period.get_or_insert(recurrence.brent.period(recurrence.age));
        } else if recurrence.brent.renews(recurrence.age) {
            recurrence.snapshot.copy_from_slice(states);
            recurrence.differences = 0;
        }
    }

    /// Frees the chunks that are empty, with their halos, and asleep.
    #[cold]
    fn sweep(&mut self) {
        let mut is_awake = vec![false; self.places.len()];
        self.awake.iter().for_each(|&cell| is_awake[cell as usize / AREA] = true);
        self.index.retain(|_, &mut chunk| {
            let is_kept =
                is_awake[chunk] || self.states[chunk * AREA..][..AREA].iter().any(|&state| state != 0);
            self.free.extend((!is_kept).then_some(chunk));
            is_kept
        });
        self.sweep_at = self.places.len().max(2 * self.index.len() + 16);
    }

    /// The top left cell of each chunk, and its rows. Each starts and ends with a cell of the halo.
    fn chunks(&self) -> impl Iterator<Item = (Place, &[[u8; STRIDE]])> {
        let rows = self.states.as_chunks().0.chunks(STRIDE).map(|rows| &rows[1..STRIDE - 1]);
        self.places.iter().map(|place| place.map(|line| SIDE * line)).zip(rows)
    }
}

/// How far a place among the nine in reading order is from the first.
fn offset(place: usize) -> usize {
    place / 3 * STRIDE + place % 3
}

/// The place of the chunk that holds a cell, and where the cell is in that.
fn locate(cell: Place) -> (Place, usize) {
    let [x, y] = cell.map(|line| 1 + line.rem_euclid(SIDE) as usize);
    (cell.map(|line| line.div_euclid(SIDE)), y * STRIDE + x)
}

impl Units for CellList {
    fn add_block(&mut self, [left, top]: Place, planes: &[Block]) -> Result<()> {
        self.check_room(self.awake.len() / 9 + 4)?;
        for y in 0..64 {
            for x in ones(planes.iter().fold(0, |live, rows| live | rows[y])) {
                self.edit([left + x as i64, top + y as i64], state_in(planes, x, y));
            }
        }
        Ok(())
    }

    fn set(&mut self, cell: Place, state: u8) -> Result<()> {
        self.check_room(1)?;
        self.recurrence = None;
        self.edit(cell, state);
        Ok(())
    }

    fn state(&self, cell: Place) -> u8 {
        let (place, within) = locate(cell);
        self.index.get(&place).map_or(0, |chunk| self.states[chunk * AREA + within])
    }

    fn advance(&mut self, wanted: &mut u64) -> Result<()> {
        if self.size.is_none() && self.index.len() > self.sweep_at {
            self.sweep();
        }
        match self.table.places().len() {
            3 => self.advance_seeing::<3>(wanted),
            5 => self.advance_seeing::<5>(wanted),
            7 => self.advance_seeing::<7>(wanted),
            _ => self.advance_seeing::<9>(wanted),
        }
    }

    fn period(&self) -> Option<u64> {
        if self.awake.is_empty() { Some(1) } else { self.recurrence.as_ref()?.period }
    }

    fn population(&self) -> u64 {
        let live =
            |row: &[u8; STRIDE]| row[1..STRIDE - 1].iter().map(|&state| u8::from(state != 0)).sum::<u8>();
        self.chunks().flat_map(|(_, rows)| rows).map(|row| u64::from(live(row))).sum()
    }

    fn corners(&self) -> Option<[Place; 2]> {
        let mut corners = None;
        for ([left, top], rows) in self.chunks() {
            let mut columns = [0; STRIDE];
            rows.iter().for_each(|row| columns = std::array::from_fn(|x| columns[x] | row[x]));
            let columns =
                word_of_bytes(&columns.map(|state| u8::from(state != 0)), 0) >> 1 & bits(0..SIDE as usize);
            let Some(right) = columns.checked_ilog2() else { continue };
            let is_live =
                |row: &[u8; STRIDE]| row[1..STRIDE - 1].iter().fold(0, |all, state| all | state) != 0;
            let (first, last) = rows.iter().position(is_live).zip(rows.iter().rposition(is_live))?;
            let place = |x: u32, y: usize| [left + i64::from(x), top + y as i64];
            include(&mut corners, [place(columns.trailing_zeros(), first), place(right, last)]);
        }
        corners
    }

    fn export(&self, builder: &mut CellsBuilder) -> Result<()> {
        let mut planes = vec![[0; 64]; self.table.states.next_power_of_two().ilog2() as usize];
        for ([x, y], rows) in self.chunks() {
            for (plane, block) in planes.iter_mut().enumerate() {
                block
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(word, row)| *word = word_of_bytes(row, plane) >> 1 & bits(0..SIDE as usize));
            }
            builder.add_planes(&x.into(), &y.into(), &planes)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.places.len() as u64 * CHUNK_BYTES
            + size_of_val(&self.awake[..]) as u64
            + size_of_val(&self.changes[..]) as u64
    }
}
