//! The limits that a batch scheduler sets.

use crate::Folder;

#[test]
fn threads_fit_under_a_limit_on_addresses() {
    let (folder, job) = (Folder::new(), "run --random 6000x6000 --seed 1 -n 20 --threads 16 --format csv");
    // The variable stands in for a machine with many cores.
    for setting in ["", "MALLOC_ARENA_MAX=64"] {
        let output = folder.script(&format!("ulimit -v 500000; {setting} life {job}")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), folder.output(job), "{setting}");
    }
}

#[test]
fn work_past_a_limit_on_addresses_is_refused_whatever_memory_is_asked_for() {
    let script =
        "ulimit -v 500000; life run --random 60000x60000 --seed 1 -n 1 --max-memory 10G --format csv";
    let output = Folder::new().script(script).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("ulimit -v"));
}

#[test]
fn a_limit_on_files_is_an_error_that_leaves_no_litter() {
    let folder = Folder::new();
    let output = folder.script("ulimit -f 1; life garden 1 -o kept.txt").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("too large"));
    assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, 2));
}

#[test]
fn a_last_save_that_fails_is_an_error_that_does_not_lose_the_result() {
    let (folder, run) = (Folder::new(), "run r-pentomino -n 63 --format json --rule Replicator");
    let output = folder.script(&format!("ulimit -f 1; life {run} --checkpoint run.rle")).output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(1), folder.output(run).into_bytes()));
    assert!(String::from_utf8_lossy(&output.stderr).contains("could not be saved past generation 0"));
}
