//! Many small grids at once, each in a *slot* of the same vectors.

mod by_lane;
mod by_word;

#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use by_lane::ByLane;
pub(crate) use by_word::ByWord;

use super::Task;
use crate::kernel::{Isa, Vector};

/// One generation of every grid, with whatever its [`Stacker`] keeps around them.
#[derive(Clone)]
pub(crate) struct Stack<V>(Vec<V>);

/// A layout for the stacks of one finite grid and rule. A set of slots is a vector's first lanes.
pub(crate) trait Stacker<I: Isa>: Sync + Sized {
    const SLOTS: usize;

    fn new(isa: I, task: &Task, size: (usize, usize)) -> Self;

    /// How many vectors a stack has, or a few more.
    fn vectors(size: (usize, usize)) -> u128;

    /// About how long a step of B3/S23 takes.
    fn step_nanoseconds(size: (usize, usize)) -> u128;

    fn isa(&self) -> I;

    fn empty(&self) -> Stack<I::Vector>;

    /// Writes the generation after `now` over `next`, and returns the slots in which that changed `next`.
    fn step(&self, now: &mut Stack<I::Vector>, next: &mut Stack<I::Vector>) -> I::Vector;

    /// Fills some slots. `word(item, column, y)` is the 64 cells from (64 * column, y) of that item's grid.
    fn load<T>(
        &self,
        stack: &mut Stack<I::Vector>,
        grids: &[(usize, T)],
        word: impl Fn(&T, usize, usize) -> u64,
    );

    /// One slot's grid: for each row, the words that [`load`](Self::load) takes.
    fn unload(&self, stack: &Stack<I::Vector>, slot: usize) -> Vec<u64>;

    /// The population of any slot.
    fn populations(&self, stack: &Stack<I::Vector>) -> Box<dyn Fn(usize) -> u64>;

    /// Where in a stack the grids' own cells are.
    fn spans(&self) -> impl Iterator<Item = Range<usize>>;

    /// The slots that hold any of these lanes.
    fn slots_of(&self, lanes: I::Vector) -> I::Vector;

    /// All the lanes of these slots.
    fn lanes_of(&self, slots: I::Vector) -> I::Vector;

    /// The slots in which two stacks differ.
    fn differences(&self, one: &Stack<I::Vector>, other: &Stack<I::Vector>) -> I::Vector {
        self.isa().run(
            #[inline(always)]
            || {
                let mut changes = self.isa().zero();
                for span in self.spans() {
                    for (one, other) in one.0[span.clone()].iter().zip(&other.0[span]) {
                        changes = changes.or(one.xor(*other));
                    }
                }
                self.slots_of(changes)
            },
        )
    }

    /// The slots that differ from their partners in the other half of the vector.
    fn differences_between_halves(&self, stack: &Stack<I::Vector>) -> I::Vector {
        self.isa().run(
            #[inline(always)]
            || {
                let (words, mut changes) = (I::Vector::WORDS, self.isa().zero());
                let swapped = self.isa().permutation(|word| (word + words / 2) % words);
                for span in self.spans() {
                    for cells in &stack.0[span] {
                        changes = changes.or(cells.xor(cells.permute(swapped)));
                    }
                }
                self.slots_of(changes)
            },
        )
    }

    fn copy(&self, slots: I::Vector, from: &Stack<I::Vector>, to: &mut Stack<I::Vector>) {
        self.isa().run(
            #[inline(always)]
            || {
                let lanes = self.lanes_of(slots);
                for (from, to) in from.0.iter().zip(&mut to.0) {
                    *to = lanes.select(*from, *to);
                }
            },
        );
    }
}
