use std::fs;

use crate::{Folder, GARDEN, life, stderr, stdout};

#[test]
fn a_pattern_survives_a_chain_of_formats() {
    let folder = Folder::new();
    let chain = ["gosper-gun", "a.rle", "b.mc.gz", "c.cells", "d.lif", "e.life105", "f.txt", "g.bits", "h"];
    for pair in chain.windows(2) {
        assert_eq!(folder.output(&format!("convert {} {}", pair[0], pair[1])), "");
    }
    assert_eq!(folder.output("run h"), life("run gosper-gun"));
    assert!(folder.read("a.rle").contains("#O Bill Gosper") && folder.read("h").contains("x = 36, y = 9"));
    assert!(fs::read(folder.path("b.mc.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
}

#[test]
fn streams_and_world_options_work() {
    let arguments = "convert - - --rule HighLife --size 8x6 --edges klein";
    let finished = Folder::new().run_with_input(arguments, b"OOO\n").success().stderr("");
    assert!(stdout(&finished).ends_with("rule = B36/S23:K8*,6\n3o!\n"), "{}", stdout(&finished));
}

#[test]
fn a_file_converts_onto_itself() {
    let folder = Folder::new();
    let entries = folder.entries();
    folder.output("convert garden garden --format mc");
    assert!(folder.read("garden").starts_with("[M2]"));
    folder.output("convert garden ./garden --format packed");
    assert_eq!((fs::read(folder.path("garden")).unwrap(), folder.entries()), (GARDEN.into(), entries));
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("vast.rle", "o1000000000$1000000000bo!");
    let entries = folder.entries();
    for (arguments, code, cause) in [
        ("convert missing kept.txt", 1, "no such file"),
        ("convert kept.txt kept.txt", 1, "kept.txt"),
        ("convert vast.rle kept.txt", 1, "macrocell"),
        ("convert garden kept.txt --format json", 2, "holds no cells"),
        ("convert garden picture.jpg", 2, "--format"),
        ("convert garden", 2, "<OUT>"),
    ] {
        let message = stderr(&folder.run(arguments).code(code).stdout(""));
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, entries));
    }
}

#[test]
fn there_is_a_warning_for_just_what_does_not_read_back() {
    let folder = Folder::new();
    for (source, fact) in [
        ("x = 3, y = 1, rule = B36/S23\n3o!", "the rule B36/S23"),
        ("x = 3, y = 1, rule = B3/S23:T8,8\n3o!", "the 8x8 grid with wrap edges"),
        ("x = 3, y = 1, rule = B3/S23:P0,8\n3o!", "the infinite by 8 grid with dead edges"),
        ("#CXRLE Pos=0,0 Gen=7\nx = 3, y = 1\n3o!", "the generation 7"),
    ] {
        folder.write("in", source);
        let facts = |name: &str| {
            let report = folder.output(&format!("run {name} --format json"));
            report.split_once("\"bounds\"").unwrap().0.to_owned()
        };
        for format in ["rle", "mc", "cells", "life105", "life106"] {
            let warning = stderr(&folder.run(&format!("convert in out --format {format}")).success());
            let is_right =
                if facts("in") == facts("out") { warning.is_empty() } else { warning.contains(fact) };
            assert!(is_right, "{format}, {fact}: {warning}");
        }
    }
}

#[test]
fn a_named_format_warns_once_of_what_changes_a_later_run() {
    let folder = Folder::new();
    folder.output("run glider --rule B03/S23 -n 1 -o odd.rle");
    for (call, loss) in [
        ("run glider --rule B03/S23 -n 1 --format life105", "the background is alive"),
        ("run glider --rule B36/S23 -n 3 --every 1 --format cells", "the rule B36/S23"),
        ("run --random 8x8 --seed 1 --rule B03/S23 -o m.rle", "Golly"),
        ("convert m.rle again.rle", "Golly"),
        ("convert odd.rle m.life105 --format life105", "the background is alive"),
    ] {
        let said = stderr(&folder.run(call).success());
        assert!(said.contains(loss) && said.lines().count() == 1, "{call}: {said}");
    }
    assert!(stderr(&folder.run("run glider -n 2 --every 1 -o m.npy").code(2)).contains("one generation"));
}
