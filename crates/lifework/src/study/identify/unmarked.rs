//! What is searched in place of a world under History or Super, whose trail of marks would never recur.

use crate::cells::CellsBuilder;
use crate::{Error, Integer, Result, World};

const BOUNDARY: u8 = 6;
/// Under Super, a cell in this state is alive, leaves no mark, and passes its state on.
const TRACELESS: u8 = 13;
/// Under Super, a mark that is gone after a generation, and is not born on beside a boundary.
const FLEETING: u8 = 14;

/// A world whose live cells do just what those of a marked `world` do, and leave no marks.
pub(super) fn unmarked(world: &World) -> Result<World> {
    if !world.cells()?.has_boundary() {
        return world.without_marks();
    }
    if world.rule().has_birth_on_zero() {
        return Err(Error::unsupported(format!(
            "boundary cells cannot be followed under {}, which has birth on 0; remove them",
            world.rule()
        )));
    }
    let is_by_boundary = |x: &Integer, y: &Integer| {
        (0..9).any(|place| world.state(x + (place % 3 - 1), y + (place / 3 - 1)) == BOUNDARY)
    };
    let mut cells = CellsBuilder::new(world.memory());
    world.cells()?.try_for_each_state_run(|x, y, length, state| match state {
        BOUNDARY => cells.add_run(x, y, &length.into(), BOUNDARY),
        _ if state % 2 == 1 => cells.add_run(x, y, &length.into(), TRACELESS),
        // These marks put off a birth beside a boundary by a generation.
        8 | FLEETING.. => (0..length)
            .map(|step| x + step)
            .filter(|x| is_by_boundary(x, y))
            .try_for_each(|x| cells.add_run(&x, y, &1.into(), FLEETING)),
        _ => Ok(()),
    })?;
    let mut task = world.task().clone();
    task.rule = task.rule.to_string().replace("History", "Super").parse()?;
    Ok(World::from_cells(cells.finish()?, task))
}
