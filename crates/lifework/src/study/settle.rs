//! Advancing to the first generation that recurs, in little more time than it takes to get there.
//!
//! Each generation is compared with the first and with a few *marks*, copies that are taken ever more rarely.
//! A match gives the period. The lifespan lies after the mark before the one that matched, and is found by
//! running two copies on from there, a period apart.

use std::collections::VecDeque;

use lifework_kernel::dense::Lattice;

use crate::Result;
use crate::job::Reporter;
use crate::study::{End, Limits, Search};
use crate::world::{Stepwise, World};

/// With the first generation, which stays.
const MOST_MARKS: usize = 5;
/// A mark is taken after this many generations, or a quarter of the age if that is more.
const SHORTEST_INTERVAL: u64 = 6;

struct Mark {
    lattice: Box<dyn Lattice>,
    age: u64,
    last_difference: usize,
}

impl Mark {
    fn new(lattice: &dyn Lattice, age: u64) -> Self {
        Self { lattice: lattice.duplicate(), age, last_difference: 0 }
    }

    fn equals(&mut self, lattice: &dyn Lattice) -> bool {
        self.lattice.equals(lattice, &mut self.last_difference)
    }
}

impl World {
    /// Advances to the lifespan that [`identify`](Self::identify) would give, and returns it with the period.
    ///
    /// The lifespan counts from the present generation. If it and the period add up to more than `limit`, the
    /// world is advanced by `limit`, and there is no answer. It is refused under [chance](Self::chance).
    ///
    /// ```
    /// let mut world = lifework::Loader::default().size(20, 20).parse("4o!")?;
    /// assert_eq!(world.settle(1000)?, Some((2, 1)));
    /// assert_eq!(*world.generation(), 2);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn settle(&mut self, limit: u64) -> Result<Option<(u64, u64)>> {
        self.settle_with(limit, |_| true)
    }

    /// Like [`settle`](Self::settle). `report` is told the generations examined, several times a second, and can
    /// stop it with `false`.
    pub fn settle_with(
        &mut self,
        limit: u64,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Option<(u64, u64)>> {
        if self.grid().size().is_some() && !self.rule().has_marks() {
            return self.settle_grid(limit, &mut Reporter::new(&mut report));
        }
        let identity = self.identify_fate(limit, &mut report)?;
        Reporter::new(&mut report).advance(self, identity.lifespan().unwrap_or(limit))?;
        Ok(identity.lifespan().map(|lifespan| (lifespan, identity.period().unwrap_or(1))))
    }

    /// The same, on a finite grid.
    pub(crate) fn settle_grid(&mut self, limit: u64, reporter: &mut Reporter) -> Result<Option<(u64, u64)>> {
        if self.chance().is_none() && self.suits_lattice(MOST_MARKS as u128 + 1) {
            return settle(self.stepwise()?, limit, reporter);
        }
        let mut search = Search::new(self, Limits::of_generations(limit))?;
        let (cycle, last) = match search.run(reporter)? {
            End::Recurs { motion, age, .. } => {
                let (lifespan, world) = search.first_recurring(motion, age, reporter)?;
                (Some((lifespan, motion.period)), world)
            }
            _ => (None, search.world),
        };
        self.catch_up_with(last);
        Ok(cycle)
    }
}

fn settle(mut now: Stepwise, limit: u64, reporter: &mut Reporter) -> Result<Option<(u64, u64)>> {
    let mut marks = VecDeque::from([Mark::new(now.lattice, 0)]);
    for age in 1..=limit {
        reporter.done = age;
        now.step(reporter)?;
        if let Some(matched) = marks.iter_mut().position(|mark| mark.equals(now.lattice)) {
            let period = age - marks[matched].age;
            // Any earlier mark has been watched for longer than a period, so it is from before the cycle.
            let before = marks.swap_remove_back(matched.saturating_sub(1)).expect("it is among them");
            let first = if matched == 0 { before } else { first_recurring(&now, before, period, reporter)? };
            now.go_back(first.lattice.as_ref(), age - first.age);
            return Ok(Some((first.age, period)));
        }
        let latest = marks.back().map_or(0, |mark| mark.age);
        if age - latest >= SHORTEST_INTERVAL.max(latest / 4) {
            let oldest = if marks.len() == MOST_MARKS { marks.remove(1) } else { None };
            marks.push_back(oldest.map_or_else(
                || Mark::new(now.lattice, age),
                |mut mark| {
                    mark.lattice.copy_from(now.lattice);
                    Mark { age, ..mark }
                },
            ));
        }
    }
    look_back(now, marks.swap_remove_back(0).expect("the first stays"), limit, reporter)
}

/// Runs on from a generation that does not recur to the first that does.
fn first_recurring(now: &Stepwise, mut early: Mark, period: u64, reporter: &mut Reporter) -> Result<Mark> {
    let mut late = early.lattice.duplicate();
    (0..period).try_for_each(|_| now.step_copy(late.as_mut(), reporter))?;
    while !early.equals(late.as_ref()) {
        now.step_copy(early.lattice.as_mut(), reporter)?;
        now.step_copy(late.as_mut(), reporter)?;
        early.age += 1;
    }
    Ok(early)
}

/// At the limit, finds any recurrence that the marks have missed: the last generation has then been seen before.
fn look_back(
    mut now: Stepwise,
    start: Mark,
    limit: u64,
    reporter: &mut Reporter,
) -> Result<Option<(u64, u64)>> {
    let (mut replay, mut latest_match) = (Mark::new(start.lattice.as_ref(), 0), None);
    for age in 0..limit {
        latest_match = replay.equals(now.lattice).then_some(age).or(latest_match);
        now.step_copy(replay.lattice.as_mut(), reporter)?;
    }
    let Some(period) = latest_match.map(|age| limit - age) else { return Ok(None) };
    let first = first_recurring(&now, start, period, reporter)?;
    now.go_back(first.lattice.as_ref(), limit - first.age);
    Ok(Some((first.age, period)))
}
