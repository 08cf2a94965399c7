//! Running a world a generation at a time until its end is plain.

use super::recurrence::CycleDetector;
use super::trend::{Trend, difference, is_sawtooth, vanishing_period};
use super::{parts, shape_of};
use crate::analysis::objects::{Ash, Dynamics, Motion};
use crate::platform::Reporter;
use crate::{Edges, Result, World};

/// Growth has to hold for this many periods, this many generations, and half of all so far.
const GROWTH_PERIODS: u64 = 16;
const QUADRATIC_PERIODS: u64 = 8;
const GROWTH_GENERATIONS: u64 = 1024;
/// A proof of ash is tried once the population has repeated for this long.
const STEADY_PERIODS: u64 = 3;
const STEADY_GENERATIONS: u64 = 32;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub generations: u64,
    /// The sum of the populations, on an infinite grid.
    pub work: u64,
    /// Whether to give up on a population that rises and falls like a replicator's.
    pub stops_at_sawtooth: bool,
}

impl Limits {
    pub fn of_generations(generations: u64) -> Self {
        Self { generations, work: u64::MAX, stops_at_sawtooth: false }
    }
}

pub(crate) enum End {
    /// The whole pattern recurs, as it does from `age` if not before.
    Recurs {
        motion: Motion,
        age: u64,
        ash: Option<Ash>,
    },
    /// With one period of its populations, from the search's present age.
    Ash {
        ash: Option<Ash>,
        populations: Vec<u64>,
    },
    Grows {
        period: u64,
        gain: u64,
        periods: u64,
    },
    /// The gain in a period has long risen by the same amount.
    GrowsQuadratically {
        period: u64,
    },
    Unknown,
}

pub(crate) struct Search {
    pub world: World,
    /// The generations since the start.
    pub age: u64,
    /// On an infinite grid, one for each age.
    pub populations: Vec<u64>,
    detector: CycleDetector,
    limits: Limits,
    /// About how long a glider would take to cross the pattern as it was at the start.
    crossing_time: u64,
}

impl Search {
    pub fn new(start: &World, limits: Limits) -> Result<Self> {
        if let Some(chance) = start.chance() {
            return Err(chance.refusal("a repeat does not show that a world has settled"));
        }
        let side = start.bounds().and_then(|bounds| bounds.width().max(bounds.height()).to_u64());
        let crossing_time = side.unwrap_or(u64::MAX).saturating_mul(4);
        let (world, detector) = (start.try_clone()?, CycleDetector::new(start)?);
        Ok(Self { world, age: 0, populations: Vec::new(), detector, limits, crossing_time })
    }

    pub fn run(&mut self, reporter: &mut Reporter) -> Result<End> {
        let (mut work, mut next_review) = (0u64, STEADY_GENERATIONS);
        loop {
            let population = self.count()?;
            work = work.saturating_add(population.unwrap_or(0));
            if self.age > 0
                && let Some((motion, age)) = self.detector.observe(&self.world, self.age, population)?
            {
                return Ok(End::Recurs { motion, age, ash: None });
            }
            let is_spent = work > self.limits.work
                || population == Some(u64::MAX)
                || (self.limits.stops_at_sawtooth
                    && self.age.is_power_of_two()
                    && is_sawtooth(&self.populations));
            let is_last = is_spent || self.age == self.limits.generations;
            if self.age == next_review || is_last {
                next_review += STEADY_GENERATIONS.max(self.age / 8);
                if let Some(end) = self.review(is_last, reporter)? {
                    return Ok(end);
                }
            }
            if is_last {
                return if is_spent { Ok(End::Unknown) } else { self.look_back(reporter) };
            }
            reporter.advance(&mut self.world, 1)?;
            self.age += 1;
            reporter.done = self.age;
        }
    }

    /// The lifespan of a world that [recurs](End::Recurs), and the world then.
    pub fn first_recurring(&self, motion: Motion, age: u64, reporter: &mut Reporter) -> Result<(u64, World)> {
        self.detector.first_recurring(motion.period, age, reporter)
    }

    /// The world at an earlier age.
    pub fn world_at(&self, age: u64, reporter: &mut Reporter) -> Result<World> {
        let mut world = self.detector.start().try_clone()?;
        reporter.advance(&mut world, age).map(|()| world)
    }

    /// Records the population, on an infinite grid.
    fn count(&mut self) -> Result<Option<u64>> {
        if self.world.grid().size().is_some() {
            return Ok(None);
        }
        if self.age.is_power_of_two() {
            // The list is about to double, and a review needs as much again.
            let bytes = u128::from(self.age) * 4 * size_of::<u64>() as u128;
            self.world.memory().check(bytes, "the history of the population")?;
        }
        self.populations.push(self.world.population().to_u64().unwrap_or(u64::MAX));
        Ok(self.populations.last().copied())
    }

    /// Sees whether the populations so far point to growth or to ash.
    fn review(&self, is_last: bool, reporter: &mut Reporter) -> Result<Option<End>> {
        if let Some(Trend { period, gain, length }) = Trend::of(&self.populations, GROWTH_PERIODS)
            && gain > 0
            && length >= GROWTH_GENERATIONS.max(self.age / 2)
            && (is_last || length >= self.crossing_time)
        {
            return Ok(Some(End::Grows { period, gain: gain as u64, periods: length / period }));
        }
        if let Some(end) = self.uneven_growth(is_last) {
            return Ok(Some(end));
        }
        match Trend::of(&self.populations, STEADY_PERIODS) {
            Some(Trend { period, gain: 0, length }) if is_last || length >= STEADY_GENERATIONS => {
                self.prove_ash(period, reporter)
            }
            _ => Ok(None),
        }
    }

    /// Growth whose gain differs from phase to phase, as with a stream of lightweight spaceships, or keeps rising.
    fn uneven_growth(&self, is_last: bool) -> Option<End> {
        let length = GROWTH_GENERATIONS.max(self.age / 2).max(if is_last { 0 } else { self.crossing_time });
        let (populations, span) = (&self.populations, usize::try_from(length).ok()?);
        let gains = |period: usize, order: usize| {
            (populations.len() - period..populations.len())
                .map(move |age| difference(populations, age, period, order))
        };
        if let Some(period) = vanishing_period(populations, 2, GROWTH_PERIODS as usize, span) {
            let (least, most) = (gains(period, 1).min()?, gains(period, 1).max()?);
            let (period, periods) = (period as u64, (length / period as u64).max(GROWTH_PERIODS));
            return (0 < least && least < most).then_some(End::Grows { period, gain: least as u64, periods });
        }
        let period = vanishing_period(populations, 3, QUADRATIC_PERIODS as usize, span)?;
        (gains(period, 2).min()? > 0).then_some(End::GrowsQuadratically { period: period as u64 })
    }

    fn prove_ash(&self, population_period: u64, reporter: &mut Reporter) -> Result<Option<End>> {
        if self.world.grid().edges() != Edges::None {
            return Ok(None);
        }
        // An object can come back turned, or trade cells with another, so its period may be longer.
        let longest = (4 * population_period).max(24).max(self.age / 1024);
        if !self.world.rule().is_two_state_3x3() {
            let populations = parts::prove_ash(&self.world, longest, reporter)?;
            return Ok(populations.map(|populations| End::Ash { ash: None, populations }));
        }
        let dynamics = Dynamics::new(self.world.rule(), self.world.generation().bit(0));
        let shape = shape_of(&self.world, longest)?;
        let Some(ash) = shape.and_then(|shape| Ash::prove(shape, &dynamics, longest, reporter)) else {
            return reporter.check().map(|()| None);
        };
        Ok(match ash.moves_as_one() {
            true => ash.motion(self.limits.generations).map(|motion| End::Recurs {
                motion,
                age: self.age,
                ash: Some(ash),
            }),
            false => ash.populations().map(|populations| End::Ash { ash: Some(ash), populations }),
        })
    }

    /// At the limit, finds any recurrence that has happened by then.
    fn look_back(&self, reporter: &mut Reporter) -> Result<End> {
        let last = match self.populations.split_last() {
            Some((now, earlier)) => earlier.iter().rposition(|then| then == now).map(|age| age as u64),
            None => self.age.checked_sub(1),
        };
        let Some(last) = last else { return Ok(End::Unknown) };
        let found = self.detector.look_back((&self.world, self.age), last, &self.populations, reporter)?;
        Ok(found.map_or(End::Unknown, |(motion, age)| End::Recurs { motion, age, ash: None }))
    }
}
