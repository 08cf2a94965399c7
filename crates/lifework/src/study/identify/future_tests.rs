//! What `identify` says of the plane, against what really happens there.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::testing::{listed, seeded};
use crate::{Edges, Engine, Integer, Loader, Pattern, Settings, Transform};

/// Life, as a rule of range 2, whose clusters are run in an engine as every other family's are.
const LIFE_AT_RANGE_2: &str = "R2,C2,S2-3,B3,N@0399c0";
/// A seed that becomes a block-laying switch engine.
const PUFFER: &str = "3obo$o$3b2o$b2obo$obobo!";

fn pattern(name: &str) -> Pattern {
    Pattern::load(name).or_else(|_| name.parse()).unwrap()
}

fn beside_a_gun(name: &str, x: i64, y: i64) -> World {
    pattern("gosper-gun").at(0, 0).union(&pattern(name).at(x, y)).unwrap().world().unwrap()
}

fn on_hashlife(world: &World, generations: impl Into<Integer>) -> World {
    let mut later = world.try_clone().unwrap();
    later.set_settings(Settings::default().engine(Engine::HashLife).threads(1)).unwrap();
    later.advance(generations).unwrap();
    later
}

/// The lifespan of a world of Life that has settled by generation `end`, with no notion of an object.
///
/// Each cell of a late period is given the velocity at which it is found again much later. Those cells are
/// moved back at their velocities, and compared with every generation of the stored history.
fn lifespan_cell_by_cell(world: &World, end: i64) -> Option<u64> {
    const PERIOD: i64 = 120;
    const LATER: [i64; 2] = [7, 18];
    let moves = [(0, 0), (30, 30), (30, -30), (-30, 30), (-30, -30), (60, 0), (-60, 0), (0, 60), (0, -60)];
    let mut world = world.try_clone().unwrap();
    let mut watch = |from: i64, generations: i64| {
        world.advance(Integer::from(from) - world.generation()).unwrap();
        Vec::from_iter((0..generations).map(|_| {
            let cells =
                BTreeSet::from_iter(listed(world.cells().unwrap()).into_iter().map(|(x, y, _)| (x, y)));
            world.advance(1).unwrap();
            cells
        }))
    };
    let history = watch(0, end + PERIOD);
    let futures = LATER.map(|periods| (periods, watch(end + periods * PERIOD, PERIOD)));
    let mut moving = Vec::new();
    for (phase, cells) in history[end as usize..].iter().enumerate() {
        let is_all_there = futures.iter().all(|(_, future)| future[phase].len() == cells.len());
        let with_its_move = |&(x, y): &(i64, i64)| {
            let recurs = |&(dx, dy): &(i64, i64)| {
                futures
                    .iter()
                    .all(|(periods, future)| future[phase].contains(&(x + dx * periods, y + dy * periods)))
            };
            Some(((x, y), moves.into_iter().find(recurs)?))
        };
        moving.push(cells.iter().map(with_its_move).collect::<Option<Vec<_>>>().filter(|_| is_all_there)?);
    }
    let differs = |&age: &i64| {
        let (periods, phase) = ((age - end).div_euclid(PERIOD), (age - end).rem_euclid(PERIOD));
        let moved =
            moving[phase as usize].iter().map(|((x, y), (dx, dy))| (x + dx * periods, y + dy * periods));
        let mut alone = Vec::from_iter(moved);
        alone.sort_unstable();
        !alone.iter().eq(&history[age as usize])
    };
    Some((0..end).rfind(differs).map_or(0, |age| age as u64 + 1))
}

fn placed(names: &[&'static str], reach: i64) -> impl Strategy<Value = Pattern> + use<> {
    (select(names.to_vec()), select(Transform::all().to_vec()), 0..4u64, -reach..=reach, -reach..=reach)
        .prop_map(|(name, transform, phase, x, y)| {
            pattern(name).advanced(phase).unwrap().transform(transform).unwrap().at(x, y)
        })
}

/// Two patterns. The second lies near a line along which things leave the first, so that many pairs meet.
fn pairs() -> impl Strategy<Value = World> {
    let first = placed(&["gosper-gun", PUFFER], 0);
    let second = placed(&["gosper-gun", PUFFER, "glider", "lwss", "copperhead", "loafer", "block"], 24);
    (first, second, -1..=1i64, -1..=1i64, 100..700i64).prop_map(|(first, second, across, down, distance)| {
        first.union(&second.shift(across * distance, down * distance)).unwrap().world().unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_lifespan_of_a_soup_is_that_of_its_cells(
        seed: u64,
        rule in select(vec!["Life", "Life", LIFE_AT_RANGE_2]),
    ) {
        let world = Loader::default().rule(rule).unwrap().edges(Edges::None).random(7, 7, 0.5, seed).unwrap();
        let lifespan = lifespan_cell_by_cell(&world, 700);
        prop_assume!(lifespan.is_some());
        prop_assert_eq!(world.identify_fate(20_000, |_| true).unwrap().lifespan(), lifespan);
    }

    #[test]
    fn so_is_that_of_a_ship_that_grazes_an_object(
        ship in placed(&["glider", "lwss"], 14),
        object in placed(&["blinker", "beacon", "boat", "pentadecathlon"], 0),
        rule in select(vec!["Life", LIFE_AT_RANGE_2]),
    ) {
        let all = ship.union(&object).unwrap().union(&pattern("glider").at(200, 300)).unwrap();
        let mut world = all.world().unwrap();
        world.set_rule(rule.parse().unwrap()).unwrap();
        let lifespan = lifespan_cell_by_cell(&world, 240);
        prop_assume!(lifespan.is_some());
        prop_assert_eq!(world.identify_fate(20_000, |_| true).unwrap().lifespan(), lifespan);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_verdict_on_a_pair_is_contradicted_by_the_far_future(world in pairs()) {
        let identity = world.identify_fate(12_000, |_| true).unwrap();
        let Some(period) = identity.period() else { return Ok(()) };
        let settled = identity.lifespan().unwrap_or(identity.generations());
        let (start, periods) = (on_hashlife(&world, settled), 3u64 << 24);
        let [now, next, far] = [0, 1, periods].map(|count| on_hashlife(&start, count * period).population());
        prop_assert_eq!(next > now, identity.fate() == Fate::Grows);
        prop_assert_eq!(far, (next - &now) * periods + &now, "{:?}", identity);
    }
}

#[test]
fn a_last_change_that_keeps_the_population_counts() {
    let cases = [
        ("3o$3o8$20bo$21bo$19b3o!", 1, 11),
        ("obbbbo$oooboo$ooooob$obobbo$bbbobb$boobob!", 39, 29),
        ("booboo$bbbobb$ooboob$bobbob$oooobo$bobbob!", 346, 111),
    ];
    for (cells, lifespan, population) in cases {
        for rule in ["Life", LIFE_AT_RANGE_2] {
            let identity = Loader::default().rule(rule).unwrap().parse(cells).unwrap().identify().unwrap();
            assert_eq!(
                (identity.lifespan(), identity.population()),
                (Some(lifespan), Some(population)),
                "{rule}"
            );
        }
    }
    assert!(!LIFE_AT_RANGE_2.parse::<crate::Rule>().unwrap().is_two_state_3x3());
    assert_eq!(
        World::load("rabbits").unwrap().identify_fate(30_000, |_| true).unwrap().lifespan(),
        Some(17_331)
    );
}

#[test]
fn a_gun_with_a_ship_on_its_way_is_followed_to_the_meeting() {
    let identity = beside_a_gun("copperhead", 10, 300).identify().unwrap();
    assert_eq!(
        (identity.fate(), identity.population(), identity.steady_until()),
        (Fate::Ash, Some(665), None)
    );
}

#[test]
fn a_jump_to_a_far_meeting_keeps_count_of_the_generations() {
    // The ship takes 10 generations for a cell, so it meets the gun in the same phase, 1,000 gliders later.
    let [near, far] =
        [300, 3300].map(|y| beside_a_gun("copperhead", 10, y).identify_places(None, |_| true).unwrap());
    assert_eq!(far.lifespan(), near.lifespan().map(|lifespan| lifespan + 30_000));
    assert_eq!(far.population(), Some(665 + 5 * 1000));
    let (age, places) = far.places().unwrap();
    let ash = on_hashlife(&beside_a_gun("copperhead", 10, 3300), age);
    let mut blocks = places.iter().filter(|place| place.name() == Some("block")).peekable();
    assert!(blocks.peek().is_some() && blocks.all(|block| ash.get(block.corner().0, block.corner().1)));
}

#[test]
fn a_fuse_that_burns_steadily_dies_when_it_is_burnt() {
    let fuse = Pattern::from_coords((0..20_000).map(|cell| (cell, cell))).unwrap().identify().unwrap();
    assert_eq!((fuse.fate(), fuse.lifespan()), (Fate::Dies, Some(10_000)));
}

#[test]
fn a_jump_does_not_pass_an_end_that_has_the_foretold_population() {
    // The gliders vanish on the way, so the fuse is gone five generations before the forecast is 0.
    let other = pattern("glider").transform(Transform::Rot180).unwrap().at(1300, 1300);
    let gliders = pattern("glider").at(0, 0).union(&other).unwrap();
    for lifespan in 3085..3090u64 {
        let fuse = Pattern::from_coords((0..2 * lifespan).map(|cell| (cell + 5000, cell))).unwrap();
        let identity = fuse.union(&gliders).unwrap().world().unwrap().identify_fate(9000, |_| true).unwrap();
        assert_eq!((identity.fate(), identity.lifespan()), (Fate::Dies, Some(lifespan)));
    }
}

#[test]
fn a_meeting_past_the_limit_leaves_the_fate_unknown() {
    let identity = beside_a_gun("copperhead", 10, 1_000_000_000).identify().unwrap();
    assert_eq!(
        (identity.fate(), identity.generations(), identity.mechanism()),
        (Fate::Unknown, 1_000_000, None)
    );
    let steady_until = identity.steady_until().unwrap().to_u64().unwrap();
    assert!((5_000_000_000..10_000_000_000).contains(&steady_until), "{steady_until}");
}

#[test]
fn a_gun_grows_however_far_away_what_misses_it_is() {
    let identity = beside_a_gun("copperhead", -100, 1_000_000_000).identify().unwrap();
    assert_eq!((identity.fate(), identity.growth()), (Fate::Grows, Some(5)));
}

#[test]
fn a_square_that_spreads_towards_another_is_followed_until_they_have_met() {
    let loader = Loader::default().rule("B12345678/S012345678").unwrap();
    let identity = loader.parse("o100000$o!").unwrap().identify_fate(2000, |_| true).unwrap();
    assert_eq!(identity.fate(), Fate::Unknown);
}

#[test]
fn growth_that_hashlife_cannot_follow_is_unknown() {
    let mut gun = World::load("gosper-gun").unwrap();
    gun.set_rule(LIFE_AT_RANGE_2.parse().unwrap()).unwrap();
    let identity = gun.identify_fate(1500, |_| true).unwrap();
    assert_eq!((identity.fate(), identity.steady_until()), (Fate::Unknown, Some(&1500.into())));
}
