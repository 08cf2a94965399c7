//! From a rule to its circuit.
//!
//! The circuit is the [shared sums](super::adder) and then a *tail*, which is all that is minimised. A gate
//! in the tail is paid for by every cell, and one in the sums by only some.

use super::adder::{COUNTING_SIGNALS, add_total, shared_sums};
use super::decompose::Draft;
use super::gate::GateSet;
use super::gate_list::{Circuit, Literal, Stencil};
use super::goal::Goal;
use super::minimise::minimise;
use super::table::{Counts, Table};
use super::truth::Truth;

/// A rule on its way to a small circuit.
#[derive(Debug, Clone)]
pub(crate) struct Synthesis {
    rule: Table,
    set: GateSet,
    pub tail: Circuit,
    /// Whether the better first circuits have been tried.
    has_searched: bool,
}

impl Synthesis {
    /// A circuit that takes next to no time to find.
    pub fn quick(rule: Table, set: GateSet) -> Self {
        let tail = match rule.counts() {
            Some(counts) => counting_tail(counts, set, false),
            None => decision_diagram(&rule, set, false),
        };
        Self { rule, set, tail, has_searched: false }
    }

    /// A circuit that is no larger, from some steps of a search. Each takes a few microseconds at most.
    pub fn improved(&self, steps: usize) -> Self {
        let Self { rule, set, .. } = *self;
        let mut starts = vec![self.tail.clone()];
        let tail = if let Some(counts) = rule.counts() {
            starts.extend((!self.has_searched).then(|| counting_tail(counts, set, true)));
            minimise_counting(&smallest(starts), set, steps)
        } else {
            if !self.has_searched {
                starts.extend([decision_diagram(&rule, set, true), corrected_counts(&rule, set)]);
            }
            // The steps of a large circuit are slow, and find little.
            let start = smallest(starts);
            minimise(&start, &signals(set), Truth::ALWAYS, set, steps / (1 + start.gates.len() / 32))
        };
        Self { rule, set, tail, has_searched: true }
    }

    /// The whole circuit, which has been tried on all 512 neighbourhoods.
    pub fn stencil(&self) -> Stencil {
        let mut circuit = shared_sums(self.set);
        let signals = std::mem::take(&mut circuit.outputs);
        circuit.outputs = circuit.include(&self.tail, &signals[..self.tail.inputs]);
        let circuit = circuit.pruned();
        let is_right = circuit.evaluate(&cells()) == [Truth(self.rule.0)];
        let is_in_set = circuit.gates.iter().all(|&gate| self.set.has(gate));
        assert!(is_right && is_in_set, "wrong circuit for {self:x?}");
        Stencil { circuit, is_isotropic: self.rule.is_isotropic() }
    }
}

fn smallest(circuits: Vec<Circuit>) -> Circuit {
    circuits.into_iter().min_by_key(|circuit| circuit.gates.len()).expect("there is a circuit")
}

/// The nine cells in reading order, over all neighbourhoods.
fn cells() -> [Truth<8>; 9] {
    std::array::from_fn(|cell| Truth::variable(8 - cell))
}

/// A tail's inputs, over all neighbourhoods.
fn signals(set: GateSet) -> Vec<Truth<8>> {
    shared_sums(set).evaluate(&cells())
}

/// The counting signals have only 64 values, so a B/S rule's truth tables fit a word.
fn counting_signals() -> [Truth<1>; COUNTING_SIGNALS] {
    std::array::from_fn(Truth::variable)
}

/// Whether the cell is alive and how many neighbours are, if the counting signals can have this value.
fn state_and_neighbours(value: usize) -> Option<(bool, usize)> {
    let (cell, outer, inner) = (value & 1, value >> 1 & 3, value >> 3);
    (cell..=cell + 5).contains(&inner).then(|| (cell == 1, outer + inner - cell))
}

fn possible_counts() -> Truth<1> {
    Truth::from_fn(|value| state_and_neighbours(value).is_some())
}

fn counting_tail(counts: Counts, set: GateSet, searches: bool) -> Circuit {
    let next =
        |is_alive, neighbours| if is_alive { counts.survival } else { counts.birth } >> neighbours & 1 == 1;
    let mut tail = Circuit::new(COUNTING_SIGNALS);
    let total = add_total(&mut tail, set);
    let of_total = function_of_total(next, set, searches);
    tail.outputs = tail.include(&of_total, &[&[Circuit::input(0)][..], &total].concat());
    tail.pruned()
}

/// From the cell and the four bits of the total to a function of its state and its number of neighbours.
fn function_of_total(function: impl Fn(bool, usize) -> bool, set: GateSet, searches: bool) -> Circuit {
    let neighbours = |case: usize| (case >> 1).wrapping_sub(case & 1);
    let care = Truth::from_fn(|case| neighbours(case) <= 8);
    let value = Truth::from_fn(|case| neighbours(case) <= 8 && function(case & 1 == 1, neighbours(case)));
    let mut draft = Draft::new(&counting_signals()[..5], set);
    draft.searches = searches;
    let output = draft.make(Goal { value, care });
    finished(draft, output)
}

fn minimise_counting(tail: &Circuit, set: GateSet, steps: usize) -> Circuit {
    minimise(tail, &counting_signals(), possible_counts(), set, steps)
}

fn decision_diagram(rule: &Table, set: GateSet, searches: bool) -> Circuit {
    let mut draft = Draft::new(&signals(set), set);
    let neighbours = COUNTING_SIGNALS..COUNTING_SIGNALS + 8;
    draft.splitters = neighbours.chain([0]).map(|cell| Circuit::input(cell).wire).collect();
    draft.searches = searches;
    let output = draft.make(Goal { value: Truth(rule.0), care: Truth::ALWAYS });
    finished(draft, output)
}

/// The nearest B/S rule, and a correction for each count at which the rule differs from that.
fn corrected_counts(rule: &Table, set: GateSet) -> Circuit {
    let goal = Goal { value: Truth(rule.0), care: Truth::ALWAYS };
    let classes = [0, 1].map(|cell| {
        let class = |neighbours| {
            Truth::from_fn(|cells| cells >> 4 & 1 == cell && cells.count_ones() as usize == cell + neighbours)
        };
        std::array::from_fn::<_, 9, _>(class)
    });
    let [birth, survival] = classes.map(|classes| {
        let is_mostly_alive = |class: Truth<8>| 2 * (class & goal.value).count() > class.count();
        (0..9).map(|neighbours| u16::from(is_mostly_alive(classes[neighbours])) << neighbours).sum()
    });
    let nearest = minimise_counting(&counting_tail(Counts { birth, survival }, set, true), set, 100);
    let mut draft = Draft::new(&signals(set), set);
    draft.searches = true;
    let inputs: [Literal; COUNTING_SIGNALS] = std::array::from_fn(Circuit::input);
    let mut output = draft.circuit.include(&nearest, &inputs)[0];
    let total = [&inputs[..1], &add_total(&mut draft.circuit, set)].concat();
    for (index, class) in classes.into_iter().flatten().enumerate() {
        if goal.value.constant_on(class).is_none() {
            let is_in_class = |is_alive, neighbours| 9 * usize::from(is_alive) + neighbours == index;
            let side = draft.circuit.include(&function_of_total(is_in_class, set, true), &total)[0];
            output = draft.correct(output, side, goal);
        }
    }
    finished(draft, output)
}

fn finished<const WORDS: usize>(Draft { mut circuit, .. }: Draft<WORDS>, output: Literal) -> Circuit {
    circuit.outputs = vec![output];
    circuit.pruned()
}
