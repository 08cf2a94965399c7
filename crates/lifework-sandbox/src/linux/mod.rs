//! A program and all that it starts, confined as Linux allows without privileges.
//!
//! | Danger | Guard |
//! |---|---|
//! | Reading or writing others' files | Landlock, in [`files`] |
//! | The network, and changing files in ways that Landlock does not see | A seccomp filter, in [`filter`] |
//! | Forking without end, and signalling others | Each such call waits at the [`gate`] |
//! | Outliving its call | It has a process group that it cannot leave, which one signal ends |

mod census;
mod files;
mod filter;
mod gate;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use gate::Gate;
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios;
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::call::{Limits, Place, Usage};

type Stream = Box<dyn Read + Send>;

const MOST_OPEN_FILES: u64 = 512;

/// Whether this system has Landlock, and whether it has seccomp.
fn guards() -> (bool, bool) {
    static GUARDS: OnceLock<(bool, bool)> = OnceLock::new();
    *GUARDS.get_or_init(|| (files::is_available(), filter::is_available()))
}

/// Whether programs are confined here and, if not, why.
pub fn confinement() -> Result<(), String> {
    match guards() {
        (false, _) => {
            Err("it has no Landlock, which takes Linux 5.13 or later with that module turned on".into())
        }
        (_, false) => Err("it has no seccomp filter for this processor".into()),
        _ => Ok(()),
    }
}

/// A running program. Dropping it ends its whole process group.
pub(crate) struct Family {
    child: Child,
    group: Pid,
    gate: Option<Gate>,
}

impl Family {
    /// Gives standard output and standard error too. The inner error says why the program cannot be started.
    pub fn start(
        mut command: Command,
        place: &Place,
        limits: Limits,
    ) -> io::Result<io::Result<(Self, Stream, Stream)>> {
        let (has_landlock, has_seccomp) = guards();
        let mut ruleset = has_landlock.then(|| files::ruleset(place)).transpose()?;
        let filters = has_seccomp.then(|| (filter::held_calls(), filter::refusals()));
        let (socket, their_socket) = UnixStream::pair()?;
        let terminal = terminal().ok().map(|(ours, theirs)| (command.stdout(theirs), ours).1);
        let confine = move || {
            prepare(limits)?;
            if let Some(ruleset) = ruleset.take() {
                ruleset.restrict_self().map_err(|_| io::ErrorKind::PermissionDenied)?;
            }
            let Some((held_calls, refusals)) = &filters else { return Ok(()) };
            gate::enter(held_calls, &their_socket).and_then(|()| filter::apply(refusals))
        };
        // SAFETY: between fork and exec, the closure only makes system calls, with values that were made before.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(confine)
        };
        let mut child = match spawn(command) {
            Ok(child) => child,
            Err(error) => return Ok(Err(error)),
        };
        let output: Stream = match terminal {
            Some(terminal) => Box::new(terminal),
            None => Box::new(child.stdout.take().expect("it is piped")),
        };
        let errors: Stream = Box::new(child.stderr.take().expect("it is piped"));
        let mut family = Self { group: Pid::from_child(&child), child, gate: None };
        family.gate = Gate::open(&socket, family.group, limits.tasks)?;
        Ok(Ok((family, output, errors)))
    }

    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    pub fn usage(&mut self) -> Usage {
        census::usage(self.group)
    }

    /// How long the program has waited for a processor, which others' programs may have been using.
    pub fn time_kept_waiting(&self) -> Duration {
        census::longest_wait(self.group)
    }

    /// Whether the program was ended for starting too many processes.
    pub fn is_swarming(&self) -> bool {
        self.gate.as_ref().is_some_and(Gate::was_stormed)
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let _ = process::kill_process_group(self.group, Signal::KILL);
        let _ = self.child.wait();
        // A process that is still dying could write into a folder that is about to be removed.
        let deadline = Instant::now() + Duration::from_secs(5);
        while process::test_kill_process_group(self.group).is_ok()
            && self.usage().tasks > 0
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// A file that was just copied is busy while any other thread's fork still holds it open.
fn spawn(mut command: Command) -> io::Result<Child> {
    for _ in 0..1000 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(5))
            }
            result => return result,
        }
    }
    command.spawn()
}

/// Sets up a process that has just been forked.
fn prepare(limits: Limits) -> io::Result<()> {
    // A session of its own also takes the user's terminal out of its reach.
    process::setsid()?;
    // These two end a program even if this process is killed before it can.
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    let seconds = limits.time.as_secs().saturating_mul(2).saturating_add(10);
    let bounds = [
        (Resource::Cpu, seconds),
        (Resource::Core, 0),
        (Resource::Fsize, limits.disk),
        (Resource::Nofile, MOST_OPEN_FILES),
    ];
    for (resource, most) in bounds {
        let most = Some(process::getrlimit(resource).maximum.map_or(most, |already| already.min(most)));
        process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    // SAFETY: the call only marks descriptors, such as any that the user's shell left open, to be closed by exec.
    #[allow(unsafe_code)]
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
    };
    Ok(rustix::thread::set_no_new_privs(true)?)
}

/// The two ends of a terminal that changes no byte.
///
/// Into a pipe a program would print in blocks, and the codes of `system("clear")` would land within its pictures.
fn terminal() -> io::Result<(File, File)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.make_raw();
    termios::tcsetattr(&theirs, termios::OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&theirs, termios::Winsize { ws_row: 60, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((ours.into(), theirs.into()))
}
