use std::collections::BTreeSet;

use super::brute::{Cells, Dice, Orbit, Universe, span};
use super::{seeds, solve, threads};
use crate::{Likeness, Search};

/// The width of the lane that an orbit needs.
fn width(Orbit { phases, shift: [dx, dy] }: &Orbit) -> u64 {
    let (across, unit) =
        if [*dx, *dy] == [0, 0] { ([1, 0], 1) } else { ([*dy, -dx], dx.abs().max(dy.abs())) };
    (span(phases, |[x, y]| x * across[0] + y * across[1]) as u64).div_ceil(unit as u64)
}

/// Whether a pattern cannot be several ships one behind another, since none of its rows or columns is empty.
fn is_in_one_piece(cells: &Cells) -> bool {
    let lines = |axis: usize| BTreeSet::from_iter(cells.iter().map(|&(point, _)| point[axis])).len() as i32;
    (0..2).all(|axis| lines(axis) == span(std::slice::from_ref(cells), |point| point[axis]))
}

#[test]
fn a_search_by_width_has_every_ship_that_brute_force_finds() {
    let (mut slanting, mut symmetric, mut dying, mut at_light_speed) = (0, 0, 0, 0);
    for seed in seeds(70) {
        let (universe, mut dice) = (Universe::random(1000 + seed), Dice::new(seed));
        let size = [[4, 4], [3, 3], [2, 4]][usize::from(universe.states) - 2];
        for ((period, [dx, dy]), orbits) in universe.orbits(size, 4) {
            let is_moving = [dx, dy] != [0, 0];
            for likeness in
                universe.likenesses().into_iter().filter(|&own| is_moving || own == Likeness::default())
            {
                let ships = Vec::from_iter(
                    orbits
                        .iter()
                        .filter(|orbit| universe.has(orbit, likeness) && is_in_one_piece(&orbit.phases[0])),
                );
                let Some(narrowest) = ships.iter().map(|ship| width(ship)).min() else { continue };
                let lane = narrowest + dice.below(2);
                let ships = Vec::from_iter(
                    ships.into_iter().filter(|ship| width(ship) <= lane).map(|ship| &ship.phases[0]),
                );
                let most = ships.iter().map(|ship| ship.len()).min().unwrap() + 1;
                if most > 7 || lane * period as u64 > if is_moving { 20 } else { 6 } {
                    continue;
                }
                let search = Search::of_width(lane).period(period as u64).moving(dx.into(), dy.into());
                let (search, settings) = (
                    search.rule(universe.rule.clone()).symmetry(likeness),
                    threads(1 + dice.below(3) as usize),
                );
                let rows = Some(crate::race::Technique::Rows);
                assert_eq!(solve(&search, rows, &settings).unwrap().len(), 1, "{search:?}");
                assert!(
                    solve(&search.clone().smallest(), None, &settings).unwrap()[0].len() < most,
                    "{search:?}"
                );
                let few = search.clone().all().max_population(most as u64);
                let listed = solve(&few, rows, &settings).unwrap();
                let forms = BTreeSet::from_iter(listed.iter().map(|cells| universe.form(cells, period)));
                for ship in ships.iter().filter(|ship| ship.len() <= most) {
                    assert!(forms.contains(&universe.form(ship, period)), "{search:?} lacks {ship:?}");
                }
                let pieces =
                    (0..3).flat_map(|index| solve(&few.clone().piece(index, 3), None, &settings).unwrap());
                assert_eq!(BTreeSet::from_iter(pieces), BTreeSet::from_iter(listed), "{search:?}");
                slanting += usize::from(dx != 0 && dy != 0);
                symmetric += usize::from(likeness != Likeness::default());
                dying += usize::from(is_moving && universe.states > 2);
                at_light_speed += usize::from(period > 1 && dx.abs().max(dy.abs()) == period as i32);
            }
        }
    }
    assert!(
        slanting.min(symmetric).min(dying).min(at_light_speed) > 2,
        "{slanting} {symmetric} {dying} {at_light_speed}"
    );
}

/// With too little memory for tables, the search looks hardly ahead at all, and its memo forgets.
#[test]
fn looking_ahead_loses_no_ship() {
    let mut outcomes = [0; 2];
    for seed in seeds(50) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let speeds = [universe.small_ships(), vec![(3, [0, 2]), (3, [2, -1])]].concat();
        let (period, [dx, dy]) = speeds[dice.below(speeds.len() as u64) as usize];
        let search = Search::of_width(5)
            .period(period as u64)
            .moving(dx.into(), dy.into())
            .rule(universe.rule.clone())
            .max_population(6)
            .all();
        let rows = Some(crate::race::Technique::Rows);
        let ample = solve(&search, rows, &threads(1)).unwrap();
        if ample.len() < 100 {
            assert_eq!(ample, solve(&search, rows, &threads(1).max_memory(1_500_000)).unwrap(), "{search:?}");
            outcomes[usize::from(ample.is_empty())] += 1;
        }
    }
    assert!(outcomes[0] > 5 && outcomes[1] > 5, "{outcomes:?}");
}

#[test]
fn lifes_ships_are_found_at_their_least_widths_and_no_less() {
    for (period, [dx, dy], width, symmetry, apgcode) in [
        (4, [1, 1], 4, "C1", "xq4_153"),
        (4, [-1, 1], 4, "glide", "xq4_153"),
        (4, [2, 0], 5, "C1", "xq4_6frc"),
        (4, [0, -2], 5, "glide", "xq4_6frc"),
        (3, [0, 1], 12, "D2_+2", "xq3_3u0228mc53bgzof0882d6koq1"),
    ] {
        let search = |width| {
            Search::of_width(width)
                .period(period)
                .moving(dx, dy)
                .symmetry(symmetry.parse::<Likeness>().unwrap())
        };
        assert_eq!(search(width).smallest().first().unwrap().unwrap().apgcode(), Some(apgcode));
        assert!(search(width - 1).first().unwrap().is_none(), "{apgcode}");
    }
}

/// In so narrow a lane there are wicks that go on for ever, and the search has to see that they lead nowhere.
#[test]
fn a_search_ends_although_its_partial_results_are_endless() {
    let mut ended = 0;
    for seed in seeds(150) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let (period, shift) = [(1, 1), (2, 1), (2, 2), (3, 1), (2, 0)][dice.below(5) as usize];
        let search = Search::of_width(3).period(period).moving(0, shift).rule(universe.rule.clone());
        let any =
            solve(&search, Some(crate::race::Technique::Rows), &threads(1 + seed as usize % 2)).unwrap();
        if any.is_empty() {
            let long = Search::in_box(3, 12).period(period).moving(0, shift).rule(universe.rule.clone());
            assert_eq!(
                solve(&long, Some(crate::race::Technique::Backtracking), &threads(1)).unwrap(),
                any,
                "{search:?}"
            );
            ended += 1;
        }
    }
    assert!(ended > 50, "{ended}");
}

#[test]
fn patterns_that_stand_apart_can_have_the_period_together() {
    let rule = "MAPESAVEWiMGkgizEXiKcIWsTmIEgbAJB1JGAEhzBAIaBAR4AwTSAkepAAQ3GgIoSJB4hKk6BQAwQrgCYoxA0TBLA";
    let search = Search::of_width(3).period(6).rule(rule.parse().unwrap());
    for search in [search.clone(), search.all().max_population(6)] {
        let found = solve(&search, Some(crate::race::Technique::Rows), &threads(1)).unwrap();
        assert!(!found.is_empty() && !found.iter().any(is_in_one_piece));
    }
}

/// Nearly all of the rows that could start so wide a ship fail, and there are too many to try in one turn.
#[test]
fn a_wide_search_can_be_stopped() {
    let (mut searching, mut turns) =
        (Search::of_width(56).period(5).moving(1, 0).start(&threads(1)).unwrap(), 0..3);
    assert!(searching.keep_only(crate::race::Technique::Rows));
    let error = searching.run(&mut lifework::Job::default(), |_| turns.next().is_some()).unwrap_err();
    assert_eq!(error.kind(), lifework::ErrorKind::Interrupted);
}

/// The wicks of this rule have so few states that none is among those that the memo samples.
#[test]
fn a_search_ends_among_a_few_states_that_loop() {
    let rule = "MAPEXeIAHcAAAARd4gAdwAAAETMAACZRAAARMwAAJlEAAAimQAAqiIAACKZAACqIgAAiKoAAMwAAACIqgAAzAAAAA"
        .parse::<lifework::Rule>()
        .unwrap();
    let in_box = solve(&Search::in_box(3, 20).period(2).rule(rule.clone()), None, &threads(1)).unwrap();
    let by_rows =
        solve(&Search::of_width(3).period(2).rule(rule), Some(crate::race::Technique::Rows), &threads(1));
    assert_eq!(by_rows.unwrap().len(), in_box.len());
}
