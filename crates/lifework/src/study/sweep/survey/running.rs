//! Doing a survey's cases in order: small ones side by side, and a large one on all threads.

use std::io;
use std::ops::Range;
use std::time::Duration;

use super::super::{Ensemble, Run, Runner, Sums, too_many_runs};
use super::Survey;
use super::saved::Saved;
use crate::job::JobQueue;
use crate::platform::Instant;
use crate::{Hint, Result, Warning};

/// A case whose grids have fewer cells in all does not share well among threads.
const SMALL_CASE: u64 = 1 << 23;
/// Blocks of cases, and slices under a checkpoint, double until they take this long.
const BLOCK_TIME: Duration = Duration::from_secs(2);
/// What a finished case holds, beside its sums.
const BYTES_A_CASE: u128 = 600;
/// Hardly any density has more distinct lifespans, since these take billions of generations.
const MOST_LIFESPANS: u64 = 1 << 16;
/// After so long the pace is judged, and a sweep that will take over a minute gets a warning.
const FIRST_LOOK: Duration = Duration::from_secs(4);
const LONG_SECONDS: f64 = 60.0;
/// Cells a second that any machine steps, if it never finds a cycle.
const SAFE_RATE: f64 = 1e9;

/// Is shown each run, with its case.
type Each<'a> = &'a mut dyn FnMut(u64, &Run) -> io::Result<()>;

/// What has been done, and the one who is told of it.
struct Work<'a> {
    survey: &'a Survey,
    /// The runs of one case.
    total: u64,
    /// One for each case that has been begun.
    ensembles: &'a mut Vec<Ensemble>,
    done: u64,
    /// The places of the first ensemble, and of its first density, whose runs may have to be followed.
    unfollowed: (usize, usize),
    each: Option<Each<'a>>,
    saved: Option<Saved>,
}

impl Survey {
    /// Does every case, and gives an ensemble for each.
    pub fn run(&self) -> Result<Vec<Ensemble>> {
        self.run_with(None, |_| (), |_| true)
    }

    /// How many runs there are in all. It refuses a survey that cannot be done, before any of it is.
    #[doc(hidden)]
    pub fn total_runs(&self) -> Result<u64> {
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
        let (count, copies) = (cases.end - cases.start, if self.checkpoint.is_some() { 2 } else { 1 });
        if count > 1 {
            let bytes = u128::from(count) * (BYTES_A_CASE + sums) * copies;
            self.base
                .task
                .settings
                .memory
                .check(bytes, format_args!("keeping the results of {count} cases"))?;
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
        warn: impl FnMut(Warning),
        report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Ensemble>> {
        let mut ensembles = Vec::new();
        self.run_into(&mut ensembles, each, warn, report).map(|()| ensembles)
    }

    /// Like [`run_with`](Self::run_with), but work that is stopped leaves the `ensembles` of the runs before the
    /// first unfinished one. Their rows are those of a sweep with fewer runs, though a median may be missing.
    #[doc(hidden)]
    pub fn run_into(
        &self,
        ensembles: &mut Vec<Ensemble>,
        each: Option<Each>,
        mut warn: impl FnMut(Warning),
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<()> {
        ensembles.clear();
        let (all, total) = (self.total_runs()?, self.base.total()?);
        let each = each.map(|each| each as Each);
        let mut work =
            Work { survey: self, total, ensembles, done: 0, unfollowed: (0, 0), each, saved: None };
        work.resume()?;
        let (started, resumed, mut has_looked, mut block) = (Instant::now(), work.done, false, 1u64);
        while !work.is_finished() {
            let (case, block_started) = (self.cases().start + work.done / total, Instant::now());
            let mut report = |done: u64| {
                if !has_looked && started.elapsed() >= FIRST_LOOK {
                    has_looked = true;
                    self.outlook(done - resumed, all - resumed, started.elapsed())
                        .into_iter()
                        .for_each(&mut warn);
                }
                report(done)
            };
            let outcome = match report(work.done) {
                true if work.done == all => work.follow(block, &mut |_| report(all)),
                true => work.do_block(case, block, &mut report),
                false => Err(crate::Error::interrupted()),
            };
            let is_last = outcome.is_err() || work.is_finished();
            if let Some(saved) = &mut work.saved {
                saved.save(work.ensembles, work.done, is_last).into_iter().for_each(&mut warn);
            }
            outcome?;
            block = if block_started.elapsed() < BLOCK_TIME {
                (2 * block).min(1 << 20)
            } else {
                (block * 3 / 4).max(1)
            };
        }
        Ok(())
    }

    fn outlook(&self, done: u64, all: u64, time: Duration) -> Option<Warning> {
        let (limit, elapsed) = (self.base.limit, time.as_secs_f64());
        let cells =
            self.grids.iter().filter_map(|grid| grid.size()).map(|(width, height)| width * height).max()?;
        let seconds = elapsed * all as f64 / done as f64;
        let longest = all as f64 * (cells as f64).max(1000.0) * limit as f64 / SAFE_RATE;
        let pace = match done {
            _ if seconds < LONG_SECONDS || (done == 0 && longest < 10.0 * LONG_SECONDS) => return None,
            0 => format!("none of its {all} runs has ended in {elapsed:.0} s"),
            _ => format!("at the pace of its first {done} runs, all {all} take about {}", roughly(seconds)),
        };
        // A checkpoint keeps only runs that have ended.
        let advice = if self.checkpoint.is_some() || done == 0 {
            ""
        } else {
            ", or a checkpoint so that it can be stopped"
        };
        let message = format!(
            "this sweep may take very long: {pace}. A run that does not settle goes on for all of {limit} \
             generations; give fewer generations, runs or cells{advice}"
        );
        Some(Warning::new(message).hinting(Hint::Generations))
    }
}

fn roughly(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "seconds"));
    format!("{:.0} {unit}", seconds / length)
}

impl Work<'_> {
    fn resume(&mut self) -> Result<()> {
        let Some((saved, ensembles, done)) = Saved::begin(self.survey, self.each.is_some())? else {
            return Ok(());
        };
        if let Some(each) = &mut self.each {
            for (case, runs) in
                self.survey.cases().zip(saved.runs.chunks(self.total.try_into().unwrap_or(usize::MAX)))
            {
                let sweep = self.survey.sweep(case)?;
                (0..).zip(runs).try_for_each(|(place, run)| each(case, &run.of(sweep.start(place))))?;
            }
        }
        (self.saved, *self.ensembles, self.done) = (Some(saved), ensembles, done);
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.survey.cases().start + self.unfollowed.0 as u64 == self.survey.cases().end
    }

    /// Follows about `block` runs for each thread, at the first density whose median needs that.
    fn follow(&mut self, block: u64, report: &mut dyn FnMut(u64) -> bool) -> Result<()> {
        let most = if self.saved.is_some() { block } else { u64::MAX };
        let (place, row) = &mut self.unfollowed;
        while let Some(ensemble) = self.ensembles.get_mut(*place) {
            let sweep = self.survey.sweep(self.survey.cases().start + *place as u64)?;
            while *row < sweep.densities.len() {
                if sweep.follow_some(ensemble, *row, most, report)? {
                    self.saved.iter_mut().for_each(|saved| saved.is_behind = true);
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
            return self.do_side_by_side(
                case..case + alike.min(block * threads).min(most),
                threads as usize,
                report,
            );
        }
        let runner = Runner::new(&sweep)?;
        let length = if self.saved.is_some() { block * runner.threads as u64 } else { u64::MAX };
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
        self.saved.iter_mut().for_each(|saved| saved.is_behind = true);
        let Some(each) = &mut self.each else { return Ok(()) };
        self.saved.iter_mut().for_each(|saved| saved.runs.extend(runs.iter().map(Into::into)));
        Ok(runs.iter().try_for_each(|run| each(case, run))?)
    }
}
