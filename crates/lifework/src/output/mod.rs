//! Writing worlds. This lies above `study/`, since a world's apgcode takes a search.

mod recorder;
mod saving;

pub use recorder::{Findings, Recorder};
