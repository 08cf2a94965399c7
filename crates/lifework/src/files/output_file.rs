//! Files that are written whole or not at all.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use super::names::{is_windows_device, is_windows_stream};
use super::sync::{sync_file, sync_folder};
use super::temporary::create_beside;
use crate::error::printable;
use crate::{Error, Result};

/// A file that takes its place only on [`commit`](Self::commit).
///
/// Until then the bytes go to a temporary file beside it, so an error or a drop leaves any old file
/// as it was. A symbolic link is followed, and an old file's permissions are kept. A device or a
/// pipe, such as `/dev/stdout` or `NUL`, is written directly. Writes are not buffered.
///
/// If the name ends in `.gz`, the bytes are compressed with gzip.
///
/// ```
/// use lifework::{Format, OutputFile, World};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("glider");
/// let mut file = OutputFile::create(&path)?;
/// World::load("glider")?.write(Format::Rle, &mut file)?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(World::load(&path)?.population(), 5);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug)]
pub struct OutputFile {
    /// The temporary file, and the path that it is to take. It is removed while `body` has it locked.
    pending: Option<(TempPath, PathBuf)>,
    body: Body,
    name: String,
}

#[derive(Debug)]
enum Body {
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
}

impl OutputFile {
    /// Fails at once if the file could not be written later.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let name = printable(&path.as_ref().to_string_lossy());
        let (file, pending) = open(path.as_ref()).map_err(|error| naming(&name, error))?;
        let body = match is_named_gzip(path.as_ref()) {
            true => Body::Gzip(Box::new(compressed(file))),
            false => Body::Plain(file),
        };
        Ok(Self { pending, body, name })
    }

    /// Where the bytes are until the commit, unless they are written directly.
    ///
    /// A program that ends without dropping the `OutputFile`, as on a signal, can remove that file.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(temporary, _)| temporary.as_ref())
    }

    /// Puts the bytes safely on disk, and the file in its place.
    pub fn commit(mut self) -> Result<()> {
        Ok(self.put_in_place().map_err(|error| naming(&self.name, error))?)
    }

    fn put_in_place(&mut self) -> io::Result<()> {
        let file = match &mut self.body {
            Body::Plain(file) => file,
            Body::Gzip(encoder) => encoder.try_finish().map(|()| encoder.get_mut())?,
        };
        let Some((mut temporary, target)) = self.pending.take() else { return Ok(()) };
        sync_file(file)?;
        replace(&temporary, &target)?;
        temporary.disable_cleanup(true);
        // On Windows and on SMB shares a lock keeps readers out. Closing the file lifts it in any case.
        let _ = file.unlock();
        target.parent().map_or(Ok(()), sync_folder)
    }
}

pub(crate) fn is_named_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub(crate) fn compressed<W: Write>(out: W) -> GzEncoder<W> {
    /// On patterns, higher levels take several times as long and save little.
    const LEVEL: u32 = 3;
    GzEncoder::new(out, Compression::new(LEVEL))
}

/// On Windows a virus scanner or another reader can hold `target` for a moment, so a refusal is tried again
/// for about two seconds. `TempPath::persist` would be refused by every reader, and this rename only by some.
fn replace(temporary: &Path, target: &Path) -> io::Result<()> {
    let mut pauses = (0..11).map(|attempt| Duration::from_millis(1 << attempt));
    loop {
        match (fs::rename(temporary, target), pauses.next()) {
            (Err(error), Some(pause)) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                thread::sleep(pause);
            }
            (outcome, _) => return outcome,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.body {
            Body::Plain(file) => file.write(bytes),
            Body::Gzip(encoder) => encoder.write(bytes),
        };
        written.map_err(|error| naming(&self.name, error))
    }

    /// Only gzip holds bytes back, and it compresses a series far better if it keeps them until the commit.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn naming(name: &str, error: io::Error) -> io::Error {
    let cause = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist; create it first".into(),
        _ => error.to_string(),
    };
    io::Error::new(error.kind(), Error::from(error).reworded(format!("cannot write {name}: {cause}")))
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    if std::path::absolute(path).is_ok_and(|path| is_windows_device(&path)) {
        return Ok((OpenOptions::new().write(true).open(path)?, None));
    }
    if is_windows_stream(path) {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "Windows allows no colon in a file's name"));
    }
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if old.as_ref().is_some_and(Metadata::is_dir) || path.to_string_lossy().ends_with(std::path::is_separator)
    {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a directory; name a file"));
    }
    let target = follow_links(path)?;
    if let Some(old) = &old {
        if old.is_file() && old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only; choose another name"));
        }
        // Opening it also shows that it may be written, which a rename would not ask.
        let file = OpenOptions::new().append(true).open(path)?;
        if !old.is_file() || is_descriptor(&target) {
            return Ok((file, None));
        }
    }
    let (file, temporary) = create_beside(&target)?;
    if let Some(old) = old {
        // Only the superuser may give a file away, so for others this can fail and does no harm.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())));
        }
        // A share or a USB stick that gives all files one mode may refuse even to set that one.
        if file.metadata()?.permissions() != old.permissions() {
            file.set_permissions(old.permissions())?;
        }
    }
    Ok((file, Some((temporary, target))))
}

/// The absolute path that `path` leads to, whether or not a file is there yet.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    loop {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
        let folder = folder.canonicalize()?;
        path = folder.join(name);
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = folder.join(path.read_link()?);
    }
}

/// `/dev/stdout` may lead to an ordinary file that the shell holds open, which must not be replaced.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}
