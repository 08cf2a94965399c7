//! What the system does with signals, and how to hear them.

pub use system::{CTRL_C, end_by, listen};

#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    use std::sync::Arc;
    use std::{mem, process, ptr, thread};

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};

    pub const CTRL_C: i32 = SIGINT;

    /// Has `answer` called, on another thread, for each signal that asks the process to end.
    ///
    /// One that is ignored stays so, as `nohup` and a script's background jobs expect. Should this fail,
    /// the signals still end the process, only less tidily.
    pub fn listen(answer: fn(i32)) {
        // A write past `ulimit -f` then fails like any other, and its temporary file is removed.
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(SIGXFSZ, SIG_IGN) };
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal));
        let wanted = Vec::from_iter(wanted);
        let Ok(mut signals) = signal_hook::iterator::Signals::new(&wanted) else { return };
        if thread::Builder::new().spawn(move || signals.forever().for_each(answer)).is_err() {
            for signal in wanted {
                let _ = signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()));
            }
        }
    }

    fn is_ignored(signal: i32) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the old.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
        }
    }

    /// A shell stops its loop or script only for a program that died of the signal.
    pub fn end_by(signal: i32) -> ! {
        // SAFETY: the default action runs no code of this process.
        unsafe {
            libc::signal(signal, SIG_DFL);
            libc::raise(signal);
        }
        // A container's first process outlives that.
        process::exit(128 + signal)
    }
}

#[cfg(not(unix))]
mod system {
    pub const CTRL_C: i32 = 2;

    /// Has `answer` called, on another thread, for each Ctrl-C.
    ///
    /// Should this fail, Ctrl-C still ends the process, only less tidily.
    pub fn listen(answer: fn(i32)) {
        let _ = ctrlc::set_handler(move || answer(CTRL_C));
    }

    /// Exits with the code that a Unix shell shows for the signal.
    pub fn end_by(signal: i32) -> ! {
        std::process::exit(128 + signal)
    }
}
