//! Rules as logic gates: circuits as data, and finding a small one for any rule.

mod adder;
mod decompose;
mod gate;
mod gate_list;
mod goal;
mod minimise;
mod netlist;
mod states;
mod synthesis;
mod table;
mod truth;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use gate::{A, B, C, Gate, GateSet, Wire, ZERO};
pub(crate) use gate_list::{Circuit, Stencil};
pub use netlist::Netlist;
pub use states::{Marks, States};
pub(crate) use synthesis::Synthesis;
pub use table::{Counts, Table};
