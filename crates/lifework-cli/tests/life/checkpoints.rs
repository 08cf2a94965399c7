use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

#[cfg(unix)]
use nix::sys::signal::Signal;

#[cfg(unix)]
use crate::signals::{send, shell_code};
use crate::{Folder, stderr, stdout};

const SLOW_RUN: &str = "run --random 40x40 --engine reference -n 1e30 --checkpoint run.mc -o kept.txt";

/// The generation in the checkpoint, once there is one.
fn saved_generation(folder: &Folder) -> Option<u64> {
    let text = fs::read_to_string(folder.path("run.mc")).ok()?;
    Some(text.lines().find_map(|line| line.strip_prefix("#G ")?.parse().ok()).unwrap_or(0))
}

fn start_until_saved(folder: &Folder, options: &str, generation: u64) -> Child {
    let mut child = folder.command(&format!("{SLOW_RUN} {options}")).stderr(Stdio::piped()).spawn().unwrap();
    while saved_generation(folder) < Some(generation) {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_run_killed_again_and_again_ends_as_an_unbroken_one_and_leaves_no_litter() {
    let folder = Folder::new();
    let mut first_words = None;
    for _ in 0..3 {
        let next = saved_generation(&folder).unwrap_or(0) + 1;
        let mut child = start_until_saved(&folder, "--checkpoint-every 0", next);
        child.kill().unwrap();
        first_words.get_or_insert(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap());
    }
    let job = format!("run --random 40x40 -n {}", saved_generation(&folder).unwrap() + 7);
    let seed = first_words.unwrap().lines().next().unwrap().replace("seed:", "--seed");
    for format in ["json", "mc", "rle"] {
        folder.run(&format!("{job} --checkpoint run.mc --format {format} -o kept.txt")).success();
        assert_eq!(folder.read("kept.txt"), folder.output(&format!("{job} {seed} --format {format}")));
    }
    assert_eq!(folder.entries(), 3);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_tidies_up() {
    for (signal, code) in [(Signal::SIGINT, 130), (Signal::SIGTERM, 143)] {
        let folder = Folder::new();
        // The signal can come before the first generation is done, and then there is nothing to save.
        while saved_generation(&folder) <= Some(0) {
            let _ = fs::remove_file(folder.path("run.mc"));
            let child = start_until_saved(&folder, "--checkpoint-every 1e6", 0);
            thread::sleep(Duration::from_millis(100));
            send(&child, signal);
            let finished = child.wait_with_output().unwrap();
            assert_eq!(shell_code(finished.status), Some(code));
            let told = format!("run.mc holds generation {};", saved_generation(&folder).unwrap());
            assert!(String::from_utf8(finished.stderr).unwrap().contains(&told));
            assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, 3));
        }
    }
}

#[test]
fn the_memory_limit_leaves_a_checkpoint_that_a_larger_limit_resumes() {
    let folder = Folder::new();
    folder.write("seeds.rle", "x = 2, y = 2, rule = B2/S\n2o$o!");
    let job = "seeds.rle 200 --engine reference --format rle";
    let stopped = stderr(&folder.run(&format!("{job} --checkpoint run.mc --max-memory 500K")).code(1));
    let generation = saved_generation(&folder).unwrap();
    assert!(generation > 0 && stopped.contains(&format!("at generation {generation}:")), "{stopped}");
    let resumed = folder.run(&format!("{job} --checkpoint run.mc")).success();
    assert_eq!(stderr(&resumed), format!("run.mc: resuming from generation {generation}\n"));
    assert_eq!(stdout(&resumed), folder.output(job));
}

#[cfg(unix)]
#[test]
fn what_is_no_checkpoint_is_left_alone() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("new.mc", folder.path("link")).unwrap();
    for (file, code) in [("kept.txt", 1), (".", 1), ("/dev/null", 1), ("no/run.mc", 1), ("link -o new.mc", 2)]
    {
        folder.run(&format!("garden 1 --checkpoint {file}")).code(code).stdout("");
    }
    assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, 3));
}

#[test]
fn a_second_process_is_refused_a_checkpoint_that_is_in_use() {
    let census = "census --soups 1e15 --threads 1 --checkpoint run.mc --checkpoint-every 0";
    for call in [SLOW_RUN, census] {
        let folder = Folder::new();
        let mut first = folder.command(call).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("run.mc").exists() {
            assert!(first.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(5));
        }
        let second = folder.run(call);
        #[cfg(unix)]
        send(&first, Signal::SIGTERM);
        #[cfg(not(unix))]
        first.kill().unwrap();
        first.wait().unwrap();
        assert!(stderr(&second.code(1)).contains("run.mc: another process is using it"), "{call}");
        #[cfg(unix)]
        assert_eq!(folder.entries(), 3);
    }
}

#[cfg(any(windows, target_os = "macos"))]
#[test]
fn a_checkpoint_is_in_use_in_any_case_of_its_name() {
    let folder = Folder::new();
    let mut first = start_until_saved(&folder, "--checkpoint-every 1e6", 0);
    let second = folder.run(&SLOW_RUN.replace("run.mc", "RUN.mc"));
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(stderr(&second.code(1)).contains("another process is using it"));
}
