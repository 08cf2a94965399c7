//! Zip archives, as Golly's pattern collections and NumPy's `.npz` files are.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::{gzip, whole_text};
use crate::error::{printable, quoted};
use crate::files::is_clutter;
use crate::platform::MemoryLimit;
use crate::rule::{RULE_EXTENSIONS, from_colours_file};
use crate::{Error, Hint, Result};

/// How the names of files that come with a pattern start or end.
const OPENINGS_OF_OTHERS: [&str; 3] = ["readme", "license", "licence"];
const EXTENSIONS_OF_OTHERS: [&str; 15] = [
    "rule", "table", "tree", "colors", "icons", "html", "htm", "md", "pdf", "png", "gif", "jpg", "lua", "py",
    "pl",
];
/// The members by which Microsoft's and OpenDocument's files are known.
const MEMBERS_OF_DOCUMENTS: [&str; 2] = ["[Content_Types].xml", "mimetype"];
const MOST_NAMED: usize = 20;

pub(crate) fn has_signature(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// Whether the signature goes on with a version, flags, and a method that stores or deflates.
pub(crate) fn has_member_header(head: &[u8]) -> bool {
    matches!(head, [b'P', b'K', 3, 4, 10..=63, 0 | 3, _, _, 0 | 8, 0, ..])
}

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    names: Vec<String>,
    length: u64,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
        let names: Result<_, _> = zip.file_names().map(|name| name.map(String::from)).collect();
        let names = names.map_err(|error| damaged(&error))?;
        Ok(Self { zip, names, length: bytes.len() as u64 })
    }

    /// Gives `read` the `wanted` member, or else the only pattern, and its length.
    pub fn read<T>(
        &mut self,
        wanted: Option<&str>,
        limit: MemoryLimit,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
    ) -> Result<T> {
        let index = self.choose(wanted)?;
        let name = printable(&self.names[index]);
        let member = self.zip.by_index(index).map_err(|error| damaged(&error).at(&name))?;
        let length = member.size();
        if length > gzip::most_unpacked(Some(self.length), limit) {
            return Err(limit.exceeded("the unpacked input").at(name));
        }
        // The checksum is compared only at the end, which a reader need not reach.
        let mut content = Checked(member.take(length.saturating_add(1)));
        let outcome = read(&mut content, length).and_then(|found| {
            io::copy(&mut content, &mut io::sink())?;
            if content.0.limit() == 1 { Ok(found) } else { Err(damaged(&"a member has the wrong length")) }
        });
        outcome.map_err(|error| error.at(&name))
    }

    pub fn has_several_files(&self) -> bool {
        self.names.iter().filter(|name| !file_name(name).is_empty()).count() > 1
    }

    /// Gives `take` the name and the text of each file that defines or colours a rule, `.rule` files first.
    pub fn for_each_rule(&mut self, limit: MemoryLimit, mut take: impl FnMut(&str, String)) -> Result<()> {
        let mut room = gzip::most_unpacked(Some(self.length), limit).min(limit.bytes() / 4);
        let extensions = RULE_EXTENSIONS.into_iter().chain(["colors"]);
        for (extension, (index, path)) in
            extensions.flat_map(|wanted| std::iter::repeat(wanted).zip(self.names.iter().enumerate()))
        {
            let name = file_name(path).strip_suffix(extension).and_then(|name| name.strip_suffix('.'));
            let Some(name) = name.filter(|name| !name.starts_with('.')) else { continue };
            let member = self.zip.by_index(index).map_err(|error| damaged(&error).at(printable(path)))?;
            let text = whole_text(&mut Checked(member), limit).map_err(|error| error.at(printable(path)))?;
            room =
                room.checked_sub(text.len() as u64).ok_or_else(|| limit.exceeded("the archive's rules"))?;
            take(name, if extension == "colors" { from_colours_file(name, &text) } else { text });
        }
        Ok(())
    }

    fn choose(&self, wanted: Option<&str>) -> Result<usize> {
        if self.names.iter().any(|name| MEMBERS_OF_DOCUMENTS.contains(&name.as_str())) {
            return Err(Error::pattern("it is a spreadsheet or a document; save it as CSV or as plain text"));
        }
        let those = |fits: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..self.names.len()).filter(|&index| fits(&self.names[index])))
        };
        let candidates = match wanted {
            // NumPy knows an array by its member's name without the `.npy`.
            Some(wanted) => [wanted.into(), format!("{wanted}.npy")]
                .iter()
                .flat_map(|wanted| [those(&|name| name == wanted), those(&|name| file_name(name) == wanted)])
                .find(|found| !found.is_empty())
                .unwrap_or_default(),
            None => those(&may_be_pattern),
        };
        let (cause, choices) = match (&candidates[..], wanted) {
            (&[only], _) => return Ok(only),
            ([], Some(wanted)) => {
                (format!("the archive has no member {}", quoted(wanted)), those(&may_be_pattern))
            }
            ([], None) => ("no member of the archive is named like a pattern".into(), those(&|_| true)),
            (several, _) => {
                (format!("{} members of the archive could be the pattern", several.len()), candidates.clone())
            }
        };
        let shown = |&index: &usize| format!("'{}'", printable(&self.names[index]));
        let mut listed = Vec::from_iter(choices.iter().take(MOST_NAMED).map(shown));
        if choices.len() > MOST_NAMED {
            listed.push(format!("{} more", choices.len() - MOST_NAMED));
        }
        if listed.is_empty() {
            return Err(Error::pattern(cause));
        }
        Err(Error::pattern(format!("{cause}; pick one from {}", listed.join(", "))).hinting(Hint::Member))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn may_be_pattern(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    !name.is_empty()
        && !is_clutter(&name)
        && !OPENINGS_OF_OTHERS.iter().any(|opening| name.starts_with(opening))
        && !name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS_OF_OTHERS.contains(&extension))
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    let cause = printable(&cause.to_string());
    Error::pattern(format!("the zip archive cannot be read ({cause}); get a sound copy, or unpack it first"))
}

/// A member for which any failure to read is damage, since the archive is in memory.
struct Checked<R>(R);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(damaged(&error)))
    }
}
