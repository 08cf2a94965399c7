//! Running a circuit: as machine code that is generated for it, or in an interpreter.
//!
//! Code is made in stages. [`shapes`] lays the circuit over a loop as a [`graph`], [`order`] and
//! [`allocate`] turn that into [instructions](instruction), [`verify`] checks those, [`x86`] or [`arm`]
//! encodes them, and [`executable`] maps and calls them.

mod allocate;
mod arm;
mod code;
mod compiled;
mod executable;
mod graph;
mod instruction;
mod interpreter;
mod order;
mod planes;
mod schedule;
mod shapes;
mod verify;
mod x86;

#[cfg(test)]
mod tests;

pub(crate) use code::Code;
pub(crate) use compiled::CompiledRule;
pub use planes::PlaneRule;
pub(crate) use schedule::Program;
pub use schedule::Schedule;
