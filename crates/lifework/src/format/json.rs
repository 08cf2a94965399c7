//! A report as one JSON object on one line, with integers exact at any size.

use std::io::{self, Write};

use super::Report;
use super::snapshot::full_rule;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let Report { generation, population, .. } = report;
    // A rule's canonical spelling has no character that JSON escapes.
    let rule = full_rule(report.rule, report.grid);
    write!(out, r#"{{"generation":{generation},"population":{population},"rule":"{rule}","bounds":"#)?;
    match &report.bounds {
        Some(b) => {
            write!(out, r#"{{"x":{},"y":{},"width":{},"height":{}}}"#, b.x(), b.y(), b.width(), b.height())?
        }
        None => write!(out, "null")?,
    }
    if let Some(states) = report.used_states() {
        let entries = Vec::from_iter(states.map(|(state, cells)| format!(r#""{state}":{cells}"#)));
        write!(out, r#","states":{{{}}}"#, entries.join(","))?;
    }
    if let Some(background) = report.background() {
        write!(out, r#","background":"{background}""#)?;
    }
    if let Some(seed) = report.seed {
        write!(out, r#","seed":{seed}"#)?;
    }
    if let Some(chance) = report.chance {
        write!(out, r#","synchrony":{},"noise":{}"#, chance.synchrony(), chance.noise())?;
    }
    match report.activity {
        Some(Some([births, deaths])) => write!(out, r#","births":{births},"deaths":{deaths}"#)?,
        Some(None) => write!(out, r#","births":null,"deaths":null"#)?,
        None => {}
    }
    if let Some(settled) = report.settled {
        write!(out, r#","settled":{settled}"#)?;
    }
    writeln!(out, "}}")
}
