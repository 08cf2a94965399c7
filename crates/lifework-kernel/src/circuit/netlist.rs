//! A rule's circuit for a back end outside this crate.

use super::{GateSet, States, Synthesis, Table};

/// A circuit. Signal 0 is zero, then each plane has its nine cells in reading order, and each gate has one.
pub struct Netlist {
    /// A gate's table and its inputs a, b and c, of which any that are unused are 0. It gives bit `a + 2b +
    /// 4c`.
    pub gates: Vec<(u8, [u16; 3])>,
    /// For each plane, the signal of the next state, and whether it has to be inverted.
    pub outputs: Vec<(u16, bool)>,
}

impl Netlist {
    /// A rule's circuit for a processor with gates of two inputs, or with any of three.
    pub fn new(rule: Table, states: States, has_ternary: bool) -> Self {
        /// The search takes some tens of milliseconds.
        const STEPS: usize = 1 << 14;
        let set = if has_ternary { GateSet::Ternary } else { GateSet::Plain };
        let circuit =
            states.around(Synthesis::quick(rule, set).improved(STEPS).stencil(), set, STEPS / 32).circuit;
        Self {
            gates: circuit.gates.iter().map(|gate| (gate.table, gate.inputs)).collect(),
            outputs: circuit.outputs.iter().map(|output| (output.wire, output.is_inverted)).collect(),
        }
    }
}
