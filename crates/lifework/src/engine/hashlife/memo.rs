//! What is known of a node's result, and who is to find it.

use std::hint::select_unpredictable;

use super::atomic::Ordering::{Acquire, Relaxed, Release};
use super::atomic::{AtomicU16, AtomicU32};

/// The bit that is added to a tag while some worker has taken on the node.
const CLAIMED: u16 = 1 << 15;

/// A node's result. Within a step, all that ask about one node ask for one `tag`, which is never 0.
#[derive(Default)]
pub(super) struct Memo {
    /// The middle of the square, half as wide, after some generations.
    result: AtomicU32,
    /// The result's generations and its first turn of the schedule, or 0 while there is no result.
    tag: AtomicU16,
    /// About how often the result has been looked up lately.
    uses: AtomicU16,
}

impl Memo {
    /// The result, and whether it is the one for this tag.
    #[inline(always)]
    pub fn result(&self, tag: u16) -> (u32, bool) {
        let is_known = self.tag.load(Acquire) == tag;
        (self.result.load(Relaxed), is_known)
    }

    /// Whether the result is known or has been claimed.
    #[inline(always)]
    pub fn is_in_hand(&self, tag: u16) -> bool {
        self.tag.load(Relaxed) & !CLAIMED == tag
    }

    /// Whether the caller is the one who has to find the result.
    #[inline(always)]
    pub fn claim(&self, tag: u16, is_shared: bool) -> bool {
        let before = self.tag.load(Relaxed);
        if before & !CLAIMED == tag {
            return false;
        }
        if is_shared {
            return self.tag.compare_exchange(before, tag | CLAIMED, Relaxed, Relaxed).is_ok();
        }
        self.tag.store(tag | CLAIMED, Relaxed);
        true
    }

    #[inline(always)]
    pub fn publish(&self, result: u32, tag: u16) {
        self.result.store(result, Relaxed);
        self.tag.store(tag, Release);
    }

    pub fn give_up(&self) {
        self.tag.store(0, Relaxed);
    }

    /// How the nth round of uses is [counted](Self::count_use): the first few all, and later ones by a sample.
    #[inline(always)]
    pub fn counting(round: u32) -> (u16, u16) {
        if round.wrapping_mul(0x9e37_79b9) < u32::MAX / 32 { (32, 1024) } else { (1, 8) }
    }

    /// Adds `amount` to the uses if they are below `most`. A count that is lost in a race does no harm.
    ///
    /// Other writes go to `idle`, which spares a branch, and leaves a popular node in every core's cache.
    #[inline(always)]
    pub fn count_use(&self, amount: u16, most: u16, idle: &Self) {
        let uses = self.uses.load(Relaxed);
        select_unpredictable(uses < most, self, idle).uses.store(uses + amount, Relaxed);
    }

    pub fn uses(&self) -> u16 {
        self.uses.load(Relaxed)
    }

    /// The latest result, whatever its tag.
    #[inline(always)]
    pub fn latest(&self) -> u32 {
        self.result.load(Relaxed)
    }

    /// What a collection leaves of the memo, given the result's new number if that is kept.
    pub fn collected(&self, result: Option<u32>) -> Self {
        let tag = Some(self.tag.load(Relaxed)).filter(|tag| result.is_some() || tag & CLAIMED != 0);
        Self {
            result: AtomicU32::new(result.unwrap_or(0)),
            tag: AtomicU16::new(tag.unwrap_or(0)),
            uses: AtomicU16::new(self.uses() / 2),
        }
    }
}
