//! Unpacking gzip, which may be around any format.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use crate::platform::MemoryLimit;
use crate::{Error, Result};

/// Text that is this many times the length of its gzip file may pass the memory limit.
const USUAL_RATIO: u64 = 64;
/// How far past an error in the content we look for damage that would explain it.
const DAMAGE_REACH: u64 = 32 << 20;

pub(crate) fn has_signature(head: &[u8]) -> bool {
    head.starts_with(b"\x1f\x8b\x08")
}

/// The content of a stream, with no limit to it.
pub(crate) fn content(source: impl Read) -> impl Read {
    Members::of(source)
}

/// Whether more of a stream unpacks than would by chance, if its signature were only the start of a packed
/// grid.
pub(crate) fn starts_soundly(bytes: &[u8]) -> bool {
    content(bytes).read_exact(&mut [0; 64]).is_ok()
}

/// The most that a packed file of this `length` may unpack to.
pub(crate) fn most_unpacked(length: Option<u64>, limit: MemoryLimit) -> u64 {
    limit.bytes().max(length.unwrap_or(0).saturating_mul(USUAL_RATIO))
}

/// Gives `read` the content, and the most bytes that it can have, and then checks the rest of it.
///
/// The outer error says that the gzip stream itself is unsound. `length` is the length of `source`.
pub(crate) fn unpack<T>(
    source: &mut dyn Read,
    length: Option<u64>,
    limit: MemoryLimit,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
) -> Result<Result<T>> {
    let most = most_unpacked(length, limit);
    let mut packed = source.take(most);
    let mut content =
        Watched { source: Members::of(&mut packed).take(most.saturating_add(1)), failure: None };
    let outcome = read(&mut content, most);
    let reach = if outcome.is_ok() { u64::MAX } else { DAMAGE_REACH };
    // An error here is kept in `failure`.
    let _ = io::copy(&mut (&mut content).take(reach), &mut io::sink());
    let (is_spent, failure) = (content.source.limit() == 0, content.failure);
    drop(content.source);
    if is_spent || packed.limit() == 0 {
        return Ok(Err(limit.exceeded("the unpacked input")));
    }
    failure.map_or(Ok(outcome), Err)
}

/// The members of a gzip stream, one after another. Tapes and some archivers pad them with zeros, which the
/// library would refuse.
struct Members<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Members<R> {
    fn of(source: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, source))))
    }
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.len(), rest.iter().take_while(|&&byte| byte == 0).count()) {
                (0, _) => self.0 = None,
                (_, 0) => self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner())),
                (_, zeros) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

/// A source that keeps its first error, whatever the reader above makes of it.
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
                _ => Error::of_io(error),
            };
            self.failure.get_or_insert(failure);
        })
    }
}
