//! The memory limit, and its default.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use bytesize::ByteSize;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{Error, ErrorKind, Result, pages};

/// How many bytes a world may use. The default is half of what the process can get.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct MemoryLimit(Option<u64>);

/// The default is never below this, so that small jobs need not ask the system.
const SMALLEST_DEFAULT: u64 = 8 << 20;

impl MemoryLimit {
    pub fn new(bytes: u64) -> Self {
        Self(Some(bytes))
    }

    pub fn bytes(self) -> u64 {
        static DEFAULT: LazyLock<u64> = LazyLock::new(|| (available() / 2).max(SMALLEST_DEFAULT));
        self.0.unwrap_or_else(|| *DEFAULT)
    }

    pub fn allows(self, bytes: u128) -> bool {
        (self.0.is_none() && bytes <= SMALLEST_DEFAULT.into()) || bytes <= self.bytes().into()
    }

    /// What is left after `bytes`, unless they are too many. While they are few, it may be understated.
    pub fn spare(self, bytes: u64) -> Option<u64> {
        let is_few = self.0.is_none() && bytes <= SMALLEST_DEFAULT / 4;
        if is_few { SMALLEST_DEFAULT } else { self.bytes() }.checked_sub(bytes)
    }

    /// The limit for work that is done while `held` bytes of a world stay in memory, such as saving it.
    ///
    /// That work has an allowance of its own, or a world at the limit could never be saved. By default
    /// it is no more than the process can really get.
    pub fn beside(self, held: u64) -> Self {
        if self.0.is_some() || held <= SMALLEST_DEFAULT / 4 || held <= self.bytes() / 16 {
            return self;
        }
        pages::release_freed();
        Self::new(self.bytes().min(available() / 3 * 2))
    }

    /// Refuses `work`, a noun phrase such as "a 9x9 grid", if it needs more than the limit.
    pub fn check(self, bytes: u128, work: impl Display) -> Result<()> {
        if self.allows(bytes) {
            return Ok(());
        }
        Err(match u64::try_from(bytes) {
            Ok(bytes) => self.refusal(format_args!("{work} needs {}, which is", ByteSize(bytes))),
            Err(_) => self.exceeded(work),
        })
    }

    /// The error for `work` whose full need is not known.
    pub fn exceeded(self, work: impl Display) -> Error {
        self.refusal(format_args!("{work} needs"))
    }

    fn refusal(self, opening: impl Display) -> Error {
        let limit = ByteSize(self.bytes());
        let advice = "ask for less, or raise the limit (--max-memory)";
        let message = format!("{opening} more than the memory limit of {limit}; {advice}");
        Error::new(ErrorKind::OutOfMemory, message)
    }
}

/// The least of the machine's free memory, and what is left of the container's limit and the process's own.
fn available() -> u64 {
    /// Stands in on systems that do not report their memory.
    const UNKNOWN: u64 = 2 << 30;
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let groups = cfg!(target_os = "linux").then(|| fs::read_to_string("/proc/self/cgroup").ok()).flatten();
    let container = groups.and_then(|groups| group_limit(&groups, Path::new("/sys/fs/cgroup")));
    let used = resident().unwrap_or(0);
    let limits = container.into_iter().chain(process_limit()).map(|limit| limit.saturating_sub(used));
    limits.fold(machine.unwrap_or(UNKNOWN), u64::min)
}

/// The bytes that the process holds now. Only Linux has this file, or containers.
fn resident() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB"))?;
    kilobytes.parse().ok().map(|kilobytes: u64| kilobytes << 10)
}

/// The least limit on the process's control groups or any above them. A container sees its own at the
/// root, but a batch scheduler or systemd sets one further down, where sysinfo does not look.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA];
    limits.iter().filter_map(|limit| limit.get_soft().ok()).min()
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_any_enclosing_group_counts() {
        let root = tempfile::tempdir().unwrap();
        let limits = [
            ("jobs/7/memory.max", "max"),
            ("jobs/memory.max", "900\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
            ("memory/jobs/memory.limit_in_bytes", "500\n"),
        ];
        for (file, limit) in limits {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let groups = ["0::/jobs/7", "4:memory:/jobs/7\n0::/", "4:memory:/unseen", "1:cpu:/jobs\n0::/"];
        assert_eq!(
            groups.map(|groups| group_limit(groups, root.path())),
            [Some(900), Some(500), Some(700), None]
        );
    }
}
