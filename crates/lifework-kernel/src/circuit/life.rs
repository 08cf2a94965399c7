//! Conway's own rule.

use super::sums::{Circuit, Pair, Sum};
use crate::isa::Vector;

/// B3/S23. Both circuits come from an exhaustive search, so their wires have no meaning beyond
/// the tests that try all 512 neighbourhoods. With its sum, a cell takes 8 ternary gates or 16 plain.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Life;

impl Life {
    /// The cell is in line `own` of the two `inner` ones.
    #[inline(always)]
    fn cell<V: Vector>(cell: V, outer: Sum<V>, inner: [Sum<V>; 2], own: usize) -> V {
        let [b, c] = inner;
        let both = b.ones.and(c.ones);
        if V::HAS_TERNARY {
            let odd = b.ones.xor(c.ones);
            let p = V::ternary::<0xb6>(odd, outer.ones, cell);
            let q = V::ternary::<0x43>(odd, outer.ones, cell);
            let r = V::ternary::<0x79>(q, inner[own].twos, both);
            let s = V::ternary::<0x6e>(r, inner[1 - own].twos, outer.twos);
            return V::ternary::<0x83>(r, s, p);
        }
        let (odd, carried) = (b.ones.xor(c.ones), c.twos.xor(both));
        let (twos, some) = (b.twos.xor(carried), b.twos.xor(c.twos).or(carried));
        let any = odd.or(outer.ones);
        let p = cell.or(odd.xor(outer.ones));
        let q = outer.twos.and(any).xor(some);
        p.and(q).and_not(any.xor(outer.twos.xor(twos)))
    }
}

impl Circuit for Life {
    const IS_SHORT: bool = true;

    #[inline(always)]
    fn next<V: Vector, const N: usize>(self, pairs: [Pair<V>; N]) -> [[V; 2]; N] {
        let mut next = [pairs[0].cells; N];
        for (next, &Pair { cells, sums: [a, b, c, d] }) in next.iter_mut().zip(&pairs) {
            *next = [Self::cell(cells[0], a, [b, c], 0), Self::cell(cells[1], d, [b, c], 1)];
        }
        next
    }
}
