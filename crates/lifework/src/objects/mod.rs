//! Small periodic patterns on the plane: finding them, taking them apart and naming them.

mod apgcode;
mod ash;
mod catalogue;
mod cluster;
mod course;
mod names;
mod orbit;
mod partition;
mod separate;
mod shape;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(crate) use apgcode::apgcode_of_whole;
pub(crate) use ash::{Ash, total_populations};
pub(crate) use catalogue::{Catalogue, Contents};
pub(crate) use cluster::{Envelope, clusters_by_mesh};
pub(crate) use course::Course;
pub(crate) use names::common_name;
pub(crate) use orbit::{Dynamics, MOST_WORK, Motion, Orbit};
pub(crate) use partition::Partition;
pub(crate) use shape::{Point, Shape};

/// How many there are of one kind of object.
///
/// ```
/// let identity = lifework::World::load("r-pentomino")?.identify()?;
/// let commonest = &identity.objects().unwrap()[0];
/// assert_eq!((commonest.apgcode(), commonest.name(), commonest.count()), ("xs4_33", Some("block"), 8));
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObjectCount {
    apgcode: String,
    count: u64,
}

impl ObjectCount {
    /// The commonest kinds come first.
    pub(crate) fn ranked(counts: impl IntoIterator<Item = (String, u64)>) -> Vec<Self> {
        let mut totals = BTreeMap::<String, u64>::new();
        counts.into_iter().for_each(|(apgcode, count)| *totals.entry(apgcode).or_default() += count);
        let mut ranked: Vec<_> = totals.into_iter().map(|(apgcode, count)| Self { apgcode, count }).collect();
        ranked.sort_by_key(|kind| std::cmp::Reverse(kind.count));
        ranked
    }

    /// Catagolue's code for the object, such as `xs4_33`.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The common name, such as "block", if the object is a well-known one.
    pub fn name(&self) -> Option<&'static str> {
        names::common_name(&self.apgcode)
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }
}
