//! What the library's own tests share.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::Rule;
use crate::rule::Counts;

/// Property tests draw the same `cases` on every run, so that a failure can be repeated.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// A rule for each kind of circuit: Conway's, one that counts, or any table on all or some neighbours.
pub(crate) fn any_rule() -> impl Strategy<Value = Rule> {
    let counting =
        (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule::from_counts(Counts { birth, survival }));
    let tabled = (any::<[u64; 8]>(), select(vec![0o777, 0o673, 0o272])).prop_map(|(table, seen)| {
        Rule::from_fn(format!("{table:x?} on {seen:o}"), |cells| {
            table[(cells & seen) / 64] >> ((cells & seen) % 64) & 1 == 1
        })
    });
    prop_oneof![Just(Rule::default()), counting, tabled]
}

pub(crate) fn any_rule_without_birth_on_zero() -> impl Strategy<Value = Rule> {
    any_rule()
        .prop_map(|rule| Rule::from_fn(format!("{rule} less B0"), |cells| cells != 0 && rule.next(cells)))
}
