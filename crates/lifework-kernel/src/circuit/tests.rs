use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::minimise::minimise;
use super::truth::Truth;
use super::*;

const SETS: [GateSet; 3] = [GateSet::Plain, GateSet::Select, GateSet::Ternary];

fn isotropic_class(cells: usize) -> usize {
    let moved = |cells: usize, to: fn(usize, usize) -> usize| {
        (0..9).map(|at| (cells >> at & 1) << to(at % 3, at / 3)).sum()
    };
    let mirrors: [fn(usize, usize) -> usize; 2] = [|x, y| 3 * y + 2 - x, |x, y| 3 * x + y];
    let images = (0..8).scan(cells, |cells, turn| {
        *cells = moved(*cells, mirrors[turn % 2]);
        Some(*cells)
    });
    images.min().unwrap()
}

/// A rule of each kind by turns: B/S, that with exceptions, isotropic, hexagonal, von Neumann, any table, and
/// one of a single cell.
pub(crate) fn rule(seed: u64) -> Table {
    let mut random = SplitMix64::seed_from_u64(seed);
    let table = Table(std::array::from_fn(|_| random.next_u64()));
    let [birth, survival, a, b, c, d] = std::array::from_fn(|_| random.next_u32() as u16 % 512);
    let counting = Table::from_counts(Counts { birth, survival });
    let exceptions = [a, b, c, d].map(|cells| isotropic_class(cells.into()));
    match seed % 7 {
        0 => counting,
        1 => Table::from_fn(|cells| counting.next(cells) != exceptions.contains(&isotropic_class(cells))),
        2 => Table::from_fn(|cells| table.next(isotropic_class(cells))),
        3 => Table::from_fn(|cells| table.next(cells & 0o673)),
        4 => Table::from_fn(|cells| table.next(cells & 0o272)),
        5 => table,
        _ => Table::from_fn(|cells| table.next(cells & 1 << (a % 9))),
    }
}

/// Follows the gates a bit at a time.
pub(crate) fn outputs_for(circuit: &Circuit, input: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut wires = Vec::from_iter([false].into_iter().chain((0..circuit.inputs).map(input)));
    for gate in &circuit.gates {
        let [a, b, c] = gate.inputs.map(|wire| u8::from(wires[usize::from(wire)]));
        wires.push(gate.table >> (a + 2 * b + 4 * c) & 1 == 1);
    }
    circuit.outputs.iter().map(|output| wires[usize::from(output.wire)] != output.is_inverted).collect()
}

#[test]
fn every_stage_of_a_synthesis_is_the_rule_and_none_is_larger() {
    for (rule, set) in (0..21).flat_map(|seed| SETS.map(|set| (rule(seed), set))) {
        let quick = Synthesis::quick(rule, set);
        let better = quick.improved(50);
        let best = better.improved(300);
        assert!([&best, &better, &quick].is_sorted_by_key(|stage| stage.tail.gates.len()));
        for Stencil { circuit, is_isotropic } in [quick, better, best].iter().map(Synthesis::stencil) {
            let found =
                Table::from_fn(|cells| outputs_for(&circuit, |input| cells >> (8 - input) & 1 == 1)[0]);
            assert_eq!(found, rule);
            assert_eq!(is_isotropic, rule == Table::from_fn(|cells| rule.next(isotropic_class(cells))));
        }
    }
}

#[test]
fn a_rule_that_counts_has_a_short_tail() {
    for rule in (0..20).map(|seed| rule(7 * seed)) {
        for (set, most) in [(GateSet::Plain, 18), (GateSet::Ternary, 9)] {
            assert!(Synthesis::quick(rule, set).improved(1000).tail.gates.len() <= most, "{rule:x?}");
        }
    }
}

#[test]
fn minimising_keeps_every_output() {
    // A full adder, with nothing shared.
    let (mut adder, [a, b, c]) = (Circuit::new(3), [0, 1, 2].map(Circuit::input));
    let [ab, ac, bc, odd] = [(A & B, a, b), (A & B, a, c), (A & B, b, c), (A ^ B, a, b)]
        .map(|(table, x, y)| adder.plain(table, x, y));
    let some = adder.plain(A | B, ab, ac);
    adder.outputs = vec![adder.plain(A ^ B, odd, c), adder.plain(A | B, some, bc)];
    let inputs = [0, 1, 2].map(Truth::<1>::variable);
    for (set, fewest) in SETS.into_iter().zip([5, 3, 2]) {
        let smaller = minimise(&adder, &inputs, Truth::ALWAYS, set, 1000);
        assert_eq!((smaller.evaluate(&inputs), smaller.gates.len()), (adder.evaluate(&inputs), fewest));
    }
}
