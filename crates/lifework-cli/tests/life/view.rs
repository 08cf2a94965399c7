//! The viewer, in a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use crate::signals::shell_code;
use crate::{Folder, stderr};

struct Viewer {
    child: Child,
    keyboard: File,
    terminal: File,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

impl Viewer {
    /// `setsid` makes the pseudo-terminal the viewer's own, in place of any that the tests run in.
    fn start(folder: &Folder, arguments: &str) -> Self {
        let pair = openpty(&Winsize { ws_row: 24, ws_col: 90, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let (keyboard, terminal) = (File::from(pair.master), File::from(pair.slave));
        let end = || terminal.try_clone().unwrap();
        let mut command = Command::new("setsid");
        command.args(["--ctty", env!("CARGO_BIN_EXE_life"), "view"]).args(arguments.split_whitespace());
        let child = command
            .current_dir(&folder.0)
            .env("TERM", "xterm")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let ((sender, output), mut display, mut chunk) =
            (mpsc::channel(), keyboard.try_clone().unwrap(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(length @ 1..) = display.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        Self { child, keyboard, terminal, output, emulator: vt100::Parser::new(lines(24), lines(90), 0) }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn wait_until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) {
        while !holds(self.emulator.screen()) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("{}", self.emulator.screen().contents())
            };
            self.emulator.process(&bytes);
        }
    }

    fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contents().contains(text));
        self
    }

    fn assert_ends_tidily(&mut self, code: i32) {
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(shell_code(self.child.wait().unwrap()), Some(code));
        assert_eq!(self.emulator.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(
            tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ICANON | LocalFlags::ECHO)
        );
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn lines(count: u16) -> NonZeroU16 {
    count.try_into().unwrap()
}

fn generation(screen: &vt100::Screen) -> Option<u64> {
    screen.contents().split_once("gen ")?.1.split(' ').next()?.parse().ok()
}

#[test]
fn play_pause_step_back_resize_save_and_quit() {
    let folder = Folder::new();
    let mut viewer = Viewer::start(&folder, "acorn --paused");
    viewer.wait_for("gen 0  pop 7").press(" ").wait_until(|screen| generation(screen) >= Some(3));
    viewer.press(" ").wait_for("paused");
    let earlier = generation(viewer.emulator.screen()).unwrap() - 1;
    viewer.press(",").wait_until(|screen| generation(screen) == Some(earlier));

    viewer.emulator.screen_mut().set_size(lines(40), lines(120));
    assert!(
        Command::new("stty")
            .args(["rows", "40", "cols", "120"])
            .stdin(viewer.terminal.try_clone().unwrap())
            .status()
            .unwrap()
            .success()
    );
    viewer.wait_until(|screen| screen.rows(0, 120).nth(39).is_some_and(|row| row.contains("paused")));

    viewer.press("sout.rle\r").wait_for("saved").press("q").assert_ends_tidily(0);
    assert_eq!(
        folder.output("run out.rle --format life106"),
        folder.output(&format!("run acorn -n {earlier} --format life106"))
    );
}

#[test]
fn ctrl_c_and_sigterm_restore_the_terminal() {
    let folder = Folder::new();
    Viewer::start(&folder, "").wait_for("T90,46").press("\x03").assert_ends_tidily(130);
    let mut viewer = Viewer::start(&folder, "--seed 1");
    kill(Pid::from_raw(viewer.wait_for("playing").child.id() as i32), Signal::SIGTERM).unwrap();
    viewer.assert_ends_tidily(143);
}

#[test]
fn without_a_terminal_it_points_to_run() {
    assert!(stderr(&Folder::new().run("view glider").code(1)).contains("life run --every"));
}

#[test]
fn control_h_rubs_out_and_a_key_with_alt_is_no_command() {
    let folder = Folder::new();
    let mut viewer = Viewer::start(&folder, "block --paused");
    viewer.wait_for("gen 0  pop 4").press("\x1bcg129\x083\r").wait_for("gen 123  pop 4");
    viewer.press("q").assert_ends_tidily(0);
}

#[test]
fn it_ends_once_its_terminal_has_gone_even_without_a_signal() {
    let pair = openpty(&Winsize { ws_row: 24, ws_col: 90, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
    // A copy that closes on exec keeps the viewer from holding the terminal open itself.
    let mut display = File::from(pair.master.try_clone().unwrap());
    drop(pair.master);
    let end = || pair.slave.try_clone().unwrap();
    let mut command = Command::new("setsid");
    command.args([env!("CARGO_BIN_EXE_life"), "view", "block", "--paused"]).env("TERM", "xterm");
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    let (mut shown, mut chunk) = (String::new(), [0; 4096]);
    while !shown.contains("paused") {
        let length = display.read(&mut chunk).unwrap();
        shown += &String::from_utf8_lossy(&chunk[..length]);
    }
    drop(display);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
