//! What the processes of a group are using, from `/proc`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::call::Usage;

/// The places in `/proc/PID/stat`, counted from the field after the name.
const GROUP: usize = 2;
const TIMES: std::ops::Range<usize> = 11..15;
const THREADS: usize = 17;
const RESIDENT_PAGES: usize = 21;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The folder of each process in a group, whether it has ended, and the numbers in its `stat`.
fn members(group: Pid) -> impl Iterator<Item = (PathBuf, bool, Vec<u64>)> {
    let is_process =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0].is_ascii_digit());
    entries(Path::new("/proc")).filter(is_process).filter_map(move |folder| {
        let stat = fs::read(folder.join("stat")).ok()?;
        // A process chooses its own name, which may hold brackets and any bytes.
        let fields =
            str::from_utf8(&stat[stat.iter().rposition(|&byte| byte == b')')? + 1..]).ok()?.trim_start();
        let numbers = Vec::from_iter(fields.split(' ').map(|field| field.parse().unwrap_or(0)));
        let is_member = numbers.len() > RESIDENT_PAGES && numbers[GROUP] == group.as_raw_pid() as u64;
        is_member.then(|| (folder, fields.starts_with('Z') && numbers[THREADS] <= 1, numbers))
    })
}

/// Zombies count as tasks while any process is alive that could be leaving them.
pub(super) fn usage(group: Pid) -> Usage {
    let (mut usage, mut is_any_alive) = (Usage::default(), false);
    for (folder, has_ended, numbers) in members(group) {
        is_any_alive |= !has_ended;
        usage.tasks += numbers[THREADS].max(1) as usize;
        usage.memory += numbers[RESIDENT_PAGES] * page_size() as u64;
        usage.processor_time +=
            Duration::from_millis(numbers[TIMES].iter().sum::<u64>() * 1000 / clock_ticks_per_second());
        let files = entries(&folder.join("fd")).filter_map(|link| link.metadata().ok());
        usage.unlisted_bytes +=
            files.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum::<u64>();
    }
    if is_any_alive { usage } else { Usage::default() }
}

/// The longest that any of a group's threads has been ready to run, but has had to wait.
pub(super) fn longest_wait(group: Pid) -> Duration {
    let threads = members(group).flat_map(|(folder, ..)| entries(&folder.join("task")));
    let wait =
        |thread: PathBuf| fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok();
    Duration::from_nanos(threads.filter_map(wait).max().unwrap_or(0))
}
