//! Golly's macrocell format: a quadtree, children first, with each distinct square written once.
//!
//! ```text
//! [M2] (lifework)
//! #R B3/S23
//! #G 4
//! .*$..*$***$
//! 4 0 0 0 1
//! ```
//!
//! A line of `.`, `*` and `$` is 8x8 cells. Any other node gives its level, and then the numbers of
//! its four quarters, counted from 1, with 0 for an empty one. The last node is the root. With more
//! states there are no 8x8 leaves, and a node of level 1 gives the states of its four cells.

mod nodes;
mod read;
mod table;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

use crate::cells::Cells;
use crate::format::stream::starts_in_any_case;
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

const SIGNATURE: &str = "[M2]";
/// A leaf line is 2 to this power cells wide.
const LEAF_LEVEL: u32 = 3;

pub(crate) fn is_header(line: &str) -> bool {
    starts_in_any_case(line, SIGNATURE)
}

/// The top left cell of a root of this level, whose south-east quarter starts at (0, 1).
fn corner(level: u32) -> (Integer, Integer) {
    let left = -&Integer::power_of_two(level - 1);
    (left.clone(), left + 1)
}

/// Whether two sets of cells are equal, in time and memory that follow their distinct squares.
pub(crate) fn have_same_nodes(one: &Cells, other: &Cells, limit: MemoryLimit) -> Result<bool> {
    let has_states = one.highest_state().max(other.highest_state()) > 1;
    Ok(table::nodes(one, has_states, limit)?.eq(table::nodes(other, has_states, limit)?))
}
