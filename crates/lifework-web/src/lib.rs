//! The library and the viewer, for the page in `web/`.
//!
//! The page has no Life logic. It calls two WebAssembly modules, each of which is a feature of this crate:
//!
//! - `session` is the world on a screen, and lives in one worker. It works in pieces of 12 ms, so it hears
//!   the controls inside a long step. That takes no shared memory, so the server needs no special headers.
//! - `tasks` identifies, checks and exports, on a copy of the world and in a worker of its own. The page
//!   stops a task by ending that worker, and the first frame does not wait for this module's code.
//!
//! WebAssembly has no vectors wider than 128 bits and no prefetch hint, so here the kernel's portable vectors
//! are `simd128`, and a prefetch is a read whose result is dropped.
//!
//! Records pass as JSON. Each derives `Tsify`, so `web/build` writes its TypeScript type into
//! `web/generated`. `web/src/core/world.ts` says how the page stays quick while the worker is busy.

mod error;
mod packing;
mod request;
#[cfg(feature = "session")]
mod session;
#[cfg(feature = "tasks")]
mod tasks;
