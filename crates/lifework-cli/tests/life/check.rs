use crate::{Folder, stderr, stdout};

/// A folder `class` with a right, a wrong, an unfinished and a crashed program's output.
fn class() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("class")).unwrap();
    folder.write("class/a.txt", folder.output("garden 500"));
    folder.write("class/b.txt", folder.output("garden 500 --edges wrap"));
    folder.write("class/c.txt", folder.output("garden 3 --every 1"));
    folder.write("class/d.txt", "Segmentation fault\n");
    folder.write("class/.DS_Store", "");
    folder
}

#[test]
fn one_output_is_explained() {
    let folder = class();
    let check = |name: &str| folder.run(&format!("check class/{name}.txt --start garden -n 500")).stderr("");
    check("a").success().stdout("class/a.txt is right: it shows generation 500\n");
    let said = stdout(&check("b").code(1));
    assert!(said.starts_with("class/b.txt is wrong: its edges wrap\n\nGeneration 500: "), "{said}");
    assert!(
        stdout(&check("c").code(1)).contains("generations 0 to 3 rightly, but stops before generation 500")
    );
}

#[test]
fn a_folder_is_checked_in_one_call() {
    let folder = class();
    let check = |options: &str| {
        stdout(&folder.run(&format!("check class gone --start garden -n 500 {options}")).code(1))
    };
    let csv = "file,verdict,first_wrong,right_up_to,cause,explanation\nclass/a.txt,right,,500,,it shows generation 500\n\
               class/b.txt,wrong,500,,wrapped-edges,its edges wrap\n\
               class/c.txt,incomplete,,3,,\"it shows generations 0 to 3 rightly, but stops before generation 500\"\n\
               class/d.txt,unreadable,,,,it has no picture 80 cells wide and 40 rows high; it starts with 'Segmentation fault'\n\
               gone,unreadable,,,,no such file; check the name\n";
    assert_eq!(check("-o marks.csv") + &folder.read("marks.csv").replace('\\', "/"), csv);
    let json = check("--format json").replace("\\\\", "/");
    let second = r#"{"file":"class/b.txt","verdict":"wrong","first_wrong":500,"right_up_to":null,"cause":"wrapped-edges","explanation":"its edges wrap","causes":["wrapped-edges"],"details":"Generation 500: "#;
    assert!(json.lines().count() == 5 && json.lines().nth(1).unwrap().starts_with(second), "{json}");
    let table = check("");
    assert!(
        table.contains("its edges wrap")
            && table.contains("no such file")
            && table.contains("1 of 5 are right")
    );
}

#[test]
fn a_generation_past_64_bits_is_still_a_number() {
    let folder = Folder::new();
    folder.write("far.txt", folder.output("garden 1e30"));
    let json = folder.output("check far.txt --start garden -n 1e30 --format json");
    assert!(json.contains(&format!(r#""right_up_to":1{},"#, "0".repeat(30))), "{json}");
}

#[test]
fn a_program_may_make_its_own_start_under_any_rule_and_edges() {
    let folder = Folder::new();
    let options = "--rule B36/S23 --edges dead";
    let output =
        folder.output(&format!("run --random 30x20 --seed 1 -n 9 --every 1 --format bits {options}"));
    folder.run_with_input(&format!("check - {options}"), output.as_bytes()).success();
    folder.run_with_input("check -", output.as_bytes()).code(1);
}

#[test]
fn a_wrong_call_is_told_from_a_wrong_output() {
    for (call, cause) in [
        ("check kept.txt --start glider", "bounded grid"),
        ("check kept.txt --strict", "--start"),
        ("check - --start -", "only once"),
    ] {
        assert!(stderr(&Folder::new().run(call).code(2)).contains(cause), "{call}");
    }
}
