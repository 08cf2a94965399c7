//! Running a world a generation at a time until its end is plain.

use super::growth::{self, Finding, Growth};
use super::trend::{Trend, is_sawtooth};
use crate::job::{Limits, Reporter};
use crate::objects::{Ash, CycleDetector, Motion};
use crate::{Edges, Integer, Result, World};

/// Growth is looked into once it has held for the first of these times, when a machine has left its start
/// behind. At a limit the second time will do.
const GROWTH_GENERATIONS: (u64, u64) = (1024, 256);
/// A proof of ash is tried once the population has repeated for this long.
const STEADY_PERIODS: u64 = 3;
const STEADY_GENERATIONS: u64 = 32;

pub(crate) enum End {
    /// The whole pattern recurs, as it does from `age` if not before.
    Recurs { motion: Motion, age: u64, ash: Option<Ash> },
    /// The pattern is ash that spreads, with one period of its populations from the search's present age.
    Ash { ash: Ash, populations: Vec<u64> },
    /// The growth lasts past any meeting of the pattern's parts.
    Grows(Growth),
    /// A limit has run out.
    Unknown,
}

pub(crate) struct Search {
    pub world: World,
    /// The generations that went before age 0. The search starts afresh after each jump over steady growth.
    pub skipped: u64,
    /// No jump lands later than this.
    pub last_landing: u64,
    /// The generations since the last jump.
    pub age: u64,
    /// The population at each age, on an infinite grid.
    pub populations: Vec<u64>,
    /// The latest age at which a population that is rising or falling steadily is known still to do so.
    pub steady_until: Option<Integer>,
    /// Before this age, a look ahead would find no more than the last one did.
    next_look: Integer,
    next_review: u64,
    pub(super) detector: CycleDetector,
    limits: Limits,
}

impl Search {
    pub fn new(start: &World, limits: Limits) -> Result<Self> {
        if let Some(chance) = start.chance() {
            return Err(chance.refusal("a repeat does not show that a world has settled"));
        }
        let (world, detector) = (start.try_clone()?, CycleDetector::new(start)?);
        let (populations, steady_until, next_look) = Default::default();
        let next_review = STEADY_GENERATIONS;
        Ok(Self {
            world,
            skipped: 0,
            last_landing: u64::MAX,
            age: 0,
            populations,
            steady_until,
            next_look,
            next_review,
            detector,
            limits,
        })
    }

    pub fn run(&mut self, reporter: &mut Reporter) -> Result<End> {
        let mut work = 0u64;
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
            let is_last = is_spent || self.age == self.last_age();
            if self.age == self.next_review || is_last {
                self.next_review += STEADY_GENERATIONS.max(self.age / 8);
                if let Some(end) = self.review(is_last, reporter)? {
                    return Ok(end);
                }
            }
            if is_last {
                return if is_spent { Ok(End::Unknown) } else { self.look_back(reporter) };
            }
            self.advance(reporter)?;
        }
    }

    /// Advances by a generation, or jumps to where steady growth is about to change.
    fn advance(&mut self, reporter: &mut Reporter) -> Result<()> {
        let landing = self.steady_until.as_ref().and_then(Integer::to_u64);
        match landing.map(|age| age.min(self.last_landing - self.skipped)).filter(|&age| age / 2 > self.age) {
            Some(age) => {
                growth::jump(&mut self.world, age - self.age, reporter)?;
                let (skipped, last_landing) = (self.skipped + age, self.last_landing);
                *self = Self { skipped, last_landing, ..Self::new(&self.world, self.limits)? };
            }
            None => {
                reporter.advance(&mut self.world, 1)?;
                self.age += 1;
            }
        }
        reporter.done = self.skipped + self.age;
        Ok(())
    }

    fn last_age(&self) -> u64 {
        self.limits.generations - self.skipped
    }

    /// Whether the population is known to grow steadily up to the limit, which spares stepping there.
    fn outgrows_limit(&self) -> bool {
        self.steady_until.as_ref().is_some_and(|age| *age >= self.last_age())
    }

    /// How many generations a search without an end has ruled one out for.
    pub fn examined(&self) -> u64 {
        if self.outgrows_limit() { self.limits.generations } else { self.skipped + self.age }
    }

    /// The first age of a world that [recurs](End::Recurs) at which it does, and the world then.
    pub fn first_recurring(&self, motion: Motion, age: u64, reporter: &mut Reporter) -> Result<(u64, World)> {
        self.detector.first_recurring(motion.period, age, reporter)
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
    fn review(&mut self, is_last: bool, reporter: &mut Reporter) -> Result<Option<End>> {
        let generations = if is_last { GROWTH_GENERATIONS.1 } else { GROWTH_GENERATIONS.0 };
        if let Some(growth) = Growth::of(&self.populations, generations) {
            return self.follow(growth, reporter);
        }
        self.steady_until = None;
        match Trend::of(&self.populations, STEADY_PERIODS) {
            Some(Trend { period, gain: 0, length }) if is_last || length >= STEADY_GENERATIONS => {
                self.prove_ash(period, reporter)
            }
            _ => Ok(None),
        }
    }

    /// Sees whether some growth lasts. If something is on its way to change it, the search goes on.
    fn follow(&mut self, growth: Growth, reporter: &mut Reporter) -> Result<Option<End>> {
        self.steady_until = self.steady_until.take().max(Some(self.age.into()));
        if self.next_look <= self.age {
            let outlook = growth.look_ahead(&self.world, &self.populations, reporter)?;
            self.steady_until = Some(outlook.steady_until);
            self.next_look = match outlook.finding {
                Finding::Lasts => return Ok(Some(End::Grows(growth))),
                Finding::ChangedBy(age) => age,
                Finding::Undecided => Integer::from(self.age) * 2,
            };
        }
        Ok(self.outgrows_limit().then_some(End::Unknown))
    }

    fn prove_ash(&self, population_period: u64, reporter: &mut Reporter) -> Result<Option<End>> {
        if self.world.grid().edges() != Edges::None {
            return Ok(None);
        }
        // An object can come back turned, or trade cells with another, so its period may be longer.
        let longest = (4 * population_period).max(24).max(self.age / 1024);
        let Some(ash) = Ash::of(&self.world, longest, reporter)? else { return Ok(None) };
        if !ash.moves_as_one() {
            return Ok(ash.populations(self.world.rule()).map(|populations| End::Ash { ash, populations }));
        }
        // What moves as one recurs as a whole. Under the other families it is left for the detector to find.
        let motion = ash.motion(self.limits.generations).filter(|_| self.world.rule().is_two_state_3x3());
        Ok(motion.map(|motion| End::Recurs { motion, age: self.age, ash: Some(ash) }))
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
