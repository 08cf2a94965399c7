//! Sharing work among whatever threads the caller has.

use std::sync::Mutex;

/// Threads that can share numbered jobs.
pub trait Threads: Sync {
    /// How many threads there are.
    fn count(&self) -> usize;

    /// Calls `job` once with each number below `jobs`, and returns when all are done.
    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync));

    /// Calls `job` on every thread at once, with its number, so that the calls can wait for each other.
    fn together(&self, job: &(dyn Fn(usize) + Sync));
}

/// Waits for another thread: by spinning at first, since most waits are shorter than a call to the system.
#[derive(Default)]
pub struct Backoff(u32);

impl Backoff {
    /// Waits a little. After many calls it leaves the core to others, which may include the one it waits for.
    pub fn wait(&mut self) {
        self.0 = self.0.saturating_add(1);
        match self.0 {
            ..400 => (0..4).for_each(|_| std::hint::spin_loop()),
            400..1000 => std::thread::yield_now(),
            _ => std::thread::sleep(std::time::Duration::from_micros(50)),
        }
    }
}

impl dyn Threads + '_ {
    /// Calls `work` once with each item.
    pub fn for_each<T: Send>(&self, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        if self.count() == 1 {
            return items.for_each(work);
        }
        let items = Vec::from_iter(items.map(|item| Mutex::new(Some(item))));
        self.run(items.len(), &|index| {
            let item = items[index].lock().ok().and_then(|mut item| item.take());
            work(item.expect("each job runs once"));
        });
    }
}
