//! Each pattern that comes with Golly evolves as it does there, or is refused for a true reason.
//!
//! Run with `GOLLY_PATTERNS=/path/to/Patterns BGOLLY=/path/to/bgolly cargo test collection -- --ignored`.
//! Golly's `Rules` folder has to be beside `Patterns`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lifework::{Format, Loader, World};

use crate::Folder;
use crate::golly::try_golly;

/// The length of a run is odd, so that a rule with birth on 0 is seen in both of its phases.
const GENERATIONS: u64 = 33;
const INPUT: &str = "input";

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

/// Whether Golly reaches the same cells. Some of its algorithms save only RLE, with no position.
fn agrees(folder: &Folder, loader: &Loader, world: &World) -> bool {
    let generation = world.generation().to_string().parse().unwrap();
    let hashed = ["HashLife", "Super", "Generations", "RuleLoader"].map(|name| (name, Format::Macrocell));
    let ways = hashed.into_iter().chain(["QuickLife", "Larger than Life"].map(|name| (name, Format::Rle)));
    let output = |format: Format| format!("golly.{format}");
    let runs = |&(algorithm, format): &_| try_golly(folder, algorithm, INPUT, generation, &output(format));
    ways.into_iter().find(runs).is_some_and(|(_, format)| {
        let theirs = loader.open(folder.path(&output(format))).unwrap();
        cells(&theirs, format) == cells(world, format)
    })
}

fn verdict(folder: &Folder, path: &Path) -> Result<&'static str, String> {
    let text = fs::read_to_string(path).ok();
    match &text {
        // Golly takes a position only from the first lines, and we take it from any comment.
        Some(text) if !text.starts_with("#CXRLE") => folder.write(INPUT, text.replace("#CXRLE", "#C")),
        _ => drop(fs::copy(path, folder.path(INPUT)).unwrap()),
    }
    let loader = Loader::default();
    match loader.open(folder.path(INPUT)) {
        Ok(mut world) => {
            // What Golly saves does not carry a rule that came with the pattern.
            if let Some(text) = text.filter(|text| text.contains("@RULE")) {
                folder.write(&format!("{}.rule", world.rule()), text);
            }
            for step in [0, GENERATIONS] {
                world.advance(step).map_err(|error| error.to_string())?;
                if !agrees(folder, &loader, &world) {
                    return Err(format!("differs after {step} generations"));
                }
            }
            Ok("agrees")
        }
        Err(error) if error.to_string().contains("are not built in") => Ok("not built in"),
        Err(error) => Err(error.to_string()),
    }
}

#[test]
#[ignore = "needs bgolly and Golly's patterns"]
fn each_pattern_agrees_with_golly_or_is_refused_for_its_reason() {
    let root = std::env::var_os("GOLLY_PATTERNS").expect("GOLLY_PATTERNS names a folder");
    let (folder, mut counts, mut faults) = (Folder::new(), BTreeMap::<_, u32>::new(), 0);
    for rule in fs::read_dir(Path::new(&root).join("../Rules"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        fs::copy(rule.path(), folder.0.path().join(rule.file_name())).unwrap();
    }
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
