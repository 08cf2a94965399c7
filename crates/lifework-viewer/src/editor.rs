//! What the user holds while editing.

use std::rc::Rc;

use lifework::{Pattern, Rect, Transform};

use crate::camera::Point;
use crate::error::Result;

/// Selected cells that are kept apart from the rest of the world, which is the two together.
pub(crate) struct Floating {
    /// The selected cells, which may lie past the grid's edges as the selection may.
    pub cells: Pattern,
    pub below: Pattern,
}

/// The cursor, the selection, and whatever is being placed, drawn or dragged.
#[derive(Default)]
pub struct Editor {
    /// The cell that a press acts on.
    pub cursor: Option<Point>,
    /// A pattern waiting to be placed, with the cursor as its cell (0, 0).
    pub stamp: Option<Pattern>,
    /// The cells that the next change is confined to.
    pub selection: Option<Rect>,
    pub(crate) floating: Option<Rc<Floating>>,
    /// While the stamp is the floating cells: the selection that they were lifted from.
    pub(crate) lifted: Option<Rect>,
    /// While a selection is being made: its first corner.
    pub anchor: Option<Point>,
    /// What was last copied or cut.
    pub clipboard: Option<Pattern>,
    /// The state that is drawn in, less 1.
    pub(crate) state_above_one: u8,
    /// While the mouse is held: the last cell that it drew, and the state that it gives.
    pub stroke: Option<(Point, u8)>,
    /// While the view is dragged: the cell that was taken hold of.
    pub grip: Option<Point>,
    /// Whether there are edits that no file has. A front end clears this when it saves.
    pub has_unsaved_edits: bool,
}

impl Editor {
    /// The stamp, where it would go.
    pub fn placed_stamp(&self) -> Option<Pattern> {
        self.cursor.as_ref().zip(self.stamp.as_ref()).map(|((x, y), stamp)| stamp.shift(x, y))
    }

    /// Turns or mirrors the stamp about the cursor.
    pub fn transform_stamp(&mut self, transform: Transform) -> Result<()> {
        self.stamp = self.stamp.as_ref().map(|stamp| about_origin(stamp, transform)).transpose()?;
        Ok(())
    }

    /// Lets go of the stamp, or else of the selection, or else of the cursor.
    pub fn let_go(&mut self) {
        if self.stamp.is_some() || self.selection.is_none() {
            self.cursor = None;
        }
        if self.lifted.is_some() { self.put_back() } else { self.select(None) }
    }

    /// Lets go of any stamp, and makes another selection.
    pub fn select(&mut self, rect: Option<Rect>) {
        (self.selection, self.anchor, self.stamp) = (rect, None, None);
        (self.floating, self.lifted) = (None, None);
    }

    /// Leaves any lifted cells where they were, and selected.
    pub(crate) fn put_back(&mut self) {
        if let Some(rect) = self.lifted.take() {
            (self.selection, self.stamp) = (Some(rect), None);
        }
    }
}

/// A pattern, transformed so that the cell (0, 0) stays.
pub(crate) fn about_origin(pattern: &Pattern, transform: Transform) -> lifework::Result<Pattern> {
    let Some(bounds) = pattern.frame().map(|bounds| transform.of_rect(&bounds)) else {
        return Ok(pattern.clone());
    };
    Ok(pattern.transform(transform)?.at(bounds.x(), bounds.y()))
}
