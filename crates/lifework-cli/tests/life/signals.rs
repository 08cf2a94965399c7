use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Arc, Once};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use crate::Folder;

pub fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Tests that run in the background or under `nohup` would pass ignored signals on to `life`. One that has a
/// handler is passed on as the default.
pub fn stop_ignoring() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
    });
}

/// An exit status as a shell shows it.
pub fn shell_code(status: ExitStatus) -> Option<i32> {
    status.code().or(status.signal().map(|signal| 128 + signal))
}

/// Waits until a new file in the folder shows that the job is under way.
pub fn wait_for_start(folder: &Folder, child: &mut Child) {
    while folder.entries() == 2 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn ctrl_c_leaves_the_output_file_as_it_was() {
    for job in ["- 1", "garden 1e30 --engine reference", "garden 1e30 --every 1 --format csv"] {
        let folder = Folder::new();
        let mut child = folder.command(&format!("{job} -o kept.txt")).stdin(Stdio::piped()).spawn().unwrap();
        let _open_input = child.stdin.take();
        wait_for_start(&folder, &mut child);
        send(&child, Signal::SIGINT);
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGINT as i32), "{job}");
        assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, 2), "{job}");
    }
}

#[test]
fn ctrl_c_ends_a_write_that_nobody_reads() {
    let folder = Folder::new();
    let mut child = folder.command("run --random 2000x2000 --seed 1").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    send(&child, Signal::SIGINT);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGINT as i32));
}

const ENDLESS: &str = "garden 1e30 --engine reference -o kept.txt";

#[test]
fn ctrl_c_stops_a_shells_loop() {
    let folder = Folder::new();
    let mut shell = folder
        .script(&format!("for i in 1; do life {ENDLESS}; touch later; done"))
        .process_group(0)
        .spawn()
        .unwrap();
    wait_for_start(&folder, &mut shell);
    killpg(Pid::from_raw(shell.id() as i32), Signal::SIGINT).unwrap();
    shell.wait().unwrap();
    assert_eq!(folder.entries(), 2);
}

#[test]
fn an_ignored_signal_stays_ignored_and_the_others_tidy_up() {
    for (ignored, heard) in [
        (Signal::SIGINT, Signal::SIGTERM),
        (Signal::SIGHUP, Signal::SIGINT),
        (Signal::SIGTERM, Signal::SIGHUP),
    ] {
        let folder = Folder::new();
        let mut child =
            folder.script(&format!(r#"trap "" {ignored}; exec "$LIFE" {ENDLESS}"#)).spawn().unwrap();
        wait_for_start(&folder, &mut child);
        send(&child, ignored);
        thread::sleep(Duration::from_millis(50));
        send(&child, heard);
        assert_eq!((child.wait().unwrap().signal(), folder.entries()), (Some(heard as i32), 2));
    }
}

#[test]
fn a_census_or_an_exploration_that_is_stopped_keeps_what_is_done() {
    let folder = Folder::new();
    let stopped = |call: &str, has_counted: &dyn Fn(&str) -> bool| {
        // Nothing outside shows when the first soups are done, so the wait grows until they are.
        let attempt = |doublings: u32| {
            let mut command = folder.command(call);
            let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            // The seed is reported once signals are listened for.
            child.stderr.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
            thread::sleep(Duration::from_millis(100 << doublings));
            send(&child, Signal::SIGINT);
            let finished = child.wait_with_output().unwrap();
            assert_eq!(finished.status.signal(), Some(Signal::SIGINT as i32));
            String::from_utf8(finished.stdout).unwrap()
        };
        (0..8).map(attempt).find(|printed| has_counted(printed)).unwrap()
    };
    assert!(stopped("census --soups 1e15", &|printed| !printed.is_empty()).contains("xs4_33"));
    stopped("census --soups 1e15 -o kept.txt", &|_| folder.path("kept.txt.stopped-1").exists());
    assert_eq!(folder.read("kept.txt"), Folder::KEPT);
    assert!(folder.output("census --merge kept.txt.stopped-1").contains("xs4_33"));
    let explore = "explore --near Life --sample 3000 --soups 1e4";
    assert!(stopped(explore, &|printed| !printed.is_empty()).contains("explosive"));
    stopped(&format!("{explore} -o rules.csv"), &|_| folder.path("rules.csv.stopped-1").exists());
    assert!(
        folder.read("rules.csv.stopped-1").starts_with("rule,character")
            && !folder.path("rules.csv").exists()
    );
}

#[test]
fn a_search_that_is_stopped_says_so_and_keeps_its_place() {
    let (folder, call) = (Folder::new(), "search --period 19 --size 14x14 --format json --checkpoint saved");
    let mut child = folder.command(&format!("{call} -o kept.txt")).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("saved").exists() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    send(&child, Signal::SIGINT);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGINT as i32));
    assert_eq!(folder.read("kept.txt"), Folder::KEPT);
    assert!(folder.read("kept.txt.stopped-1").starts_with(r#"{"outcome":"stopped","count":0"#));
    assert!(crate::stdout(&folder.run(&format!("{call} --timeout 0.01")).code(1)).contains("stopped"));
}
