//! What the library's own tests share.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::rule::Counts;
use crate::{Engine, Grid, Rule, Settings, World};

/// Property tests draw the same `cases` on every run, so that a failure can be repeated.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Conway's rule, one that counts all or some neighbours, one with Hensel's letters, or any table.
pub(crate) fn any_rule() -> impl Strategy<Value = Rule> {
    let counting =
        (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule::from_counts(Counts { birth, survival }));
    let tabled = (any::<[u64; 8]>(), select(vec![0o777, 0o673, 0o272])).prop_map(|(table, seen)| {
        Rule::from_fn(format!("{table:x?} on {seen:o}"), |cells| {
            table[(cells & seen) / 64] >> ((cells & seen) % 64) & 1 == 1
        })
    });
    let counting_some =
        select(vec![('H', "[0-6]{0,4}"), ('V', "[0-4]{0,3}")]).prop_flat_map(|(shape, counts)| {
            (counts, counts).prop_map(move |(birth, survival)| format!("B{birth}/S{survival}{shape}"))
        });
    let half = || "0?(1[ce]?)?(2(-?[aceikn]{1,2})?)?(3(-?[aijnqry]{1,3})?)?(4(-?[cktwyz]{1,3})?)?(5[ejr]?)?(6[ai]?)?7?8?";
    let lettered = (half(), half()).prop_map(|(birth, survival)| format!("B{birth}/S{survival}"));
    let written = prop_oneof![1 => counting_some, 2 => lettered].prop_map(|name| name.parse().unwrap());
    prop_oneof![Just(Rule::default()), counting, written, tabled]
}

pub(crate) fn any_rule_without_birth_on_zero() -> impl Strategy<Value = Rule> {
    any_rule()
        .prop_map(|rule| Rule::from_fn(format!("{rule} less B0"), |cells| cells != 0 && rule.next(cells)))
}

/// A rule under which soups tend to settle, with ships and oscillators of many periods.
pub(crate) fn any_tame_rule() -> impl Strategy<Value = Rule> {
    let names =
        ["B3/S23", "B36/S23", "B3678/S34678", "B36/S125", "B368/S245", "B2-a/S12", "B3/S2-i34q", "B36/S245"];
    select(names.to_vec()).prop_map(|name| name.parse().unwrap())
}

/// The lifespan, the period and every population up to the first repeat, from a stored history of
/// the reference engine. Without a repeat by `limit`, only the populations.
pub(crate) fn plain_history(world: &World, limit: u64) -> (Option<(u64, u64)>, Vec<u64>) {
    let mut world = world.try_clone().unwrap();
    world.set_settings(Settings::default().engine(Engine::Reference)).unwrap();
    let (mut seen, mut populations) = (HashMap::new(), Vec::new());
    for generation in 0..=limit {
        let cells = world.live_cells().unwrap();
        populations.push(cells.len() as u64);
        if let Some(first) = seen.insert(cells, generation) {
            return (Some((first, generation - first)), populations);
        }
        world.advance(1).unwrap();
    }
    (None, populations)
}

/// A grid of any kind, and the width and height, below `bound`, that its finite sides were made from.
pub(crate) fn any_grid(bound: u64) -> impl Strategy<Value = (Grid, u64, u64)> {
    const SUFFIXES: [&str; 16] = [
        "", "PW,H", "TW,H", "TW+5,H", "TW,H-2", "KW*,H", "KW,H*", "KW*+1,H", "KW,H*+1", "CW,H", "SW", "T0,H",
        "TW,0", "P0,H", "PW,0", "",
    ];
    (select(&SUFFIXES[..]), 1..bound, 1..bound).prop_map(|(suffix, width, height)| {
        let suffix = suffix.replace('W', &width.to_string()).replace('H', &height.to_string());
        (suffix.parse().unwrap(), width, height)
    })
}

pub(crate) fn any_finite_grid(bound: u64) -> impl Strategy<Value = Grid> {
    any_grid(bound).prop_filter_map("it is infinite", |(grid, ..)| grid.size().map(|_| grid))
}
