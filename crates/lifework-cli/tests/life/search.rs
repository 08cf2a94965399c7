//! `life search`. The search's own crate tests its answers; these are of the options, the output and the exit code.

use serde_json::Value;

use crate::{Folder, life, stderr, stdout};

fn json(folder: &Folder, arguments: &str, code: i32) -> Value {
    serde_json::from_str(&stdout(&folder.run(&format!("search {arguments} --format json")).code(code)))
        .unwrap()
}

#[test]
fn what_is_found_opens_under_its_rule() {
    assert_eq!(life("search --period 2 --size 3x3"), "#C xp2_7\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
    let folder = Folder::new();
    folder.output("search --period 4 --move=-1,1 --width 6 --rule BriansBrain --smallest -o ship.rle");
    let identity: Value = serde_json::from_str(&folder.output("identify ship.rle --format json")).unwrap();
    assert_eq!((&identity["period"], &identity["speed"]), (&4.into(), &"c/4 diagonal".into()));
}

#[test]
fn each_outcome_has_its_word_and_its_exit_code() {
    let folder = Folder::new();
    let found = json(&folder, "--period 1 --size 4x4 --all", 0);
    assert_eq!((&found["outcome"], &found["count"]), (&"found".into(), &13.into()));
    let block = serde_json::json!({"rle": "x = 2, y = 2, rule = B3/S23\n2o$2o!\n", "population": 4, "apgcode": "xs4_33"});
    assert_eq!(found["patterns"][0], block);
    let none = serde_json::json!({"outcome": "none", "count": 0, "patterns": [], "partial": null});
    assert_eq!(json(&folder, "--period 3 --size 5x5", 1), none);
    assert_eq!(json(&folder, "--period 19 --size 14x14 --timeout 0.05", 1)["outcome"], "stopped");
    assert_eq!(json(&folder, "--period 1 --size 9x9 --all --max-memory 2M", 1)["outcome"], "stopped");
}

#[test]
fn a_file_of_patterns_is_written_only_for_a_whole_answer() {
    let folder = Folder::new();
    assert!(
        stderr(&folder.run("search --period 3 --size 5x5 -o kept.txt").code(1).stdout(""))
            .starts_with("none:")
    );
    let said = stderr(&folder.run("search --period 1 --size 9x9 --all --max-memory 8M -o kept.txt").code(1));
    assert!(
        said.contains("stopped: the search needs more than the memory limit")
            && said.contains("--max-memory"),
        "{said}"
    );
    assert_eq!(folder.read("kept.txt"), Folder::KEPT);
    assert!(folder.read("kept.txt.stopped-1").contains("OO"));
}

#[test]
fn a_parent_runs_into_its_child_where_that_stands() {
    let folder = Folder::new();
    folder.output("run --place lwss@1000000000000,-7 --rule HighLife -o child.mc");
    folder.output("search --parent child.mc -n 2 -o parent.rle");
    assert!(folder.read("parent.rle").contains("B36/S23"));
    let cells = |call: &str| stdout(&folder.run(&format!("run {call} --format life106")).success());
    assert_eq!(cells("parent.rle -n 2"), cells("child.mc"));
}

#[test]
fn a_template_comes_from_a_file_or_from_standard_input() {
    let (folder, corner) = (Folder::new(), "OO?\r\nO.?\r\n???\r\n");
    folder.write("corner.txt", corner);
    let call = "search --period 1 --all --format apgcode --template";
    assert_eq!(folder.output(&format!("{call} corner.txt")), "xs5_253\nxs6_356\n");
    assert_eq!(
        stdout(&folder.run_with_input(&format!("{call} -"), corner.as_bytes()).success()),
        "xs5_253\nxs6_356\n"
    );
}

#[test]
fn a_finished_checkpoint_gives_its_answer_again_and_no_other() {
    let (folder, call) = (Folder::new(), "search --period 2 --size 5x5 --all --checkpoint saved.json");
    let first = folder.output(call);
    let again = folder.run(call).success();
    assert!(stdout(&again) == first && stderr(&again).contains("resuming"));
    assert!(stderr(&folder.run(&call.replace("5x5", "5x4")).code(1).stdout("")).contains("another size"));
}

#[test]
fn a_wrong_call_or_a_bad_file_is_told_its_cause() {
    let folder = Folder::new();
    folder.write("bad.txt", "??\n?x\n");
    for (arguments, code, cause) in [
        ("--period 3", 2, "--size"),
        ("--size 5x5", 2, "give the period"),
        ("--period 3 --size 5x5 --width 5", 2, "cannot be used with"),
        ("--period 3 --width 5 --move 1", 2, "such as 1,0"),
        ("--speed c/3 --width 5", 2, "--period 5 --move 2,0"),
        ("--period 2 --size 5x5 --symmetry D2", 2, "choose from C1"),
        ("--period 2 --size 5x5 --format csv", 2, "choose rle or json"),
        ("--period 2 --size 5x5 --all -o all.mc", 2, "only one pattern"),
        ("--parent glider --format apgcode", 2, "with a period"),
        ("--template bad.txt -o bad.txt", 2, "replace this input"),
        ("--period 2 --size 5x5 --rule HighLife -o found.cells", 1, "does not record"),
        ("--period 2 --size 5x5 --rule Bosco", 1, "cannot be searched"),
        ("--parent garden", 1, "--edges none"),
        ("--template bad.txt", 1, "bad.txt: line 2: 'x' is no cell"),
        ("--template absent.txt", 1, "absent.txt: no such file"),
    ] {
        let said = stderr(&folder.run(&format!("search {arguments}")).code(code).stdout(""));
        assert!(said.contains(cause), "{arguments}: {said}");
    }
}
