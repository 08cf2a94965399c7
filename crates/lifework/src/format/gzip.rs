//! Gzip around any other format.

use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::memory::MemoryLimit;
use crate::{Error, Result};

/// Text that is this many times the length of its gzip file may pass the memory limit.
const USUAL_RATIO: u64 = 64;
/// How far past an error in the content we look for damage that would explain it.
const DAMAGE_REACH: u64 = 32 << 20;

pub(super) fn has_signature(head: &[u8]) -> bool {
    head.starts_with(b"\x1f\x8b\x08")
}

pub(crate) fn is_named_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The content of a stream, with no limit to it.
pub(super) fn content(source: impl Read) -> impl Read {
    MultiGzDecoder::new(source)
}

/// Gives `read` the content, and the most bytes that it can have, and then checks the rest of it.
///
/// The outer error says that the gzip stream itself is unsound. `length` is that of `source`.
pub(super) fn unpack<T>(
    source: &mut dyn Read,
    length: Option<u64>,
    limit: MemoryLimit,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
) -> Result<Result<T>> {
    let most = limit.bytes().max(length.unwrap_or(0).saturating_mul(USUAL_RATIO));
    let packed = MultiGzDecoder::new(source.take(most));
    let mut content = Watched { source: packed.take(most.saturating_add(1)), failure: None };
    let outcome = read(&mut content, most);
    let reach = if outcome.is_ok() { u64::MAX } else { DAMAGE_REACH };
    // An error here is kept in `failure`.
    let _ = io::copy(&mut (&mut content).take(reach), &mut io::sink());
    if content.source.limit() == 0 || content.source.get_ref().get_ref().limit() == 0 {
        return Ok(Err(limit.exceeded("the unpacked input")));
    }
    content.failure.map_or(Ok(outcome), Err)
}

/// Keeps the first error, whatever the reader above makes of it.
struct Watched<R> {
    source: R,
    failure: Option<Error>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect_err(|error| {
            let failure = match error.kind() {
                io::ErrorKind::Interrupted => return,
                io::ErrorKind::UnexpectedEof => {
                    Error::pattern("its gzip data is cut short; get the whole file")
                }
                io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                    Error::pattern(format!("its gzip data is damaged ({error}); get a sound copy"))
                }
                kind => io::Error::new(kind, error.to_string()).into(),
            };
            self.failure.get_or_insert(failure);
        })
    }
}
