//! A program and all that it starts, on a system that cannot confine them.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::call::{Limits, Place, Usage};

type Stream = Box<dyn Read + Send>;

/// Whether programs are confined here and, if not, why.
pub fn confinement() -> Result<(), String> {
    Err("only Linux has Landlock".into())
}

/// A running program. Dropping it ends every process that was seen to descend from it.
pub(crate) struct Family {
    child: Child,
    system: System,
    /// Each process and its start, which tells it from a later one with the same number.
    members: Vec<(Pid, u64)>,
}

impl Family {
    /// Gives standard output and standard error too. The inner error says why the program cannot be started.
    pub fn start(
        mut command: Command,
        _: &Place,
        _: Limits,
    ) -> io::Result<io::Result<(Self, Stream, Stream)>> {
        // Into a pipe, Python would hold its pictures back for many generations.
        Ok(command.env("PYTHONUNBUFFERED", "1").spawn().map(|mut child| {
            let output: Stream = Box::new(child.stdout.take().expect("it is piped"));
            let errors: Stream = Box::new(child.stderr.take().expect("it is piped"));
            (Self { child, system: System::new(), members: Vec::new() }, output, errors)
        }))
    }

    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    pub fn usage(&mut self) -> Usage {
        let wanted = ProcessRefreshKind::nothing().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let (processes, first) = (self.system.processes(), Pid::from_u32(self.child.id()));
        self.members
            .retain(|(pid, start)| processes.get(pid).is_some_and(|process| process.start_time() == *start));
        if self.child.try_wait().is_ok_and(|status| status.is_none()) && self.members.is_empty() {
            self.members.extend(processes.get(&first).map(|process| (first, process.start_time())));
        }
        let mut next = 0;
        while let Some(&(parent, since)) = self.members.get(next) {
            let children = processes
                .values()
                .filter(|child| child.parent() == Some(parent) && child.start_time() >= since);
            for child in children.map(|child| (child.pid(), child.start_time())) {
                self.members.extend((!self.members.contains(&child)).then_some(child));
            }
            next += 1;
        }
        let memory = self.members.iter().map(|(pid, _)| processes[pid].memory()).sum();
        Usage { tasks: self.members.len(), memory, ..Usage::default() }
    }

    pub fn time_kept_waiting(&self) -> Duration {
        Duration::ZERO
    }

    pub fn is_swarming(&self) -> bool {
        false
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.members.is_empty() || self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.usage();
        }
        for process in self.members.iter().filter_map(|(pid, _)| self.system.process(*pid)) {
            process.kill();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
