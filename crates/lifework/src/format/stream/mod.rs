//! From bytes to text: archives, compression, encodings and lines. Nothing here knows what the text means.

pub(super) mod archive;
pub(super) mod encoding;
pub(super) mod gzip;
mod lines;

use std::io::Read;

use encoding::{decode, decode_utf_16, utf_16_order};
pub(super) use lines::{Line, Lines, starts_in_any_case, wholly_unwrapped, without_closing_marks};

use crate::Result;
use crate::platform::MemoryLimit;

/// How much is seen before deciding between text and binary data.
pub(super) const HEAD_BYTES: u64 = 64 << 10;

/// The start of a file's text, unpacked if it is gzip.
pub(crate) fn opening(source: &mut dyn Read) -> Result<String> {
    let mut head = Vec::new();
    source.take(HEAD_BYTES).read_to_end(&mut head)?;
    if gzip::has_signature(&head) {
        // The text before any damage is kept. The damage is for a full reading to report.
        let packed = std::mem::take(&mut head);
        let _ = gzip::content(&packed[..]).take(HEAD_BYTES).read_to_end(&mut head);
    }
    Ok(decode(&head).into())
}

/// The whole of a text that is no pattern, unpacked if it is gzip.
pub(crate) fn whole_text(source: &mut dyn Read, limit: MemoryLimit) -> Result<String> {
    let mut bytes = whole_bytes(source, limit)?;
    if gzip::has_signature(&bytes) {
        bytes = gzip::unpack(&mut &bytes[..], None, limit, |content, _| whole_bytes(content, limit))??;
    }
    Ok(utf_16_order(&bytes).map_or_else(|| decode(&bytes).into(), |order| decode_utf_16(&bytes, order)))
}

/// The whole of a stream, if the memory limit also has room for the text that its bytes become.
pub(super) fn whole_bytes(source: &mut dyn Read, limit: MemoryLimit) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), limit.bytes() / 3);
    match source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        true => Err(limit.exceeded("the input")),
        false => Ok(bytes),
    }
}
