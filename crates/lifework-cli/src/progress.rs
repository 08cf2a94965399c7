//! Advancing in slices, between which Ctrl-C is noticed and a line of progress is drawn.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use lifework::{Integer, World};

use crate::{interrupt, stats};

const DELAY: Duration = Duration::from_secs(1);

pub struct Progress {
    first_generation: Integer,
    total: Option<Integer>,
    started: Instant,
    /// When the line is next drawn; never, if stderr is not a terminal.
    due: Option<Instant>,
    line: Option<ProgressBar>,
}

impl Progress {
    /// For a run of `total` generations from the world's present one, or a run without end.
    pub fn new(world: &World, total: Option<Integer>) -> Self {
        let started = Instant::now();
        let due = io::stderr().is_terminal().then(|| started + DELAY);
        Self { first_generation: world.generation().clone(), total, started, due, line: None }
    }

    pub fn advance(&mut self, world: &mut World, mut generations: Integer) -> Result<()> {
        while generations > 0 {
            interrupt::check()?;
            generations = world.advance_for(generations, interrupt::SLICE)?;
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

    fn describe(&self, world: &World) -> String {
        let (done, elapsed) = (world.generation() - &self.first_generation, self.started.elapsed());
        let rate = stats::rate(world, &done, elapsed);
        let Some(total) = &self.total else { return format!("generation {}, {rate}", world.generation()) };
        let share = done.to_f64() / total.to_f64();
        let mut message = format!("generation {} ({:.0}%), {rate}", world.generation(), 100.0 * share);
        // A run that seems to need decades will in fact end when its grid recurs.
        let seconds_left = elapsed.as_secs_f64() * (1.0 / share - 1.0);
        if (0.0..1e9).contains(&seconds_left) {
            message += &format!(", {:#} left", HumanDuration(Duration::from_secs_f64(seconds_left)));
        }
        message
    }
}

fn new_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
