//! A report of a few lines, for a person.

use std::io::{self, Write};

use super::Report;

pub(super) const OPENING: &str = "Generation  ";

pub(super) fn write(report: &Report, gap: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{gap}{OPENING}{}", report.generation)?;
    write!(out, "Population  {}", report.population)?;
    let grid = match report.grid.size() {
        Some((width, height)) => {
            write!(out, " ({:.2}% of the grid)", 100.0 * report.density())?;
            format!("{width}x{height}, {} edges", report.grid.edges())
        }
        None => "the infinite plane".into(),
    };
    writeln!(out, "\nRule        {}\nGrid        {grid}", report.rule)?;
    if let Some(b) = &report.bounds {
        writeln!(out, "Bounds      {}x{}, top left cell at ({}, {})", b.width(), b.height(), b.x(), b.y())?;
    }
    report.seed.map_or(Ok(()), |seed| writeln!(out, "Seed        {seed}"))
}
