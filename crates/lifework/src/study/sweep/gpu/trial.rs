//! Whether a sweep is better off on a GPU, found by giving some of its runs to each.

use std::ops::Range;

use super::super::method::Work;
use super::{Method, OnGpu, Run, Sweep};
use crate::engine::{gpu, repays_gpu};
use crate::platform::Instant;
use crate::{Engine, ErrorKind, Result};

/// Fewer runs would leave most of a card idle.
const FEWEST_RUNS: u64 = 1024;

pub(in super::super) enum Trial {
    /// The processor has had so many runs and seconds.
    Waiting(u64, f64),
    /// The GPU has the runs. The processor's generations a second are kept until the GPU has beaten them.
    Open(Box<OnGpu>, Option<f64>),
    Over,
}

impl Trial {
    pub fn new(sweep: &Sweep, total: u64) -> Self {
        let is_possible =
            sweep.task.settings.engine == Engine::Auto && sweep.task.on(Engine::Gpu).check().is_ok();
        if is_possible && total >= 2 * FEWEST_RUNS { Self::Waiting(0, 0.0) } else { Self::Over }
    }

    /// Does the runs at these places, of `total` in the sweep, in pieces, and adds each piece to `runs`.
    pub fn run(
        &mut self,
        sweep: &Sweep,
        mut slice: Range<u64>,
        total: u64,
        work: Work,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        while !slice.is_empty() {
            let length = match *self {
                // A piece ends with threads idle, so pieces are few, and a sweep that looks short is one.
                Self::Waiting(0, ..) if is_surely_short(sweep, total) => u64::MAX,
                Self::Waiting(done, ..) => (4 * done).max(FEWEST_RUNS / 2),
                Self::Open(ref gpu, Some(_)) => gpu.lanes().max(8 * FEWEST_RUNS),
                _ => u64::MAX,
            };
            let (piece, start) =
                (slice.start..slice.end.min(slice.start.saturating_add(length)), Instant::now());
            let found = match work(
                piece.clone(),
                if let Self::Open(gpu, _) = self { Some(&**gpu as &dyn Method) } else { None },
            ) {
                Err(error) if matches!(self, Self::Open(..)) && error.kind() != ErrorKind::Interrupted => {
                    *self = Self::Over;
                    continue;
                }
                found => found?,
            };
            let generations =
                found.iter().map(|run| run.cycle.map_or(sweep.limit, |(life, period)| life + period) as f64);
            self.record(
                sweep,
                found.len() as u64,
                generations.sum(),
                start.elapsed().as_secs_f64(),
                total - piece.end,
            );
            runs.extend(found);
            slice.start = piece.end;
        }
        Ok(())
    }

    fn record(&mut self, sweep: &Sweep, runs: u64, generations: f64, seconds: f64, left: u64) {
        match self {
            Self::Waiting(all_runs, spent) => {
                (*all_runs, *spent) = (*all_runs + runs, *spent + seconds);
                if left >= FEWEST_RUNS && repays_gpu(*spent, left as f64 * seconds / runs as f64, 0.0) {
                    let gpu = gpu::has_hardware(&sweep.task.settings)
                        .then(|| OnGpu::new(sweep, left).ok())
                        .flatten();
                    *self = gpu.map_or(Self::Over, |gpu| Self::Open(gpu.into(), Some(generations / seconds)));
                }
            }
            Self::Open(_, Some(rate)) if generations / seconds <= *rate => *self = Self::Over,
            Self::Open(_, rate) => *rate = None,
            Self::Over => {}
        }
    }
}

/// Whether a sweep takes seconds at most: a soup lives for thousands of generations, at over 10^10 cells/s.
fn is_surely_short(sweep: &Sweep, runs: u64) -> bool {
    runs as f64 * sweep.cells() as f64 * sweep.limit.min(4000) as f64 <= 2e11
}
