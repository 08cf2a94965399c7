//! Cells into tiles and out again.

use std::ops::Range;

use super::arena::{Arena, PAGE};
use super::axis::{Axis, bits};
use super::crew::Crew;
use super::tray::Tray;
use super::window::keep_middle;
use super::work_list::Job;
use super::{RIM, Tiled};
use crate::cells::{BLOCK_SIDE, Block, Cells, CellsBuilder};
use crate::engine::Task;
use crate::kernel::{Isa, Schedule, Square, ones, place_of_row};
use crate::topology::first_line;
use crate::{Error, Integer, Result};

/// Patterns are loaded up to 2 to this power wide. Cells spread by a line a generation at most, and
/// only in generations that are computed, so no run lasts long enough to pass 2^63.
const WIDEST: u64 = 62;

impl<I: Isa> Tiled<I> {
    pub(super) fn new(isa: I, cells: &Cells, task: &Task) -> Result<Self> {
        let sides = [task.grid.width(), task.grid.height()];
        let axes = sides.map(|side| Axis::new(side, task.grid.edges()));
        let mut arena = Arena::new(axes, cells.block_count(), task.settings.memory)?;
        let corner = corner(cells)?;
        let origin =
            [0, 1].map(|axis| sides[axis].map_or(corner[axis].clone(), |side| first_line(side).into()));
        for (x, y, block) in cells.blocks() {
            let position = [x - &origin[0], y - &origin[1]];
            add_block::<I>(
                &mut arena,
                position.map(|line| line.to_i64().expect("the width was checked")),
                block,
            )?;
        }
        wake_loaded(isa, &mut arena)?;
        let (schedule, settings) = (Schedule::new(task.rules()), task.settings.clone());
        Ok(Self {
            isa,
            schedule,
            settings,
            arena,
            origin,
            phase: 0,
            strides: [(0, 0); 2],
            batch: Vec::new(),
            tray: Tray::new(),
            visits: 0,
            total_visits: 0,
            crew: Crew::new(),
        })
    }

    pub(super) fn get(&self, position: [i64; 2]) -> bool {
        // No cell is this far out, and the sums below would overflow.
        if position.iter().any(|line| line.unsigned_abs() > 3 << (WIDEST - 1)) {
            return false;
        }
        let [(x, column), (y, row)] =
            [0, 1].map(|axis| self.arena.axes[axis].locate(position[axis], self.phase));
        self.arena.square(self.arena.find([x, y]), self.phase).row::<I>(RIM + row) >> (RIM + column) & 1 == 1
    }

    /// The parts of the tiles that no seam crosses.
    fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let [across, down] = self.arena.axes;
        self.arena.used().flat_map(move |index| {
            let (tile, square) = (&self.arena.tiles[index], self.arena.square(index, self.phase));
            down.stretches(tile.place[1], self.phase).flat_map(move |(y, rows)| {
                let stretches = across.stretches(tile.place[0], self.phase);
                stretches.map(move |(x, columns)| Piece { square, x, y, columns, rows: rows.clone() })
            })
        })
    }

    /// The columns and the rows from the first live cell to the last.
    pub(super) fn live_spans(&self) -> Option<[Range<i64>; 2]> {
        let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
        for piece in self.pieces() {
            let (start, size) = ([piece.x, piece.y], [piece.columns.len(), piece.rows.len()]);
            if (0..2).all(|axis| start[axis] >= least[axis] && start[axis] + size[axis] as i64 <= most[axis])
            {
                continue;
            }
            let Some(block) = piece.block::<I>() else { continue };
            for (axis, lines) in [live_columns(&block), live_rows(&block)].into_iter().enumerate() {
                least[axis] = least[axis].min(start[axis] + i64::from(lines.trailing_zeros()));
                most[axis] = most[axis].max(start[axis] + i64::from(lines.ilog2()) + 1);
            }
        }
        (least[0] < most[0]).then(|| [least[0]..most[0], least[1]..most[1]])
    }

    pub(super) fn export(&self) -> Result<Cells> {
        let mut builder = CellsBuilder::new(self.settings.memory);
        for piece in self.pieces() {
            if let Some(block) = piece.block::<I>() {
                builder.add_block(&piece.x.into(), &piece.y.into(), &block)?;
            }
        }
        builder.finish()
    }
}

/// Some columns and rows of a tile, the first of which meet at (`x`, `y`).
struct Piece<'a> {
    square: &'a Square,
    x: i64,
    y: i64,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Piece<'_> {
    /// The cells, unless all are dead.
    fn block<I: Isa>(&self) -> Option<Block> {
        let (mut block, mut live) = ([0; BLOCK_SIDE], 0);
        for (word, row) in block.iter_mut().zip(self.rows.clone()) {
            *word =
                (self.square.row::<I>(RIM + row) >> RIM & bits(self.columns.clone())) >> self.columns.start;
            live |= *word;
        }
        (live != 0).then_some(block)
    }
}

/// A bit for each column that holds a live cell.
fn live_columns(rows: &[u64]) -> u64 {
    rows.iter().fold(0, |all, row| all | row)
}

fn live_rows(block: &Block) -> u64 {
    block.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0))
}

/// The top left corner of the live cells, if they are close enough together.
fn corner(cells: &Cells) -> Result<[Integer; 2]> {
    let Some(bounds) = cells.bounds() else { return Ok(Default::default()) };
    if bounds.width().max(bounds.height()).bit_length() > WIDEST {
        let message = format!("the tiled engine cannot hold cells 2^{WIDEST} or more apart; use hashlife");
        return Err(Error::unsupported(message));
    }
    Ok([bounds.x().clone(), bounds.y().clone()])
}

/// Shares out a block whose top left cell is at (`x`, `y`) among the tiles under it.
fn add_block<I: Isa>(arena: &mut Arena, [x, y]: [i64; 2], block: &Block) -> Result<()> {
    let [across, down] = arena.axes;
    for (tile_y, top, rows) in shares(down, y, live_rows(block)) {
        let rows = &block[rows];
        for (tile_x, left, columns) in shares(across, x, live_columns(rows)) {
            arena.check_room(1)?;
            let tile = arena.find_or_add([tile_x, tile_y]);
            let (square, wanted) = (arena.square_mut(tile, 0), bits(columns.clone()));
            for (row, word) in (RIM + top..).zip(rows) {
                square.0[place_of_row::<I::Vector>(row) % 64] |=
                    (word & wanted) >> columns.start << (RIM + left);
            }
        }
    }
    Ok(())
}

/// Cuts the `live` lines of a block that starts at `first` by tile: the tile, the line of the tile
/// at which its share starts, and the share.
fn shares(axis: Axis, first: i64, mut live: u64) -> impl Iterator<Item = (i64, usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let (end, start) = (live.checked_ilog2()? as usize + 1, live.trailing_zeros() as usize);
        let (tile, offset) = axis.locate(first + start as i64, 0);
        let share = start..end.min(start + axis.size(tile) - offset);
        live &= !bits(share.clone());
        Some((tile, offset, share))
    })
}

/// Treats the loaded cells as if a step from phase 1 had just brought them to life.
fn wake_loaded<I: Isa>(isa: I, arena: &mut Arena) -> Result<()> {
    let loaded: Vec<u64> = arena.flags.iter().map(|flags| flags.used).collect();
    for (page, slots) in loaded.into_iter().enumerate() {
        let mut job =
            Job { page, slots, reached: [slots & arena.flags[page].on_border; 3], ..Job::default() };
        for slot in ones(slots) {
            let square = arena.square(page * PAGE + slot, 0);
            job.note(
                slot,
                isa.run(
                    #[inline(always)]
                    || {
                        keep_middle::<I, 1>(
                            isa,
                            &mut { Square::EMPTY },
                            #[inline(always)]
                            |index| square.vector(isa, index),
                        )
                    },
                ),
            );
        }
        arena.check_room(job.reached.iter().map(|slots| slots.count_ones() as usize).sum())?;
        arena.settle(1, &[job]);
    }
    Ok(())
}
