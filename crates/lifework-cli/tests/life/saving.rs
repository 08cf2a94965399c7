//! What is written keeps what a run depends on, and takes the place of no input.

use crate::{Folder, stderr, stdout};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

#[test]
fn a_world_saved_under_chance_runs_on_exactly_and_flags_override_it() {
    let (folder, run) = (Folder::new(), "run --random 30x20 --seed 5 --noise 0.02 --synchrony 0.9");
    let unbroken = folder.output(&format!("{run} -n 12"));
    for name in ["a.rle", "a.mc.gz"] {
        folder.output(&format!("{run} -n 7 -o {name}"));
        folder.output(&format!("convert {name} b.rle"));
        assert_eq!(folder.read("b.rle").matches("lifework-chance").count(), 1);
        assert_eq!(folder.output("b.rle 5"), unbroken);
        assert_eq!(folder.output(&format!("run {name} -n 5 --seed 5")), unbroken);
        assert_ne!(folder.output(&format!("run {name} -n 5 --seed 6")), unbroken);
    }
    assert!(
        folder
            .output("run a.rle --noise 0.5 --format json")
            .contains(r#""seed":5,"synchrony":0.9,"noise":0.5"#)
    );
    assert!(!folder.output("run a.rle --noise 0 --synchrony 1 --edges none --format rle").contains("chance"));
    folder.write("c.rle", folder.read("a.rle").replace("noise=0.02", "noise=2%"));
    assert!(stderr(&folder.run("c.rle 1").code(1)).contains("gives no chance"));
}

#[test]
fn an_extension_that_would_drop_something_is_refused_before_the_work() {
    let folder = Folder::new();
    for (world, name, format, loss) in [
        ("glider --rule LifeHistory", "a.life105", "life105", "which state"),
        ("glider --rule HighLife", "a.cells", "cells", "the rule B36/S23"),
        ("glider --rule HighLife", "a.apgcode", "apgcode", "the rule B36/S23"),
        ("glider --size 9x9", "a.lif.gz", "life106", "9x9 grid"),
        ("glider --size 9x9 --noise 0.1 --seed 1", "a.life105", "life105", "noise 0.1"),
        ("glider --rule B03/S23", "a.life105", "life105", "background"),
        ("glider --size 40x80 --edges dead", "a.bin", "packed", "reads back as 80x40"),
        ("glider --size 80x40", "a.bin", "packed", "wrap edges"),
    ] {
        let refusal =
            stderr(&folder.run(&format!("run {world} -n 1e99 --checkpoint c.mc -o {name}")).code(1));
        assert!(refusal.contains(loss) && refusal.contains(".rle"), "{refusal}");
        assert_eq!(folder.entries(), 2);
        Folder::new().run(&format!("run {world} -o {name} --format {format}")).success();
    }
    folder.run("convert garden a.cells").code(1);
    folder.run("find block garden --remove -o a.cells").code(1);
    for picture in ["a.txt", "a.bits", "a.npy", "a.pbm"] {
        folder.output(&format!("run glider --rule BriansBrain --size 9x9 -n 1 -o {picture}"));
    }
}

#[test]
fn a_report_or_a_picture_never_replaces_an_input() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("class")).unwrap();
    let rule = include_str!("../../../lifework/src/rule/wireworld.rule");
    let inputs =
        [("g.rle", GLIDER), ("g.png", GLIDER), ("WireWorld.rule", rule), ("class/ann.txt", "OO\nOO\n")];
    inputs.iter().for_each(|(name, content)| folder.write(name, content));
    std::fs::hard_link(folder.path("g.rle"), folder.path("link.json")).unwrap();
    for call in [
        "find block g.rle -o ./g.rle --format json",
        "find block g.rle -o link.json",
        "find g.rle block -o g.rle --remove",
        "find block block --replace g.rle -o g.rle",
        "find block --place g.rle@0,0 -o link.json",
        "check kept.txt --start g.rle --size 9x9 -o link.json",
        "check kept.txt --place g.rle@0,0 --size 9x9 -o link.json",
        "check class -o class/ann.txt",
        "run g.rle -o link.json",
        "run g.rle -o g.rle --format text",
        "run garden -o garden",
        "run g.rle --rule WireWorld -o WireWorld.rule --format rle",
        "convert g.rle g.rle --format apgcode",
        "render g.png -o g.png",
    ] {
        assert!(stderr(&folder.run(call).code(2)).contains("would replace this input"), "{call}");
    }
    inputs.iter().for_each(|(name, content)| assert_eq!(folder.read(name), *content));
    folder.output("g.rle 4 -o g.rle");
    folder.output("class/ann.txt 4 -o class/ann.txt");
    for report in ["class/marks.csv", "class/marks.json", "class/marks.txt.gz"] {
        for _ in 0..2 {
            folder.output(&format!("check class --start block --size 2x2 --edges dead -n 0 -o {report}"));
        }
        std::fs::remove_file(folder.path(report)).unwrap();
    }
}

#[test]
fn edges_need_a_size_unless_a_picture_shows_it() {
    let folder = Folder::new();
    folder.write("g.rle", GLIDER);
    for pattern in ["glider", "g.rle", "xq4_153"] {
        assert!(stderr(&folder.run(&format!("run {pattern} --edges wrap")).code(2)).contains("--size"));
    }
    for picture in ["a.txt", "a.bits", "a.npy", "a.pbm"] {
        folder.output(&format!("run glider --size 7x5 -o {picture}"));
        assert!(folder.output(&format!("run {picture} --edges dead --format json")).contains(":P7,5"));
    }
}

#[test]
fn a_world_that_has_not_settled_is_written_but_is_no_success() {
    let folder = Folder::new();
    assert!(stderr(&folder.run("run acorn --until-settled -n 50 -o a.rle").code(1)).contains("raise -n"));
    assert!(folder.read("a.rle").contains("Gen=50"));
    assert!(stdout(&folder.run("run acorn --until-settled -n 50 --format json").success()).contains("false"));
}

#[test]
fn a_file_is_never_replaced_with_less_than_it_holds() {
    let (folder, two) = (Folder::new(), "x = 3, y = 3\nbo$2bo$3o!\nx = 2, y = 2\n2o$2o!\n");
    folder.write("two.rle", two);
    for call in
        ["convert two.rle two.rle", "run two.rle -n 4 -o ./two.rle", "run --place two.rle@0,0 -o two.rle"]
    {
        assert!(stderr(&folder.run(call).code(1)).contains("also holds another pattern"), "{call}");
    }
    let from_input = folder
        .command("convert - two.rle")
        .stdin(std::fs::File::open(folder.path("two.rle")).unwrap())
        .output();
    assert_eq!((from_input.unwrap().status.code(), folder.read("two.rle").as_str()), (Some(1), two));
    folder.output("convert two.rle first.rle");
    folder.output("convert first.rle first.rle");
    folder.write("old.lif", "#Life 1.05\n#D A block\n**\n**\n");
    assert!(stderr(&folder.run("convert old.lif old.lif").code(1)).contains("also holds comments"));
}

#[test]
fn a_noisy_world_is_placed_only_under_a_chance_that_is_given() {
    let folder = Folder::new();
    folder.output("run --random 9x9 --seed 1 --noise 0.05 -o noisy.rle");
    let call = "run --place noisy.rle@-4,-4 --size 9x9 -n 3";
    assert!(stderr(&folder.run(call).code(1)).contains("--noise"));
    assert_eq!(folder.output(&format!("{call} --noise 0")), folder.output("run noisy.rle -n 3 --noise 0"));
}

#[cfg(target_os = "linux")]
#[test]
fn figures_whose_file_fails_at_the_end_are_printed() {
    let folder = Folder::new();
    for call in ["census --seed k --soups 9 --format csv", "sweep --size 9x9 --runs 3 --seed 1 --format csv"]
    {
        assert_eq!(crate::stdout(&folder.run(&format!("{call} -o /dev/full")).code(1)), folder.output(call));
    }
}
