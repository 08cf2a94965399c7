//! What the buttons and keys do.

use lifework::{Rect, Transform};
use wasm_bindgen::prelude::*;

use super::Session;
use crate::error::{Error, Result};

#[wasm_bindgen]
impl Session {
    /// Does what `Action` in `records.ts` names.
    pub fn act(&mut self, action: &str) -> Result<()> {
        if !matches!(action, "fit" | "follow" | "letGo") {
            self.finish_job()?;
        }
        let viewer = &mut self.viewer;
        match action {
            "play" => (viewer.playback.is_playing, viewer.playback.goal) = (true, None),
            "pause" => viewer.pause(),
            "step" => viewer.go_to(viewer.heading() + 1)?,
            "stepBack" => viewer.go_to(viewer.heading() - 1)?,
            "fit" => self.fit(),
            "follow" => {
                self.follows = !self.follows;
                self.follow();
            }
            "letGo" => {
                viewer.editor.let_go();
                self.gesture = None;
            }
            _ => {
                self.catch_up()?;
                self.edit(action)?;
            }
        }
        Ok(())
    }

    /// Moves the cursor by some dots, and brings it into view. With `selects`, a selection grows with it.
    #[wasm_bindgen(js_name = moveCursor)]
    pub fn move_cursor(&mut self, dx: i32, dy: i32, selects: bool) -> Result<()> {
        self.catch_up()?;
        self.viewer.camera = self.view.camera();
        let centre = self.viewer.camera.centre.clone();
        let cursor = self.viewer.editor.cursor.get_or_insert(centre).clone();
        match &self.viewer.editor.anchor {
            None if selects => self.viewer.start_selection(cursor),
            Some(_) if !selects => self.viewer.editor.anchor = None,
            _ => {}
        }
        self.viewer.move_by(dx, dy);
        if let Some(cell) = self.cursor().filter(|cell| !self.view.shows(cell)) {
            self.view.centre_on(&cell);
            (self.follows, self.fitted) = (false, None);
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

    fn edit(&mut self, action: &str) -> Result<()> {
        let viewer = &mut self.viewer;
        match action {
            "reset" => {
                viewer.reset();
                self.bring_into_view();
            }
            "undo" | "redo" => {
                viewer.undo(action == "redo")?;
                self.bring_into_view();
            }
            "press" => {
                viewer.editor.cursor.get_or_insert_with(|| self.view.camera().centre);
                viewer.press()?
            }
            "selectAll" => viewer.select_all(),
            "copy" => viewer.copy()?,
            "cut" => viewer.cut()?,
            "paste" => viewer.paste()?,
            "lift" => viewer.lift()?,
            "clear" => viewer.clear_selected()?,
            "clearOutside" => viewer.clear_outside()?,
            "fill" => viewer.fill_selected(0.5)?,
            "advance" => viewer.advance_selected()?,
            "turn" => self.transform(Transform::Rot90)?,
            "flipX" => self.transform(Transform::FlipX)?,
            "flipY" => self.transform(Transform::FlipY)?,
            _ => return Err(Error(format!("there is no action {action}"))),
        }
        Ok(())
    }

    fn transform(&mut self, transform: Transform) -> lifework_viewer::Result<()> {
        match self.viewer.editor.stamp {
            Some(_) => self.viewer.editor.transform_stamp(transform),
            None => self.viewer.transform_selected(transform),
        }
    }

    /// After a jump in time the cells may be anywhere, or a mere speck.
    fn bring_into_view(&mut self) {
        let Some(live) = &self.viewer.figures().bounds else { return };
        let ([left, top, right, bottom], (width, height)) = (self.view.edges(live), self.view.size);
        let is_speck = self.view.scale() < 0.0 && (right - left).max(bottom - top) < width.min(height) / 8.0;
        if is_speck || right < 0.0 || bottom < 0.0 || left > width || top > height {
            self.fit();
        }
    }
}
