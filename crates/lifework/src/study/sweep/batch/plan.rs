//! Which packings suit a sweep, if any.

use lifework_kernel::InstructionSet;
use lifework_kernel::batch::Packing::{self, ByLane, ByWord};

use super::timing::worth_timing;
use super::{Batch, Method, Sweep, TwoStages};
use crate::Engine;

/// The most generations of a batch that a thread holds, with the runs that it has set aside.
const GENERATIONS_HELD: u128 = 8;
/// Larger batches would come from main memory at every step.
const MOST_CELLS: u128 = 1 << 16;
/// About how many times the mean lifespan the longest of some runs lasts.
const LONGEST: u128 = 3;

/// The method, and how many threads should use it.
type Plan = (Box<dyn Method>, usize);

/// A plan, if one beats doing the runs one at a time.
pub(in super::super) fn plan(sweep: &Sweep, runs: u64) -> Option<Plan> {
    let (settings, cells) = (&sweep.task.settings, sweep.size.0 as u128 * sweep.size.1 as u128);
    let is_plain = sweep.task.rule.is_two_state_3x3() && sweep.task.chance.is_none();
    if settings.engine != Engine::Auto || cells > MOST_CELLS || !is_plain {
        return None;
    }
    let set = settings.simd.instruction_set().ok()?;
    // The costs are all in nanoseconds a generation.
    let (alone, words) = (500 + cells / 100, ByWord.slots(set) as u128);
    let [by_lane, by_word] = [ByLane, ByWord].map(|packing| packing.step_nanoseconds(sweep.size));
    let one_by_one = u128::from(runs) * alone;
    // A grid only a few cells wide wastes most of each word.
    let suits_words = sweep.task.grid.is_straight() && by_word <= words * alone && by_word <= by_lane;
    if !suits_words {
        if one_by_one < LONGEST * by_lane {
            return None;
        }
        return two_stages(set, [ByLane, ByLane], sweep, runs, 0);
    }
    let too_few = (by_lane * words / by_word) as usize;
    let lanes_filled = (runs / settings.threads_for(usize::MAX) as u64).min(ByLane.slots(set) as u64);
    if lanes_filled > too_few as u64
        && let Some(plan) = two_stages(set, [ByLane, ByWord], sweep, runs, too_few)
    {
        return Some(plan);
    }
    if one_by_one < by_word {
        return None;
    }
    two_stages(set, [ByWord, ByWord], sweep, runs, 0)
}

/// The plan for two packings, with as many threads as have work and memory.
fn two_stages(
    set: InstructionSet,
    [bulk, rest]: [Packing; 2],
    sweep: &Sweep,
    runs: u64,
    too_few: usize,
) -> Option<Plan> {
    let settings = &sweep.task.settings;
    let generation = bulk.vectors(sweep.size).max(rest.vectors(sweep.size)) * set.vector_bytes() as u128;
    let bytes = GENERATIONS_HELD * generation
        + worth_timing(rest.slots(set)) as u128 * ByWord.vectors(sweep.size) * 8;
    let fits = |threads: &usize| settings.memory.allows(*threads as u128 * bytes);
    let useful = runs.div_ceil(rest.slots(set) as u64).try_into().unwrap_or(usize::MAX);
    let threads = (1..=settings.threads_for(useful)).rev().find(fits)?;
    let rule = sweep.task.rule.table()?;
    let [bulk, rest] = [bulk, rest].map(|packing| Batch::new(set, packing, rule, sweep));
    Some((Box::new(TwoStages { bulk, rest, too_few }), threads))
}
