//! What some soups have left, added up so that their order makes no difference.

use std::collections::{BTreeMap, BTreeSet};

use super::Soup;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// For each apgcode, the count and the first soup with one.
    pub kinds: BTreeMap<String, (u64, Soup)>,
    pub growing: BTreeSet<Soup>,
    /// Growing soups from a saved census that has their objects, and not yet the codes of their machines.
    pub uncoded: BTreeSet<Soup>,
    pub unsettled: BTreeSet<Soup>,
}

impl Tally {
    pub fn add(&mut self, apgcode: &str, count: u64, soup: &Soup) {
        let Some((total, sample)) = self.kinds.get_mut(apgcode) else {
            self.kinds.insert(apgcode.into(), (count, soup.clone()));
            return;
        };
        *total = total.saturating_add(count);
        if soup < sample {
            *sample = soup.clone();
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.kinds.iter().for_each(|(apgcode, (count, soup))| self.add(apgcode, *count, soup));
        self.growing.extend(other.growing.iter().cloned());
        self.uncoded.extend(other.uncoded.iter().cloned());
        self.unsettled.extend(other.unsettled.iter().cloned());
    }
}
