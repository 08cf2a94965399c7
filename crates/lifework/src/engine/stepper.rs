//! What every engine can do.

use lifework_kernel::dense::Lattice;

use super::settings::Engine;
use crate::cells::{Cells, OddCells, Viewport};
use crate::job::Deadline;
use crate::{Integer, Rect, Result};

/// An engine with a world loaded into it.
pub(crate) trait Stepper: Send + Sync {
    /// Advances until `remaining` is 0 or the deadline has passed.
    ///
    /// Every call makes headway, though one that ends inside a long step may complete no generation.
    ///
    /// `remaining` is counted down as generations are completed, so that after an error, too, it tells which
    /// generation the engine holds. A GPU that fails goes back to an earlier one, and counts it up.
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()>;

    fn state(&self, x: &Integer, y: &Integer) -> u8;

    fn population(&self) -> Integer;

    fn bounds(&self) -> Option<Rect>;

    /// The live cells of a History or Super rule. An engine that runs more than two states has to count them.
    fn odd_cells(&self) -> OddCells {
        OddCells { population: self.population(), bounds: self.bounds() }
    }

    /// The [cells in each state](Cells::state_populations), unless taking all of them out is no slower.
    fn state_populations(&self) -> Option<Vec<Integer>> {
        None
    }

    fn cells(&self) -> Result<Cells>;

    /// Draws the cells that are in view from where they lie. `false` means that none were drawn, since taking
    /// all of the [cells](Self::cells) out is no slower.
    fn look(&self, _viewport: &mut Viewport) -> bool {
        false
    }

    /// Changes a cell of the grid whose state is not yet `state`. `false` means that nothing has changed, and
    /// the cells have to be taken out to be edited.
    fn set(&mut self, _x: &Integer, _y: &Integer, _state: u8) -> bool {
        false
    }

    /// The lattice that holds the cells, if one does, and how many threads it can use. The caller may advance
    /// it, and changes it in no other way.
    fn lattice(&mut self) -> Option<(&mut dyn Lattice, usize)> {
        None
    }

    /// The name of the GPU that has done some of the work.
    fn gpu(&self) -> Option<String> {
        None
    }

    /// Whether the engine has a use for more than one thread at present.
    fn wants_threads(&self) -> bool {
        false
    }

    /// Asks the engine to forget what it has learnt before it takes more than about so many bytes.
    fn ration(&mut self, _bytes: u64) {}

    /// The memory in use, as counted against the limit.
    fn bytes(&self) -> u64;

    /// The engines that have done the work so far, in order of first use.
    fn engines(&self) -> Vec<Engine>;
}
