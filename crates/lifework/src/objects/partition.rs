//! Numbered things that are joined into groups.

use indexmap::IndexMap;
use union_find::{QuickUnionUf, UnionBySize, UnionFind};

pub(crate) struct Partition(QuickUnionUf<UnionBySize>);

impl Partition {
    pub fn new(members: usize) -> Self {
        Self(QuickUnionUf::new(members))
    }

    /// Joins the groups of two members, and tells whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        self.0.union(one, other)
    }

    /// The member that stands for a group.
    pub fn leader(&mut self, member: usize) -> usize {
        self.0.find(member)
    }

    /// Sorts the first members, given as `items`, into their groups, in order of first appearance.
    pub fn group<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut groups = IndexMap::<usize, Vec<T>>::new();
        for (member, item) in items.into_iter().enumerate() {
            groups.entry(self.leader(member)).or_default().push(item);
        }
        groups.into_values().collect()
    }
}
