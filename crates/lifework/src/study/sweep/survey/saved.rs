//! A survey's checkpoint: two lines of JSON, of which the first says what the second is the progress of.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::super::ensemble::Contents;
use super::super::{Ensemble, Run};
use super::Survey;
use crate::files::open_file;
use crate::format::whole_text;
use crate::job::read_checkpoint;
use crate::platform::MemoryLimit;
use crate::{Error, Result, Rule};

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
        let totals = start.totals.map(|(_, window)| (self.2, window));
        Run { cycle: self.0, population: self.1, totals, ..start }
    }
}

impl Survey {
    /// Has the survey saved in this file and resumed from it, as by [`Job::with_checkpoint`](crate::Job::with_checkpoint).
    pub fn checkpoint(self, path: impl Into<PathBuf>, interval: Option<Duration>) -> Self {
        Self { checkpoint: Some((path.into(), interval)), ..self }
    }

    /// The seed of the survey in a checkpoint, if the file exists.
    pub fn saved_seed(path: impl AsRef<Path>) -> Result<Option<u64>> {
        Ok(read_checkpoint(path.as_ref(), read)?.map(|(label, _)| label.seed))
    }

    pub(super) fn plan_digest(&self, keeps_runs: bool) -> String {
        let base = &self.base;
        let bits = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value.to_bits()));
        let described = |rule: &Rule| (rule.to_string(), rule.definition());
        let rules = self.rules.as_ref().map(|rules| Vec::from_iter(rules.iter().map(described)));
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

    /// The number of runs that a checkpoint of this survey holds, their ensembles, and any single runs.
    pub(super) fn read_progress(
        &self,
        path: &Path,
        keeps_runs: bool,
    ) -> Result<(u64, Vec<Ensemble>, Vec<SavedRun>)> {
        let ((label, text), seed) = (read(path)?, self.base.seed);
        let different =
            |cause: &str| Error::pattern(format!("it is the checkpoint of a different sweep: {cause}"));
        if label.seed != seed {
            return Err(different(&format!("its seed is {}, not {seed}", label.seed)));
        }
        if label.plan != self.plan_digest(keeps_runs) {
            return Err(different(
                "its grids, rules, chances, runs, generations or outputs differ; a sweep cannot be extended, so \
                 name another checkpoint",
            ));
        }
        let Progress::<Vec<Contents>, _> { done, ensembles, runs } = serde_json::from_str(&text)
            .map_err(|error| Error::pattern(format!("the checkpoint is damaged: {error}")))?;
        Ok((done, ensembles.into_iter().map(Ensemble::from).collect(), runs))
    }

    /// Writes a checkpoint. It has `runs` if single ones are wanted.
    pub(super) fn write_progress(
        &self,
        done: u64,
        ensembles: &[Ensemble],
        runs: Option<&[SavedRun]>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let ensembles = Vec::from_iter(ensembles.iter().map(|ensemble| &ensemble.0));
        let progress = Progress { done, ensembles, runs: runs.unwrap_or_default() };
        let second = serde_json::to_string(&progress).expect("every field is plain data");
        let (plan, check) = (self.plan_digest(runs.is_some()), digest(&second));
        let label = Label { format: FORMAT.into(), version: VERSION, seed: self.base.seed, plan, check };
        Ok(writeln!(out, "{}\n{second}", serde_json::to_string(&label).expect("every field is plain data"))?)
    }
}

fn digest(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The label and the second line.
fn read(path: &Path) -> Result<(Label, String)> {
    // The progress has fitted in memory before, and the survey checks that it still does.
    let text = whole_text(&mut open_file(path)?.0, MemoryLimit::new(u64::MAX))?;
    let (first, second) = text.split_once('\n').unwrap_or((&text, ""));
    match serde_json::from_str::<Label>(first).ok().filter(|label| label.format == FORMAT) {
        None => Err(Error::pattern("it exists, and is not the checkpoint of a sweep")),
        Some(Label { version: version @ 2.., .. }) => Err(Error::unsupported(format!(
            "it is a checkpoint of version {version}, which needs a newer release of Lifework"
        ))),
        Some(label) if label.check == digest(second.trim_end()) => Ok((label, second.into())),
        Some(_) => {
            Err(Error::pattern("the checkpoint is damaged or edited: it does not match its own check"))
        }
    }
}
