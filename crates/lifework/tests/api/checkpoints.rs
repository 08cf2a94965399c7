//! A checkpoint resumes its own run, and no other.

use std::fs;
use std::path::Path;
use std::time::Duration;

use lifework::{Checkpoint, Edges, Format, Loader, Settings, World};

fn soup() -> World {
    World::random(24, 16, 0.35, 7).unwrap()
}

fn rle(world: &World) -> String {
    let mut bytes = Vec::new();
    world.write(Format::Rle, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn run(path: &Path, mut world: World, generations: u64) -> World {
    let mut checkpoint = Checkpoint::begin(path, &mut world, generations).unwrap();
    world.advance(checkpoint.remaining()).unwrap();
    checkpoint.save(&world).unwrap();
    world
}

#[track_caller]
fn assert_refused(path: &Path, mut world: World, generations: u64, cause: &str) {
    let before = (fs::read(path).unwrap(), rle(&world));
    let error = Checkpoint::begin(path, &mut world, generations).expect_err(cause);
    assert!(error.to_string().contains(cause), "wanted {cause:?}: {error}");
    assert_eq!((fs::read(path).unwrap(), rle(&world)), before);
}

#[test]
fn a_run_in_pieces_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let starts: [fn() -> World; 3] = [
        soup,
        || "#CXRLE Pos=-70,5 Gen=1e20\n#N Acorn\nbo$3bo$2o2b3o!\nslow to settle".parse().unwrap(),
        || "#C dies\no!".parse().unwrap(),
    ];
    for (index, start) in starts.iter().enumerate() {
        let mut unbroken = start();
        unbroken.advance(90).unwrap();
        for name in ["run", "run.mc.gz", "run.rle"] {
            let path = folder.path().join(format!("{index}{name}"));
            let ends = [0, 31, 90, 90].map(|generations| run(&path, start(), generations));
            assert_eq!((rle(&ends[3]), ends[3].seed()), (rle(&unbroken), unbroken.seed()));
            assert_eq!(ends[3].engines_used(), []);
            assert_eq!(Checkpoint::saved_seed(&path).unwrap(), unbroken.seed());
            assert_eq!(rle(&World::load(&path).unwrap()), rle(&unbroken), "it is a pattern file too");
        }
    }
}

#[test]
fn the_first_version_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.mc");
    fs::write(&path, include_bytes!("../fixtures/checkpoint-1.mc")).unwrap();
    let (mut resumed, mut unbroken) = (soup(), soup());
    assert_eq!(Checkpoint::begin(&path, &mut resumed, 50).unwrap().remaining(), 30);
    unbroken.advance(20).unwrap();
    assert_eq!(rle(&resumed), rle(&unbroken));
}

#[test]
fn the_start_may_come_from_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    run(&path, "#CXRLE Pos=0,1\n3o!".parse().unwrap(), 5);
    for text in ["#Life 1.06\n0 1\n1 1\n2 1", "[M2]\n***$\n4 0 0 0 1"] {
        assert_eq!(Checkpoint::begin(&path, &mut text.parse().unwrap(), 8).unwrap().remaining(), 3);
    }
    assert_refused(&path, "3o!".parse().unwrap(), 8, "other cells");
    assert_refused(
        &path,
        "#CXRLE Pos=0,1 Gen=2\n3o!".parse().unwrap(),
        8,
        "first generation is '0', not '2'",
    );
}

#[test]
fn another_run_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    run(&path, soup(), 20);
    let like_soup = |loader: Loader| loader.random(24, 16, 0.35, 7).unwrap();
    assert_refused(&path, soup(), 19, "already gone 20 generations");
    assert_refused(&path, World::random(24, 16, 0.35, 8).unwrap(), 50, "seed is '7', not '8'");
    assert_refused(&path, World::random(24, 16, 0.5, 7).unwrap(), 50, "density");
    assert_refused(&path, like_soup(Loader::default().rule("B36/S23").unwrap()), 50, "B36/S23");
    assert_refused(&path, like_soup(Loader::default().edges(Edges::Dead)), 50, "P24,16");
    assert_refused(&path, rle(&soup()).parse().unwrap(), 50, "random grid");
}

#[test]
fn a_file_that_is_damaged_newer_or_foreign_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["run.mc", "run.rle"] {
        let path = folder.path().join(name);
        run(&path, soup(), 20);
        let text = fs::read_to_string(&path).unwrap();
        let mut cases = vec![
            (text.replace("checkpoint 1", "checkpoint 2"), "newer"),
            (text.replace("#G 20", "#G 21").replace("Gen=20", "Gen=21"), "damaged"),
            (text.replace("*$", "$").replace("bo", "ob"), "damaged"),
            (text.replace("T24,16\n", "T24,17\n"), "damaged"),
            (rle(&soup()), "not a checkpoint"),
        ];
        cases.extend((0..text.len() - 2).map(|length| (text[..length].into(), "left as it is")));
        for (content, cause) in cases {
            fs::write(&path, content).unwrap();
            assert_refused(&path, soup(), 50, cause);
        }
    }
}

#[test]
fn saves_wait_for_the_interval() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("run"), soup());
    let mut checkpoint = Checkpoint::begin(&path, &mut world, 10).unwrap();
    world.advance(4).unwrap();
    for (interval, saved) in [(Duration::MAX, 0), (Duration::ZERO, 4)] {
        checkpoint.set_interval(interval);
        checkpoint.save_if_due(&world).unwrap();
        assert_eq!(*World::load(&path).unwrap().generation(), saved);
    }
}

#[test]
fn rle_serves_where_macrocell_does_not_fit_in_memory_but_never_for_a_shared_tree() {
    let folder = tempfile::tempdir().unwrap();
    let frugal = Loader::default().settings(Settings::default().max_memory(500_000));
    let levels: String = (4..=20).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    for (name, world, opening) in [
        ("soup.mc", frugal.random(1000, 1000, 0.5, 1), "#CXRLE"),
        ("tiling.rle", frugal.parse(format!("[M2]\n**$**$\n{levels}")), "[M2]"),
    ] {
        let path = folder.path().join(name);
        let world = run(&path, world.unwrap(), 0);
        assert!(fs::read_to_string(&path).unwrap().starts_with(opening));
        let population = world.population();
        assert_eq!(run(&path, world, 0).population(), population);
    }
}

#[test]
fn a_world_under_another_rule_is_not_saved_as_the_same_run() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), soup());
    let mut checkpoint = Checkpoint::begin(folder.path().join("run"), &mut world, 9).unwrap();
    world.set_rule("B36/S23".parse().unwrap()).unwrap();
    world.advance(1).unwrap();
    assert!(checkpoint.save(&world).unwrap_err().to_string().contains("another rule"));
}
