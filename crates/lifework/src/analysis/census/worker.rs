//! One thread's part of a census: soups run on a small patch of tiles, and their clusters looked up by their bits.

use indexmap::IndexMap;
use lifework_kernel::soup::{ActivitySample, SoupRunner};
use rustc_hash::FxBuildHasher;

use super::fallback;
use super::ships::Ships;
use super::soup::{SOUP_SIDE, Soup};
use super::tally::Tally;
use crate::Result;
use crate::analysis::objects::{Catalogue, Contents, Orbit, Shape};
use crate::engine::Task;
use crate::platform::Reporter;

/// The cycles between looks for ships.
const CYCLES_A_SAMPLE: u64 = 4;
/// A soup is left to the general search after this many generations, or if it stays awake and yet is
/// quiet for so many samples or repeats one of so many. Then it has a ship or a period of its own.
const LONGEST_IN_RUNNER: u64 = 48_000;
const LONGEST_QUIET: u32 = 8;
const SAMPLES_REMEMBERED: usize = 64;
/// The general search takes up a soup that has outgrown the runner no later than this.
const LATEST_HANDOVER: u64 = 4096;
/// The known clusters are counted up and forgotten at this many, so that memory does not grow.
const MOST_KNOWN: usize = 1 << 15;

pub(super) struct Worker {
    task: Task,
    runner: SoupRunner,
    ships: Ships,
    activity: ActivitySample,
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

impl Worker {
    pub fn new(task: &Task) -> Result<Self> {
        let (set, catalogue) = (task.settings.simd.instruction_set()?, Catalogue::new(&task.rule)?);
        let (runner, ships) = (SoupRunner::new(set, task.rule.table()), Ships::new(set, &task.rule));
        let (activity, known, seen, tally) = Default::default();
        Ok(Self { task: task.clone(), runner, ships, activity, catalogue, known, seen, tally })
    }

    /// Runs a soup until the runner is asleep and its ships have left, and gives that generation.
    fn settle(&mut self, soup: &Soup) -> Result<u64, Handover> {
        let Self { runner, ships, activity, .. } = self;
        runner.clear();
        ships.list.clear();
        let corner = SoupRunner::CENTRE - SOUP_SIDE as i64 / 2;
        runner.toggle_within_tile([corner; 2], &soup.rows()).ok_or(Handover(0))?;
        let (mut fingerprints, mut quiet) = ([0; SAMPLES_REMEMBERED], 0);
        for cycle in 0..LONGEST_IN_RUNNER / SoupRunner::CYCLE {
            let generation = cycle * SoupRunner::CYCLE;
            if runner.is_asleep() && ships.has_left(runner, generation) {
                return Ok(generation);
            }
            let outgrown = || Handover(generation.min(LATEST_HANDOVER));
            let looks = cycle % CYCLES_A_SAMPLE == CYCLES_A_SAMPLE - 1;
            ships
                .advance(runner)
                .and_then(|()| runner.cycle(looks.then_some(activity)))
                .ok_or_else(outgrown)?;
            if looks {
                let (fingerprint, now) =
                    (std::mem::take(&mut activity.fingerprint), generation + SoupRunner::CYCLE);
                let lift = |cell| ships.lift(runner, cell, now);
                activity.births.drain(..).try_for_each(lift).ok_or_else(outgrown)?;
                let is_awake = fingerprint != 0;
                quiet = if std::mem::take(&mut activity.is_busy) || !is_awake { 0 } else { quiet + 1 };
                let repeats = fingerprints.iter().fold(false, |seen, &old| seen | (old == fingerprint));
                if is_awake && repeats || quiet == LONGEST_QUIET {
                    return Err(Handover(generation));
                }
                fingerprints[(cycle / CYCLES_A_SAMPLE) as usize % SAMPLES_REMEMBERED] = fingerprint;
            }
        }
        Err(Handover(LATEST_HANDOVER))
    }

    /// Fills `seen`, unless a cluster is too large.
    fn read_clusters(&mut self) -> Option<()> {
        let Self { runner, ships, catalogue, known, seen, .. } = self;
        let mut note = |rows: &[u64]| {
            let index = known.get_index_of(rows).or_else(|| {
                let contents = Reporter::unwatched(|reporter| {
                    let orbit = Orbit::find(
                        Shape::from_rows(rows),
                        catalogue.dynamics(),
                        SoupRunner::CYCLE,
                        reporter,
                    )?;
                    catalogue.contents(&orbit, reporter)
                })?;
                let entry = Known { contents, count: 0, first: None };
                Some(known.insert_full(rows.into(), entry).0)
            });
            index.map(|index| seen.push(index))
        };
        ships.list.iter().try_for_each(|ship| note(&ship.rows))?;
        runner.for_each_cluster(&mut note)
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
        self.activity.clear();
        let outcome =
            self.settle(soup).and_then(|generation| self.read_clusters().ok_or(Handover(generation)));
        if let Err(Handover(generation)) = outcome {
            return fallback::examine(
                soup,
                generation,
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
