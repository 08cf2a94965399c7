//! Running an apgcode's shape, to see that it does what its prefix says.
//!
//! Only a still life's code holds its population, so nothing else shows that another is cut short.

use super::World;
use crate::engine::Task;
use crate::format::Claim;
use crate::pattern::Cells;
use crate::{Engine, Error, Result, Rule};

/// The most live cells, summed over generations, that are spent on it. A generation costs at least the second.
const MOST_WORK: u64 = 1 << 25;
const LEAST_WORK_A_GENERATION: u64 = 256;

/// A code is refused unless the shape does as claimed under the world's rule, or under Life, which most codes are of.
pub(super) fn check(claim: &Claim, world: &World) -> Result<()> {
    let (rule, life) = (world.rule(), Rule::default());
    let holds_under = |rule: &Rule| holds(claim, world.cells().ok()?, rule, world).ok().flatten();
    let outcome = holds_under(rule);
    if outcome == Some(true) || (*rule != life && holds_under(&life) == Some(true)) {
        return Ok(());
    }
    let kind = match (claim.moves, &claim.period) {
        (true, period) => format!("a ship of period {period}"),
        (false, period) if *period == 1 => "a still life".into(),
        (false, period) => format!("an oscillator of period {period}"),
    };
    let finding = if outcome.is_some() { "is none" } else { "was not seen to be one" };
    Err(Error::pattern(format!(
        "the apgcode names {kind}, but under {rule} its shape {finding}; it may be cut short or mistyped, \
         or need its own rule"
    )))
}

/// Nothing, if it is too much work to tell.
fn holds(claim: &Claim, start: &Cells, rule: &Rule, model: &World) -> Result<Option<bool>> {
    let settings = model.task.settings.clone().engine(Engine::Tiled);
    let mut world =
        World::from_cells(start.clone(), Task { rule: rule.clone(), settings, ..Task::default() });
    let (Some(first), population, background) =
        (start.bounds(), start.population(), world.has_live_background())
    else {
        return Ok(Some(claim.period == 1 && !claim.moves));
    };
    let mut work = 0;
    while world.generation < claim.period {
        world.advance(1)?;
        let now = world.population();
        if let Some(bounds) =
            (now == population && world.has_live_background() == background).then(|| world.bounds()).flatten()
            && world.cells()?.highest_state() < 2
            && start
                .translated(&(bounds.x() - first.x()), &(bounds.y() - first.y()))
                .is_within(world.cells()?)
        {
            return Ok(Some(world.generation == claim.period && (bounds != first) == claim.moves));
        }
        work += now.to_u64().unwrap_or(MOST_WORK).max(LEAST_WORK_A_GENERATION);
        if work > MOST_WORK {
            return Ok(None);
        }
    }
    Ok(Some(false))
}
