//! A window on the cells, which a tree or an engine draws into: as bits, densities or states.

use lifework_kernel::{Bitmap, ones};
use rustc_hash::FxHashMap;

use super::measure::Trees;
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Quadtree, Rect, live_rows, state_in};
use crate::Integer;

/// Within a node of up to this many levels above a dot, places fit a machine word.
const WORD_LEVELS: u32 = 40;

/// Columns and rows of *dots*, each of which is a square of 2^`zoom` cells a side.
pub(crate) struct Viewport {
    region: Rect,
    columns: usize,
    rows: usize,
    zoom: u32,
    /// The dots as bits. Of the bits, the densities and the states, only one kind is kept.
    bits: Bitmap,
    densities: Vec<f32>,
    states: Vec<u8>,
    /// The bit of the states that the bits show. Without one, they show which cells are live.
    plane: Option<usize>,
}

impl Viewport {
    /// A window of bits, whose top left cell is at (`x`, `y`).
    pub fn of_bits(x: &Integer, y: &Integer, columns: usize, rows: usize) -> Self {
        Self { bits: Bitmap::new(columns, rows), ..Self::blank(x, y, (columns, rows), 0) }
    }

    /// A window of densities. From 64 cells a dot upwards, a cell may count towards the dot beside its own.
    pub fn of_densities(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        Self { densities: vec![0.0; columns * rows], ..Self::blank(x, y, (columns, rows), zoom) }
    }

    /// A window of states. A dot has the lowest live state of its cells, or from 64 cells upwards of some.
    pub fn of_states(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        Self { states: vec![0; columns * rows], ..Self::blank(x, y, (columns, rows), zoom) }
    }

    fn blank(x: &Integer, y: &Integer, (columns, rows): (usize, usize), zoom: u32) -> Self {
        let region = Rect::new(x, y, &Integer::from(columns) << zoom, &Integer::from(rows) << zoom);
        let bits = Bitmap::new(0, 0);
        Self { region, columns, rows, zoom, bits, densities: Vec::new(), states: Vec::new(), plane: None }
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
        let mut summaries = Summaries { tree, fractions: FxHashMap::default(), states: FxHashMap::default() };
        let mut pending = vec![(root, level, x - self.region.x(), y - self.region.y())];
        while let Some((node, level, x, y)) = pending.pop() {
            let side = Integer::power_of_two(level);
            if !self.overlaps(&x, &y, &side, &side) {
                continue;
            }
            let half = &side >> 1;
            if self.zoom >= BLOCK_LEVEL && level <= self.zoom + WORD_LEVELS {
                if level <= self.counted_level() {
                    let summary = summaries.of(node, level, self);
                    self.count(self.nearest_dot(x + &half, y + &half), summary);
                    continue;
                }
                // Floor plus ceiling is odd between two halves, so it compares with them as the place does.
                let unit = self.counted_level() - 1;
                let in_quarters = |line: Integer| {
                    ((&line >> unit) - (&-&line >> unit)).to_i64().expect("it is near the window")
                };
                self.count_tree(&mut summaries, node, level, (in_quarters(x), in_quarters(y)));
            } else if let Some(plane) = self.plane.filter(|_| level == Q::LEAF_LEVEL) {
                if let Some(rows) = tree.planes(node).as_deref().and_then(|planes| planes.get(plane)) {
                    self.draw(rows, None, &x, &y);
                }
            } else if level == Q::LEAF_LEVEL {
                let planes = if self.states.is_empty() { None } else { tree.planes(node) };
                self.draw(tree.rows(node).as_ref(), planes.as_deref(), &x, &y);
            } else {
                for (index, quarter) in tree.live_quarters(node).into_iter().enumerate() {
                    let Some(quarter) = quarter else { continue };
                    pending.push((quarter, level - 1, &half * (index % 2) + &x, &half * (index / 2) + &y));
                }
            }
        }
    }

    /// The level of the nodes that count as a whole towards one dot.
    fn counted_level(&self) -> u32 {
        (self.zoom - 1).max(BLOCK_LEVEL)
    }

    /// Adds a node whose corner is given in quarters of a counted node's side. A picture has millions of
    /// those nodes, and their places in cells can have thousands of bits.
    fn count_tree<Q: Quadtree>(
        &mut self,
        summaries: &mut Summaries<Q>,
        node: Q::Node,
        level: u32,
        (x, y): (i64, i64),
    ) {
        let (half, dot_level) = (2 << (level - self.counted_level()), 2 + self.zoom - self.counted_level());
        let is_in_view = |line: i64, dots: usize| line >> dot_level < dots as i64 && line + 2 * half > 0;
        if !is_in_view(x, self.columns) || !is_in_view(y, self.rows) {
            return;
        }
        if level == self.counted_level() {
            let nearest =
                |line: i64, dots: usize| ((line + half) >> dot_level).clamp(0, dots as i64 - 1) as usize;
            let summary = summaries.of(node, level, self);
            return self.count(nearest(y, self.rows) * self.columns + nearest(x, self.columns), summary);
        }
        // The last quarter comes first, as above, since a sum of densities depends on its order.
        for (index, quarter) in [0, 1, 2, 3].into_iter().zip(summaries.tree.live_quarters(node)).rev() {
            if let Some(quarter) = quarter {
                self.count_tree(summaries, quarter, level - 1, (x + index % 2 * half, y + index / 2 * half));
            }
        }
    }

    /// Adds up to 64 rows, whose top left cell is at (`x`, `y`).
    pub fn add_block(&mut self, rows: &[u64], x: &Integer, y: &Integer) {
        self.add_rows(rows, None, x, y);
    }

    /// Adds a block's bit planes, whose top left cell is at (`x`, `y`).
    pub fn add_planes(&mut self, planes: &[Block], x: &Integer, y: &Integer) {
        self.add_rows(&live_rows(planes), Some(planes), x, y);
    }

    fn add_rows(&mut self, rows: &[u64], planes: Option<&[Block]>, x: &Integer, y: &Integer) {
        let (x, y) = (x - self.region.x(), y - self.region.y());
        let width = rows.iter().fold(0, |all, row| all | row).checked_ilog2().map_or(0, |last| last + 1);
        if width == 0 || !self.overlaps(&x, &y, &width.into(), &rows.len().into()) {
            return;
        }
        if self.zoom < BLOCK_LEVEL {
            return self.draw(rows, planes, &x, &y);
        }
        let summary = match self.states.is_empty() {
            true => self.density(rows.iter().map(|row| row.count_ones()).sum::<u32>().into(), 0),
            false => Summary::State(planes.map_or(1, lowest_state)),
        };
        self.count(self.nearest_dot(x + width / 2, y + rows.len() / 2), summary);
    }

    /// Adds a bitmap for each plane, whose top left cell is at (`x`, `y`).
    pub fn add_bitmaps(&mut self, planes: &[Bitmap], x: &Integer, y: &Integer) {
        let (width, height) = planes[0].size();
        for top in (0..height).step_by(BLOCK_SIDE) {
            for column in 0..width.div_ceil(BLOCK_SIDE) {
                let blocks = Vec::from_iter(planes.iter().map(|plane| plane.block(column, top)));
                let (rows, planes) = (live_rows(&blocks), Some(&blocks[..]).filter(|_| planes.len() > 1));
                let rows = &rows[..BLOCK_SIDE.min(height - top)];
                self.add_rows(rows, planes, &(x + column * BLOCK_SIDE), &(y + top));
            }
        }
    }

    /// Whether a rectangle is in view. Here and in the methods below, places count from the window's corner.
    fn overlaps(&self, x: &Integer, y: &Integer, width: &Integer, height: &Integer) -> bool {
        let is_in_view =
            x < self.region.width() && y < self.region.height() && x + width > 0 && y + height > 0;
        is_in_view && self.columns * self.rows > 0
    }

    fn nearest_dot(&self, x: Integer, y: Integer) -> usize {
        let nearest = |line: Integer, count: usize| {
            (&line >> self.zoom).to_u64().map_or(0, |dot| dot.min(count as u64 - 1) as usize)
        };
        nearest(y, self.rows) * self.columns + nearest(x, self.columns)
    }

    /// What a square of this level, with this live fraction, adds to its dot's density.
    fn density(&self, fraction: f64, level: u32) -> Summary {
        Summary::Density((fraction * 4f64.powi(level as i32 - self.zoom as i32)) as f32)
    }

    fn count(&mut self, dot: usize, summary: Summary) {
        match summary {
            Summary::State(state) => lower(&mut self.states[dot], state),
            Summary::Density(density) => {
                self.densities[dot] = (self.densities[dot] + density).clamp(f32::MIN_POSITIVE, 1.0);
            }
        }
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
        let is_in_view = |y: i64| (0..self.rows as i64).contains(&(y >> self.zoom));
        for (y, mut word) in (top..).zip(rows.iter().copied()).filter(|&(y, _)| is_in_view(y)) {
            let row = &mut self.densities[(y >> self.zoom) as usize * self.columns..][..self.columns];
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
                let state = planes.map_or(1, |planes| state_in(planes, x, y));
                lower(&mut self.states[row * self.columns + column], state);
            }
        }
    }
}

/// What some live cells add to their dot.
#[derive(Clone, Copy)]
enum Summary {
    Density(f32),
    State(u8),
}

/// What is known of a tree's nodes. In a deep tree, one takes thousands of steps and may recur a million
/// times.
struct Summaries<'a, Q> {
    tree: &'a Q,
    fractions: FxHashMap<usize, f64>,
    states: FxHashMap<usize, u8>,
}

impl<Q: Quadtree> Summaries<'_, Q> {
    fn of(&mut self, node: Q::Node, level: u32, viewport: &Viewport) -> Summary {
        match viewport.states.is_empty() {
            true => viewport.density(self.live_fraction(node, level), level),
            false => Summary::State(self.state(node, level)),
        }
    }

    /// The share of a node's cells that are alive. An exact population would have thousands of bits.
    fn live_fraction(&mut self, node: Q::Node, level: u32) -> f64 {
        if let Some(population) = self.tree.known_population(node, level) {
            return population as f64 * 0.25f64.powi(level as i32);
        }
        if let Some(&fraction) = self.fractions.get(&Q::identity(node)) {
            return fraction;
        }
        let mut fraction = 0.0;
        for quarter in self.tree.live_quarters(node).into_iter().flatten() {
            fraction += self.live_fraction(quarter, level - 1) / 4.0;
        }
        self.fractions.insert(Q::identity(node), fraction);
        fraction
    }

    /// The lowest state in the node's first live leaf.
    fn state(&mut self, node: Q::Node, level: u32) -> u8 {
        if level == Q::LEAF_LEVEL {
            return self.tree.planes(node).map_or(1, |planes| lowest_state(&planes));
        }
        if let Some(&state) = self.states.get(&Q::identity(node)) {
            return state;
        }
        let first = self.tree.live_quarters(node).into_iter().flatten().next().expect("it has a live cell");
        let state = self.state(first, level - 1);
        self.states.insert(Q::identity(node), state);
        state
    }
}

fn lower(dot: &mut u8, state: u8) {
    *dot = if *dot == 0 { state } else { state.min(*dot) };
}

/// The lowest state among the live cells, of which there is at least one.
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
        self.window_on(None, x, y, width, height)
    }

    /// As a [window](Self::window), but of one bit of the states, if a `plane` is named.
    pub fn window_on(
        &self,
        plane: Option<usize>,
        x: &Integer,
        y: &Integer,
        width: usize,
        height: usize,
    ) -> Bitmap {
        let mut viewport = Viewport { plane, ..Viewport::of_bits(x, y, width, height) };
        viewport.add_cells(self);
        viewport.into_bits()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// The lower left half of a square, or all of it, at any level. It counts the looks at it. A node is its
    /// level, and whether it is full.
    struct Counted(Cell<usize>);

    impl Quadtree for Counted {
        type Node = (u32, bool);

        const LEAF_LEVEL: u32 = BLOCK_LEVEL;

        fn identity((level, is_full): Self::Node) -> usize {
            2 * level as usize + usize::from(is_full)
        }

        fn live_quarters(&self, (level, is_full): Self::Node) -> [Option<Self::Node>; 4] {
            self.0.set(self.0.get() + 1);
            let own = Some((level - 1, is_full));
            [own, own.filter(|_| is_full), Some((level - 1, true)), own]
        }

        fn known_population(&self, _: Self::Node, level: u32) -> Option<u64> {
            (level == BLOCK_LEVEL).then_some(64 * 64)
        }

        fn rows(&self, _: Self::Node) -> impl AsRef<[u64]> {
            [u64::MAX; BLOCK_SIDE]
        }
    }

    #[test]
    fn a_deep_tree_is_gone_down_only_once_for_each_distinct_node() {
        let (tree, zero) = (Counted(Cell::new(0)), Integer::ZERO);
        let mut viewport = Viewport::of_states(&zero, &zero, (32, 32), 1000);
        viewport.add_tree(&tree, (1005, false), 1005, &zero, &zero);
        let lower_left = (0..32 * 32).map(|dot| u8::from(dot % 32 <= dot / 32));
        assert_eq!(viewport.into_states(), Vec::from_iter(lower_left));
        assert!(tree.0.get() < 2 * 1000 + 32 * 32, "{}", tree.0.get());
    }

    #[test]
    fn a_node_counts_towards_the_dot_nearest_to_its_middle_at_any_depth() {
        let offsets = [(0, 0), (-4, 3), (-7, -9), (5, -16), (-32, 2)];
        for zoom in [6, 7, 8, 40, 900] {
            for (nudge, (across, down)) in [-1, 0, 1].into_iter().flat_map(|by| offsets.map(|at| (by, at))) {
                let [x, y] = [across, down].map(|eighths| (&Integer::from(eighths) << (zoom - 3)) + nudge);
                let blank = || Viewport::of_densities(&Integer::ZERO, &Integer::ZERO, (3, 3), zoom);
                let (mut whole, mut plain, tree) = (blank(), blank(), Counted(Cell::new(0)));
                whole.add_tree(&tree, (zoom + 2, true), zoom + 2, &x, &y);
                let level = plain.counted_level();
                let (count, side) = (1 << (zoom + 2 - level), Integer::power_of_two(level));
                for place in 0..count * count {
                    let (x, y) = (&side * (place % count) + &x, &side * (place / count) + &y);
                    plain.add_tree(&tree, (level, true), level, &x, &y);
                }
                assert_eq!(whole.into_densities(), plain.into_densities(), "{zoom} {across} {down} {nudge}");
            }
        }
    }
}
