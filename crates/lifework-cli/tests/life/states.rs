//! The options for rules with more than two states.

use assert_cmd::assert::OutputAssertExt;

use crate::{Folder, stderr, stdout};

const RULE: &str = "@RULE Mine\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1003\n";

#[test]
fn a_rule_file_is_found_by_its_path_its_folder_or_the_setting() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("rules")).unwrap();
    folder.write("rules/Mine.rule", RULE);
    folder.write("a.rle", "x = 1, y = 1, rule = Mine\nA!");
    let refusal = stderr(&folder.run("a.rle 1").code(1));
    assert!(
        ["no Mine.rule in '.'", "LIFE_RULES", "--rule-folder"].iter().all(|part| refusal.contains(part)),
        "{refusal}"
    );
    let call = "a.rle 1 --format json";
    let by_setting = stdout(&folder.command(call).env("LIFE_RULES", "rules").assert().success());
    assert!(by_setting.contains(r#""states":{"3":1}"#), "{by_setting}");
    for options in ["--rule-folder none --rule-folder rules", "--rule rules/Mine.rule"] {
        assert_eq!(folder.output(&format!("{call} {options}")), by_setting);
    }
    assert!(
        folder
            .output("sweep --size 4x4 --seed 1 --runs 2 --rule Mine --rule-folder rules --format json")
            .contains(r#""settled":2"#)
    );
}

#[test]
fn marks_are_kept_and_only_odd_states_are_alive() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 3, y = 1, rule = LifeHistory\nCBA!");
    assert!(folder.output("a.rle 1 --format rle").ends_with("rule = LifeHistory\nD2B!\n"));
    let report = folder.output("a.rle 1 --format json");
    assert!(
        report.contains(r#""population":0,"rule":"LifeHistory","bounds":null,"states":{"2":2,"4":1}"#),
        "{report}"
    );
    assert!(folder.output("a.rle 0 --rule Life --format rle").ends_with("rule = B3/S23\nobo!\n"));
    for call in [
        "run r-pentomino -n 90",
        "run r-pentomino -n 90 --every 9 --activity --format csv",
        "find glider r-pentomino -n 200 --any-orientation --any-phase",
        "find glider r-pentomino -n 200 --any-orientation --any-phase --remove --format bits",
        "sweep --size 9x9 --runs 9 --seed 1",
    ] {
        assert_eq!(folder.output(&format!("{call} --rule LifeHistory")), folder.output(call), "{call}");
    }
    folder.write("mine.txt", folder.output("garden 5"));
    folder.output("check mine.txt --start garden -n 5 --rule LifeHistory");
}

#[test]
fn a_table_that_the_header_does_not_name_needs_the_rule() {
    let folder = Folder::new();
    folder.write("a.rle", format!("x = 1, y = 1\no!\n{RULE}"));
    assert!(stderr(&folder.run("a.rle 1").code(1)).contains("'Mine', which its header does not name"));
    assert!(folder.output("a.rle 1 --rule Mine --format json").contains(r#""states":{"3":1}"#));
}
