//! The viewer's state, and its movement through time.

use std::rc::Rc;

use lifework::{Integer, Rect, World};
use web_time::Instant;

use crate::camera::{Camera, Point, Screen, scaled};
use crate::editor::Editor;
use crate::error::{Error, Result};
use crate::playback::Playback;
use crate::scene::{Figures, Frame, Picture, Scene};
use crate::simulation::{Done, Job, Outcome, View};
use crate::stack::Stack;
use crate::state::State;
use crate::timeline::{Graph, Run, Timeline};

/// Fitting goes no nearer than this: a cell two units wide.
const NEAREST_FIT: i32 = -1;

/// A world being watched and edited.
pub struct Viewer<V = ()> {
    /// Whether and how fast the world plays.
    pub playback: Playback,
    /// What is in view.
    pub camera: Camera,
    /// Whether the camera keeps the pattern in view.
    pub follows: bool,
    /// Whatever else the front end has to say what is in view, which undo brings back too.
    pub view: V,
    /// What the user holds.
    pub editor: Editor,
    pub(crate) scene: Rc<Scene>,
    /// What is shown, if that is later than the scene.
    frame: Option<Frame>,
    wants_scene: bool,
    /// How many runs have been begun after the first.
    pub(crate) runs: u32,
    pub(crate) timeline: Timeline,
    pub(crate) before: Stack<State<V>>,
    pub(crate) undone: Stack<State<V>>,
    /// Whether the simulation has a job.
    pub(crate) is_busy: bool,
    /// The edits that make the simulation's world the one shown. If none can, it has to start again.
    pub(crate) unsent_edits: Option<Vec<(Point, u8)>>,
}

impl<V: Clone> Viewer<V> {
    /// Starts with the world fitted to the screen.
    pub fn new(world: &World, screen: Screen, view: V, is_playing: bool) -> lifework::Result<Self> {
        let scene = Rc::new(Scene::new(world.try_clone()?));
        let mut viewer = Self {
            playback: Playback::new(is_playing),
            camera: Camera { centre: Default::default(), level: NEAREST_FIT, screen },
            follows: false,
            editor: Editor::default(),
            view,
            runs: 0,
            timeline: Timeline::new(Run::opening(0, 0, scene.clone()), Graph::default(), scene.clone()),
            scene,
            frame: None,
            wants_scene: false,
            before: Stack::default(),
            undone: Stack::default(),
            is_busy: false,
            unsent_edits: None,
        };
        viewer.fit();
        Ok(viewer)
    }

    /// The latest copy of the world. Its rule and grid are always those shown.
    pub fn world(&self) -> &World {
        &self.scene.world
    }

    /// Whether [`world`](Self::world) is the generation shown. A large one that is playing is copied only
    /// now and then, and until it is, the viewer can only be looked at.
    pub fn is_current(&self) -> bool {
        self.frame.is_none()
    }

    /// Has the next job make the viewer [current](Self::is_current).
    pub fn catch_up(&mut self) {
        self.wants_scene = !self.is_current();
    }

    /// The figures of the generation shown.
    pub fn figures(&self) -> &Figures {
        self.frame.as_ref().map_or(&self.scene.figures, |frame| &frame.figures)
    }

    /// What to draw.
    pub fn picture(&self) -> lifework::Result<Picture> {
        match &self.frame {
            Some(frame) => Ok(frame.picture.clone()),
            None => Picture::of(&self.scene.world, self.camera.clone()),
        }
    }

    /// The populations on the way to the generation shown. A jump starts them afresh.
    pub fn graph(&self) -> &Graph {
        &self.timeline.graph
    }

    /// A bounded grid, unless it is far larger than its live cells; or else the box of those cells.
    pub fn frame_to_fit(&self) -> Option<Rect> {
        let live = self.figures().bounds.clone();
        let is_near = |whole: &Rect| {
            live.as_ref().is_none_or(|live| {
                *whole.width() < live.width() * 8 + 400 && *whole.height() < live.height() * 8 + 400
            })
        };
        self.scene.world.grid().extent().filter(is_near).or(live)
    }

    /// Shows the whole of the [frame to fit](Self::frame_to_fit).
    pub fn fit(&mut self) {
        if let Some(frame) = self.frame_to_fit() {
            self.camera.fit(&frame, NEAREST_FIT);
        }
    }

    /// Brings the pattern into view, if the camera [follows](Self::follows) it.
    pub fn follow(&mut self) {
        if let Some(live) = self.figures().bounds.clone().filter(|_| self.follows) {
            self.camera.fit(&live, self.camera.level);
        }
    }

    /// Moves the cursor by a dot, keeping it in view; without a cursor, pans by an eighth of the view.
    pub fn move_by(&mut self, dx: i32, dy: i32) {
        let (screen, dot) = (self.camera.screen, scaled(1, (self.camera.level - 1).max(0)));
        self.follows = false;
        let Some((x, y)) = &self.editor.cursor else {
            let [across, down] = [screen.width, screen.height].map(|units| i32::from(units.div_ceil(8)));
            return self.camera.pan(dx * across, dy * down);
        };
        let cursor = (&dot * dx + x, &dot * dy + y);
        if !self.camera.shows(&cursor) {
            self.camera.centre = cursor.clone();
        }
        self.select_to(cursor);
    }

    /// Stops at the generation shown. The result of a job in hand is dropped.
    pub fn pause(&mut self) {
        self.playback.stop();
        if self.is_busy {
            self.unsent_edits = None;
        }
    }

    /// Has the simulation start again from the latest copy of the world, as it must to take new settings.
    pub fn restart_simulation(&mut self) {
        self.unsent_edits = None;
    }

    /// Shows a scene that did not come from the simulation.
    pub(crate) fn jump_to(&mut self, scene: Rc<Scene>) {
        (self.scene, self.frame, self.wants_scene) = (scene, None, false);
        (self.playback.goal, self.unsent_edits) = (None, None);
        self.settle_selection();
    }

    pub(crate) fn begin(&mut self, run: Run) {
        let origin = run.origin.clone();
        (self.runs, self.timeline) = (run.revision, Timeline::new(run, Graph::default(), origin.clone()));
        self.jump_to(origin);
    }

    /// Starts a new run of the same world, from an edit.
    pub(crate) fn begin_with(&mut self, edited: World) {
        self.begin(self.timeline.run.edited(self.runs + 1, Rc::new(Scene::new(edited))));
    }

    /// Pauses, and goes back to the latest edit, or to the world as it was opened.
    pub fn reset(&mut self) {
        self.pause();
        self.rewind(&self.timeline.run.origin.figures.generation.clone());
    }

    fn rewind(&mut self, generation: &Integer) {
        if *generation < self.figures().generation {
            let earlier = self.timeline.rewind(generation);
            self.jump_to(earlier);
        }
        self.follow();
    }

    /// The generation shown, or the one that steps already asked for will lead to.
    pub fn heading(&self) -> Integer {
        let goal = self.playback.goal.as_ref().filter(|_| !self.playback.is_playing);
        goal.unwrap_or(&self.figures().generation).clone()
    }

    /// Pauses, and heads for an earlier or a later generation.
    pub fn go_to(&mut self, generation: Integer) -> Result<()> {
        let is_step = self.playback.goal.is_none() || self.playback.is_playing || !self.playback.is_jumping;
        let next = if is_step { self.heading() + 1 } else { &self.figures().generation + 1 };
        self.pause();
        let Run { start, origin, .. } = &self.timeline.run;
        if generation < origin.figures.generation {
            let (earliest, was_edited) = (origin.figures.generation.clone(), !Rc::ptr_eq(start, origin));
            return Err(Error::BeforeStart { earliest, was_edited });
        }
        let is_back = generation < self.figures().generation;
        self.rewind(&generation);
        self.playback.is_jumping = generation > if is_back { &self.figures().generation + 1 } else { next };
        self.playback.goal = Some(generation).filter(|goal| *goal != self.figures().generation);
        Ok(())
    }

    /// When [`next_job`](Self::next_job) may next have one, without any other event.
    pub fn job_due(&self) -> Option<Instant> {
        self.playback.due().filter(|_| !self.is_busy)
    }

    /// Work for the simulation, if it has none and some is due.
    pub fn next_job(&mut self, now: Instant) -> Option<Job> {
        if self.is_busy {
            return None;
        }
        let shown = self.figures().generation.clone();
        self.playback.plan(&shown, now);
        // Between two steps, a frame cannot follow the camera or be paused at.
        let is_stuck = |frame: &Frame| frame.picture.camera != self.camera || !self.playback.is_playing;
        let only_copies =
            self.wants_scene || (self.playback.goal.is_none() && self.frame.as_ref().is_some_and(is_stuck));
        let goal = match &self.playback.goal {
            _ if only_copies => shown,
            // Steps that were asked for one by one are each shown, so that the graph has no gaps.
            Some(goal) if !self.playback.is_playing && !self.playback.is_jumping => {
                goal.clone().min(shown + 1)
            }
            goal => goal.clone()?,
        };
        let start = if self.unsent_edits.is_some() { None } else { Some(self.scene.world.try_clone().ok()?) };
        let view =
            View { camera: self.camera.clone(), follows: self.follows, is_playing: self.playback.is_playing };
        let edits = self.unsent_edits.replace(Vec::new()).unwrap_or_default();
        self.is_busy = true;
        Some(Job { start, edits, goal, view: (!only_copies).then_some(view) })
    }

    /// Takes in a finished job, and says whether the picture has changed. After an error it is paused.
    pub fn receive(&mut self, done: Done) -> Result<bool> {
        self.is_busy = false;
        let shown = self.figures().generation.clone();
        match done.outcome {
            _ if self.unsent_edits.is_none() => return Ok(false),
            Ok(Outcome::Nothing) => return Ok(false),
            Ok(Outcome::Scene(scene)) => {
                let mut scene = *scene;
                // The simulation is sent only the cells of a stamp, and not its credit.
                *scene.world.origin_mut() = self.scene.world.origin().clone();
                (self.scene, self.frame, self.wants_scene) = (scene.into(), None, false);
                self.timeline.record(self.scene.clone());
            }
            Ok(Outcome::Frame(frame)) => self.frame = Some(*frame),
            Err(error) => {
                self.playback.stop();
                (self.frame, self.wants_scene, self.unsent_edits) = (None, false, None);
                return Err(error.into());
            }
        }
        if shown != self.figures().generation {
            if self.playback.is_jumping && !self.playback.is_playing {
                self.timeline.graph = Graph::default();
            }
            self.timeline
                .graph
                .record(self.frame.as_ref().map_or(&self.scene.figures, |frame| &frame.figures));
            self.settle_selection();
        }
        self.playback.record(&self.figures().generation.clone(), done.was_quick);
        self.follow();
        Ok(true)
    }
}
