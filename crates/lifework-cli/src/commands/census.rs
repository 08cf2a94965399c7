//! `life census`

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};
use lifework::{Census, Edges, Loader, Pattern, Rule, Soup, Symmetry};

use crate::arguments::{HELP_TEMPLATE, SettingsOptions, values};
use crate::long_work::{CheckpointOptions, LongWork};
use crate::messages::{self, WrongCall};
use crate::overwriting::spare_inputs;
use crate::progress::Count;
use crate::sheet::SheetOption;
use crate::sink::{Sink, partial_name};
use crate::table::{ReportOptions, Style, Table};
use crate::{formats, hints};

const OPENING: &str = "\
Count the objects that random soups leave

Examples:
  life census --seed k_open --soups 100000
  life census --rule B36/S23 --soups 1e8 --checkpoint saved.json
  life census --seed k_open --first 100000 --soups 100000 -o second.json
  life census --sheet objects.png                          and a labelled picture of them
  life census --symmetry D8_1 --soups 1e6
  life census --from collisions.rle                        your own patterns, in place of soups
  life census --merge first.json second.json
  life census --seed k_open --soup 1234 | life view -      look at a sample soup";

/// An object this rare, or rarer, is shown with a soup that leaves it.
const RARE_ONCE_IN: u64 = 1000;
/// A table names this many of the soups that did not settle. JSON names them all.
const SOUPS_NAMED: usize = 20;

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
#[command(mut_arg("checkpoint", |arg| arg.help(
    "Save progress here, now and then and on Ctrl-C. The same command resumes from it, and more --soups extend it"
)))]
pub struct CensusCommand {
    /// Any text; apgsearch makes the same soups from it [default: a fresh one, reported on stderr]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<String>,

    /// How many soups to run
    #[arg(long, value_name = "N", value_parser = values::count, default_value = "100,000", allow_hyphen_values = true)]
    soups: u64,

    /// The number of the first soup, to split a census over machines
    #[arg(long, value_name = "I", value_parser = values::number, default_value = "0", allow_hyphen_values = true)]
    first: u64,

    /// An isotropic or hexagonal rule without birth on 0: two-state, Generations or Larger than Life [default: that of the patterns, else B3/S23]
    #[arg(long, value_name = "R", value_parser = values::plane_rule)]
    rule: Option<Rule>,

    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4, 8x32, 4x64,
    /// 2x128 or 1x256, as on Catagolue. Hexagonal rules have some of those, and C3_1, C6, D2_xo, D6_1, D6_1o and D12
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,

    /// Count what these patterns leave, in place of soups. A file may hold many RLE patterns; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["seed", "soups", "first", "symmetry", "soup"])]
    from: Vec<PathBuf>,

    /// Add up the JSON of separate runs, and run nothing
    #[arg(long, value_name = "FILE", num_args = 1.., value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["seed", "soups", "first", "rule", "checkpoint", "soup", "symmetry", "from"])]
    merge: Vec<PathBuf>,

    /// Write the soup of this number as RLE, and run nothing
    #[arg(long, value_name = "I", value_parser = values::number, requires = "seed")]
    #[arg(conflicts_with_all = ["soups", "first", "checkpoint", "format", "sheet"])]
    soup: Option<u64>,

    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    sheet: SheetOption,

    #[command(flatten)]
    checkpoint: CheckpointOptions,

    #[command(flatten)]
    settings: SettingsOptions,
}

impl CensusCommand {
    pub fn execute(self) -> Result<()> {
        let rule = self.rule.clone().unwrap_or_default();
        if let Some((seed, number)) = self.seed.as_ref().zip(self.soup) {
            let format = formats::asked_for_cells(None, self.report.file())?;
            let mut out = Sink::open(self.report.file())?;
            if self.symmetry != Symmetry::C1 {
                Census::with_symmetry(rule.clone(), self.symmetry)?;
            }
            Soup::new(seed, number).with_symmetry(self.symmetry).world(rule).write(format, &mut out)?;
            return out.finish();
        }
        let inputs = self.from.iter().chain(&self.merge).map(PathBuf::as_path);
        spare_inputs(self.report.file(), inputs.clone())?;
        self.checkpoint.check(None, self.report.file())?;
        self.sheet.file().map_or(Ok(()), |sheet| self.checkpoint.check(None, Some(sheet)))?;
        self.from.iter().try_for_each(|path| self.checkpoint.check(Some(path), None))?;
        let sheet = self.sheet.open(inputs, self.report.file())?;
        let mut work = self.checkpoint.claim()?;
        let (style, out) = self.report.open()?;
        let mut out = out.outlasting_reader(sheet.is_some());
        let is_search = self.merge.is_empty();
        let census =
            if is_search { self.search(&mut work, rule, style, &mut out) } else { merge(&self.merge) }?;
        work.allow_exit();
        let written = if is_search {
            out.deliver(|out| write(&census, style, out))
        } else {
            write(&census, style, &mut out).map_err(Into::into).and_then(|()| out.commit())
        };
        let drawn = sheet.map_or(Ok(()), |file| self.sheet.write(&census.sheet()?, census.rule(), file));
        SheetOption::outcome(written, drawn)
    }

    /// If the search is stopped, the counts so far are kept in the checkpoint, or else [in another way](Self::keep).
    fn search(&self, work: &mut LongWork, rule: Rule, style: Style, out: &mut Sink) -> Result<Census> {
        let Some(end) = self.first.checked_add(self.soups) else {
            bail!(WrongCall::new("soups are numbered below 2^64; lower --first or --soups"));
        };
        let (patterns, settings) = (self.patterns()?, self.settings.settings());
        let (mut census, soups) = match patterns.first().map(Pattern::rule) {
            Some(rule) => (Census::of_patterns(rule.clone())?, patterns.len() as u64),
            None => (Census::with_symmetry(rule, self.symmetry)?, self.soups),
        };
        self.sheet.check(census.rule())?;
        let seed = patterns
            .is_empty()
            .then(|| self.checkpoint.seed(self.seed.as_deref(), |path| Census::saved_seed(path)))
            .transpose()?;
        work.postpone_exit();
        let outcome = work.run(&mut Count::new(soups, nouns(&census)), |job, listener| match &seed {
            Some(seed) => job.census(&mut census, seed, self.first..end, &settings, listener),
            None => job.census_of_patterns(&mut census, &patterns, &settings, listener),
        });
        work.status.hide();
        if outcome.is_err() && census.soups() > 0 && !work.job.is_saved() {
            self.keep(&census, style, out)?;
        }
        Ok(outcome.map(|()| census)?)
    }

    /// Prints the counts of a census that was stopped. A file of `-o` would pass for the whole census, so in place
    /// of that they go to a new file beside it, which can be resumed or merged.
    fn keep(&self, census: &Census, style: Style, out: &mut Sink) -> Result<()> {
        let path = self.report.file().and_then(partial_name);
        out.keep_part(path.as_deref(), |out| {
            write(census, if path.is_some() { Style::Json } else { style }, out)
        })?;
        let ending = path.map_or(", whose counts these are".into(), |path| {
            format!("; go on from there with --checkpoint {}", path.display())
        });
        messages::say(format_args!("stopped after {} {}{ending}", census.soups(), nouns(census)));
        Ok(())
    }

    /// The patterns of `--from`, which have one rule and lie on the plane.
    fn patterns(&self) -> Result<Vec<Pattern>> {
        let mut loader = Loader::default().settings(self.settings.settings());
        if let Some(rule) = &self.rule {
            loader = loader.rule(&rule.to_string())?.edges(Edges::None);
        }
        let mut patterns = Vec::<Pattern>::new();
        for path in &self.from {
            let name = path.display().to_string();
            let worlds = match path.is_file() {
                _ if name == "-" => loader.read_all(io::stdin().lock(), "standard input")?,
                true => loader.read_all(File::open(path).with_context(|| name.clone())?, &name)?,
                false => vec![loader.find(path)?],
            };
            for (number, world) in worlds.iter().enumerate() {
                world.hinted_warnings().iter().map(hints::warning).for_each(messages::warn);
                let rule = patterns.first().map_or(world.rule(), Pattern::rule).without_marks();
                if world.rule().without_marks() != rule || world.grid().edges() != Edges::None {
                    bail!(
                        "{name}: pattern {number} is not for {rule} on the infinite plane; give --rule to run all so"
                    );
                }
                patterns.push(world.pattern()?);
            }
        }
        Ok(patterns)
    }
}

fn merge(paths: &[PathBuf]) -> Result<Census> {
    let mut census = Census::open(&paths[0])?;
    for path in &paths[1..] {
        census.merge(&Census::open(path)?).with_context(|| path.display().to_string())?;
    }
    Ok(census)
}

fn nouns(census: &Census) -> &'static str {
    if census.symmetry().is_some() { "soups" } else { "patterns" }
}

fn write(census: &Census, style: Style, out: &mut Sink) -> io::Result<()> {
    match style {
        Style::Json => writeln!(out, "{}", census.to_json()),
        Style::Csv => write_csv(census, out),
        Style::Text => describe(census, out),
    }
}

fn write_csv(census: &Census, out: &mut Sink) -> io::Result<()> {
    let mut table = Table::new(Style::Csv, &["apgcode", "name", "count", "sample_seed", "sample_soup"], out);
    for kind in census.objects() {
        let sample = census.sample(kind.apgcode());
        let (seed, number) = (sample.map(Soup::seed).into(), sample.map(Soup::number).into());
        table.row([kind.apgcode().into(), kind.name().into(), kind.count().into(), seed, number])?;
    }
    if let Some(first) = census.unsettled().next() {
        let (count, seed, number) =
            (census.unsettled().count().into(), first.seed().into(), first.number().into());
        table.row(["".into(), "unsettled soup".into(), count, seed, number])?;
    }
    table.finish().map(drop)
}

fn describe(census: &Census, out: &mut Sink) -> io::Result<()> {
    let kinds = census.objects();
    let total = kinds.iter().map(|kind| kind.count()).fold(0, u64::saturating_add);
    let (rule, soups) = (census.rule(), census.describe_soups());
    writeln!(out, "{total} objects of {} kinds under {rule}, from {soups}\n", kinds.len())?;
    let mut table = Table::new(Style::Text, &["count", "name", "sample soup", "apgcode"], &mut *out);
    for kind in &kinds {
        let sample =
            census.sample(kind.apgcode()).filter(|_| kind.count() <= (census.soups() / RARE_ONCE_IN).max(1));
        let sample = sample.map(|soup| name(soup, census)).unwrap_or_default();
        let name = kind.name().unwrap_or_default();
        table.row([kind.count().into(), name.into(), sample.into(), kind.apgcode().into()])?;
    }
    table.finish()?;
    let growth = "grow for ever, whose objects count as they stand at generation 36,000";
    list_soups(census.growing().collect(), growth, census, out)?;
    let no_end = "did not settle within the limits, and are not counted";
    list_soups(census.unsettled().collect(), no_end, census, out)
}

/// Writes a line for the soups that have this `fate`, if there are any.
fn list_soups(soups: Vec<&Soup>, fate: &str, census: &Census, out: &mut Sink) -> io::Result<()> {
    let mut names = Vec::from_iter(soups.iter().take(SOUPS_NAMED).map(|soup| name(soup, census)));
    if soups.len() > SOUPS_NAMED {
        names.push(format!("and {} more, which --format json lists", soups.len() - SOUPS_NAMED));
    }
    if soups.is_empty() { Ok(()) } else { writeln!(out, "\nSoups that {fate}: {}", names.join(", ")) }
}

fn name(soup: &Soup, census: &Census) -> String {
    if census.seed().is_some() { soup.number().to_string() } else { soup.to_string() }
}
