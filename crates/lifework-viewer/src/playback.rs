//! The speed, and so which generation to ask for next and when.

use std::time::Duration;

use lifework::Integer;
use web_time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Speed {
    /// So many generations a second.
    Steady(u32),
    /// As many generations as can be done in a frame.
    Fastest,
    /// Each step is twice the last.
    Exponential,
}
use Speed::{Exponential, Fastest, Steady};

#[rustfmt::skip]
const SPEEDS: [Speed; 13] = [
    Steady(1), Steady(2), Steady(5), Steady(10), Steady(20), Steady(30), Steady(60), Steady(120), Steady(480),
    Steady(1920), Steady(15360), Fastest, Exponential,
];
const USUAL_SPEED: usize = 4;
const FRAMES_A_SECOND: u32 = 30;
/// Past this, "fastest" would turn into the exponential speed on any regular pattern.
const LONGEST_FASTEST_STEP: u32 = 20;

/// Whether and how fast time passes.
pub struct Playback {
    /// Whether time passes by itself. If not, the world moves only towards a goal that was asked for.
    pub is_playing: bool,
    /// The generation that is being worked towards.
    pub goal: Option<Integer>,
    /// Whether the goal is further off than steps one by one have put it.
    pub(crate) is_jumping: bool,
    speed: usize,
    /// At the two open speeds, a step is 2 to this power.
    exponent: u32,
    next_step: Instant,
}

impl Playback {
    pub(crate) fn new(is_playing: bool) -> Self {
        let next_step = Instant::now() + Duration::from_millis(300);
        Self { is_playing, goal: None, is_jumping: false, speed: USUAL_SPEED, exponent: 0, next_step }
    }

    /// The speed, from 0, and the highest that there is.
    pub fn notch(&self) -> (usize, usize) {
        (self.speed, SPEEDS.len() - 1)
    }

    /// Goes faster by some notches, or slower.
    pub fn change_speed(&mut self, notches: isize) {
        self.speed = self.speed.saturating_add_signed(notches).min(SPEEDS.len() - 1);
        (self.exponent, self.next_step) = (0, Instant::now());
    }

    pub(crate) fn stop(&mut self) {
        (self.is_playing, self.goal, self.exponent) = (false, None, 0);
    }

    pub(crate) fn due(&self) -> Option<Instant> {
        self.is_playing.then_some(self.next_step)
    }

    /// Sets the next goal, if it is time for one.
    pub(crate) fn plan(&mut self, generation: &Integer, now: Instant) {
        if self.goal.is_some() || self.due().is_none_or(|due| now < due) {
            return;
        }
        let (step, steps_a_second) = match SPEEDS[self.speed] {
            Steady(rate) => (Integer::from(rate.div_ceil(FRAMES_A_SECOND)), rate.min(FRAMES_A_SECOND)),
            Fastest => (&Integer::from(1) << self.exponent, 2 * FRAMES_A_SECOND),
            Exponential => (&Integer::from(1) << self.exponent, 5),
        };
        self.goal = Some(generation + step);
        self.next_step = (self.next_step + Duration::from_secs(1) / steps_a_second).max(now);
    }

    /// Learns from a job that ended at `generation`.
    pub(crate) fn record(&mut self, generation: &Integer, was_quick: bool) {
        let has_arrived = self.goal.take_if(|goal| goal == generation).is_some();
        self.exponent = match SPEEDS[self.speed] {
            _ if !self.is_playing => 0,
            Fastest if !has_arrived => self.exponent.saturating_sub(1),
            Fastest if was_quick => (self.exponent + 1).min(LONGEST_FASTEST_STEP),
            Exponential if has_arrived => self.exponent + 1,
            _ => self.exponent,
        };
    }

    /// The speed in words, such as "20/s".
    pub fn describe_speed(&self) -> String {
        match SPEEDS[self.speed] {
            Steady(rate) => format!("{rate}/s"),
            Fastest => "fastest".into(),
            Exponential => format!("step 2^{}", self.exponent),
        }
    }
}
