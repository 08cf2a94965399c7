//! What the names of files mean to each system.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, Prefix};

/// The files and folders that Windows, macOS and Linux add to a user's own, in lower case.
const CLUTTER: [&str; 8] = [
    "$recycle.bin",
    "__macosx",
    "desktop.ini",
    "ehthumbs.db",
    "icon\r",
    "lost+found",
    "system volume information",
    "thumbs.db",
];

/// Whether a name is hidden, or is one that a system or an office program has put beside a user's files.
///
/// The answer is the same on every system, since folders and archives travel between them.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || CLUTTER.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// One spelling for all the names that lead to one file. The usual disks of Windows and macOS ignore case.
pub fn comparable_name(name: &OsStr) -> OsString {
    match name.to_str() {
        Some(name) if cfg!(any(windows, target_os = "macos")) => name.to_lowercase().into(),
        _ => name.into(),
    }
}

/// Whether an absolute path is that of one of Windows's devices or pipes, as `NUL` becomes.
pub(super) fn is_windows_device(path: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Whether Windows takes a file's name for a stream within another file, which cannot be replaced.
pub(super) fn is_windows_stream(path: &Path) -> bool {
    cfg!(windows) && path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b':'))
}
