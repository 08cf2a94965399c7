//! Cells into tiles and out again, all at once or a few at a time.

use std::ops::Range;

use lifework_kernel::moving_tiles::{Axis, HALO, Job, PAGE, TILE_SIDE, reached_from};
use lifework_kernel::{InstructionSet, Square, bits, ones};

use super::MovingTiles;
use super::arena::Arena;
use crate::cells::{BLOCK_SIDE, Block, Cells, CellsBuilder, Viewport};
use crate::engine::thread_tuner::ThreadTuner;
use crate::engine::{Stepper, Task};
use crate::topology::first_line;
use crate::{Edges, Error, Integer, Rect, Result};

/// Patterns are loaded up to 2 to this power wide. Cells spread by a line a generation at most, and
/// only in generations that are computed, so no run lasts long enough to pass 2^63.
const WIDEST: u64 = 62;
/// No cell gets this far from the origin, and sums of nearer lines do not overflow.
const FURTHEST: u64 = 3 << (WIDEST - 1);

pub(in crate::engine) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    let set = task.settings.simd.instruction_set()?;
    let sides = task.grid.sides();
    let axes = sides.map(|side| axis(side, task.grid.edges()));
    let mut arena = Arena::new(axes, cells.block_count(), task.settings.memory)?;
    let corner = corner(cells)?;
    let origin = [0, 1].map(|axis| sides[axis].map_or(corner[axis].clone(), |side| first_line(side).into()));
    for (x, y, block) in cells.blocks() {
        let position = [x - &origin[0], y - &origin[1]].map(|line| line.to_i64().expect("it is near"));
        add_block(set, &mut arena, position, block.rows())?;
    }
    wake_loaded(set, &mut arena)?;
    let (schedule, settings) = (task.schedule(set)?, task.settings.clone());
    Ok(Box::new(MovingTiles {
        set,
        schedule,
        settings,
        arena,
        origin,
        phase: 0,
        strides: [(0, 0); 2],
        batch: Vec::new(),
        visits: 0,
        total_visits: 0,
        small: Default::default(),
        tuner: ThreadTuner::new(task.settings.thresholds.thread_trial),
    }))
}

impl MovingTiles {
    pub(super) fn get(&self, x: &Integer, y: &Integer) -> bool {
        self.locate(x, y, FURTHEST).is_some_and(|[(x, column), (y, row)]| {
            let square = self.arena.square(self.arena.find([x, y]), self.phase);
            square.row(self.set, HALO + row) >> (HALO + column) & 1 == 1
        })
    }

    /// Flips a cell. Fails, having changed nothing, if the cell is too far out or there is no room.
    pub(super) fn flip(&mut self, x: &Integer, y: &Integer) -> Option<()> {
        let [(x, column), (y, row)] = self.locate(x, y, 1 << WIDEST)?;
        self.arena.check_room(4).ok()?;
        let tile = self.arena.find_or_add([x, y]);
        *self.arena.square_mut(tile, self.phase).row_mut(self.set, HALO + row) ^= 1 << (HALO + column);
        self.arena.wake_around(tile, self.phase);
        Some(())
    }

    /// Along each axis, a cell's tile and its line of that, if it is within `reach` of the origin.
    fn locate(&self, x: &Integer, y: &Integer, reach: u64) -> Option<[(i64, usize); 2]> {
        let along = |axis: usize, line: &Integer| {
            let line = (line - &self.origin[axis]).to_i64().filter(|line| line.unsigned_abs() < reach)?;
            Some(self.arena.axes[axis].locate(line, self.phase))
        };
        Some([along(0, x)?, along(1, y)?])
    }

    pub(super) fn draw(&self, viewport: &mut Viewport) {
        let [columns, rows] = self.lines_in(viewport.region());
        let overlaps = |start: i64, length: usize, lines: &Range<i64>| {
            start < lines.end && start + length as i64 > lines.start
        };
        for piece in self.pieces(self.tiles_over([&columns, &rows]).into_iter()) {
            if overlaps(piece.x, piece.columns.len(), &columns)
                && overlaps(piece.y, piece.rows.len(), &rows)
                && let Some(block) = piece.block(self.set)
            {
                let (x, y) = (&self.origin[0] + piece.x, &self.origin[1] + piece.y);
                viewport.add_block(&block[..piece.rows.len()], &x, &y);
            }
        }
    }

    /// The columns and rows of a region in which there can be cells.
    fn lines_in(&self, region: &Rect) -> [Range<i64>; 2] {
        let spans = [(region.x().clone(), region.right()), (region.y().clone(), region.bottom())];
        [0, 1].map(|axis| {
            let (first, end) = match self.arena.axes[axis] {
                Axis::Endless => (-(FURTHEST as i64), FURTHEST as i64),
                Axis::Dead(lines) | Axis::Wrap(lines) => (0, lines),
            };
            let within = |line: &Integer| {
                (line - &self.origin[axis]).clamp(first.into(), end.into()).to_i64().unwrap_or(end)
            };
            within(&spans[axis].0)..within(&spans[axis].1)
        })
    }

    /// At least the tiles that hold these columns and rows: by their places, if that beats taking all.
    fn tiles_over(&self, lines: [&Range<i64>; 2]) -> Vec<usize> {
        let count = |lines: &Range<i64>| u128::from(lines.end.abs_diff(lines.start)) / TILE_SIDE as u128 + 2;
        if count(lines[0]) * count(lines[1]) > self.arena.tiles.len() as u128 {
            return self.arena.used().collect();
        }
        let [columns, rows] =
            [0, 1].map(|axis| self.arena.axes[axis].tiles_over(lines[axis].clone(), self.phase));
        let places = rows.iter().flat_map(|&y| columns.iter().map(move |&x| [x, y]));
        // The tile that stands for a missing one is empty, so it shows nothing.
        places.map(|place| self.arena.find(place)).collect()
    }

    /// The parts of some tiles that no seam crosses.
    fn pieces(&self, tiles: impl Iterator<Item = usize>) -> impl Iterator<Item = Piece<'_>> {
        let [across, down] = self.arena.axes;
        tiles.flat_map(move |index| {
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
        for piece in self.pieces(self.arena.used()) {
            let (start, size) = ([piece.x, piece.y], [piece.columns.len(), piece.rows.len()]);
            let is_within =
                |axis: usize| start[axis] >= least[axis] && start[axis] + size[axis] as i64 <= most[axis];
            if (0..2).all(is_within) {
                continue;
            }
            let Some(block) = piece.block(self.set) else { continue };
            for (axis, lines) in [live_columns(&block), live_rows(&block)].into_iter().enumerate() {
                least[axis] = least[axis].min(start[axis] + i64::from(lines.trailing_zeros()));
                most[axis] = most[axis].max(start[axis] + i64::from(lines.ilog2()) + 1);
            }
        }
        (least[0] < most[0]).then(|| [least[0]..most[0], least[1]..most[1]])
    }

    pub(super) fn export(&self) -> Result<Cells> {
        let mut builder = CellsBuilder::new(self.settings.memory);
        for piece in self.pieces(self.arena.used()) {
            if let Some(block) = piece.block(self.set) {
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
    /// The piece's cells, unless all are dead.
    fn block(&self, set: InstructionSet) -> Option<Block> {
        let (mut block, mut live) = ([0; BLOCK_SIDE], 0);
        for (word, row) in block.iter_mut().zip(self.rows.clone()) {
            *word =
                (self.square.row(set, HALO + row) >> HALO & bits(self.columns.clone())) >> self.columns.start;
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

fn axis(lines: Option<u64>, edges: Edges) -> Axis {
    match (lines, edges) {
        (None, _) | (_, Edges::None) => Axis::Endless,
        (Some(lines), Edges::Dead) => Axis::Dead(lines as i64),
        (Some(lines), _) => Axis::Wrap(lines as i64),
    }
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
fn add_block(set: InstructionSet, arena: &mut Arena, [x, y]: [i64; 2], block: &Block) -> Result<()> {
    let [across, down] = arena.axes;
    for (tile_y, top, rows) in shares(down, y, live_rows(block)) {
        let rows = &block[rows];
        for (tile_x, left, columns) in shares(across, x, live_columns(rows)) {
            arena.check_room(1)?;
            let tile = arena.find_or_add([tile_x, tile_y]);
            let (square, wanted) = (arena.square_mut(tile, 0), bits(columns.clone()));
            for (row, word) in (HALO + top..).zip(rows) {
                *square.row_mut(set, row) |= (word & wanted) >> columns.start << (HALO + left);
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
fn wake_loaded(set: InstructionSet, arena: &mut Arena) -> Result<()> {
    let loaded: Vec<u64> = arena.flags.iter().map(|flags| flags.used).collect();
    for (page, slots) in loaded.into_iter().enumerate() {
        let mut job =
            Job { page, slots, reached: [slots & arena.flags[page].on_border; 3], ..Job::default() };
        for slot in ones(slots) {
            job.note(slot, reached_from(set, arena.square(page * PAGE + slot, 0)));
        }
        arena.check_room(job.reached.iter().map(|slots| slots.count_ones() as usize).sum())?;
        arena.apply(1, &[job]);
    }
    Ok(())
}
