//! A search as a file.
//!
//! A damaged file could turn into a false proof that there is no solution, so the content has a digest.

use std::io::Write;
use std::path::Path;

use lifework::{ErrorKind, Result, Settings, internal};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::ledger::{Aim, Ledger};
use crate::digest::digest;
use crate::method::Ticks;
use crate::question::Question;
use crate::race::Standings;
use crate::space::Cell;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    search_version: u32,
    sha256: String,
    #[serde(borrow)]
    search: &'a RawValue,
}

#[derive(Deserialize)]
struct Versioned {
    search_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Content {
    question: Value,
    aim: Aim,
    most: Option<usize>,
    ticks: Ticks,
    solutions: Vec<Vec<Cell>>,
    partial: Option<(u64, Vec<Cell>)>,
    standings: Standings,
}

pub(super) fn write(ledger: &Ledger, question: &Question, out: &mut dyn Write) -> Result<()> {
    ledger.failure.clone().map_or(Ok(()), Err)?;
    let content = Content {
        question: question.description(),
        aim: ledger.aim,
        most: ledger.terms.most,
        ticks: ledger.ticks,
        solutions: ledger.solutions.iter().map(|solution| solution.cells.clone()).collect(),
        partial: ledger.partial.clone(),
        standings: if ledger.aim == Aim::Nothing { Standings::default() } else { ledger.race.standings() },
    };
    let search = to_raw_value(&content).map_err(std::io::Error::from)?;
    let envelope = Envelope { search_version: VERSION, sha256: digest(search.get()), search: &search };
    serde_json::to_writer(&mut *out, &envelope).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

/// Brings a new ledger to where a file has the search.
pub(super) fn read(path: &Path, ledger: &mut Ledger, question: &Question) -> Result<()> {
    let (text, refusal) = (internal::read_text(path, &Settings::default())?, |cause| {
        internal::error(ErrorKind::InvalidPattern, cause)
    });
    let damaged =
        |cause: &dyn std::fmt::Display| refusal(format!("it is no whole checkpoint of a search: {cause}"));
    let Versioned { search_version } = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
    if search_version != VERSION {
        let message = format!(
            "this checkpoint is in format {search_version}, not {VERSION}, and needs the release that wrote it"
        );
        return Err(internal::error(ErrorKind::Unsupported, message));
    }
    let envelope: Envelope = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
    if envelope.sha256 != digest(envelope.search.get()) {
        return Err(damaged(&"it has been changed since it was written"));
    }
    let content: Content = serde_json::from_str(envelope.search.get()).map_err(|cause| damaged(&cause))?;
    let own = question.description();
    if let Some((part, _)) =
        own.as_object().into_iter().flatten().find(|&(part, own)| content.question[part] != *own)
    {
        return Err(refusal(format!("this checkpoint is of a search with another {part}")));
    }
    for cells in &content.solutions {
        let Some((solution, keys)) = question.judge(cells, question.most)? else {
            return Err(question.fault(cells));
        };
        ledger.keep(solution, keys);
    }
    (ledger.ticks, ledger.partial) = (content.ticks, content.partial);
    ledger.restart(question, content.aim, content.most, content.standings);
    ledger.settle(question);
    Ok(())
}
