//! Building and running someone else's program, which may loop, fork, fill the disk or pry.
//!
//! This crate knows nothing of Life, and is no part of Lifework's API. A [`Submission`] is examined, its
//! [`Toolchain`] is found, and [`Program::build`] copies it to a scratch folder, where each [`Call`] of it runs
//! within [`Limits`]. On Linux the compiler and the program are also [confined](confinement).

mod call;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
mod program;
mod submission;
mod toolchain;
mod watch;

pub use call::{Call, End, Limit, Limits, Outcome};
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use portable as system;
pub use program::{Built, Program};
pub use submission::{Language, Submission};
pub use system::confinement;
pub use toolchain::Toolchain;
