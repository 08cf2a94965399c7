//! What differs between Windows, macOS and Linux, and what their folders and shells bring with them.

use std::fs;

use crate::{Folder, stderr, stdout};

#[test]
fn wildcards_are_expanded_only_where_no_shell_does_it() {
    let folder = Folder::new();
    for first in [0, 10] {
        folder.run(&format!("census --seed k --first {first} --soups 10 -o a{first}.json")).success();
    }
    let merging = folder.run("census --merge a*.json");
    if cfg!(windows) {
        assert_eq!(stdout(&merging.success()), folder.output("census --merge a0.json a10.json"));
    } else {
        assert!(stderr(&merging.code(1)).contains("a*.json: no such file"));
    }
    assert!(stderr(&folder.run("census --merge b*.json").code(1)).contains("b*.json"));
}

#[test]
fn what_a_system_adds_to_a_folder_is_not_marked() {
    let folder = Folder::new();
    for inner in ["class/__MACOSX", "class/notes"] {
        fs::create_dir_all(folder.path(inner)).unwrap();
    }
    folder.write("class/a.txt", folder.output("garden 20"));
    for name in ["._a.txt", ".DS_Store", "desktop.ini", "Thumbs.db", "~$marks.xlsx", "notes/.DS_Store"] {
        folder.write(&format!("class/{name}"), "\0\x05\x16\x07");
    }
    for _again in 0..2 {
        folder
            .run("check class --start garden -n 20 -o class/marks.csv.GZ --format csv --feedback class/notes")
            .success();
    }
    assert_eq!(fs::read_dir(folder.path("class/notes")).unwrap().count(), 2);
}

#[test]
fn names_that_differ_only_in_case_are_one_file_where_the_system_says_so() {
    let running = Folder::new().run("run glider -n 4 --checkpoint RUN.mc -o run.mc");
    if cfg!(any(windows, target_os = "macos")) {
        assert!(stderr(&running.code(2)).contains("cannot be the output too"));
    } else {
        running.success();
    }
}

#[test]
fn what_powershell_has_redirected_is_read_from_a_file_and_from_a_pipe() {
    let folder = Folder::new();
    let census = stdout(&folder.run("census --seed k --soups 10 --format json").success());
    for (call, text) in [
        ("search --period 1 --all --template", "OO?\nO.?\n???\n"),
        ("identify", "x = 3, y = 3\nbo$2bo$3o!\n"),
        ("census --merge", &census),
    ] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        folder.write("kept.txt", text);
        let wanted = stdout(&folder.run(&format!("{call} kept.txt")).success());
        for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
            folder.write("kept.txt", &bytes);
            assert_eq!(stdout(&folder.run(&format!("{call} kept.txt")).success()), wanted, "{call}");
            if !call.starts_with("census") {
                assert_eq!(
                    stdout(&folder.run_with_input(&format!("{call} -"), &bytes).success()),
                    wanted,
                    "{call}"
                );
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_compiler_that_only_says_how_to_get_one_is_passed_over_and_is_nobodys_verdict() {
    use std::os::unix::fs::symlink;

    let folder = Folder::new();
    folder.write("life.c", crate::programs::LIFE);
    fs::create_dir(folder.path("bin")).unwrap();
    symlink("/usr/bin/false", folder.path("bin/cc")).unwrap();
    let check = |path: String| folder.command("check --run life.c -n 4").env("PATH", path).output().unwrap();
    let stubs = folder.path("bin").display().to_string();
    let alone = check(stubs.clone());
    assert!(alone.stdout.is_empty() && String::from_utf8_lossy(&alone.stderr).contains("cc does not work"));
    assert!(check(format!("{stubs}:{}", std::env::var("PATH").unwrap())).status.success());
}

/// Windows may have no C compiler, so the program is a copy of `life` itself.
#[cfg(windows)]
#[test]
fn an_executable_is_run_and_judged() {
    let folder = Folder::new();
    fs::copy(env!("CARGO_BIN_EXE_life"), folder.path("mine.exe")).unwrap();
    assert!(folder.output("check --run mine.exe -n 4 --strict").contains("is right"));
}
