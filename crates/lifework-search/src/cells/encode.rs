//! Turning a layout into a problem.

use rustc_hash::FxHashSet;

use super::breaking;
use super::builder::Builder;
use super::nodes::Nodes;
use super::problem::{Literal, Problem, Transition};
use super::scan::Scan;
use crate::space::{Law, Layout, Mark, NEIGHBOURHOOD, Point, Recurrence, minus, plus};

/// The problem whose solutions are the layout's patterns that have at least one cell, and at `most` so many.
///
/// Of solutions that differ only in place, phase or orientation, some are left out, but never all.
pub(crate) fn encode(layout: &Layout, law: &Law, scan: Scan, most: Option<usize>) -> Problem {
    let mut builder = Builder::new();
    let Some(nodes) = Nodes::new(layout, law.states, scan, &mut builder) else {
        builder.clause(&[]);
        return builder.finish();
    };
    let mut encoder = Encoder::new(&nodes, law, builder);
    encoder.follow_the_rule();
    let places = Vec::from_iter(layout.frame.points().map(|point| (point, encoder.taken(point))));
    let mut builder = encoder.builder;
    let states = |point| (1..law.states).map(move |state| (point, state));
    let first = layout.frame.points().flat_map(states);
    let cells = first.clone().map(|(point, state)| ((point, state as u8), nodes.literal(point, 0, state)));
    builder.problem.cells = cells.filter(|&(_, literal)| literal != Literal::FALSE).collect();
    let mut is_known_to_live =
        nodes.all().any(|(at, time, state)| nodes.literal(at, time, state) == Literal::TRUE);
    for Recurrence { period, shift } in layout.recurrence.into_iter().flat_map(Recurrence::shorter) {
        let pair = |(at, state)| [nodes.literal(at, 0, state), nodes.literal(plus(at, shift), period, state)];
        let later = layout.frame.points().map(|point| minus(point, shift)).flat_map(states);
        builder.problem.witnesses = builder.some_differ(first.clone().chain(later).map(pair));
        is_known_to_live = true;
    }
    is_known_to_live |=
        layout.floats && breaking::leave_out_copies(&nodes, law, scan, most.is_none(), &mut builder);
    if !is_known_to_live {
        builder.some_differ(places.iter().map(|&(_, taken)| [taken, Literal::FALSE]));
    }
    builder.problem.places = places.into_iter().filter(|&(_, taken)| taken != Literal::FALSE).collect();
    builder.problem.most = most.filter(|&most| most < builder.problem.places.len());
    builder.finish()
}

struct Encoder<'a> {
    nodes: &'a Nodes<'a>,
    builder: Builder,
    is_heeded: [bool; 9],
    /// Where each of the rule's turns takes the bits of a neighbourhood.
    turns: Vec<[Option<usize>; 9]>,
    /// The transitions so far, each in its least orientation, since a symmetric layout has most of them twice.
    known: FxHashSet<Transition>,
}

impl<'a> Encoder<'a> {
    fn new(nodes: &'a Nodes, law: &Law, builder: Builder) -> Self {
        let turns = law.turns.iter().map(|&turn| Law::moved_bits(turn)).collect();
        let is_heeded = std::array::from_fn(|bit| law.heeds(bit));
        Self { nodes, builder, is_heeded, turns, known: FxHashSet::default() }
    }

    fn follow_the_rule(&mut self) {
        let nodes = self.nodes;
        let Layout { frame, recurrence, generations, .. } = nodes.layout;
        let shift = recurrence.map_or([0, 0], |recurrence| recurrence.shift);
        let around = frame.grown(1);
        let moved =
            frame.points().map(|point| plus(point, shift)).filter(|&point| around.index(point).is_none());
        for point in around.points().chain(moved) {
            (0..nodes.generations())
                .filter(|time| nodes.has(time + 1))
                .for_each(|time| self.step(point, time));
        }
        if generations.iter().flatten().any(|&mark| mark == Mark::Still) {
            around
                .points()
                .for_each(|at| self.transition(at, Nodes::STILL, nodes.literal(at, Nodes::STILL, 1)));
        }
    }

    fn step(&mut self, point: Point, time: i32) {
        let [alive, next] = [time, time + 1].map(|time| self.nodes.literal(point, time, 1));
        if self.nodes.states > 2 {
            self.builder.conjoin(self.nodes.literal(point, time + 1, 2), alive, !next);
        }
        let dying = self.dying(point, time);
        if dying == Literal::FALSE {
            return self.transition(point, time, next);
        }
        let inputs = NEIGHBOURHOOD.map(|step| self.nodes.literal(plus(point, step), time, 1));
        let would_live = self.builder.variable_after(&inputs);
        self.builder.conjoin(next, would_live, !dying);
        self.transition(point, time, would_live);
    }

    /// Whether a cell is in a state past 1. It is also kept from being in two states at once.
    fn dying(&mut self, point: Point, time: i32) -> Literal {
        let mut dying = Literal::FALSE;
        for state in (1..self.nodes.states).rev() {
            let own = self.nodes.literal(point, time, state);
            self.builder.clause(&[!dying, !own]);
            if state > 1 {
                dying = self.builder.or(dying, own);
            }
        }
        dying
    }

    /// Whether a place of generation 0 is in any state but 0.
    fn taken(&mut self, point: Point) -> Literal {
        let dying = self.dying(point, 0);
        self.builder.or(dying, self.nodes.literal(point, 0, 1))
    }

    fn transition(&mut self, point: Point, time: i32, next: Literal) {
        let mut transition = [next; 10];
        for (bit, step) in NEIGHBOURHOOD.into_iter().enumerate() {
            let own = self.nodes.literal(plus(point, step), time, 1);
            transition[bit] = if self.is_heeded[bit] { own } else { Literal::FALSE };
        }
        let turned = |bits: &[Option<usize>; 9]| -> Transition {
            std::array::from_fn(|bit| {
                bits.get(bit).map_or(next, |to| to.map_or(Literal::FALSE, |to| transition[to]))
            })
        };
        let least = self.turns.iter().map(turned).min().unwrap_or(transition);
        if transition != [Literal::FALSE; 10] && self.known.insert(least) {
            self.builder.problem.transitions.push(transition);
        }
    }
}
