//! Running the world away from the drawing, a short slice at a time.

use std::time::Duration;

use lifework::{Integer, Settings, World};
use web_time::Instant;

use crate::camera::{Camera, Point};
use crate::scene::{Figures, Frame, Picture, Scene};

const SHORTEST_SLICE: Duration = Duration::from_millis(30);
/// A world that takes longer than this to copy out of its engine is copied only now and then.
const QUICK_COPY: Duration = Duration::from_millis(2);
/// Copies of the world, from which earlier generations are computed again, take about this share of the time.
const TIME_FOR_EACH_COPY: u32 = 20;

/// A slice of work for a [`Simulation`].
pub struct Job {
    /// The world to go on from, if it is not the one that the last job left.
    pub(crate) start: Option<World>,
    /// Cells to put in some states first.
    pub(crate) edits: Vec<(Point, u8)>,
    pub(crate) goal: Integer,
    /// The view to take a frame of. Without one, the outcome has to be a scene.
    pub(crate) view: Option<View>,
}

pub(crate) struct View {
    pub camera: Camera,
    pub follows: bool,
    /// Whether the world goes on past the goal.
    pub is_playing: bool,
}

pub(crate) enum Outcome {
    /// The slice ended inside a long step.
    Nothing,
    Scene(Box<Scene>),
    Frame(Box<Frame>),
}

/// What came of a [`Job`].
pub struct Done {
    pub(crate) outcome: lifework::Result<Outcome>,
    /// Whether twice the generations would have fitted into the slice.
    pub(crate) was_quick: bool,
}

/// The world in its engine, where it stays from one job to the next.
#[derive(Default)]
pub struct Simulation {
    pub(crate) world: World,
    /// When the cells were last copied out, and how long that took.
    pub(crate) latest_copy: Option<(Instant, Duration)>,
    /// How long it took to make the latest scene or frame.
    showing_time: Duration,
    slice: Option<Slice>,
    /// Settings that replace a world's own, if that world can have them.
    pub settings: Option<Settings>,
}

/// A job that has been started.
struct Slice {
    goal: Integer,
    view: Option<View>,
    first_generation: Integer,
    length: Duration,
    used: Duration,
    failure: Option<lifework::Error>,
}

impl Simulation {
    /// Does a job in one piece, which takes some tens of milliseconds, or a few times as long as a picture of
    /// the world does.
    pub fn run(&mut self, job: Job) -> Done {
        self.start(job);
        self.proceed(Duration::MAX);
        self.finish().expect("a job was started")
    }

    /// Takes on a job, for a caller that has to stay responsive and so does it in pieces.
    pub fn start(&mut self, Job { start, edits, goal, view }: Job) {
        if let Some(world) = start {
            *self = Self { world, settings: self.settings.take(), ..Self::default() };
            // Settings change no result, so a world that refuses these keeps its own.
            let _ = self.settings.clone().map(|settings| self.world.set_settings(settings));
        }
        let failure = edits.into_iter().find_map(|((x, y), state)| self.world.set_state(x, y, state).err());
        let (first_generation, length) =
            (self.world.generation().clone(), SHORTEST_SLICE.max(3 * self.showing_time));
        self.slice = Some(Slice { goal, view, first_generation, length, used: Duration::ZERO, failure });
    }

    /// Works on the job that was [started](Self::start) for about this long at most, and says whether it is
    /// ready to be finished.
    pub fn proceed(&mut self, time: Duration) -> bool {
        let Some(slice) = self.slice.as_mut().filter(|slice| slice.failure.is_none()) else { return true };
        let (started, wanted) = (Instant::now(), &slice.goal - self.world.generation());
        slice.failure =
            self.world.advance_for(wanted, time.min(slice.length.saturating_sub(slice.used))).err();
        slice.used += started.elapsed();
        slice.failure.is_some() || slice.used >= slice.length || slice.goal == *self.world.generation()
    }

    /// Ends any job where it has got to.
    pub fn finish(&mut self) -> Option<Done> {
        let Slice { goal, view, first_generation, length, used, failure } = self.slice.take()?;
        let has_arrived = goal == *self.world.generation();
        let outcome = match failure {
            Some(error) => Err(error),
            None if !has_arrived && first_generation == *self.world.generation() => Ok(Outcome::Nothing),
            None => self.show(view.filter(|view| view.is_playing || !has_arrived)),
        };
        Some(Done { outcome, was_quick: used < length * 2 / 5 })
    }

    /// The outcome of a job: a scene, though with a view a frame will do.
    fn show(&mut self, view: Option<View>) -> lifework::Result<Outcome> {
        let started = Instant::now();
        let can_wait =
            |(at, took): (Instant, Duration)| took > QUICK_COPY && at.elapsed() < TIME_FOR_EACH_COPY * took;
        let outcome = match view.filter(|_| self.latest_copy.is_some_and(can_wait)) {
            Some(view) => Outcome::Frame(Box::new(self.frame(view)?)),
            None => {
                let scene = Scene::new(self.world.try_clone()?);
                self.latest_copy = Some((Instant::now(), started.elapsed()));
                Outcome::Scene(Box::new(scene))
            }
        };
        self.showing_time = started.elapsed();
        Ok(outcome)
    }

    fn frame(&self, View { mut camera, follows, .. }: View) -> lifework::Result<Frame> {
        let figures = Figures::of(&self.world);
        if let Some(live) = figures.bounds.as_ref().filter(|_| follows) {
            camera.fit(live, camera.level);
        }
        Ok(Frame { figures, picture: Picture::of(&self.world, camera)? })
    }
}
