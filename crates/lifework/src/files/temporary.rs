//! Temporary files that do not pile up when a process is killed.
//!
//! Each target has its own few names for them. A writer keeps a lock on its file, which the system
//! lifts however the process ends, so a file under such a name that is not locked is abandoned. Only
//! the holder of the lock ever renames or removes one.

use std::fs::{self, File, TryLockError};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;
use same_file::Handle;
use tempfile::TempPath;

use super::names::comparable_name;

/// How many writers one target may have at once.
const MOST_WRITERS: u32 = 1000;

/// A new file in the folder of `target`, which is absolute. Drop the path before the file.
pub(super) fn create_beside(target: &Path) -> io::Result<(File, TempPath)> {
    for index in 0..MOST_WRITERS {
        let path = hidden_beside(target, &format!("-{index}.tmp"));
        remove_if_abandoned(&path);
        // Made as any new file is, so that the umask decides its permissions.
        let file = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            file => file?,
        };
        // Where there are no locks, nobody takes the file for abandoned either.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
            && is_at(&file, &path).unwrap_or(path.exists())
        {
            return Ok((file, TempPath::try_from_path(path)?));
        }
    }
    Err(io::Error::new(ErrorKind::AlreadyExists, "too many processes are writing it; choose another name"))
}

/// A name that belongs to `target`, and is short however long the name of `target` is.
pub(super) fn hidden_beside(target: &Path, ending: &str) -> PathBuf {
    let digest = FxBuildHasher.hash_one(target.file_name().map(comparable_name));
    target.with_file_name(format!(".life-{digest:x}{ending}"))
}

fn remove_if_abandoned(path: &Path) {
    if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && let Ok(file) = File::options().write(true).open(path)
        && file.try_lock().is_ok()
        && is_at(&file, path).unwrap_or(false)
    {
        // If it cannot be removed, the next name is used.
        let _ = fs::remove_file(path);
    }
}

/// Between the opening of a file and its locking, another process may have removed or replaced it.
pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?)
}
