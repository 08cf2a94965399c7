//! Reading and writing a checkpoint's file.

use std::io::{BufWriter, ErrorKind::NotFound, Write};
use std::path::Path;

use super::label::{Label, Run};
use crate::cells::Cells;
use crate::format::{self, Input, Snapshot, full_rule};
use crate::memory::MemoryLimit;
use crate::world::open_file;
use crate::world::placement;
use crate::{Error, ErrorKind, Format, Grid, Integer, OutputFile, Result, World};

/// Golly reads RLE only within this distance of the origin.
const RLE_REACH: i64 = 1_000_000_000;
/// From this many blocks of soup, macrocell's table of nodes takes tens of megabytes.
const MANY_BLOCKS: u64 = 4096;
/// A block with fewer cells than this has few nodes.
const CROWDED_BLOCK: u64 = 64;

/// The file's label, or `None` if there is no file.
pub(super) fn read_label(path: &Path) -> Result<Option<Label>> {
    match path.metadata() {
        Err(error) if error.kind() == NotFound => Ok(None),
        metadata if !metadata.as_ref().is_ok_and(std::fs::Metadata::is_file) => {
            Err(metadata.map_or_else(Error::from, |_| Error::pattern("it is not an ordinary file")))
        }
        _ => Label::find(&format::opening(&mut open_file(path)?.0)?).map(Some),
    }
}

/// The saved generation and cells, if they are what the label says.
pub(super) fn read(path: &Path, label: &Label, limit: MemoryLimit) -> Result<(Integer, Cells)> {
    let (mut file, length) = open_file(path)?;
    let pattern = Input { format: None, size: None, length, limit }.read(&mut file).map_err(|error| {
        if error.kind() == ErrorKind::InvalidPattern { error.at("the checkpoint is damaged") } else { error }
    })?;
    let cells = placement::place(&pattern, &Grid::default())?;
    let rule = pattern.rule.map(|rule| rule.text).unwrap_or_default();
    match Label::new(label.run.clone(), &rule, &pattern.generation, &cells) == *label {
        true => Ok((pattern.generation, cells)),
        false => Err(Error::pattern("the checkpoint is damaged or edited: it does not match its own check")),
    }
}

pub(super) fn write(path: &Path, run: &Run, world: &World) -> Result<()> {
    let snapshot = world.snapshot()?;
    let rule = full_rule(snapshot.rule, snapshot.grid);
    let label = Label::new(run.clone(), &rule, snapshot.generation, snapshot.cells);
    let comments = snapshot.comments.headed_by(&label.comment());
    let snapshot = Snapshot { comments: &comments, ..snapshot };

    let mut out = BufWriter::with_capacity(64 << 10, OutputFile::create(path)?);
    let mut write = |format: Format| format.write(true, || world.report(), || Ok(snapshot), &mut out);
    let suits_rle = suits_rle(snapshot.cells);
    let is_rle_wanted = match Format::from_path(path) {
        Some(Format::Rle) => true,
        Some(Format::Macrocell) => false,
        _ => is_large_soup(snapshot.cells),
    };
    match write(if suits_rle && is_rle_wanted { Format::Rle } else { Format::Macrocell }) {
        Err(error) if suits_rle && error.kind() == ErrorKind::OutOfMemory => write(Format::Rle)?,
        outcome => outcome?,
    };
    out.flush()?;
    out.into_parts().0.commit()
}

/// RLE spells out every copy of a shared block, and reads back as that many blocks.
fn suits_rle(cells: &Cells) -> bool {
    let mut distinct_blocks = 0;
    cells.fold(|_| distinct_blocks += 1, |_, _| ());
    let is_near = cells.bounds().is_none_or(|bounds| {
        let edges = [bounds.x().clone(), bounds.y().clone(), bounds.right(), bounds.bottom()];
        edges.iter().all(|edge| *edge > -RLE_REACH && *edge < RLE_REACH)
    });
    is_near && cells.block_count() <= 2 * distinct_blocks + MANY_BLOCKS
}

fn is_large_soup(cells: &Cells) -> bool {
    let blocks = cells.block_count();
    blocks >= MANY_BLOCKS && cells.population() >= blocks.saturating_mul(CROWDED_BLOCK)
}
