//! The cells seen from afar: how full each square of a window is.

use super::{BLOCK_LEVEL, Cells, Tree};
use crate::Integer;

struct Dots {
    columns: usize,
    rows: usize,
    zoom: u32,
    densities: Vec<f32>,
}

impl Cells {
    /// The live fraction of each of `columns` by `rows` squares, 2^`zoom` cells wide, from (`x`, `y`) on.
    ///
    /// The time taken follows the window. For that, from 64 cells a square upwards, a cell may count
    /// towards the square beside its own.
    pub fn densities(&self, x: &Integer, y: &Integer, columns: usize, rows: usize, zoom: u32) -> Vec<f32> {
        let mut dots = Dots { columns, rows, zoom, densities: vec![0.0; columns * rows] };
        let (width, height) = (&Integer::from(columns) << zoom, &Integer::from(rows) << zoom);
        let mut pending = vec![(&self.root, self.level, &self.x - x, &self.y - y)];
        while let Some((node, level, x, y)) = pending.pop().filter(|_| columns * rows > 0) {
            let side = Integer::power_of_two(level);
            if node.is_empty() || x >= width || y >= height || &x + &side <= 0 || &y + &side <= 0 {
                continue;
            }
            let half = &side >> 1;
            if zoom >= BLOCK_LEVEL && level <= (zoom - 1).max(BLOCK_LEVEL) {
                dots.add_node(node, level, x + &half, y + &half);
            } else if let (BLOCK_LEVEL, Some(x), Some(y)) = (level, x.to_i64(), y.to_i64()) {
                dots.add_block(node, x, y);
            } else {
                let place = |index: usize| (&half * (index % 2) + &x, &half * (index / 2) + &y);
                let quarters = node.quarters().iter().enumerate();
                pending.extend(
                    quarters.map(|(index, quarter)| (quarter, level - 1, place(index).0, place(index).1)),
                );
            }
        }
        dots.densities
    }
}

impl Dots {
    /// Counts a whole node towards the square nearest to its middle, (`x`, `y`).
    fn add_node(&mut self, node: &Tree, level: u32, x: Integer, y: Integer) {
        let population = match node.saturating_population() {
            u64::MAX => Cells::from_tree(node.clone(), level, Integer::ZERO, Integer::ZERO).population(),
            population => population.into(),
        };
        let dropped = population.bit_length().saturating_sub(53) as u32;
        let density = (&population >> dropped).to_f64() * 2f64.powi(dropped as i32 - 2 * self.zoom as i32);
        let nearest = |line: Integer, count: usize| {
            (&line >> self.zoom).to_u64().map_or(0, |dot| (dot as usize).min(count - 1))
        };
        let dot = &mut self.densities[nearest(y, self.rows) * self.columns + nearest(x, self.columns)];
        *dot = (*dot + density as f32).clamp(f32::MIN_POSITIVE, 1.0);
    }

    fn add_block(&mut self, block: &Tree, left: i64, top: i64) {
        let (side, cell) = (1 << self.zoom, 0.25f32.powi(self.zoom as i32));
        for (y, &word) in
            (top..).zip(block.rows()).filter(|&(y, _)| (0..self.rows as i64).contains(&(y >> self.zoom)))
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
}
