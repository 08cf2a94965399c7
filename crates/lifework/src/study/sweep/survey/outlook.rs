//! Warning early of a survey that will take very long.

use std::time::Duration;

use super::Survey;
use crate::{Hint, Warning};

/// After so long the pace is judged, and a sweep that will take over a minute gets a warning.
pub(super) const FIRST_LOOK: Duration = Duration::from_secs(4);
const LONG_SECONDS: f64 = 60.0;
/// Cells a second that any machine steps, if it never finds a cycle.
const SAFE_RATE: f64 = 1e9;

impl Survey {
    /// Any warning that is due when `done` of `all` runs have taken this `time`.
    pub(super) fn outlook(&self, done: u64, all: u64, time: Duration, is_saved: bool) -> Option<Warning> {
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
        let advice = if is_saved || done == 0 { "" } else { ", or a checkpoint so that it can be stopped" };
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
