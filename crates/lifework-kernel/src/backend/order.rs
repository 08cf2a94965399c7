//! Putting the operations of a straight stretch of code in order.

use super::graph::{Graph, Node, Value};
use super::operand::Operand;

#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Compute(Value),
    /// Puts a copy of a value where it has to be at the end.
    Deliver(Value, Operand),
}

/// A value and where it is, or has to be.
pub(super) type Placed = (Value, Operand);

pub(super) struct Block<'a> {
    pub graph: &'a Graph,
    pub steps: Vec<Step>,
    /// Where values are at the start. Those that are loaded are in memory, unless they were given.
    pub entry: Vec<Option<Operand>>,
}

impl<'a> Block<'a> {
    /// Computes the `wanted` values one after another and depth first, which keeps few values waiting.
    pub fn new(graph: &'a Graph, given: &[Placed], wanted: &[Placed]) -> Self {
        let at_start =
            |node: &Node| if let Node::Load(address) = *node { Some(Operand::Memory(address)) } else { None };
        let mut entry = Vec::from_iter(graph.nodes.iter().map(at_start));
        given.iter().for_each(|&(value, place)| entry[usize::from(value)] = Some(place));
        let mut order = Vec::new();
        let mut is_done = Vec::from_iter(entry.iter().map(Option::is_some));
        wanted.iter().for_each(|&(value, _)| visit(graph, value, &mut is_done, &mut order));
        // The number of steps after which a value is there, and after which no gate reads it.
        let (mut ready, mut spent) = (vec![0; entry.len()], vec![0; entry.len()]);
        for (steps, &value) in (1..).zip(&order) {
            ready[usize::from(value)] = steps;
            graph.node(value).operands().iter().for_each(|&operand| spent[usize::from(operand)] = steps);
        }
        let in_memory = entry.iter().zip(&spent).filter_map(|(place, &spent)| match place {
            Some(Operand::Memory(address)) => Some((*address, spent)),
            _ => None,
        });
        let in_memory = Vec::from_iter(in_memory);
        let deliveries = wanted.iter().map(|&(value, place)| {
            // A store waits for the last use of what it writes over, which would otherwise need a register.
            let time = match place {
                Operand::Memory(to) => {
                    let overwritten = in_memory.iter().filter(|(address, _)| address.may_be(to));
                    overwritten.map(|&(_, spent)| spent).fold(ready[usize::from(value)], usize::max)
                }
                Operand::Register(_) => usize::MAX,
            };
            (time, Step::Deliver(value, place))
        });
        let computations = (1..).zip(order).map(|(time, value)| (time, Step::Compute(value)));
        let mut steps = Vec::from_iter(computations.chain(deliveries));
        steps.sort_by_key(|&(time, _)| time);
        Self { graph, steps: steps.into_iter().map(|(_, step)| step).collect(), entry }
    }

    /// For each value, the steps that read it, from the last to the first.
    pub fn uses(&self) -> Vec<Vec<usize>> {
        let mut uses = vec![Vec::new(); self.entry.len()];
        for (time, step) in self.steps.iter().enumerate().rev() {
            let read = match step {
                Step::Compute(value) => self.graph.nodes[usize::from(*value)].operands(),
                Step::Deliver(value, _) => std::slice::from_ref(value),
            };
            read.iter().for_each(|&value| uses[usize::from(value)].push(time));
        }
        uses
    }

    /// The registers that it would take never to put a value aside.
    pub fn pressure(&self) -> usize {
        let (uses, mut changes) = (self.uses(), vec![0isize; self.steps.len() + 1]);
        for (time, step) in self.steps.iter().enumerate() {
            changes[time] += isize::from(matches!(step, Step::Compute(_)));
        }
        for (uses, entry) in uses.iter().zip(&self.entry) {
            let (Some(&last), Some(&first)) = (uses.first(), uses.last()) else { continue };
            changes[last] -= 1;
            match entry {
                Some(Operand::Register(_)) => changes[0] += 1,
                Some(Operand::Memory(_)) => changes[first] += 1,
                None => {}
            }
        }
        let counts = changes.iter().scan(0, |live, change| {
            *live += change;
            Some(*live)
        });
        counts.max().unwrap_or(0) as usize
    }
}

fn visit(graph: &Graph, value: Value, is_done: &mut [bool], order: &mut Vec<Value>) {
    if !std::mem::replace(&mut is_done[usize::from(value)], true) {
        graph.node(value).operands().iter().rev().for_each(|&operand| visit(graph, operand, is_done, order));
        order.push(value);
    }
}
