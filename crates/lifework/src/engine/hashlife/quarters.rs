//! The squares that overlap a node, in terms of its quarters' quarters.

use super::entries::{Id, Quarters};

#[inline(always)]
pub(super) fn quarters_of([nw, ne, sw, se]: [Id; 4]) -> Quarters {
    [u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32]
}

#[inline(always)]
pub(super) fn ids_of([upper, lower]: Quarters) -> [Id; 4] {
    [upper as Id, (upper >> 32) as Id, lower as Id, (lower >> 32) as Id]
}

/// The five squares that lie between four: to the north, to the west, in the centre, to the east and the south.
#[inline(always)]
pub(super) fn between([nw, ne, sw, se]: [Quarters; 4]) -> [Quarters; 5] {
    let across =
        |west: Quarters, east: Quarters| [west[0] >> 32 | east[0] << 32, west[1] >> 32 | east[1] << 32];
    let down = |north: Quarters, south: Quarters| [north[1], south[0]];
    let (n, s) = (across(nw, ne), across(sw, se));
    [n, down(nw, sw), down(n, s), down(ne, se), s]
}

/// Four squares and the five between them, in reading order.
#[inline(always)]
pub(super) fn nines(four @ [nw, ne, sw, se]: [Quarters; 4]) -> [Quarters; 9] {
    let [n, w, c, e, s] = between(four);
    [nw, n, ne, w, c, e, sw, s, se]
}

/// The four overlapping 2x2 squares of a 3x3 one.
#[inline(always)]
pub(super) fn fours([nw, n, ne, w, c, e, sw, s, se]: [Id; 9]) -> [Quarters; 4] {
    [
        quarters_of([nw, n, w, c]),
        quarters_of([n, ne, c, e]),
        quarters_of([w, c, sw, s]),
        quarters_of([c, e, s, se]),
    ]
}
