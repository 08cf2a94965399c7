//! `life check --run`, on programs in C and Rust, which are all that a machine with Rust is sure to build.

use std::fs;

use serde_json::Value;

use crate::{Folder, stderr, stdout};

/// A right program for the first exercise. Each test replaces parts of it.
pub const LIFE: &str = include_str!("students/life.c");

/// A right program for the second exercise, which pauses, clears the screen and never ends.
const TORUS: &str = include_str!("students/torus.c");

pub fn edited(source: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(source.into(), |source: String, (old, new)| {
        assert_eq!(source.matches(old).count(), 1, "{old}");
        source.replace(old, new)
    })
}

/// A folder `class` with these programs, in their order.
pub fn class(sources: impl IntoIterator<Item = String>) -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("class")).unwrap();
    for (number, source) in (10..).zip(sources) {
        folder.write(&format!("class/{number}.c"), source);
    }
    folder
}

/// The report on each program of the class.
pub fn marks(folder: &Folder, options: &str) -> Vec<Value> {
    let said = stdout(
        &folder.run(&format!("check --run-each class --unconfined --format json {options}")).stderr(""),
    );
    said.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The verdict and then each cause.
pub fn finding(mark: &Value) -> String {
    let causes = mark["causes"].as_array().unwrap().iter();
    Vec::from_iter([&mark["verdict"]].into_iter().chain(causes).map(|word| word.as_str().unwrap())).join(" ")
}

fn assert_findings(source: &str, options: &str, cases: &[(&[(&str, &str)], &str)]) {
    let marks = marks(&class(cases.iter().map(|(edits, _)| edited(source, edits))), options);
    assert_eq!(marks.len(), cases.len());
    for (mark, (edits, wanted)) in marks.iter().zip(cases) {
        assert_eq!(finding(mark), *wanted, "{edits:?}: {mark}");
    }
}

#[test]
fn a_right_program_is_right_however_it_prints_and_ends() {
    let each = (
        "memcpy(now, later, sizeof now);",
        "memcpy(now, later, sizeof now); printf(\"Step %d\\n\", step + 1); show();",
    );
    assert_findings(
        LIFE,
        "-n 20",
        &[
            (&[], "right"),
            (&[("'O' : ' '", "'#' : '.'"), ("    show();\n", "show(); getchar(); return 7;")], "right"),
            (&[("for (int step", "puts(\"Start:\"); show(); puts(\"End:\"); for (int step")], "right"),
            (&[each, ("    show();\n}", "}")], "right"),
            (
                &[("/* first */", "if (atoi(words[2]) < 1) { puts(\"N must be positive\"); return 1; }")],
                "right",
            ),
            (&[("    show();\n", "if (atoi(words[2]) > 0) show();")], "incomplete"),
        ],
    );
}

#[test]
fn slips_in_reading_counting_and_printing_are_named_alone_and_in_pairs() {
    let (backwards, one_more) = (("(7 - i)", "i"), ("step < atoi", "step <= atoi"));
    assert_findings(
        LIFE,
        "",
        &[
            (&[("int byte;", "signed char byte;")], "wrong stops-at-ff"),
            (&[("!= EOF", "> 0")], "wrong misreads-file"),
            (
                &[("u >= 0 && v >= 0", "u > 0 && v > 0"), ("-now[y][x]", "-(x && y && now[y][x])")],
                "wrong skips-first-line",
            ),
            (&[("memcpy(now, later, sizeof now)", "")], "wrong never-steps"),
            (&[("sizeof now", "sizeof now / 4")], "wrong partial-update"),
            (&[("atoi(words[2])", "words[2][0] - '0'")], "wrong wrong-generation"),
            (&[("x < 80; x++) putchar", "x < 79; x++) putchar")], "wrong wrong-size"),
            (&[("'O' : ' '", "' ' : 'O'")], "wrong inverted"),
            (&[("now[y][x] ? 'O'", "now[y][x] == '1' ? 'O'")], "wrong no-live-cells"),
            (&[backwards, one_more], "wrong bit-order off-by-one"),
            (
                &[
                    ("(7 - i)", "(i * 3 % 8)"),
                    ("later[y][x] =", "now[y][x] ="),
                    ("memcpy(now, later, sizeof now)", ""),
                ],
                "wrong in-place-update misreads-file",
            ),
            (
                &[
                    ("/* first */", "srand(getpid());"),
                    ("now[y][x] ? 'O'", "now[y][x] || rand() % 99 == 0 ? 'O'"),
                ],
                "wrong unrepeatable",
            ),
        ],
    );
}

#[test]
fn a_program_that_makes_its_own_torus_is_judged_though_it_never_ends() {
    assert_findings(
        TORUS,
        "--exercise random",
        &[
            (&[], "right"),
            (&[("step = 0; ;", "step = 0; step < 9;")], "right"),
            (
                &[("[(x + 21 + i % 3) % 22]", "[x + i % 3 - 1 < 0 ? 0 : (x + i % 3 - 1) % 22]")],
                "wrong wrong-edges",
            ),
            (
                &[
                    ("int near = -now[y][x]", "int near = 0"),
                    ("(near | now[y][x]) == 3", "near == 3 || (near == 2 && now[y][x])"),
                ],
                "wrong counts-itself",
            ),
            (&[("memcpy(now, later, sizeof now)", "")], "wrong never-steps"),
            (&[("rand() % 3 == 0", "i % 22 % 5 < 2")], "wrong shared-rows"),
            (&[("usleep(1000)", "if (step == 3) abort()")], "failed crash"),
            (&[("step = 0; ;", "step = 0; step < 1;")], "incomplete"),
        ],
    );
}

#[test]
fn a_class_gets_a_row_and_a_note_each() {
    let folder = class([
        LIFE.into(),
        edited(LIFE, &[("(7 - i)", "i")]),
        edited(LIFE, &[("int byte;", "int byte \x1b[31m")]),
    ]);
    folder.write("class/=notes.txt", "hello\n");
    let call = "check --run-each class --unconfined -o class/marks.csv --feedback class/notes";
    for _again in 0..2 {
        folder.run(call).code(1).stdout("").stderr("");
        let marks = folder.read("class/marks.csv");
        let rows = Vec::from_iter(marks.lines());
        assert_eq!((rows.len(), rows[0]), (5, "file,verdict,first_wrong,right_up_to,cause,explanation"));
        assert_eq!(rows[2], "class/11.c,wrong,0,,bit-order,it reads bytes from the lowest bit");
        assert!(rows[3].contains("failed,,,compile-error,") && rows[4].contains("unreadable"), "{marks}");
    }
    let note = folder.read("class/notes/11.c.txt");
    assert!(note.contains("N = 0 and one live cell") && note.contains("bytearray(400)"), "{note}");
    let note = folder.read("class/notes/12.c.txt");
    assert!(note.contains("error") && !note.contains('\x1b'), "{note}");
    folder.write("class/notes/10.c.txt", "The teacher's own remarks\n");
    assert!(stderr(&folder.run(call).code(2)).contains("would replace"));
}

#[test]
fn a_folder_of_sources_a_rust_file_and_an_executable_are_programs() {
    let folder = class([]);
    fs::create_dir_all(folder.path("class/ann/src")).unwrap();
    let (show, rest) = (&LIFE[..LIFE.find("int main").unwrap()], &LIFE[LIFE.find("int main").unwrap()..]);
    folder.write("class/ann/src/show.c", show);
    folder.write("class/ann/life.h", "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nextern char now[40][80], later[40][80];\nvoid show(void);\n");
    folder.write("class/ann/src/game of life.c", format!("#include \"life.h\"\n{rest}"));
    folder.write("class/ann/test_show.c", "#include <assert.h>\nint main() { assert(0); }\n");
    folder.write(
        "class/bo b.rs",
        "fn main() { let cells: Vec<u8> = Vec::new(); println!(\"{}\", cells[3]); }\n",
    );
    fs::copy(env!("CARGO_BIN_EXE_life"), folder.path("class/life")).unwrap();
    let marks = marks(&folder, "--strict");
    assert_eq!(Vec::from_iter(marks.iter().map(finding)), ["right", "failed crash", "right"], "{marks:?}");
    assert!(marks[1]["details"].as_str().unwrap().contains("index out of bounds"));
}

#[test]
fn a_program_can_be_called_in_another_way() {
    let folder = class([edited(
        LIFE,
        &[
            ("fopen(words[1], \"rb\")", "stdin"),
            ("/* first */", "if (strcmp(words[1], \"a; b\")) return puts(\"usage: no\");"),
        ],
    )]);
    assert!(stdout(&folder.run("check --run class/10.c").code(1)).contains("--command TEMPLATE"));
    let mut call = folder.command("check --run class/10.c --command");
    assert!(call.arg("{program} 'a; b' {n}").output().unwrap().status.success());
}

#[test]
fn a_program_that_asks_for_its_file_crashes_with_advice_until_that_is_typed() {
    let asks = r#"char name[99], n[99]; scanf("%98s %98s", name, n); words = (char *[]){"", name, n};"#;
    let folder = class([edited(LIFE, &[("/* first */", asks)])]);
    assert!(
        stdout(&folder.run("check --run class/10.c").code(1)).contains("opens the file that it is given")
    );
    assert_eq!(finding(&marks(&folder, "--command {program} --input {file} --input {n}")[0]), "right");
}

#[test]
fn of_several_programs_in_a_folder_the_one_that_is_tried_is_named() {
    let folder = class([]);
    folder.write("class/life.c", LIFE);
    assert!(!folder.output("check --run class").contains("life.c"));
    folder.write("class/torus.c", TORUS);
    assert!(folder.output("check --run class").contains("of its programs, life.c was tried"));
}

#[test]
fn a_missing_compiler_and_a_wrong_call_are_errors_and_no_verdict() {
    let folder = class([LIFE.into()]);
    let ended = folder.command("check --run class/10.c").env("PATH", "").output().unwrap();
    assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("install a C compiler"));
    for (call, cause) in [
        ("check --run class/10.c --start garden", "cannot be used with"),
        ("check kept.txt --timeout 3", "--timeout"),
        ("check --run class/10.c --command {program}", "no {n}"),
        ("check --run class/10.c --exercise random --strict", "needs the start"),
        ("check --run class/10.c -o class/10.c --format csv", "replace this input"),
    ] {
        assert!(stderr(&folder.run(call).code(2)).contains(cause), "{call}");
    }
    let said = stdout(&folder.run("check class/10.c").code(1));
    assert!(said.contains("C source") && said.contains("--run"), "{said}");
}
