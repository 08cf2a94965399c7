//! Getting NVIDIA's compiler to make one instruction of each gate.
//!
//! Its LOP3 computes any function of three words, but WGSL cannot ask for that. The compiler gathers operators into
//! LOP3s greedily, and where it reaches from one gate into another it leaves pieces of both, which makes half as many
//! again. So each gate gets the formula that gives it the fewest chances to, and any input that it could still reach
//! into is *fenced*: multiplied by a one that the compiler cannot see. Multiplying takes a unit that is otherwise idle.

use super::formula::{Formula, Operator};
use super::stage::{Node, Stage, Wire};

/// A formula for each gate of a stage, and which of the gates are fenced.
pub(super) struct Fences {
    pub formulas: Vec<Option<&'static Formula>>,
    pub is_fenced: Vec<bool>,
}

impl Fences {
    pub fn new(stage: &Stage) -> Self {
        let (wires, needed) = (stage.nodes.len(), stage.needed());
        let mut readers = vec![0; wires];
        let read = needed.iter().flat_map(|(_, node)| node.sources());
        read.chain(stage.outputs.iter().map(|&(wire, _)| wire)).for_each(|wire| readers[wire] += 1);
        let mut fences = Self { formulas: vec![None; wires], is_fenced: vec![false; wires] };
        for (wire, node) in needed {
            let Node::Gate(table, inputs) = node else { continue };
            let reader = Reader { stage, fences: &fences, readers: &readers, inputs };
            let choices = Formula::shortest(table).iter().map(|formula| (formula, reader.reached(formula)));
            let (formula, reached) =
                choices.min_by_key(|(_, reached)| reached.len()).expect("it has a formula");
            reached.into_iter().for_each(|input| fences.is_fenced[input] = true);
            // A gate of two inputs has room for a third, so any reader would reach into it.
            (fences.formulas[wire], fences.is_fenced[wire]) = (Some(formula), inputs.contains(&0));
        }
        fences
    }
}

/// A gate whose formula is being chosen, when all that it reads have theirs.
struct Reader<'a> {
    stage: &'a Stage,
    fences: &'a Fences,
    /// How many nodes and outputs read each wire.
    readers: &'a [usize],
    inputs: [Wire; 3],
}

impl Reader<'_> {
    /// The inputs that the compiler would reach into from a formula.
    fn reached(&self, formula: &Formula) -> Vec<Wire> {
        let Formula::Operation(operator, operands) = formula else { return Vec::new() };
        let mut reached = Vec::from_iter(operands.iter().flat_map(|operand| self.reached(operand)));
        for side in 0..2 {
            let (Some((wire, last)), other) = (self.open(&operands[side]), &operands[1 - side]) else {
                continue;
            };
            let fits_with =
                |others: Vec<Wire>| distinct([self.stage.nodes[wire].sources(), others].concat()).len() <= 3;
            let fits = fits_with(self.leaves(other))
                || self.open(other).is_some_and(|(other, _)| fits_with(self.stage.nodes[other].sources()));
            if fits || (self.readers[wire] == 1 && is_chain(last, *operator, side)) {
                reached.push(wire);
            }
        }
        distinct(reached)
    }

    /// The wire and the last operator of an operand, if it is a gate without a fence.
    fn open(&self, operand: &Formula) -> Option<(Wire, Operator)> {
        let &Formula::Input(input) = operand else { return None };
        let wire = self.inputs[input];
        match self.fences.formulas[wire] {
            Some(&Formula::Operation(last, _)) if !self.fences.is_fenced[wire] => Some((wire, last)),
            _ => None,
        }
    }

    fn leaves(&self, formula: &Formula) -> Vec<Wire> {
        match formula {
            &Formula::Input(input) => vec![self.inputs[input]],
            Formula::Operation(_, operands) => {
                operands.iter().flat_map(|operand| self.leaves(operand)).collect()
            }
        }
    }
}

/// Whether the compiler may regroup two operators, where the `inner` gives the operand on one `side` of the `outer`.
fn is_chain(inner: Operator, outer: Operator, side: usize) -> bool {
    use Operator::{And, AndNot, Or, Xor};
    matches!(
        (inner, outer, side),
        (Xor, Xor, _) | (Or, Or, _) | (Or, AndNot, 1) | (And | AndNot, And, _) | (And | AndNot, AndNot, 0)
    )
}

fn distinct(mut wires: Vec<Wire>) -> Vec<Wire> {
    wires.sort_unstable();
    wires.dedup();
    wires
}
