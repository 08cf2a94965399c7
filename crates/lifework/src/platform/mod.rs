//! All that differs between a desktop, a batch job and a browser, but files: the clock, threads, memory,
//! and how work is stopped.

mod cancel;
mod clock;
mod executor;
mod job_queue;
mod memory;
mod pages;
mod reporter;
mod system_limits;

pub(crate) use cancel::Deadline;
pub use cancel::Interrupter;
pub(crate) use clock::{Instant, entropy};
pub(crate) use executor::{Executor, cores};
pub(crate) use job_queue::JobQueue;
pub(crate) use memory::MemoryLimit;
pub(crate) use pages::{release_freed, release_past, reserve};
pub(crate) use reporter::{Callback, REPORT_INTERVAL, Reporter, Watched};
pub(crate) use system_limits::{address_space, most_threads};
