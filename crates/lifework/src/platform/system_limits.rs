//! How much memory the machine, a container or a batch scheduler leaves to this process.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use super::pages;

/// The least of the machine's free memory, and what is left of the container's limit and the process's own.
pub(crate) fn available() -> u64 {
    /// Stands in on systems that do not report their memory.
    const UNKNOWN: u64 = 2 << 30;
    let machine = free_memory().filter(|&bytes| bytes > 0);
    let groups = cfg!(target_os = "linux").then(|| fs::read_to_string("/proc/self/cgroup").ok()).flatten();
    let container = groups.and_then(|groups| group_limit(&groups, Path::new("/sys/fs/cgroup")));
    container.into_iter().chain(process_limit()).fold(machine.unwrap_or(UNKNOWN), u64::min)
}

/// A browser has no such file, and does not tell.
#[cfg(any(target_os = "linux", target_family = "wasm"))]
fn free_memory() -> Option<u64> {
    figure(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:").map(|kibibytes| kibibytes << 10)
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn free_memory() -> Option<u64> {
    use sysinfo::{MemoryRefreshKind, RefreshKind, System};
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    Some(System::new_with_specifics(memory).available_memory())
}

/// The GNU allocator takes so many addresses for each thread's arena, unless it is told to make few.
const ARENA_BYTES: u64 = 64 << 20;

/// What was left of the process's own limits at the first call, and how many threads that has room for.
static OWN_LIMIT: LazyLock<Option<(u64, u64)>> = LazyLock::new(|| {
    const STACK_BYTES: u64 = 2 << 20;
    let left = process_limit()?;
    pages::limit_arenas(1 + left / 16 / ARENA_BYTES);
    Some((left, if may_ignore_arena_limit() { left / 8 / ARENA_BYTES } else { left / 16 / STACK_BYTES }))
});

/// What `ulimit -v` and `-d` leave, if they are set. They count addresses, used or not.
pub(crate) fn address_space() -> Option<u64> {
    OWN_LIMIT.map(|(bytes, _)| bytes)
}

/// How many threads there is address space for.
pub(crate) fn most_threads() -> usize {
    OWN_LIMIT.map_or(usize::MAX, |(_, threads)| threads.max(1) as usize)
}

/// The GNU allocator fixes its number of arenas for good once it has nine, or sooner if a variable sets it.
fn may_ignore_arena_limit() -> bool {
    let is_set = ["MALLOC_ARENA_MAX", "GLIBC_TUNABLES"].iter().any(|name| env::var_os(name).is_some());
    cfg!(target_env = "gnu") && (is_set || own_status("Threads:").is_some_and(|threads| threads > 8))
}

/// A field of this process's status file, which only Linux has.
fn own_status(field: &str) -> Option<u64> {
    figure(&fs::read_to_string("/proc/self/status").ok()?, field)
}

/// The least that is left in the process's control groups or any above them. A container sees its own at
/// the root, but a batch scheduler or systemd sets one further down.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, files) = match controllers {
            "" => (root.to_owned(), ["memory.max", "memory.current", ""]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"])
            }
            _ => return None,
        };
        let enclosing = Path::new(group.trim_start_matches('/')).ancestors();
        enclosing.filter_map(|group| left_in(&root.join(group), files)).min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// A group's limit, less what all of its processes use. Cached files do not count, since they make way.
fn left_in(group: &Path, [limit, usage, prefix]: [&str; 3]) -> Option<u64> {
    let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
    let limit: u64 = read(limit).trim().parse().ok()?;
    let (usage, statistics): (u64, _) = (read(usage).trim().parse().unwrap_or(0), read("memory.stat"));
    let cached = ["active_file", "inactive_file"].map(|name| figure(&statistics, &format!("{prefix}{name}")));
    Some(limit.saturating_sub(usage.saturating_sub(cached.iter().flatten().sum())))
}

/// The number after `name`, in lines of names and numbers.
fn figure(table: &str, name: &str) -> Option<u64> {
    let mut lines = table.lines().map(str::split_whitespace);
    lines.find_map(|mut words| (words.next()? == name).then(|| words.next()?.parse().ok())?)
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    let left = |(resource, field): (rlimit::Resource, &str)| {
        let limit = resource.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)?;
        Some(limit.saturating_sub(own_status(field).unwrap_or(0) << 10))
    };
    let limits = [(rlimit::Resource::AS, "VmSize:"), (rlimit::Resource::DATA, "VmData:")];
    limits.into_iter().filter_map(left).min()
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits_among<const N: usize>(files: &[(&str, &str)], groups: [&str; N]) -> [Option<u64>; N] {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in files {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        groups.map(|groups| group_limit(groups, root.path()))
    }

    #[test]
    fn the_least_limit_of_any_enclosing_group_counts() {
        let limits = [
            ("jobs/7/memory.max", "max"),
            ("jobs/memory.max", "900\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
            ("memory/jobs/memory.limit_in_bytes", "500\n"),
        ];
        let groups = ["0::/jobs/7", "4:memory:/jobs/7\n0::/", "4:memory:/unseen", "1:cpu:/jobs\n0::/"];
        assert_eq!(limits_among(&limits, groups), [Some(900), Some(500), Some(700), None]);
    }

    #[test]
    fn what_others_in_a_group_use_counts_unless_it_is_cached_files() {
        let files = [
            ("jobs/memory.max", "1000\n"),
            ("jobs/memory.current", "900\n"),
            ("jobs/memory.stat", "anon 600\ninactive_file 200\nactive_file 100\n"),
            ("jobs/7/memory.max", "500\n"),
            ("jobs/7/memory.current", "10\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
            ("memory/memory.usage_in_bytes", "650\n"),
            ("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 50\n"),
        ];
        assert_eq!(limits_among(&files, ["0::/jobs/7", "4:memory:/"]), [Some(400), Some(100)]);
    }
}
