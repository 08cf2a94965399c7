//! All that differs between a desktop, a batch job and a browser, but files: the clock, threads and memory.

mod clock;
mod executor;
mod memory;
mod pages;
mod system_limits;

pub(crate) use clock::{Instant, entropy};
pub(crate) use executor::{Executor, cores};
pub(crate) use memory::MemoryLimit;
pub(crate) use pages::{release_freed, release_past, reserve};
pub(crate) use system_limits::{address_space, most_threads};
