//! The past: earlier generations to step back to, and the populations on the way.

use std::collections::VecDeque;
use std::rc::Rc;

use lifework::Integer;

use crate::scene::{Figures, Scene};

const MOST_POPULATIONS: usize = 1024;

/// Scenes, of which the oldest are dropped to keep within a bound on memory. The newest always stays.
#[derive(Default)]
pub(crate) struct SceneStack(VecDeque<(Rc<Scene>, f64)>);

impl SceneStack {
    const MOST_SCENES: usize = 512;
    const MOST_BYTES: f64 = 64e6;

    pub fn push(&mut self, scene: Rc<Scene>) {
        // A block of 64x64 cells takes some 600 bytes, and has a live cell or a mark and lies within the
        // bounds.
        let across = |side: &Integer| side.to_f64() / 64.0 + 2.0;
        let bounds = scene.figures.bounds.as_ref();
        let blocks = bounds.map_or(0.0, |bounds| across(bounds.width()) * across(bounds.height()));
        let has_marks = scene.world.rule().without_marks() != *scene.world.rule();
        let bytes = 600.0 * if has_marks { blocks } else { blocks.min(scene.figures.population.to_f64()) };
        self.0.push_back((scene, bytes));
        while self.0.len() > Self::MOST_SCENES
            || self.0.len() > 1 && self.0.iter().map(|(_, bytes)| bytes).sum::<f64>() > Self::MOST_BYTES
        {
            self.0.pop_front();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn pop(&mut self) -> Option<Rc<Scene>> {
        self.0.pop_back().map(|(scene, _)| scene)
    }
}

/// What has followed from one set of cells under one rule.
pub(crate) struct Timeline {
    pub origin: Rc<Scene>,
    recent: SceneStack,
    /// The generations shown, with their populations.
    pub populations: VecDeque<(Integer, f64)>,
}

impl Timeline {
    pub fn new(origin: Rc<Scene>) -> Self {
        let mut timeline =
            Self { origin: origin.clone(), recent: SceneStack::default(), populations: VecDeque::new() };
        timeline.record(origin);
        timeline
    }

    pub fn record(&mut self, scene: Rc<Scene>) {
        self.record_figures(&scene.figures);
        self.recent.push(scene);
    }

    /// A generation may come twice, as a frame and then as a scene.
    pub fn record_figures(&mut self, figures: &Figures) {
        self.populations.pop_back_if(|(generation, _)| *generation == figures.generation);
        if self.populations.len() == MOST_POPULATIONS {
            self.populations.pop_front();
        }
        self.populations.push_back((figures.generation.clone(), figures.population.to_f64()));
    }

    /// Forgets all after `generation`, and gives the latest scene that is left.
    pub fn rewind(&mut self, generation: &Integer) -> Rc<Scene> {
        let kept =
            std::iter::from_fn(|| self.recent.pop()).find(|scene| scene.world.generation() <= generation);
        let scene = kept.unwrap_or_else(|| self.origin.clone());
        self.populations.retain(|(shown, _)| shown < scene.world.generation());
        self.record(scene.clone());
        scene
    }

    /// Whether the population has gone round a short cycle for a while. That is no proof, but a
    /// screensaver needs none, and a glider on a torus would put off a true recurrence for minutes.
    pub fn looks_settled(&self) -> bool {
        const WATCHED: usize = 90;
        let Some(first) = self.populations.len().checked_sub(WATCHED) else { return false };
        let population = |index: usize| self.populations[index].1;
        (1..=WATCHED / 3).any(|period| {
            (first + period..first + WATCHED).all(|index| population(index) == population(index - period))
        })
    }
}
