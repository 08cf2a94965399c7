//! History and Super keep their marks, and only odd states are alive.

use lifework::{Checkpoint, Engine, Format, Loader, Needle, Pattern, Rect, Rule, Settings, Transform, World};

const GLIDER: &str = "x = 3, y = 3, rule = LifeHistory\nBAB$DBC$A2E!";

fn pattern(rule: &str, cells: &str) -> Pattern {
    format!("x = 0, y = 0, rule = {rule}\n{cells}").parse().unwrap()
}

#[test]
fn every_engine_counts_the_cells_that_the_plain_rule_has() {
    for engine in [Engine::Auto, Engine::Tiled, Engine::HashLife, Engine::Reference] {
        for (marked, plain) in [("LifeHistory", "Life"), ("B36/S23Super:T64,64", "B36/S23:T64,64")] {
            let [mut marked, mut plain] = [marked, plain].map(|rule| {
                let loader = Loader::default().settings(Settings::default().engine(engine));
                loader.rule(rule).unwrap().find("acorn").unwrap()
            });
            assert_eq!(marked.populations(120, 7).unwrap(), plain.populations(120, 7).unwrap());
            assert_eq!(marked.bounds(), plain.bounds());
            assert_eq!(marked.activity(9).unwrap(), plain.activity(9).unwrap());
            assert_eq!(marked.distance(&plain).unwrap(), 0);
            let copy = marked.try_clone().unwrap();
            assert_eq!((copy.population(), copy.bounds()), (plain.population(), plain.bounds()));
            assert_eq!(marked.live_cells().unwrap(), plain.live_cells().unwrap());
            let region = Rect::new(-20, -20, 50, 50);
            assert_eq!(marked.bit_rows(&region).unwrap(), plain.bit_rows(&region).unwrap());
            for format in
                [Format::Text, Format::Cells, Format::Life106, Format::Pbm, Format::Packed, Format::Csv]
            {
                assert_eq!(marked.to_bytes(format).unwrap(), plain.to_bytes(format).unwrap(), "{format}");
            }
            assert!(marked.state_populations().unwrap()[2] > 0);
        }
    }
}

#[test]
fn a_far_future_is_counted_by_its_distinct_squares() {
    let [mut marked, mut plain] =
        ["LifeHistory", "Life"].map(|rule| Loader::default().rule(rule).unwrap().find("gosper-gun").unwrap());
    for world in [&mut marked, &mut plain] {
        world.advance(1u128 << 70).unwrap();
    }
    assert_eq!((marked.population(), marked.bounds()), (plain.population(), plain.bounds()));
}

#[test]
fn a_two_state_rule_drops_the_marks_unless_one_is_a_boundary() {
    let mut world: World = GLIDER.parse().unwrap();
    assert!(
        world.hinted_warnings().is_empty() && world.state(0, 1) == 4 && !world.get(0, 1) && world.get(2, 1)
    );
    world.set_rule(Rule::default()).unwrap();
    let life = Loader::default().rule("Life").unwrap();
    for plain in [world, life.parse(GLIDER).unwrap()] {
        assert_eq!(plain.pattern().unwrap(), Pattern::load("glider").unwrap());
    }
    let walled = GLIDER.replace('D', "F");
    assert!(life.parse(&walled).unwrap_err().to_string().contains("a cell has state 6"));
    assert!(walled.parse::<World>().unwrap().set_rule(Rule::default()).is_err());
}

#[test]
fn a_mark_never_takes_the_place_of_a_live_cell() {
    let (one, other) = (pattern("LifeHistory", "ABCD!"), pattern("LifeHistory", "BAED!"));
    assert_eq!(one.union(&other).unwrap(), pattern("LifeHistory", "2AED!"));
    assert_eq!(one.difference(&other).unwrap(), pattern("LifeHistory", "AB!"));
    assert_eq!(one.intersection(&other).unwrap(), pattern("LifeHistory", "2.CD!"));
    let mut world: World = "x = 1, y = 1, rule = B3/S23\no!".parse().unwrap();
    world.paste(&other).unwrap();
    assert_eq!(
        (world.rule().to_string(), world.pattern().unwrap()),
        ("LifeHistory".into(), pattern("LifeHistory", "2AED!"))
    );
}

#[test]
fn a_pattern_is_placed_and_found_by_its_live_cells() {
    let trailed = GLIDER.parse::<Pattern>().unwrap().advanced(40).unwrap();
    let placed = trailed.transform(Transform::FlipX).unwrap().at(7, 9);
    assert_eq!((placed.bounds(), placed.coords().unwrap().len()), (Some(Rect::new(7, 9, 3, 3)), 5));
    let needle = Needle::new(GLIDER.parse().unwrap()).any_orientation(true).any_phase(true);
    let found = placed.find(&needle).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|found| (found.x.clone(), found.y.clone()))),
        [(7.into(), 9.into())]
    );
    let trail = placed.replace(&needle, &Pattern::default()).unwrap();
    assert_eq!(
        (trail.population(), trail.states().unwrap().len() + 5),
        (0.into(), placed.states().unwrap().len())
    );
}

#[test]
fn a_checkpoint_of_release_372af11_resumes_as_the_run_that_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.rle");
    for (saved, rule) in [
        (include_str!("../fixtures/checkpoint-1-marked.rle"), "LifeHistory"),
        (include_str!("../fixtures/checkpoint-1-unmarked.rle"), "Life"),
    ] {
        std::fs::write(&path, saved).unwrap();
        let opened = World::load(&path).unwrap().to_bytes(Format::Rle).unwrap();
        assert!(!String::from_utf8(opened).unwrap().contains("lifework"));
        for reached in [8, 12] {
            let mut world: World = GLIDER.parse().unwrap();
            let mut checkpoint = Checkpoint::begin(&path, &mut world, 20).unwrap();
            let mut unbroken = Loader::default().rule(rule).unwrap().parse(GLIDER).unwrap();
            unbroken.advance(reached).unwrap();
            assert_eq!(world.to_bytes(Format::Rle).unwrap(), unbroken.to_bytes(Format::Rle).unwrap());
            world.advance(4).unwrap();
            checkpoint.save(&world).unwrap();
        }
    }
}

#[test]
fn a_run_that_was_asked_for_without_marks_is_another_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mc");
    Checkpoint::begin(&path, &mut Loader::default().rule("Life").unwrap().parse(GLIDER).unwrap(), 9).unwrap();
    let refusal = Checkpoint::begin(&path, &mut GLIDER.parse().unwrap(), 9).unwrap_err();
    assert!(refusal.to_string().contains("different run"), "{refusal}");
}
