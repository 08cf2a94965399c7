//! Which shape is fastest on this card, found by trying.
//!
//! Every shape gives the same cells, so a trial is part of the real work. A new depth costs the compiling of a shader,
//! and a new height of strip costs nothing. Speed is a sawtooth in that height, with a peak wherever the threads just
//! fill the card's cores, and no driver says how many those are. So heights are tried in small steps.

use std::time::Duration;

use crate::device::SUBMISSION;
use crate::shader::{Shape, Stage};

/// A long run spends at most one part in so many on compiling.
const PATIENCE: u32 = 8;
/// A shorter trial would measure the time that it takes to hand the card its work.
const TRIAL: Duration = Duration::from_millis(3);

#[derive(Clone, Copy)]
enum Change {
    Depth(u32),
    /// A driver that needs no fences is faster without them.
    NoFences,
    Rows(u32),
    /// The best rows so far are multiplied by this.
    Nudge(f64),
}

pub(crate) struct Tuner {
    pub shape: Shape,
    /// What has yet to be tried, last first.
    changes: Vec<Change>,
    /// The best shape so far, with its generations a second.
    best: Option<(Shape, f64)>,
    /// The generations a second to count on when work is handed out.
    pace: f64,
    /// The generations and the time of the present trial.
    trial: (u64, Duration),
    /// The time spent stepping, and compiling.
    stepping: Duration,
    pub compiling: Duration,
}

impl Tuner {
    /// A tuner that keeps this shape for good.
    pub fn fixed(shape: Shape) -> Self {
        let (changes, best, pace, trial, stepping, compiling) = Default::default();
        Self { shape, changes, best, pace, trial, stepping, compiling }
    }

    /// A tuner for bands of so many rows, each of which has so many threads `across` it.
    pub fn new(stage: &Stage, has_ternary: bool, across: u64, rows: u64) -> Self {
        let rows_for = |threads: f64| {
            let strips = (threads as u64 / across).max(1);
            rows.div_ceil(strips).clamp(4, 512).next_multiple_of(2) as u32
        };
        // From 8,000 threads, which fill a small card, to 150,000, which fill a large one several times.
        let mut heights = Vec::from_iter((0..39).map(|step| rows_for(8000.0 * 1.08f64.powi(step))));
        heights.dedup();
        let (depths, nudges) = (depths(stage), [0.96, 0.98, 0.99, 1.02].map(Change::Nudge));
        let mut changes = Vec::from_iter(heights.into_iter().map(Change::Rows).chain(nudges));
        changes.extend(has_ternary.then_some(Change::NoFences));
        changes.extend(depths[1..].iter().map(|&depth| Change::Depth(depth)));
        changes.reverse();
        Self {
            changes,
            ..Self::fixed(Shape { depth: depths[0], rows: rows_for(65_536.0), has_fences: has_ternary })
        }
    }

    /// How many launches of the present shape to submit at once.
    pub fn rounds(&self) -> u64 {
        let is_on_trial = self.best.is_none_or(|(best, _)| best != self.shape);
        let time = if is_on_trial { TRIAL * 3 / 2 } else { SUBMISSION };
        ((self.pace * time.as_secs_f64()) as u64 / u64::from(self.shape.depth)).clamp(1, 4096)
    }

    /// Notes what a whole submission took, which may change the shape.
    pub fn record(&mut self, generations: u64, time: Duration) {
        self.pace = generations as f64 / time.as_secs_f64();
        self.stepping += time;
        self.trial = (self.trial.0 + generations, self.trial.1 + time);
        if self.trial.1 < TRIAL {
            return;
        }
        let (generations, time) = std::mem::take(&mut self.trial);
        let rate = generations as f64 / time.as_secs_f64();
        let (best, rate) = self
            .best
            .filter(|&(shape, best)| shape != self.shape && best > rate)
            .unwrap_or((self.shape, rate));
        self.best = Some((best, rate));
        let may_compile = self.stepping >= PATIENCE * self.compiling;
        self.shape = match self
            .changes
            .pop_if(|change| may_compile || matches!(change, Change::Rows(_) | Change::Nudge(_)))
        {
            Some(Change::Depth(depth)) => Shape { depth, ..best },
            Some(Change::NoFences) => Shape { has_fences: false, ..best },
            Some(Change::Rows(rows)) => Shape { rows, ..best },
            Some(Change::Nudge(factor)) => {
                Shape { rows: 2 * (f64::from(best.rows) * factor / 2.0).round() as u32, ..best }
            }
            None => best,
        };
    }
}

/// The depths that are worth a trial, the likeliest first.
fn depths(stage: &Stage) -> Vec<u32> {
    /// A thread of NVIDIA's or AMD's can have about 250 registers, and the work in hand takes up to 90.
    const LIKELY_REGISTERS: usize = 120;
    const MOST_REGISTERS: usize = 160;
    /// A longer loop would outgrow the cache of instructions.
    const MOST_GATES: usize = 1500;
    let [likely, most] = [LIKELY_REGISTERS, MOST_REGISTERS].map(|registers| {
        (registers / stage.registers().max(1)).min(MOST_GATES / stage.gates().max(1)).clamp(1, 8) as u32
    });
    (likely..=most).chain((1..likely).rev().take(3)).collect()
}

#[cfg(test)]
mod tests {
    use lifework_kernel::{Counts, States, Table};

    use super::*;

    fn life(has_ternary: bool) -> Stage {
        Stage::new(Table::from_counts(Counts::LIFE), States::Two, has_ternary)
    }

    #[test]
    fn life_takes_eight_ternary_gates_and_five_registers_a_word() {
        assert_eq!((life(true).gates(), life(true).registers()), (8 * 8, 5 * 4));
        assert!(life(false).gates() <= 18 * 8 && life(false).registers() == 5 * 4);
    }

    #[test]
    fn it_ends_with_the_fastest_shape_and_a_height_that_just_fills_the_card() {
        for (has_ternary, fences_pay) in [(true, true), (true, false), (false, true)] {
            let mut tuner = Tuner::new(&life(has_ternary), has_ternary, 100, 30_000);
            let speed = |Shape { depth, rows, has_fences }| {
                let waves = (100 * 30_000u32.div_ceil(rows)).div_ceil(20_000);
                let bonus = 4 + u32::from(depth == 4) + u32::from(has_fences == fences_pay);
                u64::from(1_000_000 * bonus / (waves * (rows + 12)))
            };
            (0..80).for_each(|_| tuner.record(speed(tuner.shape), TRIAL));
            assert_eq!((tuner.shape.depth, tuner.shape.has_fences), (4, has_ternary && fences_pay));
            let best = (4..400).map(|rows| speed(Shape { rows, ..tuner.shape })).max().unwrap();
            assert!(100 * speed(tuner.shape) >= 98 * best, "{:?}", tuner.shape);
        }
    }

    #[test]
    fn a_slow_compiler_is_not_asked_for_more_until_the_run_has_repaid_it() {
        let mut tuner = Tuner::new(&life(true), true, 100, 30_000);
        let first = tuner.shape;
        tuner.compiling = 20 * TRIAL;
        for _ in 1..20 * PATIENCE {
            tuner.record(1, TRIAL);
            assert_eq!(Shape { rows: first.rows, ..tuner.shape }, first);
        }
        tuner.record(1, TRIAL);
        assert_ne!(tuner.shape.has_fences, first.has_fences);
    }
}
