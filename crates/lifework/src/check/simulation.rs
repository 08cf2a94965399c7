//! A world on a finite grid, as a series of pictures.

use crate::cells::{Bitmap, Cells};
use crate::engine::Task;
use crate::job::Reporter;
use crate::topology::first_line;
use crate::{Integer, Result, World};

pub(super) struct Simulation {
    world: World,
}

impl Simulation {
    /// `picture` is of the whole of the task's grid, and becomes generation 0.
    pub fn new(picture: &Bitmap, task: &Task) -> Self {
        let [left, top] = [picture.width(), picture.height()].map(|side| first_line(side as u64).into());
        Self { world: World::from_cells(Cells::from_bitmap(picture).translated(&left, &top), task.clone()) }
    }

    /// The picture of this generation, which is not before the latest that was asked for.
    pub fn picture_at(&mut self, generation: &Integer, reporter: &mut Reporter) -> Result<Bitmap> {
        let ahead = generation - self.world.generation();
        reporter.advance(&mut self.world, ahead)?;
        picture_of(&self.world)
    }

    pub fn next_picture(&mut self, reporter: &mut Reporter) -> Result<Bitmap> {
        self.picture_at(&(self.world.generation() + 1), reporter)
    }
}

pub(super) fn picture_of(world: &World) -> Result<Bitmap> {
    let (width, height) = world.grid().size().expect("a checked grid is finite");
    let [left, top] = [width, height].map(|side| first_line(side).into());
    Ok(world.cells()?.window(&left, &top, width as usize, height as usize))
}
