//! Making a circuit smaller, by resubstitution in a random walk.
//!
//! A step picks a gate, finds the cases in which any output would notice a change in it, and looks for
//! another way to get the same values there. Mostly that saves nothing at once. But it changes the gate
//! in the other cases, and which wires are read, until some gate is no longer needed.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::gate::{A, Gate, GateSet, Wire, ZERO};
use super::gate_list::{Circuit, output_of};
use super::goal::Goal;
use super::truth::Truth;

/// The replacements that a step thinks of.
const PROPOSALS: usize = 12;
/// One step in so many may add a gate, to get out of a local minimum, up to so many more than the best has.
const STEPS_A_GROWTH: usize = 8;
const MOST_EXTRA_GATES: usize = 2;

/// A circuit with the same outputs in the `care` cases, and no more gates. All inputs are zero in case 0.
pub(super) fn minimise<const WORDS: usize>(
    circuit: &Circuit,
    inputs: &[Truth<WORDS>],
    care: Truth<WORDS>,
    set: GateSet,
    steps: usize,
) -> Circuit {
    let mut best = circuit.pruned();
    let (truths, random) = (best.simulate(inputs), SplitMix64::seed_from_u64(steps as u64));
    let mut walk = Walk {
        circuit: best.clone(),
        truths,
        care,
        set,
        random,
        flipped: Vec::new(),
        usable: Vec::new(),
        readers: Vec::new(),
    };
    for _ in 0..steps {
        if walk.circuit.gates.is_empty() {
            break;
        }
        let may_grow =
            walk.circuit.gates.len() < best.gates.len() + MOST_EXTRA_GATES && walk.below(STEPS_A_GROWTH) == 0;
        if walk.step(may_grow) {
            walk.circuit = walk.circuit.pruned();
            walk.truths = walk.circuit.simulate(inputs);
            if walk.circuit.gates.len() < best.gates.len() {
                best = walk.circuit.clone();
            }
        }
    }
    best.pruned()
}

struct Walk<const WORDS: usize> {
    circuit: Circuit,
    truths: Vec<Truth<WORDS>>,
    care: Truth<WORDS>,
    set: GateSet,
    random: SplitMix64,
    /// The truth tables if the present gate were inverted.
    flipped: Vec<Truth<WORDS>>,
    /// The wires that do not depend on the present gate.
    usable: Vec<Wire>,
    /// How many gates and outputs read each wire. Until they are counted, `goal_of` uses it as scratch space.
    readers: Vec<u16>,
}

impl<const WORDS: usize> Walk<WORDS> {
    fn below(&mut self, bound: usize) -> usize {
        (((self.random.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    /// Takes a step of the walk, and tells whether a gate changed, which leaves the gates out of order.
    fn step(&mut self, may_grow: bool) -> bool {
        let index = self.below(self.circuit.gates.len());
        let goal = self.goal_of(index);
        let same = goal.find(&self.truths, [&self.usable, &[]], |same| (!same.is_inverted).then_some(same));
        if let Some(same) = same {
            self.circuit.gates[index] = Gate::new(A, [same.wire, ZERO, ZERO]);
            return true;
        }
        let old = self.circuit.gates[index];
        let mut near = old.operands().to_vec();
        let drivers = old.operands().iter().filter_map(|&wire| self.circuit.driver(wire));
        drivers.for_each(|gate| near.extend(gate.operands()));
        self.count_readers();
        let mut best: Option<(isize, Gate, Gate)> = None;
        for _ in 0..PROPOSALS {
            let Some((gate, helper)) = self.propose(goal, &near).filter(|(gate, _)| *gate != old) else {
                continue;
            };
            let growth = self.growth(old, gate, helper);
            if growth <= best.map_or(may_grow.into(), |(least, ..)| least - 1) {
                best = Some((growth, gate, helper));
            }
        }
        let Some((_, gate, helper)) = best else { return false };
        self.circuit.gates[index] = gate;
        self.circuit.gates.push(helper);
        true
    }

    /// What a gate has to give for the outputs to stay as they are. Also lists the usable wires.
    fn goal_of(&mut self, index: usize) -> Goal<WORDS> {
        let Self { circuit, truths, flipped, usable, readers: depends, .. } = self;
        let wire = circuit.first_gate() + index;
        flipped.clone_from(truths);
        flipped[wire] = !truths[wire];
        depends.clear();
        depends.resize(circuit.wires(), 0);
        depends[wire] = 1;
        usable.clear();
        usable.extend(0..wire as Wire);
        for (later, &gate) in (wire + 1..).zip(&circuit.gates[index + 1..]) {
            depends[later] = gate.inputs.iter().fold(0, |any, &input| any | depends[usize::from(input)]);
            match depends[later] {
                0 => usable.push(later as Wire),
                _ => flipped[later] = output_of(gate, flipped),
            }
        }
        let outputs = circuit.outputs.iter().map(|output| usize::from(output.wire));
        let mut care =
            self.care & outputs.fold(Truth::NEVER, |care, wire| care | truths[wire] ^ flipped[wire]);
        // The gate has to stay zero for zeros.
        care.0[0] |= 1;
        Goal { value: truths[wire], care }
    }

    fn count_readers(&mut self) {
        self.readers.clear();
        self.readers.resize(self.circuit.wires() + 1, 0);
        let read = self.circuit.gates.iter().flat_map(|gate| gate.inputs);
        read.chain(self.circuit.outputs.iter().map(|output| output.wire))
            .for_each(|wire| self.readers[usize::from(wire)] += 1);
    }

    /// A gate that meets the goal, and a new one that it may read as the wire after the last.
    fn propose(&mut self, goal: Goal<WORDS>, near: &[Wire]) -> Option<(Gate, Gate)> {
        let is_wide = match self.set {
            GateSet::Plain => false,
            GateSet::Select => self.below(4) == 0,
            GateSet::Ternary => true,
        };
        let mut given = [self.pick(near), if is_wide { self.pick(near) } else { ZERO }];
        let mut helper = Gate { table: 0, inputs: [ZERO; 3] };
        if self.below(2) != 0 {
            let third = if self.set == GateSet::Ternary { self.pick(near) } else { ZERO };
            let spare = self.below(256) as u8;
            helper =
                Gate { table: self.set.table_with(0, 1, spare)?, inputs: [given[0], self.pick(near), third] };
            given[0] = self.truths.len() as Wire;
        }
        self.truths.push(output_of(helper, &self.truths));
        let (start, spare) = (self.below(self.usable.len()), self.below(256) as u8);
        let wires = [&self.usable[start..], &self.usable[..start]];
        let gate = goal.gate_with(given, &self.truths, wires, self.set, spare);
        self.truths.pop();
        Some((gate?, helper))
    }

    /// Mostly a wire that the gate reads, or that those do, since others seldom fit.
    fn pick(&mut self, near: &[Wire]) -> Wire {
        let is_far = self.below(8) == 0;
        let index = self.below(if is_far { self.usable.len() } else { near.len() });
        if is_far { self.usable[index] } else { near[index] }
    }

    /// How many gates the circuit would gain by a replacement.
    fn growth(&mut self, old: Gate, new: Gate, helper: Gate) -> isize {
        let growth = self.read(new, helper, 1) - self.read(old, helper, -1) - isize::from(new.arity() < 2);
        self.read(old, helper, 1);
        self.read(new, helper, -1);
        growth
    }

    /// Adds a reader to a gate's inputs, or takes one away, and counts the gates that enter or leave use.
    fn read(&mut self, gate: Gate, helper: Gate, change: i16) -> isize {
        let (mut count, inputs) = (0, self.circuit.inputs);
        for wire in gate.inputs.into_iter().filter(|&wire| usize::from(wire) > inputs) {
            let readers = &mut self.readers[usize::from(wire)];
            let before = std::mem::replace(readers, readers.wrapping_add_signed(change));
            if before == 0 || *readers == 0 {
                count += 1 + self.read(*self.circuit.driver(wire).unwrap_or(&helper), helper, change);
            }
        }
        count
    }
}
