use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use nix::pty::{Winsize, openpty};

use crate::Folder;

/// What `life` shows on a terminal, until it ends or has shown `awaited`.
fn screen(arguments: &str, awaited: &str) -> String {
    let folder = Folder::new();
    let size = Winsize { ws_row: 50, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = openpty(&size, None).unwrap();
    let mut command = folder.command(arguments);
    command.env("TERM", "xterm").stdout(terminal.slave.try_clone().unwrap()).stderr(terminal.slave);
    let mut child = command.spawn().unwrap();
    drop(command);

    let (mut display, mut shown, mut chunk) = (File::from(terminal.master), String::new(), [0; 4096]);
    while !shown.contains(awaited)
        && let Ok(length @ 1..) = display.read(&mut chunk)
    {
        shown += &String::from_utf8_lossy(&chunk[..length]);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    shown
}

fn assert_shows(arguments: &str, text: &str) {
    let shown = screen(arguments, text);
    assert!(shown.contains(text), "{arguments}: {shown:.300}");
}

#[test]
fn a_huge_picture_gives_way_to_a_summary_unless_asked_for() {
    assert_shows("run --random 1001x1000 --density 1 --seed 1", "--format text");
    assert_shows("run --random 1001x1000 --density 1 --seed 1 --format text", "OOOO");
    assert_shows("run --random 1000x1000 --density 1 --seed 1", "OOOO");
    assert_shows("run block --rule B3/S23:T0,500001", "a 2x500001 picture is too large");
    assert_shows("run block --rule B3/S23:P500001,0", "a 500001x2 picture is too large");
}

/// A second pattern follows the Ctrl-D, so a reader that went on would find it, and need not be timed.
#[test]
fn one_ctrl_d_ends_what_is_pasted() {
    let (folder, terminal) = (Folder::new(), openpty(None, None).unwrap());
    let mut keyboard = File::from(terminal.master);
    keyboard.write_all(b"OO\nOO\n\x04OO\n\x04\x04\x04").unwrap();
    let mut command = folder.command("run - --format bits");
    assert_eq!(command.stdin(terminal.slave).stderr(Stdio::null()).output().unwrap().stdout, b"11\n11\n");
}

#[test]
fn binary_output_is_refused() {
    assert_shows("garden 1 --format packed", "error: ");
}

#[test]
fn a_long_run_shows_its_rate() {
    assert_shows("run --random 200x200 --seed 1 --engine reference -n 1e5", "cells/s");
}

#[test]
fn a_long_search_shows_its_method_and_a_picture() {
    assert_shows("search --period 19 --move 1,0 --width 14", "the best partial result:");
}
