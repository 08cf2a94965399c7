//! Doing a survey's cases in order: small ones side by side, and a large one on all threads.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::super::{Ensemble, Run, Runner, Sums, too_many_runs};
use super::Survey;
use super::outlook::FIRST_LOOK;
use super::saved::SavedRun;
use crate::job::{JobQueue, Listener, Saved, Work, counting, goes_on};
use crate::platform::Instant;
use crate::{Event, Integer, Job, Result, Warning};

/// A case whose grids have fewer cells in all does not share well among threads.
const SMALL_CASE: u64 = 1 << 23;
/// Blocks of cases, and slices under a checkpoint, double until they take this long.
const BLOCK_TIME: Duration = Duration::from_secs(2);
/// What a finished case holds, beside its sums.
const BYTES_A_CASE: u128 = 600;
/// Hardly any density has more distinct lifespans, since these take billions of generations.
const MOST_LIFESPANS: u64 = 1 << 16;
/// A function that is shown each run, with its case.
type Each<'a> = &'a mut dyn FnMut(u64, &Run) -> io::Result<()>;

/// A survey under way.
struct Surveying<'a> {
    survey: &'a Survey,
    /// The runs of one case, and those of all.
    total: u64,
    all: u64,
    /// An ensemble for each case that has been begun.
    ensembles: &'a mut Vec<Ensemble>,
    done: u64,
    /// The places of the first ensemble, and of its first density, whose runs may have to be followed.
    unfollowed: (usize, usize),
    /// How many times runs have been followed, which changes the ensembles but not what is `done`.
    followings: u64,
    each: Option<Each<'a>>,
    is_saved: bool,
    has_begun: bool,
    /// Every run so far, if single runs are wanted and saved.
    runs: Vec<SavedRun>,
    /// How many cases, or runs of one case, each thread does next.
    block: u64,
    /// When the work set out and from how many runs, until its pace has been judged.
    unjudged: Option<(Instant, u64)>,
}

impl Job {
    /// Does every case of a survey, and puts an ensemble for each in `ensembles`.
    ///
    /// `each` is shown every run with its case, in order, those of a checkpoint too. The listener is warned early
    /// if the work will take very long. Work that is stopped leaves the ensembles of the runs before the first
    /// unfinished one. Their rows are those of a sweep with fewer runs, though a median may be missing.
    /// The survey's own [checkpoint](Survey::checkpoint) is used only if the job has none.
    pub fn sweep(
        &mut self,
        survey: &Survey,
        ensembles: &mut Vec<Ensemble>,
        each: Option<Each>,
        mut listener: impl FnMut(Event) -> bool,
    ) -> Result<()> {
        if let Some((path, interval)) = survey.checkpoint.as_ref().filter(|_| !self.has_checkpoint()) {
            return Self::with_checkpoint(path, *interval)?.sweep(survey, ensembles, each, listener);
        }
        ensembles.clear();
        let is_saved = self.has_checkpoint();
        let (total, all) = (survey.base.total()?, survey.count_runs(is_saved)?);
        let (each, unjudged) = (each.map(|each| each as Each), Some((Instant::now(), 0)));
        let (done, unfollowed, followings, runs, has_begun) = Default::default();
        let mut work = Surveying {
            survey,
            total,
            all,
            ensembles,
            done,
            unfollowed,
            followings,
            each,
            is_saved,
            has_begun,
            runs,
            block: 1,
            unjudged,
        };
        self.drive(&mut work, &mut listener)
    }
}

impl Survey {
    /// Does every case, and gives an ensemble for each.
    pub fn run(&self) -> Result<Vec<Ensemble>> {
        self.run_with(None, |_| (), |_| true)
    }

    /// How many runs there are in all. A survey that cannot be done is refused, before any of it is.
    pub fn total_runs(&self) -> Result<u64> {
        self.count_runs(self.checkpoint.is_some())
    }

    fn count_runs(&self, is_saved: bool) -> Result<u64> {
        let ([_, rules, synchronies, noises], cases) = (self.lengths(), self.cases());
        // Of all B/S rules, only those with and without birth on 0 differ in what they can do.
        let rule_places = if self.rules.is_some() { Vec::from_iter(0..rules) } else { vec![0, 512] };
        let least = self.synchronies.iter().copied().fold(1.0, f64::min);
        let most = self.noises.iter().copied().fold(0.0, f64::max);
        let mut samples = 0;
        for grid in 0..self.grids.len() as u64 {
            for rule in &rule_places {
                let sweep = self.sweep((grid * rules + rule) * synchronies * noises)?.chance(least, most)?;
                samples = Runner::new(&sweep)?.samples.generations().len();
            }
        }
        let lifespans = u128::from(self.base.runs.min(MOST_LIFESPANS)) * size_of::<[u64; 2]>() as u128;
        let sums = (samples as u128 + 7) * size_of::<Sums>() as u128;
        let sums = self.base.densities.len() as u128 * (sums + lifespans);
        let (count, copies) = (cases.end - cases.start, if is_saved { 2 } else { 1 });
        if count > 1 {
            let bytes = u128::from(count) * (BYTES_A_CASE + sums) * copies;
            let memory = self.base.task.settings.memory;
            memory.check(bytes, format_args!("keeping the results of {count} cases"))?;
        }
        self.base.total()?.checked_mul(count).ok_or_else(too_many_runs)
    }

    /// Like [`run`](Self::run). `each` is shown every run with its case, in order, those of a checkpoint too.
    ///
    /// `warn` is told early if the work will take very long, and if a checkpoint cannot be saved. `report` is
    /// told how many runs are done, several times a second, and can stop them with `false`.
    pub fn run_with(
        &self,
        each: Option<Each>,
        mut warn: impl FnMut(Warning),
        report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Ensemble>> {
        let (mut ensembles, mut count) = (Vec::new(), counting(report));
        let listener = |event: Event| match event {
            Event::Warning(warning) => {
                warn(warning);
                true
            }
            event => count(event),
        };
        Job::default().sweep(self, &mut ensembles, each, listener).map(|()| ensembles)
    }
}

impl Saved for Surveying<'_> {
    fn place(&self) -> String {
        format!("{} runs", self.done)
    }

    fn stamp(&self) -> Integer {
        self.done() + self.followings
    }

    fn is_finished(&self) -> bool {
        self.survey.cases().start + self.unfollowed.0 as u64 == self.survey.cases().end
    }

    fn write(&self, _: &Path, out: &mut dyn Write) -> Result<()> {
        self.survey.write_progress(self.done, self.ensembles, self.each.is_some().then_some(&self.runs), out)
    }
}

impl Work for Surveying<'_> {
    fn done(&self) -> Integer {
        self.done.into()
    }

    /// A survey whose runs are all done is not finished until its medians have been looked at.
    fn has_much_left(&self) -> bool {
        self.done < self.all
    }

    fn resume(&mut self, path: &Path, _: Listener) -> Result<()> {
        (self.done, *self.ensembles, self.runs) = self.survey.read_progress(path, self.each.is_some())?;
        self.unjudged = Some((Instant::now(), self.done));
        Ok(())
    }

    fn go_on(&mut self, _: Option<Duration>, listener: Listener) -> Result<()> {
        self.show_saved_runs()?;
        let Self { survey, all, is_saved, mut unjudged, block, .. } = *self;
        let mut report = |done: u64| {
            let judged = unjudged.take_if(|(started, _)| started.elapsed() >= FIRST_LOOK);
            let warning = judged.and_then(|(started, first)| {
                survey.outlook(done - first, all - first, started.elapsed(), is_saved)
            });
            warning.is_none_or(|warning| listener(Event::Warning(warning)))
                && listener(Event::Progress(&done.into()))
        };
        goes_on(report(self.done))?;
        let started = Instant::now();
        match self.done == all {
            true => self.follow(block, &mut |_| report(all))?,
            false => self.do_block(survey.cases().start + self.done / self.total, block, &mut report)?,
        }
        self.block =
            if started.elapsed() < BLOCK_TIME { (2 * block).min(1 << 20) } else { (block * 3 / 4).max(1) };
        self.unjudged = unjudged;
        Ok(())
    }
}

impl Surveying<'_> {
    /// Shows `each` the runs that a checkpoint has held, before any new one.
    fn show_saved_runs(&mut self) -> Result<()> {
        let Some(each) = self.each.as_mut().filter(|_| !std::mem::replace(&mut self.has_begun, true)) else {
            return Ok(());
        };
        let of_cases = self.runs.chunks(self.total.try_into().unwrap_or(usize::MAX));
        for (case, runs) in self.survey.cases().zip(of_cases) {
            let sweep = self.survey.sweep(case)?;
            (0..).zip(runs).try_for_each(|(place, run)| each(case, &run.of(sweep.start(place))))?;
        }
        Ok(())
    }

    /// Follows about `block` runs for each thread, at the first density whose median needs that.
    fn follow(&mut self, block: u64, report: &mut dyn FnMut(u64) -> bool) -> Result<()> {
        let most = if self.is_saved { block } else { u64::MAX };
        let (place, row) = &mut self.unfollowed;
        while let Some(ensemble) = self.ensembles.get_mut(*place) {
            let sweep = self.survey.sweep(self.survey.cases().start + *place as u64)?;
            while *row < sweep.densities.len() {
                if sweep.follow_some(ensemble, *row, most, report)? {
                    self.followings += 1;
                    return Ok(());
                }
                *row += 1;
            }
            (*place, *row) = (*place + 1, 0);
        }
        Ok(())
    }

    /// Does about `block` cases, or runs of one case, for each thread.
    fn do_block(&mut self, case: u64, block: u64, report: &mut dyn FnMut(u64) -> bool) -> Result<()> {
        let (sweep, within, left) =
            (self.survey.sweep(case)?, self.done % self.total, self.survey.cases().end - case);
        let (threads, before) = (sweep.task.settings.threads_for(usize::MAX) as u64, self.done - within);
        let of_one_size: u64 = self.survey.lengths()[1..].iter().product();
        // A block keeps to one size, since the next may be a large one.
        let alike = left.min(of_one_size - case % of_one_size);
        if within == 0 && alike >= 8 * threads && sweep.cells().saturating_mul(self.total) <= SMALL_CASE {
            let most = (SMALL_CASE / 64 / self.total).max(threads);
            let end = case + alike.min(block * threads).min(most);
            return self.do_side_by_side(case..end, threads as usize, report);
        }
        let runner = Runner::new(&sweep)?;
        let length = if self.is_saved { block * runner.threads as u64 } else { u64::MAX };
        let slice = within..within + runner.longest_slice(within).min(length);
        let begun = self.ensembles.pop_if(|_| within > 0);
        let (mut ensemble, mut runs) = (begun.unwrap_or_else(|| runner.empty_ensemble()), Vec::new());
        let outcome = runner.run(&slice, &mut ensemble, &mut runs, &mut |done| report(before + done));
        if within > 0 || !runs.is_empty() {
            self.take(case, ensemble, &runs)?;
        }
        outcome
    }

    fn do_side_by_side(
        &mut self,
        cases: Range<u64>,
        threads: usize,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        let (survey, total, before) = (self.survey, self.total, self.done);
        let settings = &survey.base.task.settings;
        let settings = settings.clone().threads(1).max_memory(settings.memory.bytes() / threads as u64);
        let (jobs, mut found) = (JobQueue::new(cases.end - cases.start), vec![Vec::new(); threads]);
        let outcome = jobs.share(&mut found, &mut |done| report(before + done * total), |found, reporter| {
            while let Some(case) = jobs.take(1).next().map(|job| cases.start + job) {
                let sweep = survey.sweep(case)?.settings(settings.clone());
                let runner = Runner::new(&sweep)?;
                let (mut ensemble, mut runs) = (runner.empty_ensemble(), Vec::new());
                runner.run(&(0..total), &mut ensemble, &mut runs, &mut |_| reporter.check().is_ok())?;
                found.push((case, ensemble, runs));
                jobs.finish(1);
                reporter.check()?;
            }
            Ok(())
        });
        let mut found = Vec::from_iter(found.into_iter().flatten());
        found.sort_unstable_by_key(|&(case, ..)| case);
        let mut in_turn = cases.zip(found).take_while(|(due, (case, ..))| due == case);
        in_turn.try_for_each(|(case, (_, ensemble, runs))| self.take(case, ensemble, &runs)).and(outcome)
    }

    fn take(&mut self, case: u64, ensemble: Ensemble, runs: &[Run]) -> Result<()> {
        self.ensembles.push(ensemble);
        self.done += runs.len() as u64;
        let Some(each) = &mut self.each else { return Ok(()) };
        if self.is_saved {
            self.runs.extend(runs.iter().map(SavedRun::from));
        }
        Ok(runs.iter().try_for_each(|run| each(case, run))?)
    }
}
