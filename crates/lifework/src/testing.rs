//! What the library's own tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests draw the same `cases` on every run, so that a failure can be repeated.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}
