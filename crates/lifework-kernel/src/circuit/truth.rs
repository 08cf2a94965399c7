//! Truth tables: a signal's value in each of some cases, a bit for each.

use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Debug, Clone, Copy, Eq)]
pub(crate) struct Truth<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Truth<WORDS> {
    pub const NEVER: Self = Self([0; WORDS]);
    pub const ALWAYS: Self = Self([u64::MAX; WORDS]);

    pub fn from_fn(is_one: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(is_one(64 * word + bit)) << bit).sum()))
    }

    /// One bit of the number of the case.
    pub fn variable(bit: usize) -> Self {
        Self(std::array::from_fn(|word| match bit {
            0..6 => !(u64::MAX / ((1 << (1 << bit)) + 1)),
            _ => (word as u64 >> (bit - 6) & 1).wrapping_neg(),
        }))
    }

    pub fn is_never(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        self ^ Self([u64::from(inverts).wrapping_neg(); WORDS])
    }

    /// The signal's value in some cases, if that is the same in all of them.
    pub fn constant_on(self, cases: Self) -> Option<bool> {
        if (self & cases).is_never() { Some(false) } else { (!self & cases).is_never().then_some(true) }
    }
}

impl<const WORDS: usize> PartialEq for Truth<WORDS> {
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_never()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<const WORDS: usize> $name for Truth<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const WORDS: usize> Not for Truth<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALWAYS
    }
}
