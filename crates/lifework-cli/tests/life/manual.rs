//! The commands in the README and in docs/, run page by page as a reader would type them.
//!
//! After a page's commands come those that it had in an earlier release and no longer has.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use crate::Folder;

/// A reader stops an endless picture show; this is how much of it is watched.
const MOST_WATCHED: u64 = 100_000;

const RELEASED: &str = include_str!("../../../lifework/tests/fixtures/examples.md");

/// The arguments of each `life` command in a text's `sh` blocks.
fn calls_in(text: &str) -> impl Iterator<Item = &str> {
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let calls = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("life "));
    calls.map(|call| call.split(" #").next().unwrap().trim())
}

/// Each command that a release showed, after the page that showed it.
fn released_calls() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = RELEASED.split("\n## ").skip(1).map(|section| section.split_once(" in ").unwrap());
    sections.flat_map(|(page, text)| calls_in(text).map(move |call| (page, call)))
}

fn follow(page: &str) {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    let calls = Vec::from_iter(calls_in(&text));
    assert!(!calls.is_empty(), "{page}");
    let dropped = released_calls().filter(|(shown_on, call)| *shown_on == page && !calls.contains(call));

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
    folder.write("samples/trial", include_bytes!("../../../../samples/trial"));
    folder.write("trial.txt", folder.output("samples/trial 100"));
    folder.write("samples/corner.txt", include_str!("../../../../samples/corner.txt"));
    folder.write("samples/eater.txt", include_str!("../../../../samples/eater.txt"));
    fs::create_dir(folder.path("submissions")).unwrap();
    for program in ["life.c", "submissions/first.c"] {
        folder.write(program, include_str!("students/life.c"));
    }
    folder.write("torus.c", include_str!("students/torus.c"));
    folder.output("convert gosper-gun huge.mc.gz");

    for call in calls.iter().copied().chain(dropped.map(|(_, call)| call)) {
        // Only on Unix does Rust bring a C compiler with it.
        if cfg!(not(unix)) && call.starts_with("check --run") {
            continue;
        }
        let mut command = folder.command(call);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().take(MOST_WATCHED).read_to_end(&mut Vec::new()).unwrap();
        let finished = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&finished.stderr);
        let lacks_only_a_terminal = call.starts_with("view") && said.contains("terminal");
        let is_proof = call.starts_with("search")
            && said.starts_with("none:")
            && text.contains(&format!("{call}   # none"));
        assert!(
            finished.status.success() || lacks_only_a_terminal || is_proof,
            "{page}: life {call}\n{said}"
        );
    }
}

/// Makes a test of each page, so that the pages are followed side by side.
macro_rules! pages {
    ($($test:ident: $page:literal,)*) => {
        const PAGES: &[&str] = &[$($page),*];
        $(#[test]
        fn $test() {
            follow($page);
        })*
    };
}

pages! {
    the_readme: "README.md",
    the_page_of_commands: "docs/commands.md",
    the_page_of_analysis: "docs/analysis.md",
    the_page_of_exploring: "docs/explore.md",
    the_page_of_searching: "docs/search.md",
    the_page_of_rules: "docs/rules.md",
    the_page_of_tables: "docs/tables.md",
    the_page_of_checks: "docs/check.md",
    the_page_of_building: "docs/building.md",
    the_page_of_studies: "docs/studies.md",
}

#[test]
fn every_released_command_belongs_to_a_page_that_is_followed() {
    assert!(released_calls().count() > 50);
    for (page, call) in released_calls() {
        assert!(PAGES.contains(&page), "no test follows {page}, which showed: life {call}");
    }
}
