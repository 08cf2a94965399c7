//! A processor in plain integers, so that the loops for each are tested on every machine.

use super::super::operand::{Address, MOST_SCRATCH_VECTORS, Operand, POINTERS, SCRATCH, Unary};
use super::Case;
use crate::backend::processor::instruction::{Binary, Instruction, Listing};
use crate::circuit::Gate;
use crate::isa::Target;

/// The case's memory afterwards. Panics at an access out of bounds, or an instruction that the target lacks.
pub(super) fn run(listing: &Listing, target: Target, case: &Case) -> Vec<u64> {
    const JUNK: u64 = 0x0123_4567_89ab_cdef;
    let words = target.words;
    let (mut memory, mut registers) = (case.memory.clone(), vec![[JUNK; 8]; target.registers]);
    memory.resize(memory.len() + MOST_SCRATCH_VECTORS * words, JUNK);
    let turns = (0..case.turns).map(|turn| (&listing.body, turn));
    for (code, turn) in [(&listing.before, 0)].into_iter().chain(turns).chain([(&listing.after, case.turns)])
    {
        let start = |Address { pointer, offset }| {
            assert!(usize::from(pointer) < POINTERS);
            if pointer == SCRATCH {
                return case.memory.len() + usize::from(offset) * words;
            }
            let word = (usize::from(offset) + turn * usize::from(listing.stride)) * words;
            assert!(word < case.length);
            case.pointers[usize::from(pointer)] + word
        };
        for &instruction in code {
            let read = |operand, word: usize| match operand {
                Operand::Register(register) => registers[usize::from(register)][word % words],
                Operand::Memory(address) => {
                    assert!(target.reads_memory || matches!(instruction, Instruction::Copy(..)));
                    memory[start(address) + word % words]
                }
            };
            let held = |register, word| read(Operand::Register(register), word);
            let (to, result): (_, [u64; 8]) = match instruction {
                Instruction::Store(address, from) => {
                    memory[start(address)..][..words].copy_from_slice(&registers[usize::from(from)][..words]);
                    continue;
                }
                Instruction::Copy(to, from) => (to, std::array::from_fn(|word| read(from, word))),
                Instruction::Ones(to) => (to, [u64::MAX; 8]),
                Instruction::Unary(operation, to, from) => (
                    to,
                    std::array::from_fn(|word| match operation {
                        Unary::ShiftUp => held(from, word) << 1,
                        Unary::ShiftDown => held(from, word) >> 1,
                        Unary::FromAbove => held(from, word + words - 1),
                        Unary::FromBelow => held(from, word + 1),
                    }),
                ),
                Instruction::Binary(operation, to, a, b) => (
                    to,
                    std::array::from_fn(|word| match operation {
                        Binary::And => held(a, word) & read(b, word),
                        Binary::Or => held(a, word) | read(b, word),
                        Binary::Xor => held(a, word) ^ read(b, word),
                        Binary::NotAnd => !held(a, word) & read(b, word),
                    }),
                ),
                Instruction::Ternary(table, to, b, c) => {
                    let (gate, mut result) = (Gate { table, inputs: [3, 2, 1] }, [0; 8]);
                    assert!(target.gates.has(gate));
                    let [c, b, a] = [c, Operand::Register(b), Operand::Register(to)]
                        .map(|operand| std::array::from_fn(|word| read(operand, word)));
                    gate.evaluate([&c, &b, &a], &mut result);
                    (to, result)
                }
            };
            registers[usize::from(to)] = result;
        }
    }
    memory[..case.memory.len()].to_vec()
}
