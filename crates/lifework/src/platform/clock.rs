//! The time, and what else differs from one call to the next.

use std::hash::{BuildHasher, RandomState};

/// The standard `Instant`, except in a browser, where that would panic.
pub(crate) use web_time::Instant;
use web_time::SystemTime;

/// An unpredictable number. In a browser the hasher's keys are fixed, so the time is mixed in.
pub(crate) fn entropy() -> u64 {
    RandomState::new().hash_one(SystemTime::now())
}
