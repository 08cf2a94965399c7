//! The commands in the README and in docs/, run page by page as a reader would type them.
//!
//! A command in an `sh` block has to succeed. One in a `console` block has to print the lines below it. After a
//! page's commands come those that it had in an earlier release and no longer has.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;

use crate::Folder;

/// A reader stops an endless picture show; this is how much of it is watched.
const MOST_WATCHED: u64 = 100_000;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const RELEASED: &str = include_str!("../../../lifework/tests/fixtures/examples.md");

/// A command, and what the page shows it to print.
struct Example<'a> {
    command: &'a str,
    shown: Option<Vec<&'a str>>,
}

fn examples_in(text: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        for line in block.lines() {
            match (language, line.strip_prefix("$ ")) {
                ("sh", _) if line.starts_with("life ") => {
                    examples.push(Example { command: line.split(" #").next().unwrap().trim(), shown: None });
                }
                ("console", Some(command)) => examples.push(Example { command, shown: Some(Vec::new()) }),
                ("console", None) => examples.last_mut().unwrap().shown.as_mut().unwrap().push(line),
                _ => {}
            }
        }
    }
    examples
}

/// Each command that a release showed, after the page that showed it.
fn released_examples() -> impl Iterator<Item = (&'static str, Example<'static>)> {
    let sections = RELEASED.split("\n## ").skip(1).map(|section| section.split_once(" in ").unwrap());
    sections.flat_map(|(page, text)| examples_in(text).into_iter().map(move |example| (page, example)))
}

/// A page leaves out the spaces that end a line, and may put `...` once for some lines.
fn is_shown_as(printed: &str, shown: &[&str]) -> bool {
    let lines = Vec::from_iter(printed.lines().map(str::trim_end));
    match shown.iter().position(|line| *line == "...") {
        Some(gap) => {
            lines.len() >= shown.len()
                && lines.starts_with(&shown[..gap])
                && lines.ends_with(&shown[gap + 1..])
        }
        None => lines == shown,
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// A folder with the samples, and the files that the manual supposes a reader to have.
fn readers_folder() -> Folder {
    let folder = Folder::new();
    copy_folder(&Path::new(ROOT).join("samples"), &folder.path("samples"));
    folder.write("mine.txt", folder.output("garden 100"));
    folder
        .write("post.txt", "Look what I found!\n[code]\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n[/code]\n");
    folder.write("torus.txt", folder.output("run --random 30x20 --seed 1 --every 1 -n 9"));
    fs::create_dir(folder.path("outputs")).unwrap();
    folder.write("outputs/first.txt", folder.read("mine.txt"));
    folder.write("trial.txt", folder.output("samples/trial 100"));
    fs::create_dir(folder.path("submissions")).unwrap();
    for program in ["life.c", "submissions/first.c"] {
        folder.write(program, include_str!("students/life.c"));
    }
    folder.write("torus.c", include_str!("students/torus.c"));
    folder.output("convert gosper-gun huge.mc.gz");
    folder
}

/// Whether `life` succeeds with these arguments, and its stdout and stderr together, as a terminal shows them.
fn watch(folder: &Folder, arguments: &str) -> (bool, String) {
    let (screen, out) = io::pipe().unwrap();
    let errors = out.try_clone().unwrap();
    let mut child =
        folder.command(arguments).stdin(Stdio::null()).stdout(out).stderr(errors).spawn().unwrap();
    let mut printed = Vec::new();
    screen.take(MOST_WATCHED).read_to_end(&mut printed).unwrap();
    (child.wait().unwrap().success(), String::from_utf8_lossy(&printed).into())
}

fn follow(page: &str) {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let mut examples = examples_in(&text);
    assert!(!examples.is_empty(), "{page}");
    for (shown_on, released) in released_examples() {
        if shown_on == page && examples.iter().all(|example| example.command != released.command) {
            examples.push(released);
        }
    }

    let (folder, mut was_passed_over) = (readers_folder(), false);
    for Example { command, shown } in examples {
        let (has_succeeded, printed) = match command.split_once(' ').unwrap() {
            ("cat", _) if was_passed_over => continue,
            ("cat", file) => (true, folder.read(file)),
            ("life", arguments) => watch(&folder, arguments),
            _ => panic!("{page}: no test can run {command}"),
        };
        // The tests need only Rust, which brings no Python, and a C compiler only on Unix.
        was_passed_over = command.starts_with("life check --run")
            && ["is not on the PATH", "cannot confine"].iter().any(|lack| printed.contains(lack));
        let lacks_only_a_terminal = command.starts_with("life view") && printed.contains("terminal");
        let is_marked = |text: &str| text.contains(&format!("{command}   # none"));
        let is_proof = printed.starts_with("none:") && (is_marked(&text) || is_marked(RELEASED));
        let is_verdict = command.starts_with("life check") && printed.contains(" wrong");
        let is_right = shown
            .map_or(has_succeeded || is_proof || (is_verdict && !text.contains(command)), |shown| {
                is_shown_as(&printed, &shown)
            });
        assert!(is_right || was_passed_over || lacks_only_a_terminal, "{page}: {command}\n{printed}");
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
    the_guide: "docs/guide.md",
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
    assert!(released_examples().count() > 50);
    for (page, Example { command, .. }) in released_examples() {
        assert!(PAGES.contains(&page), "no test follows {page}, which showed: {command}");
    }
}

#[test]
fn a_transcript_holds_only_if_the_command_prints_it() {
    let examples = examples_in("Words.\n```console\n$ life a\none\n...\nfour\n$ life b\n```\n");
    let [first, second] = [0, 1].map(|index| examples[index].shown.as_deref().unwrap());
    assert!(is_shown_as("one  \ntwo\nthree\nfour\n", first) && is_shown_as("", second));
    assert!(!is_shown_as("one\nfour\n", first) && !is_shown_as("one\ntwo\nfive\n", first));
    assert!(!is_shown_as("error\n", second));
}
