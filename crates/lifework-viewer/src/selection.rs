//! Selecting a rectangle, and changing only what is in it. The viewer has to be
//! [current](Viewer::is_current).

use lifework::{Edges, Integer, Loader, Pattern, Rect, Transform, World};

use crate::camera::Point;
use crate::editor::about_origin;
use crate::error::{Error, Result};
use crate::viewer::Viewer;

impl Viewer {
    /// Pauses, and starts a selection at a cell.
    pub fn start_selection(&mut self, cell: Point) {
        self.pause();
        (self.editor.anchor, self.editor.stamp) = (Some(cell.clone()), None);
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
        (self.editor.selection, self.editor.anchor, self.editor.stamp) =
            (self.world().bounds_with_marks(), None, None);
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

    fn selection(&self) -> Result<Rect> {
        self.editor.selection.clone().ok_or(Error::NoSelection)
    }

    /// The cells that are selected.
    pub fn selected(&self) -> Result<Pattern> {
        Ok(self.world().pattern()?.crop(&self.selection()?)?)
    }

    /// Puts what `change` makes of the selected cells in their place.
    fn change_selected(
        &mut self,
        change: impl FnOnce(&World, Pattern) -> lifework::Result<Pattern>,
    ) -> Result<()> {
        let selected = self.selected()?;
        self.editor.anchor = None;
        self.edit(|world| {
            let rest = world.pattern()?.difference(&selected)?;
            let changed = change(world, selected)?;
            world.set_pattern(&rest)?;
            world.paste(&changed)
        })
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

    /// Cuts the selected cells and picks them up where they lie, to be put down elsewhere.
    pub fn lift(&mut self) -> Result<()> {
        let bounds = self.selected()?.frame().ok_or(Error::NothingToPlace)?;
        self.cut()?;
        self.editor.cursor = Some((bounds.x() + (bounds.width() >> 1), bounds.y() + (bounds.height() >> 1)));
        self.paste()
    }

    /// Moves the selection with its cells.
    pub fn move_selected(&mut self, dx: &Integer, dy: &Integer) -> Result<()> {
        let rect = self.selection()?;
        self.change_selected(|_, selected| Ok(selected.shift(dx, dy)))?;
        self.editor.selection =
            self.on_grid(&Rect::new(rect.x() + dx, rect.y() + dy, rect.width(), rect.height()));
        Ok(())
    }

    /// Makes the selected cells dead.
    pub fn clear_selected(&mut self) -> Result<()> {
        self.change_selected(|_, _| Ok(Pattern::default()))
    }

    /// Makes all cells outside the selection dead.
    pub fn clear_outside(&mut self) -> Result<()> {
        let selected = self.selected()?;
        self.edit(|world| world.set_pattern(&selected))
    }

    /// Brings each selected cell to life with some chance, and makes the others dead.
    pub fn fill_selected(&mut self, density: f64) -> Result<()> {
        let rect = self.selection()?;
        let [width, height] = [rect.width(), rect.height()].map(|side| side.to_u64().unwrap_or(u64::MAX));
        self.change_selected(|_, _| {
            let on_plane = Loader::default().edges(Edges::None);
            let soup = on_plane.random(width, height, density, lifework::fresh_seed())?;
            Ok(soup.pattern()?.shift(rect.x() + width / 2, rect.y() + height / 2))
        })
    }

    /// Turns or mirrors the selection about its middle. Four quarter turns bring it back.
    pub fn transform_selected(&mut self, transform: Transform) -> Result<()> {
        let rect = self.selection()?;
        let turned = transform.of_rect(&rect);
        let x = rect.x() + (rect.width() >> 1) - (turned.width() >> 1);
        let y = rect.y() + (rect.height() >> 1) - (turned.height() >> 1);
        self.change_selected(|_, selected| {
            Ok(about_origin(&selected, transform)?.shift(&x - turned.x(), &y - turned.y()))
        })?;
        self.editor.selection = self.on_grid(&Rect::new(x, y, turned.width(), turned.height()));
        Ok(())
    }

    /// Advances the selected cells by a generation, as if they were alone. What is born outside is dropped.
    pub fn advance_selected(&mut self) -> Result<()> {
        let rect = self.selection()?;
        self.change_selected(|world, selected| {
            let mut alone = world.try_clone()?;
            alone.set_pattern(&selected)?;
            alone.advance(1)?;
            alone.pattern()?.crop(&rect)
        })
    }
}
