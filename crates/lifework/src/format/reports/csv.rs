//! A report as one row of numbers.

use std::io::{self, Write};

use super::Report;
use crate::format::stream::starts_in_any_case;

const HEADER: &str = "generation,population,density,x,y,width,height";

pub(crate) fn is_header(line: &str) -> bool {
    starts_in_any_case(line, HEADER)
}

/// With no live cell, the four fields of the box are empty.
pub(crate) fn write(report: &Report, with_header: bool, out: &mut dyn Write) -> io::Result<()> {
    if with_header {
        writeln!(out, "{HEADER}{}", if report.activity.is_some() { ",births,deaths" } else { "" })?;
    }
    write!(out, "{},{},{},", report.generation, report.population, report.density())?;
    match &report.bounds {
        Some(bounds) => write!(out, "{},{},{},{}", bounds.x(), bounds.y(), bounds.width(), bounds.height())?,
        None => write!(out, ",,,")?,
    }
    match report.activity {
        Some(Some([births, deaths])) => writeln!(out, ",{births},{deaths}"),
        Some(None) => writeln!(out, ",,"),
        None => writeln!(out),
    }
}
