//! The gates that neighbouring cells have in common, which add up the live cells around them.
//!
//! A neighbourhood is three *lines* of three cells. The sum of a line serves the three neighbourhoods that
//! hold it, and that of two lines serves two. The back ends find this out by themselves, as equal gates.

use super::gate::{A, B, C, GateSet};
use super::gate_list::{Circuit, Literal};

/// The first outputs of [`shared_sums`] are all that a B/S rule needs: the cell, the two bits of the first
/// line's sum, and the three of the other two lines'.
pub(super) const COUNTING_SIGNALS: usize = 6;

/// From nine cells in reading order to the counting signals, the eight neighbours, and the other lines' sums.
pub(super) fn shared_sums(set: GateSet) -> Circuit {
    let mut circuit = Circuit::new(9);
    let cells: [Literal; 9] = std::array::from_fn(Circuit::input);
    let [outer, own, other] =
        [0, 3, 6].map(|line| add_three(&mut circuit, set, [cells[line], cells[line + 1], cells[line + 2]]));
    let (ones, carry) = (circuit.plain(A ^ B, own[0], other[0]), circuit.plain(A & B, own[0], other[0]));
    let [twos, fours] = add_three(&mut circuit, set, [carry, own[1], other[1]]);
    circuit.outputs =
        [&[cells[4]][..], &outer, &[ones, twos, fours], &cells[..4], &cells[5..], &own, &other].concat();
    circuit
}

/// The four bits of the total of all nine cells, from the counting signals.
pub(super) fn add_total(circuit: &mut Circuit, set: GateSet) -> [Literal; 4] {
    let [_, outer_ones, outer_twos, ones, twos, fours] = std::array::from_fn(Circuit::input);
    let (ones, carry) = (circuit.plain(A ^ B, outer_ones, ones), circuit.plain(A & B, outer_ones, ones));
    let [twos, carry] = add_three(circuit, set, [carry, outer_twos, twos]);
    [ones, twos, circuit.plain(A ^ B, fours, carry), circuit.plain(A & B, fours, carry)]
}

/// A full adder. It treats `b` and `c` alike, so that its mirror image has the same gates on those.
fn add_three(circuit: &mut Circuit, set: GateSet, [a, b, c]: [Literal; 3]) -> [Literal; 2] {
    if set == GateSet::Ternary {
        return [A ^ B ^ C, A & B | C & (A | B)].map(|table| circuit.gate(table, [a, b, c]));
    }
    let (odd, both) = (circuit.plain(A ^ B, b, c), circuit.plain(A & B, b, c));
    let twos = match set {
        GateSet::Select => circuit.gate(A & B | !A & C, [odd, a, both]),
        _ => {
            let carried = circuit.plain(A & B, a, odd);
            circuit.plain(A | B, carried, both)
        }
    };
    [circuit.plain(A ^ B, a, odd), twos]
}
