//! Whole sets of solutions, against brute force under random rules.

mod boxes;
mod brute;
mod given;
mod long_work;
mod questions;
mod widths;

use std::collections::BTreeSet;

use brute::{Cells, Universe};
use lifework::{Job, Settings};

use crate::race::Technique;
use crate::{Outcome, Search, Solution};

/// How many rules a test tries: so many, times `SEARCH_EFFORT` if that is set.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("SEARCH_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

fn cells_of(solution: &Solution) -> Cells {
    let near = |line: lifework::Integer| line.to_i64().unwrap() as i32;
    solution
        .pattern()
        .states()
        .unwrap()
        .into_iter()
        .map(|(x, y, state)| ([near(x), near(y)], state))
        .collect()
}

/// The solutions of a search that is run to its end, unless the technique cannot take it.
fn solve(search: &Search, technique: Option<Technique>, settings: &Settings) -> Option<Vec<Cells>> {
    let mut searching = search.start(settings).unwrap_or_else(|error| panic!("{search:?}: {error}"));
    if technique.is_some_and(|technique| !searching.keep_only(technique)) {
        return None;
    }
    searching
        .run(&mut Job::default(), |_| true)
        .unwrap_or_else(|error| panic!("{search:?} by {technique:?}: {error}"));
    let solutions = Vec::from_iter(searching.solutions().iter().map(cells_of));
    assert_eq!(searching.outcome(), if solutions.is_empty() { Outcome::None } else { Outcome::Found });
    Some(solutions)
}

fn threads(count: usize) -> Settings {
    Settings::default().threads(count)
}

/// Holds every way of searching to the `right` solutions, and counts the lists that rows have made and were not empty.
///
/// Solutions are alike if they have the same least form among their first so many `phases`.
fn compare(search: &Search, universe: &Universe, right: &[Cells], phases: usize, dice: u64) -> usize {
    let forms =
        |solutions: &[Cells]| BTreeSet::from_iter(solutions.iter().map(|cells| universe.form(cells, phases)));
    let within =
        |most: usize| forms(&Vec::from_iter(right.iter().filter(|cells| cells.len() <= most).cloned()));
    let middling = right.get(dice as usize % right.len().max(1)).map_or(3, Vec::len);
    let (all, mut by_rows) = (forms(right), 0);
    for technique in [None, Some(Technique::Backtracking), Some(Technique::Learning), Some(Technique::Rows)] {
        let settings = threads(1 + (dice as usize + technique.map_or(3, |technique| technique as usize)) % 3);
        let Some(found) = solve(&search.clone().all(), technique, &settings) else { continue };
        assert_eq!((forms(&found), found.len()), (all.clone(), all.len()), "{search:?} by {technique:?}");
        by_rows += usize::from(technique == Some(Technique::Rows) && !found.is_empty());
        let few = solve(&search.clone().all().max_population(middling as u64), technique, &settings).unwrap();
        assert_eq!(forms(&few), within(middling), "{search:?} up to {middling} by {technique:?}");
        let first = solve(search, technique, &settings).unwrap();
        assert!(
            first.len() == all.len().min(1) && forms(&first).is_subset(&all),
            "{search:?} by {technique:?}"
        );
    }
    let (least, settings) = (right.iter().map(Vec::len).min(), threads(1 + dice as usize % 3));
    let smallest = solve(&search.clone().smallest(), None, &settings).unwrap();
    assert_eq!(smallest.first().map(Vec::len), least, "{search:?}");
    let ties = solve(&search.clone().smallest().all(), None, &settings).unwrap();
    assert_eq!(forms(&ties), within(least.unwrap_or(0)), "{search:?}");
    let count = 2 + dice % 3;
    let pieces = (0..count)
        .flat_map(|index| solve(&search.clone().all().piece(index, count), None, &settings).unwrap());
    assert_eq!(forms(&Vec::from_iter(pieces)), all, "{search:?} in {count} pieces");
    by_rows
}
