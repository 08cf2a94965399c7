//! What `life check` says of one output.

use crate::{Folder, GARDEN, stderr, stdout};

/// What `life check` says of what another call prints.
fn verdict(theirs: &str, generations: u64, code: i32) -> String {
    let folder = Folder::new();
    folder.write("backwards", Vec::from_iter(GARDEN.iter().map(|byte| byte.reverse_bits())));
    folder.write("mine.txt", folder.output(theirs));
    stdout(&folder.run(&format!("check mine.txt --start garden -n {generations}")).code(code))
}

#[test]
fn right_pictures_are_right_in_any_usual_layout() {
    assert!(verdict("garden 7 --format bits", 7, 0).contains("generation 7"));
    let folder = Folder::new();
    let series = folder.output("garden 3 --every 1");
    let trimmed = Vec::from_iter(series.lines().map(str::trim_end)).join("\r\n") + "\r\n";
    let headed = format!("Generation 0\n{}", series.replace("\n\n", "\nGeneration 1:\n"));
    for layout in [series.replace("\n\n", "\n"), series.replace(' ', "."), trimmed, headed, series] {
        let said = stdout(&folder.run_with_input("check - --start garden -n 3", layout.as_bytes()).success());
        assert!(said.contains("generations 0 to 3"), "{said}");
    }
}

#[test]
fn the_usual_slips_are_named() {
    assert!(verdict("garden 11", 10, 1).contains("a step too many"));
    assert!(verdict("garden 9", 10, 1).contains("a step too few"));
    assert!(verdict("garden 500 --edges wrap", 500, 1).contains("your edges wrap"));
    assert!(verdict("backwards 10", 10, 1).contains("each byte backwards"));
    assert!(verdict("garden 50 --rule B36/S23", 50, 1).contains("follows the rule B36/S23"));
    assert!(verdict("garden 50 --rule B368/S245", 50, 1).contains("Print generations 0 to 50"));
}

#[test]
fn a_series_shows_the_first_wrong_cell_and_its_neighbours() {
    let folder = Folder::new();
    folder.write("start.txt", ".....\n.OOO.\n.....\n");
    folder.write("mine.txt", "     \n OOO \n     \n\n  O  \n OO  \n  O  \n");
    let said = stdout(&folder.run("check mine.txt --start start.txt -n 1 --edges dead").code(1));
    let wanted = "Generation 1, the first that differs: 1 of 15 cells are wrong.\n\n\
                  Row 1, column 1 (from 0) should be dead.\n\
                  In generation 0 it was alive, with live neighbours: 1\n    . . .\n    . O O\n    . . .\n";
    assert!(said.ends_with(wanted), "{said}");
}

#[test]
fn what_is_no_picture_of_the_grid_is_refused() {
    assert!(
        stdout(&Folder::new().run("check kept.txt --start garden -n 1").code(1)).contains("40 rows high")
    );
    assert!(stderr(&Folder::new().run("check kept.txt --start glider").code(2)).contains("bounded grid"));
}
