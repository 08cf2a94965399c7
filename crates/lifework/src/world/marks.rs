//! The marks of History and Super rules, which a world keeps but which are not alive.

use super::World;
use crate::cells::Cells;
use crate::{Error, Result, Rule};

impl World {
    /// The cells that are alive. Under History and Super they are all in state 1.
    pub(crate) fn cells_alive(&self) -> Result<Cells> {
        Ok(self.cells()?.alive_under(self.rule()))
    }

    /// A copy under the two-state rule that a History or Super rule marks. It is refused if a cell is a
    /// boundary.
    pub(crate) fn without_marks(&self) -> Result<Self> {
        let mut world = self.try_clone()?;
        world.set_rule(self.rule().without_marks()).map(|()| world)
    }
}

pub(super) fn check_states(cells: &Cells, rule: &Rule) -> Result<()> {
    let state = cells.highest_state();
    let refusal =
        |cause| Error::argument(format!("a cell has state {state}, but {cause}; choose a rule that has it"));
    rule.check_state(state.into()).map(drop).map_err(refusal)
}

/// What is left of cells whose rule changes from `old` to `new`, unless that lacks a state that matters.
pub(super) fn cells_under(cells: &Cells, old: &Rule, new: &Rule) -> Result<Cells> {
    if !old.has_marks() || new.states() > 2 {
        return check_states(cells, new).map(|()| cells.clone());
    }
    match cells.has_boundary() {
        true => Err(boundary_refusal("a cell has state 6", old)),
        false => Ok(cells.without_marks()),
    }
}

/// The refusal to drop marks among which a boundary has been `found`.
pub(super) fn boundary_refusal(found: impl std::fmt::Display, marked: &Rule) -> Error {
    Error::unsupported(format!(
        "{found}, which in {marked} is a boundary that kills its neighbours, so the live cells alone would \
         evolve differently; remove such cells, or run it under a History or Super rule"
    ))
}
