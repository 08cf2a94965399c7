//! A report as one row of numbers.

use std::io::{self, Write};

use super::Report;

pub(super) const HEADER: &str = "generation,population,density,x,y,width,height";

/// With no live cell, the last four fields are empty.
pub(super) fn write(report: &Report, with_header: bool, out: &mut dyn Write) -> io::Result<()> {
    if with_header {
        writeln!(out, "{HEADER}")?;
    }
    write!(out, "{},{},{},", report.generation, report.population, report.density())?;
    match &report.bounds {
        Some(bounds) => writeln!(out, "{},{},{},{}", bounds.x(), bounds.y(), bounds.width(), bounds.height()),
        None => writeln!(out, ",,,"),
    }
}
