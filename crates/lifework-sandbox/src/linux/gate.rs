//! Deciding, call by call, whether a program may fork or act on a process.
//!
//! The system's own limit on processes is for a whole user and spares root, so one program's forks would use up
//! the others'. Counting now and then is too late, as a fork bomb doubles in a millisecond. So each fork waits here.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{mem, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Signal};

use super::{census, filter};

/// Two threads that last until this is dropped: the program's parent, and the one that answers its calls.
pub(super) struct Gate {
    was_stormed: Arc<AtomicBool>,
    _parent_waits_on: mpsc::Sender<()>,
    _keeper_waits_on: PipeWriter,
}

impl Gate {
    /// Starts a command that may have `most` processes and threads. The inner error is the command's.
    pub fn start(mut command: Command, most: usize, has_seccomp: bool) -> io::Result<(Self, io::Result<Child>)> {
        let ((closing, keeper_waits_on), was_stormed) = (io::pipe()?, Arc::new(AtomicBool::new(false)));
        let ((hand_over, listeners), (report, children)) = (mpsc::channel(), mpsc::channel());
        let (parent_waits_on, released) = mpsc::channel();
        let flag = was_stormed.clone();
        thread::Builder::new().spawn(move || listeners.recv().map(|listener| keep(&listener, &closing, most, &flag)))?;
        thread::Builder::new().spawn(move || {
            // A process has at most one listener, and some containers have taken it. Counting then has to do.
            if let Some(listener) = has_seccomp.then(filter::hold_for_listener).and_then(Result::ok) {
                let _ = hand_over.send(listener);
            }
            let child = spawn(&mut command);
            drop(command);
            let _ = report.send(child);
            let _ = released.recv();
        })?;
        let child = children.recv().map_err(io::Error::other)?;
        Ok((Self { was_stormed, _parent_waits_on: parent_waits_on, _keeper_waits_on: keeper_waits_on }, child))
    }

    pub fn was_stormed(&self) -> bool {
        self.was_stormed.load(SeqCst)
    }
}

/// A file that was just copied is busy while any other thread's fork still holds it open.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..1000 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => thread::sleep(Duration::from_millis(5)),
            result => return result,
        }
    }
    command.spawn()
}

fn keep(listener: &OwnedFd, closing: &PipeReader, most: usize, was_stormed: &AtomicBool) {
    // No more tasks than this are running. They are counted only when that would be too many.
    let mut bound = 0;
    loop {
        let mut waiting = [PollFd::new(listener, PollFlags::IN), PollFd::new(closing, PollFlags::IN)];
        if poll(&mut waiting, None).is_err() {
            continue;
        }
        if !waiting[1].revents().is_empty() || !waiting[0].revents().contains(PollFlags::IN) {
            return;
        }
        let Some(request) = receive(listener) else { continue };
        let group = group_of(request.pid as i32);
        let is_allowed = if filter::FORKS.contains(&request.data.nr.into()) {
            bound += 1;
            if let Some(group) = group.filter(|&group| bound > most && group != process::getpgrp()) {
                bound = census::usage(group).tasks + 1;
                if bound > most {
                    was_stormed.store(true, SeqCst);
                    let _ = process::kill_process_group(group, Signal::KILL);
                }
            }
            bound <= most
        } else {
            match request.data.args[0] as i32 {
                0 => true,
                -1 => false,
                target @ 1.. => group_of(target) == group,
                target => target.checked_neg().and_then(Pid::from_raw) == group,
            }
        };
        reply(listener, request.id, is_allowed);
    }
}

fn group_of(task: i32) -> Option<Pid> {
    // SAFETY: the call touches no memory. Unlike rustix's, it allows for the group 0 of a kernel's thread.
    #[allow(unsafe_code)]
    Pid::from_raw(unsafe { libc::getpgid(task) }.max(0))
}

#[allow(unsafe_code)]
fn receive(listener: &OwnedFd) -> Option<libc::seccomp_notif> {
    // SAFETY: the struct is all integers, the kernel wants it zeroed, and the call writes nothing past it.
    unsafe {
        let mut request: libc::seccomp_notif = mem::zeroed();
        (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request) == 0).then_some(request)
    }
}

#[allow(unsafe_code)]
fn reply(listener: &OwnedFd, id: u64, is_allowed: bool) {
    let (error, flags) = if is_allowed { (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32) } else { (-libc::EPERM, 0) };
    let mut response = libc::seccomp_notif_resp { id, val: 0, error, flags };
    // SAFETY: the call only reads the response. It fails if the caller has died, which needs no answer.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}
