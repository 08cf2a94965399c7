//! Pattern files and reports, one module a format. Nothing here knows an engine or a world.
//!
//! Bytes come in through [`input`], which unpacks [`gzip`] and an [`archive`], and tells binary data from text.
//! Text is cleaned a line at a time by [`lines`], recognised by [`detect`], and read into a [`PatternFile`].
//! Going out, a [`Snapshot`] is written as a pattern and a [`Report`] as figures.

mod apgcode;
mod archive;
mod bits;
mod comments;
mod coordinates;
mod csv;
mod dblife;
mod detect;
mod encoding;
mod gzip;
mod headings;
mod input;
mod json;
mod json_rows;
mod keys;
mod labels;
mod life105;
mod life106;
mod lines;
mod losses;
mod macrocell;
mod marks;
mod mcell;
mod npy;
mod own_rules;
mod packed;
mod pattern;
mod pbm;
mod plaintext;
mod post;
mod report;
mod rle;
mod row_writer;
mod rows;
mod sample;
mod script;
mod series;
mod size_line;
mod snapshot;
mod states;
mod stream;
mod summary;
mod text;
mod unique_keys;
mod whole;

#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::Path;

pub(crate) use apgcode::{is_code as is_apgcode, spell as spell_apgcode};
pub(crate) use comments::{CHECKPOINT_MARK, Comments};
pub(crate) use encoding::{decode, without_utf_16};
pub(crate) use gzip::{compressed, is_named_gzip};
pub(crate) use input::{Input, opening, whole_text};
pub(crate) use losses::golly_differences;
pub(crate) use macrocell::have_same_nodes;
pub(crate) use marks::{is_dead_mark, is_live_mark};
pub(crate) use npy::write_series as write_npy_series;
pub(crate) use own_rules::OwnRule;
pub(crate) use packed::size_warning;
pub(crate) use pattern::{ANOTHER_PATTERN, Claim, PatternFile};
pub(crate) use report::Report;
pub(crate) use snapshot::{Snapshot, full_rule};
pub(crate) use states::SeenStates;
pub(crate) use stream::split as split_patterns;
pub(crate) use unique_keys::UniqueKeys;

use crate::error::printable;
use crate::{Error, Result, Warning};

/// A way to write a world down: as a pattern, which can be read back, or as a report.
///
/// ```
/// use lifework::{Format, World};
///
/// assert_eq!(World::load("block")?.to_bytes(Format::Bits)?, b"11\n11\n");
/// assert_eq!(Format::from_path("gun.mc.gz".as_ref()), Some(Format::Macrocell));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A picture: `O` for a live cell and a space for a dead one.
    Text,
    /// A picture of `1` and `0`.
    Bits,
    /// One bit a cell with no header, 80x40 unless a size is given.
    Packed,
    /// Run-length encoding, which keeps the states, rule, grid, position, generation and comments.
    Rle,
    /// Golly's macrocell, which keeps what RLE does, and suits huge patterns that repeat themselves.
    Macrocell,
    /// LifeWiki's plaintext: comments, and a picture of `O` and `.`.
    Cells,
    /// Life 1.05: pictures of `*` and `.` with their positions, and the rule.
    Life105,
    /// Life 1.06: the coordinates of each live cell.
    Life106,
    /// Catagolue's code for a still life, an oscillator or a ship, such as `xq4_153`. It keeps no place or phase.
    Apgcode,
    /// A report of a few lines, for a person.
    Summary,
    /// A report as one JSON object on one line. What is read as JSON is an array of rows.
    Json,
    /// A report as one row under a header.
    Csv,
    /// NumPy's file of an array of rows, or of a [series](crate::Recorder::set_length) of those.
    Npy,
    /// Netpbm's bitmap, with black for a live cell.
    Pbm,
    /// The column and then the row of each live cell, perhaps under their count. It is only read.
    Xy,
    /// The same with the row first. It is only read.
    Yx,
    /// A width and a height, and then [`Xy`](Self::Xy). It is only read, and never detected.
    SizeXy,
    /// A height and a width, and then [`Yx`](Self::Yx). It is only read, and never detected.
    SizeYx,
    /// The format of Mirek Wójtowicz's MCell. It is only read.
    Mcell,
    /// The format of David Bell's dblife. It is only read.
    Dblife,
}

crate::named::by_name!(Format, "format");

impl Format {
    const NAMES: [(Self, &str); 20] = [
        (Self::Text, "text"),
        (Self::Bits, "bits"),
        (Self::Packed, "packed"),
        (Self::Rle, "rle"),
        (Self::Macrocell, "mc"),
        (Self::Cells, "cells"),
        (Self::Life105, "life105"),
        (Self::Life106, "life106"),
        (Self::Apgcode, "apgcode"),
        (Self::Summary, "summary"),
        (Self::Json, "json"),
        (Self::Csv, "csv"),
        (Self::Npy, "npy"),
        (Self::Pbm, "pbm"),
        (Self::Xy, "xy"),
        (Self::Yx, "yx"),
        (Self::SizeXy, "size-xy"),
        (Self::SizeYx, "size-yx"),
        (Self::Mcell, "mcell"),
        (Self::Dblife, "dblife"),
    ];

    /// The format that a file of this name is written in, before any `.gz`. Reading never goes by the name.
    pub fn from_path(path: &Path) -> Option<Self> {
        let path = if is_named_gzip(path) { Path::new(path.file_stem()?) } else { path };
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Text),
            "bin" => Some(Self::Packed),
            "lif" | "life" => Some(Self::Life106),
            "jsonl" | "ndjson" => Some(Self::Json),
            name => name.parse().ok().filter(|format: &Self| format.check_writable().is_ok()),
        }
    }

    /// Like [`from_path`](Self::from_path), with an error that says which extensions there are.
    #[doc(hidden)]
    pub fn for_saving(path: &Path) -> Result<Self> {
        let message =
            "its extension names no format; end it with .rle, .mc, .txt, .lif, .bin, .npy, .json or .csv";
        Self::from_path(path).ok_or_else(|| Error::argument(message).at(printable(&path.to_string_lossy())))
    }

    /// Refuses a format that is only read.
    pub fn check_writable(self) -> Result<()> {
        use Format::{Dblife, Mcell, SizeXy, SizeYx, Xy, Yx};
        let (files, instead) = match self {
            Xy | Yx | SizeXy | SizeYx => (format!("{self} files"), "life106"),
            Mcell | Dblife => (format!("{self} files"), "rle"),
            _ => return Ok(()),
        };
        Err(Error::argument(format!("{files} are read but not written; use the format {instead}")))
    }

    /// Writes one generation of a series, and returns a warning if reading it back takes care.
    ///
    /// `snapshot` is called only if the format needs the cells. What is refused leaves no byte.
    pub(crate) fn write<'a>(
        self,
        first: bool,
        report: impl FnOnce() -> Result<Report<'a>>,
        snapshot: impl FnOnce() -> Result<Snapshot<'a>>,
        out: &mut dyn Write,
    ) -> Result<Option<Warning>> {
        let gap = if first { "" } else { "\n" };
        match self {
            Self::Text => text::write(&snapshot()?, gap, out)?,
            Self::Bits => bits::write(&snapshot()?, gap, out)?,
            Self::Packed => return packed::write(&snapshot()?, out),
            Self::Rle => rle::write(&snapshot()?, gap, out)?,
            Self::Macrocell => macrocell::write(&snapshot()?, gap, out)?,
            Self::Cells => plaintext::write(&snapshot()?, gap, out)?,
            Self::Life105 => life105::write(&snapshot()?, gap, out)?,
            Self::Life106 => life106::write(&snapshot()?, gap, out)?,
            Self::Summary => summary::write(&report()?, gap, out)?,
            Self::Json => json::write(&report()?, out)?,
            Self::Csv => csv::write(&report()?, first, out)?,
            Self::Npy if first => npy::write(&snapshot()?, out)?,
            Self::Npy => return Err(Error::argument("an npy file holds one generation, and not a series")),
            Self::Pbm => pbm::write(&snapshot()?, out)?,
            only_read => only_read.check_writable()?,
        }
        Ok(None)
    }
}
