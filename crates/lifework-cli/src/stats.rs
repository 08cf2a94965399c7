//! `--stats`: where the time and the memory went.

use std::fs;
use std::time::{Duration, Instant};

use lifework::{Grid, Integer, World};

use crate::messages::say;

#[derive(Debug, Default)]
pub struct Stats {
    pub loading: Stopwatch,
    pub stepping: Stopwatch,
    pub writing: Stopwatch,
}

#[derive(Debug, Default)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0 += start.elapsed();
        result
    }
}

impl Stats {
    /// Counts as loading the `time` that an advance has spent in resuming.
    pub fn count_as_loading(&mut self, time: Duration) {
        (self.loading.0, self.stepping.0) = (self.loading.0 + time, self.stepping.0.saturating_sub(time));
    }

    pub fn report(&self, world: &World, generations: &Integer) {
        let line = |label: &str, value: &str| say(format_args!("{label:<13}{value}"));
        let engines: Vec<String> = world.engines_used().iter().map(ToString::to_string).collect();
        line("engines:", &if engines.is_empty() { "none".into() } else { engines.join(", ") });
        world.gpu_used().inspect(|name| line("gpu:", name));
        let phases =
            [("load time:", &self.loading), ("step time:", &self.stepping), ("write time:", &self.writing)];
        for (label, Stopwatch(time)) in phases {
            line(label, &format!("{:.7} s", time.as_secs_f64()));
        }
        if *generations > 0 {
            line("rate:", &rate(world.grid(), generations, self.stepping.0));
        }
        if let Some(bytes) = peak_memory() {
            line("peak memory:", &format!("{}B", with_prefix(bytes)));
        }
    }
}

/// Generations a second and, on a finite grid, cells a second. Skipped periods count as done.
pub fn rate(grid: &Grid, generations: &Integer, time: Duration) -> String {
    let speed = generations.to_f64() / time.as_secs_f64();
    let per_second = |count: f64, unit: &str| format!("{} {unit}/s", with_prefix(count).trim_end());
    let in_generations = per_second(speed, "generations");
    let Some((width, height)) = grid.width().zip(grid.height()) else { return in_generations };
    format!("{in_generations}, {}", per_second(speed * width as f64 * height as f64, "cells"))
}

/// A number, a space and any metric prefix: `12.3 G`.
fn with_prefix(number: f64) -> String {
    let mut scaled = number;
    for prefix in ["", "k", "M", "G", "T"] {
        if scaled < 1000.0 {
            return format!("{scaled:.1} {prefix}");
        }
        scaled /= 1000.0;
    }
    if number.is_finite() { format!("{number:.1e} ") } else { "over 1e308 ".into() }
}

/// The most memory that has been held, in bytes, where the system tells. `getrusage` will not do: it counts the parent's memory too.
fn peak_memory() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0)
}
