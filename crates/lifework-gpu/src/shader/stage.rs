//! One generation of one word, as rows go by.
//!
//! A gate that reads only one line of the neighbourhood, as the sum of three cells does, is a *term* of it.

use std::collections::BTreeSet;

use lifework_kernel::Netlist;

use super::gates::{expression, output};

#[derive(Clone, Copy)]
enum Signal {
    Zero,
    /// A term's number, and how many rows ago it was computed.
    Term(usize, usize),
    Tail(usize),
}

pub(crate) struct Stage {
    planes: usize,
    /// The terms' gates, numbered after each plane's left neighbours, cells and right neighbours.
    terms: Vec<(u8, [Signal; 3])>,
    tail: Vec<(u8, [Signal; 3])>,
    outputs: Vec<(Signal, bool)>,
    /// The terms that are held, by number and age.
    held: BTreeSet<(usize, usize)>,
}

impl Stage {
    pub fn new(netlist: &Netlist) -> Self {
        let planes = netlist.outputs.len();
        let inputs = (0..9 * planes).map(|input| Signal::Term(input / 9 * 3 + input % 3, 2 - input / 3 % 3));
        let mut signals = Vec::from_iter([Signal::Zero].into_iter().chain(inputs));
        let (mut terms, mut tail, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for &(table, inputs) in &netlist.gates {
            let inputs = inputs.map(|input| signals[usize::from(input)]);
            let age = if let Signal::Term(_, age) = inputs[0] { age } else { usize::MAX };
            let numbers = inputs.map(|input| match input {
                Signal::Zero => Some(None),
                Signal::Term(term, own) if own == age => Some(Some(term)),
                _ => None,
            });
            signals.push(if let [Some(a), Some(b), Some(c)] = numbers {
                let place = keys.iter().position(|key| *key == (table, [a, b, c])).unwrap_or_else(|| {
                    keys.push((table, [a, b, c]));
                    let signal =
                        |term: Option<usize>| term.map_or(Signal::Zero, |term| Signal::Term(term, 0));
                    terms.push((table, [a, b, c].map(signal)));
                    terms.len() - 1
                });
                Signal::Term(3 * planes + place, age)
            } else {
                tail.push((table, inputs));
                Signal::Tail(tail.len() - 1)
            });
        }
        let outputs = netlist.outputs.iter().map(|&(wire, inverts)| (signals[usize::from(wire)], inverts));
        let outputs = Vec::from_iter(outputs);
        let mut held = BTreeSet::new();
        let inputs = tail.iter().flat_map(|(_, inputs)| inputs);
        for signal in inputs.chain(outputs.iter().map(|(signal, _)| signal)) {
            if let &Signal::Term(term, age) = signal {
                held.extend((1..=age).map(|age| (term, age)));
            }
        }
        Self { planes, terms, tail, outputs, held }
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    /// How many values the stage holds from row to row.
    pub fn registers(&self) -> usize {
        self.held.len()
    }

    pub fn gates(&self) -> usize {
        self.terms.len() + self.tail.len()
    }

    /// The gates that read only one line, which a strip also needs for the rows above and below it.
    pub fn gates_of_a_line(&self) -> usize {
        self.terms.len()
    }

    /// The variables of a stage whose names start with `prefix`.
    pub fn declarations(&self, prefix: &str) -> String {
        self.held.iter().map(|(term, age)| format!("var {prefix}t{term}_{age} = 0u;\n")).collect()
    }

    /// Takes in a row, given as three expressions for each plane. Returns the statements, and the names that
    /// they give to the next generation of the row before.
    pub fn statements(&self, prefix: &str, row: impl Iterator<Item = String>) -> (String, Vec<String>) {
        let name = |signal: Signal| match signal {
            Signal::Zero => "0u".into(),
            Signal::Term(term, age) => format!("{prefix}t{term}_{age}"),
            Signal::Tail(gate) => format!("{prefix}g{gate}"),
        };
        let gate = |&(table, inputs): &(u8, [Signal; 3])| expression(table, inputs.map(name));
        let terms = row.chain(self.terms.iter().map(gate)).zip((0..).map(|term| name(Signal::Term(term, 0))));
        let tail = self.tail.iter().map(gate).zip((0..).map(|gate| name(Signal::Tail(gate))));
        let names = Vec::from_iter((0..self.planes).map(|plane| format!("{prefix}next{plane}")));
        let outputs =
            self.outputs.iter().map(|&(signal, inverts)| output(name(signal), inverts)).zip(names.clone());
        let values = terms.chain(tail).chain(outputs).map(|(value, name)| format!("let {name} = {value};\n"));
        let ageing = self.held.iter().rev().map(|&(term, age)| {
            format!("{} = {};\n", name(Signal::Term(term, age)), name(Signal::Term(term, age - 1)))
        });
        (values.chain(ageing).collect(), names)
    }
}
