//! `life sweep`

use std::cell::RefCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, ValueHint};
use lifework::{Edges, Ensemble, Figure, Grid, Loader, Run, Survey, Sweep};
use serde_json::Value;

use crate::arguments::{HELP_TEMPLATE, SettingsOptions, densities, sizes, values};
use crate::checkpoint::CheckpointOptions;
use crate::messages::{self, WrongCall};
use crate::progress::Status;
use crate::sink::{self, Sink, as_file};
use crate::table::{ReportOptions, Style, Table};
use crate::{curves, formats, hints, interrupt};

const OPENING: &str = "\
Gather statistics over many random grids

Examples:
  life sweep --size 50x50 --density 0.05:0.95:0.05 --runs 1000 --seed 1 --plot sweep.svg
  life sweep --size 50x50 --density 0.2,0.4 --edges dead --rule B36/S23 -o sweep.csv
  life sweep --size 50x50 --runs 5 --per-run     each run, with the seed that replays it
  life sweep --size 2048x2048 --runs 10 -n 10000 --series-plot density.svg    density against time
  life sweep --size 128x128 --synchrony 0.8:1:0.01 --runs 8 -n 5000 --average-from 4000 --plot phases.svg
  life sweep --size 64x64 --rule all-life-like --runs 1 -n 2000 --checkpoint saved.json -o rules.csv";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE, group = ArgGroup::new("timed").multiple(true))]
#[command(mut_arg("checkpoint", |option| option.help("Save progress here, now and then and on Ctrl-C. The same command resumes from it")))]
pub struct SweepCommand {
    /// The chance that a cell starts alive: 0.35, 35%, a list such as 0.2,0.4, or FIRST:LAST:STEP
    #[arg(long, value_name = "D", value_parser = densities::parse, default_value = "0.5", allow_hyphen_values = true)]
    density: densities::Densities,

    /// How many grids to run at each density
    #[arg(long, value_name = "N", value_parser = values::count, default_value = "100", allow_hyphen_values = true)]
    runs: u64,

    /// The same seed always gives the same runs [default: a fresh one, reported on stderr]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_hyphen_values = true)]
    seed: Option<u64>,

    /// A run has settled if its lifespan and period add up to this or less; a series ends here
    #[arg(short = 'n', long, value_name = "N", value_parser = values::limit, default_value = "1,000,000")]
    #[arg(allow_hyphen_values = true)]
    generations: u64,

    /// Also give the mean density and activity, from generation G to -n
    #[arg(long, value_name = "G", value_parser = values::limit, allow_hyphen_values = true)]
    average_from: Option<u64>,

    #[command(flatten)]
    report: ReportOptions,

    /// A row for each run, in place of one for each density
    #[arg(long)]
    per_run: bool,

    /// Draw lifespan, final density and any averages against whatever takes the most values
    #[arg(long, value_name = "FILE.svg", value_hint = ValueHint::FilePath)]
    plot: Option<PathBuf>,

    /// Write the live fraction against time, as CSV or by the extension
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = "timed")]
    series: Option<PathBuf>,

    /// Draw the live fraction against time
    #[arg(long, value_name = "FILE.svg", value_hint = ValueHint::FilePath, group = "timed")]
    series_plot: Option<PathBuf>,

    /// Measure the series at the start, every Kth generation and the last [default: ten to a factor of ten]
    #[arg(long, value_name = "K", value_parser = values::count, allow_hyphen_values = true, requires = "timed")]
    every: Option<u64>,

    #[command(flatten)]
    cases: Cases,

    #[command(flatten)]
    checkpoint: CheckpointOptions,

    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "World (every combination is run, and each list adds a column)")]
struct Cases {
    /// The size of each grid: 50x50, a list such as 32x32,64x64, or FIRST:LAST:STEP
    #[arg(long, value_name = "WxH", value_parser = sizes::parse, visible_alias = "random", allow_hyphen_values = true)]
    size: Option<sizes::Sizes>,

    /// Any rule, as for `life run`. It can be repeated, or be all-life-like for every B/S rule [default: B3/S23]
    #[arg(long, value_name = "R")]
    rule: Vec<String>,

    /// The chance that a cell follows the rule in a generation; lists and ranges are as for --density
    #[arg(long, value_name = "A", value_parser = densities::parse, default_value = "1", allow_hyphen_values = true)]
    synchrony: densities::Densities,

    /// The chance that a cell is then flipped; lists and ranges are as for --density
    #[arg(long, value_name = "P", value_parser = densities::parse, default_value = "0", allow_hyphen_values = true)]
    noise: densities::Densities,

    /// dead, wrap, klein, cross or sphere [default: wrap]
    #[arg(long, value_name = "E")]
    edges: Option<Edges>,

    /// A folder in which to look for NAME.rule; it can be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    rule_folder: Vec<PathBuf>,
}

impl SweepCommand {
    pub fn execute(self) -> Result<()> {
        self.cases.check()?;
        let files = [
            self.plot.as_deref(),
            self.series.as_deref(),
            self.series_plot.as_deref(),
            self.report.file(),
            self.checkpoint.file(),
        ];
        sink::refuse_repeats(&Vec::from_iter(files.into_iter().flatten()))?;
        if self.series.as_deref().is_some_and(|path| as_file(path).is_none()) && self.report.file().is_none()
        {
            bail!(WrongCall::new(
                "the series and the table cannot share stdout; give the table a file with -o"
            ));
        }
        if self.series.as_deref().and_then(formats::extension).is_some_and(|extension| extension == "svg") {
            bail!(WrongCall::new("--series writes the figures; to draw them, use --series-plot"));
        }
        self.checkpoint.check(None, self.report.file())?;
        let _lock = self.checkpoint.lock()?;
        let (survey, seed) = self.survey()?;
        let total = survey.total_runs()?;
        curves::check(&survey, &self.density.0, self.plot.is_some(), self.series_plot.is_some())?;
        let (style, out) = self.report.open()?;
        let out =
            out.outlasting_reader(self.plot.is_some() || self.series.is_some() || self.series_plot.is_some());
        let (plot, series_plot) = (open_plot(self.plot.as_deref())?, open_plot(self.series_plot.as_deref())?);
        let open_series = |path| -> Result<_> {
            Ok((Style::of_file(path, Style::Csv)?, Sink::open(as_file(path))?.outlasting_reader(true)))
        };
        let series = self.series.as_deref().map(open_series).transpose()?;

        if self.seed.is_none() {
            messages::say(format_args!("seed: {seed}"));
        }
        let columns = if self.per_run { survey.run_columns() } else { survey.row_columns() };
        let mut table = Table::new(style, columns.leak(), out);
        let ensembles = self.run(&survey, total, &mut table)?;
        if !self.per_run {
            write_rows(&survey, &ensembles, &mut table, |ensemble| {
                ensemble.rows().iter().map(|row| row.figures()).collect()
            })?;
        }
        if let Some((style, out)) = series {
            let mut table = Table::new(style, survey.series_columns().leak(), out);
            write_rows(&survey, &ensembles, &mut table, |ensemble| {
                ensemble.series().iter().map(|row| row.figures()).collect()
            })?;
            table.finish()?.finish()?;
        }
        write_plot(plot, || curves::of_rows(&survey, &ensembles))?;
        write_plot(series_plot, || curves::of_series(&survey, &ensembles, self.every.is_none()))?;
        table.finish()?.finish()
    }

    /// With its seed.
    fn survey(&self) -> Result<(Survey, u64)> {
        let Cases { size, rule, synchrony, noise, edges, rule_folder } = &self.cases;
        let loader = Loader::default().settings(self.settings.settings());
        let loader =
            edges.iter().copied().fold(rule_folder.iter().fold(loader, Loader::rule_folder), Loader::edges);
        let saved_seed = self.checkpoint.file().map(Survey::saved_seed).transpose()?.flatten();
        let seed = self.seed.or(saved_seed).unwrap_or_else(lifework::fresh_seed);
        let sizes = size.as_ref().map_or(&[][..], |sizes| &sizes.0);
        let mut survey = Survey::new(&loader, sizes, rule, &self.density.0[..], self.runs, seed)?
            .synchronies(&synchrony.0[..])?
            .noises(&noise.0[..])?
            .with(|sweep| {
                self.average_from.into_iter().fold(sweep.limit(self.generations), Sweep::average_from)
            });
        if self.series.is_some() || self.series_plot.is_some() {
            survey = survey.with(|sweep| sweep.series(self.every));
        }
        if let Some(path) = self.checkpoint.file() {
            survey = survey.checkpoint(path, self.checkpoint.interval());
        }
        Ok((survey, seed))
    }

    fn run(&self, survey: &Survey, total: u64, table: &mut Table<Sink>) -> Result<Vec<Ensemble>> {
        let _unsaved = self.checkpoint.file().map(|_| interrupt::postpone_exit());
        let mut labels = (0, survey.labels(0));
        let mut write_run = |case: u64, run: &Run| {
            if labels.0 != case {
                labels = (case, survey.labels(case));
            }
            table.row(cells(&labels.1, run.figures()))
        };
        let (status, mut resumed) = (RefCell::new(Status::new()), None);
        let ensembles = survey.run_with(
            if self.per_run { Some(&mut write_run) } else { None },
            |warning| {
                status.borrow_mut().hide();
                messages::warn(hints::warning(&warning));
            },
            |done| {
                if let (None, Some(path), 1..) = (resumed, self.checkpoint.file(), done) {
                    messages::say(format_args!("{}: resuming after {done} of {total} runs", path.display()));
                }
                status.borrow_mut().count(done, *resumed.get_or_insert(done)..total, "runs")
            },
        );
        drop(status);
        if let (Some(path), Err(_)) = (self.checkpoint.file(), interrupt::check()) {
            messages::say(format_args!(
                "{} holds the runs that have ended; the sweep can resume from it",
                path.display()
            ));
        }
        let ensembles = ensembles?;
        let rows = ensembles.iter().filter(|ensemble| !ensemble.is_under_chance()).flat_map(Ensemble::rows);
        let unsettled: u64 = rows.map(|row| row.runs() - row.settled()).sum();
        if unsettled > 0 && !self.per_run {
            let limit = self.generations;
            messages::warn(format_args!(
                "{unsettled} of {total} runs did not settle in {limit} generations, and are left out of the \
                 lifespans; raise -n to include them"
            ));
        }
        Ok(ensembles)
    }
}

impl Cases {
    fn check(&self) -> Result<()> {
        let has_size = |rule: &String| rule.rsplit_once(':')?.1.parse::<Grid>().ok()?.extent();
        if self.edges == Some(Edges::None)
            || (self.size.is_none() && self.rule.first().and_then(has_size).is_none())
        {
            bail!(WrongCall::new(
                "a sweep needs a finite grid, such as --size 50x50; for soups on the plane, use `life census`"
            ));
        }
        Ok(())
    }
}

fn cells(labels: &[Figure], figures: Vec<Figure>) -> impl Iterator<Item = Value> {
    labels.iter().cloned().chain(figures).map(|figure| match figure {
        Figure::Count(count) => count.into(),
        Figure::Real(real) => real.into(),
        Figure::Text(text) => text.into(),
        _ => Value::Null,
    })
}

fn write_rows(
    survey: &Survey,
    ensembles: &[Ensemble],
    table: &mut Table<Sink>,
    rows_of: impl Fn(&Ensemble) -> Vec<Vec<Figure>>,
) -> Result<()> {
    for (case, ensemble) in survey.cases().zip(ensembles) {
        let labels = survey.labels(case);
        rows_of(ensemble).into_iter().try_for_each(|figures| table.row(cells(&labels, figures)))?;
    }
    Ok(())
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
    file.finish()
}
