//! Files pass to and from Golly. Run with `BGOLLY=/path/to/bgolly cargo test golly -- --ignored`.

use std::process::Command;

use crate::Folder;

const WORLDS: [&str; 6] = [
    "--random 30x20 --seed 1 --edges none",
    "--random 150x131 --seed 2 --edges none --rule B36/S23",
    "--random 80x40 --seed 3 --edges dead",
    "--random 33x71 --seed 4",
    "--random 64x64 --seed 5",
    "far.rle",
];

fn golly(folder: &Folder, input: &str, generation: u64, output: &str) {
    let mut command = Command::new(std::env::var_os("BGOLLY").unwrap_or("bgolly".into()));
    command.current_dir(&folder.0).args([
        "-a",
        "HashLife",
        "-m",
        &generation.to_string(),
        "-o",
        output,
        input,
    ]);
    let finished = command.output().unwrap();
    assert!(finished.status.success(), "{input}: {finished:?}");
}

#[test]
#[ignore = "needs bgolly"]
fn golly_continues_our_files_and_we_continue_its() {
    let folder = Folder::new();
    folder.write("far.rle", "#CXRLE Pos=-100003,70001\n#N Acorn\nbo$3bo$2o2b3o!");
    for world in WORLDS {
        let later = |options: &str| folder.output(&format!("run {world} -n 60 {options}"));
        for file in
            ["-o a.rle", "-o a.mc", "-o a.rle.gz", "-o a.mc.gz", "--checkpoint b.mc", "--checkpoint b.rle"]
        {
            let name = file.split_once(' ').unwrap().1;
            folder.output(&format!("run {world} -n 7 {file}"));
            golly(&folder, name, 40, "golly.mc.gz");
            let continued = |format: &str| folder.output(&format!("golly.mc.gz 20 --format {format}"));
            assert_eq!(continued("life106"), later("--format life106"), "{world} {file}");
            assert_eq!(continued("csv"), later("--format csv"), "{world} {file}");
            // Its RLE has no position, so only the shape can be compared.
            golly(&folder, name, 60, "golly.rle");
            folder.output(&format!("run {world} -n 60 -o ours.rle"));
            let shape = |file: &str| folder.output(&format!("{file} 0 --edges none"));
            assert_eq!(shape("golly.rle"), shape("ours.rle"), "{world} {file}");
            std::fs::remove_file(folder.path(name)).unwrap();
        }
    }
}
