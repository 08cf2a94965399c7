//! Every place where a pattern occurs, and a copy of a pattern at every one of some places.
//!
//! These are the erosion and the dilation of mathematical morphology. The places are cells too, so any number
//! of them that repeat take little room. The pattern is applied a block at a time, to 64 places at once.

use std::collections::BTreeMap;

use lifework_kernel::ones;

use super::builder::Place;
use super::overlay::Overlay;
use super::window::{plane_count, planes_of, wide_row};
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Offsets, Rect, Tree, Window, state_in};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// What a listed cell costs, with the dead ones around it.
const BYTES_A_CELL: u128 = 256;

/// Cells of one block, as a column, a row and a state. The live ones come first.
type Probes = Vec<(u8, u8, u8)>;

impl Cells {
    /// The top left corners of the boxes in which these cells have all of the `needle`'s, in the same states.
    ///
    /// With `is_alone`, the other cells that touch those have to be dead.
    pub fn matches(&self, needle: &Self, is_alone: bool, limit: MemoryLimit) -> Result<Self> {
        let (Some(own), Some(sought)) = (self.bounds(), needle.bounds()) else { return Ok(Self::default()) };
        if sought.width() > own.width() || sought.height() > own.height() {
            return Ok(Self::default());
        }
        // Until the end, a place is the corner of the needle's box with a margin of one cell.
        let (x, y) = (&self.x - BLOCK_SIDE, &self.y - BLOCK_SIDE);
        let mut places = Self::filled(&Rect::new(&x, &y, own.right() - &x, own.bottom() - &y))?;
        let mut blocks = Vec::from_iter(needle.probes(is_alone, limit)?);
        blocks.sort_by_key(|(_, probes)| probes[0].2 == 0);
        for ((column, row), probes) in blocks {
            let block = &|places: &Tree, window: &Window, _: &Offsets| eroded(places.rows(), window, &probes);
            let overlay =
                Overlay { keeps_own: probes[0].2 == 0, takes_other: false, looks_ahead: true, block };
            let moved = self.translated(&-&(&column << BLOCK_LEVEL), &-&(&row << BLOCK_LEVEL));
            places = places.overlaid(&moved, overlay, limit)?;
            if places.is_empty() {
                break;
            }
        }
        Ok(places.translated(&1.into(), &1.into()))
    }

    /// A copy of `stamp` for each of these cells, with the stamp's cell (0, 0) there.
    pub fn copies(&self, stamp: &Self, limit: MemoryLimit) -> Result<Self> {
        let Some(bounds) = stamp.bounds().filter(|_| !self.is_empty()) else { return Ok(Self::default()) };
        let mut copies = Self { root: Tree::Empty, ..self.clone() };
        for ((column, row), probes) in stamp.probes(false, limit)? {
            let block = &|own: &Tree, window: &Window, _: &Offsets| dilated(own, window, &probes);
            let overlay = Overlay { keeps_own: true, takes_other: true, looks_ahead: true, block };
            let places = self.translated(&(&(column + 1) << BLOCK_LEVEL), &(&(row + 1) << BLOCK_LEVEL));
            copies = copies.overlaid(&places, overlay, limit)?;
        }
        Ok(copies.translated(&(bounds.x() - 1), &(bounds.y() - 1)))
    }

    /// The cells by column and row of blocks, when their box starts at (1, 1).
    fn probes(&self, with_surroundings: bool, limit: MemoryLimit) -> Result<BTreeMap<Place, Probes>> {
        let population = self.population();
        let bytes = BYTES_A_CELL * u128::from(population.to_u64().unwrap_or(u64::MAX));
        limit.check(bytes, format_args!("matching a pattern of {population} cells"))?;
        let (cells, mut blocks) = (self.moved_to(&1.into(), &1.into()), BTreeMap::<_, Probes>::new());
        let mut add = |x: Integer, y: Integer, state: u8| {
            let [column, row] = [&x, &y].map(|line| line.modulo(BLOCK_SIDE as u64) as u8);
            blocks.entry((&x >> BLOCK_LEVEL, &y >> BLOCK_LEVEL)).or_default().push((column, row, state));
        };
        for (left, top, block) in cells.blocks() {
            for (column, row) in (0..BLOCK_SIDE).flat_map(|y| ones(block.rows()[y]).map(move |x| (x, y))) {
                let (x, y) = (&left + column, &top + row);
                let around =
                    (0..9).filter(|_| with_surroundings).map(|at| (&x + (at % 3 - 1), &y + (at / 3 - 1)));
                around.filter(|(x, y)| cells.state(x, y) == 0).for_each(|(x, y)| add(x, y, 0));
                add(x, y, state_in(block.planes(), column, row));
            }
        }
        for probes in blocks.values_mut() {
            probes.sort_unstable_by_key(|&(x, y, state)| (state == 0, y, x));
            probes.dedup();
        }
        Ok(blocks)
    }
}

/// The places from which each probe sees its own state.
fn eroded(places: &Block, window: &Window, probes: &Probes) -> Tree {
    let count = plane_count(window);
    if probes.iter().any(|&(.., state)| u32::from(state) >> count != 0) {
        return Tree::Empty;
    }
    let planes = Vec::from_iter((0..count).map(|plane| planes_of(window, plane)));
    let row = |y: usize| {
        probes.iter().try_fold(places[y], |places, &(dx, dy, state)| {
            let agreeing = |(plane, blocks): (usize, &[&Block; 4])| {
                let cells = (wide_row(blocks, y + usize::from(dy)) >> dx) as u64;
                if state >> plane & 1 == 1 { cells } else { !cells }
            };
            (places != 0)
                .then(|| planes.iter().enumerate().map(agreeing).fold(places, |left, cells| left & cells))
        })
    };
    Tree::leaf(&std::array::from_fn(|y| row(y).unwrap_or(0)))
}

/// A block with the probes drawn from every place in a window, whose south-east block lies on it.
fn dilated(own: &Tree, window: &Window, probes: &Probes) -> Tree {
    let (places, mut planes) = (planes_of(window, 0), own.planes().to_vec());
    let highest = probes.iter().fold(1, |all, &(.., state)| all | state);
    planes.resize(planes.len().max(highest.ilog2() as usize + 1), [0; BLOCK_SIDE]);
    for &(dx, dy, state) in probes {
        for y in 0..BLOCK_SIDE {
            let cells = (wide_row(&places, BLOCK_SIDE + y - usize::from(dy))
                >> (BLOCK_SIDE - usize::from(dx))) as u64;
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane[y] = if state >> bit & 1 == 1 { plane[y] | cells } else { plane[y] & !cells };
            }
        }
    }
    Tree::of_planes(&planes)
}
