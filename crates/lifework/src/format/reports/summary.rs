//! A report of a few lines, for a person.

use std::io::{self, Write};

use super::Report;
use crate::Edges;
use crate::format::gap;
use crate::format::stream::starts_in_any_case;

const OPENING: &str = "Generation  ";

pub(crate) fn is_opening(line: &str) -> bool {
    starts_in_any_case(line, OPENING)
}

pub(crate) fn write(report: &Report, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}{OPENING}{}", gap(is_first), report.generation)?;
    write!(out, "Population  {}", report.population)?;
    if report.grid.size().is_some() {
        write!(out, " ({:.2}% of the grid)", 100.0 * report.density())?;
    }
    if let Some(background) = report.background() {
        write!(out, " (cells that differ from the background, which is {background})")?;
    }
    if let Some(states) = report.used_states().map(Vec::from_iter).filter(|states| !states.is_empty()) {
        let entries = Vec::from_iter(states.iter().map(|(state, cells)| format!("{state}: {cells}")));
        write!(out, "\nStates      {}", entries.join(", "))?;
    }
    let grid = match report.grid.edges() {
        Edges::None => "the infinite plane".into(),
        edges if report.grid.is_straight() => format!("{}, {edges} edges", report.grid.dimensions()),
        edges => format!("{}, {edges} edges (:{})", report.grid.dimensions(), report.grid),
    };
    writeln!(out, "\nRule        {}\nGrid        {grid}", report.rule)?;
    if let Some(b) = &report.bounds {
        writeln!(out, "Bounds      {}x{}, top left cell at ({}, {})", b.width(), b.height(), b.x(), b.y())?;
    }
    if let Some(chance) = report.chance {
        writeln!(out, "Chance      {chance}")?;
    }
    if let Some(Some([births, deaths])) = report.activity {
        writeln!(out, "Births      {births}\nDeaths      {deaths}")?;
    }
    if let Some(settled) = report.settled {
        writeln!(out, "Settled     {}", if settled { "yes" } else { "no" })?;
    }
    report.seed.map_or(Ok(()), |seed| writeln!(out, "Seed        {seed}"))
}
