//! Files pass to and from Golly. Run with `BGOLLY=/path/to/bgolly cargo test golly -- --ignored`.

use std::process::Command;

use crate::{Folder, stdout};

const WORLDS: [&str; 6] = [
    "--random 30x20 --seed 1 --edges none",
    "--random 150x131 --seed 2 --edges none --rule B36/S23",
    "--random 80x40 --seed 3 --edges dead",
    "--random 33x71 --seed 4",
    "--random 64x64 --seed 5",
    "far.rle",
];

/// Whether bgolly runs `input` up to `generation` and saves it.
pub fn try_golly(folder: &Folder, algorithm: &str, input: &str, generation: u64, output: &str) -> bool {
    let _ = std::fs::remove_file(folder.path(output));
    let mut command = Command::new(std::env::var_os("BGOLLY").unwrap_or("bgolly".into()));
    command.current_dir(&folder.0).args([
        "-s",
        "./",
        "-a",
        algorithm,
        "-m",
        &generation.to_string(),
        "-o",
        output,
        input,
    ]);
    command.output().unwrap().status.success() && folder.path(output).exists()
}

fn golly(folder: &Folder, algorithm: &str, input: &str, generation: u64, output: &str) {
    assert!(try_golly(folder, algorithm, input, generation, output), "{input}");
}

#[test]
#[ignore = "needs bgolly"]
fn golly_continues_our_files_and_we_continue_its() {
    let folder = Folder::new();
    folder.write("far.rle", "#CXRLE Pos=-100003,70001\n#N Acorn\nbo$3bo$2o2b3o!");
    for world in WORLDS {
        let later = |options: &str| stdout(&folder.run(&format!("run {world} -n 60 {options}")).success());
        for file in
            ["-o a.rle", "-o a.mc", "-o a.rle.gz", "-o a.mc.gz", "--checkpoint b.mc", "--checkpoint b.rle"]
        {
            let name = file.split_once(' ').unwrap().1;
            folder.output(&format!("run {world} -n 7 {file}"));
            golly(&folder, "HashLife", name, 40, "golly.mc.gz");
            let continued =
                |format: &str| stdout(&folder.run(&format!("golly.mc.gz 20 --format {format}")).success());
            assert_eq!(continued("life106"), later("--format life106"), "{world} {file}");
            assert_eq!(continued("csv"), later("--format csv"), "{world} {file}");
            // Golly's RLE has no position, so only the shape can be compared.
            golly(&folder, "HashLife", name, 60, "golly.rle");
            folder.output(&format!("run {world} -n 60 -o ours.rle"));
            let shape = |file: &str| folder.output(&format!("{file} 0 --edges none"));
            assert_eq!(shape("golly.rle"), shape("ours.rle"), "{world} {file}");
            std::fs::remove_file(folder.path(name)).unwrap();
        }
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_kind_of_rule_on_every_kind_of_grid_evolves_as_in_golly() {
    let letters = ["c", "e", "a", "i", "k", "n", "j", "q", "r", "y", "t", "w", "z"];
    let each_letter = letters.iter().enumerate().map(|(place, letter)| {
        let with = |counts: &[(u8, usize)]| -> String {
            counts
                .iter()
                .filter(|&&(_, letters)| place < letters)
                .map(|(count, _)| format!("{count}{letter}"))
                .collect()
        };
        format!(
            "B2a{}/S{}",
            with(&[(3, 10), (4, 13), (6, 6)]),
            with(&[(1, 2), (2, 6), (4, 13), (5, 10), (7, 2)])
        )
    });
    let others =
        ["B245/S3H", "B13/S012V", "W30", "W110", "MAPFgFoF2gXgH5oF4B+gH4A6A", "MAPWnE5/w"].map(String::from);
    let grids =
        ["", ":T22+5,16", ":T22,16-2", ":K22*,16", ":K22,16*+1", ":C22,16", ":S22", ":T0,16", ":P22,0"];
    let on_grids = each_letter.chain(others).flat_map(|rule| grids.map(|grid| format!("{rule}{grid}")));
    let with_backgrounds = ["B03/S23", "B0123478/S01234678", "B02a/S1e8", "B01/S2H", "B013/S4V"];
    let on_infinite_grids = with_backgrounds
        .into_iter()
        .flat_map(|rule| ["", ":T0,16", ":P22,0"].map(|grid| format!("{rule}{grid}")));
    let folder = Folder::new();
    folder.output("run --random 22x16 --seed 1 --edges none -o soup.rle");
    for rule in on_grids.chain(on_infinite_grids) {
        folder.output(&format!("run soup.rle --rule {rule} -n 2 -o ours.rle"));
        golly(&folder, "QuickLife", "ours.rle", 9, "golly.rle");
        folder.output("run ours.rle -n 7 -o later.rle");
        let shape = |file: &str| folder.output(&format!("{file} 0 --edges none"));
        assert_eq!(shape("golly.rle"), shape("later.rle"), "{rule}");
    }
}

#[test]
#[ignore = "needs bgolly"]
fn lopsided_tables_of_every_neighbourhood_evolve_as_in_golly() {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let folder = Folder::new();
    let soup = folder.output("run --random 22x16 --seed 1 --edges none --format rle");
    for (seed, length) in (0..).zip([86, 22, 6].repeat(8)) {
        let rows = folder.output(&format!("run --random 6x{length} --seed {seed} --format bits"));
        let mut digits = Vec::from_iter(rows.lines().map(|row| usize::from_str_radix(row, 2).unwrap()));
        // There is no birth on 0, and the bits past the table are clear.
        (digits[0], digits[length - 1]) = (digits[0] & 0b011111, digits[length - 1] & 0b110000);
        let table = String::from_iter(digits.iter().map(|&digit| char::from(DIGITS[digit])));
        for (algorithm, marks) in [("QuickLife", ""), ("HashLife", ""), ("Super", "History")] {
            folder.write("start.rle", soup.replace("B3/S23", &format!("MAP{table}{marks}")));
            golly(&folder, algorithm, "start.rle", 7, "golly.rle");
            let shape = |call: &str| stdout(&folder.run(call).success());
            assert_eq!(shape("golly.rle 0"), shape("start.rle 7"), "MAP{table}{marks} on {algorithm}");
        }
    }
}

#[test]
#[ignore = "needs bgolly"]
fn golly_runs_every_other_family_as_we_do() {
    const LARGER: &str = "Larger than Life";
    let hexagonal_table = "MAPFgFoF2gXgH5oF4B+gH4A6A";
    let mut rules = Vec::from_iter([
        ("Generations", "2-i34q/3/9:K60*,50".into()),
        ("Generations", format!("{hexagonal_table}/4")),
        ("Generations", "MAPAUPo/A/5:T60+3,50".into()),
        ("Super", format!("{hexagonal_table}Super")),
        ("Super", "B2/S34HSuper".into()),
        ("Super", "B23/S12VSuper:P60,50".into()),
        ("Super", "B36/S2-i34qHistory:S60".into()),
        ("RuleLoader", "WireWorld".into()),
        (LARGER, "R3,C2,M0,S60..150,B70..120,NG".into()),
        (LARGER, "R3,C4,M1,S60..150,B70..120,NG:T60,50".into()),
        (LARGER, "R1,C4,S4-28,B9-17,NW0810080a850a081008,012A".into()),
        (LARGER, "R1,C3,M1,S2..9,B3..6,NW1294A1323".into()),
        (LARGER, "R1,C3,S14-30,B20-25,NW123401323,120:P60,50".into()),
        (LARGER, "R1,C2,S4-8,B5-7,NW123401320L:T62,50".into()),
        (LARGER, "R2,C2,M1,S2..4,B3..3,N@891893L:P61,47".into()),
        (LARGER, "R2,C2,S9-17,B10-13,NL:T62,48".into()),
        (LARGER, "R2,C2,S3-9,B0-7".into()),
        (LARGER, "R2,C2,S9-24,B0-3,9".into()),
        (LARGER, "R12,C2,S100-250,B110-190,NC:P60,50".into()),
    ]);
    rules.extend("NC2BD+X*#HA3".chars().map(|shape| (LARGER, format!("R4,C3,S3-8,B4-6,N{shape}"))));
    let folder = Folder::new();
    for (algorithm, rule) in rules {
        let loader = lifework::Loader::default().rule(&rule).unwrap();
        let states = loader.asked_rule().unwrap().unwrap().states() as u64;
        let state = |cell: u64| {
            [0, 0, 1, (cell * cell * cell) % 1009 % states][(cell * cell % 1013 % 4) as usize] as u8
        };
        let world = loader.states(40, 36, &Vec::from_iter((0..40 * 36).map(state))).unwrap();
        for file in ["a.rle", "a.mc"].into_iter().filter(|&file| algorithm != LARGER || file == "a.rle") {
            folder.write("WireWorld.rule", include_str!("../../../lifework/src/rule/wireworld.rule"));
            world.save(folder.path(file)).unwrap();
            assert!(try_golly(&folder, algorithm, file, 6, "golly.rle"), "{rule} {file}");
            let shape = |call: &str| {
                folder.output(&format!("run {call} --format rle")).split_once("rule").unwrap().1.to_owned()
            };
            assert_eq!(shape("golly.rle"), shape(&format!("{file} -n 6")), "{rule} {file}");
        }
    }
}
