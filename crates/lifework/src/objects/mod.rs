//! Periodic patterns on the plane: finding them, taking them apart and naming them.
//!
//! - A [`Shape`] lists cells with their states. [`Dynamics`] steps a shape under any rule, and knows how far
//!   its cells reach.
//! - [`Orbit::find`] runs a shape alone until it is back. A [`CycleDetector`] watches a whole world for that.
//! - An [`Envelope`] cuts a shape into clusters, and [`Ash`] is the proof that those recur and never meet.
//! - The [`Catalogue`] parts a periodic cluster into objects and gives each its apgcode. Only this step is
//!   limited, to the families that Catagolue has codes for.
//!
//! A search here gives `None` both when it gives up and when its `Reporter` is stopped. A caller that has to
//! tell the two apart checks the reporter afterwards.

mod apgcode;
mod ash;
mod blob;
mod catalogue;
mod cluster;
mod debris;
mod dynamics;
mod inventory;
mod motion;
mod names;
mod neighbours;
mod orbit;
mod partition;
mod recurrence;
mod separate;
mod shape;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::Rule;
pub(crate) use crate::cells::{Course, Point};
#[cfg(not(target_family = "wasm"))]
pub(crate) use apgcode::apgcode_of_orbit;
pub(crate) use apgcode::{apgcode_of_whole, orientations};
pub(crate) use ash::Ash;
pub(crate) use blob::{Blob, BlobStepper, Image};
pub(crate) use catalogue::{Catalogue, Contents};
pub(crate) use cluster::{Envelope, clusters_by_mesh};
pub(crate) use debris::{Cut, Debris};
pub(crate) use dynamics::Dynamics;
pub(crate) use inventory::orbits_of;
pub(crate) use motion::Motion;
pub(crate) use names::name_under;
pub(crate) use neighbours::{offsets, share};
pub(crate) use orbit::Orbit;
pub(crate) use partition::Partition;
pub(crate) use recurrence::{CycleDetector, later};
pub(crate) use shape::{MOST_WORK, Shape, origin_of};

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
    rule: Rule,
}

impl ObjectCount {
    /// Adds up the counts of each apgcode, and puts the commonest kinds first.
    pub(crate) fn ranked(counts: impl IntoIterator<Item = (String, u64)>, rule: &Rule) -> Vec<Self> {
        let mut totals = BTreeMap::<String, u64>::new();
        counts.into_iter().for_each(|(apgcode, count)| *totals.entry(apgcode).or_default() += count);
        let kind = |(apgcode, count)| Self { apgcode, count, rule: rule.clone() };
        let mut ranked = Vec::from_iter(totals.into_iter().map(kind));
        ranked.sort_by_key(|kind| std::cmp::Reverse(kind.count));
        ranked
    }

    /// Catagolue's code for the object, such as `xs4_33`.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The common name, such as "block", if the object is a well-known one of Life, or does just the same.
    pub fn name(&self) -> Option<&'static str> {
        name_under(&self.rule, &self.apgcode)
    }

    /// The number of objects of this kind.
    pub fn count(&self) -> u64 {
        self.count
    }
}
