//! The library and the viewer, for the page in `web/`.
//!
//! A [`Session`] is the world on a screen, and lives in one worker. The free functions may take long, so they
//! get a copy of the world and run in another worker, which the page can end. Records pass as JSON, and
//! `web/src/core/records.ts` has their types.

mod actions;
mod describe;
mod error;
mod exercises;
mod export;
mod pointer;
mod request;
mod session;
mod status;

pub use describe::{gallery, identify};
pub use exercises::{check, print_generations};
pub use export::{Export, export, picture};
pub use request::{add_rule_file, set_memory_limit};
pub use session::Session;
pub use status::Dots;
