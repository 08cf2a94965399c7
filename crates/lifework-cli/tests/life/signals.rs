use std::io::Read;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Folder;

pub fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

#[test]
fn ctrl_c_leaves_the_output_file_as_it_was() {
    for job in ["- 1", "garden 1e30 --engine reference", "garden 1e30 --every 1 --format csv"] {
        let folder = Folder::new();
        let mut child = folder.command(&format!("{job} -o kept.txt")).stdin(Stdio::piped()).spawn().unwrap();
        let _open_input = child.stdin.take();
        // The temporary file shows that the job is under way.
        while folder.entries() == 2 && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(5));
        }
        send(&child, Signal::SIGINT);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{job}");
        assert_eq!((folder.read("kept.txt").as_str(), folder.entries()), (Folder::KEPT, 2), "{job}");
    }
}

#[test]
fn ctrl_c_ends_a_write_that_nobody_reads() {
    let folder = Folder::new();
    let mut child = folder.command("run --random 2000x2000 --seed 1").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    send(&child, Signal::SIGINT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
