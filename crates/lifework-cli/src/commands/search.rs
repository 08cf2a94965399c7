//! `life search`

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::{ArgGroup, Args, ValueHint};
use lifework::internal::text_of;
use lifework::{Edges, ErrorKind, Event, Format, Loader, Pattern, Rule, Settings};
use lifework_search::{Likeness, Outcome, Search, Template};

use crate::arguments::{HELP_TEMPLATE, read_standard_input, values};
use crate::long_work::CheckpointOptions;
use crate::messages::{self, Reported};
use crate::overwriting::spare_inputs;
use crate::sink::as_file;
use crate::solutions::{Destination, SearchGauge};
use crate::{hints, interrupt};

const OPENING: &str = "\
Find oscillators, ships and parents, or prove that there are none

Examples:
  life search --period 3 --size 8x8                        an oscillator
  life search --period 1 --size 5x5 --all                  every still life that fits
  life search --period 4 --move 2,0 --size 7x5 --smallest
  life search --period 3 --move 1,0 --width 12             a c/3 ship of any length
  life search --parent glider --smallest                   what could have come just before
  life search --template corner.txt                        fill in the cells that are marked ?";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
#[command(group = ArgGroup::new("where").args(["size", "width", "parent", "template"]).required(true))]
#[command(mut_arg("checkpoint", |arg| arg.help(
    "Save progress here, now and then and on Ctrl-C. The same command resumes from it"
)))]
pub struct SearchCommand {
    /// The least number of generations after which the pattern is back; 1 for a still life
    #[arg(long, value_name = "P", value_parser = values::count, allow_hyphen_values = true)]
    period: Option<u64>,

    /// How far it moves right and down in a period
    #[arg(long = "move", value_name = "DX,DY", value_parser = values::shift, allow_hyphen_values = true)]
    shift: Option<(i64, i64)>,

    /// The box that holds generations 0 to P - 1
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// In place of a box, the width of the lane of a ship of any length
    #[arg(long, value_name = "W", value_parser = values::count, allow_hyphen_values = true)]
    width: Option<u64>,

    /// Find what becomes exactly this: a pattern file, a built-in name or an apgcode
    #[arg(long, value_name = "PATTERN", value_hint = ValueHint::FilePath)]
    parent: Option<PathBuf>,

    /// How far a parent may reach past the pattern's box [default: 1]
    #[arg(long, value_name = "M", value_parser = values::number, allow_hyphen_values = true)]
    margin: Option<u64>,

    /// How many generations earlier a parent is [default: 1]
    #[arg(short = 'n', long, value_name = "N", value_parser = values::count, allow_hyphen_values = true)]
    generations: Option<u64>,

    /// Fill in pictures of successive generations, which have . for dead, O for alive and ? for free cells
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    template: Option<PathBuf>,

    /// A symmetry of `life census`, such as C2_1, D2_+1 (a mirror through cells) or D2_+2 (between cells); or glide
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Likeness,

    /// The most cells that generation 0 may have
    #[arg(long, value_name = "N", value_parser = values::number, allow_hyphen_values = true)]
    max_population: Option<u64>,

    /// The solution with the fewest cells in generation 0
    #[arg(long)]
    smallest: bool,

    /// Every solution, once whatever its place, phase and orientation
    #[arg(long)]
    all: bool,

    /// A two-state or Generations rule without birth on 0 [default: the parent's file's, else B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<String>,

    /// json, or a pattern format such as rle, text, cells or apgcode [default: by the extension of -o, else rle]
    #[arg(long, value_name = "F")]
    format: Option<Format>,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    checkpoint: CheckpointOptions,

    /// Stop after so long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// The most threads to use. With one, the same solution is found each time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The most memory to use, such as 2G [default: half of what is available]
    #[arg(long, value_name = "BYTES", value_parser = values::bytes)]
    max_memory: Option<u64>,
}

impl SearchCommand {
    pub fn execute(self) -> Result<()> {
        let (input, file) =
            (self.parent.as_deref().or(self.template.as_deref()), self.output.as_deref().and_then(as_file));
        spare_inputs(file, input)?;
        self.checkpoint.check(input, file)?;
        let settings = self.threads.into_iter().fold(Settings::default(), Settings::threads);
        let settings = self.max_memory.into_iter().fold(settings, Settings::max_memory);
        let (search, rule) = self.search()?;
        let mut searching = search.start(&settings)?;
        let destination = Destination::open(self.format, file, &rule, self.period.is_some(), self.all)?;
        let mut work = self.checkpoint.claim()?;
        let mut started = Instant::now();
        work.postpone_exit();
        let ending = work.run(&mut SearchGauge::new(searching.watch(), self.smallest), |job, listener| {
            searching.run(job, |event| {
                // Reading a checkpoint must not use the time up, or a run could never add to it.
                if matches!(event, Event::Started(_)) {
                    started = Instant::now();
                }
                let is_early = |timeout| started.elapsed() < timeout;
                listener(event) && self.timeout.is_none_or(is_early)
            })
        });
        work.status.hide();
        let is_limit =
            |error: &lifework::Error| matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::OutOfMemory);
        let limit = match ending {
            Err(error) if !is_limit(&error) && searching.solutions().is_empty() => return Err(error.into()),
            ending => ending.err(),
        };
        if searching.outcome() != Outcome::Stopped {
            work.allow_exit();
        }
        let failure = limit.filter(|error| error.kind() != ErrorKind::Interrupted);
        let is_timeout = failure.is_none() && interrupt::check().is_ok();
        destination.deliver(&searching, is_timeout)?;
        match searching.outcome() {
            Outcome::Found => return Ok(()),
            Outcome::None => messages::say("none: the whole space has been ruled out"),
            _ => {
                let cause = if is_timeout { "the time is up" } else { "a signal has come" };
                let cause = failure.map_or(cause.into(), |error| hints::error(&error.into()));
                let advice =
                    self.checkpoint.file().map_or("; with --checkpoint FILE, it can be resumed", |_| "");
                messages::say(format_args!("stopped: {cause}. The search is not complete{advice}"));
            }
        }
        bail!(Reported)
    }

    /// The question, and its rule.
    fn search(&self) -> Result<(Search, Rule)> {
        let mut rule = self
            .rule
            .as_deref()
            .map(|name| Loader::default().find_rule(name))
            .transpose()?
            .unwrap_or_default();
        let mut search = match (self.size, &self.parent, &self.template) {
            (Some((width, height)), ..) => Search::in_box(width, height),
            (_, Some(name), _) => {
                Search::parents_of(self.child(name).inspect(|child| rule = child.rule().clone())?)
            }
            (_, _, Some(path)) => Search::of_template(match as_file(path) {
                Some(path) => Template::load(path)?,
                None => text_of(&mut io::stdin()).and_then(|text| text.parse()).context("standard input")?,
            }),
            _ => Search::of_width(self.width.unwrap_or_default()),
        };
        search = search.rule(rule.clone()).symmetry(self.symmetry);
        search = self.period.into_iter().fold(search, Search::period);
        search = self.shift.into_iter().fold(search, |search, (dx, dy)| search.moving(dx, dy));
        search = self.margin.into_iter().fold(search, Search::margin);
        search = self.generations.into_iter().fold(search, Search::generations);
        search = self.max_population.into_iter().fold(search, Search::max_population);
        search = if self.smallest { search.smallest() } else { search };
        Ok((if self.all { search.all() } else { search }, rule.without_marks()))
    }

    fn child(&self, name: &Path) -> Result<Pattern> {
        let loader = self.rule.as_deref().into_iter().try_fold(Loader::default(), Loader::rule_name)?;
        let world = if as_file(name).is_some() { loader.find(name)? } else { read_standard_input(&loader)? };
        world.hinted_warnings().iter().map(hints::warning).for_each(messages::warn);
        if world.grid().edges() != Edges::None || world.chance().is_some() {
            let advice = "`life run FILE --edges none --noise 0 -o NEW.rle` puts its cells there";
            bail!(
                "{}: it has edges or chance, and a parent is sought on the plain infinite plane; {advice}",
                name.display()
            );
        }
        Ok(world.pattern()?)
    }
}
