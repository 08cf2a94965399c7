//! The first exercise: a program that is given a file and a number of generations.

use std::time::Duration;

use lifework_sandbox::{End, Limit, Limits};

use super::calling::Caller;
use super::failure;
use crate::cells::Bitmap;
use crate::check::choice::{Start, choose};
use crate::check::judge::{Judge, in_doubt};
use crate::check::model::{cells_of, packed};
use crate::check::questions::{Answer, Subject};
use crate::check::reading::{Ending, Layout, Printout};
use crate::check::{Diagnosis, Verdict, strict};
use crate::engine::Task;
use crate::job::Reporter;
use crate::{Integer, Result};

/// A cell may take so many bytes, with its colour, in each of a run's pictures and in a few more.
const BYTES_A_CELL: usize = 32;
const SPARE_PICTURES: usize = 16;
const MOST_OUTPUT: usize = 1 << 27;
const MOST_BYTES_IN_RECIPE: usize = 16;

pub(super) struct FileProgram<'a> {
    caller: &'a Caller<'a>,
    task: &'a Task,
    is_strict: bool,
    /// The layout of its first pictures, which were dense enough to leave no doubt.
    layout: Option<Layout>,
    /// Whether it has printed more than the last generation.
    prints_each: bool,
    /// The generations and the time of each call.
    times: Vec<(u64, Duration)>,
}

impl<'a> FileProgram<'a> {
    pub fn new(caller: &'a Caller, task: &'a Task, is_strict: bool) -> Self {
        Self { caller, task, is_strict, layout: None, prints_each: false, times: Vec::new() }
    }

    /// How long a call should take, from the quickest calls with one generation and with the most so far.
    fn foreseen(&self, generations: u64) -> Option<Duration> {
        let quickest =
            |wanted: u64| self.times.iter().filter(|call| call.0 == wanted).map(|call| call.1).min();
        let most = self.times.iter().map(|call| call.0).max().filter(|&most| most > 1)?;
        let each = quickest(most)?.saturating_sub(quickest(1)?).div_f64((most - 1) as f64);
        Some(quickest(1)?.saturating_add(each.saturating_mul(generations.try_into().unwrap_or(u32::MAX))))
    }

    /// The verdict on an answer with no picture. The exercise does not say that N may be 0.
    fn silence(&self, found: Diagnosis, generations: u64, has_spoken: bool) -> Answer {
        match generations {
            0 if (has_spoken || self.prints_each) && !self.is_strict => {
                Answer::Silent(Diagnosis::new(Verdict::Right, "it prints no grid for N = 0"))
            }
            0 => Answer::Silent(Diagnosis::new(
                Verdict::Incomplete,
                "it is right from N = 1 on, but does not print the start for N = 0",
            )),
            _ if found.verdict == Verdict::Failed => Answer::Failed(found),
            _ => Answer::Silent(at(generations, found)),
        }
    }
}

/// What a program has asked to print. On Windows its language's library puts a `\r` before each `\n`.
fn as_printed(output: &[u8]) -> Vec<u8> {
    let is_added = |place: usize| cfg!(windows) && output[place..].starts_with(b"\r\n");
    (0..output.len()).filter(|&place| !is_added(place)).map(|place| output[place]).collect()
}

fn at(generations: u64, found: Diagnosis) -> Diagnosis {
    Diagnosis { summary: format!("with N = {generations}, {}", found.summary), ..found }
}

impl Subject for FileProgram<'_> {
    fn ask(&mut self, cells: &Bitmap, generations: u64, reporter: &mut Reporter) -> Result<Answer> {
        let pictures = (generations as usize).saturating_add(SPARE_PICTURES);
        let room = pictures.saturating_mul(BYTES_A_CELL * cells.width() * cells.height()).min(MOST_OUTPUT);
        let limits = Limits::new(self.caller.timeout, room);
        let outcome = self.caller.call(Some(&packed(&cells_of(cells))), generations, limits, reporter)?;
        // A long run may miss the limit only because the program is slow, and then its pace has shown that.
        let is_just_slow =
            generations > 4 && self.foreseen(generations).is_some_and(|time| time > limits.time / 2);
        if outcome.end == End::Passed(Limit::Time) && is_just_slow {
            return Ok(Answer::Silent(Diagnosis::new(
                Verdict::Right,
                format!("it is too slow to finish N = {generations}"),
            )));
        }
        if let Some(failed) = failure::of_call(&outcome, limits) {
            return Ok(Answer::Failed(failed));
        }
        self.times.push((generations, outcome.time));
        let (start, last) = (
            Start::Given { cells: cells.clone(), task: self.task.clone(), origin: Integer::ZERO },
            generations.into(),
        );
        let printout = Printout::new(&outcome.output, false);
        let mut readings = match choose(&printout, (&start, Some(&last)), self.layout.as_ref(), reporter)? {
            Ok(readings) => readings,
            Err(problem) => {
                let has_spoken = !(outcome.output.trim_ascii().is_empty() && outcome.errors.is_empty())
                    || outcome.end != End::Exited(0);
                return Ok(self.silence(failure::of_silence(&outcome, problem), generations, has_spoken));
            }
        };
        let (judge, seen) = (Judge::new(&start, Some(&last), false), &mut readings[0]);
        let (picture, is_accepted) = (seen.last_picture().clone(), judge.accepts(seen));
        let is_right = picture == *seen.truth.at(&last, reporter)?;
        if let (Ending::Trouble(problem) | Ending::CutShort(problem), false) =
            (&seen.reading.ending, is_right)
        {
            return Ok(Answer::Silent(at(generations, Diagnosis::new(Verdict::Unreadable, problem.clone()))));
        }
        self.prints_each |= seen.reading.pictures.len() > 1;
        if picture.population() > 0 {
            self.layout.get_or_insert_with(|| seen.reading.layout.clone());
        }
        let remark = match (is_right, is_accepted) {
            (true, true) if self.is_strict => {
                let right =
                    Diagnosis { is_series: seen.way().count() > 1, ..Diagnosis::new(Verdict::Right, "") };
                Some(strict::check(&picture, &mut &as_printed(&outcome.output)[..], |_| Ok(right))?)
            }
            (true, false) => Some(at(generations, judge.judge(readings, reporter)?)),
            (false, _) => seen.reading.doubt.as_deref().map(in_doubt),
            _ => None,
        };
        Ok(Answer::Picture(picture, remark.filter(|remark| remark.verdict != Verdict::Right)))
    }

    fn is_too_slow_for(&self, generations: u64) -> bool {
        // The margin is wide, so that a busy machine does not spare a program its longest question.
        self.foreseen(generations).is_some_and(|time| time > self.caller.timeout.saturating_mul(2))
    }

    fn on_failing_always(&self) -> &'static str {
        "\nEven an empty grid fails, so see that it opens the file that it is given. It runs in a folder of its\n\
         own, and by default gets the file's name and N as its two arguments.\n"
    }

    fn recipe(&self, start: &Bitmap) -> String {
        let bytes = packed(&cells_of(start));
        let live = Vec::from_iter(bytes.iter().enumerate().filter(|(_, byte)| **byte != 0));
        let made = match live.len() {
            ..=MOST_BYTES_IN_RECIPE => {
                let changes = live.iter().map(|(place, byte)| format!("; b[{place}] = {byte}"));
                format!("bytearray({}){}", bytes.len(), String::from_iter(changes))
            }
            _ => format!(
                "bytes.fromhex('{}')",
                String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")))
            ),
        };
        let python = if cfg!(windows) { "python" } else { "python3" };
        format!(
            "\nTo try that input yourself, make it as small.bin:\n    \
             {python} -c \"b = {made}; open('small.bin', 'wb').write(b)\"\n"
        )
    }
}
