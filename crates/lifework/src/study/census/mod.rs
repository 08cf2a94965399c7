//! Counting the objects that random soups leave on the plane.
//!
//! The plain way is to identify each soup and name its objects, as `fallback` does. Nearly all go faster:
//!
//! - **Patches.** So that a soup costs nothing to set up, the kernel's `SoupRunner` reuses a fixed
//!   patch: 64x64 places for tiles of 26x26 cells, of which a soup may touch about a thousand.
//! - **Four at once.** One soup has too few tiles awake to keep the processor busy.
//! - **Ships.** A ship with clear cells around its path is lifted out and moved by arithmetic, so its flight
//!   costs nothing. It is put back if anything comes near, so nothing is approximate.
//! - **Known clusters.** When a patch sleeps or repeats and its ships have left, its clusters are looked up
//!   by their bits. Only a new one is run alone and taken apart.
//!
//! A soup that outgrows its patch, or does not settle there, takes the plain way.

mod fallback;
mod growing;
mod json;
mod replicator;
mod settling;
mod ships;
mod soup;
mod symmetry;
mod tally;
mod worker;

#[cfg(test)]
mod runner_tests;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::time::Duration;

pub use soup::Soup;
use soup::{SoupSet, Source};
pub use symmetry::Symmetry;
use tally::Tally;
use worker::Worker;

use crate::engine::Task;
use crate::job::{JobQueue, Reporter};
use crate::objects::Catalogue;
use crate::platform::Instant;
use crate::{Engine, Error, Hint, ObjectCount, Pattern, Result, Rule, Settings};

/// The fewest and the most soups that a thread takes at once. It takes more while they are this quick.
const SOUPS_A_JOB: (u64, u64) = (4, 256);
const QUICK_JOB: Duration = Duration::from_millis(20);
/// About the most that a thread holds in its runner and its lists of known clusters.
const BYTES_A_THREAD: u64 = 16 << 20;

/// The objects that some [soups](Soup) leave under one rule, counted by apgcode.
///
/// The counts depend only on which soups are in it, and not on threads, order or merging.
///
/// ```
/// use lifework::{Census, Rule};
///
/// let mut census = Census::new(Rule::default())?;
/// census.search("k_open", 0..100)?;
/// assert_eq!(census.objects()[0].name(), Some("block"));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Census {
    rule: Rule,
    symmetry: Option<Symmetry>,
    searched: SoupSet,
    tally: Tally,
}

impl Census {
    /// A census of no soups yet. The rule has to be isotropic, and without birth on 0. History and Super
    /// stand for the rule that they mark.
    pub fn new(rule: Rule) -> Result<Self> {
        Self::with_symmetry(rule, Symmetry::C1)
    }

    /// The same for soups of some symmetry. An isotropic rule has them all.
    pub fn with_symmetry(rule: Rule, symmetry: Symmetry) -> Result<Self> {
        let rule = rule.without_marks();
        Catalogue::new(&rule)?;
        Ok(Self { rule, symmetry: Some(symmetry), searched: SoupSet::default(), tally: Tally::default() })
    }

    /// The same for patterns of one's own, which [`search_patterns`](Self::search_patterns) adds.
    ///
    /// ```
    /// use lifework::{Census, Pattern, Rule, Settings};
    ///
    /// let (mut census, patterns) = (Census::of_patterns(Rule::default())?, [Pattern::load("r-pentomino")?]);
    /// census.search_patterns(&patterns, &Settings::default(), std::time::Duration::MAX, |_| true)?;
    /// assert_eq!(census.objects()[0].count(), 8);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn of_patterns(rule: Rule) -> Result<Self> {
        Ok(Self { symmetry: None, ..Self::new(rule)? })
    }

    /// The seed that stands for a list of patterns. It is a digest of their cells.
    pub fn seed_of(patterns: &[Pattern]) -> String {
        soup::seed_of(patterns)
    }

    /// Like [`search_for`](Self::search_for), for a list of patterns. They run under the census's rule, and are
    /// numbered from 0 under [their seed](Self::seed_of).
    pub fn search_patterns(
        &mut self,
        patterns: &[Pattern],
        settings: &Settings,
        time: Duration,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<bool> {
        self.refuse_mixing(None)?;
        let is_bounded = |pattern: &Pattern| pattern.rule().has_marks() && pattern.cells().has_boundary();
        if let Some(number) = patterns.iter().position(is_bounded) {
            return Err(Error::pattern(format!(
                "pattern {number} has boundary cells, in state 6, which a census cannot follow; remove them"
            )));
        }
        let unmarked = patterns.iter().map(|pattern| pattern.with_rule(pattern.rule().without_marks()));
        let patterns = &unmarked.collect::<Result<Vec<_>>>()?;
        if let Some(number) = patterns.iter().position(|pattern| pattern.cells().highest_state() > 1) {
            return Err(Error::pattern(format!(
                "pattern {number} has more than two states, which a census cannot count"
            )));
        }
        let source = Source { seed: &Self::seed_of(patterns), symmetry: None, patterns };
        self.search_source(source, 0..patterns.len() as u64, settings, time, &mut report)
    }

    /// Adds those of a seed's soups with these `numbers` that are not in it yet, using every core.
    pub fn search(&mut self, seed: &str, numbers: Range<u64>) -> Result<()> {
        self.search_with(seed, numbers, &Settings::default(), |_| true)
    }

    /// Like [`search`](Self::search). `report` is told how many soups the census has, several times a
    /// second, and can stop it with `false`. The soups that are done by then are kept, and a slow one
    /// that is in hand is left for a later search.
    pub fn search_with(
        &mut self,
        seed: &str,
        numbers: Range<u64>,
        settings: &Settings,
        report: impl FnMut(u64) -> bool,
    ) -> Result<()> {
        self.search_for(seed, numbers, settings, Duration::MAX, report).map(drop)
    }

    /// Like [`search_with`](Self::search_with), but starts on no more soups once `time` has passed, and
    /// tells whether all are done. Call it in a loop to save on the way; every call makes headway.
    pub fn search_for(
        &mut self,
        seed: &str,
        numbers: Range<u64>,
        settings: &Settings,
        time: Duration,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<bool> {
        self.refuse_mixing(self.symmetry.or(Some(Symmetry::C1)))?;
        self.search_source(
            Source { seed, symmetry: self.symmetry, patterns: &[] },
            numbers,
            settings,
            time,
            &mut report,
        )
    }

    fn search_source(
        &mut self,
        source: Source,
        numbers: Range<u64>,
        settings: &Settings,
        time: Duration,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool> {
        let (seed, deadline, mut is_due) = (source.seed, Instant::now().checked_add(time), false);
        let is_wanted = |soup: &&Soup| soup.seed() == seed && numbers.contains(&soup.number);
        while let Some(soup) = self.tally.uncoded.iter().find(is_wanted).cloned() {
            if is_due {
                return Ok(false);
            }
            self.add_codes(source, &soup, settings, report)?;
            is_due = has_passed(deadline);
        }
        while let Some(gap) = self.searched.first_gap(seed, numbers.clone()) {
            if is_due {
                return Ok(false);
            }
            self.refuse_overlap(seed, &gap)?;
            self.search_gap(source, gap, settings, deadline, report)?;
            is_due = has_passed(deadline);
        }
        Ok(true)
    }

    /// Runs a growing soup again, for the codes of its machines. Its objects are counted already.
    fn add_codes(
        &mut self,
        source: Source,
        soup: &Soup,
        settings: &Settings,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        let (mut worker, soups) = (self.workers(settings, 1)?.remove(0), self.soups());
        worker.examine(
            source,
            &mut (soup.number..soup.number + 1),
            &mut Reporter::new(&mut |_| report(soups)),
        )?;
        let mut found = worker.finish();
        found.kinds.retain(|apgcode, _| growing::is_machine(apgcode));
        if found.kinds.is_empty() {
            self.tally.growing.remove(soup);
        }
        self.tally.merge(&found);
        self.tally.uncoded.remove(soup);
        Ok(())
    }

    fn search_gap(
        &mut self,
        source: Source,
        gap: Range<u64>,
        settings: &Settings,
        deadline: Option<Instant>,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<()> {
        let (jobs, before) = (JobQueue::new(gap.end - gap.start), self.soups());
        let workers = self.workers(settings, (gap.end - gap.start).div_ceil(SOUPS_A_JOB.0))?;
        // Each worker, with the jobs that it has taken and not finished.
        let mut workers = Vec::from_iter(workers.into_iter().map(|worker| (worker, 0..0)));
        let outcome =
            jobs.share(&mut workers, &mut |done| report(before + done), |(worker, in_hand), reporter| {
                let (fewest, most) = SOUPS_A_JOB;
                let mut soups = fewest;
                loop {
                    reporter.check()?;
                    let (taken, start) = (jobs.take(soups), Instant::now());
                    let mut left = gap.start + taken.start..gap.start + taken.end;
                    worker
                        .examine(source, &mut left, reporter)
                        .inspect_err(|_| *in_hand = left.start - gap.start..taken.end)?;
                    soups =
                        if start.elapsed() < QUICK_JOB { 2 * soups } else { soups / 2 }.clamp(fewest, most);
                    jobs.finish(taken.end - taken.start);
                    if taken.is_empty() || has_passed(deadline) {
                        return Ok(());
                    }
                }
            });
        workers.sort_by_key(|(_, in_hand)| (in_hand.start, in_hand.end));
        let (seed, mut first) = (source.seed, 0);
        for (worker, in_hand) in workers {
            self.tally.merge(&worker.finish());
            self.searched.insert(seed, gap.start + first..gap.start + in_hand.start);
            first = in_hand.end;
        }
        self.searched.insert(seed, gap.start + first..gap.start + jobs.taken());
        outcome
    }

    fn workers(&self, settings: &Settings, jobs: u64) -> Result<Vec<Worker>> {
        let memory = settings.memory.bytes();
        let threads = settings.threads_for(jobs.min(memory / BYTES_A_THREAD) as usize);
        let engine = if settings.engine == Engine::Auto { Engine::Tiled } else { settings.engine };
        let settings = settings.clone().engine(engine).threads(1).max_memory(memory / threads as u64);
        let task = Task { rule: self.rule.clone(), settings, ..Task::default() };
        task.check()?;
        (0..threads).map(|_| Worker::new(&task)).collect()
    }

    /// Adds another census. One under another rule or symmetry, or with any of the same soups, is refused whole.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.rule != other.rule {
            let (ours, theirs) = (&self.rule, &other.rule);
            let advice = "merge only those of one rule";
            return Err(Error::pattern(format!(
                "a census of {theirs} cannot be added to one of {ours}; {advice}"
            )));
        }
        self.refuse_mixing(other.symmetry)?;
        other.ranges().try_for_each(|(seed, numbers)| self.refuse_overlap(seed, &numbers))?;
        other.ranges().for_each(|(seed, numbers)| self.searched.insert(seed, numbers));
        self.tally.merge(&other.tally);
        Ok(())
    }

    fn refuse_mixing(&self, symmetry: Option<Symmetry>) -> Result<()> {
        let [ours, theirs] = [self.symmetry, symmetry]
            .map(|symmetry| symmetry.map_or("given patterns".into(), |symmetry| format!("{symmetry} soups")));
        match ours == theirs {
            true => Ok(()),
            false => Err(Error::pattern(format!(
                "{theirs} cannot be added to a census of {ours}; keep a census for each"
            ))),
        }
    }

    fn refuse_overlap(&self, seed: &str, numbers: &Range<u64>) -> Result<()> {
        let Some(soup) = self.searched.shared(seed, numbers) else { return Ok(()) };
        let advice = "give each run soups of its own";
        Err(Error::pattern(format!("the soups overlap, so {soup} would be counted twice; {advice}"))
            .hinting(Hint::FirstSoup))
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// That of the soups. There is none in a census [of patterns](Self::of_patterns).
    pub fn symmetry(&self) -> Option<Symmetry> {
        self.symmetry
    }

    /// The seed of the soups, if they all have one.
    pub fn seed(&self) -> Option<&str> {
        let (first, _) = self.ranges().next()?;
        self.ranges().all(|(seed, _)| seed == first).then_some(first)
    }

    /// How many soups are in it.
    pub fn soups(&self) -> u64 {
        self.ranges().map(|(_, numbers)| numbers.end - numbers.start).fold(0, u64::saturating_add)
    }

    /// Which soups are in it, as seeds and stretches of numbers.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.searched.ranges()
    }

    /// Each kind of object, commonest first.
    pub fn objects(&self) -> Vec<ObjectCount> {
        ObjectCount::ranked(self.tally.kinds.iter().map(|(apgcode, (count, _))| (apgcode.clone(), *count)))
    }

    /// The first soup that leaves an object.
    pub fn sample(&self, apgcode: &str) -> Option<&Soup> {
        self.tally.kinds.get(apgcode).map(|(_, soup)| soup)
    }

    /// The soups that grow for ever. Each counts as Catagolue's code for each of its guns and puffers, and as the
    /// objects that it has finished by generation 36,000.
    pub fn growing(&self) -> impl Iterator<Item = &Soup> {
        self.tally.growing.iter()
    }

    /// The soups that reached a limit without settling or growing steadily. Nothing of them is counted.
    ///
    /// The limits are 120,000 generations, and 2^28 live cells summed over them.
    pub fn unsettled(&self) -> impl Iterator<Item = &Soup> {
        self.tally.unsettled.iter()
    }
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
