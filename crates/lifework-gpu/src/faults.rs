//! Failures that a test can cause. Only a build with debug assertions has a way to ask for one.

use std::sync::{Mutex, PoisonError};

/// Something that a GPU fails to do, without a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Nothing of a submission happens.
    DroppedSubmission,
    /// A launch does not happen, though those after it do.
    SkippedLaunch,
    /// A launch loses its last workgroup, and those after it do not happen. The read-back does.
    CutLaunch,
    /// Words that are sent to the card do not arrive.
    LostWrite,
    /// Only the first half of them arrive.
    TornWrite,
    /// A copy for reading back does not happen, so an earlier one shows through.
    LostCopy,
    /// Only the first half of the copy happens.
    TornCopy,
}

/// The fault that is to come, and how many chances it lets pass first.
#[derive(Default)]
pub(crate) struct Faults(Mutex<Option<(Fault, u32)>>);

impl Faults {
    #[cfg(debug_assertions)]
    pub fn replace(&self, planned: Option<(Fault, u32)>) -> Option<(Fault, u32)> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), planned)
    }

    /// Whether this fault is to happen now.
    pub fn strikes(&self, fault: Fault) -> bool {
        if !cfg!(debug_assertions) {
            return false;
        }
        let mut planned = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((_, chances)) = planned.filter(|&(kind, _)| kind == fault) else { return false };
        *planned = chances.checked_sub(1).map(|chances| (fault, chances));
        planned.is_none()
    }

    /// How many of some words are moved, where all of them may be `lost`, or half.
    pub fn words_moved(&self, words: u64, lost: Fault, torn: Fault) -> u64 {
        if self.strikes(lost) { 0 } else { words >> u32::from(self.strikes(torn)) }
    }
}
