//! Changing the world by hand. The viewer has to be [current](Viewer::is_current).

use lifework::{Pattern, World};

use crate::camera::Point;
use crate::error::{Error, Result};
use crate::viewer::Viewer;

/// A stamp with more cells is quicker to paste whole than to repeat in the engine.
const LARGEST_PAINTED: usize = 1000;

impl<V: Clone> Viewer<V> {
    /// Makes a change whole or not at all. Within a stroke, it is undone together with the last.
    pub fn edit(&mut self, change: impl FnOnce(&mut World) -> lifework::Result<()>) -> Result<()> {
        let mut world = self.scene.world.try_clone()?;
        change(&mut world)?;
        if self.editor.stroke.is_none() {
            self.remember();
        }
        self.editor.has_unsaved_edits = true;
        self.begin_with(world);
        Ok(())
    }

    /// An edit that the simulation repeats in its engine, which so keeps what it has learned.
    fn paint(&mut self, cells: Vec<(Point, u8)>) -> Result<()> {
        let unsent = self.unsent_edits.clone().filter(|_| !self.is_busy);
        self.edit(|world| cells.iter().try_for_each(|((x, y), state)| world.set_state(x, y, *state)))?;
        self.unsent_edits = unsent.map(|earlier| [earlier, cells].concat());
        Ok(())
    }

    /// Pastes a stamp. The simulation repeats a small one in its engine, as it does what is painted.
    fn place(&mut self, stamp: &Pattern) -> Result<()> {
        let unsent = self.unsent_edits.clone().filter(|_| !self.is_busy);
        let rule = self.world().rule().clone();
        self.edit(|world| world.paste(stamp))?;
        let world = &self.scene.world;
        let is_repeatable = *world.rule() == rule && stamp.population() <= LARGEST_PAINTED;
        let cells = if is_repeatable { stamp.states().ok() } else { None };
        let cells = cells.filter(|cells| cells.len() <= LARGEST_PAINTED);
        self.unsent_edits = unsent.zip(cells).map(|(mut edits, cells)| {
            edits.extend(cells.iter().map(|(x, y, _)| ((x.clone(), y.clone()), world.state(x, y))));
            edits
        });
        Ok(())
    }

    /// The state in which cells are drawn. It is always one of the rule's, and never 0.
    pub fn drawing_state(&self) -> u8 {
        1 + self.editor.state_above_one.min((self.scene.world.rule().states() - 2) as u8)
    }

    /// Chooses a later or an earlier state to draw in, going round from the last to the first.
    pub fn change_drawing_state(&mut self, steps: i32) {
        let live_states = self.scene.world.rule().states() as i32 - 1;
        self.editor.state_above_one =
            (i32::from(self.drawing_state()) - 1 + steps).rem_euclid(live_states) as u8;
    }

    /// Drawing on a cell that is in the drawing state erases it.
    fn state_drawn_at(&self, (x, y): &Point) -> u8 {
        if self.scene.world.state(x, y) == self.drawing_state() { 0 } else { self.drawing_state() }
    }

    /// Fills the grid at random. A soup is no edit to ask about before quitting.
    pub fn new_soup(&mut self, density: f64) -> Result<()> {
        let had_edits = self.editor.has_unsaved_edits;
        self.edit(|world| world.fill_random(density, lifework::fresh_seed()))?;
        self.editor.has_unsaved_edits = had_edits;
        Ok(())
    }

    /// Takes up a pattern, to be placed at the cursor. One whose rule cannot go with the world's is refused.
    pub fn pick_up(&mut self, pattern: &Pattern) -> Result<()> {
        let bounds = pattern.frame().ok_or(Error::NothingToPlace)?;
        self.world().try_clone()?.take_common_rule(pattern)?;
        self.editor.select(None);
        self.editor.stamp = Some(pattern.at(-&(bounds.width() >> 1), -&(bounds.height() >> 1)));
        self.editor.cursor.get_or_insert_with(|| self.camera.centre.clone());
        Ok(())
    }

    /// Places the stamp, or flips the cell at the cursor.
    pub fn press(&mut self) -> Result<()> {
        let Some(cell) = self.editor.cursor.clone() else { return Ok(()) };
        match (self.editor.placed_stamp(), self.editor.floating.clone()) {
            (None, _) => self.paint(vec![(cell.clone(), self.state_drawn_at(&cell))])?,
            (Some(stamp), None) => self.place(&stamp)?,
            (Some(lifted), Some(floating)) => self.put_down(lifted, &floating.below, None)?,
        }
        self.editor.stamp = None;
        Ok(())
    }

    /// Starts a stroke at a cell, or continues it there in a straight line.
    pub fn draw_to(&mut self, cell: Point) -> Result<()> {
        if self.camera.level > 0 {
            return Err(Error::TooFarToDraw);
        }
        let (from, state) =
            self.editor.stroke.clone().unwrap_or_else(|| (cell.clone(), self.state_drawn_at(&cell)));
        let (dx, dy) = ((&cell.0 - &from.0).to_f64(), (&cell.1 - &from.1).to_f64());
        let steps = dx.abs().max(dy.abs()).clamp(1.0, 2000.0) as u32;
        let along = |length: f64, step: u32| (length * f64::from(step) / f64::from(steps)).round() as i64;
        let line = (0..=steps).map(|step| ((&from.0 + along(dx, step), &from.1 + along(dy, step)), state));
        self.paint(line.collect())?;
        self.editor.stroke = Some((cell, state));
        Ok(())
    }
}
