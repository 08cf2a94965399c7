//! Files that a release has saved, which every later one must open whole.

use std::path::{Path, PathBuf};

use lifework::{Census, Chance, Checkpoint, Edges, Ensemble, Loader, Rule, Survey, Sweep, World};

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
        let loader = if extension == "bin" { loader().format(lifework::Format::Packed) } else { loader() };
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
