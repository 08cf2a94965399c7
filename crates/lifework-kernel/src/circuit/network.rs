//! Any rule at all, as a tree of gates over the nine cells.
//!
//! Every function of bits is an exclusive or of products of them. Taking one cell out as a factor
//! at each level makes that a binary tree of `a ^ (cell & b)`, one ternary gate each. The last two
//! cells have only 16 functions, which are made once; the rule is just which of them each of the 128
//! leaves reads. Subtrees that are zero, as most are when a rule ignores some neighbours, are skipped.

use seq_macro::seq;

use super::table::Table;
use crate::isa::Vector;

/// How many neighbourhoods go through the tree together, to share the cost of reading it.
pub(super) const TOGETHER: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Network {
    /// For each product of the top row's cells that is used: which they are, and its 16 leaves.
    subtrees: Vec<(usize, [u8; 16])>,
}

impl Network {
    pub fn new(rule: &Table) -> Self {
        let mut terms: [u8; 512] = std::array::from_fn(|cells| rule.next(cells).into());
        for (cell, term) in (0..9).flat_map(|cell| (0..512).map(move |term| (1 << cell, term))) {
            if term & cell != 0 {
                terms[term] ^= terms[term ^ cell];
            }
        }
        let leaf = |leaf: usize| (0..4).map(|bit| terms[4 * leaf + bit] << bit).sum();
        let subtrees =
            (0..8).map(|product| (product, std::array::from_fn(|index| leaf(16 * product + index))));
        Self { subtrees: subtrees.filter(|(_, leaves)| *leaves != [0; 16]).collect() }
    }

    #[expect(clippy::identity_op, clippy::erasing_op, clippy::eq_op, reason = "the macro counts from 0")]
    /// The next states of the centres of some neighbourhoods, each given in reading order.
    #[inline(always)]
    pub fn next<V: Vector>(&self, cells: &[[V; 9]; TOGETHER]) -> [V; TOGETHER] {
        let zero = cells[0][0].xor(cells[0][0]);
        let linear = seq!(P in 0..4 { [#([zero, zero.not(), cells[P][8], cells[P][8].not()],)*] });
        let functions = seq!(N in 0..16 { [#(
            seq!(P in 0..4 { [#(factor(linear[P][N % 4], cells[P][7], linear[P][N / 4]),)*] }),
        )*] });
        let pairs =
            seq!(P in 0..4 { [#([zero.not(), cells[P][2], cells[P][1], cells[P][1].and(cells[P][2])],)*] });
        let products = seq!(N in 0..8 { [#(
            seq!(P in 0..4 { [#(if N < 4 { pairs[P][N % 4] } else { cells[P][0].and(pairs[P][N % 4]) },)*] }),
        )*] });
        let mut next = [zero; TOGETHER];
        for (product, leaves) in &self.subtrees {
            for place in 0..TOGETHER {
                let [.., west, centre, east, south_west, _, _] = cells[place];
                let ones = seq!(N in 0..16 { [#(functions[usize::from(leaves[N]) % 16][place],)*] });
                let twos = seq!(N in 0..8 { [#(factor(ones[2 * N], south_west, ones[2 * N + 1]),)*] });
                let fours = seq!(N in 0..4 { [#(factor(twos[2 * N], east, twos[2 * N + 1]),)*] });
                let subtree =
                    factor(factor(fours[0], centre, fours[1]), west, factor(fours[2], centre, fours[3]));
                next[place] = factor(next[place], products[product % 8][place], subtree);
            }
        }
        next
    }
}

#[inline(always)]
fn factor<V: Vector>(without: V, cell: V, with: V) -> V {
    if V::HAS_TERNARY { V::ternary::<0x78>(without, cell, with) } else { without.xor(cell.and(with)) }
}
