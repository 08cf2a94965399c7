//! A rule that is compiled further the more it is used.
//!
//! A short run should not wait for the best circuit, and a long one should have it. So a rule starts in
//! the interpreter, and moves up a *tier* whenever it has run for several times as long as that will take.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::code::Code;
use crate::circuit::{States, Synthesis, Table};
use crate::isa::InstructionSet;

/// For each tier after the first, the work that is done before it, and the steps of its search. A unit of
/// work is a vector stepped under B3/S23.
const TIERS: [(u64, usize); 5] =
    [(1 << 13, 0), (1 << 18, 1 << 7), (1 << 23, 1 << 10), (1 << 26, 1 << 13), (1 << 29, 1 << 15)];
/// A thread reports its work in amounts of about this many vectors, so that threads seldom contend. Each goes
/// to the rule in hand, so their sizes vary: equal ones could all fall to one of two rules that take turns.
const REPORT: u64 = 1 << 10;
/// So many of the latest rules are kept when nothing uses them, for a caller that makes world after world.
const RULES_KEPT: usize = 16;

static LATEST: Mutex<VecDeque<Arc<CompiledRule>>> = Mutex::new(VecDeque::new());

thread_local! {
    /// The eighths of vectors since the last report, and the vectors after which the next is due.
    static UNREPORTED: Cell<(u64, u64)> = const { Cell::new((0, REPORT)) };
}

#[derive(Debug)]
pub(crate) struct CompiledRule {
    rule: Table,
    states: States,
    set: InstructionSet,
    /// The code of each tier. Earlier tiers stay, since another thread may be running them.
    tiers: [OnceLock<(Synthesis, Code)>; TIERS.len() + 1],
    /// The highest tier that is ready, and the highest that a thread has set about making.
    ready: AtomicUsize,
    claimed: AtomicUsize,
    work: AtomicU64,
}

impl CompiledRule {
    pub fn of(rule: Table, states: States, set: InstructionSet) -> Arc<Self> {
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            latest.iter().position(|known| (known.rule, known.states, known.set) == (rule, states, set));
        let compiled = known.and_then(|index| latest.remove(index)).unwrap_or_else(|| {
            let (tiers, ready, claimed, work) = Default::default();
            Arc::new(Self { rule, states, set, tiers, ready, claimed, work })
        });
        latest.truncate(RULES_KEPT - 1);
        latest.push_front(compiled.clone());
        compiled
    }

    /// The code with which to step so many vectors.
    #[inline]
    pub fn code(&self, vectors: usize) -> &Code {
        let ready = self.ready.load(Ordering::Relaxed);
        if ready < TIERS.len() {
            let eighths = match ready {
                // The interpreter takes as long over one vector as over a square.
                0 => 8 * vectors.max(64) as u64,
                // The first search takes milliseconds, which tiles and leaves repay far later than a whole grid does.
                1 if vectors < 256 => vectors as u64,
                _ => 8 * vectors as u64,
            };
            let (before, due) = UNREPORTED.get();
            UNREPORTED.set((before + eighths, due));
            if before + eighths >= 8 * due {
                // This generator goes through every size from half of the usual one to half as much again.
                UNREPORTED.set((0, REPORT / 2 + (due * 429 + 1) % REPORT));
                self.report((before + eighths) / 8);
            }
        }
        &self.tier(self.ready.load(Ordering::Relaxed)).1
    }

    /// About how many times as long as B3/S23 the rule takes.
    pub fn relative_cost(&self) -> usize {
        self.states.planes() + self.tier(self.ready.load(Ordering::Relaxed)).0.tail.gates.len() / 16
    }

    /// One thread makes the next tier, and the others carry on with what there is.
    #[inline(never)]
    fn report(&self, vectors: u64) {
        let amount = vectors * self.relative_cost() as u64;
        let (work, ready) =
            (self.work.fetch_add(amount, Ordering::Relaxed) + amount, self.ready.load(Ordering::Relaxed));
        if TIERS.get(ready).is_some_and(|&(due, _)| work >= due)
            && self.claimed.fetch_max(ready + 1, Ordering::Relaxed) == ready
        {
            self.tier(ready + 1);
            self.ready.store(ready + 1, Ordering::Relaxed);
        }
    }

    #[inline]
    fn tier(&self, tier: usize) -> &(Synthesis, Code) {
        self.tiers[tier].get_or_init(|| self.make(tier))
    }

    #[inline(never)]
    fn make(&self, tier: usize) -> (Synthesis, Code) {
        let steps = tier.checked_sub(1).map_or(0, |last| TIERS[last].1);
        let synthesis = match tier.checked_sub(1) {
            None => Synthesis::quick(self.rule, self.set.gates()),
            Some(last) if steps == 0 => self.tier(last).0.clone(),
            Some(last) => self.tier(last).0.improved(steps),
        };
        let stencil = self.states.around(synthesis.stencil(), self.set.gates(), steps / 32);
        let code = Code::new(stencil, (tier > 0 || self.set.is_eager).then_some(self.set));
        (synthesis, code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::shapes::Shape;
    use crate::circuit::tests::rule;

    #[test]
    fn a_rule_is_compiled_as_it_is_used_and_freed_when_it_is_not() {
        let set = InstructionSet::fastest();
        let compiled = CompiledRule::of(rule(0), States::Two, set);
        assert!(Arc::ptr_eq(&compiled, &CompiledRule::of(rule(0), States::Two, set)));
        assert!(compiled.code(100).routine(Shape::Rows).is_none());
        for (tier, (due, _)) in (1..).zip(TIERS) {
            assert_eq!(compiled.code(due as usize).routine(Shape::Rows).is_some(), set.target().is_some());
            assert_eq!(compiled.ready.load(Ordering::Relaxed), tier);
        }
        let watched = Arc::downgrade(&compiled);
        drop(compiled);
        assert!(watched.upgrade().is_some());
        (1..=RULES_KEPT as u64).for_each(|seed| drop(CompiledRule::of(rule(7 * seed), States::Two, set)));
        assert!(watched.upgrade().is_none());
    }

    #[test]
    fn both_of_two_rules_that_take_turns_leave_the_interpreter() {
        let set = InstructionSet::fastest();
        let rules = [1001, 1002].map(|seed| CompiledRule::of(rule(seed), States::Two, set));
        for turn in 0..4096 {
            rules[turn % 2].code(64);
        }
        assert!(rules.iter().all(|rule| rule.ready.load(Ordering::Relaxed) > 0));
    }
}
