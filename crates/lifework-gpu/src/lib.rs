//! Life on a GPU, through wgpu. Only `lifework` should depend on this crate.
//!
//! The plain algorithm has a thread for each cell, and a launch for each generation. Here, as on the
//! processor, a word holds a bit of each of 32 cells, and the rule's circuit of logic gates is written into
//! WGSL shaders. [`Grid`] advances one large grid, and [`Batch`] thousands of small ones.
//!
//! - **Strips.** A thread walks down a strip a few words wide, with up to 16 generations in registers, each a
//!   row behind the last. A launch reads and writes the grid once, and threads share nothing, so no size of
//!   subgroup is assumed.
//! - **Held terms.** Gates that read only one line are computed once, and held for two more rows. That keeps
//!   the sharing of sums, for any circuit.
//! - **Tuning.** Cards differ in their registers, so a strip's width, depth and height are tried in turn
//!   during the real work.
//! - **Bands.** A binding may be as small as 128 MiB, so the grid is cut into bands, a buffer each.
//! - **Short launches.** Work is submitted about 20 ms at a time, for Ctrl-C and for a display's watchdog.
//! - **Lanes.** In a batch, each bit of a word is another run. The host steers each run's search between
//!   launches. Lifespans vary tenfold, so a finished slot is refilled.
//! - **Proofs.** A GPU can fail without a word, so all work goes through a `Ledger`, which checks that it was done.

mod batch;
mod device;
mod faults;
mod grid;
mod ledger;
mod random;
mod shader;
mod tuner;

pub use batch::{Batch, Layout, Order, Outcome, Packing};
pub use device::{Adapter, Device, Error, Result, adapters};
#[cfg(debug_assertions)]
pub use faults::Fault;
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
    /// Whether the grid is a plain torus. If not, its edges are dead.
    pub wraps: bool,
}
