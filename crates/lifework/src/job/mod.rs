//! Progress, stopping, limits and checkpoints, for all long work.

mod queue;
mod reporter;
mod stop;
mod timer;

pub(crate) use queue::JobQueue;
pub(crate) use reporter::{Callback, REPORT_INTERVAL, Reporter, Watched};
pub(crate) use stop::Deadline;
pub use stop::Interrupter;
pub(crate) use timer::Timer;
