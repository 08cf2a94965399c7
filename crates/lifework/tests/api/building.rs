//! Patterns as values.

use lifework::{Edges, ErrorKind, Grid, Integer, Loader, Needle, Pattern, Rect, Settings, Transform, World};

fn load(name: &str) -> Pattern {
    Pattern::load(name).unwrap()
}

fn gliders() -> Needle {
    Needle::new(load("glider")).any_orientation(true).any_phase(true)
}

#[test]
fn a_gun_in_the_far_future_is_turned_cropped_and_searched() {
    let (gun, far): (_, Integer) = (load("gosper-gun"), "3e30".parse().unwrap());
    let later = gun.advanced(&far).unwrap();
    assert_eq!(later.crop(&gun.bounds().unwrap()).unwrap(), gun);
    assert_eq!(later.replace(&gliders(), &Pattern::default()).unwrap(), gun);
    let turned = later.transform(Transform::Rot90).unwrap();
    assert_eq!(turned.transform(Transform::Rot270).unwrap(), later);
    assert_eq!(later.union(&turned.shift(0, -&far)).unwrap().population(), later.population() * 2);
    assert_eq!(later.find(&gliders()).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn the_widest_patterns_do_not_overflow_the_stack() {
    let far: Integer = "2^4000".parse().unwrap();
    let pair = load("block").union(&load("glider").shift(&far, &far)).unwrap();
    assert_eq!(pair.transform(Transform::FlipX).unwrap().find(&gliders()).unwrap().len(), 1);
    assert_eq!(pair.crop(&Rect::new(0, 0, &far, &far)).unwrap(), load("block"));
}

#[test]
fn a_long_series_of_operations_does_not_deepen_the_tree() {
    let mut pattern = load("acorn");
    for _ in 0..3000 {
        pattern = pattern.union(&pattern.shift(99, 0)).unwrap().difference(&pattern).unwrap();
    }
    assert_eq!(pattern, load("acorn").shift(99 * 3000, 0));
}

#[test]
fn a_match_says_how_to_make_it() {
    let ash = load("r-pentomino").advanced(1103).unwrap();
    let mut rest = ash.clone();
    for found in ash.find(&gliders()).unwrap() {
        let glider = load("glider").advanced(found.phase).unwrap().transform(found.transform).unwrap();
        rest = rest.difference(&glider.at(found.x, found.y)).unwrap();
    }
    assert_eq!(rest.population(), 86);
    assert_eq!(ash.replace(&gliders(), &load("glider")).unwrap(), ash);
    assert!(ash.find(&Needle::new(load("acorn")).any_phase(true)).is_err());
}

#[test]
fn a_torus_is_pasted_on_and_searched_across_its_edges() {
    let mut torus = World::new(Grid::new(20, 20, Edges::Wrap).unwrap());
    torus.paste(&load("glider").at(9, 8)).unwrap();
    let found = torus.find_with(&gliders(), || true).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|at| (at.x.to_i64(), at.y.to_i64()))), [(Some(9), Some(8))]);
    torus.replace_with(&gliders(), &load("block"), || true).unwrap();
    assert_eq!(torus.live_cells().unwrap(), [(-10, 8), (9, 8), (-10, 9), (9, 9)]);

    let mut walled = World::new(Grid::new(20, 20, Edges::Dead).unwrap());
    assert!(walled.paste(&load("glider").at(9, 8)).unwrap_err().to_string().contains("outside the grid"));
    assert_eq!(walled.population(), 0);
}

#[test]
fn a_pattern_keeps_its_rule_its_background_and_its_limit() {
    for rule in ["B36/S23", "B03/S23", "/2/3"] {
        let mut world = Loader::default().rule(rule).unwrap().find("acorn").unwrap();
        let pattern = Pattern::default().union(&world.pattern().unwrap()).unwrap();
        world.advance(7).unwrap();
        assert_eq!(pattern.advanced(3).unwrap().advanced(4).unwrap(), world.pattern().unwrap(), "{rule}");
    }
    assert!(Pattern::from_states([(0, 0, 2)]).unwrap().advanced(1).is_err());
    let frugal = Loader::default().settings(Settings::default().max_memory(700_000));
    let soup = frugal.random(2000, 2000, 0.5, 1).unwrap().pattern().unwrap();
    assert_eq!(soup.union(&soup.shift(1, 1)).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_stated_rule_goes_only_with_itself_or_with_none() {
    let [life, high] = ["B3/S23", "B36/S23"].map(|rule| {
        format!("#O Maker of {rule}\nx = 1, y = 1, rule = {rule}\no!").parse::<Pattern>().unwrap()
    });
    let glider = Pattern::load("glider").unwrap();
    for combine in [Pattern::union, Pattern::intersection, Pattern::difference, Pattern::symmetric_difference]
    {
        assert_eq!(combine(&life, &high).unwrap_err().hints(), [lifework::Hint::CommonRule]);
        for combined in [combine(&glider, &high), combine(&high, &glider)].map(Result::unwrap) {
            assert!(combined.rule() == high.rule() && combine(&combined, &life).is_err());
        }
    }
    let mut world = glider.world().unwrap();
    let mut older = world.try_clone().unwrap();
    older.advance(1).unwrap();
    assert!(older.paste(&high).is_err());
    world.paste(&high).unwrap();
    assert!(world.rule() == high.rule() && world.paste(&life).is_err());
    world.paste(&life.with_rule(high.rule().clone()).unwrap().union(&high).unwrap()).unwrap();
    let saved = String::from_utf8(world.to_bytes(lifework::Format::Rle).unwrap()).unwrap();
    assert_eq!(["Glider", "of B3/S23", "of B36/S23"].map(|credit| saved.matches(credit).count()), [1; 3]);
}
