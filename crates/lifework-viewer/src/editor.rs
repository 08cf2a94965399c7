//! What the user holds while editing.

use crate::camera::Point;

/// The cursor, and whatever is being placed, drawn or dragged.
#[derive(Default)]
pub struct Editor {
    /// The cell that a press acts on.
    pub cursor: Option<Point>,
    /// A pattern waiting to be placed, as offsets from the cursor with their states.
    pub stamp: Option<Vec<((i64, i64), u8)>>,
    /// The state that is drawn in, less 1.
    pub(crate) state_above_one: u8,
    /// While the mouse is held: the last cell that it drew, and the state that it gives.
    pub stroke: Option<(Point, u8)>,
    /// While the view is dragged: the cell that was taken hold of.
    pub grip: Option<Point>,
    /// A front end clears this when it saves.
    pub has_unsaved_edits: bool,
}

impl Editor {
    /// Where the stamp would go, with its states.
    pub fn stamped_cells(&self) -> impl Iterator<Item = (Point, u8)> {
        let placed = self.cursor.iter().zip(&self.stamp);
        placed
            .flat_map(|((x, y), stamp)| stamp.iter().map(move |&((dx, dy), state)| ((x + dx, y + dy), state)))
    }

    /// Turns or mirrors the stamp.
    pub fn transform_stamp(&mut self, transform: fn((i64, i64)) -> (i64, i64)) {
        self.stamp.iter_mut().flatten().for_each(|(offset, _)| *offset = transform(*offset));
    }
}
