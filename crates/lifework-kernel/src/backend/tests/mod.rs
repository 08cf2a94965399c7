//! Each way to run a circuit, against following its gates a bit at a time.

mod disassembly;
mod module;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod pages;
mod simulator;

use std::cell::Cell;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::processor::allocate::allocate;
use super::shapes::Shape;
use super::{Code, wasm};
use crate::circuit::tests::{outputs_for, rule};
use crate::circuit::{A, B, Circuit, GateSet, Marks, States, Stencil, Synthesis};
use crate::isa::{InstructionSet, Isa, Target, Vector, with_isa};
use crate::square::Square;

#[test]
fn every_kind_of_state_has_code_for_every_target() {
    let marked = [Marks::History, Marks::Trails, Marks::Super].map(|marks| States::Marked(marks, 0o757));
    let all = [3, 4, 25, 256].map(States::Generations).into_iter().chain(marked);
    for (seed, states) in (0..).zip(all) {
        for target in [Target::AVX512, Target::AVX2, Target::NEON] {
            let stencil =
                states.around(Synthesis::quick(rule(seed), target.gates).stencil(), target.gates, 4);
            let listing = allocate(&Shape::Square.build(&stencil, target), target).unwrap();
            let case = Case::new(&stencil, Shape::Square, target.words, 3 * seed);
            assert!(simulator::run(&listing, target, &case) == case.expected, "{target:?} {states:?}");
        }
        let gates = Target::WASM.gates;
        check_module(&states.around(Synthesis::quick(rule(seed), gates).stencil(), gates, 4), 3 * seed);
    }
}

const SHAPES: [Shape; 5] =
    [Shape::Rows, Shape::Lines, Shape::Square, Shape::HalfSquare, Shape::QuarterSquare];

fn shapes_of(stencil: &Stencil) -> impl Iterator<Item = Shape> {
    SHAPES.into_iter().chain((stencil.planes() == 1).then_some(Shape::Nine))
}

/// Random memory for a loop, and what the loop has to make of it.
struct Case {
    shape: Shape,
    turns: usize,
    /// The words that each pointer is to start at, and how many there are from there.
    pointers: Vec<usize>,
    length: usize,
    memory: Vec<u64>,
    expected: Vec<u64>,
}

impl Case {
    fn new(stencil: &Stencil, shape: Shape, words: usize, seed: u64) -> Self {
        let (mut random, planes) = (SplitMix64::seed_from_u64(seed), stencil.planes());
        let turns =
            1 + seed as usize % if matches!(shape, Shape::Rows | Shape::Lines) { 1 + 48 / words } else { 3 };
        let (strip, written) = ((2 * turns + 2) * planes * words, 2 * (seed as usize % 3));
        let (length, strips) = match shape {
            Shape::Square => (64 * planes, vec![0]),
            Shape::HalfSquare => (32 * planes, vec![0]),
            Shape::QuarterSquare => (16 * planes, vec![0]),
            Shape::Nine => (9 * words, vec![0]),
            Shape::Lines => (strip, vec![0, 1, 2, 3]),
            Shape::Rows => (strip, vec![0, 1, 2, 3, written, written + 1]),
        };
        let pointers = strips.iter().map(|strip| strip * length).collect();
        let memory = Vec::from_iter((0..6 * length).map(|_| random.next_u64()));
        let mut case = Self { shape, turns, pointers, length, expected: memory.clone(), memory };
        match shape {
            Shape::Rows | Shape::Lines => case.expect_strips(stencil, words),
            Shape::Nine => {
                let next = |word| next_words(stencil, |_, y, x| case.memory[(3 * y + x) * words + word])[0];
                case.expected.splice(..words, Vec::from_iter((0..words).map(next)));
                case.turns = 1;
            }
            _ => (0..turns).for_each(|_| case.expect_square(stencil, words)),
        }
        case
    }

    fn expect_square(&mut self, stencil: &Stencil, words: usize) {
        let (before, rows) = (self.expected.clone(), self.length / stencil.planes());
        let place =
            |plane: usize, y: usize| plane * rows + y % (rows / words) * words + y % rows / (rows / words);
        for y in 0..rows {
            let next = next_words(stencil, |plane, line, x| {
                let row = before[place(plane, y + rows + line - 1)];
                [row << 1, row, row >> 1][x]
            });
            (0..).zip(next).for_each(|(plane, word)| self.expected[place(plane, y)] = word);
        }
    }

    fn expect_strips(&mut self, stencil: &Stencil, words: usize) {
        let written = self.pointers.len() / 2 - 1;
        for n in 0..2 * self.turns * words * written {
            let (output, place, word) = (n % written, n / written / words, n / written % words);
            let index = |strip: usize, place: usize, plane: usize| {
                self.pointers[strip] + (place * stencil.planes() + plane) * words + word
            };
            let next = next_words(stencil, |plane, y, x| match self.shape {
                Shape::Rows => self.memory[index(output + y, place + x, plane)],
                _ => self.memory[index(x, place + y, plane)],
            });
            (0..).zip(next).for_each(|(plane, word)| {
                self.expected[index(written + 2 + output, place + 1, plane)] = word
            });
        }
    }

    fn run_squares<const ROWS: usize>(&self, isa: impl Isa, code: &Code) -> Vec<u64> {
        let mut squares = Vec::from_iter(self.memory.as_chunks().0.iter().copied().map(Square::<ROWS>));
        code.advance(isa, &mut squares[..self.length / ROWS], self.turns as u32);
        squares.iter().flat_map(|square| square.0).collect()
    }

    fn run<I: Isa>(&self, isa: I, code: &Code) -> Vec<u64> {
        match self.shape {
            Shape::Square => return self.run_squares::<64>(isa, code),
            Shape::HalfSquare => return self.run_squares::<32>(isa, code),
            Shape::QuarterSquare => return self.run_squares::<16>(isa, code),
            _ => {}
        }
        let words = I::Vector::WORDS;
        let vector = |vector: &[u64]| Cell::new(isa.vector_of_words(|word| vector[word]));
        let vectors = Vec::from_iter(self.memory.chunks(words).map(vector));
        let strips = self.pointers.iter().map(|start| &vectors[start / words..][..self.length / words]);
        match Vec::from_iter(strips)[..] {
            [a, b, c, d, upper, lower] => code.step_two_rows(isa, [a, b, c, d], [upper, lower]),
            [nine] => nine[0].set(code.next_of_nine(isa, &mut std::array::from_fn(|cell| nine[cell].get()))),
            ref strips => code.step_lines(isa, strips.try_into().unwrap()),
        }
        vectors.iter().flat_map(|vector| vector.get().words().to_vec()).collect()
    }
}

/// The next word in each plane, from `cells(plane, y, x)`.
fn next_words(stencil: &Stencil, cells: impl Fn(usize, usize, usize) -> u64) -> Vec<u64> {
    let inputs =
        Vec::from_iter((0..stencil.circuit.inputs).map(|input| cells(input / 9, input / 3 % 3, input % 3)));
    let lane = |lane: u32| outputs_for(&stencil.circuit, |input| inputs[input] >> lane & 1 == 1);
    let lanes = Vec::from_iter((0..64).map(lane));
    let word = |plane: usize| lanes.iter().rev().fold(0, |word, lane| word << 1 | u64::from(lane[plane]));
    (0..stencil.planes()).map(word).collect()
}

/// A random circuit. Some have a second plane, of cells that have just died and so cannot be born.
fn stencil(seed: u64, set: GateSet) -> Stencil {
    let quick = Synthesis::quick(rule(seed), set);
    let plain = if seed.is_multiple_of(2) { quick } else { quick.improved(100) }.stencil();
    if !seed.is_multiple_of(5) {
        return plain;
    }
    let mut circuit = Circuit::new(18);
    let next = circuit.include(&plain.circuit, &Vec::from_iter((0..9).map(Circuit::input)))[0];
    circuit.outputs =
        vec![circuit.plain(A & !B, next, Circuit::input(13)), circuit.plain(A & !B, Circuit::input(4), next)];
    Stencil { circuit, ..plain }
}

fn native_sets() -> impl Iterator<Item = InstructionSet> {
    [InstructionSet::avx512(), InstructionSet::avx2(), InstructionSet::neon()].into_iter().flatten()
}

#[test]
fn generated_code_and_the_interpreter_follow_the_circuit() {
    let sets = native_sets().chain([InstructionSet::portable()]);
    for (set, seed) in sets.flat_map(|set| (0..42).map(move |seed| (set, seed))) {
        let stencil = stencil(seed, set.gates());
        let codes = [Some(set), None].map(|set| Code::new(stencil.clone(), set));
        for shape in shapes_of(&stencil) {
            assert_eq!(codes[0].routine(shape).is_some(), set.target().is_some(), "{set:?} {shape:?} {seed}");
            let case = Case::new(&stencil, shape, set.words(), seed);
            for code in &codes {
                let found = with_isa!(set, |isa| case.run(isa, code));
                assert!(found == case.expected, "{set:?} {shape:?} {seed}");
            }
        }
    }
}

#[test]
fn every_processors_instructions_follow_the_circuit() {
    let targets = [Target::AVX2, Target::AVX512, Target::NEON];
    for (target, seed) in targets.into_iter().flat_map(|target| (42..77).map(move |seed| (target, seed))) {
        let stencil = stencil(seed, target.gates);
        for shape in shapes_of(&stencil) {
            let listing = allocate(&shape.build(&stencil, target), target).unwrap();
            let case = Case::new(&stencil, shape, target.words, seed);
            assert!(simulator::run(&listing, target, &case) == case.expected, "{target:?} {shape:?} {seed}");
        }
    }
}

fn check_module(stencil: &Stencil, seed: u64) {
    for shape in shapes_of(stencil) {
        let module = wasm::encode(&shape.build(stencil, Target::WASM)).unwrap();
        let case = Case::new(stencil, shape, Target::WASM.words, seed);
        assert!(module::run(&module, &case) == case.expected, "{shape:?} {seed}");
    }
}

#[test]
fn webassembly_follows_the_circuit() {
    (77..119).for_each(|seed| check_module(&stencil(seed, Target::WASM.gates), seed));
}
