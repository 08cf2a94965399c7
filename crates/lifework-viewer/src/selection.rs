//! Selecting a rectangle, and changing only what is in it. The viewer has to be
//! [current](Viewer::is_current).
//!
//! Cells that have been moved or turned go on [floating](Floating) until the selection or the world changes
//! otherwise. So they can pass over other cells, or over the edge of a torus, and stay whole.

use std::rc::Rc;

use lifework::{Edges, Integer, Loader, Pattern, Rect, Transform, World};

use crate::camera::Point;
use crate::editor::{Floating, about_origin};
use crate::error::{Error, Result};
use crate::viewer::Viewer;

impl<V: Clone> Viewer<V> {
    /// Pauses, and starts a selection at a cell.
    pub fn start_selection(&mut self, cell: Point) {
        self.pause();
        self.editor.select(None);
        self.editor.anchor = Some(cell.clone());
        self.select_to(cell);
    }

    /// Moves the cursor, and with it the far corner of a selection that is being made.
    pub fn select_to(&mut self, cell: Point) {
        if let Some(anchor) = &self.editor.anchor {
            let span = |one: &Integer, other: &Integer| {
                (one.min(other).clone(), one.max(other) - one.min(other) + 1)
            };
            let ((x, width), (y, height)) = (span(&anchor.0, &cell.0), span(&anchor.1, &cell.1));
            self.editor.selection = self.on_grid(&Rect::new(x, y, width, height));
        }
        self.editor.cursor = Some(cell);
    }

    /// Pauses, and selects the box of the live cells and any marks.
    pub fn select_all(&mut self) {
        self.pause();
        self.editor.select(self.world().bounds_with_marks());
    }

    fn on_grid(&self, rect: &Rect) -> Option<Rect> {
        let span = |side: Option<u64>, start: &Integer, length: &Integer| {
            side.map_or((start.clone(), length.clone()), |side| (Integer::from(0) - side / 2, side.into()))
        };
        let grid = self.world().grid();
        let ((x, width), (y, height)) =
            (span(grid.width(), rect.x(), rect.width()), span(grid.height(), rect.y(), rect.height()));
        rect.intersection(&Rect::new(x, y, width, height))
    }

    /// Leaves floating or lifted cells where they lie, as it must once the world has changed.
    pub(crate) fn settle_selection(&mut self) {
        self.editor.put_back();
        self.editor.floating = None;
        self.editor.selection = self.editor.selection.as_ref().and_then(|rect| self.on_grid(rect));
    }

    fn selection(&self) -> Result<Rect> {
        self.editor.selection.clone().ok_or(Error::NoSelection)
    }

    /// The cells that are selected.
    pub fn selected(&self) -> Result<Pattern> {
        let within = self.world().pattern()?.crop(&self.selection()?)?;
        Ok(match &self.editor.floating {
            Some(floating) => floating.cells.union(&within)?,
            None => within,
        })
    }

    /// The cells that moving or turning the selection takes along.
    pub fn movable(&self) -> Result<Pattern> {
        Ok(self.floating()?.cells.clone())
    }

    fn floating(&self) -> Result<Rc<Floating>> {
        self.selection()?;
        self.editor.floating.clone().map_or_else(|| self.parted().map(Rc::new), Ok)
    }

    /// All the selected cells, and the rest.
    fn parted(&self) -> Result<Floating> {
        let cells = self.selected()?;
        let below = self.world().pattern()?.difference(&self.alone(&cells)?.pattern()?)?;
        Ok(Floating { cells, below })
    }

    /// This world with only these cells, of which any past a joined edge have come in at the other.
    fn alone(&self, cells: &Pattern) -> Result<World> {
        let mut world = self.world().try_clone()?;
        world.set_pattern(cells)?;
        Ok(world)
    }

    /// Makes the world of some `cells` over those `below`, with `rect` as the selection.
    pub(crate) fn put_down(&mut self, cells: Pattern, below: &Pattern, rect: Option<Rect>) -> Result<()> {
        if self.alone(&cells)?.population() != cells.population() {
            return Err(Error::OverlapsItself);
        }
        self.edit(|world| world.set_pattern(below).and_then(|()| world.paste(&cells)))?;
        self.editor.select(rect);
        let is_selected = self.editor.selection.is_some();
        self.editor.floating = is_selected.then(|| Floating { cells, below: below.clone() }.into());
        Ok(())
    }

    fn replace_selected(&mut self, cells: Pattern) -> Result<()> {
        self.put_down(cells, &self.parted()?.below, self.editor.selection.clone())
    }

    /// Keeps the selected cells, to be pasted.
    pub fn copy(&mut self) -> Result<()> {
        (self.editor.clipboard, self.editor.anchor) = (Some(self.selected()?), None);
        Ok(())
    }

    /// Copies the selected cells, and clears them.
    pub fn cut(&mut self) -> Result<()> {
        self.copy()?;
        self.clear_selected()
    }

    /// Picks up what was last copied.
    pub fn paste(&mut self) -> Result<()> {
        self.pick_up(&self.editor.clipboard.clone().ok_or(Error::NothingCopied)?)
    }

    /// Pauses, and picks up the selected cells. They leave their place only when they are put down.
    pub fn lift(&mut self) -> Result<()> {
        let (rect, floating) = (self.selection()?, self.floating()?);
        let bounds = floating.cells.frame().ok_or(Error::NothingToPlace)?;
        self.pause();
        self.pick_up(&floating.cells)?;
        let editor = &mut self.editor;
        editor.cursor = Some((bounds.x() + (bounds.width() >> 1), bounds.y() + (bounds.height() >> 1)));
        (editor.lifted, editor.floating) = (Some(rect), Some(floating));
        Ok(())
    }

    /// Moves the selection with its cells.
    pub fn move_selected(&mut self, dx: &Integer, dy: &Integer) -> Result<()> {
        let (rect, floating) = (self.selection()?, self.floating()?);
        let moved = Rect::new(rect.x() + dx, rect.y() + dy, rect.width(), rect.height());
        self.put_down(floating.cells.shift(dx, dy), &floating.below, Some(moved))
    }

    /// Turns or mirrors the selection about its middle. Four quarter turns bring it back.
    pub fn transform_selected(&mut self, transform: Transform) -> Result<()> {
        let (rect, floating) = (self.selection()?, self.floating()?);
        let turned = transform.of_rect(&rect);
        let x = rect.x() + (rect.width() >> 1) - (turned.width() >> 1);
        let y = rect.y() + (rect.height() >> 1) - (turned.height() >> 1);
        let cells = about_origin(&floating.cells, transform)?.shift(&x - turned.x(), &y - turned.y());
        self.put_down(cells, &floating.below, Some(Rect::new(x, y, turned.width(), turned.height())))
    }

    /// Makes the selected cells dead.
    pub fn clear_selected(&mut self) -> Result<()> {
        self.replace_selected(Pattern::default())
    }

    /// Makes all cells outside the selection dead.
    pub fn clear_outside(&mut self) -> Result<()> {
        self.put_down(self.selected()?, &Pattern::default(), self.editor.selection.clone())
    }

    /// Brings each selected cell of the grid to life with some chance, and makes the others dead.
    pub fn fill_selected(&mut self, density: f64) -> Result<()> {
        let rect = self.on_grid(&self.selection()?).ok_or(Error::NoSelection)?;
        let [width, height] = [rect.width(), rect.height()].map(|side| side.to_u64().unwrap_or(u64::MAX));
        let on_plane = Loader::default().edges(Edges::None);
        let soup = on_plane.random(width, height, density, lifework::fresh_seed())?;
        self.replace_selected(soup.pattern()?.shift(rect.x() + width / 2, rect.y() + height / 2))
    }

    /// Advances the selected cells by a generation, as if they were alone. What is born outside is dropped.
    pub fn advance_selected(&mut self) -> Result<()> {
        let (rect, selected) = (self.selection()?, self.selected()?);
        let mut alone = self.alone(&selected)?;
        // The grid would part cells that lie over one of its edges, so those are advanced on the plane.
        if alone.pattern()? != selected {
            return self.replace_selected(selected.advanced(1)?.crop(&rect)?);
        }
        alone.advance(1)?;
        self.replace_selected(alone.pattern()?.crop(&rect)?)
    }
}
