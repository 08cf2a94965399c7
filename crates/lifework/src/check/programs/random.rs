//! The second exercise: a program that makes a random torus and prints its generations, perhaps for ever.

use std::time::Duration;

use lifework_sandbox::{End, Limit, Limits};

use super::calling::Caller;
use super::failure;
use crate::cells::Bitmap;
use crate::check::choice::{Seen, Start, choose, is_striped};
use crate::check::judge::Judge;
use crate::check::questions::never_alive;
use crate::check::reading::Printout;
use crate::check::{Cause, Diagnosis, Verdict};
use crate::job::Reporter;
use crate::{Hint, Integer, Loader, Result};

/// The bytes that are read of a program that never ends, and those if that is too few pictures.
const OUTPUT: [usize; 2] = [1 << 20, 1 << 25];
const ENOUGH_PICTURES: usize = 8;
/// A small grid tries few neighbourhoods, and each corner only once a step. So a quick program is run again.
const MOST_RUNS: usize = 8;
/// Fewer cells might be alike by chance.
const FEWEST_TO_BE_RANDOM: usize = 36;

/// What came of one run.
struct Run {
    diagnosis: Diagnosis,
    start: Option<Bitmap>,
    time: Duration,
}

pub(super) fn check(
    caller: &Caller,
    loader: &Loader,
    last: Option<u64>,
    reporter: &mut Reporter,
) -> Result<Diagnosis> {
    let mut best = run(caller, loader, last, reporter)?;
    let mut time = best.time;
    for _ in 1..MOST_RUNS {
        if best.diagnosis.verdict != Verdict::Right || time > caller.timeout / 4 {
            break;
        }
        let next = run(caller, loader, last, reporter)?;
        time += next.time;
        if next.start == best.start {
            break;
        }
        // Another start may die out or be too sparse to read, which is no fault of the program.
        let is_worse = next.diagnosis.verdict == Verdict::Failed || next.diagnosis.first_wrong.is_some();
        if is_worse || (best.diagnosis.leaves_edges_untested && next.diagnosis.verdict == Verdict::Right) {
            best = next;
        }
    }
    let Diagnosis { summary, leaves_edges_untested, .. } = &best.diagnosis;
    Ok(match leaves_edges_untested {
        true => Diagnosis {
            verdict: Verdict::Incomplete,
            summary: format!("{summary} rightly, but its live cells never test its edges"),
            details: "Fill the whole grid at random, with about a third of its cells alive.\n".into(),
            ..best.diagnosis
        },
        false => best.diagnosis,
    })
}

fn run(caller: &Caller, loader: &Loader, last: Option<u64>, reporter: &mut Reporter) -> Result<Run> {
    let (start, wanted) = (Start::FirstPicture(loader.clone()), last.map(Integer::from));
    let mut rooms = OUTPUT.into_iter().peekable();
    let (outcome, limits, readings, pictures, is_cut) = loop {
        let limits = Limits::new(caller.timeout, rooms.next().unwrap_or_default());
        let outcome = caller.call(None, last.unwrap_or(super::USUAL_GENERATIONS), limits, reporter)?;
        let is_cut = !matches!(outcome.end, End::Exited(_));
        let readings =
            choose(&Printout::new(&outcome.output, is_cut), (&start, wanted.as_ref()), None, reporter)?;
        let pictures = readings.as_ref().map_or(0, |readings| readings[0].reading.pictures.len());
        let is_enough = pictures >= ENOUGH_PICTURES && last.is_none_or(|last| pictures as u64 > last);
        if is_enough || outcome.end != End::Passed(Limit::Output) || rooms.peek().is_none() {
            break (outcome, limits, readings, pictures, is_cut);
        }
    };
    let is_stopped = matches!(outcome.end, End::Passed(Limit::Time | Limit::Output))
        || failure::waits_for_keyboard(&outcome);
    let first = readings.as_ref().ok().map(|readings| readings[0].truth.start().clone());
    let diagnosis =
        match (failure::of_call(&outcome, limits).filter(|_| !(is_stopped && pictures > 1)), readings) {
            (Some(_), Err(problem)) if is_stopped && outcome.output.len() > OUTPUT[0] / 1000 => {
                Diagnosis::new(Verdict::Unreadable, problem)
            }
            (Some(mut failed), _) => {
                failed.hints.retain(|hint| *hint != Hint::Exercise);
                failed
            }
            (None, Err(problem)) => failure::of_silence(&outcome, problem),
            (None, Ok(readings)) => match unfit_start(&readings[0]) {
                Some(found) => found,
                None => {
                    reworded(Judge::new(&start, wanted.as_ref(), is_cut).judge(readings, reporter)?, pictures)
                }
            },
        };
    Ok(Run { diagnosis, start: first, time: outcome.time })
}

/// A verdict without the advice that is only for someone who checks a file.
fn reworded(found: Diagnosis, pictures: usize) -> Diagnosis {
    match found.verdict {
        Verdict::Incomplete if pictures == 1 => {
            Diagnosis::new(Verdict::Incomplete, "it prints one picture, and no later generation")
        }
        _ => Diagnosis { hints: Vec::new(), ..found },
    }
}

/// The verdict on a start that cannot have been random, however rightly it is then run.
fn unfit_start(seen: &Seen) -> Option<Diagnosis> {
    let start = seen.truth.start();
    let cells = start.width() * start.height();
    let wrong = |cause, summary: &str, details: &str| Diagnosis {
        details: details.into(),
        ..Diagnosis::new(Verdict::Wrong, summary).caused_by(cause)
    };
    let once = "Seed the random numbers once, before the loops, and draw a new one for each cell.\n";
    match start.population() {
        _ if cells < FEWEST_TO_BE_RANDOM || !is_striped(start) => None,
        0 if seen.reading.pictures.iter().all(|picture| picture.cells.population() == 0) => {
            Some(never_alive())
        }
        0 => None,
        live if live == cells => Some(wrong(Cause::NotRandom, "every cell of its start is alive", once)),
        _ => {
            let advice = "`[[0] * width] * height` is one row many times. Write `[[0] * width for _ in range(height)]`.\n";
            Some(wrong(
                Cause::SharedRows,
                "all rows of its first picture are the same",
                &format!("{advice}{once}"),
            ))
        }
    }
}
