//! A first circuit for any function, as a decision diagram that reuses whatever wires it can.

use super::gate::{A, B, C, GateSet, Wire, ZERO};
use super::gate_list::{Circuit, Literal, output_of};
use super::goal::Goal;
use super::truth::Truth;

/// A circuit that is being built, with the truth table of each wire.
pub(super) struct Draft<const WORDS: usize> {
    pub circuit: Circuit,
    truths: Vec<Truth<WORDS>>,
    /// The numbers of the wires.
    wires: Vec<Wire>,
    set: GateSet,
    /// The wires that a function may be split on. Between them they tell all cases apart.
    pub splitters: Vec<Wire>,
    /// Whether to look for a single gate before splitting, which takes most of the time.
    pub searches: bool,
}

impl<const WORDS: usize> Draft<WORDS> {
    pub fn new(inputs: &[Truth<WORDS>], set: GateSet) -> Self {
        let circuit = Circuit::new(inputs.len());
        let (truths, splitters) = (circuit.simulate(inputs), (1..=inputs.len() as Wire).collect());
        Self { circuit, truths, wires: Vec::new(), set, splitters, searches: false }
    }

    pub fn truth(&mut self, literal: Literal) -> Truth<WORDS> {
        self.catch_up();
        self.truths[usize::from(literal.wire)].inverted_if(literal.is_inverted)
    }

    fn catch_up(&mut self) {
        while let Some(&gate) = self.circuit.driver(self.truths.len() as Wire) {
            self.truths.push(output_of(gate, &self.truths));
        }
        self.wires.extend(self.wires.len() as Wire..self.truths.len() as Wire);
    }

    /// A signal that meets the goal, with whatever gates that takes.
    pub fn make(&mut self, goal: Goal<WORDS>) -> Literal {
        self.catch_up();
        let found = goal.find(&self.truths, [&self.wires, &[]], Some);
        found.or_else(|| self.single_gate(goal)).unwrap_or_else(|| {
            // Davio's expansion: make one half, and then correct it in the other.
            let side = self.splitter(goal);
            let others = !self.truth(side);
            let base = self.make(goal.within(others));
            self.correct(base, side, goal)
        })
    }

    /// A signal that meets the goal where `side` is one, and is `base` elsewhere.
    pub fn correct(&mut self, base: Literal, side: Literal, goal: Goal<WORDS>) -> Literal {
        let errors = Goal { value: goal.value ^ self.truth(base), care: goal.care & self.truth(side) };
        let errors = self.make(errors);
        if self.set == GateSet::Ternary {
            return self.circuit.gate(A ^ B & C, [base, side, errors]);
        }
        let errors = self.circuit.plain(A & B, side, errors);
        self.circuit.plain(A ^ B, base, errors)
    }

    fn single_gate(&mut self, goal: Goal<WORDS>) -> Option<Literal> {
        /// Among more cases than this, a gate that fits by luck is too rare to look for.
        const MOST_CASES: u32 = 20;
        if !self.searches || goal.care.count() > MOST_CASES {
            return None;
        }
        let varies = |&wire: &Wire| self.truths[usize::from(wire)].constant_on(goal.care).is_none();
        let useful = Vec::from_iter(self.wires.iter().copied().filter(varies));
        let pairs = useful.iter().map(|&a| [a, ZERO]);
        let few = &useful[..if self.set == GateSet::Ternary { useful.len().min(12) } else { 0 }];
        let triples = (0..few.len()).flat_map(|a| (0..a).map(move |b| [few[a], few[b]]));
        let (gate, inverts) = pairs.chain(triples).find_map(|given| {
            [false, true].into_iter().find_map(|inverts| {
                let goal = Goal { value: goal.value.inverted_if(inverts), ..goal };
                Some((goal.gate_with(given, &self.truths, [&useful, &[]], self.set, 0)?, inverts))
            })
        })?;
        Some(self.circuit.gate(gate.table, gate.inputs.map(Literal::of)).inverted_if(inverts))
    }

    /// The side to leave for second, of the split that leaves the goal least mixed by Gini's measure.
    fn splitter(&self, goal: Goal<WORDS>) -> Literal {
        let (all, all_ones) = (goal.care.count(), (goal.care & goal.value).count());
        let impurity = |cases: u32, ones: u32| (ones * (cases - ones)) as f32 / cases as f32;
        let splits = self.splitters.iter().filter_map(|&wire| {
            let side = goal.care & self.truths[usize::from(wire)];
            let (cases, ones) = (side.count(), (side & goal.value).count());
            let [inside, outside] = [impurity(cases, ones), impurity(all - cases, all_ones - ones)];
            let balance = cases.abs_diff(all - cases) as f32 / all as f32;
            (0 < cases && cases < all)
                .then_some((inside + outside + balance, Literal { wire, is_inverted: inside < outside }))
        });
        splits.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the splitters tell all cases apart").1
    }
}
