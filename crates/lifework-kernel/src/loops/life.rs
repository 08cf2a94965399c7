//! The built-in circuit for B3/S23: the [`Sum`] of a line, and a pair of cells from four such sums.

use crate::isa::Vector;

/// How many of three cells are alive, in binary.
#[derive(Clone, Copy)]
pub(crate) struct Sum<V> {
    pub ones: V,
    pub twos: V,
}

impl<V: Vector> Sum<V> {
    /// The compiler shares the gates on `b` and `c` between two sums that have them in common.
    #[inline(always)]
    pub fn of(a: V, b: V, c: V) -> Self {
        if V::HAS_TERNARY {
            // Left to itself, the compiler spends three instructions on these two.
            return Self { ones: V::ternary::<0x96>(a, b, c), twos: V::ternary::<0xe8>(a, b, c) };
        }
        let odd = b.xor(c);
        Self { ones: a.xor(odd), twos: a.and(odd).or(b.and(c)) }
    }
}

/// The next states of two neighbouring cells, given the sums of the four lines that cross them and lie
/// beside them.
#[inline(always)]
pub(super) fn next_pair<V: Vector>(cells: [V; 2], [a, b, c, d]: [Sum<V>; 4]) -> [V; 2] {
    [next_cell(cells[0], a, [b, c], 0), next_cell(cells[1], d, [b, c], 1)]
}

/// The next state of the middle of nine cells in reading order.
#[inline(always)]
pub(crate) fn next_of_nine<V: Vector>([nw, n, ne, w, cell, e, sw, s, se]: [V; 9]) -> V {
    next_cell(cell, Sum::of(nw, n, ne), [Sum::of(w, cell, e), Sum::of(sw, s, se)], 0)
}

/// The cell is in line `own` of the two `inner` ones.
///
/// Both circuits come from an exhaustive search, so their wires have no meaning beyond the tests that
/// try all 512 neighbourhoods. With its sum, a cell takes 8 ternary gates or 16 plain.
#[inline(always)]
fn next_cell<V: Vector>(cell: V, outer: Sum<V>, inner: [Sum<V>; 2], own: usize) -> V {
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
