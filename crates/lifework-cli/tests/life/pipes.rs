//! A verdict, and a file that was asked for, do not depend on whoever reads stdout.

use std::process::Stdio;

use crate::Folder;

/// The exit code, when the pipe's reader has gone before the start.
fn unread(folder: &Folder, arguments: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    folder.command(arguments).stdout(writer).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_verdict_stands() {
    let folder = Folder::new();
    folder.write("mine.txt", folder.output("garden 7"));
    for (generation, code) in [(7, 0), (9, 1)] {
        for format in ["text", "json", "csv"] {
            let call = format!("check mine.txt --start garden -n {generation} --format {format}");
            assert_eq!(unread(&folder, &call), Some(code), "{call}");
        }
    }
}

#[test]
fn a_sweep_still_writes_its_files() {
    let (folder, sweep) = (Folder::new(), "sweep --size 8x8 --seed 1 --runs 3000 --per-run --format csv");
    for option in ["--plot a.svg", "--series a.csv", "--series-plot b.svg", "--series - -o b.csv"] {
        let name = option.rsplit(' ').next().unwrap();
        assert_eq!(unread(&folder, &format!("{sweep} {option}")), Some(0));
        let written = folder.read(name);
        folder.run(&format!("{sweep} {option}")).success();
        assert_eq!(written, folder.read(name), "{option}");
    }
}

#[test]
fn work_that_is_only_for_the_reader_ends_with_it() {
    for call in ["run --random 9x9 --every 1", "sweep --size 8x8 --runs 1e15 --per-run --format csv"] {
        assert_eq!(unread(&Folder::new(), call), Some(0), "{call}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_that_loops_for_ever_is_checked() {
    let folder = Folder::new();
    let script = "life run garden --every 1 | life check - --start garden -n 20";
    let output = folder.script(script).output().unwrap();
    assert!(output.stdout.starts_with(b"standard input is right: it shows generations 0 to 20\n"));
}
