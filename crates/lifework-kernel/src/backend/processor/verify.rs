//! Checking the allocator's work, by following its instructions with the graph's values in place of cells.
//!
//! Every rule has code of its own, so tests can try only a few. This is exact, and is done for each.

use rustc_hash::FxHashMap;

use super::instruction::{Binary, Instruction};
use crate::backend::graph::{Node, Value};
use crate::backend::operand::{Address, Operand, SCRATCH};
use crate::backend::order::{Block, Step};
use crate::circuit::{A, B, Gate, ZERO};
use crate::isa::Target;

/// What each register and each place in memory is known to hold.
struct Contents {
    registers: Vec<Option<Value>>,
    memory: FxHashMap<Address, Value>,
}

impl Contents {
    fn get(&self, place: Operand) -> Option<Value> {
        match place {
            Operand::Register(register) => *self.registers.get(usize::from(register))?,
            Operand::Memory(address) => self.memory.get(&address).copied(),
        }
    }

    fn set(&mut self, place: Operand, value: Value) {
        match place {
            Operand::Register(register) => self.registers[usize::from(register)] = Some(value),
            Operand::Memory(address) => _ = self.memory.insert(address, value),
        }
    }
}

/// Whether the code leaves each value where the block wants it, and otherwise writes only scratch memory.
pub(super) fn does_block(code: &[Instruction], block: &Block, target: Target) -> bool {
    let mut contents = Contents { registers: vec![None; target.registers], memory: FxHashMap::default() };
    (0..)
        .zip(&block.entry)
        .for_each(|(value, place)| place.iter().for_each(|&place| contents.set(place, value)));
    let mut written = Vec::new();
    if !code.iter().all(|&instruction| follow(instruction, block, &mut contents, &mut written).is_some()) {
        return false;
    }
    let mut stores = 0;
    let is_delivered = block.steps.iter().all(|step| match *step {
        Step::Deliver(value, Operand::Memory(address)) if address.pointer != SCRATCH => {
            stores += 1;
            written.contains(&(value, address))
        }
        Step::Deliver(value, place) => contents.get(place) == Some(value),
        Step::Compute(_) => true,
    });
    is_delivered && stores == written.len()
}

/// Fails at an instruction that reads what is unknown, or computes what is not in the graph.
fn follow(
    instruction: Instruction,
    block: &Block,
    contents: &mut Contents,
    written: &mut Vec<(Value, Address)>,
) -> Option<()> {
    let held = |register| contents.get(Operand::Register(register));
    let gate = |table: u8, inputs: [Value; 3]| block.graph.find(Node::Gate(Gate::new(table, inputs)));
    let (to, value) = match instruction {
        Instruction::Store(address, from) => {
            let value = held(from)?;
            if address.pointer != SCRATCH {
                contents.memory.retain(|other, _| !other.may_be(address));
                written.push((value, address));
            }
            (Operand::Memory(address), value)
        }
        Instruction::Copy(to, from) => (Operand::Register(to), contents.get(from)?),
        Instruction::Ones(to) => (Operand::Register(to), block.graph.find(Node::Ones)?),
        Instruction::Unary(operation, to, from) => {
            (Operand::Register(to), block.graph.find(Node::Unary(operation, held(from)?))?)
        }
        Instruction::Binary(Binary::Xor, to, a, b) if b == Operand::Register(a) => {
            (Operand::Register(to), ZERO)
        }
        Instruction::Binary(operation, to, a, b) => {
            let table = match operation {
                Binary::And => A & B,
                Binary::Or => A | B,
                Binary::Xor => A ^ B,
                Binary::NotAnd => !A & B,
            };
            (Operand::Register(to), gate(table, [held(a)?, contents.get(b)?, ZERO])?)
        }
        Instruction::Ternary(table, to, b, c) => {
            (Operand::Register(to), gate(table, [contents.get(c)?, held(b)?, held(to)?])?)
        }
    };
    contents.set(to, value);
    Some(())
}
