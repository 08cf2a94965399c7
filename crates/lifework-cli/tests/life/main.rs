//! The `life` binary, run as a user runs it.

mod analysis;
mod bad_input;
mod building;
mod check;
mod checkpoints;
mod collection;
#[cfg(target_os = "linux")]
mod confinement;
mod convert;
mod experiments;
mod explanations;
mod explore;
mod golly;
mod gpu;
mod help;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod patterns;
mod pipes;
#[cfg(unix)]
mod programs;
mod random;
mod render;
mod rules;
mod run;
mod saving;
mod search;
mod sheets;
#[cfg(unix)]
mod signals;
mod states;
mod systems;
#[cfg(unix)]
mod terminal;
mod together;
#[cfg(target_os = "linux")]
mod view;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use assert_cmd::assert::Assert;
use tempfile::TempDir;

const GARDEN: &[u8] = include_bytes!("../../../../samples/garden");

/// A folder to run in, which starts with the sample `garden` and a file `kept.txt`.
struct Folder(TempDir);

impl Folder {
    const KEPT: &str = "an earlier result\n";

    fn new() -> Self {
        #[cfg(unix)]
        signals::stop_ignoring();
        let folder = Self(TempDir::new().unwrap());
        folder.write("garden", GARDEN);
        folder.write("kept.txt", Self::KEPT);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn entries(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// `life` with arguments that are parted by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_life"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// A shell script in which `life` is the command.
    #[cfg(unix)]
    fn script(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        let script = format!(r#"life() {{ "$LIFE" "$@"; }}; {script}"#);
        command.current_dir(&self.0).env("LIFE", env!("CARGO_BIN_EXE_life")).args(["-c", &script]);
        command
    }

    fn run_with_input(&self, arguments: &str, input: &[u8]) -> Assert {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.timeout(Duration::from_secs(120)).write_stdin(input).assert()
    }

    fn run(&self, arguments: &str) -> Assert {
        self.run_with_input(arguments, b"")
    }

    /// The stdout of a call that succeeds without a word on stderr.
    fn output(&self, arguments: &str) -> String {
        stdout(&self.run(arguments).success().stderr(""))
    }
}

fn life(arguments: &str) -> String {
    Folder::new().output(arguments)
}

fn stdout(finished: &Assert) -> String {
    String::from_utf8(finished.get_output().stdout.clone()).unwrap()
}

fn stderr(finished: &Assert) -> String {
    String::from_utf8(finished.get_output().stderr.clone()).unwrap()
}
