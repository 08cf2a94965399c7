//! Opening a file to read.

use std::fs::File;
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Opens a file, and gives its length unless it is a device or a pipe.
pub(crate) fn open_file(path: &Path) -> Result<(File, Option<u64>)> {
    use std::io::ErrorKind::{IsADirectory, NotFound};
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io(IsADirectory), "it is a directory; name a file"));
    }
    let file = File::open(path).map_err(|error| match error.kind() {
        NotFound => Error::from(error).reworded("no such file; check the name"),
        _ => error.into(),
    })?;
    let metadata = file.metadata()?;
    Ok((file, Some(metadata.len()).filter(|&length| metadata.is_file() && length > 0)))
}

/// Whether nothing has this name. It may be too long for a file's, and a browser has no files at all.
pub(crate) fn is_absent(path: &Path) -> bool {
    use std::io::ErrorKind::{InvalidFilename, NotFound, Unsupported};
    path.symlink_metadata()
        .is_err_and(|error| matches!(error.kind(), NotFound | InvalidFilename | Unsupported))
}
