//! apgsearch's soups, and sets of them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::engine::Task;
use crate::error::quoted;
use crate::pattern::Cells;
use crate::{Rule, World};

pub(super) const SOUP_SIDE: usize = 16;

/// One of the random 16x16 patterns that a [`Census`](crate::Census) runs. They are apgsearch's.
///
/// ```
/// use lifework::{Rule, Soup};
///
/// let soup = Soup::new("k_open", 0).world(Rule::default());
/// assert!(soup.to_string().starts_with("O OO  O OOOO  OO\n"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Soup {
    pub(super) seed: Arc<str>,
    pub(super) number: u64,
}

impl Soup {
    /// The soup of this number, counted from 0, among those of a seed.
    pub fn new(seed: &str, number: u64) -> Self {
        Self { seed: seed.into(), number }
    }

    /// The seed of its census.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Its number.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its cells, on the infinite plane.
    pub fn world(&self, rule: Rule) -> World {
        self.world_for(Task { rule, ..Task::default() })
    }

    pub(super) fn world_for(&self, task: Task) -> World {
        let rows = self.rows();
        World::from_cells(Cells::from_words(SOUP_SIDE, SOUP_SIDE, |_, y| rows[y]), task)
    }

    pub(super) fn rows(&self) -> [u64; SOUP_SIDE] {
        let digest = Sha256::new_with_prefix(&*self.seed)
            .chain_update(itoa::Buffer::new().format(self.number))
            .finalize();
        std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).into())
    }
}

impl fmt::Display for Soup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "soup {} of {}", self.number, quoted(&self.seed))
    }
}

/// For each seed, ranges of numbers in rising order, with gaps between them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct SoupSet(BTreeMap<String, Vec<Range<u64>>>);

impl SoupSet {
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.0.iter().flat_map(|(seed, ranges)| ranges.iter().map(move |range| (&seed[..], range.clone())))
    }

    /// The numbers are not in the set yet.
    pub fn insert(&mut self, seed: &str, numbers: Range<u64>) {
        if numbers.is_empty() {
            return;
        }
        let ranges = self.0.entry(seed.into()).or_default();
        ranges.insert(ranges.partition_point(|range| range.start < numbers.start), numbers);
        ranges.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            earlier.end = if touches { later.end } else { earlier.end };
            touches
        });
    }

    /// The first stretch of `numbers` that is not in the set.
    pub fn first_gap(&self, seed: &str, mut numbers: Range<u64>) -> Option<Range<u64>> {
        for range in self.0.get(seed).into_iter().flatten() {
            match range.start <= numbers.start {
                true => numbers.start = numbers.start.max(range.end),
                false => numbers.end = numbers.end.min(range.start),
            }
        }
        (!numbers.is_empty()).then_some(numbers)
    }

    /// A soup of these numbers that is in the set, be it under another seed: 23 of `k1` is 123 of `k`.
    pub fn shared(&self, seed: &str, numbers: &Range<u64>) -> Option<Soup> {
        self.ranges().find_map(|(other, theirs)| {
            let common = |longer: &str, shorter: &str, from: &Range<u64>, to: &Range<u64>| {
                let mut renumbered = renumbered(longer.strip_prefix(shorter)?, from).into_iter();
                let number =
                    renumbered.find_map(|from| (from.start.max(to.start)..from.end.min(to.end)).next())?;
                Some(Soup::new(shorter, number))
            };
            common(seed, other, numbers, &theirs).or_else(|| common(other, seed, &theirs, numbers))
        })
    }
}

/// What some numbers become when `digits` are written before each.
fn renumbered(digits: &str, numbers: &Range<u64>) -> Vec<Range<u64>> {
    if digits.is_empty() {
        return vec![numbers.clone()];
    }
    let of_length = |length: u32| {
        let prefix = digits.parse::<u64>().ok().filter(|_| !digits.starts_with(['0', '+']))?;
        let (least, bound) = (if length == 1 { 0 } else { 10u64.pow(length - 1) }, 10u64.pow(length));
        let base = prefix.checked_mul(bound)?;
        Some(base.saturating_add(numbers.start.max(least))..base.saturating_add(numbers.end.min(bound)))
    };
    (1..20).filter_map(of_length).collect()
}
