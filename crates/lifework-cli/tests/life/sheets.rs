use std::fs;

use crate::{Folder, stderr};

#[test]
fn a_sheet_comes_beside_the_counts_of_a_search_or_of_a_saved_census() {
    let folder = Folder::new();
    folder.output("census --seed k --soups 50 -o counts.json --sheet objects.rle");
    let table = folder.output("census --merge counts.json --sheet objects.png");
    assert!(fs::read(folder.path("objects.png")).unwrap().starts_with(b"\x89PNG"));
    let found = folder.output("identify objects.rle");
    assert!(["block", "glider", "loaf"].iter().all(|name| table.contains(name) && found.contains(name)));
}

#[test]
fn what_has_no_shape_is_left_out_with_a_word() {
    let folder = Folder::new();
    let said = stderr(&folder.run("census --from BLSE --sheet objects.rle").success());
    assert!(said.contains("objects.rle lacks") && said.contains("yl144"), "{said}");
    assert!(folder.read("objects.rle").contains("no shape: block-laying switch engine"));
}

#[test]
fn a_sheet_that_cannot_be_written_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("own.rle", "3o!");
    for (arguments, cause) in [
        ("--soups 1e15 --sheet objects.jpg", ".png"),
        ("--soups 1e15 --sheet missing/objects.png", "missing"),
        ("--soups 1e15 --sheet objects.cells --rule B36/S23", "the rule"),
        ("--soups 1e15 --sheet kept.txt -o ./kept.txt", "of its own"),
        ("--soups 1e15 --sheet saved.rle --checkpoint saved.rle", "of its own"),
        ("--from own.rle --sheet own.rle", "replace this input"),
    ] {
        let said = stderr(&folder.run(&format!("census {arguments}")).failure().stdout(""));
        assert!(said.contains(cause), "{arguments}: {said}");
    }
    assert_eq!((folder.read("own.rle").as_str(), folder.entries()), ("3o!", 3));
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_does_not_lose_the_other() {
    let folder = Folder::new();
    for name in ["full.png", "full.json"] {
        std::os::unix::fs::symlink("/dev/full", folder.path(name)).unwrap();
    }
    assert!(
        crate::stdout(&folder.run("census --seed k --soups 50 --sheet full.png").code(1)).contains("block")
    );
    folder.run("census --seed k --soups 50 -o full.json --sheet objects.rle").code(1);
    assert!(folder.read("objects.rle").contains("block"));
}
