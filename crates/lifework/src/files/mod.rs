//! The file system: opening a file, replacing one whole or not at all, and locking one.

mod input_file;
mod lock;
mod names;
mod output_file;
mod sync;
mod temporary;

pub(crate) use input_file::{is_absent, open_file};
pub(crate) use lock::FileLock;
#[cfg(not(target_family = "wasm"))]
pub use names::comparable_name;
pub use names::is_clutter;
pub use output_file::OutputFile;
pub(crate) use output_file::{compressed, is_named_gzip};
