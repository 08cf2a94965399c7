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
fn marks_are_kept_only_when_asked_for() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 3, y = 1, rule = LifeHistory\nCBA!");
    assert!(stderr(&folder.run("a.rle 1").success()).contains("--keep-states"));
    assert!(folder.output("a.rle 1 --keep-states --format rle").ends_with("rule = LifeHistory\nD2B!\n"));
    assert!(stderr(&folder.run("a.rle 1 --keep-states -o a.cells").success()).contains("which state"));
}
