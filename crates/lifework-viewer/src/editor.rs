//! What the user holds while editing.

use crate::camera::Point;

/// The cursor, and whatever is being placed, drawn or dragged.
#[derive(Default)]
pub struct Editor {
    /// The cell that a press acts on.
    pub cursor: Option<Point>,
    /// A pattern waiting to be placed, as offsets from the cursor.
    pub stamp: Option<Vec<(i64, i64)>>,
    /// While the mouse is held: the last cell that it drew, and whether it makes cells alive.
    pub stroke: Option<(Point, bool)>,
    /// While the view is dragged: the cell that was taken hold of.
    pub grip: Option<Point>,
    /// A front end clears this when it saves.
    pub has_unsaved_edits: bool,
}

impl Editor {
    /// Where the stamp would go.
    pub fn stamped_cells(&self) -> impl Iterator<Item = Point> {
        let placed = self.cursor.iter().zip(&self.stamp);
        placed.flat_map(|((x, y), stamp)| stamp.iter().map(move |&(dx, dy)| (x + dx, y + dy)))
    }

    /// Turns or mirrors the stamp.
    pub fn transform_stamp(&mut self, transform: fn((i64, i64)) -> (i64, i64)) {
        self.stamp.iter_mut().flatten().for_each(|offset| *offset = transform(*offset));
    }
}
