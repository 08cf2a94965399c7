//! Working out a program's rule, and which neighbours it counts, from what it made of each neighbourhood.

use super::slip::{Slip, WRONG_CELL};
use crate::rule::{CENTRE, Counts, Table};

/// For each neighbourhood, how often its cell then was dead and how often alive.
pub(super) type Tally = [[u32; 2]; 512];

const EIGHT: [u8; 9] = [1, 1, 1, 1, 0, 1, 1, 1, 1];
const NINE: [u8; 9] = [1; 9];
/// A table could be made to fit fewer cells than this, whatever they showed.
const FEWEST_FOR_TABLE: u32 = 4000;

/// How many live neighbours a program counts in each neighbourhood.
fn counted(weights: &[u8; 9]) -> [u8; 512] {
    let mut counts = [0; 512];
    for around in 1..512usize {
        counts[around] =
            (counts[around & (around - 1)] + weights[8 - around.trailing_zeros() as usize]).min(15);
    }
    counts
}

pub(super) fn lives(counts: Counts, is_alive: bool, count: usize) -> bool {
    count < 16 && (if is_alive { counts.survival } else { counts.birth }) >> count & 1 == 1
}

/// The table of a program with these slips, where the right one has `table` and perhaps `counts`.
pub(super) fn table_of(slips: &[Slip], table: &Table, mut counts: Option<Counts>) -> Table {
    let mut weights = EIGHT;
    for slip in slips {
        match *slip {
            Slip::Table(table) => return table,
            Slip::Neighbours(theirs) => weights = theirs,
            Slip::Rule(theirs) => counts = Some(theirs),
            _ => {}
        }
    }
    let Some(counts) = counts.filter(|_| slips.iter().any(|slip| slip.is_of_rule())) else { return *table };
    let counted = counted(&weights);
    Table::from_fn(|around| lives(counts, around & CENTRE != 0, counted[around].into()))
}

/// The slips of the rule that are tried where no single step can be seen.
pub(super) fn guesses(counts: Counts) -> Vec<Slip> {
    let missing = (0..9).filter(|&place| place != 4).map(|place| {
        Slip::Neighbours(std::array::from_fn(|other| if other == place { 0 } else { EIGHT[other] }))
    });
    let Counts { birth, survival } = counts;
    let changes = (0..9).map(|count| 1 << count).chain([0x1f0, 0x0c, 0x14]);
    let rules = changes.flat_map(|change| [(birth ^ change, survival), (birth, survival ^ change)]);
    let rules = rules.chain([(survival, survival), (survival, birth), (birth, 0x1ff)]);
    let rules = rules.map(|(birth, survival)| Slip::Rule(Counts { birth, survival }));
    [Slip::Neighbours(NINE)].into_iter().chain(missing).chain(rules).collect()
}

/// The slips of the rule that explain a tally at the least cost, which may be none.
pub(super) fn fit(tally: &Tally, table: &Table, counts: Option<Counts>) -> Vec<Slip> {
    let mut candidates = vec![Vec::new()];
    if let Some(counts) = counts {
        let fitted = Some(fitting_weights(tally)).filter(|weights| *weights != EIGHT);
        for weights in [EIGHT, NINE].into_iter().chain(fitted) {
            let neighbours = (weights != EIGHT).then_some(Slip::Neighbours(weights));
            let rule = Some(fitting_counts(tally, &weights, counts)).filter(|&theirs| theirs != counts);
            candidates.push(Vec::from_iter(neighbours));
            candidates.push(neighbours.into_iter().chain(rule.map(Slip::Rule)).collect());
        }
    }
    if tally.iter().flatten().sum::<u32>() >= FEWEST_FOR_TABLE {
        let theirs = Table::from_fn(|around| majority(tally[around]).unwrap_or(table.next(around)));
        // A table that only fits most cells would hide the slip that is really there.
        if tally.iter().map(|outcomes| outcomes[0].min(outcomes[1])).sum::<u32>() == 0 {
            candidates.push(vec![Slip::Table(theirs)]);
        }
    }
    candidates.dedup();
    let cost = |slips: &Vec<Slip>| {
        let theirs = table_of(slips, table, counts);
        let wrong = (0..512).map(|around| u64::from(tally[around][usize::from(!theirs.next(around))]));
        wrong.sum::<u64>() * WRONG_CELL + slips.iter().map(|slip| slip.rarity()).sum::<u64>()
    };
    candidates.into_iter().min_by_key(cost).unwrap_or_default()
}

fn majority([dead, alive]: [u32; 2]) -> Option<bool> {
    (dead != alive).then_some(alive > dead)
}

/// The tally by a cell's state and its count of neighbours.
fn by_counts(tally: &Tally, weights: &[u8; 9]) -> [[[u32; 2]; 16]; 2] {
    let mut cases = [[[0; 2]; 16]; 2];
    for (around, (outcomes, count)) in tally.iter().zip(counted(weights)).enumerate() {
        let case = &mut cases[usize::from(around & CENTRE != 0)][usize::from(count)];
        *case = [case[0] + outcomes[0], case[1] + outcomes[1]];
    }
    cases
}

/// A case that was never seen is taken to be treated rightly, unless the highest count that was seen is not.
fn fitting_counts(tally: &Tally, weights: &[u8; 9], right: Counts) -> Counts {
    let cases = by_counts(tally, weights);
    let [birth, survival] = [false, true].map(|is_alive| {
        let outcome = |count: usize| majority(cases[usize::from(is_alive)][count]);
        let highest = (0..16).rev().find_map(|count| Some((count, outcome(count)?)));
        let trend = highest.filter(|&(count, outcome)| count > 4 && outcome != lives(right, is_alive, count));
        let guess = |count: usize| match trend {
            Some((highest, outcome)) if (highest..=8).contains(&count) => outcome,
            _ => lives(right, is_alive, count),
        };
        (0..16).map(|count| u16::from(outcome(count).unwrap_or(guess(count))) << count).sum()
    });
    Counts { birth, survival }
}

/// Changes one neighbour's weight at a time, for as long as the count then foretells more.
fn fitting_weights(tally: &Tally) -> [u8; 9] {
    let doubt = |weights: &[u8; 9]| -> u64 {
        let cases = by_counts(tally, weights).into_iter().flatten().map(|case| case.map(u64::from));
        cases.map(|[dead, alive]| 16 * dead * alive / (dead + alive).max(1)).sum()
    };
    let mut best = (doubt(&EIGHT), EIGHT);
    while best.0 > 0 {
        let changes =
            (0..9).filter(|&place| place != 4).flat_map(|place| (0..3).map(move |weight| (place, weight)));
        let changed =
            changes.filter(|&(place, weight)| best.1[place].abs_diff(weight) == 1).map(|(place, weight)| {
                let mut weights = best.1;
                weights[place] = weight;
                (doubt(&weights), weights)
            });
        match changed.min().filter(|better| better.0 < best.0) {
            Some(better) => best = better,
            None => break,
        }
    }
    best.1
}
