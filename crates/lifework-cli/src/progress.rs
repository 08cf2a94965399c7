//! The line of progress on a terminal, and what it says of each kind of work.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use lifework::{Grid, Integer, World};

use crate::{interrupt, stats};

const DELAY: Duration = Duration::from_secs(1);
const REDRAWING: Duration = Duration::from_millis(40);
/// How far back the rate looks.
const WINDOW: Duration = Duration::from_secs(5);

pub struct Status {
    /// When the line is next drawn; never, if stderr is not a terminal.
    due: Option<Instant>,
    line: Option<ProgressBar>,
}

impl Default for Status {
    fn default() -> Self {
        Self { due: io::stderr().is_terminal().then(|| Instant::now() + DELAY), line: None }
    }
}

impl Status {
    /// Draws a message if one is due, and tells whether the work should go on.
    pub fn show(&mut self, message: impl FnOnce() -> String) -> bool {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            let style = || ProgressStyle::with_template("{wide_msg}{prefix}").expect("the template is valid");
            let new = || ProgressBar::no_length().with_style(style()).with_finish(ProgressFinish::AndClear);
            let (line, message) = (self.line.get_or_insert_with(new), message());
            // Only the first line is cut to the terminal's width. Any others are a picture that fits.
            let (first, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
            line.set_prefix(rest.to_owned());
            line.set_message(first.to_owned());
            self.due = Some(Instant::now() + REDRAWING);
        }
        interrupt::check().is_ok()
    }

    /// Clears the line to make way for output. It comes back after the usual delay.
    pub fn hide(&mut self) {
        (self.line, self.due) = (None, self.due.map(|_| Instant::now() + DELAY));
    }
}

/// Words for how far some work has come.
pub trait Gauge {
    fn describe(&mut self, done: &Integer) -> String;

    /// Measures from where a checkpoint has brought the work, and names that place unless it is the start.
    fn resume(&mut self, done: &Integer) -> Option<String>;
}

/// A gauge of so many things, such as runs or soups.
pub struct Count {
    total: u64,
    things: &'static str,
    /// When the count set out, and from where.
    start: (Instant, f64),
}

impl Count {
    pub fn new(total: u64, things: &'static str) -> Self {
        Self { total, things, start: (Instant::now(), 0.0) }
    }
}

impl Gauge for Count {
    fn describe(&mut self, done: &Integer) -> String {
        let Self { total, things, start: (started, first) } = *self;
        let rate = (done.to_f64() - first) / started.elapsed().as_secs_f64();
        let left =
            Duration::try_from_secs_f64((total as f64 - done.to_f64()) / rate).ok().filter(|_| *done < total);
        let outlook = left.map(|left| format!(", {rate:.0} a second, {:#} left", HumanDuration(left)));
        format!("{done} of {total} {things}{}", outlook.unwrap_or_default())
    }

    fn resume(&mut self, done: &Integer) -> Option<String> {
        self.start = (Instant::now(), done.to_f64());
        (*done > 0).then(|| format!("after {done} {} of {}", self.things, self.total))
    }
}

/// A gauge of a run.
pub struct Generations {
    pub first: Integer,
    last: Option<Integer>,
    grid: Grid,
    recent: Recent,
}

impl Generations {
    /// A gauge for `total` generations from the world's present one, or for a run without end.
    pub fn new(world: &World, total: Option<&Integer>) -> Self {
        let (first, grid) = (world.generation().clone(), world.grid().clone());
        let recent = Recent([(Instant::now(), first.clone())].into());
        Self { last: total.map(|total| &first + total), first, grid, recent }
    }
}

impl Gauge for Generations {
    fn resume(&mut self, generation: &Integer) -> Option<String> {
        self.recent = Recent([(Instant::now(), generation.clone())].into());
        let start = std::mem::replace(&mut self.first, generation.clone());
        (*generation > start).then(|| format!("from generation {generation}"))
    }

    fn describe(&mut self, generation: &Integer) -> String {
        let mut message = format!("generation {}", shortened(generation));
        let left = self.last.as_ref().map(|last| last - generation);
        if let Some((left, last)) = left.as_ref().zip(self.last.as_ref()) {
            let percent = 100.0 * (1.0 - left.to_f64() / (last - &self.first).to_f64());
            message += &match percent.is_finite() {
                true => format!(" ({:.0}%)", percent.floor()),
                false => format!(" of {}", shortened(last)),
            };
        }
        let (done, time) = self.recent.headway(Instant::now(), generation);
        if done == 0 {
            return format!("{message}, in a long step for {:#}", HumanDuration(time));
        }
        message += &format!(", {}", stats::rate(&self.grid, &done.clone().max(-&done), time));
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

/// A number in full, or rounded as `1.268e30` if it is long.
pub fn shortened(number: &Integer) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(*number < 0));
    match digits.len() {
        ..=12 => text,
        length => {
            let leading = (digits[..5].parse::<u32>().unwrap_or_default() + 5).to_string();
            format!("{sign}{}.{}e{}", &leading[..1], &leading[1..4], length + leading.len() - 6)
        }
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
        let shown =
            ["123456789", "2^100", "1e400", "9999500000000"].map(|text| shortened(&text.parse().unwrap()));
        assert_eq!(shown, ["123456789", "1.268e30", "1.000e400", "1.000e13"]);
    }
}
