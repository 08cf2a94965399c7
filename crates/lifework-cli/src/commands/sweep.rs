//! `life sweep`

mod outputs;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, ValueHint};
use lifework::{Edges, Ensemble, Grid, Loader, Run, Survey, Sweep};
use outputs::Outputs;

use crate::arguments::{HELP_TEMPLATE, SettingsOptions, densities, sizes, values};
use crate::long_work::CheckpointOptions;
use crate::messages::{self, WrongCall};
use crate::progress::Count;
use crate::table::ReportOptions;
use crate::{curves, interrupt};

const OPENING: &str = "\
Gather statistics over many random grids

Examples:
  life sweep --size 50x50 --density 0.05:0.95:0.05 --runs 1000 --seed 1 --plot sweep.svg
  life sweep --size 50x50 --density 0.2,0.4 --edges dead --rule B36/S23 -o sweep.csv
  life sweep --size 50x50 --runs 5 --per-run     each run, with the seed that replays it
  life sweep --size 2048x2048 --runs 10 -n 10000 --series-plot density.svg    density against time
  life sweep --size 128x128 --synchrony 0.8:1:0.01 -n 5000 --average-from 4000 --plot phases.svg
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

    /// The same seed always gives the same runs [default: a fresh one, which each output holds]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_hyphen_values = true)]
    seed: Option<u64>,

    /// A run has settled if its lifespan and period add up to this or less; a series ends here [default:
    /// 1,000,000; with --synchrony or --noise it has to be given]
    #[arg(short = 'n', long, value_name = "N", value_parser = values::limit, allow_hyphen_values = true)]
    generations: Option<u64>,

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

    /// Measure the series at the start, every Kth generation and the last [default: ten generations
    /// in each factor of ten]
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
        outputs::check(&self)?;
        let mut work = self.checkpoint.claim()?;
        let (survey, seed) = self.survey()?;
        let total = survey.total_runs()?;
        curves::check(&survey, &self.density.0, self.plot.is_some(), self.series_plot.is_some())?;
        let mut outputs = Outputs::open(&self, &survey)?;
        if self.seed.is_none() {
            messages::say(format_args!("seed: {seed}"));
        }
        // Single runs that go down a pipe are with their reader already, who may also keep a write waiting for ever.
        let is_streaming =
            self.per_run && self.report.file().or(self.checkpoint.file()).is_none() && !is_stdout_a_file();
        if !is_streaming {
            work.postpone_exit();
        }
        let mut ensembles = Vec::new();
        let mut write_run = |case: u64, run: &Run| outputs.write_run(case, run);
        let each = if self.per_run { Some(&mut write_run as _) } else { None };
        let gauge = &mut Count::new(total, "runs");
        let outcome = work.run(gauge, |job, listener| job.sweep(&survey, &mut ensembles, each, listener));
        work.status.hide();
        let Err(error) = outcome else {
            if self.shows_statistics() {
                explain_empty_means(&ensembles, total);
            }
            return outputs.finish(&ensembles);
        };
        let is_cut_short = interrupt::check().is_err() || error.kind() == lifework::ErrorKind::OutOfMemory;
        if is_cut_short && !work.job.is_saved() {
            outputs.keep_part(&ensembles, total);
        }
        Err(error.into())
    }

    fn shows_statistics(&self) -> bool {
        !self.per_run || self.plot.is_some()
    }

    /// The survey that is asked for, with its seed.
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
                let sweep = self.generations.into_iter().fold(sweep, Sweep::limit);
                self.average_from.into_iter().fold(sweep, Sweep::average_from)
            });
        if self.series.is_some() || self.series_plot.is_some() {
            survey = survey.with(|sweep| sweep.series(self.every));
        }
        if !self.shows_statistics() {
            survey = survey.with(|sweep| sweep.follow_unsettled(false));
        }
        Ok((survey, seed))
    }
}

fn is_stdout_a_file() -> bool {
    let stdout = same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata());
    stdout.is_ok_and(|stdout| stdout.is_file())
}

fn explain_empty_means(ensembles: &[Ensemble], total: u64) {
    let rows = ensembles.iter().filter(|ensemble| !ensemble.is_under_chance()).flat_map(Ensemble::rows);
    if let unsettled @ 1.. = rows.map(|row| row.runs() - row.settled()).sum::<u64>() {
        messages::warn(format_args!(
            "{unsettled} of {total} runs did not settle, so their rows have no mean lifespan; raise -n to give them longer"
        ));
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
