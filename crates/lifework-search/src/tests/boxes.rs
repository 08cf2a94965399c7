use lifework::{Rule, RuleSymmetry, Soup, Symmetry};

use super::brute::{Dice, Universe};
use super::{compare, seeds, solve, threads};
use crate::race::Technique;
use crate::space::{Law, Point};
use crate::{Likeness, Search};

#[test]
fn every_method_finds_what_brute_force_does_in_a_box() {
    let (mut ships, mut symmetric, mut by_rows) = (0, 0, 0);
    for seed in seeds(40) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let sizes: &[_] = match universe.states {
            2 => &[[4, 4], [3, 5], [5, 3], [4, 4], [2, 7], [4, 3]],
            3 => &[[3, 3], [2, 5], [5, 2]],
            _ => &[[2, 4], [4, 2]],
        };
        let size = sizes[dice.below(sizes.len() as u64) as usize];
        let mut orbits = universe.orbits(size, 6);
        for (period, shift) in [(1, [0, 0]), (2, [0, 0]), (2, [0, 1]), (4, [-2, 0]), (3, [1, 1])] {
            orbits.entry((period, shift)).or_default();
        }
        // A rule of countless still lifes would only take longer.
        for (&(period, [dx, dy]), orbits) in orbits.iter().filter(|(_, orbits)| orbits.len() < 500) {
            for likeness in universe.likenesses() {
                let right = orbits
                    .iter()
                    .filter(|orbit| universe.has(orbit, likeness))
                    .map(|orbit| orbit.phases[0].clone());
                let right = Vec::from_iter(right);
                if likeness != Likeness::default() && dice.below(if right.is_empty() { 25 } else { 2 }) != 0 {
                    continue;
                }
                let search = Search::in_box(size[0] as u64, size[1] as u64)
                    .period(period as u64)
                    .moving(dx.into(), dy.into());
                let search = search.rule(universe.rule.clone()).symmetry(likeness);
                by_rows += compare(&search, &universe, &right, period, dice.below(1000));
                ships += usize::from([dx, dy] != [0, 0] && !right.is_empty());
                symmetric += usize::from(likeness != Likeness::default() && !right.is_empty());
            }
        }
    }
    assert!(ships > 30 && symmetric > 100 && by_rows > 10, "{ships} {symmetric} {by_rows}");
}

/// Boxes that are too large for brute force reach the wide tables, the memo and the forgetting of clauses.
#[test]
fn the_methods_agree_in_larger_boxes() {
    let mut found = 0;
    for seed in seeds(60) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let is_upward = |&(period, [dx, dy]): &(usize, Point)| dx == 0 && (1..period as i32).contains(&dy);
        let Some((period, [_, lag])) = universe.small_ships().into_iter().find(is_upward) else { continue };
        let likenesses = Vec::from_iter(
            universe
                .likenesses()
                .into_iter()
                .filter(|own| ["C1", "D2_+1", "D2_+2", "glide"].contains(&&*own.to_string())),
        );
        let likeness = likenesses[dice.below(likenesses.len() as u64) as usize];
        let (width, length) =
            [(5, 9), (7, 5), (8, 4), (9, 4), (10, 4), (11, 4), (12, 4)][dice.below(7) as usize];
        let search =
            Search::in_box(width, length).period(period as u64).moving(0, lag.into()).symmetry(likeness);
        let search = search.rule(universe.rule.clone()).max_population(if period == 2 { 7 } else { 5 }).all();
        let techniques = [Technique::Backtracking, Technique::Learning, Technique::Rows];
        let lists = Vec::from_iter(
            techniques.into_iter().filter_map(|technique| solve(&search, Some(technique), &threads(2))),
        );
        assert!(lists.iter().all(|list| *list == lists[0]), "{search:?}");
        found += usize::from(lists.len() == 3 && !lists[0].is_empty());
    }
    assert!(found > 5, "{found}");
}

#[test]
fn lifes_small_patterns_are_as_counted_elsewhere() {
    let codes = |search: Search| {
        let solutions = search
            .all()
            .start(&threads(2))
            .unwrap()
            .map(|solution| solution.unwrap().apgcode().unwrap().to_owned());
        std::collections::BTreeSet::from_iter(solutions)
    };
    assert_eq!(codes(Search::in_box(6, 5).period(1)).len(), 132);
    assert_eq!(codes(Search::in_box(5, 5).period(2)).len(), 5);
    assert_eq!(codes(Search::in_box(4, 4).period(4).moving(-1, 1)), ["xq4_153".into()].into());
    assert_eq!(codes(Search::in_box(5, 7).period(4).moving(0, 2).smallest()), ["xq4_6frc".into()].into());
    assert!(codes(Search::in_box(6, 6).period(3)).is_empty());
    assert!(codes(Search::in_box(10, 6).period(3).moving(1, 0)).is_empty());
}

#[test]
fn a_symmetry_means_what_it_does_in_a_census() {
    for (rule, grid) in [("B3/S23", RuleSymmetry::Isotropic), ("B2/S34H", RuleSymmetry::Hexagonal)] {
        let law = Law::new(&rule.parse().unwrap()).unwrap();
        for symmetry in
            Symmetry::under(grid).filter(|&symmetry| Likeness::all().any(|known| known == symmetry.into()))
        {
            let soup =
                Soup::new("k_open", 7).with_symmetry(symmetry).world(Rule::default()).pattern().unwrap();
            let points = Vec::from_iter(
                soup.coords()
                    .unwrap()
                    .into_iter()
                    .map(|(x, y)| [x, y].map(|line| line.to_i64().unwrap() as i32)),
            );
            let groups = Likeness::from(symmetry).groups(&law, 1, [0, 0]);
            assert!(groups.iter().any(|group| group.about(&points).is_some()), "{symmetry} under {rule}");
        }
    }
}
