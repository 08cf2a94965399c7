//! Opening another world in a viewer, and bringing back what the user had made of one.

use std::rc::Rc;

use lifework::World;

use crate::editor::Editor;
use crate::scene::Scene;
use crate::timeline::Run;
use crate::viewer::Viewer;

impl<V: Clone> Viewer<V> {
    /// Shows another world, paused, under a number of the front end's choice. Undo goes back to the last one.
    pub fn open(&mut self, world: World, opening: u32) {
        self.pause();
        if self.runs > 0 || self.figures().population > 0 {
            self.remember();
        }
        self.editor = Editor { clipboard: self.editor.clipboard.take(), ..Editor::default() };
        self.begin(Run::opening(opening, self.runs + 1, Rc::new(Scene::new(world))));
    }

    /// The number under which the world shown was opened. It is 0 for the first.
    pub fn opening(&self) -> u32 {
        self.timeline.run.opening
    }

    /// A number for the run shown. Each edit and each opened world has a new one, and undo brings back the old.
    pub fn revision(&self) -> u32 {
        self.timeline.run.revision
    }

    /// The world after its latest edit, or as it was opened.
    pub fn origin(&self) -> &World {
        &self.timeline.run.origin.world
    }

    /// The world at its earliest generation, its [origin](Self::origin), and the latest copy of it. Each is left
    /// out if it is the one before, or for the first the world that was opened.
    pub fn stages(&self) -> [Option<&World>; 3] {
        let run = &self.timeline.run;
        let scenes = [&run.start, &run.origin, &self.scene];
        let earlier = [run.opened.as_ptr(), Rc::as_ptr(scenes[0]), Rc::as_ptr(scenes[1])];
        std::array::from_fn(|stage| {
            (Rc::as_ptr(scenes[stage]) != earlier[stage]).then_some(&scenes[stage].world)
        })
    }

    /// Whether the [stages](Self::stages) and the generation shown are all small enough to write out in a moment.
    /// A finite grid is read whole, however few of its cells live.
    pub fn is_small(&self) -> bool {
        const FEW_LIVE_CELLS: u32 = 20_000;
        const FEW_CELLS: u64 = 1 << 22;
        let is_small = |scene: &Rc<Scene>| {
            let grid = scene.world.grid();
            let (width, height) = grid.width().zip(grid.height()).unwrap_or_default();
            scene.figures.population <= FEW_LIVE_CELLS && width.saturating_mul(height) <= FEW_CELLS
        };
        let run = &self.timeline.run;
        self.figures().population <= FEW_LIVE_CELLS
            && [&run.start, &run.origin, &self.scene].into_iter().all(is_small)
    }

    /// Brings back the last two [stages](Self::stages), straight after the first has been opened. Undo then goes
    /// back to that.
    pub fn restore(&mut self, edited: Option<World>, latest: Option<World>) {
        if let Some(edited) = edited {
            self.remember();
            self.begin_with(edited);
        }
        if let Some(latest) = latest.map(|latest| Rc::new(Scene::new(latest))) {
            self.timeline.graph = Default::default();
            self.timeline.record(latest.clone());
            self.jump_to(latest);
        }
    }
}
