//! Undo and redo. The viewer has to be [current](Viewer::is_current).
//!
//! Before each change the whole state is put on a stack. Undo swaps the present state for the top of that
//! stack, and puts it on another for redo, so the two pass through exactly the same states.

use crate::camera::Camera;
use crate::error::{Error, Result};
use crate::stack::Stack;
use crate::state::State;
use crate::timeline::Timeline;
use crate::viewer::Viewer;

impl<V: Clone> Viewer<V> {
    fn state(&self) -> State<V> {
        let editor = &self.editor;
        State {
            scene: self.scene.clone(),
            run: self.timeline.run.clone(),
            graph: self.timeline.graph.clone(),
            selection: editor.selection.clone().or(editor.lifted.clone()),
            floating: editor.floating.clone(),
            camera: self.camera.clone(),
            follows: self.follows,
            view: self.view.clone(),
        }
    }

    pub(crate) fn remember(&mut self) {
        self.state().push_onto(&mut self.before);
        self.undone = Stack::default();
    }

    /// The [opening](Self::opening) that undo would show, or with `redo` that would, if there is any change.
    pub fn opening_after_undo(&self, redo: bool) -> Option<u32> {
        if redo { &self.undone } else { &self.before }.iter().next().map(|state| state.run.opening)
    }

    /// Whether undo or redo can lead to an [opening](Self::opening), or it is the one shown.
    pub fn remembers(&self, opening: u32) -> bool {
        let mut states = self.before.iter().chain(self.undone.iter());
        opening == self.opening() || states.any(|state| state.run.opening == opening)
    }

    /// Undoes a change, or with `redo` makes an undone one again. The world is then paused.
    pub fn undo(&mut self, redo: bool) -> Result<()> {
        let (present, Self { before, undone, .. }) = (self.state(), &mut *self);
        let (from, onto) = if redo { (undone, before) } else { (before, undone) };
        let state = from.pop().ok_or(if redo { Error::NothingToRedo } else { Error::NothingToUndo })?;
        present.push_onto(onto);
        self.pause();
        self.timeline = Timeline::new(state.run, state.graph, state.scene.clone());
        self.jump_to(state.scene);
        self.camera = Camera { screen: self.camera.screen, ..state.camera };
        (self.follows, self.view) = (state.follows, state.view);
        let editor = &mut self.editor;
        (editor.selection, editor.floating) = (state.selection, state.floating);
        (editor.stamp, editor.anchor, editor.stroke, editor.has_unsaved_edits) = (None, None, None, true);
        Ok(())
    }
}
