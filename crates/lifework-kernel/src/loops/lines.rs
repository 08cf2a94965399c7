//! The step down a strip of lines, for a caller that lays each line beside its left and right neighbours.

use crate::circuit::{Circuit, Network, Pair, Sum};
use crate::isa::Vector;

/// A compiled rule, at work on a strip.
pub(crate) trait LineStep: Copy {
    /// Gives `write` the next generation of the first `4 * fours` lines, each with its number.
    ///
    /// `read(y + 1)` is the left neighbours, the cells and the right neighbours of line `y`, from -1.
    fn step_lines<V: Vector>(self, fours: usize, read: impl Fn(usize) -> [V; 3], write: impl FnMut(usize, V));
}

impl<C: Circuit> LineStep for C {
    #[inline(always)]
    fn step_lines<V: Vector>(
        self,
        fours: usize,
        read: impl Fn(usize) -> [V; 3],
        mut write: impl FnMut(usize, V),
    ) {
        let ((_, mut above), mut here) = (summed(read(0)), summed(read(1)));
        for top in (0..2 * fours).map(|pair| 2 * pair) {
            let (second, below) = (summed(read(top + 2)), summed(read(top + 3)));
            let [next] =
                self.next([Pair { cells: [here.0, second.0], sums: [above, here.1, second.1, below.1] }]);
            write(top, next[0]);
            write(top + 1, next[1]);
            (above, here) = (second.1, below);
        }
    }
}

impl LineStep for &Network {
    #[inline(always)]
    fn step_lines<V: Vector>(
        self,
        fours: usize,
        read: impl Fn(usize) -> [V; 3],
        mut write: impl FnMut(usize, V),
    ) {
        let (mut above, mut a) = (read(0), read(1));
        for top in (0..fours).map(|four| 4 * four) {
            let (b, c, d, below) = (read(top + 2), read(top + 3), read(top + 4), read(top + 5));
            let next =
                self.next(&[around(above, a, b), around(a, b, c), around(b, c, d), around(c, d, below)]);
            for (line, next) in next.into_iter().enumerate() {
                write(top + line, next);
            }
            (above, a) = (d, below);
        }
    }
}

#[inline(always)]
fn summed<V: Vector>([left, cells, right]: [V; 3]) -> (V, Sum<V>) {
    (cells, Sum::of(left, right, cells))
}

#[inline(always)]
fn around<V: Vector>([a, b, c]: [V; 3], [d, e, f]: [V; 3], [g, h, i]: [V; 3]) -> [V; 9] {
    [a, b, c, d, e, f, g, h, i]
}
