//! What generated code has to know of an instruction set.

use crate::circuit::GateSet;

/// The vectors, registers and gates that a generated loop has to fit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Target {
    pub words: usize,
    pub registers: usize,
    pub gates: GateSet,
    /// Whether a gate can read its last operand from memory.
    pub reads_memory: bool,
}

#[allow(dead_code, reason = "a build has only its own processor's, and tests have all")]
impl Target {
    pub const AVX2: Self = Self { words: 4, registers: 16, gates: GateSet::Plain, reads_memory: true };
    pub const AVX512: Self = Self { words: 8, registers: 32, gates: GateSet::Ternary, reads_memory: true };
    pub const NEON: Self = Self { words: 2, registers: 32, gates: GateSet::Select, reads_memory: false };
    /// A browser allocates the registers itself. Its select is three instructions on x86, so none is used.
    pub const WASM: Self = Self { words: 2, registers: 0, gates: GateSet::Plain, reads_memory: false };
}
