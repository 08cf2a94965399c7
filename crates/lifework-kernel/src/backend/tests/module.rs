//! Running a generated WebAssembly module in an interpreter, which also validates it.

use wasmi::{Engine, Linker, Memory, MemoryType, Module, Store};

use super::Case;
use crate::backend::operand::POINTERS;
use crate::backend::wasm::{ENTRY, HOST, MEMORY};

/// The case's memory afterwards. It lies at the end of the module's, so that a read past it is a trap.
pub(super) fn run(module: &[u8], case: &Case) -> Vec<u64> {
    let (engine, words) = (Engine::default(), bytemuck::cast_slice::<u64, u8>(&case.memory));
    let (mut store, mut linker) = (Store::new(&engine, ()), Linker::new(&engine));
    let memory = Memory::new(&mut store, MemoryType::new(2, None)).unwrap();
    let start = memory.data(&store).len() - words.len();
    let pointer = |index: usize| start + 8 * case.pointers[index % case.pointers.len()];
    let arguments = Vec::from_iter((0..POINTERS).map(pointer).chain([case.turns]).map(|value| value as u32));
    memory.write(&mut store, 0, bytemuck::cast_slice(&arguments)).unwrap();
    memory.write(&mut store, start, words).unwrap();
    linker.define(HOST, MEMORY, memory).unwrap();
    let instance = linker.instantiate_and_start(&mut store, &Module::new(&engine, module).unwrap()).unwrap();
    instance.get_typed_func::<u32, ()>(&store, ENTRY).unwrap().call(&mut store, 0).unwrap();
    memory.data(&store)[start..].as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}
