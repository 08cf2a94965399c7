//! Running a circuit without generated code. Each gate is applied to 64 words at once, which shares out the
//! cost of reading it.

use std::cell::{Cell, RefCell};

use super::shapes::Shape;
use crate::circuit::{Circuit, Stencil};
use crate::isa::{Isa, Vector};
use crate::square::Square;

thread_local! {
    /// The words of each wire, and then of each output.
    static WIRES: RefCell<Vec<Square>> = const { RefCell::new(Vec::new()) };
}

/// Does what a routine of the same shape does, for strips that are read and then strips that are written.
#[inline(never)]
pub(super) fn walk<I: Isa>(isa: I, stencil: &Stencil, shape: Shape, strips: &[&[Cell<I::Vector>]]) {
    let (circuit, planes, written) = (&stencil.circuit, stencil.planes(), strips.len() / 2 - 1);
    let (end, together) = (strips[0].len() / planes - 1, Square::vectors::<I>() / written);
    let pieces = (1..end).step_by(together).map(|start| start..end.min(start + together));
    with_wires(
        isa,
        circuit,
        #[inline(always)]
        |wires| {
            let mut finished = 0..0;
            for piece in pieces.chain(Some(0..0)) {
                for (input, wire) in wires[1..circuit.first_gate()].iter_mut().enumerate() {
                    let (line, place) = (input / 3 % 3, input % 3);
                    let (along, across) = if shape == Shape::Rows { (place, line) } else { (line, place) };
                    for (output, strip) in strips[across..][..written].iter().enumerate() {
                        for (index, place) in (output * together..).zip(piece.clone()) {
                            wire.set_vector(index, strip[(place + along - 1) * planes + input / 9].get());
                        }
                    }
                }
                // A piece is written only now, since the one after it has to read its last place first.
                for (plane, next) in wires[circuit.wires()..][..planes].iter().enumerate() {
                    for (output, strip) in strips[written + 2..].iter().enumerate() {
                        for (index, place) in (output * together..).zip(finished.clone()) {
                            strip[place * planes + plane].set(next.vector(isa, index));
                        }
                    }
                }
                if !piece.is_empty() {
                    evaluate(isa, circuit, wires);
                }
                finished = piece;
            }
        },
    );
}

/// Writes the next state of a neighbourhood over its first cell.
#[inline(never)]
pub(super) fn step_nine<I: Isa>(isa: I, Stencil { circuit, .. }: &Stencil, nine: &mut [I::Vector; 9]) {
    with_wires(
        isa,
        circuit,
        #[inline(always)]
        |wires| {
            wires[1..].iter_mut().zip(*nine).for_each(|(wire, cells)| wire.set_vector(0, cells));
            evaluate(isa, circuit, wires);
            nine[0] = wires[circuit.wires()].vector(isa, 0);
        },
    );
}

/// Advances a square for each plane.
#[inline(never)]
pub(super) fn advance<I: Isa, const ROWS: usize>(
    isa: I,
    stencil: &Stencil,
    squares: &mut [Square<ROWS>],
    generations: u32,
) {
    let (circuit, words, vectors) = (&stencil.circuit, I::Vector::WORDS, ROWS / I::Vector::WORDS);
    with_wires(
        isa,
        circuit,
        #[inline(always)]
        |wires| {
            let rotations = [
                isa.permutation(|word| (word + words - 1) % words),
                isa.permutation(|word| (word + 1) % words),
            ];
            for _ in 0..generations {
                for (square, cells) in squares.iter().zip(wires[1..].as_chunks_mut::<9>().0) {
                    for index in 0..vectors {
                        for line in 0..3 {
                            let rows = square.vector(isa, (index + vectors + line - 1) % vectors);
                            let is_rotated = index + line == 0 || index + line > vectors;
                            let rows = if is_rotated { rows.permute(rotations[line / 2]) } else { rows };
                            cells[3 * line].set_vector(index, rows.shift_up(1));
                            cells[3 * line + 1].set_vector(index, rows);
                            cells[3 * line + 2].set_vector(index, rows.shift_down(1));
                        }
                    }
                }
                evaluate(isa, circuit, wires);
                for (square, next) in squares.iter_mut().zip(&wires[circuit.wires()..]) {
                    square.0.copy_from_slice(&next.0[..ROWS]);
                }
            }
        },
    );
}

#[inline(always)]
fn with_wires(isa: impl Isa, circuit: &Circuit, work: impl FnOnce(&mut [Square])) {
    WIRES.with_borrow_mut(|wires| {
        wires.resize(wires.len().max(circuit.wires() + circuit.outputs.len()), Square::EMPTY);
        isa.run(
            #[inline(always)]
            || work(wires),
        );
    });
}

#[inline(never)]
fn evaluate(isa: impl Isa, circuit: &Circuit, wires: &mut [Square]) {
    isa.run(
        #[inline(always)]
        || {
            for (wire, gate) in (circuit.first_gate()..).zip(&circuit.gates) {
                let ((earlier, later), [a, b, c]) = (wires.split_at_mut(wire), gate.inputs);
                gate.evaluate(
                    [&earlier[usize::from(a)].0, &earlier[usize::from(b)].0, &earlier[usize::from(c)].0],
                    &mut later[0].0,
                );
            }
            let (wires, outputs) = wires.split_at_mut(circuit.wires());
            for (output, words) in circuit.outputs.iter().zip(outputs) {
                let inversion = u64::from(output.is_inverted).wrapping_neg();
                for (word, wire) in words.0.iter_mut().zip(&wires[usize::from(output.wire)].0) {
                    *word = wire ^ inversion;
                }
            }
        },
    );
}
