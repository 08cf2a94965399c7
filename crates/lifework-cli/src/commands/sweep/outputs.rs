//! A sweep's table, series and plots: checked before the work, and written so that each can fail alone.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use lifework::{Ensemble, Figure, Run, Survey};
use serde_json::Value;

use super::SweepCommand;
use crate::messages::{self, WrongCall};
use crate::overwriting::is_rule_file;
use crate::sink::{self, Sink, as_file, partial_name};
use crate::table::{Style, Table};
use crate::{curves, formats, hints};

/// Refuses outputs that would replace each other or an input.
pub fn check(command: &SweepCommand) -> Result<()> {
    let SweepCommand { plot, series, series_plot, report, checkpoint, cases, .. } = command;
    let (series_file, table_file) = (series.as_deref().and_then(as_file), report.file());
    let files = [plot.as_deref(), series_file, series_plot.as_deref(), table_file, checkpoint.file()];
    let files = Vec::from_iter(files.into_iter().flatten());
    let is_repeat = |&at: &usize| files[..at].iter().any(|earlier| sink::is_one_file(earlier, files[at]));
    if let Some(file) = (0..files.len()).find(is_repeat).map(|at| files[at].display()) {
        bail!(WrongCall(format!("{file}: two results cannot share a file; name one for each")));
    }
    if let Some(file) = files.iter().find(|file| holds_rule(file, &cases.rule)) {
        bail!(WrongCall(format!("{}: a result cannot replace a rule file; name another", file.display())));
    }
    if series.is_some() && series_file.is_none() && table_file.is_none() {
        bail!(WrongCall::new("the series and the table cannot share stdout; give the table a file with -o"));
    }
    if series_file.and_then(formats::extension).is_some_and(|extension| extension == "svg") {
        bail!(WrongCall::new("--series writes the figures; to draw them, use --series-plot"));
    }
    checkpoint.check(None, table_file)
}

/// A rule's name can lead to a file in any of several folders, so every `.rule` file counts.
fn holds_rule(file: &Path, rules: &[String]) -> bool {
    let mut paths = rules.iter().map(Path::new).filter(|path| is_rule_file(path));
    file.canonicalize().is_ok_and(|target| is_rule_file(file) || is_rule_file(&target))
        || paths.any(|path| sink::is_one_file(file, path))
}

pub struct Outputs<'a> {
    command: &'a SweepCommand,
    survey: &'a Survey,
    /// The table, until writing a single run to it fails.
    table: io::Result<Table<Sink>>,
    style: Style,
    /// The case of the last single run, and its labels.
    labels: (u64, Vec<Figure>),
    series: Option<(Style, Sink)>,
    plot: Option<Sink>,
    series_plot: Option<Sink>,
}

impl<'a> Outputs<'a> {
    pub fn open(command: &'a SweepCommand, survey: &'a Survey) -> Result<Self> {
        let (style, out) = command.report.open()?;
        let (plot, series_plot) =
            (open_plot(command.plot.as_deref())?, open_plot(command.series_plot.as_deref())?);
        let open_series = |path| -> Result<_> {
            Ok((Style::of_file(path, Style::Csv)?, Sink::open(as_file(path))?.outlasting_reader(true)))
        };
        let series = command.series.as_deref().map(open_series).transpose()?;
        let out = out.outlasting_reader(plot.is_some() || series.is_some() || series_plot.is_some());
        let columns = if command.per_run { survey.run_columns() } else { survey.row_columns() };
        let (table, labels) = (Ok(Table::new(style, columns.leak(), out)), (0, survey.labels(0)));
        Ok(Self { command, survey, table, style, labels, series, plot, series_plot })
    }

    /// A failure ends the work only if the table is all that the work is for.
    pub fn write_run(&mut self, case: u64, run: &Run) -> io::Result<()> {
        let Ok(table) = &mut self.table else { return Ok(()) };
        if self.labels.0 != case {
            self.labels = (case, self.survey.labels(case));
        }
        match table.row(cells(&self.labels.1, run.figures())) {
            Err(error) if self.series.is_some() || self.plot.is_some() || self.series_plot.is_some() => {
                self.table = Err(error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Writes all that can be written, and fails if any output did.
    pub fn finish(self, ensembles: &[Ensemble]) -> Result<()> {
        let Self { command, survey, table, style, series, plot, series_plot, .. } = self;
        let rows = if command.per_run { &[] } else { ensembles };
        let written = table.map_err(Into::into).and_then(|table| write_statistics(survey, rows, table));
        let rescue = || {
            let table = Table::new(style, survey.row_columns().leak(), Sink::in_place_of_file()?);
            write_statistics(survey, ensembles, table)
        };
        let outcomes = [
            if written.is_err() && command.report.file().is_some() { rescue() } else { Ok(()) },
            written,
            series.map_or(Ok(()), |(style, out)| write_series(survey, ensembles, style, out)),
            write_plot(plot, || curves::of_rows(survey, ensembles)),
            write_plot(series_plot, || curves::of_series(survey, ensembles, command.every.is_none())),
        ];
        let mut failures = Vec::from_iter(outcomes.into_iter().filter_map(Result::err));
        let last = failures.pop();
        failures.iter().for_each(say_failure);
        last.map_or(Ok(()), Err)
    }

    /// Writes the figures of a sweep that was stopped. A file is whole or not at all, so they go beside it.
    pub fn keep_part(self, ensembles: &[Ensemble], total: u64) {
        let Self { command, survey, table, style, series, .. } = self;
        let done: u64 = ensembles.iter().flat_map(Ensemble::rows).map(|row| row.runs()).sum();
        let advice = "with --checkpoint FILE, a sweep can be stopped and resumed";
        if done == 0 {
            return messages::say(format_args!("stopped before any run could be counted; {advice}"));
        }
        messages::say(format_args!("stopped after the first {done} of {total} runs; {advice}"));
        let keep_table = || match command.report.file().and_then(partial_name) {
            Some(path) => {
                let table = Table::new(style, survey.row_columns().leak(), Sink::open(Some(&path))?);
                write_statistics(survey, ensembles, table).map(|()| say_kept("statistics", &path))
            }
            None => write_statistics(survey, if command.per_run { &[] } else { ensembles }, table?),
        };
        let keep_series =
            |(style, out)| match command.series.as_deref().and_then(as_file).and_then(partial_name) {
                Some(path) => write_series(survey, ensembles, style, Sink::open(Some(&path))?)
                    .map(|()| say_kept("series", &path)),
                None => write_series(survey, ensembles, style, out),
            };
        let outcomes = [keep_table(), series.map_or(Ok(()), keep_series)];
        outcomes.iter().flat_map(|kept| kept.as_ref().err()).for_each(say_failure);
    }
}

fn say_kept(what: &str, path: &Path) {
    messages::say(format_args!("{} holds their {what}", path.display()));
}

fn say_failure(error: &anyhow::Error) {
    messages::say(format_args!("error: {}", hints::error(error)));
}

fn cells(labels: &[Figure], figures: Vec<Figure>) -> impl Iterator<Item = Value> {
    labels.iter().cloned().chain(figures).map(|figure| match figure {
        Figure::Count(count) => count.into(),
        Figure::Real(real) => real.into(),
        Figure::Text(text) => text.into(),
        _ => Value::Null,
    })
}

fn write_statistics(survey: &Survey, ensembles: &[Ensemble], table: Table<Sink>) -> Result<()> {
    write_rows(survey, ensembles, table, |ensemble| ensemble.rows().iter().map(|row| row.figures()).collect())
}

fn write_series(survey: &Survey, ensembles: &[Ensemble], style: Style, out: Sink) -> Result<()> {
    write_rows(survey, ensembles, Table::new(style, survey.series_columns().leak(), out), |ensemble| {
        ensemble.series().iter().map(|row| row.figures()).collect()
    })
}

/// The work is over by now, so the table is committed even after Ctrl-C.
fn write_rows(
    survey: &Survey,
    ensembles: &[Ensemble],
    mut table: Table<Sink>,
    rows_of: impl Fn(&Ensemble) -> Vec<Vec<Figure>>,
) -> Result<()> {
    for (case, ensemble) in survey.cases().zip(ensembles) {
        let labels = survey.labels(case);
        rows_of(ensemble).into_iter().try_for_each(|figures| table.row(cells(&labels, figures)))?;
    }
    table.finish()?.commit()
}

fn open_plot(path: Option<&Path>) -> Result<Option<Sink>> {
    let Some(path) = path else { return Ok(None) };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        bail!(WrongCall(format!("{}: a plot is drawn as SVG; end the name with .svg", path.display())));
    }
    Ok(Some(Sink::open(Some(path))?.outlasting_reader(true)))
}

fn write_plot(file: Option<Sink>, draw: impl FnOnce() -> Result<String>) -> Result<()> {
    let Some(mut file) = file else { return Ok(()) };
    file.write_all(draw()?.as_bytes())?;
    file.commit()
}
