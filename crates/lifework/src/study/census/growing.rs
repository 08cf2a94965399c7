//! What a soup that grows for ever counts as: Catagolue's code for each machine, and what they have made.
//!
//! The code of linear growth describes the population of one machine that runs alone. So the finished
//! objects are taken away, and what is left is cut into machines, whose gains have to add up to the soup's.

use md5::{Digest, Md5};
use rustc_hash::FxHashSet;

use crate::job::Reporter;
use crate::objects::{Catalogue, Cut, Debris, MOST_WORK, Orbit, Point, Shape, clusters_by_mesh};
use crate::study::identify::{Growth, Search};
use crate::{GrowthOrder, Result, World};

const QUADRATIC: &str = "zz_QUADRATIC";
/// The objects are counted at this generation, which is about where apgsearch leaves such a soup.
const COUNTED_AT: u64 = 36_000;
const CUTS: [Cut; 2] = [Cut::USUAL, Cut::SHORT];
/// An object counts if it is still on its course this much later.
const OUTLASTED: u64 = 240;
/// The side of the mesh that cuts machines apart, and a margin. A machine may need some of the objects near
/// it, as a gun needs its blocks, so the later tries give it the objects within the margin.
const TRIES: [(i64, Option<i64>); 3] = [(64, None), (64, Some(16)), (512, Some(256))];
/// A machine that is cut from its trail gets this long to finish the debris that it was making.
const SETTLING: u64 = 4096;
/// A settled machine's population is watched for this many of the soup's periods.
const PERIODS_WATCHED: usize = 4;

/// Whether an apgcode names something that grows.
pub(super) fn is_machine(apgcode: &str) -> bool {
    apgcode.starts_with("yl") || apgcode == QUADRATIC
}

/// The apgcode and the count of each kind of thing in a soup, whose search has ended in this growth.
pub(super) fn contents(
    search: Search,
    growth: Growth,
    catalogue: &mut Catalogue,
    reporter: &mut Reporter,
) -> Result<Vec<(String, u64)>> {
    let (Search { mut world, populations, .. }, period) = (search, growth.period as usize);
    let whole = Some(&populations[populations.len() - PERIODS_WATCHED * period..])
        .filter(|_| growth.order == GrowthOrder::Linear);
    let Some(whole) = whole.and_then(|populations| Linear::of(populations, period)) else {
        return Ok(vec![(QUADRATIC.into(), 1)]);
    };
    let wait = COUNTED_AT.saturating_sub(world.generation().to_u64().unwrap_or(u64::MAX));
    if world.population() + growth.gain.unsigned_abs() * (wait / growth.period)
        > MOST_WORK / CUTS[0].generations
    {
        return Ok(vec![(whole.apgcode, 1)]);
    }
    reporter.advance(&mut world, wait)?;
    let Some(debris) = Debris::of(&world, &CUTS, OUTLASTED, catalogue.dynamics(), reporter)? else {
        return Ok(vec![(whole.apgcode, 1)]);
    };
    let (mut apgcodes, mut objects) = (vec![whole.apgcode], debris.finished.clone());
    for (mesh, margin) in TRIES {
        let (cells, mut others) = with_near_objects(&debris, margin);
        let mut machines = Vec::new();
        for group in clusters_by_mesh(&cells, mesh, reporter).into_iter().flatten() {
            let alone = World::from_cells(debris.placed(&group, &world)?, world.task().clone());
            match Linear::of(&later_populations(alone, period, reporter)?, period) {
                Some(machine) => machines.push(machine),
                // An oscillator that is too slow for the cuts is found here.
                None => others.extend(Orbit::find(
                    group,
                    catalogue.dynamics(),
                    PERIODS_WATCHED as u64 * growth.period,
                    reporter,
                )),
            }
        }
        if machines.iter().map(|machine| machine.total_gain).sum::<i128>() == whole.total_gain {
            (apgcodes, objects) = (machines.into_iter().map(|machine| machine.apgcode).collect(), others);
            break;
        }
    }
    let kinds = catalogue.count(&objects, reporter)?;
    let counts = kinds.iter().map(|kind| (kind.apgcode().into(), kind.count()));
    Ok(counts.chain(apgcodes.into_iter().map(|apgcode| (apgcode, 1))).collect())
}

/// The machines with the objects in any square of side `margin` that touches theirs; and the other objects.
fn with_near_objects(debris: &Debris, margin: Option<i64>) -> (Shape, Vec<Orbit>) {
    let (mut cells, mut others) = (Vec::from_iter(debris.machine.cells()), debris.finished.clone());
    if let Some(side) = margin {
        let square = |cell: &Point| Point::new(cell.x / side, cell.y / side);
        let squares = FxHashSet::from_iter(debris.machine.points().iter().map(square));
        let is_near = |orbit: &mut Orbit| {
            let own = square(&orbit.phases[0].points()[0]);
            (0..9).any(|way| squares.contains(&(own + Point::new(way % 3 - 1, way / 3 - 1))))
        };
        others.extract_if(.., is_near).for_each(|orbit| cells.extend(orbit.cells_at(0)));
    }
    (Shape::from_iter(cells), others)
}

/// The populations of a machine once it has settled into its work. There are none if it explodes.
fn later_populations(mut world: World, period: usize, reporter: &mut Reporter) -> Result<Vec<u64>> {
    const SIZE_CHECKS: u64 = 16;
    let (watched, mut populations) = (PERIODS_WATCHED * period, Vec::new());
    let settling = std::iter::repeat_n((SETTLING + watched as u64) / SIZE_CHECKS, SIZE_CHECKS as usize);
    for step in settling.chain(std::iter::repeat_n(1, watched)) {
        reporter.advance(&mut world, step)?;
        match world.population().to_u64().filter(|&cells| cells <= MOST_WORK / CUTS[0].generations) {
            Some(population) => populations.push(population),
            None => return Ok(Vec::new()),
        }
    }
    Ok(populations.split_off(SIZE_CHECKS as usize))
}

/// Linear growth, as Catagolue describes it.
struct Linear {
    apgcode: String,
    /// The gains of all phases in one of the soup's periods, added up.
    total_gain: i128,
}

impl Linear {
    /// The growth of some populations, if each phase gains the same in every one of the soup's periods.
    ///
    /// The code is `yl`, the least period p of the gain, the least period q with which that gain varies, and
    /// of the p changes over q generations their sum and a digest of the sums of their squares and cubes.
    fn of(populations: &[u64], soup_period: usize) -> Option<Self> {
        let changes = |span: usize| {
            let pairs = populations.iter().zip(populations.get(span..).unwrap_or_default());
            Vec::from_iter(pairs.map(|(&then, &now)| i128::from(now) - i128::from(then)))
        };
        let divisors = |number: usize| (1..=number).filter(move |&divisor| number.is_multiple_of(divisor));
        let repeats = |series: &[i128], span: usize| series.iter().zip(&series[span..]).all(|(a, b)| a == b);
        let total_gain =
            Some(changes(soup_period).get(..soup_period)?.iter().sum()).filter(|&sum| sum > 0)?;
        let period = divisors(soup_period).find(|&period| repeats(&changes(period), period))?;
        let gains = changes(period);
        let subperiod = divisors(period).find(|&subperiod| repeats(&gains, subperiod))?;
        let changes = &changes(subperiod)[..period];
        let [sum, squares, cubes] =
            [1, 2, 3].map(|power| changes.iter().map(|change| change.pow(power)).sum::<i128>());
        let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
        Some(Self { apgcode: format!("yl{period}_{subperiod}_{sum}_{digest:032x}"), total_gain })
    }
}
