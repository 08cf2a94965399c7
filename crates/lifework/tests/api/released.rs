//! Files that a release has saved, which every later one must open whole.
//!
//! A file's name has the version of its format. One that several releases wrote alike is kept once.

use std::path::{Path, PathBuf};

use lifework::{
    Census, Chance, Checkpoint, Edges, Ensemble, Event, Explorer, Format, Job, Loader, Pattern, Rule,
    Settings, Survey, Sweep, World,
};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn loader() -> Loader {
    Loader::default().rule("B36/S23").unwrap().size(24, 16).edges(Edges::Klein)
}

/// What each `world-1` file was saved from.
fn saved_world() -> World {
    let mut world = loader().random(24, 16, 0.35, 7).unwrap();
    world.advance(10).unwrap();
    world
}

#[test]
fn the_full_formats_keep_everything() {
    let saved = saved_world();
    for name in ["world-1.rle", "world-1.mc", "world-1.mc.gz"] {
        let world = World::load(fixture(name)).unwrap();
        assert_eq!(
            (world.rule(), world.grid(), world.generation()),
            (saved.rule(), saved.grid(), saved.generation())
        );
        assert_eq!(
            (world.live_cells().unwrap(), world.hinted_warnings()),
            (saved.live_cells().unwrap(), &[][..]),
            "{name}"
        );
    }
}

#[test]
fn the_other_formats_keep_their_cells() {
    for extension in ["txt", "bits", "cells", "life105", "lif", "bin"] {
        let loader = if extension == "bin" { loader().format(Format::Packed) } else { loader() };
        let world = loader.open(fixture(&format!("world-1.{extension}"))).unwrap();
        assert_eq!(world.live_cells().unwrap(), saved_world().live_cells().unwrap(), "{extension}");
    }
}

#[test]
fn a_census_opens_and_goes_on() {
    let (mut resumed, mut unbroken) =
        (Census::open(fixture("census-1.json")).unwrap(), Census::new(Rule::default()).unwrap());
    assert_eq!((resumed.soups(), resumed.growing().count()), (20, 1));
    // The saved growing soup has no code until it is run again, even among later soups that have one.
    let mut later = Census::new(Rule::default()).unwrap();
    later.search("k_a", 106_374..106_375).unwrap();
    later.merge(&resumed).unwrap();
    assert!(
        Census::from_json(&later.to_json())
            .unwrap()
            .to_json()
            .contains(r#""uncoded":[{"seed":"k_a","soup":6280}]"#)
    );
    resumed.search("k_a", 6270..6300).unwrap();
    unbroken.search("k_a", 6270..6300).unwrap();
    assert_eq!(resumed, unbroken);
}

/// The saved ensemble also pins the seeds that a sweep gives its runs.
#[test]
fn an_ensemble_opens() {
    let saved = Ensemble::from_json(&std::fs::read_to_string(fixture("ensemble-1.json")).unwrap()).unwrap();
    let sweep =
        Sweep::new("T12,10".parse().unwrap(), [0.2, 0.35], 30, 1).unwrap().limit(100).series(Some(50));
    assert_eq!(saved, sweep.run().unwrap());
}

/// The checkpoint's release read a hexagonal table in the order that a name ending in `History` still has.
#[test]
fn a_checkpoint_under_a_hexagonal_table_resumes_only_under_the_rule_that_it_ran() {
    let (_folder, path) = copy_of("checkpoint-1-hexagonal.mc");
    let start = |marks: &str| {
        Loader::default()
            .rule(&format!("MAPE1ebe5LEP1CnDCRpOFbxfQ{marks}"))
            .unwrap()
            .random(24, 16, 0.35, 7)
            .unwrap()
    };
    let refusal = Checkpoint::begin(&path, &mut start(""), 20).unwrap_err();
    assert!(refusal.to_string().contains("a different run"), "{refusal}");
    let (mut resumed, mut unbroken) = (start("History"), start("History"));
    Checkpoint::begin(&path, &mut resumed, 20).unwrap();
    unbroken.advance(10).unwrap();
    assert_eq!((resumed.generation(), resumed.to_string()), (unbroken.generation(), unbroken.to_string()));
}

#[test]
fn arrays_and_bitmaps_keep_their_cells() {
    for name in ["world-1.npy", "world-1.pbm"] {
        assert_eq!(loader().open(fixture(name)).unwrap().to_string(), saved_world().to_string(), "{name}");
    }
}

/// A copy of a fixture that a test may write to.
fn copy_of(name: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::copy(fixture(name), &path).unwrap();
    (folder, path)
}

#[test]
fn files_with_more_states_keep_them() {
    let mut saved = Loader::default().rule("345/2/4").unwrap().random(24, 16, 0.35, 7).unwrap();
    saved.advance(10).unwrap();
    for name in ["states-1.rle", "states-1.mc"] {
        let world = World::load(fixture(name)).unwrap();
        assert_eq!((world.rule(), world.generation()), (saved.rule(), saved.generation()));
        assert_eq!(world.distance(&saved).unwrap(), 0, "{name}");
    }
}

#[test]
fn a_symmetric_census_opens() {
    let mut unbroken = Census::with_symmetry(Rule::default(), "D4_+2".parse().unwrap()).unwrap();
    unbroken.search("k_a", 0..20).unwrap();
    assert_eq!(Census::open(fixture("census-2.json")).unwrap(), unbroken);
}

/// The saved checkpoint also pins the draws that a seed gives.
#[test]
fn a_checkpoint_under_chance_resumes() {
    let start = || {
        let mut world = World::random(24, 16, 0.35, 7).unwrap();
        world.set_chance(Some(Chance::new(0.9, 0.02, 7).unwrap())).map(|()| world).unwrap()
    };
    let ((_folder, path), mut resumed, mut unbroken) = (copy_of("checkpoint-1-chance.mc"), start(), start());
    Checkpoint::begin(&path, &mut resumed, 20).unwrap();
    unbroken.advance(10).unwrap();
    assert_eq!((resumed.generation(), resumed.to_string()), (unbroken.generation(), unbroken.to_string()));
}

#[test]
fn a_sweeps_checkpoint_resumes() {
    let survey = Survey::new(&Loader::default(), &[(12, 10), (9, 9)], &["Life"], [0.5], 3, 1).unwrap();
    let survey = survey.noises([0.0, 0.1]).unwrap().with(|sweep| sweep.limit(100).average_from(50));
    let results = |survey: Survey| {
        let mut runs = Vec::new();
        let mut keep = |case, run: &lifework::Run| {
            runs.push((case, *run));
            Ok(())
        };
        (survey.run_with(Some(&mut keep), |_| (), |_| true).unwrap(), runs)
    };
    let (_folder, path) = copy_of("sweep-1.json");
    assert_eq!(results(survey.clone().checkpoint(path, None)), results(survey));
}

/// All that a world holds: cells, states, rule, rule table, grid, position, generation, chance and comments.
fn whole(world: &World) -> String {
    String::from_utf8(world.to_bytes(Format::Rle).unwrap()).unwrap()
}

#[test]
fn comments_and_places_are_kept() {
    let credit = "#N Glider\n#O Its finder\n#C A remark, [[ ZOOM 4 ]]\n";
    let (life, high_life) =
        ("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
    let untagged = "#D Glider\n#D Its finder\n#D A remark, [[ ZOOM 4 ]]\n";
    for (name, wanted) in [
        ("credit-1.rle", format!("#CXRLE Pos=-5,70 Gen=77\n{credit}{high_life}")),
        ("credit-1.mc", format!("#CXRLE Pos=-5,70 Gen=77\n{credit}{high_life}")),
        ("credit-1.life105", format!("#CXRLE Pos=-5,70\n{untagged}{high_life}")),
        ("credit-1.cells", format!("{credit}{life}")),
        ("script-1.mc", format!("#C (( PASTE 3o! 5 5 ))\n{life}")),
        ("checkpoint-1-script.rle", format!("#C (( PASTE 3o! 5 5 ))\n{life}")),
    ] {
        assert_eq!(whole(&World::load(fixture(name)).unwrap()), wanted, "{name}");
    }
}

/// Each file has one soup at generation 5, which is odd so as to show whether a rule's turn is kept.
#[test]
fn each_family_of_rules_goes_on_as_an_unbroken_run() {
    const FADE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n0,1,0,0,0,1\n";
    let under = |rule| Loader::default().rule_file("Fade", FADE).unwrap().rule_name(rule).unwrap();
    let noisy = || Loader::default().chance(Some(0.9), Some(0.02), 7);
    for (name, loader) in [
        // Both 2af2284 and 372af11 wrote this one.
        ("background-1.rle", under("B0123/S01").edges(Edges::None)),
        // Release 372af11 wrote these.
        ("table-1.rle", under("Fade")),
        ("table-1.mc", under("Fade")),
        ("marks-1.rle", under("LifeSuper")),
        ("marks-1.mc", under("LifeSuper")),
        ("checkpoint-1-table.mc.gz", under("Fade")),
        ("checkpoint-1-order.rle", under("MAPE1ebe5LEP1CnDCRpOFbxfQ")),
        ("checkpoint-1-range.mc", under("R2,C3,S6-9,12,B7-8,11,NM").edges(Edges::None)),
        // The release after it wrote these.
        ("chance-1.rle", noisy()),
        ("chance-1.mc", noisy()),
        ("checkpoint-1-letters.rle", under("B2o/S2m34H")),
        ("checkpoint-1-tripod.mc", under("B1/S23HT")),
        ("checkpoint-1-triangles.rle", under("B456/S34L")),
        ("checkpoint-1-turns.mc", under("B3/S23|B36/S125").edges(Edges::None)),
        ("checkpoint-1-blocks.rle", under("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15").edges(Edges::Dead)),
        ("checkpoint-1-neumann.rle", under("JvN29")),
        ("checkpoint-1-investigator.mc", under("LifeInvestigator")),
    ] {
        let ((_folder, path), start) = (copy_of(name), || loader.random(10, 10, 0.35, 7).unwrap());
        let mut worlds = vec![World::load(&path).unwrap()];
        if name.starts_with("checkpoint") {
            worlds.push(start());
            assert_eq!(Checkpoint::begin(&path, &mut worlds[1], 8).unwrap().remaining(), 3, "{name}");
        }
        for mut world in worlds {
            let mut unbroken = start();
            unbroken.advance(5).unwrap();
            assert_eq!(whole(&world), whole(&unbroken), "{name}");
            world.advance(3).and_then(|()| unbroken.advance(3)).unwrap();
            assert_eq!(whole(&world), whole(&unbroken), "{name}");
        }
    }
}

#[test]
fn an_array_keeps_its_states() {
    let loader = Loader::default().rule("345/2/4").unwrap().edges(Edges::Wrap);
    let saved = World::load(fixture("states-1.rle")).unwrap();
    assert_eq!(loader.open(fixture("states-1.npy")).unwrap().distance(&saved).unwrap(), 0);
}

#[test]
fn a_census_of_any_rule_resumes() {
    for (name, rule, symmetry, seed, soups) in [
        ("census-2-hexagonal.json", "B2/S34H", "C6", "k", 0..30),
        ("census-2-generations.json", "12/34/3", "C1", "k", 0..100),
        ("census-2-growing.json", "B3/S23", "C1", "k_a", 6280..6281),
        ("census-2-uncoded.json", "B3/S23", "C1", "k_a", 6280..6281),
    ] {
        let mut unbroken = Census::with_symmetry(rule.parse().unwrap(), symmetry.parse().unwrap()).unwrap();
        let mut resumed = Census::open(fixture(name)).unwrap();
        assert_eq!(Vec::from_iter(resumed.ranges()), [(seed, soups.clone())], "{name}");
        resumed.search(seed, soups.start..soups.end + 2).unwrap();
        unbroken.search(seed, soups.start..soups.end + 2).unwrap();
        assert_eq!(resumed, unbroken, "{name}");
    }
}

/// The saved census also pins the digest that stands in for a seed.
#[test]
fn a_census_of_given_patterns_resumes() {
    let patterns = ["glider", "pulsar", "diehard"].map(|name| Pattern::load(name).unwrap());
    let counted = |mut job: Job| {
        let mut census = Census::of_patterns(Rule::default()).unwrap();
        job.census_of_patterns(&mut census, &patterns, &Settings::default(), |_| true).unwrap();
        census
    };
    let ((_folder, path), unbroken) = (copy_of("census-2-given.json"), counted(Job::default()));
    assert_eq!(Census::open(&path).unwrap(), unbroken);
    assert_eq!(counted(Job::with_checkpoint(path, None).unwrap()), unbroken);
}

#[test]
fn a_sweep_of_several_rules_resumes_with_its_series() {
    let survey = Survey::new(&Loader::default(), &[(12, 10)], &["Life", "345/2/4"], [0.5], 3, 1).unwrap();
    let survey = survey.with(|sweep| sweep.limit(100).series(Some(50)));
    let (_folder, path) = copy_of("sweep-1-series.json");
    assert_eq!(survey.clone().checkpoint(path, None).run().unwrap(), survey.run().unwrap());
}

#[test]
fn an_ensemble_with_chance_and_averages_opens() {
    let saved = std::fs::read_to_string(fixture("ensemble-1-chance.json")).unwrap();
    let sweep = Sweep::new("T12,10".parse().unwrap(), [0.5], 4, 1).unwrap().chance(0.5, 0.0).unwrap();
    assert_eq!(Ensemble::from_json(&saved).unwrap(), sweep.limit(40).average_from(10).run().unwrap());
}

#[test]
fn an_exploration_resumes() {
    let rules = ["B3/S2-i34q", "12/34/3", "Seeds", "B2/S34H"].map(|rule| rule.parse::<Rule>().unwrap());
    let explored = |mut job: Job| {
        let (explorer, mut rows, mut kept) = (Explorer::new("k").soups(20), Vec::new(), None);
        let listener = |event: Event| {
            if let Event::Started(done) = event {
                kept = done.to_u64();
            }
            true
        };
        job.explore(&explorer, &rules, &mut rows, &Settings::default(), listener).unwrap();
        (rows, kept)
    };
    let (_folder, path) = copy_of("explore-1.json");
    assert_eq!(explored(Job::with_checkpoint(path, None).unwrap()), (explored(Job::default()).0, Some(3)));
}
