//! Runs done on a GPU, thousands at a time. The card steps and compares, and the search is steered from here.

mod search;
#[cfg(test)]
mod tests;
mod trial;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lifework_gpu::{Batch, Device, Layout, Order, Packing};
use search::Search;
pub(super) use trial::Trial;

use super::method::{Add, Put, Replays, Starts};
use super::{Method, Run, Samples, Sweep, Window};
use crate::Result;
use crate::engine::gpu::{design, device, error};
use crate::job::{JobQueue, Reporter};

/// The method for a sweep whose worlds the GPU engine can run.
pub(super) fn method(sweep: &Sweep, runs: u64) -> Result<Box<dyn Method>> {
    Ok(Box::new(OnGpu::new(sweep, runs)?))
}

pub(super) struct OnGpu {
    /// The batch is kept for every pass, since making one compiles a shader.
    batch: Mutex<Batch>,
    limit: u64,
}

impl OnGpu {
    /// A batch with slots for at most so many `runs`.
    fn new(sweep: &Sweep, runs: u64) -> Result<Self> {
        Self::on(device(&sweep.task.settings)?, sweep, runs)
    }

    /// Where the device shares main memory, the batch has only the slots that the limit allows.
    fn on(device: Arc<Device>, sweep: &Sweep, runs: u64) -> Result<Self> {
        let (logs, memory) =
            (sweep.series.is_some() || sweep.average_from.is_some(), sweep.task.settings.memory);
        let layout = Layout::new(device, design(&sweep.task)?, runs, logs).map_err(error)?;
        let bytes = layout.shared_bytes_a_slot();
        let work = format_args!("a {} grid, on a GPU that shares main memory,", sweep.task.grid.dimensions());
        memory.check(bytes.into(), work)?;
        let batch = layout.batch(memory.bytes().checked_div(bytes).unwrap_or(u64::MAX)).map_err(error)?;
        Ok(Self { batch: batch.into(), limit: sweep.limit })
    }

    fn batch(&self) -> MutexGuard<'_, Batch> {
        self.batch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many runs it takes to fill the lanes, if the batch has any. Fewer would understate a card's speed.
    fn lanes(&self) -> u64 {
        let batch = self.batch();
        if batch.packing() == Packing::Lanes { batch.slots() as u64 } else { 0 }
    }

    /// Replays the run at each job's place, and shows `visit` its population and changes in each
    /// generation from the first that is `wanted` to the last. The changes into the first may be missing.
    fn replay(
        &self,
        Replays { jobs, runs }: &Replays,
        wanted: &dyn Fn(&Run) -> [u64; 2],
        visit: &mut dyn FnMut(usize, u64, [u64; 2]),
        reporter: &mut Reporter,
    ) -> Result<()> {
        let mut batch = self.batch();
        let most = u64::from(batch.most_steps());
        // Each slot has the place of a run, and its age unless it has yet to be filled.
        let mut slots = vec![None::<(usize, Option<u64>)>; batch.slots()];
        while refill(&mut slots, jobs, |job| (job as usize, None)) {
            reporter.check()?;
            let order = |(place, age): (usize, Option<u64>)| {
                let [first, last] = wanted(&runs[place]);
                let Some(age) = age else {
                    return Order { fill: Some(runs[place].cells().for_gpu()), ..Order::default() };
                };
                let steps = (if age < first { first } else { last } - age).min(most) as u32;
                Order { steps, logs: age >= first, ..Order::default() }
            };
            let orders = Vec::from_iter(slots.iter().map(|slot| slot.map(order).unwrap_or_default()));
            let outcomes = batch.run(&orders).map_err(error)?;
            let logged = orders.iter().rposition(|order| order.logs);
            let histories = logged.map_or(Ok(Vec::new()), |last| batch.histories(last + 1)).map_err(error)?;
            for (index, (slot, outcome)) in slots.iter_mut().zip(outcomes).enumerate() {
                let Some((place, age)) = *slot else { continue };
                let ([first, last], before) = (wanted(&runs[place]), age.unwrap_or(0));
                let age = before + u64::from(outcome.steps);
                if orders[index].logs {
                    let counts = (before + 1..=age).zip(&histories[index * most as usize..]);
                    counts.for_each(|(generation, counts)| visit(place, generation, counts.map(u64::from)));
                } else if age == first {
                    visit(place, age, [outcome.population.into(), 0]);
                }
                *slot = (age < last).then_some((place, Some(age)));
            }
        }
        Ok(())
    }
}

/// Gives each vacant slot a job while there are any, and says whether any slot is busy.
fn refill<T>(slots: &mut Vec<Option<T>>, jobs: &JobQueue, begin: impl Fn(u64) -> T) -> bool {
    let vacant = Vec::from_iter(slots.iter_mut().filter(|slot| slot.is_none()));
    let taken = jobs.take(vacant.len() as u64);
    vacant.into_iter().zip(taken).for_each(|(slot, job)| *slot = Some(begin(job)));
    slots.truncate(slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    !slots.is_empty()
}

impl Method for OnGpu {
    fn settle(&self, starts: &Starts, found: &mut Vec<Run>, reporter: &mut Reporter) -> Result<()> {
        let mut batch = self.batch();
        let mut slots = vec![None; batch.slots()];
        while refill(&mut slots, &starts.jobs, |job| Search::new(starts.run(job), self.limit)) {
            reporter.check()?;
            let orders = slots.iter_mut().map(|slot| slot.as_mut().map(Search::order).unwrap_or_default());
            let outcomes = batch.run(&Vec::from_iter(orders)).map_err(error)?;
            for (slot, outcome) in slots.iter_mut().zip(outcomes) {
                if let Some(run) = slot.as_mut().and_then(|search| search.learn(outcome)) {
                    found.push(run);
                    starts.jobs.finish(1);
                    *slot = None;
                }
            }
        }
        Ok(())
    }

    fn trace(&self, replays: &Replays, samples: &Samples, add: Add, reporter: &mut Reporter) -> Result<()> {
        let mut visit = |place: usize, generation, [population, _]: [u64; 2]| {
            let (run, own) = (&replays.runs[place], samples.find(generation));
            samples.for_each_like(run, generation, own, |sample| add(run, sample, population));
        };
        self.replay(replays, &|run| [0, samples.last_needed(run)], &mut visit, reporter)
    }

    fn average(&self, replays: &Replays, window: Window, put: Put, reporter: &mut Reporter) -> Result<()> {
        let (runs, mut totals) = (replays.runs, vec![[0; 2]; replays.runs.len()]);
        let mut visit = |place: usize, generation, counts| {
            window.add(&mut totals[place], &runs[place], generation, counts);
            if generation == window.last_needed(&runs[place]) {
                put(place, totals[place]);
            }
        };
        self.replay(replays, &|run| [window.first_needed(run), window.last_needed(run)], &mut visit, reporter)
    }
}
