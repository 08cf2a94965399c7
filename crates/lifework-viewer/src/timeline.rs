//! The past of one run: earlier generations to step back to, and the populations on the way.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use lifework::Integer;

use crate::scene::{Figures, Scene};
use crate::stack::Stack;

const MOST_POPULATIONS: usize = 1024;

/// Where a run comes from.
#[derive(Clone)]
pub(crate) struct Run {
    /// The number that the front end gave the world when it opened it.
    pub opening: u32,
    /// A number that no other run of this viewer has.
    pub revision: u32,
    /// The world as it was opened, if any scene still is that.
    pub opened: Weak<Scene>,
    /// The latest form of the world at its earliest generation.
    pub start: Rc<Scene>,
    /// The world after its latest edit, which is what reset returns to.
    pub origin: Rc<Scene>,
}

impl Run {
    pub fn opening(opening: u32, revision: u32, scene: Rc<Scene>) -> Self {
        Self { opening, revision, opened: Rc::downgrade(&scene), start: scene.clone(), origin: scene }
    }

    /// The run that an edit of this one begins.
    pub fn edited(&self, revision: u32, origin: Rc<Scene>) -> Self {
        let is_at_start = origin.world.generation() <= self.start.world.generation();
        let start = if is_at_start { &origin } else { &self.start }.clone();
        Self { revision, start, origin, ..self.clone() }
    }
}

/// The populations of the latest generations shown, oldest first.
#[derive(Clone, Default)]
pub struct Graph(VecDeque<(Integer, Integer)>);

impl Graph {
    /// The populations, as nearly as a float can give them.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.0.iter().map(|(_, population)| population.to_f64().min(f64::MAX))
    }

    /// The least population and the greatest.
    pub fn range(&self) -> Option<[&Integer; 2]> {
        let populations = self.0.iter().map(|(_, population)| population);
        Some([populations.clone().min()?, populations.max()?])
    }

    /// The first generation that was shown.
    pub fn start(&self) -> Option<&Integer> {
        self.0.front().map(|(generation, _)| generation)
    }

    /// Whether generations went by unseen, in which the population may have left the [range](Self::range).
    pub fn has_gaps(&self) -> bool {
        self.start().zip(self.0.back()).is_some_and(|(first, (last, _))| last - first >= self.0.len())
    }

    /// Whether the population has gone round a short cycle for a while. That is no proof, but a
    /// screensaver needs none, and a glider on a torus would put off a true recurrence for minutes.
    pub fn looks_settled(&self) -> bool {
        const WATCHED: usize = 90;
        let Some(first) = self.0.len().checked_sub(WATCHED) else { return false };
        let population = |index: usize| &self.0[index].1;
        (1..=WATCHED / 3).any(|period| {
            (first + period..first + WATCHED).all(|index| population(index) == population(index - period))
        })
    }

    /// A generation may come twice, as a frame and then as a scene.
    pub(crate) fn record(&mut self, figures: &Figures) {
        self.0.pop_back_if(|(generation, _)| *generation == figures.generation);
        if self.0.len() == MOST_POPULATIONS {
            self.0.pop_front();
        }
        self.0.push_back((figures.generation.clone(), figures.population.clone()));
    }
}

/// What has followed from one set of cells under one rule.
pub(crate) struct Timeline {
    pub run: Run,
    pub graph: Graph,
    recent: Stack<Rc<Scene>>,
}

impl Timeline {
    /// A timeline that has reached `scene`, with the `graph` of the way there.
    pub fn new(run: Run, graph: Graph, scene: Rc<Scene>) -> Self {
        let mut timeline = Self { run, graph, recent: Stack::default() };
        timeline.record(scene);
        timeline
    }

    pub fn record(&mut self, scene: Rc<Scene>) {
        let bytes = scene.bytes();
        self.graph.record(&scene.figures);
        self.recent.push(scene, bytes);
    }

    /// Forgets all after `generation`, and gives the latest scene that is left.
    pub fn rewind(&mut self, generation: &Integer) -> Rc<Scene> {
        let kept =
            std::iter::from_fn(|| self.recent.pop()).find(|scene| scene.world.generation() <= generation);
        let scene = kept.unwrap_or_else(|| self.run.origin.clone());
        self.graph.0.retain(|(shown, _)| shown < scene.world.generation());
        self.record(scene.clone());
        scene
    }
}
