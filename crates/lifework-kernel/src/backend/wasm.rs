//! A loop as a WebAssembly module.
//!
//! The browser allocates the registers, so each value is simply put in a local. Locals are used again once
//! their values are spent, since a browser's first compiler gives each one a place on the stack.

use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemoryType, Module, TypeSection, ValType,
};

use super::graph::{Node, Value};
use super::operand::{Address, Operand, POINTERS, SCRATCH, Unary};
use super::order::{Block, Placed, Step};
use super::shapes::Loop;
use crate::circuit::{A, B};

/// The names under which the module imports its memory and exports its function.
pub(super) const HOST: &str = "host";
pub(super) const MEMORY: &str = "memory";
pub(super) const ENTRY: &str = "run";

/// Local 0 points to the arguments. The pointers go in the next locals, then the turns left, then vectors.
const TURNS: u32 = 1 + POINTERS as u32;
const FIRST_VECTOR: u32 = TURNS + 1;

/// The module's bytes, unless the loop has a gate that is no single instruction.
pub(super) fn encode(shape: &Loop) -> Option<Vec<u8>> {
    let in_memory = |list: &[(Value, Address)]| {
        Vec::from_iter(list.iter().map(|&(value, address)| (value, Operand::Memory(address))))
    };
    let (now, next): (Vec<Value>, Vec<Value>) = shape.carried.iter().copied().unzip();
    let (code, locals, reads, free) = Default::default();
    let mut writer = Writer { shape, code, vectors: now.len() as u32, locals, reads, free };
    for argument in 0..TURNS {
        let place = MemArg { offset: (4 * argument).into(), align: 2, memory_index: 0 };
        writer.sink().local_get(0).i32_load(place).local_set(1 + argument);
    }
    writer.block(&[], &[], &now)?;
    writer.sink().loop_(BlockType::Empty);
    writer.block(&now, &in_memory(&shape.stores), &next)?;
    for pointer in (1..=SCRATCH.into()).filter(|_| shape.stride > 0) {
        writer.sink().local_get(pointer).i32_const(16 * i32::from(shape.stride)).i32_add().local_set(pointer);
    }
    writer.sink().local_get(TURNS).i32_const(1).i32_sub().local_tee(TURNS).br_if(0).end();
    writer.block(&now, &in_memory(&shape.results), &[])?;
    writer.sink().end();

    let mut function = Function::new([(TURNS, ValType::I32), (writer.vectors, ValType::V128)]);
    Some(module_of(function.raw(writer.code)))
}

fn module_of(function: &Function) -> Vec<u8> {
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let (mut module, mut types) = (Module::new(), TypeSection::new());
    types.ty().function([ValType::I32], []);
    module.section(&types);
    module.section(ImportSection::new().import(HOST, MEMORY, memory));
    module.section(FunctionSection::new().function(0));
    module.section(ExportSection::new().export(ENTRY, ExportKind::Func, 0));
    module.section(CodeSection::new().function(function));
    module.finish()
}

struct Writer<'a> {
    shape: &'a Loop,
    code: Vec<u8>,
    /// How many locals for vectors there are. The first are the homes of the carried values.
    vectors: u32,
    /// For each value, the local that holds it and the number of times that it has yet to be read.
    locals: Vec<Option<u32>>,
    reads: Vec<usize>,
    free: Vec<u32>,
}

impl Writer<'_> {
    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    /// Writes a straight stretch of code, which finds the `given` values in the homes and leaves `kept` there.
    fn block(&mut self, given: &[Value], stores: &[Placed], kept: &[Value]) -> Option<()> {
        // The order of the steps depends only on a value's being in a register, and not on which.
        let at_home =
            |values: &[Value]| Vec::from_iter(values.iter().map(|&value| (value, Operand::Register(0))));
        let graph = &self.shape.graph;
        let block = Block::new(graph, &at_home(given), &[stores, &at_home(kept)].concat());
        self.reads = block.uses().iter().map(Vec::len).collect();
        self.locals = vec![None; graph.nodes.len()];
        self.free = Vec::from_iter(FIRST_VECTOR + given.len() as u32..FIRST_VECTOR + self.vectors);
        (FIRST_VECTOR..).zip(given).for_each(|(home, &value)| self.locals[usize::from(value)] = Some(home));
        let loads = Vec::from_iter((0..).zip(&block.entry).filter_map(|(value, place)| match *place {
            Some(Operand::Memory(address)) => Some((value, address)),
            _ => None,
        }));
        for &step in &block.steps {
            match step {
                Step::Compute(value) => self.compute(value)?,
                Step::Deliver(value, Operand::Memory(to)) => {
                    for &(overwritten, _) in loads.iter().filter(|(_, address)| address.may_be(to)) {
                        self.load(overwritten)?;
                    }
                    self.load(value)?;
                    self.sink().local_get(1 + u32::from(to.pointer));
                    self.read(value)?;
                    self.sink().v128_store(place(to));
                }
                Step::Deliver(_, Operand::Register(_)) => {}
            }
        }
        // All go on the stack before any goes home, since a home may hold another's value until then.
        kept.iter().try_for_each(|&value| self.load(value).and_then(|()| self.read(value)))?;
        (0..kept.len() as u32).rev().for_each(|home| _ = self.sink().local_set(FIRST_VECTOR + home));
        Some(())
    }

    /// Brings a value that is only in memory into a local, if it is still to be read.
    fn load(&mut self, value: Value) -> Option<()> {
        let is_missing = self.locals[usize::from(value)].is_none() && self.reads[usize::from(value)] > 0;
        if is_missing { self.compute(value) } else { Some(()) }
    }

    /// Puts a value on the stack, and frees its local if that was the last time.
    fn read(&mut self, value: Value) -> Option<()> {
        let local = self.locals[usize::from(value)]?;
        self.sink().local_get(local);
        self.reads[usize::from(value)] -= 1;
        if self.reads[usize::from(value)] == 0 {
            self.free.push(local);
        }
        Some(())
    }

    fn compute(&mut self, value: Value) -> Option<()> {
        let node = self.shape.graph.node(value);
        let mut operands = node.operands().to_vec();
        if matches!(node, Node::Gate(gate) if gate.table == B & !A) {
            operands.reverse();
        }
        operands.iter().try_for_each(|&operand| self.load(operand))?;
        operands.iter().try_for_each(|&operand| self.read(operand))?;
        let local = self.free.pop().unwrap_or(FIRST_VECTOR + self.vectors);
        self.vectors = self.vectors.max(local + 1 - FIRST_VECTOR);
        self.locals[usize::from(value)] = Some(local);
        let mut sink = self.sink();
        match node {
            Node::Zeros => sink.v128_const(0),
            Node::Ones => sink.v128_const(-1),
            Node::Load(address) => sink.local_get(1 + u32::from(address.pointer)).v128_load(place(address)),
            Node::Unary(Unary::ShiftUp, _) => sink.i32_const(1).i64x2_shl(),
            Node::Unary(Unary::ShiftDown, _) => sink.i32_const(1).i64x2_shr_u(),
            // With two words, both rotations are a swap.
            Node::Unary(..) => sink.local_tee(local).local_get(local).i8x16_shuffle(SWAP),
            Node::Gate(gate) if gate.table == A & B => sink.v128_and(),
            Node::Gate(gate) if gate.table == A | B => sink.v128_or(),
            Node::Gate(gate) if gate.table == A ^ B => sink.v128_xor(),
            Node::Gate(gate) if gate.table == A & !B || gate.table == B & !A => sink.v128_andnot(),
            Node::Gate(_) => return None,
        }
        .local_set(local);
        Some(())
    }
}

const SWAP: [u8; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];

fn place(address: Address) -> MemArg {
    MemArg { offset: 16 * u64::from(address.offset), align: 4, memory_index: 0 }
}
