//! The viewer's state, and its movement through time.

use std::rc::Rc;
use std::time::Instant;

use anyhow::{Result, bail};
use lifework::{Integer, World};
use ratatui::layout::Size;

use super::ages::Ages;
use super::camera::Camera;
use super::editing::Editor;
use super::panels::GRAPH_ROWS;
use super::playback::Playback;
use super::prompt::Prompt;
use super::simulation::{Done, Job, Scene};
use super::timeline::Timeline;
use crate::interrupt::Interrupted;

/// Fitting goes no nearer than this: a cell two characters wide.
const NEAREST_FIT: i32 = -1;

pub struct Preferences {
    pub is_ascii: bool,
    pub has_colour: bool,
    pub reseeds: bool,
    /// Of a new soup.
    pub density: f64,
}

/// Where the simulation's thread stands.
#[derive(Clone, Copy, PartialEq)]
struct Worker {
    is_busy: bool,
    /// Whether its world follows from the one shown. If not, its result is dropped and it starts again.
    is_in_step: bool,
}

pub struct App {
    pub(super) scene: Rc<Scene>,
    /// What reset returns to.
    pub(super) start: Rc<Scene>,
    pub(super) timeline: Timeline,
    pub(super) playback: Playback,
    worker: Worker,
    pub(super) camera: Camera,
    pub(super) follows: bool,
    pub(super) editor: Editor,
    pub(super) ages: Ages,
    pub(super) preferences: Preferences,
    pub(super) shows_graph: bool,
    pub(super) shows_keys: bool,
    pub(super) prompt: Option<Prompt>,
    /// Shown in place of the status until the next key.
    pub(super) notice: Option<String>,
    pub(super) ending: Option<Result<(), Interrupted>>,
}

impl App {
    pub fn new(world: World, preferences: Preferences, window: Size, is_playing: bool) -> Result<Self> {
        let notice = world.warnings().first().map(|warning| format!("warning: {warning}"));
        let scene = Rc::new(Scene::new(world.try_clone()?));
        let mut app = Self {
            start: scene.clone(),
            timeline: Timeline::new(scene.clone()),
            scene,
            playback: Playback::new(is_playing),
            worker: Worker { is_busy: false, is_in_step: false },
            camera: Camera { centre: Default::default(), level: NEAREST_FIT, size: window },
            follows: false,
            editor: Editor::default(),
            ages: Ages::default(),
            preferences,
            shows_graph: false,
            shows_keys: false,
            prompt: None,
            notice,
            ending: None,
        };
        app.resize(window);
        app.fit();
        Ok(app)
    }

    /// The grid that fills a window with half blocks.
    pub fn cells_filling(window: Size) -> (u64, u64) {
        (window.width.max(1).into(), 2 * u64::from(window.height.max(2) - 1))
    }

    pub(super) fn resize(&mut self, window: Size) {
        let graph = if self.shows_graph && window.height > 2 * GRAPH_ROWS { GRAPH_ROWS } else { 0 };
        self.camera.size = Size::new(window.width, window.height.saturating_sub(1 + graph));
    }

    /// Shows a bounded grid whole, unless it is far larger than its live cells; or else those cells.
    pub(super) fn fit(&mut self) {
        let live = self.scene.bounds.as_ref();
        let is_near = |whole: &lifework::Rect| {
            live.is_none_or(|live| {
                *whole.width() < live.width() * 8 + 400 && *whole.height() < live.height() * 8 + 400
            })
        };
        if let Some(frame) = self.scene.world.grid().extent().filter(is_near).as_ref().or(live) {
            self.camera.fit(frame, NEAREST_FIT);
        }
    }

    pub(super) fn follow(&mut self) {
        if let Some(live) = self.scene.bounds.as_ref().filter(|_| self.follows) {
            self.camera.fit(live, self.camera.level);
        }
    }

    pub(super) fn pause(&mut self) {
        self.playback.stop();
        self.worker.is_in_step &= !self.worker.is_busy;
    }

    /// Shows a scene that did not come from the simulation.
    pub(super) fn jump_to(&mut self, scene: Rc<Scene>) {
        (self.scene, self.playback.goal, self.worker.is_in_step) = (scene, None, false);
    }

    /// The generation shown, or the one that steps already asked for will lead to.
    pub(super) fn heading(&self) -> Integer {
        self.playback
            .goal
            .as_ref()
            .filter(|_| !self.playback.is_playing)
            .unwrap_or(self.scene.world.generation())
            .clone()
    }

    pub(super) fn go_to(&mut self, generation: Integer) -> Result<()> {
        self.pause();
        let earliest = self.timeline.origin.world.generation();
        if generation < *earliest {
            let advice = if Rc::ptr_eq(&self.start, &self.timeline.origin) {
                ""
            } else {
                ", where it was edited; u undoes that and r resets"
            };
            bail!("this run starts at generation {earliest}{advice}");
        }
        if generation < *self.scene.world.generation() {
            let earlier = self.timeline.rewind(&generation);
            self.jump_to(earlier);
            self.follow();
        }
        self.playback.goal = Some(generation).filter(|goal| goal != self.scene.world.generation());
        Ok(())
    }

    /// When [`next_job`](Self::next_job) may next have one, without any other event.
    pub(super) fn job_due(&self) -> Option<Instant> {
        self.playback.due().filter(|_| !self.worker.is_busy)
    }

    pub(super) fn next_job(&mut self, now: Instant) -> Option<Job> {
        if self.worker.is_busy {
            return None;
        }
        self.playback.plan(self.scene.world.generation(), now);
        let goal = self.playback.goal.clone()?;
        let start = if self.worker.is_in_step { None } else { Some(self.scene.world.try_clone().ok()?) };
        self.worker = Worker { is_busy: true, is_in_step: true };
        Some(Job { start, goal })
    }

    /// Takes in a finished job, and says whether the picture has changed.
    pub(super) fn receive(&mut self, done: Done) -> bool {
        self.worker.is_busy = false;
        match done.outcome {
            _ if !self.worker.is_in_step => return false,
            Ok(None) => return false,
            Ok(Some(scene)) => {
                self.scene = scene.into();
                self.playback.record(self.scene.world.generation(), done.time);
                self.timeline.record(self.scene.clone());
                self.follow();
                if self.preferences.reseeds && !self.editor.has_unsaved_edits && self.timeline.looks_settled()
                {
                    self.notice = self.new_soup().err().map(|error| error.to_string());
                }
            }
            Err(error) => {
                self.playback.stop();
                (self.notice, self.worker.is_in_step) = (Some(error.to_string()), false);
            }
        }
        true
    }
}
