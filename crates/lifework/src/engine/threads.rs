//! Pools of threads, started only when first wanted and then kept.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Settings;
use crate::system_limits::most_threads;

/// There is none for work on the calling thread.
type Pool = Option<Arc<ThreadPool>>;

impl Settings {
    /// How many threads to use for work that could keep `useful` of them busy.
    pub(crate) fn threads_for(&self, useful: usize) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        if useful < 2 {
            return 1;
        }
        useful.min(self.threads.map_or_else(|| *CORES, NonZeroUsize::get)).min(most_threads())
    }
}

/// A pool of this many threads that nobody else is using; none if that is one, or if the system refuses
/// to start them. It is free for the next caller once it is dropped.
pub(crate) fn pool(threads: usize) -> Pool {
    static POOLS: Mutex<BTreeMap<(u32, usize), Vec<Pool>>> = Mutex::new(BTreeMap::new());
    if threads < 2 {
        return None;
    }
    let mut all = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked process has its parent's pools but none of their threads, so it needs its own.
    let pools = all.entry((std::process::id(), threads)).or_default();
    // A refusal is kept as the last of the list, so that the system is not asked again.
    if let Some(free) =
        pools.iter().find(|pool| pool.as_ref().is_none_or(|pool| Arc::strong_count(pool) == 1))
    {
        return free.clone();
    }
    let has_room = (pools.len() + 1) * threads <= most_threads();
    let pool =
        has_room.then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Arc::new)).flatten();
    pools.push(pool.clone());
    pool
}

/// Runs `work` where its parallel loops use `pool`.
pub(crate) fn install<R: Send>(pool: &Pool, work: impl FnOnce() -> R + Send) -> R {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callers_at_the_same_time_get_pools_of_their_own_which_are_then_used_again() {
        // No other test asks for this many threads.
        let [first, second] = [(); 2].map(|()| pool(13).unwrap());
        assert!(!Arc::ptr_eq(&first, &second));
        let freed = Arc::as_ptr(&second);
        drop(second);
        assert_eq!(Arc::as_ptr(&pool(13).unwrap()), freed);
    }
}
