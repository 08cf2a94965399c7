//! Sets of slots.

use crate::ones;

/// Some of the up to 512 slots of a batch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Slots(pub(super) [u64; 8]);

impl Slots {
    /// The slots in both sets.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    /// The slots in either set.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// The slots that are not in `other`.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// Whether there are no slots.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Whether a slot is in the set.
    #[inline]
    pub fn contains(self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    /// Each slot, from the lowest. That is quick if there are none, as there mostly are.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let words = if self.is_empty() { 0 } else { self.0.len() };
        (0..words).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

impl FromIterator<usize> for Slots {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| set.0[slot / 64] |= 1 << (slot % 64));
        set
    }
}
