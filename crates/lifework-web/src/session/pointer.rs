//! What a mouse or a finger does. Places are in pixels.

use lifework::{Integer, Pattern, Rect};
use lifework_viewer::Point;
use wasm_bindgen::prelude::*;

use super::Session;
use super::actions::Action;
use crate::error::Result;

/// What is being done while a button is held.
pub(super) enum Gesture {
    Drawing,
    Selecting,
    Placing,
    /// The selected cells, which were taken hold of at a cell.
    Moving(Box<Pattern>, Point),
}

#[wasm_bindgen]
impl Session {
    /// Sets the size of the view, and how many of the screen's own pixels make one of its pixels.
    pub fn resize(&mut self, width: f64, height: f64, pixel_ratio: f64) {
        self.viewer.view.pixels.size = (width, height);
        // Four times the dots would make the frames of a larger view slow.
        self.viewer.view.pixels.is_fine = pixel_ratio >= 2.0 && width * height <= 400_000.0;
        self.fit_again();
        self.follow();
    }

    /// Doubles the size of the cells some times about a pixel, and then moves them.
    #[wasm_bindgen(js_name = moveView)]
    pub fn move_view(&mut self, doublings: f64, x: f64, y: f64, dx: f64, dy: f64) {
        self.viewer.view.pixels.zoom_in(doublings, (x, y));
        self.viewer.view.pixels.drag(dx, dy);
        self.viewer.view.fitted = None;
        self.viewer.view.follows &= (dx, dy) == (0.0, 0.0);
    }

    /// Starts to place what is held, or else to select or to draw.
    pub fn press(&mut self, x: f64, y: f64, selects: bool) -> Result<()> {
        self.catch_up()?;
        let (cell, viewer) = (self.viewer.view.pixels.cell_at((x, y)), &mut self.viewer);
        let under = Rect::new(&cell.0, &cell.1, 1, 1);
        let is_selected =
            viewer.editor.selection.as_ref().is_some_and(|rect| rect.intersection(&under).is_some());
        self.gesture = Some(match selects {
            _ if viewer.editor.stamp.is_some() => Gesture::Placing,
            true if is_selected => {
                viewer.pause();
                Gesture::Moving(viewer.movable()?.into(), cell)
            }
            true => {
                viewer.start_selection(cell);
                Gesture::Selecting
            }
            false => Gesture::Drawing,
        });
        self.point(x, y).inspect_err(|_| self.gesture = None)
    }

    /// Moves the pointer, whether or not it is pressed.
    pub fn point(&mut self, x: f64, y: f64) -> Result<()> {
        let cell = self.viewer.view.pixels.cell_at((x, y));
        match self.gesture {
            Some(Gesture::Selecting) => self.viewer.select_to(cell.clone()),
            Some(Gesture::Drawing) => {
                self.catch_up()?;
                self.viewer.camera = self.viewer.view.pixels.camera();
                // A stroke may run off the grid and come back, and only its start is worth a message.
                match self.viewer.draw_to(cell.clone()) {
                    Err(error) if self.viewer.editor.stroke.is_none() => return Err(error.into()),
                    _ => {}
                }
            }
            _ => {}
        }
        self.viewer.editor.cursor = Some(cell);
        Ok(())
    }

    /// Ends what was started by a press.
    pub fn release(&mut self) -> Result<()> {
        let (moved_by, editor) = (self.moved_by(), &mut self.viewer.editor);
        let is_click = editor.anchor.take().is_some_and(|anchor| editor.cursor == Some(anchor));
        editor.stroke = None;
        match (self.gesture.take(), moved_by) {
            (Some(Gesture::Selecting), _) if is_click => editor.select(None),
            (Some(Gesture::Placing), _) => self.act(Action::Press)?,
            (_, Some((dx, dy))) if dx != 0 || dy != 0 => self.viewer.move_selected(&dx, &dy)?,
            _ => {}
        }
        Ok(())
    }
}

impl Session {
    /// How far the selection has been dragged.
    pub(super) fn moved_by(&self) -> Option<(Integer, Integer)> {
        let Some(Gesture::Moving(_, from)) = &self.gesture else { return None };
        self.viewer.editor.cursor.as_ref().map(|to| (&to.0 - &from.0, &to.1 - &from.1))
    }

    /// The cells that are on their way somewhere, where they would land.
    pub(super) fn held(&self) -> Option<Pattern> {
        match (&self.gesture, self.moved_by()) {
            (Some(Gesture::Moving(cells, _)), Some((dx, dy))) => Some(cells.shift(dx, dy)),
            _ => self.viewer.editor.placed_stamp(),
        }
    }
}
