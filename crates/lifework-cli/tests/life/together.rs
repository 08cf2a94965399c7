//! Features used together: each pair works, or is refused with the reason.

use crate::{Folder, life, stderr, stdout};

fn assert_refused(folder: &Folder, arguments: &str, reason: &str) {
    let message = stderr(&folder.run(arguments).failure());
    assert!(message.contains(reason), "{arguments}: {message}");
}

#[test]
fn a_checkpoint_that_is_opened_as_a_pattern_keeps_its_chance_and_its_marks() {
    let folder = Folder::new();
    for (index, world) in ["--noise 0.01 --synchrony 0.9", "--rule LifeHistory"].iter().enumerate() {
        let run = format!("run --random 16x16 --seed 1 {world}");
        for name in [format!("{index}.mc"), format!("{index}.rle")] {
            folder.run(&format!("{run} -n 3 --checkpoint {name}")).success();
            let cells = |call: &str| {
                folder.run(&format!("{call} --format npy")).success().get_output().stdout.clone()
            };
            assert_eq!(cells(&format!("run {name} -n 10")), cells(&format!("{run} -n 13")), "{name}");
        }
    }
    assert_eq!(folder.output("run 0.mc -n 5 --noise 0.01"), folder.output("run 0.mc -n 5"));
    assert_refused(&folder, "identify 0.mc", "noise 0.01");
    assert_refused(&folder, "check kept.txt --start 0.mc", "draws of its own");
    folder.run("identify 0.mc --noise 0 --synchrony 1").success();
}

#[test]
fn a_placed_pattern_is_advanced_without_the_worlds_noise() {
    let world = "run --place glider@0,0+8 --size 20x20";
    assert_eq!(life(&format!("{world} --noise 0.1 --seed 1")), life(world));
}

#[test]
fn a_pattern_is_not_placed_on_another_background() {
    let folder = Folder::new();
    folder.output("run glider --rule B03/S23 -n 1 -o odd.rle");
    for cells in ["--place glider@0,0+1", "--place odd.rle@0,0", "odd.rle --place glider@50,0+1"] {
        assert_refused(&folder, &format!("run {cells} --rule B03/S23"), "background alternates");
    }
    assert_eq!(life("run --place glider@0,0+2 --rule B03/S23"), life("run glider --rule B03/S23 -n 2"));
}

#[test]
fn options_that_cannot_apply_are_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("brain.rle", "x = 2, y = 2, rule = /2/3\n2A$2B!");
    for (arguments, reason) in [
        ("garden 10 --noise 0.01", "life run FILE -n N"),
        ("check kept.txt --noise 0.1", "draws of its own"),
        ("check kept.txt -n 1 --strict", "--start"),
        ("check kept.txt --start garden -o kept.txt", "would replace"),
        ("check kept.txt --start garden -o garden", "would replace"),
        ("run --place glider@0,0 --edges dead", "--size"),
        ("run --place glider@0,0 --seed 3", "--seed is for"),
        ("run --place glider@0,0 --density 0.3", "--density is for"),
        ("find glider glider --replace brain.rle --rule Life", "state 2"),
    ] {
        assert_refused(&folder, arguments, reason);
    }
    assert_eq!(folder.read("kept.txt"), Folder::KEPT);
}

#[test]
fn a_placed_start_is_checked_strictly() {
    let (folder, world) = (Folder::new(), "--place glider@-40,-20 --size 80x40 --edges dead -n 200");
    folder.write("mine.txt", life(&format!("run {world}")));
    assert!(folder.output(&format!("check mine.txt {world} --strict")).contains("is right"));
}

#[test]
fn a_class_is_marked_twice_and_told_of_untested_edges() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("class")).unwrap();
    ["a", "b"].iter().for_each(|name| folder.write(&format!("class/{name}.txt"), life("garden 20")));
    for _ in 0..2 {
        let marking = folder.run("check class --start garden -n 20 -o class/marks.csv").success();
        assert!(stderr(&marking).contains("every edge"));
        assert_eq!(folder.read("class/marks.csv").lines().count(), 3);
    }
}

#[test]
fn more_slips_are_told_apart() {
    let folder = Folder::new();
    let check = |output: &str, options: &str| {
        stdout(&folder.run_with_input(&format!("check - {options}"), output.as_bytes()))
    };
    // The top row sees the bottom one, and not the other way round.
    folder.write("start.txt", ".....OOO.\n.........\n.........\n.........\n.OOO.....\n");
    let said = check(
        "..O...O..\n......O..\n.........\n..O......\n..O......\n",
        "--start start.txt --edges dead -n 1",
    );
    assert!(said.contains("top and left edges wrap"), "{said}");
    assert!(check(&"0000\n0000\n0000\n0000\n\n".repeat(3), "").contains("incomplete"));
    let blinker = "00000\n00000\n01110\n00000\n00000\n\n";
    assert!(check(&blinker.repeat(4), "").contains("never gets past its start"));
    // Under this rule the cell above the blinker's end sees one live cell, and not two.
    let said = check(&format!("{blinker}00000\n01000\n00000\n00000\n00000\n"), "--rule B4/SV");
    assert!(said.contains("live neighbours: 1\n      .\n    . . .\n      O\n"), "{said}");
}

#[test]
fn a_far_negative_coordinate_is_a_plain_number_in_csv_and_json() {
    let found = life("find block --place block@-100000000000000000000,5 --format csv");
    assert_eq!(found.lines().nth(1), Some("-100000000000000000000,5,identity,0"));
    let found = life("find block --place block@-100000000000000000000,5 --format json");
    assert!(
        found.contains(r#"{"x":-100000000000000000000,"y":5,"transform":"identity","phase":0}"#),
        "{found}"
    );
}

#[test]
fn sizes_can_differ_in_one_side_and_are_then_told_apart_in_a_plot() {
    let folder = Folder::new();
    let table = folder.output("sweep --size 8x8:8x24:8 --runs 2 --seed 1 --format csv --plot sizes.svg");
    let plot = folder.read("sizes.svg");
    assert!(["8x8", "8x16", "8x24"].iter().all(|size| table.contains(size) && plot.contains(size)));
}

#[test]
fn a_rule_with_a_count_that_no_cell_reaches_is_read_back() {
    let folder = Folder::new();
    folder.output("run glider --rule R2,C0,M1,S3,5,B20-25 -o saved.rle");
    assert_eq!(folder.output("saved.rle 1"), life("run glider --rule R2,C0,M1,S3,5,B20-25 -n 1"));
}

#[test]
fn no_row_or_state_of_a_file_is_lost_without_a_word() {
    let folder = Folder::new();
    folder.write("marks.txt", "0000\n#00#\n#00#\n0000\n");
    assert_refused(&folder, "marks.txt 0", "a comment or a row");
    assert_eq!(folder.output("marks.txt 0 --input-format text"), "O  O\nO  O\n");
    folder.write("rows.json", r##"["#--#","#..#"]"##);
    assert_refused(&folder, "rows.json 0", "mix their marks");
    folder.write("states.mcl", "#MCell 4.20\n#GAME Generations\n#L ABC$CBA\n");
    assert!(folder.output("run states.mcl --rule 345/2/4 --format rle").contains("ABC$CBA!"));
    folder.write("post.rle", "Look at this!\nx = 3, y = 3\nbo$2bo$3o!\n");
    assert!(stdout(&folder.run("census --from post.rle").success()).contains("xq4_153"));
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_is_a_loop_of_links_is_an_error() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("loop.rle", folder.path("loop.rle")).unwrap();
    folder.run("run glider -n 10 --checkpoint loop.rle").code(1);
}
