//! Keeping a second process away from a file that is saved again and again.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::output_file::follow_links;
use super::temporary::{hidden_beside, is_at};
use crate::error::printable;
use crate::{Error, ErrorKind, Result};

/// The locked files, by process and path, and how many holders each has. A forked process holds none.
static HELD: Mutex<BTreeMap<(u32, PathBuf), (File, usize)>> = Mutex::new(BTreeMap::new());

/// This process's claim on a file, such as a checkpoint, until it is dropped or the process ends.
///
/// A save replaces the file, so the lock is on a hidden one beside it. Holders within one process share
/// the claim. Where the folder cannot be written, or its file system has no locks, nothing is locked.
#[derive(Debug)]
pub(crate) struct FileLock(Option<(u32, PathBuf)>);

impl FileLock {
    /// Fails at once if another process has the claim. The file need not exist.
    pub fn acquire(path: &Path) -> Result<Self> {
        // A path that leads nowhere, or to no ordinary file, is for its reader or writer to refuse.
        // The question comes first, since a loop of links would be followed for ever.
        let is_ordinary = path.is_file() || path.try_exists().is_ok_and(|exists| !exists);
        let Some(Ok(target)) = is_ordinary.then(|| follow_links(path)) else { return Ok(Self(None)) };
        let key = (std::process::id(), hidden_beside(&target, ".lock"));
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, holders)) = held.get_mut(&key) {
            *holders += 1;
            return Ok(Self(Some(key)));
        }
        match lock(&key.1) {
            Ok(file) => held.insert(key.clone(), (file, 1)),
            Err(TryLockError::Error(_)) => return Ok(Self(None)),
            Err(TryLockError::WouldBlock) => {
                let message = "another process is using it; wait for that one to end, or name another file";
                let kind = ErrorKind::Io(io::ErrorKind::ResourceBusy);
                return Err(Error::new(kind, message).at(printable(&path.to_string_lossy())));
            }
        };
        Ok(Self(Some(key)))
    }

    /// The hidden file that is locked.
    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|(_, path)| path.as_path())
    }
}

fn lock(path: &Path) -> Result<File, TryLockError> {
    loop {
        // NFS locks only a file that is open for writing, and Windows none that is open only for appending.
        let file = File::options().write(true).create(true).truncate(false).open(path);
        // Another user's file may be open only to reading, which is enough to meet its lock.
        let file = file.or_else(|_| File::open(path)).map_err(TryLockError::Error)?;
        if let Err(refusal) = file.try_lock() {
            if matches!(refusal, TryLockError::Error(_)) {
                let _ = fs::remove_file(path);
            }
            return Err(refusal);
        }
        if is_at(&file, path).unwrap_or(path.exists()) {
            return Ok(file);
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(key) = self.0.as_ref().filter(|key| key.0 == std::process::id()) else { return };
        let Some((_, holders)) = held.get_mut(key) else { return };
        *holders -= 1;
        if *holders == 0 {
            // The file is removed while it is still locked, so that it is never taken from a new holder.
            let _ = fs::remove_file(&key.1);
            held.remove(key);
        }
    }
}
