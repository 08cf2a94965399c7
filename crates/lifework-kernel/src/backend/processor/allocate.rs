//! Register allocation, by Belady's rule: the value that is put aside is the one needed furthest ahead.

use std::ops::Range;

use super::instruction::{Binary, Instruction, Listing};
use super::verify::does_block;
use crate::backend::graph::{Node, Value};
use crate::backend::operand::{Address, MOST_SCRATCH_VECTORS, Operand, Register, SCRATCH};
use crate::backend::order::{Block, Placed, Step};
use crate::backend::shapes::Loop;
use crate::circuit::{A, B, Gate};
use crate::isa::Target;

/// A loop's instructions, unless it would need more scratch memory than there is.
pub(in crate::backend) fn allocate(shape: &Loop, target: Target) -> Option<Listing> {
    let in_memory = |list: &[(Value, Address)]| {
        Vec::from_iter(list.iter().map(|&(value, address)| (value, Operand::Memory(address))))
    };
    // Between turns, each carried value is at its home. The first few homes are registers.
    let blocks = |in_registers: usize| {
        let home = |index: usize| match index.checked_sub(in_registers) {
            None => Operand::Register(index as Register),
            Some(slot) => Operand::Memory(Address { pointer: SCRATCH, offset: slot as u16 }),
        };
        let carried = shape.carried.iter().enumerate();
        let homes = carried.map(|(index, &(now, next))| ((now, home(index)), (next, home(index))));
        let (now, next): (Vec<Placed>, Vec<Placed>) = homes.unzip();
        let block = |given: &[Placed], wanted: &[Placed]| Block::new(&shape.graph, given, wanted);
        [
            block(&[], &now),
            block(&now, &[in_memory(&shape.stores), next].concat()),
            block(&now, &in_memory(&shape.results)),
        ]
    };
    let carried = shape.carried.len();
    let spare = (carried + target.registers).saturating_sub(blocks(carried)[1].pressure() + 1);
    let in_registers = spare.min(carried).min(target.registers - 2);
    if carried - in_registers > shape.scratch_vectors {
        return None;
    }
    let [before, body, after] = blocks(in_registers)
        .map(|block| Allocator::run(&block, target, carried - in_registers..shape.scratch_vectors));
    Some(Listing { before: before?, body: body?, stride: shape.stride, after: after? })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Free,
    Holds(Value),
    /// The register holds what it must hold at the end.
    Delivered,
}

#[derive(Clone, Default)]
struct State {
    register: Option<Register>,
    memory: Option<Address>,
    /// The steps that have yet to read the value, with the next at the end.
    uses: Vec<usize>,
    /// The register that the value has to end in.
    goal: Option<Register>,
}

struct Allocator {
    target: Target,
    values: Vec<State>,
    registers: Vec<Content>,
    /// The values that have a copy in memory, and perhaps some that no longer do.
    stored: Vec<Value>,
    /// The scratch slots that are not homes.
    slots: Range<usize>,
    /// A bit for each register that the present step reads.
    pinned: u32,
    /// The memory that the present step reads.
    pinned_memory: Option<Address>,
    time: usize,
    code: Vec<Instruction>,
}

impl Allocator {
    fn run(block: &Block, target: Target, slots: Range<usize>) -> Option<Vec<Instruction>> {
        let values = block.uses().into_iter().map(|uses| State { uses, ..State::default() }).collect();
        let (registers, stored, code) = (vec![Content::Free; target.registers], Vec::new(), Vec::new());
        let mut this =
            Self { target, values, registers, stored, slots, pinned: 0, pinned_memory: None, time: 0, code };
        for (value, place) in (0..).zip(&block.entry).filter(|&(value, _)| value > 0) {
            match *place {
                _ if this.state(value).uses.is_empty() => {}
                Some(Operand::Register(register)) => this.hold(register, value),
                Some(Operand::Memory(address)) => this.note_copy(value, address),
                None => {}
            }
        }
        for step in &block.steps {
            if let Step::Deliver(value, Operand::Register(register)) = *step {
                this.state(value).goal = Some(register);
            }
        }
        for (time, step) in block.steps.iter().enumerate() {
            (this.time, this.pinned, this.pinned_memory) = (time, 0, None);
            match *step {
                Step::Compute(value) => this.compute(value, block.graph.node(value))?,
                Step::Deliver(value, Operand::Memory(address)) => this.store(value, address)?,
                Step::Deliver(value, Operand::Register(register)) => this.deliver(value, register)?,
            }
        }
        let is_right = does_block(&this.code, block, target);
        debug_assert!(is_right, "{:?}", this.code);
        is_right.then_some(this.code)
    }

    fn compute(&mut self, value: Value, node: Node) -> Option<()> {
        node.operands().iter().for_each(|&operand| self.pin(operand));
        let instruction = match node {
            Node::Zeros => {
                let to = self.result(value, &[])?;
                Instruction::Binary(Binary::Xor, to, to, Operand::Register(to))
            }
            Node::Ones => Instruction::Ones(self.result(value, &[])?),
            Node::Load(_) => unreachable!("what is loaded is there from the start"),
            Node::Unary(operation, operand) => {
                let from = self.in_register(operand)?;
                Instruction::Unary(operation, self.result(value, &[operand])?, from)
            }
            Node::Gate(gate) if gate.arity() == 2 && gate.table & 1 == 0 => self.binary(value, gate)?,
            Node::Gate(gate) => self.ternary(value, gate)?,
        };
        self.code.push(instruction);
        Some(())
    }

    fn binary(&mut self, value: Value, gate: Gate) -> Option<Instruction> {
        let [a, b, _] = gate.inputs;
        let either_way = if self.state(a).register.is_some() { [a, b] } else { [b, a] };
        let (operation, [first, second]) = match gate.table {
            table if table == A & B => (Binary::And, either_way),
            table if table == A | B => (Binary::Or, either_way),
            table if table == A ^ B => (Binary::Xor, either_way),
            table => (Binary::NotAnd, if table == !A & B { [a, b] } else { [b, a] }),
        };
        let (first, second) = (self.in_register(first)?, self.operand(second)?);
        Some(Instruction::Binary(operation, self.result(value, &[a, b])?, first, second))
    }

    /// The instruction writes over its first operand, so that is best one which is not needed again.
    fn ternary(&mut self, value: Value, gate: Gate) -> Option<Instruction> {
        let (mut operands, goal) = (gate.operands().to_vec(), self.state(value).goal);
        operands.sort_by_key(|&operand| match &self.values[usize::from(operand)] {
            State { register: Some(register), uses, .. } if uses.len() == 1 => {
                u8::from(goal != Some(*register))
            }
            State { register: None, .. } => 2,
            _ => 3,
        });
        operands[1..].sort_by_key(|&operand| self.values[usize::from(operand)].register.is_none());
        let [first, second, third] = [operands[0], operands[1], operands[operands.len() - 1]];
        let (middle, last) = (self.in_register(second)?, self.operand(third)?);
        let to = match (self.place(first), self.state(first).uses.len()) {
            (Operand::Register(register), 1) => register,
            (from, _) => {
                let to = self.free_register(goal)?;
                self.code.push(Instruction::Copy(to, from));
                to
            }
        };
        operands.iter().for_each(|&operand| self.use_up(operand));
        self.hold(to, value);
        Some(Instruction::Ternary(gate.table_for([third, second, first]), to, middle, last))
    }

    fn store(&mut self, value: Value, address: Address) -> Option<()> {
        let from = self.in_register(value)?;
        let is_overwritten = |state: &State| state.memory.is_some_and(|memory| memory.may_be(address));
        while let Some(&other) =
            self.stored.iter().find(|&&other| is_overwritten(&self.values[usize::from(other)]))
        {
            self.in_register(other)?;
            self.state(other).memory = None;
        }
        self.code.push(Instruction::Store(address, from));
        self.use_up(value);
        if self.state(value).memory.is_none() && !self.state(value).uses.is_empty() {
            self.note_copy(value, address);
        }
        Some(())
    }

    /// Only other deliveries to registers follow.
    fn deliver(&mut self, value: Value, to: Register) -> Option<()> {
        if self.state(value).register != Some(to) {
            self.pin(value);
            if let Content::Holds(other) = self.registers[usize::from(to)] {
                self.pin(other);
                let goal = self.state(other).goal;
                let elsewhere = self.free_register(goal)?;
                self.code.push(Instruction::Copy(elsewhere, Operand::Register(to)));
                self.hold(elsewhere, other);
            }
            self.code.push(Instruction::Copy(to, self.place(value)));
        }
        self.use_up(value);
        self.registers[usize::from(to)] = Content::Delivered;
        Some(())
    }

    fn state(&mut self, value: Value) -> &mut State {
        &mut self.values[usize::from(value)]
    }

    fn place(&self, value: Value) -> Operand {
        let State { register, memory, .. } = self.values[usize::from(value)];
        register.map(Operand::Register).or(memory.map(Operand::Memory)).expect("a value in use is somewhere")
    }

    fn hold(&mut self, register: Register, value: Value) {
        (self.registers[usize::from(register)], self.state(value).register) =
            (Content::Holds(value), Some(register));
    }

    fn note_copy(&mut self, value: Value, address: Address) {
        self.state(value).memory = Some(address);
        self.stored.push(value);
    }

    fn pin(&mut self, value: Value) {
        self.pinned |= self.state(value).register.map_or(0, |register| 1 << register);
    }

    /// Counts a use, and frees what the value has if that was the last.
    fn use_up(&mut self, value: Value) {
        let state = self.state(value);
        state.uses.pop();
        if state.uses.is_empty() {
            state.memory = None;
            if let Some(register) = state.register.take()
                && self.registers[usize::from(register)] == Content::Holds(value)
            {
                self.registers[usize::from(register)] = Content::Free;
            }
        }
    }

    /// The register for a new value, which may be that of an operand.
    fn result(&mut self, value: Value, operands: &[Value]) -> Option<Register> {
        operands.iter().for_each(|&operand| self.use_up(operand));
        let goal = self.state(value).goal;
        let register = self.free_register(goal)?;
        self.hold(register, value);
        Some(register)
    }

    fn in_register(&mut self, value: Value) -> Option<Register> {
        if let from @ Operand::Memory(_) = self.place(value) {
            let goal = self.state(value).goal;
            let register = self.free_register(goal)?;
            self.code.push(Instruction::Copy(register, from));
            self.hold(register, value);
        }
        self.pin(value);
        self.state(value).register
    }

    /// A value is left in memory, where the processor allows, unless it is needed again and there is room.
    fn operand(&mut self, value: Value) -> Option<Operand> {
        let has_room = self.registers.iter().filter(|&&content| content == Content::Free).count() > 1;
        if !self.target.reads_memory || (self.state(value).uses.len() > 1 && has_room) {
            self.in_register(value)?;
        }
        self.pinned_memory = self.state(value).memory;
        Some(self.place(value))
    }

    /// The `goal` if that is free, or else the last free register, since the first are homes.
    fn free_register(&mut self, goal: Option<Register>) -> Option<Register> {
        let mut choices = goal.into_iter().chain((0..self.target.registers as Register).rev());
        let free = choices.find(|&register| self.registers[usize::from(register)] == Content::Free);
        free.or_else(|| self.evict())
    }

    fn evict(&mut self) -> Option<Register> {
        let held =
            (0..).zip(&self.registers).filter_map(|(register, content): (Register, _)| match content {
                Content::Holds(value) if self.pinned >> register & 1 == 0 => Some((register, *value)),
                _ => None,
            });
        // A value that is in memory already needs no store, so it counts as further off.
        let (register, value) = held.max_by_key(|&(_, value)| {
            let State { memory, uses, .. } = &self.values[usize::from(value)];
            (uses[uses.len() - 1] - self.time) << usize::from(memory.is_some())
        })?;
        if self.state(value).memory.is_none() {
            let slot = self.free_slot()?;
            self.code.push(Instruction::Store(slot, register));
            self.note_copy(value, slot);
        }
        (self.state(value).register, self.registers[usize::from(register)]) = (None, Content::Free);
        Some(register)
    }

    fn free_slot(&mut self) -> Option<Address> {
        self.stored.retain(|&value| self.values[usize::from(value)].memory.is_some());
        let stored = self.stored.iter().filter_map(|&value| self.values[usize::from(value)].memory);
        let mut is_taken = [false; MOST_SCRATCH_VECTORS];
        for slot in stored.chain(self.pinned_memory).filter(|address| address.pointer == SCRATCH) {
            is_taken[usize::from(slot.offset)] = true;
        }
        let slot = self.slots.clone().find(|&slot| !is_taken[slot])?;
        Some(Address { pointer: SCRATCH, offset: slot as u16 })
    }
}
