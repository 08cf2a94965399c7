//! Which shape is fastest on this card, found by trying.
//!
//! Every shape gives the same cells, so a trial is part of the real work. It costs only a compilation.

use std::time::Duration;

use crate::shader::{Shape, Stage};

/// A long run spends at most one part in so many on compiling.
const PATIENCE: u32 = 8;
/// A shorter trial would measure the card's waking.
const TRIAL: Duration = Duration::from_millis(10);

pub(crate) struct Tuner {
    pub shape: Shape,
    /// The words and the depth that have yet to be tried, and then the rows.
    widths_and_depths: Vec<(u32, u32)>,
    rows: Vec<u32>,
    /// The best shape so far, with its generations a second.
    best: Option<(Shape, f64)>,
    /// The generations of the present trial.
    generations: u64,
    time: Duration,
    /// The time spent stepping, and compiling.
    stepping: Duration,
    pub compiling: Duration,
}

impl Tuner {
    /// A tuner that keeps this shape for good.
    pub fn fixed(shape: Shape) -> Self {
        let (widths_and_depths, rows, best, generations, time, stepping, compiling) = Default::default();
        Self { shape, widths_and_depths, rows, best, generations, time, stepping, compiling }
    }

    pub fn new(stage: &Stage, (width, height): (u32, u32)) -> Self {
        /// A thread of NVIDIA's or AMD's has about 250 registers, with those for the work in hand.
        const MOST_REGISTERS: usize = 200;
        /// A longer loop would outgrow the cache of instructions.
        const MOST_GATES: usize = 1500;
        /// About so many threads fill a large card.
        const THREADS: u64 = 1 << 16;
        let fits = |&(words, depth): &(u32, u32)| {
            let stages = (words * depth) as usize;
            stages * stage.registers() <= MOST_REGISTERS && stages * stage.gates() <= MOST_GATES
        };
        let likeliest_first =
            [(4, 8), (3, 8), (4, 6), (6, 4), (3, 12), (2, 16), (4, 4), (3, 4), (4, 2), (2, 2)];
        let mut shapes = Vec::from_iter(likeliest_first.into_iter().filter(fits).take(6).chain([(4, 1)]));
        shapes.reverse();
        let (words, depth) = shapes.pop().expect("one generation always fits");
        let words_in_all = u64::from(width.div_ceil(32 * (words - 1))) * u64::from(height);
        let rows = (words_in_all / THREADS).clamp(16, 256).next_power_of_two() as u32;
        let shape = Shape { words, depth, rows };
        Self { widths_and_depths: shapes, rows: vec![4 * rows, rows / 2, 2 * rows], ..Self::fixed(shape) }
    }

    pub fn record(&mut self, generations: u64, time: Duration) {
        (self.generations, self.time, self.stepping) =
            (self.generations + generations, self.time + time, self.stepping + time);
        if self.time < TRIAL {
            return;
        }
        let rate =
            std::mem::take(&mut self.generations) as f64 / std::mem::take(&mut self.time).as_secs_f64();
        let better = self.best.filter(|&(shape, best)| shape != self.shape && best > rate);
        let best = better.unwrap_or((self.shape, rate));
        (self.best, self.shape) = (Some(best), best.0);
        if self.stepping >= PATIENCE * self.compiling
            && let Some((words, depth)) = self.widths_and_depths.pop()
        {
            self.shape = Shape { words, depth, ..self.shape };
        } else if let Some(rows) = self.rows.pop() {
            self.shape.rows = rows;
        }
    }
}

#[cfg(test)]
mod tests {
    use lifework_kernel::{Counts, Netlist, States, Table};

    use super::*;

    #[test]
    fn it_ends_with_the_fastest_shape_and_lifes_sums_are_held() {
        for has_ternary in [false, true] {
            let stage = Stage::new(&Netlist::new(Table::from_counts(Counts::LIFE), States::Two, has_ternary));
            assert!(stage.registers() <= 6, "{}", stage.registers());
            assert!(stage.gates() <= if has_ternary { 11 } else { 23 }, "{}", stage.gates());
            let mut tuner = Tuner::new(&stage, (32_768, 32_768));
            for _ in 0..20 {
                let Shape { words, rows, .. } = tuner.shape;
                tuner.record(1 + u64::from(words == 6) + u64::from(rows == 128), TRIAL);
            }
            assert_eq!(tuner.shape, Shape { words: 6, depth: 4, rows: 128 });
        }
    }
}
