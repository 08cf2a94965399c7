//! Sharing work among whatever threads the caller has.

use std::sync::Mutex;

/// Threads that can share numbered jobs.
pub trait Threads: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Calls `job` once with each number below `jobs`, and returns when all are done.
    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync));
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
