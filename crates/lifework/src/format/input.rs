//! From a stream of bytes to a pattern: gzip or not, packed or text, and in which encoding.

use std::io::Read;

use super::encoding::{Utf16, is_binary};
use super::lines::Lines;
use super::{
    Format, Pattern, apgcode, bits, detect, gzip, life105, life106, macrocell, packed, post, rle, states,
    text,
};
use crate::memory::MemoryLimit;
use crate::{Error, ErrorKind, Result};

/// How much is seen before deciding between text and binary data.
const HEAD_BYTES: u64 = 64 << 10;

/// The start of a file's text, unpacked if it is gzip.
pub(crate) fn opening(source: &mut dyn Read) -> Result<String> {
    let mut head = Vec::new();
    source.take(HEAD_BYTES).read_to_end(&mut head)?;
    if gzip::has_signature(&head) {
        // The text before any damage is kept. The damage is for a full reading to report.
        let packed = std::mem::take(&mut head);
        let _ = gzip::content(&packed[..]).take(HEAD_BYTES).read_to_end(&mut head);
    }
    Ok(String::from_utf8_lossy(&head).into())
}

/// The whole of a text that is no pattern, unpacked if it is gzip.
pub(crate) fn whole_text(source: &mut dyn Read, limit: MemoryLimit) -> Result<String> {
    let input = Input { format: None, size: None, length: None, limit };
    let mut bytes = input.read_whole(source)?;
    if gzip::has_signature(&bytes) {
        bytes = gzip::unpack(&mut &bytes[..], None, limit, |content, _| input.read_whole(content))??;
    }
    let text = Utf16::detect(&bytes)
        .map_or_else(|| String::from_utf8_lossy(&bytes).into(), |order| order.decode(&bytes));
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// What is known about some bytes before they are read.
pub(crate) struct Input {
    /// Overrides detection.
    pub format: Option<Format>,
    /// The size of grid that the caller asks for, which a packed file cannot say for itself.
    pub size: Option<(u64, u64)>,
    /// The length of a file. Input without one may never end, so it stops at the memory limit.
    pub length: Option<u64>,
    pub limit: MemoryLimit,
}

impl Input {
    pub fn read(mut self, source: &mut dyn Read) -> Result<Pattern> {
        let head = self.read_head(source)?;
        let allowance = self.length.unwrap_or_else(|| self.limit.bytes());
        if !gzip::has_signature(&head) {
            return self.read_plain(&head, source, allowance);
        }
        // A packed grid may start with any bytes, so one of the right length must be gzip throughout.
        let may_be_packed = match self.format {
            Some(Format::Packed) => self.length == Some(packed::length(self.packed_size())),
            format => format.is_none() && packed::has_usual_length(&head),
        };
        if may_be_packed && self.length != Some(head.len() as u64) {
            return self.read_plain(&head, source, allowance);
        }
        let unpacked =
            gzip::unpack(&mut head.chain(source), self.length, self.limit, |content, allowance| {
                let mut inner = Self { length: None, ..self };
                let head = inner.read_head(content)?;
                inner.read_plain(&head, content, allowance)
            });
        match unpacked {
            Err(_) if may_be_packed => self.read_plain(&head, &mut std::io::empty(), allowance),
            outcome => outcome?,
        }
    }

    fn packed_size(&self) -> (u64, u64) {
        self.size.unwrap_or(packed::USUAL_SIZE)
    }

    fn read_head(&mut self, source: &mut dyn Read) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        source.take(HEAD_BYTES).read_to_end(&mut head)?;
        if (head.len() as u64) < HEAD_BYTES {
            self.length = Some(head.len() as u64);
        }
        Ok(head)
    }

    /// `allowance` is the length past which text counts as endless.
    fn read_plain(&self, head: &[u8], source: &mut dyn Read, allowance: u64) -> Result<Pattern> {
        match self.format {
            _ if head.is_empty() => Err(Error::pattern("it is empty, so there is no pattern to read")),
            Some(Format::Packed) => {
                packed::read(&mut head.chain(source), self.packed_size(), self.length, self.limit)
            }
            None if packed::has_usual_length(head) => self.read_packed_or_text(head),
            _ => match self.read_text(head, source, allowance)? {
                Some((_, pattern)) => Ok(pattern),
                None => Err(detect::binary_refusal(head, self.length)),
            },
        }
    }

    /// Any 400 bytes are a packed grid, so they are text only if the whole of them reads as text.
    fn read_packed_or_text(&self, bytes: &[u8]) -> Result<Pattern> {
        let has_line_break = bytes.contains(&b'\n') || bytes.contains(&b'\r');
        let doubt = match self.read_text(bytes, &mut std::io::empty(), u64::MAX) {
            Ok(Some((Format::Text | Format::Bits, _))) if !has_line_break => None,
            Ok(Some((Format::Text | Format::Bits, mut pattern))) if pattern.comments.as_str().is_empty() => {
                let warning = "read as a picture, though it has the length of a packed grid; \
                               if it is one, say so with --input-format packed";
                pattern.warn_once(warning);
                return Ok(pattern);
            }
            Ok(Some((_, pattern))) => return Ok(pattern),
            Ok(None) => {
                gzip::has_signature(bytes).then(|| "it starts like gzip; if it is, it is damaged".into())
            }
            Err(error) if error.kind() != ErrorKind::InvalidPattern => return Err(error),
            Err(error) if bytes.len() > packed::USUAL_BYTES => return Err(error),
            Err(error) => Some(format!("it looks like text, which cannot be read ({error})")),
        };
        let mut pattern = packed::read(&mut &*bytes, packed::USUAL_SIZE, self.length, self.limit)?;
        let doubt = doubt.or_else(|| packed::other_shape(self.size?));
        pattern.warnings.extend(doubt.map(|doubt| format!("read as a packed 80x40 grid, but {doubt}")));
        Ok(pattern)
    }

    /// Reads `head` and then `rest` as text. Gives `None` for binary data.
    fn read_text(
        &self,
        head: &[u8],
        rest: &mut dyn Read,
        allowance: u64,
    ) -> Result<Option<(Format, Pattern)>> {
        let mut source = head.chain(rest);
        if let Some(order) = Utf16::detect(head) {
            let text = order.decode(&self.read_whole(&mut source)?);
            return self.read_lines(Lines::new(&mut text.as_bytes(), u64::MAX, self.limit)).map(Some);
        }
        if head.contains(&0) || (self.format.is_none() && is_binary(head)) {
            return Ok(None);
        }
        if let Some(excerpt) = (self.length == Some(head.len() as u64)).then(|| post::excerpt(head)).flatten()
        {
            let (format, mut pattern) =
                self.read_lines(Lines::new(&mut &excerpt.text[..], u64::MAX, self.limit))?;
            pattern.warnings.extend(excerpt.warning);
            return Ok(Some((format, pattern)));
        }
        self.read_lines(Lines::new(&mut source, allowance, self.limit)).map(Some)
    }

    /// Leaves room under the memory limit for the text that the bytes become.
    fn read_whole(&self, source: &mut dyn Read) -> Result<Vec<u8>> {
        let (mut bytes, most) = (Vec::new(), self.limit.bytes() / 3);
        match source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            true => Err(self.limit.exceeded("the input")),
            false => Ok(bytes),
        }
    }

    fn read_lines(&self, mut lines: Lines) -> Result<(Format, Pattern)> {
        let format = self.format.map_or_else(|| detect::format(&mut lines), Ok)?;
        let pattern = match format {
            Format::Text | Format::Cells => text::read(&mut lines),
            Format::Bits => bits::read(&mut lines),
            Format::Rle => states::blaming_the_rule(|pattern| rle::read(&mut lines, pattern)),
            Format::Macrocell => states::blaming_the_rule(|pattern| macrocell::read(&mut lines, pattern)),
            Format::Apgcode => apgcode::read(&mut lines),
            Format::Life105 => life105::read(&mut lines),
            Format::Life106 => life106::read(&mut lines),
            _ => Err(Error::unsupported(format!(
                "a {format} report holds no cells, so it is not a pattern; \
                 to carry a world on, write it as rle"
            ))),
        };
        Ok((format, pattern?))
    }
}
