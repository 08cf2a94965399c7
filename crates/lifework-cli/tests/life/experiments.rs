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
fn a_pattern_under_chance_reports_its_seed_and_a_saved_file_keeps_it() {
    let (folder, call) = (Folder::new(), "run garden -n 5 --noise 0.1");
    let first = folder.run(call).success();
    let seed = stderr(&first).replace("seed:", "--seed");
    assert_eq!(folder.output(&format!("{call} {seed}")), stdout(&first));
    folder.output(&format!("{call} {seed} -o later.rle"));
    assert_eq!(
        folder.output("run later.rle -n 3"),
        folder.output(&format!("run garden -n 8 --noise 0.1 {seed}"))
    );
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
    assert!(
        lines[0].ends_with(",density_mean,density_sem,activity_mean,activity_sem,lifespan_median,seed")
            && lines.len() == 9
    );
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

#[test]
fn a_sweep_gives_no_mean_of_a_part_and_plots_none() {
    let (folder, call) = (Folder::new(), "sweep --size 50x50 --runs 200 --seed 1 --format json --plot p.svg");
    let lifespans = |limit: &str| {
        let rows: serde_json::Value =
            stdout(&folder.run(&format!("{call} {limit}")).success()).parse().unwrap();
        let drawn = ["Mean lifespan", "Median lifespan"].map(|label| folder.read("p.svg").contains(label));
        (rows[0]["lifespan_mean"].as_f64().map(f64::round), rows[0]["lifespan_median"].as_f64(), drawn)
    };
    let (mean, median, drawn) = lifespans("");
    assert_eq!((mean, median.is_some(), drawn), (Some(859.0), true, [true, false]));
    assert_eq!(lifespans("-n 1000"), (None, median, [false, true]));
    assert_eq!(lifespans("-n 500"), (None, None, [false, false]));
}

#[test]
fn every_output_of_a_sweep_holds_its_seed() {
    let folder = Folder::new();
    for table in ["-o t.txt", "--format json -o t.txt", "--per-run --format csv -o t.txt"] {
        let call =
            format!("sweep --size 8x8 --runs 2 {table} --series s.csv --plot p.svg --series-plot s.svg");
        let said = stderr(&folder.run(&call).success());
        let seed = said.trim().strip_prefix("seed: ").unwrap();
        assert!(
            ["t.txt", "s.csv", "p.svg", "s.svg"].iter().all(|name| folder.read(name).contains(seed)),
            "{table}"
        );
    }
}

#[test]
fn a_sweep_is_refused_before_it_starts_if_it_has_no_end_or_would_replace_a_file_that_it_needs() {
    let (folder, rule) =
        (Folder::new(), "@RULE Own\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n");
    folder.write("Own.rule", rule);
    for (options, cause) in [
        ("--noise 0,0.1", "-n N"),
        ("--synchrony 0.5 --average-from 5", "-n N"),
        ("--plot p.svg --series-plot ./p.svg", "share a file"),
        ("--checkpoint s.json --series s.json", "share a file"),
        ("--rule Own.rule -o Own.rule --format csv", "rule file"),
        ("--rule Own --rule-folder . -o Own.rule --format csv", "rule file"),
    ] {
        let refused = stderr(&folder.run(&format!("sweep --size 8x8 {options}")).code(2).stdout(""));
        assert!(refused.contains(cause), "{options}: {refused}");
    }
    assert_eq!((folder.read("Own.rule").as_str(), folder.entries()), (rule, 3));
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_does_not_lose_the_others() {
    let names = ["t.csv", "s.csv", "p.svg", "s.svg"];
    for (failing, rows) in names.map(|name| (name, "")).into_iter().chain([("t.csv", "--per-run")]) {
        let folder = Folder::new();
        std::os::unix::fs::symlink("/dev/full", folder.path(failing)).unwrap();
        let call =
            "sweep --size 8x8 --runs 900 --seed 77 -o t.csv --series s.csv --plot p.svg --series-plot s.svg";
        assert!(stderr(&folder.run(&format!("{call} {rows}")).code(1)).contains(failing));
        assert!(names.iter().all(|&name| name == failing || folder.read(name).contains("77")), "{failing}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_first_runs_of_a_sweep_beside_its_file() {
    use std::io::BufRead;
    let (folder, call) = (Folder::new(), "sweep --size 12x12 --seed 1 --threads 1 --format csv");
    folder.write("kept.txt.stopped-1", Folder::KEPT);
    let mut command = folder.command(&format!("{call} --runs 1e15 -o kept.txt"));
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut said = std::io::BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("at the pace of its first"));
    crate::signals::send(&child, nix::sys::signal::Signal::SIGINT);
    assert_eq!(crate::signals::shell_code(child.wait().unwrap()), Some(130));
    let part = folder.read("kept.txt.stopped-2");
    let runs = part.lines().nth(1).unwrap().split(',').nth(1).unwrap();
    assert!(said.next().unwrap().contains(&format!("the first {runs} of")));
    assert_eq!(part, life(&format!("{call} --runs {runs}")));
    assert_eq!([folder.read("kept.txt"), folder.read("kept.txt.stopped-1")], [Folder::KEPT; 2]);
}
