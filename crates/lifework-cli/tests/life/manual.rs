//! The commands in the README and in docs/, run page by page as a reader would type them.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use crate::Folder;

/// A reader stops an endless picture show; this is how much of it is watched.
const MOST_WATCHED: u64 = 100_000;

fn follow(page: &str) {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    // The files that the manual supposes a reader to have.
    let folder = Folder::new();
    fs::create_dir(folder.path("samples")).unwrap();
    folder.write("samples/garden", crate::GARDEN);
    folder.write("mine.txt", folder.output("garden 100"));
    folder
        .write("post.txt", "Look what I found!\n[code]\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n[/code]\n");
    folder.write("torus.txt", folder.output("run --random 30x20 --seed 1 --every 1 -n 9"));
    fs::create_dir(folder.path("outputs")).unwrap();
    folder.write("outputs/first.txt", folder.read("mine.txt"));
    folder.output("convert gosper-gun huge.mc.gz");

    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let calls = Vec::from_iter(blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("life ")));
    assert!(!calls.is_empty(), "{page}");
    for call in calls {
        let mut command = folder.command(call.split(" #").next().unwrap());
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().take(MOST_WATCHED).read_to_end(&mut Vec::new()).unwrap();
        let finished = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&finished.stderr);
        let lacks_only_a_terminal = call.starts_with("view") && said.contains("terminal");
        assert!(finished.status.success() || lacks_only_a_terminal, "{page}: life {call}\n{said}");
    }
}

#[test]
fn the_readme() {
    follow("README.md");
}

#[test]
fn the_page_of_commands() {
    follow("docs/commands.md");
}

#[test]
fn the_page_of_analysis() {
    follow("docs/analysis.md");
}

#[test]
fn the_page_of_rules() {
    follow("docs/rules.md");
}

#[test]
fn the_page_of_checks() {
    follow("docs/check.md");
}

#[test]
fn the_page_of_building() {
    follow("docs/building.md");
}

#[test]
fn the_page_of_studies() {
    follow("docs/studies.md");
}
