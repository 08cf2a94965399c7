//! Showing a search while it runs, and writing what it has found.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::HumanDuration;
use lifework::{Format, Integer, Pattern, Recorder, Rule, RuleSymmetry};
use lifework_search::{Outcome, Searching, Solution, Watch};
use serde::Serialize;

use crate::formats;
use crate::messages::{self, WrongCall};
use crate::progress::Gauge;
use crate::sink::{Sink, partial_name};

/// The columns and rows of cells that the picture under the line of progress can show.
const PICTURE: [i64; 2] = [78, 36];

pub struct SearchGauge {
    watch: Watch,
    wants_smallest: bool,
    started: Instant,
}

impl SearchGauge {
    pub fn new(watch: Watch, wants_smallest: bool) -> Self {
        Self { watch, wants_smallest, started: Instant::now() }
    }
}

impl Gauge for SearchGauge {
    fn describe(&mut self, found: &Integer) -> String {
        let line = format!("{:#}: {}", HumanDuration(self.started.elapsed()), self.watch.activity());
        let (title, pattern) = match (self.watch.latest(), self.watch.partial()) {
            (Some(best), _) if self.wants_smallest => {
                (format!("the smallest so far has {} cells", best.population()), best.pattern().clone())
            }
            (Some(latest), _) => (format!("the latest of {found} found"), latest.pattern().clone()),
            (None, Some(partial)) => ("the best partial result".into(), partial),
            (None, None) => return line,
        };
        format!("{line}\n{title}:\n{}", picture(&pattern))
    }

    fn resume(&mut self, _: &Integer) -> Option<String> {
        self.watch.has_worked().then(|| "the search".into())
    }
}

/// The top left of a pattern, with two rows of cells to a line.
fn picture(pattern: &Pattern) -> String {
    let (pattern, side) =
        (pattern.at(0, 0), |length: &Integer, most: i64| length.to_i64().unwrap_or(most).min(most));
    let [width, height] = pattern
        .bounds()
        .map_or([0; 2], |bounds| [side(bounds.width(), PICTURE[0]), side(bounds.height(), PICTURE[1])]);
    let is_taken = |x, y| usize::from(pattern.state(x, y) != 0);
    let line = |y| {
        String::from_iter((0..width).map(|x| [' ', '▀', '▄', '█'][is_taken(x, y) + 2 * is_taken(x, y + 1)]))
    };
    Vec::from_iter((0..height).step_by(2).map(line)).join("\n")
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: String,
    count: usize,
    patterns: Vec<Entry<'a>>,
    partial: Option<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rle: String,
    population: u64,
    apgcode: Option<&'a str>,
}

fn rle(pattern: &Pattern) -> lifework::Result<String> {
    Ok(String::from_utf8_lossy(&pattern.world()?.to_bytes(Format::Rle)?).into())
}

/// Where the answer goes, opened before the work so that a bad place or format fails at once.
pub struct Destination {
    sink: Sink,
    format: Format,
    file: Option<PathBuf>,
}

impl Destination {
    /// A place for patterns of a rule, which may be known to `recur`, and of which there may be `many`.
    pub fn open(
        named: Option<Format>,
        file: Option<&Path>,
        rule: &Rule,
        recur: bool,
        many: bool,
    ) -> Result<Self> {
        let format = formats::asked(named, file)?.unwrap_or(Format::Rle);
        format.check_writable()?;
        let fault = match format {
            Format::Json | Format::Rle => None,
            Format::Apgcode if !recur => Some("is only for patterns with a period"),
            Format::Apgcode if rule.symmetry() == RuleSymmetry::Other => {
                Some("needs an isotropic or hexagonal rule")
            }
            Format::Apgcode | Format::Text | Format::Bits | Format::Cells => None,
            Format::Packed => Some("is for a grid with edges"),
            Format::Npy | Format::Pbm if file.is_none() => Some("is binary, and needs -o FILE"),
            _ if format.is_report() => Some("is no report of a search"),
            _ => many.then_some("holds only one pattern"),
        };
        if let Some(fault) = fault {
            bail!(WrongCall(format!("the format {format} {fault}; choose rle or json")));
        }
        if let Some(path) =
            file.filter(|path| named.is_none() && format != Format::Json && Format::from_path(path).is_some())
        {
            Pattern::default().with_rule(rule.clone())?.world()?.format_for(path)?;
        }
        // The exit code is part of the answer, so it is owed even to a reader who has left.
        Ok(Self { sink: Sink::open(file)?.outlasting_reader(true), format, file: file.map(Path::to_owned) })
    }

    /// Writes the answer. That of a search which has stopped goes beside a file, where it cannot pass for the whole,
    /// unless it is JSON and the caller has asked for that stop.
    pub fn deliver(mut self, searching: &Searching, is_stop_asked: bool) -> Result<()> {
        let (outcome, solutions) = (searching.outcome(), searching.solutions());
        let partial = searching.watch().partial().filter(|_| outcome == Outcome::Stopped);
        let (partial, is_json) = (partial.as_ref().map(rle).transpose()?, self.format == Format::Json);
        if !is_json && solutions.is_empty() {
            partial
                .inspect(|text| messages::say(format_args!("the best partial result:\n{}", text.trim_end())));
            return Ok(());
        }
        let bytes =
            if is_json { report(outcome, &solutions, partial)? } else { patterns(&solutions, self.format)? };
        if outcome != Outcome::Stopped || (is_json && is_stop_asked) {
            return self.sink.deliver(|out| out.write_all(&bytes));
        }
        let path = self.file.as_deref().and_then(partial_name);
        self.sink.keep_part(path.as_deref(), |out| out.write_all(&bytes))?;
        path.inspect(|path| messages::say(format_args!("{} holds the answer so far", path.display())));
        Ok(())
    }
}

fn report(outcome: Outcome, solutions: &[Solution], partial: Option<String>) -> Result<Vec<u8>> {
    let mut patterns = Vec::new();
    for one in solutions {
        patterns.push(Entry {
            rle: rle(one.pattern())?,
            population: one.population(),
            apgcode: one.apgcode(),
        });
    }
    let report = Report { outcome: outcome.to_string(), count: patterns.len(), patterns, partial };
    Ok((serde_json::to_string(&report)? + "\n").into_bytes())
}

fn patterns(solutions: &[Solution], format: Format) -> Result<Vec<u8>> {
    let mut recorder = Recorder::new(format, Vec::new());
    let mut text = Vec::new();
    for solution in solutions {
        match (format, solution.apgcode()) {
            (Format::Apgcode, code) => text.push(format!("{}\n", code.unwrap_or_default())),
            (Format::Rle, code) => {
                let name = code.map_or(String::new(), |code| format!("#C {code}\n"));
                text.push(rle(solution.pattern())?.replacen("x = ", &format!("{name}x = "), 1));
            }
            _ => recorder.record(&solution.pattern().world()?)?,
        }
    }
    Ok([recorder.finish()?, text.join(if format == Format::Rle { "\n" } else { "" }).into_bytes()].concat())
}
