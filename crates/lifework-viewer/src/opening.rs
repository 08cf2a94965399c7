//! Opening another world in a viewer, and bringing back what the user had made of one.

use std::rc::Rc;

use lifework::World;

use crate::editor::Editor;
use crate::scene::Scene;
use crate::viewer::Viewer;

impl Viewer {
    /// Shows another world, paused. Undo goes back to the last one, and then to where its run began.
    pub fn open(&mut self, world: World, title: &str) {
        self.pause();
        if !Rc::ptr_eq(&self.scene, &self.timeline.origin) {
            self.before.push(self.timeline.origin.clone());
        }
        if self.revision > 0 || self.figures().population > 0 {
            self.remember();
        }
        self.editor = Editor { clipboard: self.editor.clipboard.take(), ..Editor::default() };
        let scene = Rc::new(Scene { title: title.into(), ..Scene::new(world) });
        self.opened = Rc::downgrade(&scene);
        self.begin_with(scene);
    }

    /// What the world shown was opened as.
    pub fn title(&self) -> &str {
        &self.scene.title
    }

    /// A count that rises with each edit, undo, reset and opened world, after which the first two
    /// [stages](Self::stages) may differ.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// What reset returns to, the world after its latest edit, and the latest copy of it. Each is left out
    /// if it is the one before, or for the first the world that was opened.
    pub fn stages(&self) -> [Option<&World>; 3] {
        let scenes = [&self.start, &self.timeline.origin, &self.scene];
        let earlier = [self.opened.as_ptr(), Rc::as_ptr(scenes[0]), Rc::as_ptr(scenes[1])];
        std::array::from_fn(|stage| {
            (Rc::as_ptr(scenes[stage]) != earlier[stage]).then_some(&scenes[stage].world)
        })
    }

    /// Brings back [stages](Self::stages), straight after the same world has been opened.
    pub fn restore(&mut self, stages: [Option<World>; 3]) {
        let [start, edited, latest] = stages.map(|world| Some(Rc::new(self.scene.followed_by(world?))));
        if let Some(start) = start {
            self.start = start.clone();
            self.begin_with(start);
        }
        if let Some(edited) = edited {
            self.begin_with(edited);
        }
        if let Some(latest) = latest {
            self.timeline.record(latest.clone());
            self.jump_to(latest);
        }
    }
}
