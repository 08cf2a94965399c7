//! The library and the viewer, for the page in `web/`.
//!
//! The feature `session` is the world on a screen, which lives in one worker. The feature `tasks` is work that
//! may take long, and so runs in another worker, which the page can end. Each is built as a module of its own, so
//! that the first frame waits only for the first. Records pass as JSON, and `web/src/core/records.ts` has their
//! types.

mod error;
mod request;
#[cfg(feature = "session")]
mod session;
#[cfg(feature = "tasks")]
mod tasks;
