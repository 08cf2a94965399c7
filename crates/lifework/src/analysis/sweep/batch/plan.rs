//! Which layouts suit a sweep, if any.

use super::{Batch, Method, Relay, Sweep};
use crate::Engine;
use crate::engine::{ByLane, ByWord, Stacker};
use crate::kernel::{Isa, with_isa};

/// The most stacks that a thread holds, with the runs that it has set aside.
const STACKS: u128 = 8;
/// Larger stacks would come from main memory at every step.
const MOST_CELLS: u128 = 1 << 16;
/// About how many times the mean lifespan the longest of some runs lasts.
const LONGEST: u128 = 3;

/// The method, and how many threads should use it.
type Plan = (Box<dyn Method>, usize);

/// A plan, if one beats doing the runs one at a time.
pub(in super::super) fn plan(sweep: &Sweep, runs: u64) -> Option<Plan> {
    with_isa!(sweep.task.settings.simd, |isa| plan_for(isa, sweep, runs)).ok()?
}

fn plan_for<I: Isa>(isa: I, sweep: &Sweep, runs: u64) -> Option<Plan> {
    let (settings, cells) = (&sweep.task.settings, sweep.size.0 as u128 * sweep.size.1 as u128);
    if settings.engine != Engine::Auto || cells > MOST_CELLS {
        return None;
    }
    // These are all in nanoseconds a generation.
    let (alone, words) = (500 + cells / 100, ByWord::<I>::SLOTS as u128);
    let (by_lane, by_word) =
        (ByLane::<I>::step_nanoseconds(sweep.size), ByWord::<I>::step_nanoseconds(sweep.size));
    let one_by_one = u128::from(runs) * alone;
    // A grid only a few cells wide wastes most of each word.
    let suits_words = sweep.task.grid.is_straight() && by_word <= words * alone && by_word <= by_lane;
    if !suits_words {
        if one_by_one < LONGEST * by_lane {
            return None;
        }
        return relay::<I, ByLane<I>, ByLane<I>>(isa, sweep, runs, 0);
    }
    let too_few = (by_lane * words / by_word) as usize;
    let lanes_filled = (runs / settings.threads_for(usize::MAX) as u64).min(ByLane::<I>::SLOTS as u64);
    if lanes_filled > too_few as u64
        && let Some(plan) = relay::<I, ByLane<I>, ByWord<I>>(isa, sweep, runs, too_few)
    {
        return Some(plan);
    }
    if one_by_one < by_word {
        return None;
    }
    relay::<I, ByWord<I>, ByWord<I>>(isa, sweep, runs, 0)
}

/// With as many threads as have work and memory.
fn relay<I: Isa, S: Stacker<I> + 'static, R: Stacker<I> + 'static>(
    isa: I,
    sweep: &Sweep,
    runs: u64,
    too_few: usize,
) -> Option<Plan> {
    let settings = &sweep.task.settings;
    let stack = S::vectors(sweep.size).max(R::vectors(sweep.size)) * size_of::<I::Vector>() as u128;
    let bytes = STACKS * stack + Batch::<I, R>::WORTH_TIMING as u128 * ByWord::<I>::vectors(sweep.size) * 8;
    let fits = |threads: &usize| settings.memory.allows(*threads as u128 * bytes);
    let threads = (1..=settings.threads_for(runs.div_ceil(R::SLOTS as u64) as usize)).rev().find(fits)?;
    let (bulk, rest) = (Batch::<I, S>::new(isa, sweep), Batch::<I, R>::new(isa, sweep));
    Some((Box::new(Relay { bulk, rest, too_few }), threads))
}
