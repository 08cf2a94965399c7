//! Advancing to the first generation that recurs, in little more time than it takes to get there.
//!
//! Each generation is compared with the first and with a few *marks*, copies that are taken ever more rarely.
//! A match gives the period. The lifespan lies after the mark before the one that matched, and is found by
//! running two copies on from there, a period apart.
//!
//! This is `CycleDetector`'s job, done on the dense engine's own lattice because it is a sweep's inner loop:
//! a 300x300 soup takes 64 million instructions here and 96 million there, and a 50x50 one 9 against 13.

use lifework_kernel::dense::Lattice;

use crate::Result;
use crate::brent::Brent;
use crate::job::{Limits, Reporter};
use crate::study::{End, Search};
use crate::world::{Stepwise, World};

/// The most marks that are kept, counting the first generation, which is never dropped.
const MOST_MARKS: usize = 5;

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
    /// world is advanced by `limit`, and there is no answer. A world under [chance](Self::chance) is refused.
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

    /// Like [`settle`](Self::settle). `report` is told the generations examined, several times a second,
    /// and can stop it with `false`.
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

    /// Does the work of [`settle`](Self::settle) on a finite grid.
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
    let (mut marks, mut brent) = (vec![Mark::new(now.lattice, 0)], Brent::<6, 4>::default());
    for age in 1..=limit {
        reporter.done = age;
        now.step(reporter)?;
        if let Some(matched) = marks.iter_mut().position(|mark| mark.equals(now.lattice)) {
            let period = age - marks[matched].age;
            // Any earlier mark has been watched for longer than a period, so it is from before the cycle.
            let before = marks.swap_remove(matched.saturating_sub(1));
            let first = if matched == 0 { before } else { first_recurring(&now, before, period, reporter)? };
            now.go_back(first.lattice.as_ref(), age - first.age);
            return Ok(Some((first.age, period)));
        }
        match brent.renews(age) {
            true if marks.len() < MOST_MARKS => marks.push(Mark::new(now.lattice, age)),
            true => {
                let mut oldest = marks.remove(1);
                oldest.lattice.copy_from(now.lattice);
                marks.push(Mark { age, ..oldest });
            }
            false => {}
        }
    }
    look_back(now, marks.swap_remove(0), limit, reporter)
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

/// At the limit, finds any recurrence that the marks have missed, by looking for the last generation again.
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
