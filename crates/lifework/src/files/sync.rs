//! Putting a file on disk as surely as its file system allows.

use std::fs::File;
use std::io;
use std::path::Path;

/// Waits until a file's bytes are on disk.
pub(super) fn sync_file(file: &File) -> io::Result<()> {
    // On macOS `sync_all` is `F_FULLFSYNC`, which an SMB share refuses although it has a plain `fsync`.
    first_supported(&[
        &|| file.sync_all(),
        #[cfg(target_vendor = "apple")]
        &|| Ok(rustix::fs::fsync(file)?),
    ])
}

/// Until its folder is on disk, a power cut can undo a rename. Some systems cannot open or sync a folder.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).map_or(Ok(()), |folder| sync_file(&folder)) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        outcome => outcome,
    }
}

/// A file system that has none of the `ways` has done all that it can. Any other error may mean lost bytes.
fn first_supported(ways: &[&dyn Fn() -> io::Result<()>]) -> io::Result<()> {
    let mut outcomes = ways.iter().map(|way| way());
    outcomes.find(|outcome| !outcome.as_ref().is_err_and(is_unsupported)).unwrap_or(Ok(()))
}

/// The numbers for "not supported" that the standard library gives no kind.
#[cfg(unix)]
const REFUSALS: [i32; 2] = [libc::ENOTSUP, libc::ENOTTY];
/// Windows's `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const REFUSALS: [i32; 2] = [1, 50];

fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported)
        || error.raw_os_error().is_some_and(|number| REFUSALS.contains(&number))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_refused_way_gives_place_to_the_next_and_a_failed_one_does_not() {
        for number in REFUSALS {
            let calls = Cell::new(0);
            let refused = || Err(io::Error::from_raw_os_error(number));
            let failed = || Err(io::ErrorKind::StorageFull.into());
            let done = || {
                calls.set(calls.get() + 1);
                Ok(())
            };
            assert!(first_supported(&[&refused, &done, &done]).is_ok());
            assert!(first_supported(&[&refused, &refused]).is_ok());
            assert!(first_supported(&[&refused, &failed]).is_err());
            assert!(first_supported(&[&failed, &done]).is_err());
            assert_eq!(calls.get(), 1);
        }
    }
}
