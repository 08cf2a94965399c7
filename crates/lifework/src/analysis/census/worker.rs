//! One thread's part of a census: soups run on a small patch of tiles, and their clusters looked up by their bits.

use std::ops::Range;

use indexmap::IndexMap;
use lifework_kernel::soup::{Corners, SoupRunner};
use rustc_hash::FxBuildHasher;

use super::fallback::{self, Handover};
use super::ships::{Look, Ships};
use super::soup::{SOUP_SIDE, Soup};
use super::tally::Tally;
use crate::Result;
use crate::analysis::objects::{Catalogue, Contents, Orbit, Shape};
use crate::engine::Task;
use crate::platform::Reporter;

/// The cycles between samples, in which ships and repeats are looked for.
const CYCLES_A_SAMPLE: u64 = 4;
/// A period is found if it goes into no more than so many samples.
const SAMPLES_REMEMBERED: usize = 64;
/// Whatever is further than this from the soup's centre, and still going outwards, may be a large ship.
const FAR: i64 = 100;
/// A soup is left to the general search after this many generations.
const LONGEST_IN_RUNNER: u64 = 48_000;
/// The general search takes up a soup that has not settled no later than this.
const LATEST_HANDOVER: u64 = 4096;
/// The known clusters are counted up and forgotten at this many, so that memory does not grow.
const MOST_KNOWN: usize = 1 << 15;

pub(super) struct Worker {
    task: Task,
    runner: SoupRunner,
    ships: Ships,
    /// The live boxes of the tiles that had changed at the last sample.
    activity: Vec<Corners>,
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

/// From a generation on, the runner seems to repeat after some cycles, and its ships have left.
#[derive(Clone, Copy)]
struct Settled {
    generation: u64,
    cycles: u64,
}

impl Worker {
    pub fn new(task: &Task) -> Result<Self> {
        let (set, catalogue) = (task.settings.simd.instruction_set()?, Catalogue::new(&task.rule)?);
        let (runner, ships) =
            (SoupRunner::new(set, task.rule.table()), Ships::new(catalogue.dynamics().clone()));
        let (activity, known, seen, tally) = Default::default();
        Ok(Self { task: task.clone(), runner, ships, activity, catalogue, known, seen, tally })
    }

    fn settle(&mut self, soup: &Soup) -> Result<Settled, Handover> {
        self.runner.clear();
        self.ships.clear();
        let corner = SoupRunner::CENTRE - SOUP_SIDE as i64 / 2;
        self.runner.toggle([corner; 2], &soup.rows()).expect("the patch has room for a soup");
        let (mut hashes, mut extent) = ([0; SAMPLES_REMEMBERED], self.runner.extent());
        for cycle in 0..LONGEST_IN_RUNNER / SoupRunner::CYCLE {
            let generation = cycle * SoupRunner::CYCLE;
            let outgrown = || Handover { generation: generation.min(LATEST_HANDOVER), has_spread: true };
            if self.runner.is_asleep() && self.ships.have_left(&self.runner, generation) {
                return Ok(Settled { generation, cycles: 1 });
            }
            if cycle % CYCLES_A_SAMPLE == 0 && cycle > 0 {
                let (hash, sample) =
                    (self.runner.activity(&mut self.activity), (cycle / CYCLES_A_SAMPLE) as usize);
                let repeats = hash != 0 && hashes.iter().fold(false, |seen, &old| seen | (old == hash));
                if repeats && self.ships.have_left(&self.runner, generation) {
                    let is_same =
                        |back: &usize| hashes[sample.wrapping_sub(*back) % SAMPLES_REMEMBERED] == hash;
                    let samples = (1..SAMPLES_REMEMBERED).find(is_same).unwrap_or(SAMPLES_REMEMBERED);
                    return Ok(Settled { generation, cycles: samples as u64 * CYCLES_A_SAMPLE });
                }
                hashes[sample % SAMPLES_REMEMBERED] = hash;
                self.lift_ships(&std::mem::replace(&mut extent, self.runner.extent()), generation)
                    .ok_or_else(outgrown)?;
            }
            self.ships
                .put_back(&mut self.runner, generation)
                .and_then(|()| self.runner.cycle())
                .ok_or_else(outgrown)?;
        }
        Err(Handover { generation: LATEST_HANDOVER, has_spread: false })
    }

    /// `extent` is the runner's at the sample before.
    fn lift_ships(&mut self, extent: &[Range<i64>; 2], generation: u64) -> Option<()> {
        /// A ship wakes a tile before it is in it, so it is looked for this far inside the extent too.
        const LEAD: i64 = 32;
        let now = self.runner.extent();
        for &part @ [first, last] in &self.activity {
            if (last[0] - first[0]).max(last[1] - first[1]) < Look::SMALL.side {
                self.ships.lift(&mut self.runner, part, Look::SMALL, generation)?;
            }
        }
        for axis in (0..2).filter(|&axis| now[axis] != extent[axis]) {
            let (now, before) = (&now[axis], &extent[axis]);
            let is_leaving = |[first, last]: &&Corners| {
                (now.start < before.start
                    && first[axis] < (before.start + LEAD).min(SoupRunner::CENTRE - FAR))
                    || (now.end > before.end
                        && last[axis] > (before.end - LEAD).max(SoupRunner::CENTRE + FAR))
            };
            for &part in self.activity.iter().filter(is_leaving) {
                self.ships.lift(&mut self.runner, part, Look::LARGE, generation)?;
            }
        }
        Some(())
    }

    /// Fills `seen`, unless the runner does not repeat after all, or a cluster is too large.
    fn read_clusters(&mut self, cycles: u64) -> Option<()> {
        let Self { runner, ships, catalogue, known, seen, .. } = self;
        let mut note = |rows: &[u64], period: u64| {
            let index = known.get_index_of(rows).or_else(|| {
                let shape = Shape::from_rows(rows);
                let contents = catalogue.recall(&shape).or_else(|| {
                    Reporter::unwatched(|reporter| {
                        catalogue
                            .contents(&Orbit::find(shape, catalogue.dynamics(), period, reporter)?, reporter)
                    })
                })?;
                let entry = Known { contents, count: 0, first: None };
                Some(known.insert_full(rows.into(), entry).0)
            });
            index.map(|index| seen.push(index))
        };
        ships.list.iter().try_for_each(|ship| note(&ship.kind.rows, ship.kind.orbit.period()))?;
        runner.for_each_cluster(cycles, &mut |rows| note(rows, cycles * SoupRunner::CYCLE))
    }

    fn count_known(&mut self) {
        for (_, Known { contents, count, first }) in self.known.drain(..) {
            let Some(first) = first else { continue };
            contents.iter().for_each(|apgcode| self.tally.add(apgcode, count, &first));
        }
    }

    /// Soups come in rising order. A slow one can be interrupted, and then counts nothing.
    pub fn examine(&mut self, soup: &Soup, reporter: &mut Reporter) -> Result<()> {
        self.seen.clear();
        let outcome = self.settle(soup).and_then(|Settled { generation, cycles }| {
            self.read_clusters(cycles).ok_or(Handover { generation, has_spread: false })
        });
        if let Err(handover) = outcome {
            return fallback::examine(
                soup,
                handover,
                &self.task,
                &mut self.catalogue,
                &mut self.tally,
                reporter,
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

    pub fn finish(mut self) -> Tally {
        self.count_known();
        self.tally
    }
}
