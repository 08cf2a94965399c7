//! Sharing work among whatever threads the caller has.

use std::cell::Cell;
use std::sync::Mutex;
use std::time::Duration;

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
        const SPINS: u32 = 400;
        const FEW_YIELDS: u32 = SPINS + 16;
        thread_local! {
            /// Whether the last wait that outlasted its spinning ended as soon as it yielded.
            static SHARES_CORE: Cell<bool> = const { Cell::new(false) };
        }
        self.0 = self.0.saturating_add(1);
        match self.0 {
            ..SPINS => (0..4).for_each(|_| std::hint::spin_loop()),
            // Linux leaves two threads that yield to each other on one core, but finds an idle one for a sleeper.
            SPINS if SHARES_CORE.replace(!SHARES_CORE.get()) => std::thread::sleep(Duration::from_micros(1)),
            FEW_YIELDS => SHARES_CORE.set(false),
            SPINS..1000 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(50)),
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
