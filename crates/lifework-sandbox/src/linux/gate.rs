//! Deciding, call by call, whether a program may fork or act on a process.
//!
//! The system's own limit on processes is for a whole user and spares root, so one program's forks would use up
//! the others'. Counting now and then is too late, as a fork bomb doubles in a millisecond. So each fork waits here.

use std::io::{self, IoSlice, IoSliceMut, PipeReader, PipeWriter};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use libc::sock_filter;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use rustix::process::{self, Pid, Signal};

use super::{census, filter};

const ROOM_FOR_A_DESCRIPTOR: usize = rustix::cmsg_space!(ScmRights(1));

/// Has a process that has just been forked wait at a gate, whose key it sends down a socket.
///
/// The filter cannot be put on before the fork, which holds the allocator's locks that the gate's thread needs.
pub(super) fn enter(held_calls: &[sock_filter], socket: &UnixStream) -> io::Result<()> {
    // A process has at most one listener, and some containers have taken it. Counting now and then has to do there.
    let Ok(listener) = filter::listen(held_calls) else { return Ok(()) };
    let (mut room, descriptors) = ([MaybeUninit::uninit(); ROOM_FOR_A_DESCRIPTOR], [listener.as_fd()]);
    let mut message = SendAncillaryBuffer::new(&mut room);
    message.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut message, SendFlags::empty())?;
    Ok(())
}

/// A thread that answers a process group's calls, until this is dropped.
pub(super) struct Gate {
    was_stormed: Arc<AtomicBool>,
    _closes_when_dropped: PipeWriter,
}

impl Gate {
    /// Takes over what a program has sent as it [entered](enter). It may have `most` processes and threads.
    pub fn open(socket: &UnixStream, group: Pid, most: usize) -> io::Result<Option<Self>> {
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_A_DESCRIPTOR];
        let mut messages = RecvAncillaryBuffer::new(&mut room);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        let _ = recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut messages, flags);
        let Some(RecvAncillaryMessage::ScmRights(mut sent)) = messages.drain().next() else {
            return Ok(None);
        };
        let Some(listener) = sent.next() else { return Ok(None) };
        let ((closing, writer), was_stormed) = (io::pipe()?, Arc::new(AtomicBool::new(false)));
        let flag = was_stormed.clone();
        thread::Builder::new().spawn(move || keep(&listener, &closing, (group, most), &flag))?;
        Ok(Some(Self { was_stormed, _closes_when_dropped: writer }))
    }

    pub fn was_stormed(&self) -> bool {
        self.was_stormed.load(SeqCst)
    }
}

fn keep(listener: &OwnedFd, closing: &PipeReader, (group, most): (Pid, usize), was_stormed: &AtomicBool) {
    // About so many tasks are running at most. They are counted only when that would be too many.
    let mut bound = 1;
    loop {
        let mut waiting = [PollFd::new(listener, PollFlags::IN), PollFd::new(closing, PollFlags::IN)];
        if poll(&mut waiting, None).is_err() {
            continue;
        }
        if !waiting[1].revents().is_empty() || !waiting[0].revents().contains(PollFlags::IN) {
            return;
        }
        let Some(request) = receive(listener) else { continue };
        let is_allowed = if filter::FORKS.contains(&request.data.nr.into()) {
            bound = if bound < most { bound } else { census::usage(group).tasks } + 1;
            if bound > most {
                was_stormed.store(true, SeqCst);
                let _ = process::kill_process_group(group, Signal::KILL);
            }
            bound <= most
        } else {
            match request.data.args[0] as i32 {
                0 => true,
                target @ 1.. => group_of(target) == Some(group),
                target => target == -group.as_raw_pid(),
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
        (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request) == 0)
            .then_some(request)
    }
}

#[allow(unsafe_code)]
fn reply(listener: &OwnedFd, id: u64, is_allowed: bool) {
    let (error, flags) =
        if is_allowed { (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32) } else { (-libc::EPERM, 0) };
    let mut response = libc::seccomp_notif_resp { id, val: 0, error, flags };
    // SAFETY: the call only reads the response. It fails if the caller has died, which needs no answer.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}
