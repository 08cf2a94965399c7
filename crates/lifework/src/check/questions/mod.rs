//! Questioning a program that can be given any start and any number of generations.
//!
//! | Question | Shows |
//! |---|---|
//! | N = 0, on a file with every byte | Reading and printing |
//! | N = 1, on a grid with every neighbourhood | The rule, and which neighbours are counted |
//! | N = 1, on grids with every state of each corner | The edges |
//! | N = 2 to 4 | Copying from one grid to the other |
//! | N = 12 and more | Reading N, and whatever goes wrong only late |
//!
//! The answers to one start make a series, and so the picture for N = 0 shows what the program really started from.
//! That keeps a slip in reading from hiding one in stepping.

mod probes;
mod smallest;

use smallest::Failure;

use super::explain::{name_slips, near_miss};
use super::model::{Effort, Evidence, fit};
use super::simulation::Truth;
use super::{Cause, Diagnosis, Verdict};
use crate::Result;
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;

/// The least number of generations that has two digits, and that is not the same as its first.
const TWO_DIGITS: u64 = 12;
const UNKNOWN_SLIP: &str = "Follow the input below by hand. If you add cells up to count neighbours, see that each\n\
                            live one is stored as 1, which `byte & mask` need not be.";

/// Whatever can be questioned.
pub(super) trait Subject {
    fn ask(&mut self, start: &Bitmap, generations: u64, reporter: &mut Reporter) -> Result<Answer>;

    /// Whether the answers so far came so slowly that this many generations would take too long.
    fn is_too_slow_for(&self, _generations: u64) -> bool {
        false
    }

    /// Advice for a subject that crashes even with no live cell.
    fn on_failing_always(&self) -> &'static str {
        ""
    }

    /// Lines on how its author can give it this start.
    fn recipe(&self, _start: &Bitmap) -> String {
        String::new()
    }
}

pub(super) enum Answer {
    /// The last picture, and perhaps a remark: what else is wrong if that is right, or else why it may be misread.
    Picture(Bitmap, Option<Diagnosis>),
    /// No picture, with the verdict that follows if no other answer is wrong.
    Silent(Diagnosis),
    Failed(Diagnosis),
}

struct Probe {
    truth: Truth,
    pictures: Vec<(u64, Bitmap)>,
}

struct Interview<'a, 'b> {
    subject: &'a mut dyn Subject,
    task: &'a Task,
    reporter: &'a mut Reporter<'b>,
    probes: Vec<Probe>,
    /// The wrong answer with the fewest generations.
    failure: Option<Failure>,
    /// The verdicts on answers that had no picture, or something wrong beside their last.
    remarks: Vec<Diagnosis>,
    /// The verdict if wrong pictures that may be misread find no explanation.
    doubt: Option<Diagnosis>,
}

/// Judges a subject on grids of the task's size, for up to `longest` generations.
pub(super) fn question(
    subject: &mut dyn Subject,
    task: &Task,
    longest: u64,
    reporter: &mut Reporter,
) -> Result<Diagnosis> {
    let size = task
        .grid
        .size()
        .map(|(width, height)| (width as usize, height as usize))
        .expect("a checked grid is finite");
    let mut plan = vec![
        (probes::every_neighbourhood(size)?, &[1, 2, 0, 3, 4][..]),
        (probes::every_byte(size), &[0, 1, 2]),
        (probes::glider(size), &[0, 1, 2]),
    ];
    for state in 0..probes::CORNER_STATES {
        plan.push((probes::corners(size, state)?, &[1]));
    }
    let (probes, remarks) = (Vec::new(), Vec::new());
    let mut interview = Interview { subject, task, reporter, probes, failure: None, doubt: None, remarks };
    let mut failed_at_zero = None;
    for (place, (start, generations)) in plan.into_iter().enumerate() {
        interview.probes.push(Probe { truth: Truth::new(start, task.clone()), pictures: Vec::new() });
        for &generations in generations.iter().filter(|&&generations| generations <= longest.max(1)) {
            match interview.put(place, generations)? {
                // A crash with nothing to do is often only the symptom of a slip that the other answers show.
                Some(failed) if generations == 0 && !failed.has_passed_limit => {
                    failed_at_zero = failed_at_zero.or(Some((failed, place)));
                }
                Some(failed) => return interview.explain_failure(failed, place, generations),
                None => {}
            }
        }
        if interview.probes[0].pictures.is_empty() {
            return Ok(interview.remarks.swap_remove(0));
        }
    }
    if let Some((failed, place)) = failed_at_zero {
        let mut failed = interview.explain_failure(failed, place, 0)?;
        failed.summary = format!("with N = 0, {}", failed.summary);
        if let Some(failure) = interview.failure.take() {
            let wrong = interview.explain_wrong(failure)?;
            failed.summary += &format!("; and otherwise {}", wrong.summary);
            failed.details += &format!("\n{}", wrong.details);
            failed.causes.extend(wrong.causes);
        }
        return Ok(failed);
    }
    let mut reached = longest.clamp(1, 4);
    for generations in [TWO_DIGITS.min(longest), longest] {
        if generations <= reached
            || interview.failure.is_some()
            || interview.subject.is_too_slow_for(generations)
        {
            continue;
        }
        match interview.put(0, generations)? {
            Some(failed) => return interview.explain_failure(failed, 0, generations),
            None => reached = generations,
        }
    }
    match interview.failure.take() {
        Some(failure) => interview.explain_wrong(failure),
        None => Ok(interview.conclude(reached, longest)),
    }
}

impl Interview<'_, '_> {
    /// Asks one question, and gives the verdict if the subject fails outright.
    fn put(&mut self, place: usize, generations: u64) -> Result<Option<Diagnosis>> {
        let probe = &mut self.probes[place];
        match self.subject.ask(probe.truth.start(), generations, self.reporter)? {
            Answer::Failed(failed) => return Ok(Some(failed)),
            Answer::Silent(remark) => self.remarks.push(remark),
            Answer::Picture(theirs, remark) => {
                let truth = probe.truth.at(&generations.into(), self.reporter)?.clone();
                let is_right = theirs == truth;
                if !is_right && self.failure.as_ref().is_none_or(|known| generations < known.generations) {
                    let start = probe.truth.start().clone();
                    self.failure =
                        Some(Failure { start, generations, pictures: Some([theirs.clone(), truth]) });
                }
                probe.pictures.push((generations, theirs));
                if is_right {
                    self.remarks.extend(remark);
                } else {
                    self.doubt = self.doubt.take().or(remark);
                }
            }
        }
        Ok(None)
    }

    /// Lines on the smallest input that fails as this one does, and its two pictures.
    fn smallest(&mut self, failure: Failure) -> Result<(String, Option<[Bitmap; 2]>)> {
        let smallest = failure.shrunk(self.subject, self.task, self.reporter)?;
        let always_crashes = smallest.pictures.is_none() && smallest.start.population() == 0;
        let advice = if always_crashes { self.subject.on_failing_always() } else { "" };
        let recipe = self.subject.recipe(&smallest.start);
        Ok((format!("\n{}{advice}{recipe}", smallest.described()), smallest.pictures))
    }

    fn explain_failure(
        &mut self,
        mut failed: Diagnosis,
        place: usize,
        generations: u64,
    ) -> Result<Diagnosis> {
        let start = self.probes[place].truth.start().clone();
        // Each question about a program that passes a limit would take as long as that limit allows.
        if failed.cause() == Some(Cause::Crash) && !failed.has_passed_limit {
            failed.details += &self.smallest(Failure { start, generations, pictures: None })?.0;
        } else if failed.verdict == Verdict::Failed {
            failed.details += &format!(
                "That was with N = {generations}, on a grid with {} live cells.\n",
                start.population()
            );
        }
        Ok(failed)
    }

    fn explain_wrong(&mut self, failure: Failure) -> Result<Diagnosis> {
        let (mut evidence, generations) = (Evidence::new(self.task, true, true)?, failure.generations);
        for probe in &mut self.probes {
            probe.pictures.sort_by_key(|&(generations, _)| generations);
            evidence.add(
                probe.truth.start(),
                probe.pictures.iter().map(|(age, picture)| ((*age).into(), picture)),
            );
        }
        let is_empty = self
            .probes
            .iter()
            .flat_map(|probe| &probe.pictures)
            .all(|(_, picture)| picture.population() == 0);
        let mut diagnosis = if is_empty {
            never_alive()
        } else {
            let found = fit(&evidence, Effort::Full, self.reporter)?;
            if let Some(doubt) = self.doubt.take().filter(|_| found.slips.is_empty() || !found.is_definite())
            {
                return Ok(doubt);
            }
            name_slips(&found, &evidence).unwrap_or_else(|| Diagnosis {
                details: near_miss(&found, &evidence).unwrap_or_else(|| UNKNOWN_SLIP.into()) + "\n",
                ..Diagnosis::new(
                    Verdict::Wrong,
                    format!("it goes wrong at N = {generations}, in a way that matches no known slip"),
                )
            })
        };
        let again = self.subject.ask(&failure.start, generations, self.reporter)?;
        if matches!((again, &failure.pictures), (Answer::Picture(again, _), Some([theirs, _])) if again != *theirs)
        {
            let place = if matches!(diagnosis.cause(), None | Some(Cause::MisreadsFile)) {
                0
            } else {
                diagnosis.causes.len()
            };
            diagnosis.causes.insert(place, Cause::Unrepeatable);
            diagnosis.summary += "; and it gives other cells each time";
            diagnosis.details += "Two runs on one input differ. You may be reading memory that you never wrote, \
                                  or that is outside\n\
                                  your arrays. In C, a local array and `malloc` start with rubbish in them.\n";
        }
        let (lines, pictures) = self.smallest(failure)?;
        diagnosis.details += &lines;
        Ok(Diagnosis {
            first_wrong: Some(generations.into()),
            right_up_to: generations.checked_sub(1).filter(|&last| last <= 4).map(Into::into),
            mismatch: pictures.filter(|[theirs, truth]| theirs.size() == truth.size()),
            ..diagnosis
        })
    }

    /// The verdict where every last picture was right.
    fn conclude(&mut self, reached: u64, longest: u64) -> Diagnosis {
        let gravity = |remark: &Diagnosis| match remark.verdict {
            Verdict::Wrong => 0,
            Verdict::Right => 2,
            _ => 1,
        };
        self.remarks.sort_by_key(gravity);
        let answers: usize = self.probes.iter().map(|probe| probe.pictures.len()).sum();
        let mut summary = format!("it passes {answers} tests, up to N = {reached}");
        match self.remarks.drain(..).next() {
            Some(remark) if remark.verdict != Verdict::Right => return remark,
            Some(remark) => summary += &format!("; {}", remark.summary),
            None if reached < longest => summary += &format!("; it is too slow to be asked for {longest}"),
            None => {}
        }
        Diagnosis { right_up_to: Some(reached.into()), ..Diagnosis::new(Verdict::Right, summary) }
    }
}

pub(super) fn never_alive() -> Diagnosis {
    let details = "Every picture is empty. See that the start is really filled, that you print that grid, and that\n\
                   you test its cells for the value that you store: 1 is not '1' or 'O'.\n";
    Diagnosis { details: details.into(), ..Diagnosis::new(Verdict::Wrong, "it never shows a live cell") }
        .caused_by(Cause::NoLiveCells)
}
