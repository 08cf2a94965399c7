//! Leaving out solutions that are copies of others, in another place, phase or orientation.
//!
//! A pattern can be pushed along the scan until it touches the frame's first line, so it is required to. Of the
//! copies that a reflection or a later phase then gives, the one that comes last in dictionary order is kept.

use super::builder::Builder;
use super::nodes::Nodes;
use super::problem::Literal;
use super::scan::Scan;
use crate::space::{Law, Motion, Point, minus};

/// Copies are compared on so many variables. Few of them are alike for longer.
const COMPARED: usize = 64;
/// A pattern is compared with no more copies than this.
const MOST_COPIES: usize = 64;

/// Adds the clauses for a layout that floats, and says whether they require a cell to be taken.
pub(super) fn leave_out_copies(
    nodes: &Nodes,
    law: &Law,
    scan: Scan,
    any_phase: bool,
    builder: &mut Builder,
) -> bool {
    let is_free =
        |&(point, time, state): &(Point, i32, usize)| nodes.literal(point, time, state) != Literal::FALSE;
    let free = Vec::from_iter(nodes.all().filter(is_free));
    let shift = nodes.layout.recurrence.map_or([0, 0], |recurrence| recurrence.shift);
    let backward = shift.map(|ahead| -ahead.signum());
    let onward = if (shift[0] == 0) != (shift[1] == 0) { backward } else { scan.onward };
    let slides = nodes.layout.group.slides_along(onward);
    let edge =
        free.iter().filter(|&&(point, time, state)| slides && !is_free(&(minus(point, onward), time, state)));
    let mut edge = Vec::from_iter(edge.map(|&(point, time, state)| nodes.literal(point, time, state)));
    edge.sort_unstable();
    edge.dedup();
    if slides {
        builder.clause(&edge);
    }
    let phases = if any_phase && shift == [0, 0] { nodes.generations() } else { 1 };
    let turns = law.turns.iter().filter(|turn| turn.of(shift) == shift);
    let motions = turns.filter_map(|&turn| Motion::keeping(turn, free.iter().map(|&(point, ..)| point)));
    let mut copies = Vec::new();
    for (motion, delay) in
        motions.flat_map(|motion| (0..phases).map(move |delay| (motion, delay))).take(MOST_COPIES)
    {
        let pair = |&(point, time, state): &(Point, i32, usize)| {
            [nodes.literal(point, time, state), nodes.literal(motion.of(point), time + delay, state)]
        };
        let mut pairs = Vec::from_iter(free.iter().map(pair));
        pairs.sort_unstable_by_key(|&[own, image]| (builder.rank(own), image));
        pairs.dedup();
        let is_on_edge = |literal: Literal| edge.binary_search(&literal).is_ok();
        let keeps_edge = pairs.iter().all(|&[own, image]| is_on_edge(own) == is_on_edge(image));
        if keeps_edge && is_permutation(&pairs) && !copies.contains(&pairs) {
            prefer_first(&pairs, builder);
            copies.push(pairs);
        }
    }
    slides
}

/// Whether each variable has one image, which is a variable too. A motion that takes all free cells to free cells
/// takes no two to one.
fn is_permutation(pairs: &[[Literal; 2]]) -> bool {
    pairs.iter().all(|&[_, image]| image != Literal::FALSE)
        && pairs.windows(2).all(|two| two[0][0] != two[1][0])
}

/// Requires the first pair that differs to have its first literal true.
fn prefer_first(pairs: &[[Literal; 2]], builder: &mut Builder) {
    let (mut has_differed, mut compared) = (Literal::FALSE, Vec::new());
    for &[own, image] in pairs {
        if own != image && !compared.contains(&[image, own]) && compared.len() < COMPARED {
            builder.clause(&[has_differed, own, !image]);
            has_differed = builder.or_differs(has_differed, [own, image]);
            compared.push([own, image]);
        }
    }
}
