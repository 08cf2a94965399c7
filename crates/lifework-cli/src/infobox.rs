//! An identity, as a table for a terminal.

use std::io::{self, Write};

use lifework::{Identity, Place};
use lifework_viewer::{infobox, listed_objects};

use crate::table::{Cell, Style, Table};

pub const NO_PLACES: &str = "there are places only for a pattern that settles into objects which can be told apart, under an \
     isotropic rule with two states";

pub fn describe(
    identity: &Identity,
    limit: Option<u64>,
    with_places: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    for (label, value) in infobox(identity, limit, "-n") {
        writeln!(out, "{label:<12}{value}")?;
    }
    if let Some((kinds, are_emitted)) = listed_objects(identity) {
        writeln!(out)?;
        let columns = if are_emitted { &["emits", "name", "apgcode"] } else { &["count", "name", "apgcode"] };
        let mut table = Table::new(Style::Text, columns, &mut *out);
        for kind in kinds {
            let name = kind.name().unwrap_or_default();
            table.row([kind.count().into(), name.into(), kind.apgcode().into()])?;
        }
        table.finish()?;
    }
    match identity.places() {
        Some((age, places)) => {
            writeln!(out, "\nAfter {age} generations:")?;
            list_places(places, Style::Text, out)
        }
        None if with_places => writeln!(out, "\nNo list: {NO_PLACES}"),
        None => Ok(()),
    }
}

pub fn list_places(places: &[Place], style: Style, out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new(style, &["x", "y", "name", "apgcode"], out);
    for place in places {
        let (x, y) = place.corner();
        let [name, apgcode] =
            [place.name().unwrap_or_default(), place.apgcode()].map(|text| Cell::Json(text.into()));
        table.cells([Cell::Whole(x.clone()), Cell::Whole(y.clone()), name, apgcode])?;
    }
    table.finish().map(drop)
}
