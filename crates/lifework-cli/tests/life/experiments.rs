//! Chance, activity, series of arrays and sweeps over lists.

use crate::{Folder, life, stderr, stdout};

const NOISY: &str = "run --random 70x9 --seed 1 --synchrony 0.8 --noise 0.02";

#[test]
fn a_run_under_chance_resumes_to_the_same_cells() {
    let folder = Folder::new();
    folder.run(&format!("{NOISY} -n 7 --checkpoint run.mc")).success();
    let resumed = folder.run(&format!("{NOISY} -n 20 --checkpoint run.mc")).success();
    assert_eq!(stdout(&resumed), life(&format!("{NOISY} -n 20")));
    for other in ["", "--synchrony 0.8", "--synchrony 0.8 --noise 0.03"] {
        let refused = folder.run(&format!("run --random 70x9 --seed 1 {other} -n 30 --checkpoint run.mc"));
        assert!(stderr(&refused.code(1)).contains("a different run"), "{other}");
    }
}

#[test]
fn a_pattern_under_chance_reports_its_seed_and_a_saved_file_warns() {
    let (folder, call) = (Folder::new(), "run garden -n 5 --noise 0.1");
    let first = folder.run(call).success();
    let seed = stderr(&first).replace("seed:", "--seed");
    assert_eq!(folder.output(&format!("{call} {seed}")), stdout(&first));
    let saved = folder.run(&format!("{call} {seed} -o later.rle")).success();
    assert!(stderr(&saved).contains("noise 0.1"), "{}", stderr(&saved));
}

#[test]
fn what_chance_rules_out_is_refused_with_the_reason() {
    for (call, reason) in [
        ("run glider --noise 0.1 -n 1", "finite grid"),
        ("run --random 9x9 --seed 1 --noise 0.1 --until-settled", "same future"),
        ("identify --random 9x9 --seed 1 --synchrony 0.5", "same future"),
        ("run --random 9x9 --seed 1 --noise 0.1 --rule BriansBrain", "two states"),
        ("run --random 64x64 --seed 1 --noise 0.1 -n 1 --engine hashlife", "chance rules out"),
        ("run --random 9x9 --synchrony 1.5", "1.5"),
    ] {
        let refused = stderr(&Folder::new().run(call).failure().stdout(""));
        assert!(refused.contains(reason), "{call}: {refused}");
    }
}

#[test]
fn activity_is_against_the_generation_before_and_not_the_row_before() {
    let csv = life("run r-pentomino -n 4 --every 2 --activity --format csv");
    let last_two = |line: &str| Vec::from_iter(line.split(',').skip(7)).join(" ");
    assert_eq!(Vec::from_iter(csv.lines().map(last_two)), ["births deaths", " ", "3 2", "2 3"]);
    assert!(life("run blinker -n 1e9 --activity --format json").contains(r#""births":2,"deaths":2"#));
}

#[test]
fn a_series_in_npy_is_one_array_of_the_pictures() {
    let folder = Folder::new();
    folder.run(&format!("{NOISY} -n 5 --every 2 -o series.npy")).success();
    let bytes = std::fs::read(folder.path("series.npy")).unwrap();
    let (header, cells) = bytes.split_at(bytes.len() - 4 * 9 * 70);
    assert!(String::from_utf8_lossy(header).contains("(4, 9, 70"));
    let pictures = life(&format!("{NOISY} -n 5 --every 2 --format bits")).replace('\n', "");
    assert!(pictures.bytes().eq(cells.iter().map(|cell| cell + b'0')));
}

#[test]
fn a_sweep_adds_a_column_for_each_list_and_keeps_the_rows_of_each_alone() {
    let call = "sweep --runs 5 --seed 1 -n 50 --average-from 40 --format csv";
    let output = |lists: &str| stdout(&Folder::new().run(&format!("{call} {lists}")).success());
    let whole = output("--size 8x8:12x12:4 --rule Life --rule HighLife --synchrony 0.9 --noise 0,0.5");
    let lines = Vec::from_iter(whole.lines());
    assert!(lines[0].starts_with("size,rule,noise,density,runs,settled,"));
    assert!(lines[0].ends_with(",density_mean,density_sem,activity_mean,activity_sem") && lines.len() == 9);
    let alone = output("--size 12x12 --rule HighLife --synchrony 0.9");
    let row = alone.lines().nth(1).unwrap();
    assert!(row.starts_with("0.5,5,0,,,"), "{row}");
    assert!(lines[7].starts_with("12x12,B36/S23,0") && lines[7].ends_with(row), "{}", lines[7]);
}

#[test]
fn a_plot_has_a_curve_for_each_size() {
    let folder = Folder::new();
    folder.output(
        "sweep --size 8x8,9x9 --noise 0.1:0.4:0.1 --runs 3 --seed 1 -n 9 --average-from 5 --plot p.svg",
    );
    let plot = folder.read("p.svg").to_lowercase();
    assert!(["8x8", "9x9", "noise", "activity"].iter().all(|word| plot.contains(word)));
}

#[test]
fn a_sweep_resumes_with_its_saved_seed() {
    let (folder, call) =
        (Folder::new(), "sweep --size 9x9,10x10 --runs 20 --per-run --checkpoint saved.json");
    let (first, second) = (folder.run(call).success(), folder.run(call).success());
    assert_eq!(stdout(&first), stdout(&second));
    assert!(stderr(&folder.run(&call.replace("20", "21")).code(1)).contains("a different sweep"));
}

#[test]
fn a_sweep_that_would_take_ages_says_so_early() {
    use std::io::BufRead;
    let folder = Folder::new();
    let mut command = folder.command("sweep --size 300x300 --rule B2/S --runs 1e5 --seed 1 --threads 1");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let said = std::io::BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    let said = said.unwrap().unwrap();
    assert!(said.contains("may take very long") && said.contains("-n"), "{said}");
}
