//! Which format a call asks for.

use std::path::Path;

use anyhow::{Result, bail};
use lifework::Format;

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
        Some(_) => "use one such as .rle, .mc, .cells, .txt, .lif, .npy or .bin, or --format",
    };
    bail!(WrongCall(format!("{}: its extension names no format; {advice}", path.display())))
}

/// The format that a call asks for, where the cells are wanted. By default they are written as RLE.
pub fn asked_for_cells(named: Option<Format>, file: Option<&Path>) -> Result<Format> {
    let format = asked(named, file)?.unwrap_or(Format::Rle);
    if format.is_report() {
        let advice =
            format!("choose a pattern format such as rle or bits, or use `life run --format {format}`");
        bail!(WrongCall(format!("{format} is a report, which holds no cells; {advice}")));
    }
    Ok(format)
}
