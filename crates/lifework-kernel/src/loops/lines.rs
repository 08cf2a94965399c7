//! The step down a strip of lines, for a caller that lays each line beside its left and right neighbours.

use std::cell::Cell;

use super::life::{Sum, next_pair};
use crate::backend::Program;
use crate::isa::{Isa, Vector};

/// The lines that compiled code is given at once.
const TOGETHER: usize = 32;

/// Gives `write` the next generation of an even number of lines, each with its number.
///
/// `read(y + 1)` is the left neighbours, the cells and the right neighbours of line `y`, from -1.
#[inline(always)]
pub(crate) fn step_lines<I: Isa>(
    isa: I,
    program: &Program,
    lines: usize,
    read: impl Fn(usize) -> [I::Vector; 3],
    mut write: impl FnMut(usize, I::Vector),
) {
    let Program::Compiled(rule) = program else { return step_life(lines, read, write) };
    let (code, mut strips) = (rule.code(lines), [[isa.zero(); TOGETHER + 2]; 4]);
    for top in (0..lines).step_by(TOGETHER) {
        let length = TOGETHER.min(lines - top) + 2;
        let [left, own, right, next] = strips.each_mut().map(|strip| &mut strip[..length]);
        for y in 0..length {
            [left[y], own[y], right[y]] = read(top + y);
        }
        code.step_lines(isa, [left, own, right, next].map(|strip| Cell::from_mut(strip).as_slice_of_cells()));
        for (y, &cells) in (top..).zip(&strips[3][1..length - 1]) {
            write(y, cells);
        }
    }
}

#[inline(always)]
fn step_life<V: Vector>(lines: usize, read: impl Fn(usize) -> [V; 3], mut write: impl FnMut(usize, V)) {
    let ((_, mut above), mut here) = (summed(read(0)), summed(read(1)));
    for top in (0..lines / 2).map(|pair| 2 * pair) {
        let (second, below) = (summed(read(top + 2)), summed(read(top + 3)));
        let next = next_pair([here.0, second.0], [above, here.1, second.1, below.1]);
        write(top, next[0]);
        write(top + 1, next[1]);
        (above, here) = (second.1, below);
    }
}

#[inline(always)]
fn summed<V: Vector>([left, cells, right]: [V; 3]) -> (V, Sum<V>) {
    (cells, Sum::of(left, right, cells))
}
