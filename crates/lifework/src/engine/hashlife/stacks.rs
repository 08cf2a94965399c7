//! A large leaf with more than two states, as a *stack* of two-state leaves, one for each bit plane.
//!
//! They are held as the quarters of a node, or of two nodes under a third, which the collector can follow.

use super::entries::{EMPTY, Id, Node, Quarters};
use super::quarters::{ids_of, quarters_of};
use super::table::{Entry, Table};

/// The most nodes that one stack takes.
pub(super) const MOST_NODES: usize = 3;

/// The stack of some planes' leaves, given a way to find the number of a node.
#[inline]
pub(super) fn stack(planes: &[Id], mut intern: impl FnMut(&Quarters) -> Id) -> Id {
    let mut join =
        |ids: &[Id]| intern(&quarters_of(std::array::from_fn(|place| *ids.get(place).unwrap_or(&EMPTY))));
    if planes.len() <= 4 {
        return join(planes);
    }
    let halves = [join(&planes[..4]), join(&planes[4..])];
    join(&halves)
}

/// The leaves in a stack of so many planes, and then empty ones.
#[inline]
pub(super) fn unstack(nodes: &Table<Node>, stack: Id, planes: usize) -> [Id; 8] {
    let quarters = |node: Id| ids_of(nodes.get(node).key());
    let top = quarters(stack);
    let halves = if planes <= 4 { [top, [EMPTY; 4]] } else { [quarters(top[0]), quarters(top[1])] };
    std::array::from_fn(|plane| halves[plane / 4][plane % 4])
}
