//! Where a world's cells are: at rest, or inside an engine.

use std::sync::OnceLock;

use lifework_kernel::dense::Lattice;

use crate::cells::{BLOCK_BYTES, Cells, OddCells, Viewport};
use crate::engine::{self, Stepper, Task};
use crate::{Engine, Integer, Rect, Result, platform};

/// Freed cells stay with the allocator, for the next ones, only if the limit is this many times their size.
const MARGIN_TO_KEEP_FREED: u128 = 32;

/// Cells stay in their engine from one advance to the next, and come out only when asked for.
pub(super) enum State {
    Resting(Cells),
    Running {
        stepper: Box<dyn Stepper>,
        snapshot: OnceLock<Cells>,
        /// Whether the engine is the dense one only so that the cells could be measured.
        is_measured: bool,
    },
}

impl State {
    pub fn running(stepper: Box<dyn Stepper>) -> Self {
        Self::Running { stepper, snapshot: OnceLock::new(), is_measured: false }
    }

    pub fn cells(&self) -> Result<&Cells> {
        match self {
            Self::Resting(cells) => Ok(cells),
            Self::Running { stepper, snapshot, .. } => match snapshot.get() {
                Some(cells) => Ok(cells),
                None => stepper.cells().map(|cells| snapshot.get_or_init(|| cells)),
            },
        }
    }

    /// The engine, about to advance: any copy of the cells outside it is dropped.
    pub fn stepper(&mut self, task: &Task) -> Result<&mut dyn Stepper> {
        if let Self::Resting(cells) = self {
            let (is_small, bytes) = (cells.is_small(), cells.block_count().saturating_mul(BLOCK_BYTES));
            *self = Self::running(engine::load(cells, task)?);
            if !is_small && !task.settings.memory.allows(MARGIN_TO_KEEP_FREED * u128::from(bytes)) {
                platform::release_freed();
            }
        }
        let Self::Running { stepper, snapshot, .. } = self else { unreachable!("an engine was just loaded") };
        snapshot.take();
        Ok(stepper.as_mut())
    }

    /// The dense engine's lattice, about to advance, and the threads for it. The task suits a lattice.
    pub fn lattice(&mut self, task: &Task) -> Result<(&mut dyn Lattice, usize)> {
        let has_lattice = match self {
            Self::Running { stepper, .. } => stepper.lattice().is_some(),
            Self::Resting(_) => false,
        };
        if !has_lattice {
            let (cells, is_measured) = (self.cells()?.clone(), task.settings.engine == Engine::Auto);
            *self = Self::Resting(cells.clone());
            let stepper = engine::load(&cells, &task.on(Engine::Dense))?;
            *self = Self::Running { stepper, snapshot: OnceLock::new(), is_measured };
        }
        Ok(self.stepper(task)?.lattice().expect("the dense engine has one"))
    }

    /// Lets the engines compete again for a world that has been measured.
    pub fn reopen_choice(&mut self) -> Result<()> {
        if let Self::Running { is_measured: true, .. } = self {
            *self = Self::Resting(self.cells()?.clone());
        }
        Ok(())
    }

    pub fn look(&self, mut viewport: Viewport) -> Result<Viewport> {
        match self {
            Self::Running { stepper, snapshot, .. }
                if snapshot.get().is_none() && stepper.look(&mut viewport) => {}
            _ => viewport.add_cells(self.cells()?),
        }
        Ok(viewport)
    }

    pub fn set(&mut self, x: &Integer, y: &Integer, state: u8) -> Result<()> {
        if let Self::Running { stepper, snapshot, .. } = self
            && (stepper.state(x, y) == state || stepper.set(x, y, state))
        {
            snapshot.take();
            return Ok(());
        }
        let mut cells = self.cells()?.clone();
        cells.set(x, y, state)?;
        *self = Self::Resting(cells);
        Ok(())
    }

    pub fn state(&self, x: &Integer, y: &Integer) -> u8 {
        match self {
            Self::Resting(cells) => cells.state(x, y),
            Self::Running { stepper, .. } => stepper.state(x, y),
        }
    }

    pub fn population(&self) -> Integer {
        match self {
            Self::Resting(cells) => cells.population(),
            Self::Running { stepper, .. } => stepper.population(),
        }
    }

    pub fn state_populations(&self) -> Result<Vec<Integer>> {
        let in_place =
            if let Self::Running { stepper, .. } = self { stepper.state_populations() } else { None };
        in_place.map_or_else(|| self.cells().map(Cells::state_populations), Ok)
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Resting(cells) => cells.bounds(),
            Self::Running { stepper, .. } => stepper.bounds(),
        }
    }

    pub fn odd_cells(&self) -> OddCells {
        match self {
            Self::Resting(cells) => cells.odd_cells(),
            Self::Running { stepper, .. } => stepper.odd_cells(),
        }
    }

    pub fn gpu(&self) -> Option<String> {
        if let Self::Running { stepper, .. } = self { stepper.gpu() } else { None }
    }

    pub fn engines(&self) -> Vec<Engine> {
        match self {
            Self::Resting(_) => Vec::new(),
            Self::Running { stepper, .. } => stepper.engines(),
        }
    }
}
