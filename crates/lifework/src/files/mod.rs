//! The file system: opening a file, replacing one whole or not at all, and locking one.

mod input_file;
mod lock;
mod output_file;
mod temporary;

pub(crate) use input_file::{is_absent, open_file};
pub(crate) use lock::FileLock;
pub use output_file::OutputFile;
pub(crate) use output_file::{compressed, is_named_gzip};
