//! Which format a call asks for, and what that format cannot hold.

use std::path::Path;

use anyhow::{Result, bail};
use lifework::{Edges, Format, Rule, World};

use crate::messages::WrongCall;

/// A file's extension in small letters, before any `.gz`.
pub fn extension(path: &Path) -> Option<String> {
    let of = |path: &Path| Some(path.extension()?.to_string_lossy().to_lowercase());
    of(path).and_then(|last| if last == "gz" { of(&path.with_extension("")) } else { Some(last) })
}

/// The format that the user asked for, by name or by extension.
pub fn asked(named: Option<Format>, file: Option<&Path>) -> Result<Option<Format>> {
    let Some(path) = file else { return Ok(named) };
    let format = named.or_else(|| Format::from_path(path));
    let advice = match extension(path).as_deref().filter(|_| format.is_none()) {
        None => return Ok(format),
        Some("png" | "gif") => "for a picture, use `life render`",
        Some(_) => "use one such as .rle, .mc, .cells, .txt, .lif or .bin, or --format",
    };
    bail!(WrongCall(format!("{}: its extension names no format; {advice}", path.display())))
}

/// The same where the cells are wanted. By default they are written as RLE.
pub fn asked_for_cells(named: Option<Format>, file: Option<&Path>) -> Result<Format> {
    let format = asked(named, file)?.unwrap_or(Format::Rle);
    if is_report(format) {
        let advice =
            format!("choose a pattern format such as rle or bits, or use `life run --format {format}`");
        bail!(WrongCall(format!("{format} is a report, which holds no cells; {advice}")));
    }
    Ok(format)
}

fn is_report(format: Format) -> bool {
    matches!(format, Format::Summary | Format::Json | Format::Csv)
}

/// A warning of what would make a file in this format run differently from `world`.
pub fn loss(format: Format, world: &World, minds_generation: bool) -> Option<String> {
    let (rule, grid, generation) = (world.rule(), world.grid(), world.generation());
    let keeps_grid = match format {
        Format::Rle | Format::Macrocell => return None,
        _ if is_report(format) => return None,
        Format::Life105 => true,
        // Its writer warns of the size.
        Format::Packed => grid.edges() == Edges::Dead && grid.extent().is_some(),
        _ => grid.edges() == Edges::None,
    };
    let grid = match grid.edges() {
        Edges::None => "that the grid is infinite".into(),
        _ => format!("the grid {grid} ({} edges)", grid.edges()),
    };
    let facts = [
        (format != Format::Life105 && *rule != Rule::default()).then(|| format!("the rule {rule}")),
        (!keeps_grid).then_some(grid),
        (minds_generation && *generation != 0).then(|| format!("the generation {generation}")),
    ];
    let dropped = Vec::from_iter(facts.into_iter().flatten()).join(" or ");
    (!dropped.is_empty()).then(|| format!("{format} does not record {dropped}; rle and mc keep everything"))
}
