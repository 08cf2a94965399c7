//! One generation of a chunk, as its rows go by two at a time.
//!
//! The rule's circuit is laid over each word of both rows, and gates that come out equal are kept once. The lower
//! row gets the circuit upside down, so that the two share the sum of the lines between them. A gate that reads only
//! one row is computed when that row arrives, and *held* for the next pair.

use std::collections::HashMap;

use lifework_kernel::{Netlist, States, Table};

/// The words of a chunk.
pub(super) const WORDS: usize = 4;

/// The place of a node in its stage. A node comes after all that it reads, and zero is the first.
pub(super) type Wire = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Zero,
    /// A word of one of the two rows that arrive.
    Cells {
        row: usize,
        plane: usize,
        word: usize,
    },
    /// The cells to the west of the first word, given the last word.
    West(Wire),
    /// The cells to the east of the last word, given the first word.
    East(Wire),
    /// What a wire was for the pair of rows before.
    Held(Wire),
    /// A table and its inputs, in falling order.
    Gate(u8, [Wire; 3]),
}

impl Node {
    /// The wires that it reads, apart from zero.
    pub fn sources(self) -> Vec<Wire> {
        match self {
            Self::Zero | Self::Cells { .. } => Vec::new(),
            Self::West(source) | Self::East(source) | Self::Held(source) => vec![source],
            Self::Gate(_, inputs) => inputs.into_iter().filter(|&input| input != 0).collect(),
        }
    }
}

pub(crate) struct Stage {
    pub(super) nodes: Vec<Node>,
    wires: HashMap<Node, Wire>,
    /// For each of two rows, each plane and each word: a wire, and whether to invert it. They are the next generation
    /// of the last row of the pair before, and of the first of this pair.
    pub(super) outputs: Vec<(Wire, bool)>,
}

impl Stage {
    pub fn new(rule: Table, states: States, has_ternary: bool) -> Self {
        let flipped = Table::from_fn(|cells| rule.next(cells & 0o070 | cells >> 6 | (cells & 0o007) << 6));
        let upper = Netlist::new(rule, states, has_ternary);
        let lower = (flipped != rule).then(|| Netlist::new(flipped, states, has_ternary));
        let mut stage = Self { nodes: Vec::new(), wires: HashMap::new(), outputs: Vec::new() };
        stage.add(Node::Zero);
        for (netlist, lines) in [(&upper, [0, 1, 2]), (lower.as_ref().unwrap_or(&upper), [3, 2, 1])] {
            let words: [_; WORDS] = std::array::from_fn(|word| stage.lay(netlist, lines, word));
            stage
                .outputs
                .extend((0..states.planes()).flat_map(|plane| words.iter().map(move |word| word[plane])));
        }
        stage
    }

    /// Adds a circuit for one word, on three of four lines, of which the first two are held. Returns its outputs.
    fn lay(&mut self, netlist: &Netlist, lines: [usize; 3], word: usize) -> Vec<(Wire, bool)> {
        let mut signals = vec![0];
        for input in 0..9 * netlist.outputs.len() {
            let (plane, line, column) = (input / 9, lines[input / 3 % 3], word + input % 3);
            let mut wire = self.add(Node::Cells { row: line % 2, plane, word: (column + WORDS - 1) % WORDS });
            if column == 0 {
                wire = self.add(Node::West(wire));
            } else if column > WORDS {
                wire = self.add(Node::East(wire));
            }
            signals.push(if line < 2 { self.add(Node::Held(wire)) } else { wire });
        }
        for &(table, inputs) in &netlist.gates {
            signals.push(self.gate(table, inputs.map(|input| signals[usize::from(input)])));
        }
        netlist.outputs.iter().map(|&(signal, inverts)| (signals[usize::from(signal)], inverts)).collect()
    }

    fn add(&mut self, node: Node) -> Wire {
        *self.wires.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    /// Where all of a gate's inputs were moved in the same way, the gate goes first and only its output is moved.
    fn gate(&mut self, table: u8, inputs: [Wire; 3]) -> Wire {
        let sources = inputs.map(|input| match self.nodes[input] {
            Node::West(source) | Node::East(source) | Node::Held(source) => source,
            _ => 0,
        });
        for moved in [Node::West, Node::East, Node::Held] {
            if (0..3).all(|input| inputs[input] == 0 || self.nodes[inputs[input]] == moved(sources[input]))
                && self.only_row(sources).is_some()
            {
                let source = self.gate(table, sources);
                return self.add(moved(source));
            }
        }
        let mut sorted = inputs;
        sorted.sort_by(|a, b| b.cmp(a));
        self.add(Node::Gate(reordered(table, inputs, sorted), sorted))
    }

    /// The arriving row on which some wires depend, if they depend on nothing else.
    fn only_row(&self, wires: [Wire; 3]) -> Option<usize> {
        let rows = wires.into_iter().filter(|&wire| wire != 0).map(|wire| match self.nodes[wire] {
            Node::Cells { row, .. } => Some(row),
            Node::West(source) | Node::East(source) => self.only_row([source, 0, 0]),
            Node::Gate(_, inputs) => self.only_row(inputs),
            Node::Zero | Node::Held(_) => None,
        });
        rows.reduce(|a, b| a.filter(|_| a == b)).flatten()
    }

    /// The nodes on which the outputs depend, in order.
    pub(super) fn needed(&self) -> Vec<(Wire, Node)> {
        let mut is_needed = vec![false; self.nodes.len()];
        self.outputs.iter().for_each(|&(wire, _)| is_needed[wire] = true);
        for (wire, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[wire] {
                node.sources().into_iter().for_each(|source| is_needed[source] = true);
            }
        }
        self.nodes.iter().copied().enumerate().filter(|&(wire, _)| is_needed[wire]).collect()
    }

    pub fn planes(&self) -> usize {
        self.outputs.len() / (2 * WORDS)
    }

    /// How many values it holds from one pair of rows to the next.
    pub fn registers(&self) -> usize {
        self.needed().iter().filter(|(_, node)| matches!(node, Node::Held(_))).count()
    }

    /// How many gates a pair of rows takes.
    pub fn gates(&self) -> usize {
        self.needed().iter().filter(|(_, node)| matches!(node, Node::Gate(..))).count()
    }
}

/// The table that does the same when a gate's inputs come in another `order`.
fn reordered(table: u8, inputs: [Wire; 3], order: [Wire; 3]) -> u8 {
    let places = inputs.map(|input| order.iter().position(|&other| other == input && input != 0));
    let old_case = |case: u8| {
        places.iter().rev().fold(0, |old, place| old << 1 | place.map_or(0, |place| case >> place & 1))
    };
    (0..8).map(|case| (table >> old_case(case) & 1) << case).sum()
}
