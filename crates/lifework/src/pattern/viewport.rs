//! A window on the cells, which a tree or an engine draws into: as bits, densities or states.

use lifework_kernel::{Bitmap, ones};
use rustc_hash::FxHashMap;

use super::measure::Trees;
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Quadtree, Rect, live_rows, state_in};
use crate::Integer;

/// Columns and rows of *dots*, each of which is a square of 2^`zoom` cells a side.
pub(crate) struct Viewport {
    region: Rect,
    columns: usize,
    rows: usize,
    zoom: u32,
    /// Two of these three are empty.
    bits: Bitmap,
    densities: Vec<f32>,
    states: Vec<u8>,
}

impl Viewport {
    /// The top left cell is at (`x`, `y`).
    pub fn of_bits(x: &Integer, y: &Integer, columns: usize, rows: usize) -> Self {
        let (region, bits) = (Rect::new(x, y, columns, rows), Bitmap::new(columns, rows));
        Self { region, columns, rows, zoom: 0, bits, densities: Vec::new(), states: Vec::new() }
    }

    /// From 64 cells a dot upwards, a cell may count towards the dot beside its own.
    pub fn of_densities(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        Self { densities: vec![0.0; columns * rows], ..Self::blank(x, y, (columns, rows), zoom) }
    }

    /// A dot of several cells has the lowest state among them but 0, or from 64 cells upwards among some.
    pub fn of_states(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        Self { states: vec![0; columns * rows], ..Self::blank(x, y, (columns, rows), zoom) }
    }

    fn blank(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        let region = Rect::new(x, y, &Integer::from(columns) << zoom, &Integer::from(rows) << zoom);
        Self {
            region,
            columns,
            rows,
            zoom,
            bits: Bitmap::new(0, 0),
            densities: Vec::new(),
            states: Vec::new(),
        }
    }

    pub fn into_states(self) -> Vec<u8> {
        self.states
    }

    pub fn region(&self) -> &Rect {
        &self.region
    }

    pub fn into_bits(self) -> Bitmap {
        self.bits
    }

    /// The live fraction of each dot, row by row.
    pub fn into_densities(self) -> Vec<f32> {
        self.densities
    }

    pub fn add_cells(&mut self, cells: &Cells) {
        if !cells.is_empty() {
            self.add_tree(&Trees::default(), &cells.root, cells.level, &cells.x, &cells.y);
        }
    }

    /// Adds a node with a live cell, whose top left cell is at (`x`, `y`). Only what is in view is visited.
    pub fn add_tree<Q: Quadtree>(&mut self, tree: &Q, root: Q::Node, level: u32, x: &Integer, y: &Integer) {
        let mut populations = FxHashMap::default();
        let mut pending = vec![(root, level, x - self.region.x(), y - self.region.y())];
        while let Some((node, level, x, y)) = pending.pop() {
            let side = Integer::power_of_two(level);
            if !self.overlaps(&x, &y, &side, &side) {
                continue;
            }
            let half = &side >> 1;
            if self.zoom >= BLOCK_LEVEL && level <= (self.zoom - 1).max(BLOCK_LEVEL) {
                let state = || {
                    let first = |node, _| {
                        tree.live_quarters(node).into_iter().flatten().next().expect("it has a live cell")
                    };
                    tree.planes((Q::LEAF_LEVEL..level).fold(node, first))
                        .map_or(1, |planes| lowest_state(&planes))
                };
                self.count(|| tree.population(node, level, &mut populations), state, x + &half, y + &half);
            } else if level == Q::LEAF_LEVEL {
                let planes = if self.states.is_empty() { None } else { tree.planes(node) };
                self.draw(tree.rows(node).as_ref(), planes.as_deref(), &x, &y);
            } else {
                for (index, quarter) in tree.live_quarters(node).into_iter().enumerate() {
                    pending.extend(quarter.map(|quarter| {
                        (quarter, level - 1, &half * (index % 2) + &x, &half * (index / 2) + &y)
                    }));
                }
            }
        }
    }

    /// Adds up to 64 rows, whose top left cell is at (`x`, `y`).
    pub fn add_block(&mut self, rows: &[u64], x: &Integer, y: &Integer) {
        self.add_rows(rows, None, x, y);
    }

    /// The same for a block's bit planes.
    pub fn add_planes(&mut self, planes: &[Block], x: &Integer, y: &Integer) {
        self.add_rows(&live_rows(planes), Some(planes), x, y);
    }

    fn add_rows(&mut self, rows: &[u64], planes: Option<&[Block]>, x: &Integer, y: &Integer) {
        let (x, y) = (x - self.region.x(), y - self.region.y());
        let width = rows.iter().fold(0, |all, row| all | row).checked_ilog2().map_or(0, |last| last + 1);
        if width == 0 || !self.overlaps(&x, &y, &width.into(), &rows.len().into()) {
            return;
        }
        match self.zoom >= BLOCK_LEVEL {
            true => self.count(
                || rows.iter().map(|row| row.count_ones()).sum::<u32>().into(),
                || planes.map_or(1, lowest_state),
                x + width / 2,
                y + rows.len() / 2,
            ),
            false => self.draw(rows, planes, &x, &y),
        }
    }

    /// Adds a bitmap whose top left cell is at (`x`, `y`).
    pub fn add_bitmap(&mut self, bitmap: &Bitmap, x: &Integer, y: &Integer) {
        for top in (0..bitmap.height()).step_by(BLOCK_SIDE) {
            for column in 0..bitmap.width().div_ceil(BLOCK_SIDE) {
                let rows = (top..bitmap.height().min(top + BLOCK_SIDE)).map(|y| bitmap.row(y)[column]);
                self.add_block(&Vec::from_iter(rows), &(x + column * BLOCK_SIDE), &(y + top));
            }
        }
    }

    /// From here on, places count from the window's corner.
    fn overlaps(&self, x: &Integer, y: &Integer, width: &Integer, height: &Integer) -> bool {
        let is_in_view =
            x < self.region.width() && y < self.region.height() && x + width > 0 && y + height > 0;
        is_in_view && self.columns * self.rows > 0
    }

    /// Counts some live cells towards the dot that is nearest to their middle, (`x`, `y`).
    fn count(
        &mut self,
        population: impl FnOnce() -> Integer,
        state: impl FnOnce() -> u8,
        x: Integer,
        y: Integer,
    ) {
        let nearest = |line: Integer, count: usize| {
            (&line >> self.zoom).to_u64().map_or(0, |dot| dot.min(count as u64 - 1) as usize)
        };
        let dot = nearest(y, self.rows) * self.columns + nearest(x, self.columns);
        if let Some(dot) = self.states.get_mut(dot) {
            return lower(dot, state());
        }
        let population = population();
        let dropped = population.bit_length().saturating_sub(53) as u32;
        let density = (&population >> dropped).to_f64() * 2f64.powi(dropped as i32 - 2 * self.zoom as i32);
        let dot = &mut self.densities[dot];
        *dot = (*dot + density as f32).clamp(f32::MIN_POSITIVE, 1.0);
    }

    /// Counts each cell of some rows towards its own dot.
    fn draw(&mut self, rows: &[u64], planes: Option<&[Block]>, x: &Integer, y: &Integer) {
        let (left, top) = x.to_i64().zip(y.to_i64()).expect("they are in a window that fits in memory");
        if !self.states.is_empty() {
            return self.draw_states(rows, planes, left, top);
        }
        if self.densities.is_empty() {
            return self.bits.draw(rows, left, top);
        }
        let (side, cell) = (1 << self.zoom, 0.25f32.powi(self.zoom as i32));
        for (y, &word) in
            (top..).zip(rows).filter(|&(y, _)| (0..self.rows as i64).contains(&(y >> self.zoom)))
        {
            let row = &mut self.densities[(y >> self.zoom) as usize * self.columns..][..self.columns];
            let mut word = word;
            while word != 0 {
                let column = (left + i64::from(word.trailing_zeros())) >> self.zoom;
                let later = u64::MAX.unbounded_shl(((column + 1) * side - left) as u32);
                if let Some(dot) = usize::try_from(column).ok().and_then(|column| row.get_mut(column)) {
                    *dot += cell * (word & !later).count_ones() as f32;
                }
                word &= later;
            }
        }
    }

    fn draw_states(&mut self, rows: &[u64], planes: Option<&[Block]>, left: i64, top: i64) {
        let dot =
            |line: i64, count: usize| usize::try_from(line >> self.zoom).ok().filter(|&dot| dot < count);
        for (y, &cells) in rows.iter().enumerate() {
            let Some(row) = dot(top + y as i64, self.rows) else { continue };
            for (x, column) in ones(cells).filter_map(|x| Some((x, dot(left + x as i64, self.columns)?))) {
                lower(
                    &mut self.states[row * self.columns + column],
                    planes.map_or(1, |planes| state_in(planes, x, y)),
                );
            }
        }
    }
}

fn lower(dot: &mut u8, state: u8) {
    *dot = if *dot == 0 { state } else { state.min(*dot) };
}

/// Of the live cells, of which there is one.
fn lowest_state(planes: &[Block]) -> u8 {
    let narrow =
        |(cells, state): (Block, u8), plane: &Block| match std::array::from_fn(|y| cells[y] & !plane[y]) {
            those if those == [0; BLOCK_SIDE] => (cells, state << 1 | 1),
            those => (those, state << 1),
        };
    planes.iter().rev().fold((live_rows(planes), 0), narrow).1
}

impl Cells {
    /// The cells of a rectangle whose top left cell is (`x`, `y`).
    pub fn window(&self, x: &Integer, y: &Integer, width: usize, height: usize) -> Bitmap {
        let mut viewport = Viewport::of_bits(x, y, width, height);
        viewport.add_cells(self);
        viewport.into_bits()
    }
}
