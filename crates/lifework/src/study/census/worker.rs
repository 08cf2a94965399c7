//! One thread's part of a census: soups run on patches of tiles, and their clusters looked up by their bits.

use std::ops::Range;
use std::time::Duration;

use indexmap::IndexMap;
use lifework_kernel::soup::SoupRunner;
use rustc_hash::FxBuildHasher;

use super::fallback::{self, Handover};
use super::settling::{Settled, Settling};
use super::ships::Kinds;
use super::soup::{Soup, Source};
use super::tally::Tally;
use crate::engine::Task;
use crate::job::Reporter;
use crate::objects::{Catalogue, Contents, Orbit, Shape};
use crate::platform::Instant;
use crate::{Result, World};

/// The soups that are run at once. More would not fit the first cache.
const PATCHES: usize = 4;
/// The known clusters are counted up and forgotten at this many, so that memory does not grow.
const MOST_KNOWN: usize = 1 << 15;
/// A job that takes no longer is finished even when the search is stopped, so that it leaves no gap.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Worker {
    task: Task,
    runner: SoupRunner,
    settling: [Settling; PATCHES],
    kinds: Kinds,
    catalogue: Catalogue,
    known: IndexMap<Box<[u64]>, Known, FxBuildHasher>,
    /// The clusters of the soups in hand, by their places in `known`.
    seen: Vec<usize>,
    tally: Tally,
}

struct Known {
    contents: Contents,
    count: u64,
    first: Option<Soup>,
}

/// Which of the clusters that have been seen are a soup's, if the runner could finish it.
type Outcome = Result<Range<usize>, Handover>;

impl Worker {
    pub fn new(task: &Task) -> Result<Self> {
        let (set, catalogue) = (task.settings.simd.instruction_set()?, Catalogue::new(&task.rule)?);
        let (runner, kinds) =
            (SoupRunner::new(set, task.table()?, PATCHES), Kinds::new(catalogue.dynamics().clone()));
        let (settling, known, seen, tally) = Default::default();
        Ok(Self { task: task.clone(), runner, settling, kinds, catalogue, known, seen, tally })
    }

    /// Counts some soups, and takes each off the start of `numbers` as it does.
    ///
    /// Soups come in rising order. After an error, the soups that are left have counted nothing.
    pub fn examine(
        &mut self,
        source: Source,
        numbers: &mut Range<u64>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let mut soup = source.soup(numbers.start);
        for outcome in self.run(source, soup.clone(), numbers.end, reporter)? {
            soup.number = numbers.start;
            match outcome {
                Ok(clusters) => {
                    for &index in &self.seen[clusters] {
                        let known = &mut self.known[index];
                        known.count += 1;
                        known.first.get_or_insert_with(|| soup.clone());
                    }
                }
                Err(handover) => fallback::examine(
                    (&soup, &World::from_cells(source.cells(&soup), self.task.clone())),
                    handover,
                    &mut self.catalogue,
                    &mut self.tally,
                    reporter,
                )
                .map_err(|error| error.at(&soup))?,
            }
            numbers.start += 1;
        }
        if self.known.len() >= MOST_KNOWN {
            self.count_known();
        }
        Ok(())
    }

    /// Runs the soups from `next` up to a number. A patch takes the next one as soon as it is free.
    fn run(
        &mut self,
        source: Source,
        mut next: Soup,
        end: u64,
        reporter: &mut Reporter,
    ) -> Result<Vec<Outcome>> {
        let (mut outcomes, mut in_hand) = (Vec::new(), [None; PATCHES]);
        let start = Instant::now();
        self.seen.clear();
        (0..PATCHES).for_each(|patch| self.runner.clear(patch));
        while next.number < end || in_hand != [None; PATCHES] {
            for (patch, soup) in in_hand.iter_mut().enumerate() {
                if soup.is_none() && next.number < end {
                    let started = source.bitmap(&next).and_then(|cells| {
                        self.settling[patch].start(&mut self.runner.patches[patch], &cells)
                    });
                    (*soup, next.number) = (started.map(|()| outcomes.len()), next.number + 1);
                    outcomes.push(Err(Handover { generation: 0, has_spread: false }));
                    if started.is_none() {
                        self.runner.clear(patch);
                    }
                }
                if let Some(index) = *soup
                    && let Some(end) =
                        self.settling[patch].before_cycle(&mut self.runner.patches[patch], &mut self.kinds)
                {
                    (outcomes[index], *soup) =
                        (end.and_then(|settled| self.read_clusters(patch, settled)), None);
                    self.runner.clear(patch);
                }
            }
            self.runner.cycle();
            reporter.tick().or_else(|stop| if start.elapsed() < GRACE { Ok(()) } else { Err(stop) })?;
        }
        Ok(outcomes)
    }

    /// Notes a settled soup's clusters. Fails if the patch does not repeat after all, or one is too large.
    fn read_clusters(&mut self, patch: usize, Settled { generation, cycles }: Settled) -> Outcome {
        let Self { runner, settling, catalogue, known, seen, .. } = self;
        let start = seen.len();
        let mut note = |rows: &[u64], period: u64| {
            let index = known.get_index_of(rows).or_else(|| {
                let shape = Shape::from_rows(rows);
                let contents = catalogue.recall(&shape).or_else(|| {
                    Reporter::unwatched(|reporter| {
                        let orbit = Orbit::find(shape, catalogue.dynamics(), period, reporter)?;
                        catalogue.contents(&orbit, reporter)
                    })
                })?;
                Some(known.insert_full(rows.into(), Known { contents, count: 0, first: None }).0)
            });
            index.map(|index| seen.push(index))
        };
        let ships = settling[patch]
            .ships
            .list
            .iter()
            .try_for_each(|ship| note(&ship.kind.rows, ship.kind.orbit.period()));
        let all = ships.and_then(|()| {
            runner.for_each_cluster(patch, cycles, &mut |rows| note(rows, cycles * SoupRunner::CYCLE))
        });
        all.map(|()| start..seen.len()).ok_or(Handover { generation, has_spread: false })
    }

    fn count_known(&mut self) {
        for (_, Known { contents, count, first }) in self.known.drain(..) {
            let Some(first) = first else { continue };
            contents.iter().for_each(|apgcode| self.tally.add(apgcode, count, &first));
        }
    }

    pub fn finish(mut self) -> Tally {
        self.count_known();
        self.tally
    }
}
