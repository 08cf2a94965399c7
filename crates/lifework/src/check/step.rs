//! Checking a function that computes one generation.

use super::questions::{Answer, Subject, question};
use super::{Cause, Diagnosis, Verdict, task_of};
use crate::cells::Bitmap;
use crate::error::printable;
use crate::job::Reporter;
use crate::{Loader, Result};

const USUAL_SIZE: (u64, u64) = (40, 24);
const LONGEST_RUN: u64 = 30;

/// Says whether a function that computes the next generation is right and, if not, why.
///
/// The function takes rows of cells and returns rows of cells, or the message of its failure. The grid is a 40x24
/// torus under Conway's rule, unless the `loader` says otherwise.
///
/// ```
/// use lifework::{Cause, Loader};
///
/// let idle = lifework::check_step(&Loader::default(), |cells| Ok(cells.to_vec()))?;
/// assert_eq!(idle.cause(), Some(Cause::NeverSteps));
/// # Ok::<(), lifework::Error>(())
/// ```
pub fn check_step(
    loader: &Loader,
    step: impl FnMut(&[Vec<bool>]) -> Result<Vec<Vec<bool>>, String>,
) -> Result<Diagnosis> {
    let task = task_of(loader, USUAL_SIZE)?;
    let (width, height) = task.grid.size().unwrap_or(USUAL_SIZE);
    task.settings.memory.check(
        u128::from(width) * u128::from(height) * 128,
        format_args!("checking a {width}x{height} grid"),
    )?;
    Reporter::unwatched(|reporter| question(&mut Function(step), &task, LONGEST_RUN, reporter))
}

struct Function<F>(F);

impl<F: FnMut(&[Vec<bool>]) -> Result<Vec<Vec<bool>>, String>> Subject for Function<F> {
    fn ask(&mut self, start: &Bitmap, generations: u64, _: &mut Reporter) -> Result<Answer> {
        let (width, height) = start.size();
        let mut rows =
            Vec::from_iter((0..height).map(|y| Vec::from_iter((0..width).map(|x| start.get(x, y)))));
        for _ in 0..generations {
            rows = match self.0(&rows) {
                Ok(rows) => rows,
                Err(message) => {
                    let last_line = printable(message.lines().last().unwrap_or_default());
                    let failed = Diagnosis::new(Verdict::Failed, format!("it fails: {last_line}"));
                    let details =
                        String::from_iter(message.lines().map(|line| format!("    {}\n", printable(line))));
                    return Ok(Answer::Failed(Diagnosis { details, ..failed.caused_by(Cause::Crash) }));
                }
            };
            if rows.len() != height || rows.iter().any(|row| row.len() != width) {
                let length = rows.iter().map(Vec::len).find(|&length| length != width).unwrap_or(width);
                let summary =
                    format!("it returns {} rows of {length} cells, for {height} rows of {width}", rows.len());
                return Ok(Answer::Failed(
                    Diagnosis::new(Verdict::Wrong, summary).caused_by(Cause::WrongSize),
                ));
            }
        }
        Ok(Answer::Picture(Bitmap::from_fn(width, height, |x, y| rows[y][x]), None))
    }
}
