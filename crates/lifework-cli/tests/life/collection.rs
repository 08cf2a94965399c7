//! Each pattern that comes with Golly evolves as it does there, or is refused for a true reason.
//!
//! Run with `GOLLY_PATTERNS=/path/to/Patterns BGOLLY=/path/to/bgolly cargo test collection -- --ignored`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lifework::{Edges, Format, Loader, World};

use crate::Folder;
use crate::golly::try_golly;

/// Odd, so that a rule with birth on 0 is seen in both of its phases.
const GENERATIONS: u64 = 33;
const INPUT: &str = "input";
const REASONS: [&str; 4] = ["Generations", "Larger than Life", "rule table", "boundary"];

fn pattern_files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| pattern_files(entry.unwrap().path())).collect();
    }
    let name = path.to_string_lossy();
    let is_pattern =
        [".rle", ".lif", ".mc", ".mcl"].iter().any(|end| name.trim_end_matches(".gz").ends_with(end));
    Vec::from_iter(is_pattern.then_some(path))
}

/// The cells as text: for macrocell with their position, and for RLE without.
fn cells(world: &World, format: Format) -> Vec<String> {
    let mut bytes = Vec::new();
    world.write(format, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    text.lines().filter(|line| !line.starts_with(['#', 'x'])).map(String::from).collect()
}

/// QuickLife alone runs some rules, and saves them only as RLE with no position.
fn agrees(folder: &Folder, world: &World) -> bool {
    let generation = world.generation().to_string().parse().unwrap();
    let ways = [("HashLife", Format::Macrocell), ("Super", Format::Macrocell), ("QuickLife", Format::Rle)];
    let output = |format: Format| format!("golly.{format}");
    let runs = |&(algorithm, format): &_| try_golly(folder, algorithm, INPUT, generation, &output(format));
    ways.into_iter().find(runs).is_some_and(|(_, format)| {
        let theirs = Loader::default().edges(Edges::None).open(folder.path(&output(format))).unwrap();
        cells(&theirs, format) == cells(world, format)
    })
}

fn verdict(folder: &Folder, path: &Path) -> Result<&'static str, String> {
    fs::copy(path, folder.path(INPUT)).unwrap();
    match World::load(folder.path(INPUT)) {
        Ok(mut world) => {
            for step in [0, GENERATIONS] {
                world.advance(step).map_err(|error| error.to_string())?;
                if !agrees(folder, &world) {
                    return Err(format!("differs after {step} generations"));
                }
            }
            Ok("agrees")
        }
        Err(error) => {
            let reason = REASONS.into_iter().find(|reason| error.to_string().contains(reason));
            let is_true = |reason: &&str| {
                let runs = |algorithm| try_golly(folder, algorithm, INPUT, 0, "golly.rle");
                match *reason {
                    "rule table" => {
                        !["QuickLife", "Generations", "Larger than Life", "Super"].into_iter().any(runs)
                    }
                    "boundary" => runs("Super"),
                    family => runs(family),
                }
            };
            reason.filter(is_true).ok_or_else(|| error.to_string())
        }
    }
}

#[test]
#[ignore = "needs bgolly and Golly's patterns"]
fn each_pattern_agrees_with_golly_or_is_refused_for_its_reason() {
    let root = std::env::var_os("GOLLY_PATTERNS").expect("GOLLY_PATTERNS names a folder");
    let (folder, mut counts, mut faults) = (Folder::new(), BTreeMap::<_, u32>::new(), 0);
    for path in pattern_files(root.into()) {
        match verdict(&folder, &path) {
            Ok(verdict) => *counts.entry(verdict).or_default() += 1,
            Err(fault) => {
                println!("{}: {fault}", path.display());
                faults += 1;
            }
        }
    }
    println!("{counts:?}");
    assert!(faults == 0 && !counts.is_empty(), "{faults} faults");
}
