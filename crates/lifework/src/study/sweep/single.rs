//! Runs done one at a time, each in a world of its own: for large grids, and for few.

use super::method::{Add, Put, Replays, Starts};
use super::{Method, Run, Samples, Sweep, Window};
use crate::cells::Cells;
use crate::engine::Task;
use crate::job::Reporter;
use crate::{Engine, Integer, Result, World};

/// About what a run holds for each cell: samples, and two engines with their copies.
const BYTES_A_CELL: u64 = 2;

struct Single {
    task: Task,
    limit: u64,
}

/// The method, and how many threads should use it. They share out the memory and any spare threads.
pub(super) fn plan(sweep: &Sweep, runs: u64) -> (Box<dyn Method>, usize) {
    let settings = sweep.task.settings.clone();
    let (memory, cells) = (settings.memory.bytes(), sweep.size.0 as u64 * sweep.size.1 as u64);
    let threads = settings.threads_for(runs.min(memory / BYTES_A_CELL / cells) as usize);
    let spare = settings.threads_for(usize::MAX) / threads;
    let engine = if settings.engine == Engine::Auto { Engine::Dense } else { settings.engine };
    let settings = settings.engine(engine).threads(spare).max_memory(memory / threads as u64);
    (Box::new(Single { task: Task { settings, ..sweep.task.clone() }, limit: sweep.limit }), threads)
}

impl Single {
    fn world(&self, run: &Run) -> Result<World> {
        self.task.check()?;
        let chance = self.task.chance.map(|chance| chance.with_seed(run.seed));
        let mut world = World::from_cells(Cells::default(), Task { chance, ..self.task.clone() });
        world.fill_random(run.density, run.seed).map(|()| world)
    }
}

impl Method for Single {
    fn settle(&self, starts: &Starts, found: &mut Vec<Run>, reporter: &mut Reporter) -> Result<()> {
        while let Some(mut run) = starts.jobs.take(1).next().map(|job| starts.run(job)) {
            let mut world = self.world(&run)?;
            match (self.task.chance, run.totals) {
                (None, _) => run.cycle = world.settle_grid(self.limit, reporter)?,
                (_, Some((_, window))) => {
                    run.totals = Some((totals(&mut world, &run, window, reporter)?, window))
                }
                (_, None) => reporter.advance(&mut world, self.limit)?,
            }
            found.push(Run { population: count(&world.population()), ..run });
            starts.jobs.finish(1);
        }
        Ok(())
    }

    fn trace(&self, replays: &Replays, samples: &Samples, add: Add, reporter: &mut Reporter) -> Result<()> {
        let mut alike = Vec::new();
        while let Some(run) = replays.jobs.take(1).next().map(|job| &replays.runs[job as usize]) {
            let (mut world, mut age) = (self.world(run)?, 0);
            for generation in 0..=samples.last_needed(run) {
                samples.for_each_like(run, generation, samples.find(generation), |sample| alike.push(sample));
                if !alike.is_empty() {
                    reporter.advance(&mut world, generation - std::mem::replace(&mut age, generation))?;
                    let population = count(&world.population());
                    alike.drain(..).for_each(|sample| add(run, sample, population));
                }
            }
        }
        Ok(())
    }

    fn average(&self, replays: &Replays, window: Window, put: Put, reporter: &mut Reporter) -> Result<()> {
        while let Some(job) = replays.jobs.take(1).next() {
            let run = &replays.runs[job as usize];
            put(job as usize, totals(&mut self.world(run)?, run, window, reporter)?);
        }
        Ok(())
    }
}

/// Advances a run's world from its start to the last generation that the window needs.
fn totals(world: &mut World, run: &Run, window: Window, reporter: &mut Reporter) -> Result<[u64; 2]> {
    let (mut generation, mut totals) = (window.first_needed(run), [0; 2]);
    reporter.advance(world, generation)?;
    let mut population = count(&world.population());
    window.add(&mut totals, run, generation, [population, 0]);
    world.for_each_activity(window.last_needed(run) - generation, reporter, &mut |step| {
        let (births, deaths) = (count(&step.births), count(&step.deaths));
        (generation, population) = (generation + 1, population + births - deaths);
        window.add(&mut totals, run, generation, [population, births + deaths]);
    })?;
    Ok(totals)
}

fn count(cells: &Integer) -> u64 {
    cells.to_u64().expect("a finite grid has under 2^62 cells")
}
