//! The answer that identifying a world gives.

use num_integer::Integer as _;

use super::{End, Search, inventory, shape_of};
use crate::analysis::objects::{Ash, Catalogue, Motion, Orbit, Point, apgcode_of_whole};
use crate::platform::Reporter;
use crate::{Edges, ObjectCount, Result, World};

/// What a pattern becomes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// No live cell is left.
    Dies,
    /// The whole pattern stops changing.
    StillLife,
    /// The whole pattern recurs in place. On a finite grid, so does a glider.
    Oscillator,
    /// The whole pattern recurs, moved.
    Spaceship,
    /// Separate periodic objects, some moving, which can never meet again.
    Ash,
    /// The population has long risen by the same amount each period. That is evidence, and no proof.
    Grows,
    /// A limit ran out first.
    #[default]
    Unknown,
}

impl Fate {
    const NAMES: [(Self, &str); 7] = [
        (Self::Dies, "dies"),
        (Self::StillLife, "still-life"),
        (Self::Oscillator, "oscillator"),
        (Self::Spaceship, "spaceship"),
        (Self::Ash, "ash"),
        (Self::Grows, "grows"),
        (Self::Unknown, "unknown"),
    ];
}

crate::named::by_name!(Fate, "fate");

/// What a world becomes, and when; see [`World::identify`].
///
/// ```
/// let ship = lifework::World::load("lwss")?.identify()?;
/// assert_eq!((ship.period(), ship.apgcode()), (Some(4), Some("xq4_6frc")));
/// assert_eq!(ship.speed().unwrap(), "c/2 orthogonal");
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    fate: Fate,
    lifespan: Option<u64>,
    population: Option<u64>,
    period: Option<u64>,
    displacement: Option<Point>,
    /// The gain in a period, and for how many periods it was seen.
    growth: Option<(u64, u64)>,
    apgcode: Option<String>,
    objects: Option<Vec<ObjectCount>>,
    generations: u64,
}

impl Identity {
    /// Without a `catalogue`, nothing is named.
    pub(super) fn new(
        end: End,
        search: &Search,
        catalogue: Option<Catalogue>,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let unknown = Self { generations: search.age, ..Self::default() };
        let (motion, age, ash) = match end {
            End::Recurs { motion, age, ash } => (motion, age, ash),
            // Death at the very limit has had no time to recur.
            End::Unknown if is_dead(&search.world) => (Motion::in_place(2), search.age, None),
            End::Unknown => return Ok(unknown),
            End::Ash { ash, populations } => {
                let objects = catalogue
                    .zip(ash)
                    .map(|(mut catalogue, ash)| catalogue.count(&ash.orbits, reporter))
                    .transpose()?;
                return Ok(Self { objects, ..unknown.of_ash(&populations, search) });
            }
            End::Grows { period, gain, periods } => {
                let growth = Some((gain, periods));
                return Ok(Self { fate: Fate::Grows, period: Some(period), growth, ..unknown });
            }
        };
        let (lifespan, world) = search.first_recurring(motion, age, reporter)?;
        Self { lifespan: Some(lifespan), ..unknown }.recurring(&world, motion, ash, catalogue, reporter)
    }

    /// `world` is at the lifespan.
    fn recurring(
        self,
        world: &World,
        motion: Motion,
        ash: Option<Ash>,
        mut catalogue: Option<Catalogue>,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let settled = Self { population: world.population().to_u64(), ..self };
        if is_dead(world) {
            let (apgcode, objects) = catalogue.map(|_| ("xs0_0".into(), Vec::new())).unzip();
            return Ok(Self { fate: Fate::Dies, apgcode, objects, ..settled });
        }
        let fate = match motion.period {
            _ if motion.is_moving() => Fate::Spaceship,
            1 => Fate::StillLife,
            _ => Fate::Oscillator,
        };
        let displacement = motion.is_moving().then_some(motion.displacement);
        let settled = Self { fate, period: Some(motion.period), displacement, ..settled };
        let Some(catalogue) = &mut catalogue else { return Ok(settled) };
        let orbits = match ash {
            Some(ash) => Some(ash.orbits),
            None => inventory::clusters(world, motion.period, catalogue.dynamics(), reporter)?,
        };
        let apgcode = whole_apgcode(world, motion, catalogue, reporter)?;
        let objects = orbits.map(|orbits| catalogue.count(&orbits, reporter)).transpose()?;
        reporter.check().map(|()| Self { apgcode, objects, ..settled })
    }

    /// `cycle` is one period of the populations, from the search's last age.
    fn of_ash(self, cycle: &[u64], search: &Search) -> Self {
        let in_cycle = cycle.iter().rev().cycle();
        let earlier = search.populations[..search.age as usize].iter().rev();
        let lifespan = search.age - earlier.zip(in_cycle).take_while(|(a, b)| a == b).count() as u64;
        Self {
            fate: Fate::Ash,
            lifespan: Some(lifespan),
            population: Some(search.populations[lifespan as usize]),
            period: Some(cycle.len() as u64),
            ..self
        }
    }

    /// What the pattern becomes.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// The generations until it has settled: until it is first empty, first in a state that recurs,
    /// or for [`Fate::Ash`] first has a periodic population.
    pub fn lifespan(&self) -> Option<u64> {
        self.lifespan
    }

    /// The population at the lifespan.
    pub fn population(&self) -> Option<u64> {
        self.population
    }

    /// The period of the recurrence, of the ash's population, or of the growth.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// How far right and down a spaceship moves in a period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.displacement.map(|moved| (moved.x, moved.y))
    }

    /// A spaceship's speed in the usual notation: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let (moved, period) = self.displacement.zip(self.period)?;
        let [across, down] = [moved.x, moved.y].map(i64::unsigned_abs);
        let common = period.gcd(&across).gcd(&down);
        let (most, least, period) = (across.max(down) / common, across.min(down) / common, period / common);
        let (cells, direction) = match least {
            0 => (most.to_string(), "orthogonal"),
            _ if least == most => (most.to_string(), "diagonal"),
            _ => (format!("({most},{least})"), "oblique"),
        };
        let cells = if cells == "1" { "" } else { &cells };
        Some(if period == 1 {
            format!("{cells}c {direction}")
        } else {
            format!("{cells}c/{period} {direction}")
        })
    }

    /// How many cells a growing pattern gains in a period.
    pub fn growth(&self) -> Option<u64> {
        self.growth.map(|(gain, _)| gain)
    }

    /// For how many periods in a row that gain was seen.
    pub fn growth_periods(&self) -> Option<u64> {
        self.growth.map(|(_, periods)| periods)
    }

    /// Catagolue's code for a pattern that recurs as a whole, under an isotropic rule without birth on 0.
    ///
    /// On a bounded grid, there is one only if the same cells would do the same on the plane.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The objects that are left, commonest first, under an isotropic rule without birth on 0.
    ///
    /// There is no list if the population times the period passes 2^24, or if an object needs a grid's edges.
    pub fn objects(&self) -> Option<&[ObjectCount]> {
        self.objects.as_deref()
    }

    /// How many generations were examined.
    pub fn generations(&self) -> u64 {
        self.generations
    }
}

/// An empty finite grid comes back to life under birth on 0.
fn is_dead(world: &World) -> bool {
    world.population() == 0 && !(world.rule().has_birth_on_zero() && world.grid().size().is_some())
}

fn whole_apgcode(
    world: &World,
    motion: Motion,
    catalogue: &Catalogue,
    reporter: &mut Reporter,
) -> Result<Option<String>> {
    let (dynamics, population) = (catalogue.dynamics(), world.population().to_u64().unwrap_or(u64::MAX));
    if world.grid().edges() != Edges::None {
        let on_plane = shape_of(world, motion.period)?
            .and_then(|shape| Orbit::find(shape, dynamics, motion.period, reporter));
        if on_plane.is_none_or(|orbit| orbit.motion() != motion) {
            return Ok(None);
        }
    }
    apgcode_of_whole(population, || shape_of(world, 1), dynamics, motion, reporter)
}
