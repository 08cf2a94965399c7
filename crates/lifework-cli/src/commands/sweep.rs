//! `life sweep`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, ValueHint};
use lifework::{DensityRow, Ensemble, Figure, Run, SeriesRow, Sweep, World};
use serde_json::Value;

use crate::arguments::{GridOptions, HELP_TEMPLATE, SettingsOptions, densities, seed_or_fresh, values};
use crate::messages::{self, WrongCall};
use crate::progress::Status;
use crate::sink::{self, Sink, as_file};
use crate::table::{ReportOptions, Style, Table};
use crate::{formats, plot};

const OPENING: &str = "\
Gather statistics over many random grids

Examples:
  life sweep --size 50x50 --density 0.05:0.95:0.05 --runs 1000 --seed 1 --plot sweep.svg
  life sweep --size 50x50 --density 0.2,0.4 --edges dead --rule B36/S23 -o sweep.csv
  life sweep --size 50x50 --runs 5 --per-run     each run, with the seed that replays it
  life sweep --size 2048x2048 --runs 10 -n 10000 --series-plot density.svg    density against time";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE, group = ArgGroup::new("timed").multiple(true))]
#[command(mut_arg("size", |size| size.help("The size of each grid").visible_alias("random")))]
#[command(mut_arg("rule", |rule| rule.help("Any rule, as for `life run` [default: B3/S23]")))]
#[command(mut_arg("edges", |edges| edges.help("dead, wrap, klein, cross or sphere [default: wrap]")))]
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

    #[command(flatten)]
    report: ReportOptions,

    /// A row for each run, in place of one for each density
    #[arg(long)]
    per_run: bool,

    /// Draw lifespan and final density against starting density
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
    grid: GridOptions,

    #[command(flatten)]
    settings: SettingsOptions,
}

impl SweepCommand {
    pub fn execute(self) -> Result<()> {
        let model = self.model()?;
        let files =
            [self.plot.as_deref(), self.series.as_deref(), self.series_plot.as_deref(), self.report.file()];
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
        let (style, out) = self.report.open()?;
        let out =
            out.outlasting_reader(self.plot.is_some() || self.series.is_some() || self.series_plot.is_some());
        let (plot, series_plot) = (open_plot(self.plot.as_deref())?, open_plot(self.series_plot.as_deref())?);
        let open_series = |path| -> Result<_> {
            Ok((Style::of_file(path, Style::Csv)?, Sink::open(as_file(path))?.outlasting_reader(true)))
        };
        let series = self.series.as_deref().map(open_series).transpose()?;

        let mut table = Table::new(style, if self.per_run { Run::COLUMNS } else { DensityRow::COLUMNS }, out);
        let ensemble =
            self.run(&model, |run| if self.per_run { table.row(cells(run.figures())) } else { Ok(()) })?;
        for row in ensemble.rows().iter().filter(|_| !self.per_run) {
            table.row(cells(row.figures()))?;
        }
        let title = self.title(&model);
        if let Some((style, out)) = series {
            write_series(&ensemble, Table::new(style, SeriesRow::COLUMNS, out))?;
        }
        write_plot(plot, || plot::of_rows(&title, &ensemble.rows()))?;
        write_plot(series_plot, || plot::of_series(&title, &ensemble.series(), self.every.is_none()))?;
        table.finish()?.finish()
    }

    /// An empty world with the grid and the rule.
    fn model(&self) -> Result<World> {
        let Some((width, height)) = self.grid.size().filter(|_| !self.grid.is_plane()) else {
            bail!(WrongCall::new(
                "a sweep needs a finite grid, such as --size 50x50; for soups on the plane, use `life census`"
            ));
        };
        Ok(self.grid.loader(&self.settings)?.random(width, height, 0.0, 0)?)
    }

    fn run(&self, model: &World, each: impl FnMut(&Run) -> io::Result<()>) -> Result<Ensemble> {
        let mut sweep =
            Sweep::new(model.grid().clone(), &self.density.0[..], self.runs, seed_or_fresh(self.seed))?
                .rule(model.rule().clone())
                .limit(self.generations)
                .settings(self.settings.settings());
        if self.series.is_some() || self.series_plot.is_some() {
            sweep = sweep.series(self.every);
        }
        let (mut status, total) = (Status::new(), self.runs.saturating_mul(self.density.0.len() as u64));
        let ensemble = sweep.run_with(each, |done| status.count(done, 0..total, "runs"))?;
        drop(status);
        let unsettled: u64 = ensemble.rows().iter().map(|row| row.runs() - row.settled()).sum();
        if unsettled > 0 && !self.per_run {
            let limit = self.generations;
            messages::warn(format_args!(
                "{unsettled} of {total} runs did not settle in {limit} generations, and are left out of the \
                 lifespans; raise -n to include them"
            ));
        }
        Ok(ensemble)
    }

    fn title(&self, model: &World) -> String {
        let (grid, runs) = (model.grid(), self.runs);
        let (width, height) = (grid.width().unwrap_or(0), grid.height().unwrap_or(0));
        format!(
            "{}, {width}x{height}, {} edges, {runs} runs a density; bars are one standard error",
            model.rule(),
            grid.edges()
        )
    }
}

fn cells(figures: Vec<Figure>) -> impl Iterator<Item = Value> {
    figures.into_iter().map(|figure| match figure {
        Figure::Count(count) => count.into(),
        Figure::Real(real) => real.into(),
        _ => Value::Null,
    })
}

fn write_series(ensemble: &Ensemble, mut table: Table<Sink>) -> Result<()> {
    for row in ensemble.series() {
        table.row(cells(row.figures()))?;
    }
    table.finish()?.finish()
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
