//! Pools of threads, started only when first wanted and then kept.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Settings;

/// There is none for work on the calling thread.
type Pool = Option<Arc<ThreadPool>>;

impl Settings {
    /// How many threads to use for work that could keep `useful` of them busy.
    pub(crate) fn threads_for(&self, useful: usize) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        if useful < 2 { 1 } else { useful.min(self.threads.map_or_else(|| *CORES, NonZeroUsize::get)) }
    }
}

/// A pool of this many threads; none if that is one, or if the system refuses to start them.
pub(crate) fn pool(threads: usize) -> Pool {
    static POOLS: Mutex<BTreeMap<(u32, usize), Pool>> = Mutex::new(BTreeMap::new());
    if threads < 2 {
        return None;
    }
    let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Arc::new);
    // A forked process has its parent's pools but none of their threads, so it needs its own.
    let key = (std::process::id(), threads);
    POOLS.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(start).clone()
}

/// Runs `work` where its parallel loops use `pool`.
pub(crate) fn install<R: Send>(pool: &Pool, work: impl FnOnce() -> R + Send) -> R {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
