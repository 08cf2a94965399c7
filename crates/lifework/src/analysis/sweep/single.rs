//! Runs done one at a time, each in a world of its own: for large grids, and for few.

use super::{JobQueue, Method, Run, Samples, Sweep};
use crate::analysis::identify::{End, Limits, Search};
use crate::engine::Task;
use crate::pattern::Cells;
use crate::platform::Reporter;
use crate::{Engine, Result, World};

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
        let mut world = World::from_cells(Cells::default(), self.task.clone());
        world.fill_random(run.density, run.seed).map(|()| world)
    }
}

impl Method for Single {
    fn settle(
        &self,
        jobs: &JobQueue,
        start: &dyn Fn(u64) -> Run,
        found: &mut Vec<Run>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        while let Some(run) = jobs.take(1).next().map(start) {
            let mut search = Search::new(&self.world(&run)?, Limits::of_generations(self.limit))?;
            let (cycle, last) = match search.run(reporter)? {
                End::Recurs { motion, age, .. } => {
                    let (lifespan, world) = search.first_recurring(motion, age, reporter)?;
                    (Some((lifespan, motion.period)), world)
                }
                _ => (None, search.world),
            };
            found.push(Run { cycle, population: population(&last), ..run });
            jobs.finish(1);
        }
        Ok(())
    }

    fn trace(
        &self,
        jobs: &JobQueue,
        runs: &[Run],
        samples: &Samples,
        add: &mut dyn FnMut(&Run, usize, u64),
        reporter: &mut Reporter,
    ) -> Result<()> {
        let mut alike = Vec::new();
        while let Some(run) = jobs.take(1).next().map(|job| &runs[job as usize]) {
            let (mut world, mut age) = (self.world(run)?, 0);
            for generation in 0..=samples.last_needed(run) {
                samples.for_each_like(run, generation, samples.find(generation), |sample| alike.push(sample));
                if !alike.is_empty() {
                    reporter.advance(&mut world, generation - std::mem::replace(&mut age, generation))?;
                    let population = population(&world);
                    alike.drain(..).for_each(|sample| add(run, sample, population));
                }
            }
        }
        Ok(())
    }
}

fn population(world: &World) -> u64 {
    world.population().to_u64().expect("a finite grid has under 2^62 cells")
}
