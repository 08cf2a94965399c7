//! Advancing in slices, between which Ctrl-C is noticed and a line of progress is drawn.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use lifework::{Integer, World};

use crate::{interrupt, stats};

const DELAY: Duration = Duration::from_secs(1);
/// How far back the rate looks.
const WINDOW: Duration = Duration::from_secs(5);

pub struct Progress {
    first_generation: Integer,
    total: Option<Integer>,
    recent: Recent,
    /// When the line is next drawn; never, if stderr is not a terminal.
    due: Option<Instant>,
    line: Option<ProgressBar>,
}

impl Progress {
    /// For a run of `total` generations from the world's present one, or a run without end.
    pub fn new(world: &World, total: Option<Integer>) -> Self {
        let started = Instant::now();
        let due = io::stderr().is_terminal().then(|| started + DELAY);
        let recent = Recent([(started, world.generation().clone())].into());
        Self { first_generation: world.generation().clone(), total, recent, due, line: None }
    }

    pub fn advance(
        &mut self,
        world: &mut World,
        mut generations: Integer,
        mut after_slice: impl FnMut(&World, &mut Self),
    ) -> Result<()> {
        while generations > 0 {
            interrupt::check()?;
            generations = world.advance_for(generations, interrupt::SLICE)?;
            after_slice(world, self);
            if self.due.is_some_and(|due| Instant::now() >= due) {
                self.draw(world);
            }
        }
        Ok(())
    }

    /// Clears the line to make way for output. It comes back after the usual delay.
    pub fn hide(&mut self) {
        self.line = None;
        self.due = self.due.map(|_| Instant::now() + DELAY);
    }

    fn draw(&mut self, world: &World) {
        let message = self.describe(world);
        self.line.get_or_insert_with(new_line).set_message(message);
        self.due = Some(Instant::now() + interrupt::SLICE / 2);
    }

    fn describe(&mut self, world: &World) -> String {
        let mut message = format!("generation {}", shortened(world.generation()));
        let left = self.total.as_ref().map(|total| total + &self.first_generation - world.generation());
        if let Some((left, total)) = left.as_ref().zip(self.total.as_ref()) {
            let percent = 100.0 * (1.0 - left.to_f64() / total.to_f64());
            message += &match percent.is_finite() {
                true => format!(" ({:.0}%)", percent.floor()),
                false => format!(" of {}", shortened(&(world.generation() + left))),
            };
        }
        let (done, time) = self.recent.headway(Instant::now(), world.generation());
        if done == 0 {
            return format!("{message}, in a long step for {:#}", HumanDuration(time));
        }
        message += &format!(", {}", stats::rate(world, &done, time));
        // A run that seems to need decades will in fact end when its grid recurs or HashLife takes off.
        let seconds_left = left.map(|left| time.as_secs_f64() * left.to_f64() / done.to_f64());
        if let Some(seconds) = seconds_left.filter(|seconds| (0.0..1e9).contains(seconds)) {
            message += &format!(", {:#} left", HumanDuration(Duration::from_secs_f64(seconds)));
        }
        message
    }
}

/// When each of the latest generations was first seen, oldest first. It is never empty.
struct Recent(VecDeque<(Instant, Integer)>);

impl Recent {
    /// The generations gained of late, and the time that they took. A long step is measured whole.
    fn headway(&mut self, now: Instant, generation: &Integer) -> (Integer, Duration) {
        if self.0.back().is_none_or(|(_, latest)| latest != generation) {
            self.0.push_back((now, generation.clone()));
        }
        while self.0.get(1).is_some_and(|(seen, _)| now - *seen > WINDOW) {
            self.0.pop_front();
        }
        let (since, earlier) = &self.0[0];
        (generation - earlier, now - *since)
    }
}

/// A number in full, or as `1.267e30` if it is long.
pub fn shortened(number: &Integer) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(*number < 0));
    match digits.len() {
        ..=12 => text,
        length => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], length - 1),
    }
}

fn new_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A line of progress for work that the library does in one call.
pub struct Status {
    started: Instant,
    line: Option<ProgressBar>,
}

impl Status {
    pub fn new() -> Self {
        Self { started: Instant::now(), line: None }
    }

    /// Tells whether the work should go on.
    pub fn show(&mut self, message: fmt::Arguments) -> bool {
        if self.started.elapsed() >= DELAY && io::stderr().is_terminal() {
            self.line.get_or_insert_with(new_line).set_message(message.to_string());
        }
        interrupt::check().is_ok()
    }

    /// Shows how far a count has come, which set out from the start of `counts` for its end.
    pub fn count(&mut self, done: u64, counts: Range<u64>, things: &str) -> bool {
        let rate = (done - counts.start) as f64 / self.started.elapsed().as_secs_f64();
        let left =
            Duration::try_from_secs_f64((counts.end - done) as f64 / rate).ok().filter(|_| done < counts.end);
        let outlook = left.map(|left| format!(", {rate:.0} a second, {:#} left", HumanDuration(left)));
        self.show(format_args!("{done} of {} {things}{}", counts.end, outlook.unwrap_or_default()))
    }

    /// Clears the line to make way for a message.
    pub fn hide(&mut self) {
        self.line = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_forgets_the_past_but_spans_a_long_step() {
        let start = Instant::now();
        let mut recent = Recent([(start, 0.into())].into());
        let mut headway = |second, generation: u64| {
            let (done, time) = recent.headway(start + Duration::from_secs(second), &generation.into());
            (done.to_u64().unwrap(), time.as_secs())
        };
        assert_eq!(headway(1, 1000), (1000, 1));
        assert_eq!(headway(4, 1010), (1010, 4));
        assert_eq!(headway(8, 1020), (20, 7));
        assert_eq!(headway(60, 1020), (0, 52));
        assert_eq!(headway(68, 5020), (4000, 60));
    }

    #[test]
    fn long_numbers_are_shortened() {
        let shown = ["123456789", "2^100", "1e400"].map(|text| shortened(&text.parse().unwrap()));
        assert_eq!(shown, ["123456789", "1.267e30", "1.000e400"]);
    }
}
