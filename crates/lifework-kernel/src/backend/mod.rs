//! Running a circuit: as machine code that is generated for it, or in an interpreter.
//!
//! Code is made in stages. [`shapes`] lays the circuit over a loop as a [`graph`], and [`order`] sorts that
//! into steps. The host, which is a processor or a browser, then makes a function of those, and
//! [`executable`] calls it.

mod code;
mod compiled;
mod executable;
mod graph;
mod interpreter;
mod operand;
mod order;
mod planes;
mod schedule;
mod shapes;

#[cfg(all(target_feature = "simd128", target_os = "unknown"))]
mod browser;
#[cfg(not(all(target_feature = "simd128", target_os = "unknown")))]
mod processor;
#[cfg(any(test, all(target_feature = "simd128", target_os = "unknown")))]
mod wasm;

#[cfg(test)]
mod tests;

pub(crate) use code::Code;
pub(crate) use compiled::CompiledRule;
pub use planes::PlaneRule;
pub(crate) use schedule::Program;
pub use schedule::Schedule;
