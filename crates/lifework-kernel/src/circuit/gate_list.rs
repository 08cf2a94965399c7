//! A circuit as plain data: a list of gates.

use super::gate::{A, B, C, Gate, Wire, ZERO, apply};
use super::truth::Truth;

/// A wire, or its complement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Literal {
    pub wire: Wire,
    pub is_inverted: bool,
}

impl Literal {
    pub const ZERO: Self = Self::of(ZERO);

    pub const fn of(wire: Wire) -> Self {
        Self { wire, is_inverted: false }
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        Self { is_inverted: self.is_inverted != inverts, ..self }
    }
}

/// Wire 0 is zero, the inputs come next, and then each gate's output, after all that it reads.
///
/// Every gate gives zero for zeros, since x86 has no other gates of two inputs. That loses nothing: a
/// complement is taken up by the gates that read it, so only an output ever has to be inverted.
#[derive(Debug, Clone)]
pub(crate) struct Circuit {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Literal>,
}

/// A circuit from a cell's neighbourhood to its next state.
#[derive(Debug, Clone)]
pub(crate) struct Stencil {
    /// A state has a bit in each *plane*. For each, there are nine inputs in reading order and an output.
    pub circuit: Circuit,
    /// Whether the inputs may as well be turned or mirrored.
    pub is_isotropic: bool,
}

impl Stencil {
    #[inline]
    pub fn planes(&self) -> usize {
        self.circuit.outputs.len()
    }
}

impl Circuit {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::new(), outputs: Vec::new() }
    }

    pub fn input(index: usize) -> Literal {
        Literal::of(1 + index as Wire)
    }

    /// The wire of the first gate.
    pub fn first_gate(&self) -> usize {
        1 + self.inputs
    }

    pub fn wires(&self) -> usize {
        self.first_gate() + self.gates.len()
    }

    /// The gate that drives a wire, unless that is an input.
    pub fn driver(&self, wire: Wire) -> Option<&Gate> {
        self.gates.get(usize::from(wire).wrapping_sub(self.first_gate()))
    }

    /// Adds a gate, unless it would only pass on one of its inputs.
    pub fn gate(&mut self, table: u8, inputs: [Literal; 3]) -> Literal {
        let rows = |input: usize, rows: u8| u64::from(if inputs[input].is_inverted { !rows } else { rows });
        let table = apply(table, rows(0, A), rows(1, B), rows(2, C)) as u8;
        let is_inverted = table & 1 == 1;
        let gate = Gate::new(if is_inverted { !table } else { table }, inputs.map(|input| input.wire));
        if gate.arity() < 2 {
            return Literal { wire: gate.inputs[0], is_inverted };
        }
        self.gates.push(gate);
        Literal { wire: self.wires() as Wire - 1, is_inverted }
    }

    /// Adds a gate of two inputs.
    pub fn plain(&mut self, table: u8, a: Literal, b: Literal) -> Literal {
        self.gate(table, [a, b, Literal::ZERO])
    }

    /// Adds a copy of the gates that `part`'s outputs need, and returns those outputs.
    ///
    /// The gates come depth first, which keeps few values waiting. Those of `part` may be in any order.
    pub fn include(&mut self, part: &Self, inputs: &[Literal]) -> Vec<Literal> {
        fn copy(whole: &mut Circuit, part: &Circuit, copies: &mut [Option<Literal>], wire: Wire) -> Literal {
            copies[usize::from(wire)].unwrap_or_else(|| {
                let gate = part.gates[usize::from(wire) - part.first_gate()];
                let inputs = gate.inputs.map(|input| copy(whole, part, copies, input));
                *copies[usize::from(wire)].insert(whole.gate(gate.table, inputs))
            })
        }
        let mut copies = vec![None; part.wires()];
        copies[0] = Some(Literal::ZERO);
        copies[1..].iter_mut().zip(inputs).for_each(|(copy, &input)| *copy = Some(input));
        let outputs = part.outputs.iter();
        outputs
            .map(|output| copy(self, part, &mut copies, output.wire).inverted_if(output.is_inverted))
            .collect()
    }

    /// The circuit without the gates that no output needs.
    pub fn pruned(&self) -> Self {
        let mut pruned = Self::new(self.inputs);
        pruned.outputs = pruned.include(self, &Vec::from_iter((0..self.inputs).map(Self::input)));
        pruned
    }

    /// The truth table of every wire.
    pub fn simulate<const WORDS: usize>(&self, inputs: &[Truth<WORDS>]) -> Vec<Truth<WORDS>> {
        let mut truths = Vec::with_capacity(self.wires() + 1);
        truths.push(Truth::NEVER);
        truths.extend_from_slice(inputs);
        self.gates.iter().for_each(|&gate| truths.push(output_of(gate, &truths)));
        truths
    }

    /// The truth table of each output.
    pub fn evaluate<const WORDS: usize>(&self, inputs: &[Truth<WORDS>]) -> Vec<Truth<WORDS>> {
        let truths = self.simulate(inputs);
        let outputs = self.outputs.iter();
        outputs.map(|output| truths[usize::from(output.wire)].inverted_if(output.is_inverted)).collect()
    }
}

/// A gate's truth table, given those of the wires.
#[inline(always)]
pub(super) fn output_of<const WORDS: usize>(gate: Gate, truths: &[Truth<WORDS>]) -> Truth<WORDS> {
    let (mut output, [a, b, c]) = (Truth::NEVER, gate.inputs);
    gate.evaluate(
        [&truths[usize::from(a)].0, &truths[usize::from(b)].0, &truths[usize::from(c)].0],
        &mut output.0,
    );
    output
}
