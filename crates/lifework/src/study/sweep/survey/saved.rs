//! A survey's checkpoint: two lines of JSON, of which the first says what the second is the progress of.

use std::io::{ErrorKind::NotFound, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::super::ensemble::Contents;
use super::super::{Ensemble, Run};
use super::Survey;
use crate::format::decode;
use crate::job::Timer;
use crate::world::checkpoint::refusal;
use crate::{Error, FileLock, OutputFile, Result, Warning};

const FORMAT: &str = "lifework-sweep";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Label {
    format: String,
    version: u64,
    seed: u64,
    /// The digests of all else that decides the results, and of the second line.
    plan: String,
    check: String,
}

#[derive(Serialize, Deserialize)]
struct Progress<Ensembles, Runs> {
    done: u64,
    ensembles: Ensembles,
    runs: Runs,
}

/// What a run has come to: its cycle, its population and its totals.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedRun(Option<(u64, u64)>, u64, [u64; 2]);

impl From<&Run> for SavedRun {
    fn from(run: &Run) -> Self {
        Self(run.cycle, run.population, run.totals.map_or([0; 2], |(totals, _)| totals))
    }
}

impl SavedRun {
    pub fn of(&self, start: Run) -> Run {
        Run {
            cycle: self.0,
            population: self.1,
            totals: start.totals.map(|(_, window)| (self.2, window)),
            ..start
        }
    }
}

pub(super) struct Saved {
    path: PathBuf,
    label: Label,
    /// All so far, if single runs are wanted.
    pub runs: Vec<SavedRun>,
    done: u64,
    /// Whether there is progress that the file lacks.
    pub is_behind: bool,
    has_failed: bool,
    timer: Timer,
    _lock: FileLock,
}

impl Survey {
    /// Saves progress in this file, now and then and when the work ends or is stopped, and resumes from it.
    ///
    /// By default the `interval` is that of a [`Checkpoint`](crate::Checkpoint). A file of another survey, a
    /// damaged one, or one that another process is using is refused, and left as it is.
    pub fn checkpoint(self, path: impl Into<PathBuf>, interval: Option<Duration>) -> Self {
        Self { checkpoint: Some((path.into(), interval)), ..self }
    }

    /// The seed of the survey in a checkpoint, if the file exists.
    pub fn saved_seed(path: impl AsRef<Path>) -> Result<Option<u64>> {
        Ok(read(path.as_ref()).map_err(|error| refusal(path.as_ref(), error))?.map(|(label, _)| label.seed))
    }

    pub(super) fn plan_digest(&self, keeps_runs: bool) -> String {
        let base = &self.base;
        let bits = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value.to_bits()));
        let rules = self
            .rules
            .as_ref()
            .map(|rules| Vec::from_iter(rules.iter().map(|rule| (rule.to_string(), rule.definition()))));
        let plan = serde_json::json!([
            Vec::from_iter(self.grids.iter().map(ToString::to_string)),
            rules,
            [bits(&self.synchronies), bits(&self.noises), bits(&base.densities)],
            [self.cases().start, self.cases().end, base.first_run, base.runs, base.seed, base.limit],
            [base.series.flatten(), base.average_from],
            [base.series.is_some(), keeps_runs],
        ]);
        digest(&plan.to_string())
    }
}

fn digest(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The label and the second line, unless there is no file.
fn read(path: &Path) -> Result<Option<(Label, String)>> {
    let bytes = match path.metadata() {
        Err(error) if error.kind() == NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => return Err(Error::pattern("it is not an ordinary file")),
        _ => std::fs::read(path)?,
    };
    let text = decode(&bytes);
    let (first, second) = text.split_once('\n').unwrap_or((&text, ""));
    match serde_json::from_str::<Label>(first).ok().filter(|label| label.format == FORMAT) {
        None => Err(Error::pattern("it exists, and is not the checkpoint of a sweep")),
        Some(Label { version: version @ 2.., .. }) => Err(Error::unsupported(format!(
            "it is a checkpoint of version {version}, which needs a newer release of Lifework"
        ))),
        Some(label) if label.check == digest(second.trim_end()) => Ok(Some((label, second.into()))),
        Some(_) => {
            Err(Error::pattern("the checkpoint is damaged or edited: it does not match its own check"))
        }
    }
}

impl Saved {
    /// If the survey has a checkpoint: that, with the ensembles and the number of runs that it holds.
    pub fn begin(survey: &Survey, keeps_runs: bool) -> Result<Option<(Self, Vec<Ensemble>, u64)>> {
        let Some((path, interval)) = &survey.checkpoint else { return Ok(None) };
        let (lock, plan, seed) = (FileLock::acquire(path)?, survey.plan_digest(keeps_runs), survey.base.seed);
        let progress = |(label, text): (Label, String)| match label {
            Label { seed: own, .. } if own != seed => Err(Error::pattern(format!(
                "it is the checkpoint of a different sweep: its seed is {own}, not {seed}"
            ))),
            _ if label.plan != plan => Err(Error::pattern(
                "it is the checkpoint of a different sweep: its grids, rules, chances, runs, generations or outputs differ",
            )),
            _ => serde_json::from_str::<Progress<Vec<Contents>, Vec<SavedRun>>>(&text)
                .map_err(|error| Error::pattern(format!("the checkpoint is damaged: {error}"))),
        };
        let found = read(path)
            .and_then(|found| found.map(progress).transpose())
            .map_err(|error| refusal(path, error))?;
        let is_new = found.is_none();
        let Progress { done, ensembles, runs } =
            found.unwrap_or(Progress { done: 0, ensembles: Vec::new(), runs: Vec::new() });
        let label = Label { format: FORMAT.into(), version: VERSION, seed, plan, check: String::new() };
        let timer = Timer::new(*interval);
        let mut saved = Self {
            path: path.clone(),
            label,
            runs,
            done,
            is_behind: false,
            has_failed: false,
            timer,
            _lock: lock,
        };
        // This shows now, and not after hours, if saves will fail.
        if is_new {
            saved.write(&[], 0)?;
        }
        Ok(Some((saved, ensembles.into_iter().map(Ensemble::from).collect(), done)))
    }

    /// Saves if that is due, or if it `is_last`. A failure costs nothing but the save, and a string of them gives
    /// one warning.
    pub fn save(&mut self, ensembles: &[Ensemble], done: u64, is_last: bool) -> Option<Warning> {
        if !self.is_behind || !(is_last || self.timer.is_due()) {
            return None;
        }
        let failure = self.write(ensembles, done).err();
        let had_failed = std::mem::replace(&mut self.has_failed, failure.is_some());
        failure
            .filter(|_| !had_failed)
            .map(|error| Warning::new(format!("the checkpoint stays at {} runs: {error}", self.done)))
    }

    fn write(&mut self, ensembles: &[Ensemble], done: u64) -> Result<()> {
        let Self { path, label, runs, timer, .. } = self;
        timer.time(|| {
            let progress = Progress {
                done,
                ensembles: Vec::from_iter(ensembles.iter().map(|ensemble| &ensemble.0)),
                runs,
            };
            let second = serde_json::to_string(&progress).expect("every field is plain data");
            label.check = digest(&second);
            let mut file = OutputFile::create(path)?;
            writeln!(file, "{}\n{second}", serde_json::to_string(label).expect("every field is plain data"))?;
            file.commit()
        })?;
        (self.done, self.is_behind) = (done, false);
        Ok(())
    }
}
