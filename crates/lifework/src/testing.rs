//! What the library's own tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Rule;
use crate::rule::Counts;

/// Property tests draw the same `cases` on every run, so that a failure can be repeated.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Conway's rule half of the time, since it has a circuit of its own, and otherwise any at all.
pub(crate) fn any_rule() -> impl Strategy<Value = Rule> {
    let counting =
        (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule::from_counts(Counts { birth, survival }));
    prop_oneof![Just(Rule::default()), counting]
}
