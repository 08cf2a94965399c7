//! A report as one JSON object on one line, with integers exact at any size.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::Report;
use crate::format::full_rule;
use crate::{Chance, Integer};

#[derive(Serialize)]
struct Record<'a> {
    generation: &'a Integer,
    population: &'a Integer,
    rule: String,
    bounds: Option<Bounds<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<IndexMap<usize, &'a Integer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    synchrony: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    births: Option<Option<&'a Integer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deaths: Option<Option<&'a Integer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settled: Option<bool>,
}

#[derive(Serialize)]
struct Bounds<'a> {
    x: &'a Integer,
    y: &'a Integer,
    width: &'a Integer,
    height: &'a Integer,
}

/// Spells a chance as the other formats do: `1` and `0.0000001`, where serde_json has `1.0` and `1e-7`.
struct PlainDecimals;

impl Formatter for PlainDecimals {
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value}")
    }
}

pub(crate) fn write(report: &Report, _: bool, out: &mut dyn Write) -> io::Result<()> {
    let bounds = report.bounds.as_ref();
    let record = Record {
        generation: report.generation,
        population: &report.population,
        rule: full_rule(report.rule, report.grid),
        bounds: bounds.map(|b| Bounds { x: b.x(), y: b.y(), width: b.width(), height: b.height() }),
        states: report.used_states().map(Iterator::collect),
        background: report.background(),
        seed: report.seed,
        synchrony: report.chance.as_ref().map(Chance::synchrony),
        noise: report.chance.as_ref().map(Chance::noise),
        births: report.activity.map(|step| step.map(|[births, _]| births)),
        deaths: report.activity.map(|step| step.map(|[_, deaths]| deaths)),
        settled: report.settled,
    };
    // A line comes in dozens of pieces, each of which would be a dynamic call on `out`.
    let mut line = Vec::with_capacity(256);
    record.serialize(&mut Serializer::with_formatter(&mut line, PlainDecimals))?;
    line.push(b'\n');
    out.write_all(&line)
}
