//! One thread's part of a census: soups run in a dish, and clusters known by their bits.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::ships::Fleet;
use super::soup::{SOUP_SIDE, Soup};
use super::tally::Tally;
use super::{remains, stubborn};
use crate::Result;
use crate::analysis::objects::{Catalogue, Contents, Orbit, Shape};
use crate::engine::{Dish, Glimpse, Task};
use crate::kernel::Isa;
use crate::world::Pulse;

/// The cycles between looks for ships.
const CYCLES_A_GLIMPSE: u64 = 4;
/// A soup is left to the general search after this many generations, or if it stays awake and yet is
/// quiet for so many glimpses or repeats one of so many. Then it has a ship or a period of its own.
const LONGEST_IN_DISH: u64 = 48_000;
const LONGEST_QUIET: u32 = 8;
const GLIMPSES_REMEMBERED: usize = 64;
/// The general search takes up a soup that has outgrown the dish no later than this.
const LATEST_HANDOVER: u64 = 4096;
/// The known clusters are counted up and forgotten at this many, so that memory does not grow.
const MOST_KNOWN: usize = 1 << 15;

pub(super) trait Worker: Send {
    /// Soups come in rising order. A slow one asks whether to go on, and if not, counts nothing.
    fn examine(&mut self, soup: &Soup, goes_on: &mut dyn FnMut(u64) -> bool) -> Result<()>;

    fn finish(self: Box<Self>) -> Tally;
}

pub(super) struct DishWorker<I> {
    task: Task,
    dish: Dish<I>,
    fleet: Fleet,
    glimpse: Glimpse,
    catalogue: Catalogue,
    known: IndexMap<Box<[u64]>, Known, FxBuildHasher>,
    /// The clusters of the present soup, which count only if all of it can be read.
    seen: Vec<usize>,
    tally: Tally,
}

struct Known {
    contents: Contents,
    count: u64,
    first: Option<Soup>,
}

/// The generation from which the general search should go on.
struct Handover(u64);

impl<I: Isa> DishWorker<I> {
    pub fn new(isa: I, task: &Task) -> Result<Self> {
        let catalogue = Catalogue::new(&task.rule)?;
        let (dish, fleet) = (Dish::new(isa, &task.rule), Fleet::new(&task.rule));
        let (glimpse, known, seen, tally) = Default::default();
        Ok(Self { task: task.clone(), dish, fleet, glimpse, catalogue, known, seen, tally })
    }

    /// Runs a soup until the dish is asleep and its ships have left, and gives that generation.
    #[inline(always)]
    fn settle(&mut self, soup: &Soup) -> Result<u64, Handover> {
        let Self { dish, fleet, glimpse, .. } = self;
        dish.clear();
        fleet.ships.clear();
        let corner = Dish::<I>::CENTRE - SOUP_SIDE as i64 / 2;
        dish.toggle_within_tile([corner; 2], &soup.rows()).ok_or(Handover(0))?;
        let (mut fingerprints, mut quiet) = ([0; GLIMPSES_REMEMBERED], 0);
        for cycle in 0..LONGEST_IN_DISH / Dish::<I>::CYCLE {
            let generation = cycle * Dish::<I>::CYCLE;
            if dish.is_asleep() && fleet.has_left(dish, generation) {
                return Ok(generation);
            }
            let outgrown = || Handover(generation.min(LATEST_HANDOVER));
            let looks = cycle % CYCLES_A_GLIMPSE == CYCLES_A_GLIMPSE - 1;
            fleet
                .sail(dish)
                .and_then(
                    #[inline(always)]
                    |()| dish.cycle(looks.then_some(glimpse)),
                )
                .ok_or_else(outgrown)?;
            if looks {
                let (fingerprint, now) =
                    (std::mem::take(&mut glimpse.fingerprint), generation + Dish::<I>::CYCLE);
                let launch = |cell| fleet.launch(dish, cell, now);
                glimpse.stirrings.drain(..).try_for_each(launch).ok_or_else(outgrown)?;
                let is_awake = fingerprint != 0;
                quiet = if std::mem::take(&mut glimpse.is_busy) || !is_awake { 0 } else { quiet + 1 };
                let repeats = fingerprints.iter().fold(false, |seen, &old| seen | (old == fingerprint));
                if is_awake && repeats || quiet == LONGEST_QUIET {
                    return Err(Handover(generation));
                }
                fingerprints[(cycle / CYCLES_A_GLIMPSE) as usize % GLIMPSES_REMEMBERED] = fingerprint;
            }
        }
        Err(Handover(LATEST_HANDOVER))
    }

    /// Fills `seen`, unless a cluster is too large.
    fn read_clusters(&mut self) -> Option<()> {
        let Self { dish, fleet, catalogue, known, seen, .. } = self;
        let mut note = |rows: &[u64]| {
            let index = known.get_index_of(rows).or_else(|| {
                let contents = Pulse::unwatched(|pulse| {
                    let orbit =
                        Orbit::find(Shape::from_rows(rows), catalogue.dynamics(), Dish::<I>::CYCLE, pulse)?;
                    catalogue.contents(&orbit, pulse)
                })?;
                let entry = Known { contents, count: 0, first: None };
                Some(known.insert_full(rows.into(), entry).0)
            });
            index.map(|index| seen.push(index))
        };
        fleet.ships.iter().try_for_each(|ship| note(&ship.rows))?;
        let mut remains = dish.remains();
        dish.isa.run(
            #[inline(always)]
            || remains::for_each_cluster(&mut remains, note),
        )
    }

    fn count_known(&mut self) {
        for (_, Known { contents, count, first }) in self.known.drain(..) {
            let Some(first) = first else { continue };
            contents.iter().for_each(|apgcode| self.tally.add(apgcode, count, &first));
        }
    }
}

impl<I: Isa> Worker for DishWorker<I> {
    fn examine(&mut self, soup: &Soup, goes_on: &mut dyn FnMut(u64) -> bool) -> Result<()> {
        self.seen.clear();
        self.glimpse.clear();
        let outcome = self.dish.isa.run(
            #[inline(always)]
            || self.settle(soup),
        );
        let outcome = outcome.and_then(|generation| self.read_clusters().ok_or(Handover(generation)));
        if let Err(Handover(generation)) = outcome {
            return stubborn::examine(
                soup,
                generation,
                &self.task,
                &mut self.catalogue,
                &mut self.tally,
                &mut Pulse::new(goes_on),
            );
        }
        for &index in &self.seen {
            let known = &mut self.known[index];
            known.count += 1;
            known.first.get_or_insert_with(|| soup.clone());
        }
        if self.known.len() >= MOST_KNOWN {
            self.count_known();
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Tally {
        self.count_known();
        self.tally
    }
}
