//! Runs done together, in the slots of a batch: for grids of up to 65,536 cells under a two-state 3x3 rule.
//!
//! The plain way is to step each grid alone until it repeats, which on a small grid is mostly overhead. So:
//!
//! - **Lanes.** Each grid is one bit of every vector, so one pass of the rule's circuit steps hundreds.
//! - **Short periods.** Nearly all runs end with period 1 or 2. A step writes over the generation before
//!   last, so those show for free, and the slot is refilled.
//! - **Long periods.** Any other run is set aside once it returns to a snapshot, and timed later by a replay.
//! - **Words.** Lifespans vary tenfold, so hundreds of lanes would idle while the longest runs end. The last
//!   runs, most replays and small sweeps take a second packing, with a grid to each word of a vector. Twisted
//!   and very narrow grids stay in lanes.

mod grids;
mod plan;
mod rounds;
mod timing;

#[cfg(test)]
mod tests;

use grids::Batch;
pub(super) use plan::plan;
use rounds::Arrival;
use timing::Untimed;

use super::method::{Add, Put, Replays, Starts};
use super::{Method, Run, Samples, Sweep, Window};
use crate::Result;
use crate::job::Reporter;

struct TwoStages {
    bulk: Batch,
    rest: Batch,
    /// With so many runs left, `rest` is the faster.
    too_few: usize,
}

impl Method for TwoStages {
    fn settle(&self, starts: &Starts, found: &mut Vec<Run>, reporter: &mut Reporter) -> Result<()> {
        let mut keep = |runs: Vec<Run>| {
            starts.jobs.finish(runs.len() as u64);
            found.extend(runs);
        };
        // While runs are timed, about a quarter of a large batch's slots are busy.
        let timer = if self.too_few < self.bulk.kernel.slots() / 4 { &self.bulk } else { &self.rest };
        let mut waiting = Vec::new();
        let mut ended = |runs, untimed: Vec<Untimed>, reporter: &mut Reporter| {
            keep(runs);
            waiting.extend(untimed);
            timer.time_some(&mut waiting, reporter).map(&mut keep)
        };
        let mut fresh =
            |count| starts.jobs.take(count as u64).map(|job| Arrival::Fresh(starts.run(job))).collect();
        let mut left = self.bulk.do_rounds(reporter, self.too_few, &mut fresh, &mut ended)?;
        let mut begun = |count| left.split_off(left.len().saturating_sub(count));
        self.rest.do_rounds(reporter, 0, &mut begun, &mut ended)?;
        self.rest.time_all(waiting, reporter).map(keep)
    }

    fn trace(&self, replays: &Replays, samples: &Samples, add: Add, reporter: &mut Reporter) -> Result<()> {
        let bulk = &self.bulk;
        loop {
            let taken = replays.jobs.take(bulk.kernel.slots() as u64);
            let runs = &replays.runs[taken.start as usize..taken.end as usize];
            let Some(last) = runs.iter().map(|run| samples.last_needed(run)).max() else { return Ok(()) };
            let mut grids = bulk.running(bulk.kernel.empty());
            bulk.fill(&mut grids.now, runs.iter().enumerate());
            for generation in 0..=last {
                reporter.tick()?;
                let (own, mut populations) = (samples.find(generation), None);
                for (slot, run) in runs.iter().enumerate() {
                    samples.for_each_like(run, generation, own, |sample| {
                        let populations =
                            populations.get_or_insert_with(|| bulk.kernel.populations(&grids.now));
                        add(run, sample, populations(slot));
                    });
                }
                grids.step(bulk.kernel.as_ref());
            }
        }
    }

    fn average(&self, replays: &Replays, window: Window, put: Put, reporter: &mut Reporter) -> Result<()> {
        let (bulk, kernel) = (&self.bulk, self.bulk.kernel.as_ref());
        loop {
            let taken = replays.jobs.take(kernel.slots() as u64);
            let runs = &replays.runs[taken.start as usize..taken.end as usize];
            let Some(last) = runs.iter().map(|run| window.last_needed(run)).max() else { return Ok(()) };
            let first = runs.iter().map(|run| window.first_needed(run)).min().unwrap_or(0);
            let (mut grids, mut totals) = (bulk.running(kernel.empty()), vec![[0; 2]; runs.len()]);
            bulk.fill(&mut grids.now, runs.iter().enumerate());
            for generation in 0..=last {
                reporter.tick()?;
                if generation >= first && runs.iter().any(|run| window.weights(run, generation) != [0; 2]) {
                    let changes = kernel.changes(&grids.now, &grids.before);
                    let counts = [&grids.now, &changes].map(|grids| kernel.populations(grids));
                    for (slot, (run, totals)) in runs.iter().zip(&mut totals).enumerate() {
                        if generation <= window.last_needed(run) {
                            window.add(totals, run, generation, [counts[0](slot), counts[1](slot)]);
                        }
                    }
                }
                grids.step(kernel);
            }
            (taken.start as usize..).zip(totals).for_each(|(place, totals)| put(place, totals));
        }
    }
}
