//! A world on a finite grid, as a series of pictures.

use std::collections::BTreeMap;

use crate::cells::{Bitmap, Cells};
use crate::engine::Task;
use crate::job::Reporter;
use crate::topology::first_line;
use crate::{Integer, Result, World};

const MOST_CELLS_SEARCHED: usize = 1 << 28;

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

    /// The first generation, up to the `latest`, that looks like this picture. A large grid is not followed so far.
    pub fn age_of(
        mut self,
        picture: &Bitmap,
        latest: usize,
        reporter: &mut Reporter,
    ) -> Result<Option<usize>> {
        for age in 0..=latest.min(MOST_CELLS_SEARCHED / picture.width() / picture.height()) {
            if self.picture_at(&age.into(), reporter)? == *picture {
                return Ok(Some(age));
            }
        }
        Ok(None)
    }
}

/// The right pictures of one start, which may be asked for in any order.
pub(super) struct Truth {
    pub task: Task,
    known: BTreeMap<Integer, Bitmap>,
    /// A run, and the generation from which it set out.
    run: Option<(Integer, Simulation)>,
}

impl Truth {
    pub fn new(start: Bitmap, task: Task) -> Self {
        Self { task, known: [(Integer::ZERO, start)].into(), run: None }
    }

    pub fn start(&self) -> &Bitmap {
        &self.known[&Integer::ZERO]
    }

    pub fn at(&mut self, generation: &Integer, reporter: &mut Reporter) -> Result<&Bitmap> {
        let (nearest, picture) = self.known.range(..=generation).next_back().expect("the start is known");
        if nearest != generation {
            let run = self.run.take().filter(|(first, run)| first + run.world.generation() == *nearest);
            let (first, mut run) =
                run.unwrap_or_else(|| (nearest.clone(), Simulation::new(picture, &self.task)));
            self.known.insert(generation.clone(), run.picture_at(&(generation - &first), reporter)?);
            self.run = Some((first, run));
        }
        Ok(&self.known[generation])
    }
}

pub(super) fn picture_of(world: &World) -> Result<Bitmap> {
    let (width, height) = world.grid().size().expect("a checked grid is finite");
    let [left, top] = [width, height].map(|side| first_line(side).into());
    Ok(world.cells()?.window(&left, &top, width as usize, height as usize))
}
