//! Running the world away from the drawing, a short slice at a time.

use std::time::{Duration, Instant};

use lifework::{Integer, Rect, World};

const SHORTEST_SLICE: Duration = Duration::from_millis(30);

/// A world at rest, with the figures that would be slow to ask for at every frame.
pub(super) struct Scene {
    pub world: World,
    pub population: Integer,
    pub bounds: Option<Rect>,
}

impl Scene {
    pub fn new(world: World) -> Self {
        Self { population: world.population(), bounds: world.bounds(), world }
    }
}

pub(super) struct Job {
    /// The world to go on from, if it is not the one that the last job left.
    pub start: Option<World>,
    pub goal: Integer,
}

pub(super) struct Done {
    /// Nothing, if the slice ended inside a long step.
    pub outcome: lifework::Result<Option<Box<Scene>>>,
    pub time: Duration,
}

#[derive(Default)]
pub(super) struct Simulation {
    world: World,
    /// How long it last took to copy the cells out of their engine.
    copy_time: Duration,
}

impl Simulation {
    pub fn run(&mut self, job: Job) -> Done {
        let started = Instant::now();
        Done { outcome: self.advance(job), time: started.elapsed() }
    }

    fn advance(&mut self, Job { start, goal }: Job) -> lifework::Result<Option<Box<Scene>>> {
        if let Some(start) = start {
            (self.world, self.copy_time) = (start, Duration::ZERO);
        }
        let wanted = goal - self.world.generation();
        if self.world.advance_for(&wanted, SHORTEST_SLICE.max(3 * self.copy_time))? == wanted && wanted > 0 {
            return Ok(None);
        }
        let started = Instant::now();
        let scene = Scene::new(self.world.try_clone()?);
        self.copy_time = started.elapsed();
        Ok(Some(Box::new(scene)))
    }
}
