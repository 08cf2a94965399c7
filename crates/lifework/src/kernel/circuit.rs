//! Rules as logic gates.
//!
//! The plain way adds a cell's eight neighbours one by one. Here three cells in a line are added
//! once, and that [`Sum`] serves the three neighbourhoods that hold the line. Cells are then
//! finished in pairs, since two neighbours have two of their three lines in common.

use super::Vector;
use super::counting::Counting;
use super::network::Network;
use crate::Rule;
use crate::rule::Counts;

/// A rule, compiled for the kernel.
#[derive(Debug, Clone)]
pub(crate) enum Program {
    Life(Life),
    Counting(Counting),
    Network(Network),
}

impl Program {
    pub fn new(rule: &Rule) -> Self {
        match rule.counts() {
            Some(Counts::LIFE) => Self::Life(Life),
            Some(counts) => Self::Counting(Counting::new(counts)),
            None => Self::Network(Network::new(rule)),
        }
    }

    /// About how many times as long as B3/S23 it takes.
    pub fn relative_cost(&self) -> usize {
        match self {
            Self::Life(_) => 1,
            Self::Counting(_) => 2,
            Self::Network(_) => 16,
        }
    }
}

/// Evaluates `$body` with `$circuit` bound to a [`Program`]'s circuit. The body is compiled once for
/// each kind of circuit, so that inner loops need not ask which they have.
macro_rules! with_circuit {
    ($program:expr, |$circuit:ident| $body:expr) => {
        match $program {
            &$crate::kernel::Program::Life($circuit) => $body,
            &$crate::kernel::Program::Counting($circuit) => $body,
            $crate::kernel::Program::Network($circuit) => $body,
        }
    };
}
pub(crate) use with_circuit;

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
