//! What the buttons and keys do.

use lifework::{Engine, Rect, Transform};
use lifework_viewer::PixelCamera;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Session;
use crate::error::Result;
use crate::request::settings;

/// What a button or a key asks for.
#[derive(Clone, Copy, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Play,
    Pause,
    Step,
    StepBack,
    Reset,
    Fit,
    Follow,
    Undo,
    Redo,
    Press,
    LetGo,
    SelectAll,
    Copy,
    Cut,
    Paste,
    Lift,
    Clear,
    ClearOutside,
    Fill,
    Advance,
    Turn,
    FlipX,
    FlipY,
}

#[wasm_bindgen]
impl Session {
    /// Does what a button or a key asks for.
    #[wasm_bindgen(js_name = act)]
    pub fn act_for_page(&mut self, action: Ts<Action>) -> Result<()> {
        self.act(action.to_rust()?)
    }

    /// Moves the cursor by some dots, and brings it into view. With `selects`, a selection grows with it.
    #[wasm_bindgen(js_name = moveCursor)]
    pub fn move_cursor(&mut self, dx: i32, dy: i32, selects: bool) -> Result<()> {
        self.catch_up()?;
        self.viewer.camera = self.viewer.view.pixels.camera();
        let centre = self.viewer.camera.centre.clone();
        let cursor = self.viewer.editor.cursor.get_or_insert(centre).clone();
        match &self.viewer.editor.anchor {
            None if selects => self.viewer.start_selection(cursor),
            Some(_) if !selects => self.viewer.editor.anchor = None,
            _ => {}
        }
        self.viewer.move_by(dx, dy);
        if let Some(cell) = self.cursor().filter(|cell| !self.viewer.view.pixels.shows(cell)) {
            self.viewer.view.pixels.centre_on(&cell);
            (self.viewer.view.follows, self.viewer.view.fitted) = (false, None);
        }
        Ok(())
    }

    /// Chooses the state to draw in.
    #[wasm_bindgen(js_name = setDrawingState)]
    pub fn set_drawing_state(&mut self, state: i32) {
        self.viewer.change_drawing_state(state - i32::from(self.viewer.drawing_state()));
    }
}

impl Session {
    pub(super) fn cursor(&self) -> Option<Rect> {
        self.viewer.editor.cursor.as_ref().map(|(x, y)| Rect::new(x, y, 1, 1))
    }

    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        // An edit needs the cells out of their engine, and a change of course would drop the job in hand.
        match action {
            Action::Fit | Action::Follow | Action::LetGo => {}
            Action::Play | Action::Pause | Action::Step | Action::StepBack => drop(self.finish_job()?),
            _ => self.catch_up()?,
        }
        let viewer = &mut self.viewer;
        match action {
            Action::Play => (viewer.playback.is_playing, viewer.playback.goal) = (true, None),
            Action::Pause => viewer.pause(),
            Action::Step => viewer.go_to(viewer.heading() + 1)?,
            Action::StepBack => viewer.go_to(viewer.heading() - 1)?,
            Action::Fit => self.fit(),
            Action::Follow => {
                viewer.view.follows ^= true;
                self.follow();
            }
            Action::LetGo => {
                viewer.editor.let_go();
                self.gesture = None;
            }
            Action::Reset => {
                viewer.reset();
                self.bring_into_view();
            }
            Action::Undo | Action::Redo => self.undo(action == Action::Redo)?,
            Action::Press => {
                viewer.editor.cursor.get_or_insert_with(|| viewer.view.pixels.camera().centre);
                viewer.press()?
            }
            Action::SelectAll => viewer.select_all(),
            Action::Copy => viewer.copy()?,
            Action::Cut => viewer.cut()?,
            Action::Paste => viewer.paste()?,
            Action::Lift => viewer.lift()?,
            Action::Clear => viewer.clear_selected()?,
            Action::ClearOutside => viewer.clear_outside()?,
            Action::Fill => viewer.fill_selected(0.5)?,
            Action::Advance => viewer.advance_selected()?,
            Action::Turn => self.transform(Transform::Rot90)?,
            Action::FlipX => self.transform(Transform::FlipX)?,
            Action::FlipY => self.transform(Transform::FlipY)?,
        }
        Ok(())
    }

    fn transform(&mut self, transform: Transform) -> lifework_viewer::Result<()> {
        match self.viewer.editor.stamp {
            Some(_) => self.viewer.editor.transform_stamp(transform),
            None => self.viewer.transform_selected(transform),
        }
    }

    fn undo(&mut self, redo: bool) -> Result<()> {
        let PixelCamera { size, is_fine, .. } = self.viewer.view.pixels;
        self.viewer.undo(redo)?;
        // The window may have changed its size since.
        (self.viewer.view.pixels.size, self.viewer.view.pixels.is_fine) = (size, is_fine);
        self.fit_again();
        self.gesture = None;
        if self.viewer.world().try_clone()?.set_settings(settings().engine(self.engine)).is_err() {
            (self.engine, self.simulation.settings) = (Engine::Auto, None);
        }
        Ok(())
    }
}
