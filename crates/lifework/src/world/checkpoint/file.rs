//! Reading and writing the content of a run's checkpoint.

use std::io::Write;
use std::path::Path;

use super::label::{Label, Run};
use crate::cells::Cells;
use crate::files::open_file;
use crate::format::{self, Input, Snapshot, full_rule};
use crate::platform::MemoryLimit;
use crate::world::loader::place;
use crate::{Error, ErrorKind, Format, Grid, Integer, Result, World};

pub(super) fn read_label(path: &Path) -> Result<Label> {
    Label::find(&format::opening(&mut open_file(path)?.0)?)
}

/// The saved generation and cells, if they are what the label says.
pub(super) fn read(path: &Path, label: &Label, limit: MemoryLimit) -> Result<(Integer, Cells)> {
    let (mut file, length) = open_file(path)?;
    let input = Input { format: None, size: None, length, limit, is_stored: true };
    let pattern = input.read(&mut file, None).map_err(|error| {
        if error.kind() == ErrorKind::InvalidPattern { error.at("the checkpoint is damaged") } else { error }
    })?;
    let cells = place(&pattern, &Grid::default())?;
    let rule = pattern.rule.map(|rule| rule.text).unwrap_or_default();
    match label.fits(&rule, &pattern.generation, &cells) {
        true => Ok((pattern.generation, cells)),
        false => Err(Error::pattern("the checkpoint is damaged or edited: it does not match its own check")),
    }
}

pub(super) fn write(path: &Path, run: &(Run, bool), world: &World, out: &mut dyn Write) -> Result<()> {
    let ((run, denies_marks), snapshot) = (run, world.snapshot()?);
    let rule = full_rule(snapshot.rule, snapshot.grid);
    let mut label = Label::new(run.clone(), &rule, snapshot.generation, snapshot.cells);
    label.denies_marks = *denies_marks;
    let comments = snapshot.comments.headed_by(&label.comment());
    Snapshot { comments: &comments, ..snapshot }.write_whole(Format::from_path(path), out)
}
