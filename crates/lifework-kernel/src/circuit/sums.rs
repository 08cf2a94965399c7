//! The adder that rules share, if they only count neighbours.
//!
//! The plain way adds a cell's eight neighbours one by one. Here three cells in a line are added
//! once, and that [`Sum`] serves the three neighbourhoods that hold the line. Cells are then
//! finished in pairs, since two neighbours have two of their three lines in common.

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

/// Two neighbouring cells, and the sums of the four lines that cross them and lie beside them.
#[derive(Clone, Copy)]
pub(crate) struct Pair<V> {
    pub cells: [V; 2],
    pub sums: [Sum<V>; 4],
}

/// A rule that depends only on sums.
pub(crate) trait Circuit: Copy {
    /// Whether the code is small enough to be worth unrolling.
    const IS_SHORT: bool;

    /// The next states of some pairs. Taking several at once spreads the cost of any branch.
    fn next<V: Vector, const N: usize>(self, pairs: [Pair<V>; N]) -> [[V; 2]; N];
}
