//! From a stream of bytes to a pattern: compressed or not, binary or text, and in which encoding.

use std::io::Read;

use super::patterns::{detect, npy, packed, pbm, post, rle};
use super::stream::archive::{self, Archive};
use super::stream::encoding::{decode_utf_16, is_binary, utf_16_order};
use super::stream::{HEAD_BYTES, Lines, gzip, whole_bytes, whole_text};
use super::{Format, OwnRule, PatternFile, reports};
use crate::platform::MemoryLimit;
use crate::{Error, ErrorKind, Hint, Result};

/// What is known about some bytes before they are read.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    /// The format that the caller names, which overrides detection.
    pub format: Option<Format>,
    /// The size of grid that the caller asks for, which a packed file cannot say for itself.
    pub size: Option<(u64, u64)>,
    /// The length of a file. Input without one may never end, so it stops at the memory limit.
    pub length: Option<u64>,
    pub limit: MemoryLimit,
    /// Whether Lifework stored the bytes, so that its cells are the whole world whatever a script in them
    /// says.
    pub is_stored: bool,
}

impl Input {
    /// Reads a pattern. `member` picks one of the files in a zip archive.
    pub fn read(mut self, source: &mut dyn Read, member: Option<&str>) -> Result<PatternFile> {
        let head = self.read_head(source)?;
        // A terminal that is read again after its end waits for another Ctrl-D.
        let source = if (head.len() as u64) < HEAD_BYTES { &mut std::io::empty() } else { source };
        if !archive::has_signature(&head) {
            return match member {
                Some(_) => Err(Error::pattern("it is no zip archive, so it has no members; name none")
                    .hinting(Hint::Member)),
                None => self.read_file(&head, source),
            };
        }
        let bytes = whole_bytes(&mut head.chain(source), self.limit)?;
        match Archive::open(&bytes) {
            Ok(archive) => self.read_archive(archive, member),
            Err(_)
                if member.is_none()
                    && self.may_be_packed(&head)
                    && (self.format.is_some() || !archive::has_member_header(&head)) =>
            {
                self.read_file(&head, &mut &bytes[head.len()..])
            }
            Err(error) => Err(error),
        }
    }

    fn read_archive(self, mut archive: Archive, member: Option<&str>) -> Result<PatternFile> {
        let mut pattern = archive.read(member, self.limit, |content, length| {
            let mut inner = Self { length: Some(length), ..self };
            let head = inner.read_head(content)?;
            inner.read_file(&head, content)
        })?;
        if archive.has_several_files() {
            pattern.leave_unread("other members of an archive");
        }
        let take = |name: &str, text| pattern.own_rules.push(OwnRule { name: name.into(), text, line: None });
        archive.for_each_rule(self.limit, take).map(|()| pattern)
    }

    /// A packed grid may start with any bytes, so a signature counts only if the rest agrees with it.
    fn may_be_packed(&self, head: &[u8]) -> bool {
        match self.format {
            Some(Format::Packed) => self.length == Some(packed::length(self.packed_size())),
            format => format.is_none() && packed::has_usual_length(head),
        }
    }

    /// Reads `head` and then `source`, which may be gzipped.
    fn read_file(self, head: &[u8], source: &mut dyn Read) -> Result<PatternFile> {
        let allowance = self.length.unwrap_or_else(|| self.limit.bytes());
        if !gzip::has_signature(head) {
            return self.read_plain(head, source, allowance);
        }
        let may_be_packed = self.may_be_packed(head);
        if may_be_packed && self.length != Some(head.len() as u64) {
            return self.read_plain(head, source, allowance);
        }
        let unpacked =
            gzip::unpack(&mut head.chain(source), self.length, self.limit, |content, allowance| {
                let mut inner = Self { length: None, ..self };
                let head = inner.read_head(content)?;
                inner.read_plain(&head, content, allowance)
            });
        match unpacked {
            Err(_) if may_be_packed && (self.format.is_some() || !gzip::starts_soundly(head)) => {
                self.read_plain(head, &mut std::io::empty(), allowance)
            }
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

    /// Reads bytes that are not compressed. `allowance` is the length past which text counts as endless.
    fn read_plain(&self, head: &[u8], source: &mut dyn Read, allowance: u64) -> Result<PatternFile> {
        if self.format.is_none() {
            detect::refuse_image(head)?;
        }
        match self.format {
            _ if head.is_empty() => Err(Error::pattern("it is empty, so there is no pattern to read")),
            Some(Format::Packed) => {
                packed::read(&mut head.chain(source), self.packed_size(), self.length, self.limit)
            }
            Some(Format::Npy) => npy::read(head, source, self.length, self.limit),
            None if npy::has_signature(head) => npy::read(head, source, self.length, self.limit),
            None | Some(Format::Pbm) if pbm::kind(head) == Some(4) => {
                match pbm::read_raw(head, source, self.length, self.limit) {
                    Err(_) if self.may_be_packed(head) && !pbm::has_raw_header(head) => {
                        self.read_packed(head)
                    }
                    outcome => outcome,
                }
            }
            None if packed::has_usual_length(head) => self.read_packed_or_text(head),
            _ => match self.read_text(head, source, allowance)? {
                Some(pattern) => Ok(pattern),
                None => Err(detect::binary_refusal(head, self.length)),
            },
        }
    }

    /// Any 400 bytes are a packed grid, unless the whole of them reads as a pattern or is lines of text.
    fn read_packed_or_text(&self, bytes: &[u8]) -> Result<PatternFile> {
        let text = whole_text(&mut &*bytes, self.limit).unwrap_or_default();
        let is_in_lines = text.contains(['\n', '\r']);
        let is_printable = !text.trim().is_empty()
            && !text.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace());
        let is_picture = |pattern: &PatternFile| matches!(pattern.format, Some(Format::Text | Format::Bits));
        match self.read_text(bytes, &mut std::io::empty(), u64::MAX) {
            Ok(Some(pattern)) if is_in_lines || !is_picture(&pattern) => Ok(pattern),
            Err(error) if error.kind() != ErrorKind::InvalidPattern => Err(error),
            Err(error) if is_printable && (is_in_lines || rle::is_header(&text)) => Err(error),
            _ => self.read_packed(bytes),
        }
    }

    fn read_packed(&self, bytes: &[u8]) -> Result<PatternFile> {
        self.size.map_or(Ok(()), packed::refuse_other_shape)?;
        packed::read(&mut &*bytes, packed::USUAL_SIZE, self.length, self.limit)
    }

    /// Reads `head` and then `rest` as text. Gives `None` for binary data.
    fn read_text(&self, head: &[u8], rest: &mut dyn Read, allowance: u64) -> Result<Option<PatternFile>> {
        let mut source = head.chain(rest);
        if let Some(order) = utf_16_order(head) {
            let text = decode_utf_16(&whole_bytes(&mut source, self.limit)?, order);
            let mut text = text.as_bytes();
            return self.read_lines(Lines::new(&mut text, allowance.saturating_mul(2), self.limit)).map(Some);
        }
        if head.contains(&0) || (self.format.is_none() && is_binary(head)) {
            return Ok(None);
        }
        if let Some(excerpt) = (self.length == Some(head.len() as u64)).then(|| post::excerpt(head)).flatten()
        {
            let mut pattern = self.read_lines(Lines::new(&mut &excerpt.text[..], u64::MAX, self.limit))?;
            excerpt.unread.into_iter().for_each(|what| pattern.leave_unread(what));
            return Ok(Some(pattern));
        }
        self.read_lines(Lines::new(&mut source, allowance, self.limit)).map(Some)
    }

    fn read_lines(&self, mut lines: Lines) -> Result<PatternFile> {
        let format = self.format.map_or_else(|| detect::format(&mut lines), Ok)?;
        let read = format.entry().read.ok_or_else(|| reports::refusal(format))?;
        let mut pattern = PatternFile { format: Some(format), ..read(&mut lines, self.format)? };
        pattern.script.is_of_saved_world |= self.is_stored;
        pattern.script.check(&mut pattern.comments)?;
        Ok(pattern)
    }
}
