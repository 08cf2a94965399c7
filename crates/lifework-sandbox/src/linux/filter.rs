//! Seccomp filters: tables of system calls, each with what becomes of it.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::thread;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

/// The kernel's number for this processor's calling convention. Under another, the calls have other numbers.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};
/// Calls from this number on are newer than these tables, or x32's. Programs make do without them.
const FIRST_UNKNOWN: u32 = 452;
/// Where a filter finds a call's number, its convention and the low half of its second argument.
const OFFSETS: [u32; 3] = [0, 4, 24];

/// The numbers of calls that Linux has on x86-64 but not on Arm.
macro_rules! calls {
    ($($call:ident)* ; $($older:ident)*) => {
        &[$(libc::$call as c_long,)* $(#[cfg(target_arch = "x86_64")] { libc::$older },)*]
    };
}

/// These would reach the network, leave the process group, or keep what outlives the program or is not counted.
const REFUSED: &[c_long] = calls!(
    SYS_socket SYS_io_uring_setup SYS_setsid SYS_setpgid SYS_unshare SYS_ptrace SYS_pidfd_send_signal SYS_truncate
    SYS_shmget SYS_shmat SYS_shmctl SYS_msgget SYS_msgsnd SYS_msgrcv SYS_msgctl SYS_semget SYS_semctl SYS_semop
    SYS_semtimedop SYS_mq_open SYS_mq_unlink SYS_add_key SYS_keyctl SYS_request_key SYS_setpriority SYS_ioprio_set;
);
/// Landlock does not guard a file's mode, owner, times or attributes. Compilers set them, so that seems to work.
const IGNORED: &[c_long] = calls!(
    SYS_fchmod SYS_fchmodat SYS_fchown SYS_fchownat SYS_utimensat SYS_setxattr SYS_lsetxattr SYS_fsetxattr
    SYS_removexattr SYS_lremovexattr SYS_fremovexattr;
    SYS_chmod SYS_chown SYS_lchown SYS_utime SYS_utimes SYS_futimesat
);
/// A pause between pictures is for a person's eye, and would only make a right program run out of time.
const PAUSES: &[c_long] = calls!(SYS_nanosleep SYS_clock_nanosleep;);
pub(super) const FORKS: &[c_long] = calls!(SYS_clone SYS_clone3; SYS_fork SYS_vfork);
/// These act on the process that their first argument names.
const AIMED: &[c_long] = calls!(
    SYS_kill SYS_tkill SYS_tgkill SYS_rt_sigqueueinfo SYS_rt_tgsigqueueinfo SYS_prlimit64 SYS_sched_setaffinity
    SYS_sched_setscheduler SYS_sched_setparam SYS_sched_setattr;
);

fn statement(code: u32, value: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k: value }
}

/// Goes on if the test holds, and otherwise skips so many statements.
fn only_if(test: u32, value: u32, skipped: u8) -> sock_filter {
    sock_filter { jf: skipped, ..statement(BPF_JMP | test | BPF_K, value) }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn answer(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

fn error(number: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | number as u32
}

/// Each call in a list gets its list's action. What follows is for the rest.
fn table(lists: &[(&[c_long], u32)]) -> Vec<sock_filter> {
    let mut filter = vec![
        load(OFFSETS[1]),
        sock_filter { jt: 1, ..only_if(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 0) },
        answer(libc::SECCOMP_RET_KILL_PROCESS),
        load(OFFSETS[0]),
    ];
    for &(calls, action) in lists {
        filter.extend(calls.iter().flat_map(|&call| [only_if(BPF_JEQ, call as u32, 1), answer(action)]));
    }
    filter
}

/// The filter of a confined program.
pub(super) fn refusals() -> Vec<sock_filter> {
    // Where space cannot be reserved at a stroke, the C library writes it, and that can be watched.
    let unsupported: &[c_long] = calls!(SYS_fallocate SYS_memfd_create;);
    let lists = [(REFUSED, libc::EPERM), (IGNORED, 0), (PAUSES, 0), (unsupported, libc::EOPNOTSUPP)];
    let mut filter = table(&lists.map(|(calls, number)| (calls, error(number))));
    filter.extend([only_if(BPF_JGE, FIRST_UNKNOWN, 1), answer(error(libc::ENOSYS))]);
    // One of a pair of sockets can be sent to any other by name, unless the pair is connected for good.
    filter.extend([
        only_if(BPF_JEQ, libc::SYS_socketpair as u32, 5),
        load(OFFSETS[2]),
        statement(BPF_ALU | BPF_AND | BPF_K, 0xf),
        sock_filter { jt: 2, ..only_if(BPF_JEQ, libc::SOCK_STREAM as u32, 0) },
        sock_filter { jt: 1, ..only_if(BPF_JEQ, libc::SOCK_SEQPACKET as u32, 0) },
        answer(error(libc::EPERM)),
        answer(libc::SECCOMP_RET_ALLOW),
    ]);
    filter
}

pub(super) fn is_available() -> bool {
    // A filter stays with the thread that takes it.
    let attempt = thread::Builder::new().spawn(|| apply(&[answer(libc::SECCOMP_RET_ALLOW)]).is_ok());
    ARCHITECTURE.is_some() && attempt.is_ok_and(|attempt| attempt.join().unwrap_or(false))
}

/// Puts a filter on this thread, and on all that it starts.
pub(super) fn apply(filter: &[sock_filter]) -> io::Result<()> {
    install(filter, 0).map(drop)
}

/// The filter under which forks and aimed calls wait for a listener's word.
pub(super) fn held_calls() -> Vec<sock_filter> {
    let mut filter = table(&[FORKS, AIMED].map(|calls| (calls, libc::SECCOMP_RET_USER_NOTIF)));
    filter.push(answer(libc::SECCOMP_RET_ALLOW));
    filter
}

/// Like [`apply`], but gives the descriptor on which the calls that wait are heard.
#[allow(unsafe_code)]
pub(super) fn listen(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let listener = install(filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag, the call returns a new descriptor that nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

#[allow(unsafe_code)]
fn install(filter: &[sock_filter], flags: libc::c_ulong) -> io::Result<c_long> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads the filter, which outlives the call.
    let result =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
