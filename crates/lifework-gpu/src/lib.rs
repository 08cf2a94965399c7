//! Life on a GPU, through wgpu. Only `lifework` should depend on this crate.
//!
//! As on the processor, a word holds a bit of each of 32 cells, and the rule is a circuit of logic gates. The
//! shaders are generated from that circuit. [`Grid`] advances one large grid, and [`Batch`] thousands of small ones.

mod batch;
mod device;
mod grid;
mod random;
mod shader;
mod tuner;

pub use batch::{Batch, Order, Outcome};
pub use device::{Adapter, Device, Error, Result, adapters};
pub use grid::{Block, Grid, Measures};
use lifework_kernel::{States, Table};
pub use random::Fill;
pub use shader::Shape;

/// A finite grid and its rule.
#[derive(Debug, Clone, Copy)]
pub struct Design {
    /// Which cells live.
    pub rule: Table,
    /// What else a cell can be.
    pub states: States,
    /// The width and the height, each under 2^31.
    pub size: (u32, u32),
    /// Whether it is a plain torus. If not, its edges are dead.
    pub wraps: bool,
}
