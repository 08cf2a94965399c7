//! Reading a stream of patterns.

use std::io::Read;

use super::{Loader, World};
use crate::cells::BLOCK_BYTES;
use crate::error::printable;
use crate::format::{ANOTHER_PATTERN, split_patterns, whole_text};
use crate::{Error, Result};

impl Loader {
    /// Reads any number of patterns that follow each other in RLE, macrocell, Life 1.05 or 1.06, MCell or apgcodes,
    /// or one pattern in any format.
    ///
    /// ```
    /// let worlds = lifework::Loader::default().read_all(&b"3o!\nx = 2, y = 2\n2o$2o!\n"[..], "two")?;
    /// assert_eq!(worlds[1].population(), 4);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn read_all(&self, source: impl Read, name: &str) -> Result<Vec<World>> {
        let (limit, mut bytes) = (self.memory(), Vec::new());
        let read = source.take(limit.bytes() / 4 + 1).read_to_end(&mut bytes).map_err(Error::from);
        read.and_then(|length| limit.check(4 * length as u128, "the input"))
            .map_err(|error| error.at(printable(name)))?;
        // What is not text is one pattern, or gets its reader's own refusal.
        let text = whole_text(&mut &bytes[..], limit).unwrap_or_default();
        let patterns = split_patterns(&text);
        if patterns.len() < 2 {
            return Ok(vec![self.read_only_one(&bytes, name)?]);
        }
        let mut held = 0;
        let read = |(number, (line, pattern)): (usize, &(usize, &str))| {
            let world = self
                .read_only_one(pattern.as_bytes(), &format!("{name}, pattern {number} (from line {line})"))?;
            held += u128::from(world.cells()?.bytes() + 2 * BLOCK_BYTES);
            limit.check(held, format_args!("holding {} patterns", patterns.len())).map(|()| world)
        };
        patterns.iter().enumerate().map(read).collect()
    }

    /// A further pattern that could not be cut off would otherwise go uncounted.
    fn read_only_one(&self, bytes: &[u8], name: &str) -> Result<World> {
        let world = self.read(bytes, name)?;
        let message = "it seems to hold another pattern, which cannot be parted from the first; give each a file \
                       of its own, or keep only their RLE";
        match world.origin.unread {
            Some(ANOTHER_PATTERN) => Err(Error::pattern(message).at(printable(name))),
            _ => Ok(world),
        }
    }
}
