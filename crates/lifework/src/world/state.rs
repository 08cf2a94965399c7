//! Where a world's cells are: at rest, or inside an engine.

use std::sync::OnceLock;

use crate::cells::Cells;
use crate::engine::{self, Stepper, Task};
use crate::{Engine, Integer, Rect, Result};

/// Cells stay in their engine from one advance to the next, and come out only when asked for.
pub(super) enum State {
    Resting(Cells),
    Running { stepper: Box<dyn Stepper>, snapshot: OnceLock<Cells> },
}

impl State {
    pub fn cells(&self) -> Result<&Cells> {
        match self {
            Self::Resting(cells) => Ok(cells),
            Self::Running { stepper, snapshot } => match snapshot.get() {
                Some(cells) => Ok(cells),
                None => stepper.cells().map(|cells| snapshot.get_or_init(|| cells)),
            },
        }
    }

    /// The engine, about to advance: any copy of the cells outside it is dropped.
    pub fn stepper(&mut self, task: &Task) -> Result<&mut dyn Stepper> {
        if let Self::Resting(cells) = self {
            *self = Self::Running { stepper: engine::load(cells, task)?, snapshot: OnceLock::new() };
        }
        let Self::Running { stepper, snapshot } = self else { unreachable!("an engine was just loaded") };
        snapshot.take();
        Ok(stepper.as_mut())
    }

    pub fn is_alive(&self, x: &Integer, y: &Integer) -> bool {
        match self {
            Self::Resting(cells) => cells.get(x, y),
            Self::Running { stepper, .. } => stepper.is_alive(x, y),
        }
    }

    pub fn population(&self) -> Integer {
        match self {
            Self::Resting(cells) => cells.population(),
            Self::Running { stepper, .. } => stepper.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Resting(cells) => cells.bounds(),
            Self::Running { stepper, .. } => stepper.bounds(),
        }
    }

    pub fn engines(&self) -> Vec<Engine> {
        match self {
            Self::Resting(_) => Vec::new(),
            Self::Running { stepper, .. } => stepper.engines(),
        }
    }
}
