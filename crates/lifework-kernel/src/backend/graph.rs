//! What a loop computes, as a graph of operations on vectors. Equal operations are one node.

use rustc_hash::FxHashMap;

use super::operand::{Address, Unary};
use crate::circuit::{A, B, Circuit, Gate, GateSet, Wire, ZERO};

/// The number of a node, which comes after those that it reads.
pub(super) type Value = Wire;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Zeros,
    Ones,
    Load(Address),
    Gate(Gate),
    Unary(Unary, Value),
}

impl Node {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Gate(gate) => gate.operands(),
            Self::Unary(_, value) => std::slice::from_ref(value),
            _ => &[],
        }
    }
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    known: FxHashMap<Node, Value>,
    set: GateSet,
    /// Whether gates move before shifts, as they do before rotations. Then three cells share a decoding.
    pub delays_shifts: bool,
}

impl Graph {
    pub fn new(set: GateSet) -> Self {
        Self { nodes: vec![Node::Zeros], known: FxHashMap::default(), set, delays_shifts: false }
    }

    pub fn node(&self, value: Value) -> Node {
        self.nodes[usize::from(value)]
    }

    pub fn find(&self, node: Node) -> Option<Value> {
        self.known.get(&node).copied()
    }

    pub fn add(&mut self, node: Node) -> Value {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            (self.nodes.len() - 1).try_into().expect("no circuit is so large")
        })
    }

    /// The outputs of a circuit.
    pub fn circuit(&mut self, circuit: &Circuit, inputs: impl Iterator<Item = Value>) -> Vec<Value> {
        let mut values = Vec::from_iter([ZERO].into_iter().chain(inputs));
        for gate in &circuit.gates {
            values.push(self.gate(Gate::new(gate.table, gate.inputs.map(|wire| values[usize::from(wire)]))));
        }
        let outputs =
            circuit.outputs.iter().map(|output| (values[usize::from(output.wire)], output.is_inverted));
        outputs.map(|(value, is_inverted)| if is_inverted { self.not(value) } else { value }).collect()
    }

    /// A gate whose inputs are all rotated alike is put before the rotation, where an equal gate exists.
    fn gate(&mut self, gate: Gate) -> Value {
        let rotation_of = |value: Value| match self.node(value) {
            Node::Unary(rotation @ (Unary::FromAbove | Unary::FromBelow), plain) => (Some(rotation), plain),
            Node::Unary(shift, plain) if self.delays_shifts => (Some(shift), plain),
            _ => (None, value),
        };
        let rotated = gate.inputs.map(rotation_of);
        match rotated[0].0 {
            _ if gate.arity() < 2 => gate.inputs[0],
            Some(rotation) if rotated[..gate.arity()].iter().all(|input| input.0 == Some(rotation)) => {
                let plain = self.gate(Gate::new(gate.table, rotated.map(|input| input.1)));
                self.add(Node::Unary(rotation, plain))
            }
            _ => self.add(Node::Gate(gate)),
        }
    }

    fn not(&mut self, value: Value) -> Value {
        match self.node(value) {
            Node::Gate(gate) if self.set == GateSet::Ternary => {
                self.add(Node::Gate(Gate { table: !gate.table, ..gate }))
            }
            _ => {
                let ones = self.add(Node::Ones);
                self.gate(Gate::new(A ^ B, [value, ones, ZERO]))
            }
        }
    }
}
