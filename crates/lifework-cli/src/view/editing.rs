//! Changing the world by hand, and taking changes back.

use std::rc::Rc;

use anyhow::{Result, bail};
use lifework::{Integer, World};

use super::App;
use super::camera::Point;
use super::simulation::Scene;
use super::timeline::{Shelf, Timeline};

/// Placing more would hold up the keys.
const LARGEST_STAMP: u64 = 50_000;

#[derive(Default)]
pub(super) struct Editor {
    pub cursor: Option<Point>,
    /// A pattern waiting to be placed, as offsets from the cursor.
    pub stamp: Option<Vec<(i64, i64)>>,
    /// While the mouse is held: the last cell that it drew, and whether it makes cells alive.
    pub stroke: Option<(Point, bool)>,
    /// While the view is dragged: the cell that was taken hold of.
    pub grip: Option<Point>,
    pub has_unsaved_edits: bool,
    undone: Shelf,
    before: Shelf,
}

impl Editor {
    pub fn stamped_cells(&self) -> impl Iterator<Item = Point> {
        let placed = self.cursor.iter().zip(&self.stamp);
        placed.flat_map(|((x, y), stamp)| stamp.iter().map(move |&(dx, dy)| (x + dx, y + dy)))
    }

    pub fn transform_stamp(&mut self, transform: fn((i64, i64)) -> (i64, i64)) {
        self.stamp.iter_mut().flatten().for_each(|offset| *offset = transform(*offset));
    }
}

impl App {
    /// Shows a scene that starts a new run.
    fn begin_with(&mut self, scene: Rc<Scene>) {
        if scene.world.generation() <= self.start.world.generation() {
            self.start = scene.clone();
        }
        self.timeline = Timeline::new(scene.clone());
        self.jump_to(scene);
    }

    fn remember(&mut self) {
        self.editor.before.push(self.scene.clone());
        self.editor.undone = Shelf::default();
    }

    /// Makes a change whole or not at all. Within a stroke, it is undone together with the last.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut World) -> lifework::Result<()>) -> Result<()> {
        let mut world = self.scene.world.try_clone()?;
        change(&mut world)?;
        if self.editor.stroke.is_none() {
            self.remember();
        }
        self.editor.has_unsaved_edits = true;
        self.begin_with(Rc::new(Scene::new(world)));
        Ok(())
    }

    pub(super) fn new_soup(&mut self) -> Result<()> {
        let (density, had_edits) = (self.preferences.density, self.editor.has_unsaved_edits);
        self.edit(|world| world.fill_random(density, lifework::fresh_seed()))?;
        self.editor.has_unsaved_edits = had_edits;
        Ok(())
    }

    pub(super) fn reset(&mut self) {
        if !Rc::ptr_eq(&self.start, &self.timeline.origin) {
            self.remember();
        }
        self.pause();
        self.begin_with(self.start.clone());
        self.follow();
    }

    /// Undoes a change, or with `redo` makes an undone one again.
    pub(super) fn undo(&mut self, redo: bool) -> Result<()> {
        let Editor { before, undone, .. } = &mut self.editor;
        let (from, onto) = if redo { (undone, before) } else { (before, undone) };
        let Some(scene) = from.pop() else {
            bail!("there is nothing to {}", if redo { "redo" } else { "undo" })
        };
        onto.push(self.scene.clone());
        self.editor.has_unsaved_edits = true;
        self.pause();
        self.begin_with(scene);
        Ok(())
    }

    /// Takes up a pattern, to be placed with the cursor or the mouse.
    pub(super) fn pick_up(&mut self, pattern: &World) -> Result<()> {
        if pattern.population() > LARGEST_STAMP {
            bail!(
                "only patterns of up to {LARGEST_STAMP} cells can be placed; open this one with `life view`"
            );
        }
        let Some(bounds) = pattern.bounds() else { bail!("the pattern has no live cell") };
        let (middle_x, middle_y) = (bounds.x() + (bounds.width() >> 1), bounds.y() + (bounds.height() >> 1));
        let offset = |(x, y): (i64, i64)| {
            (Integer::from(x) - &middle_x).to_i64().zip((Integer::from(y) - &middle_y).to_i64())
        };
        self.editor.stamp = Some(pattern.live_cells()?.into_iter().filter_map(offset).collect());
        self.editor.cursor.get_or_insert_with(|| self.camera.centre.clone());
        let other_rule = (pattern.rule() != self.scene.world.rule())
            .then(|| format!("it is meant for {}, which R sets", pattern.rule()));
        let caution = pattern.warnings().first().cloned().or(other_rule);
        self.notice = Some(caution.unwrap_or_else(|| {
            "move it, then enter or a click places it; t turns, m mirrors, esc drops".into()
        }));
        Ok(())
    }

    /// Places the stamp, or flips the cell at the cursor.
    pub(super) fn press(&mut self) -> Result<()> {
        let Some((x, y)) = self.editor.cursor.clone() else { return Ok(()) };
        if self.editor.stamp.is_none() {
            return self.edit(|world| if world.get(&x, &y) { world.clear(x, y) } else { world.set(x, y) });
        }
        let cells: Vec<Point> = self.editor.stamped_cells().collect();
        self.edit(|world| cells.into_iter().try_for_each(|(x, y)| world.set(x, y)))?;
        self.editor.stamp = None;
        Ok(())
    }

    /// Starts a stroke at a cell, or continues it there in a straight line.
    pub(super) fn draw_to(&mut self, cell: Point) -> Result<()> {
        if self.camera.level > 0 {
            bail!("zoom in to draw");
        }
        let (from, alive) = self
            .editor
            .stroke
            .clone()
            .unwrap_or_else(|| (cell.clone(), !self.scene.world.get(&cell.0, &cell.1)));
        let (dx, dy) = ((&cell.0 - &from.0).to_f64(), (&cell.1 - &from.1).to_f64());
        let steps = dx.abs().max(dy.abs()).clamp(1.0, 2000.0) as u32;
        let along = |length: f64, step: u32| (length * f64::from(step) / f64::from(steps)).round() as i64;
        let mut line = (0..=steps).map(|step| (&from.0 + along(dx, step), &from.1 + along(dy, step)));
        self.edit(|world| {
            line.try_for_each(|(x, y)| if alive { world.set(x, y) } else { world.clear(x, y) })
        })?;
        self.editor.stroke = Some((cell, alive));
        Ok(())
    }
}
