//! Where parallel work runs: on a pool of threads, or inline on the caller's.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lifework_kernel::Threads;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::pages;
use super::system_limits::most_threads;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// A pool that nobody else is using, and that is kept for the next caller. By default there is none.
#[derive(Default)]
pub(crate) struct Executor(Option<Arc<ThreadPool>>);

/// A pool, or the system's refusal of one, so that it is not asked again.
struct Kept {
    /// A forked process has its parent's pools but none of their threads.
    process: u32,
    threads: usize,
    pool: Option<Arc<ThreadPool>>,
}

impl Kept {
    fn is_free(&self) -> bool {
        self.process == std::process::id()
            && self.pool.as_ref().is_none_or(|pool| Arc::strong_count(pool) == 1)
    }
}

impl Executor {
    /// An executor of so many threads. It is inline for one, in a browser, and if the system refuses to start so many.
    pub fn new(threads: usize) -> Self {
        static POOLS: Mutex<Vec<Kept>> = Mutex::new(Vec::new());
        if threads < 2 || cfg!(target_family = "wasm") {
            return Self::default();
        }
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(free) = pools.iter().find(|kept| kept.threads == threads && kept.is_free()) {
            return Self(free.pool.clone());
        }
        let with_new = |pools: &[Kept]| {
            let own = pools.iter().filter(|kept| kept.process == std::process::id() && kept.pool.is_some());
            threads + own.map(|kept| kept.threads).sum::<usize>()
        };
        // Idle pools of other sizes make way, so that a long-lived process does not gather threads.
        if with_new(&pools) > most_threads().min(256 + 4 * cores()) {
            pools.retain(|kept| !kept.is_free());
        }
        if with_new(&pools) > most_threads() {
            return Self::default();
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Arc::new);
        pools.push(Kept { process: std::process::id(), threads, pool: pool.clone() });
        Self(pool)
    }

    /// A browser never has a pool, and saying so here keeps the code for one out of the page's download.
    fn pool(&self) -> Option<&ThreadPool> {
        self.0.as_deref().filter(|_| !cfg!(target_family = "wasm"))
    }

    pub fn threads(&self) -> &dyn Threads {
        self
    }

    /// Runs `work` on one of the threads, from where sharing jobs with the others is quicker.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Starts `work` on one of the threads, and does not wait for it. Without threads it is done at once.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        match self.pool() {
            Some(pool) => pool.spawn(work),
            None => work(),
        }
    }

    /// Adds default values up to `length`. Most of the time goes on fresh pages, which threads can share.
    pub fn lengthen<T: Default + Send>(&self, values: &mut Vec<T>, length: usize) {
        const BYTES_A_JOB: usize = 128 << 10;
        let (more, each) = (length.saturating_sub(values.len()), BYTES_A_JOB / size_of::<T>());
        pages::prepare(values, more);
        match self.pool() {
            Some(pool) if more >= 2 * each => {
                let defaults = (0..more).into_par_iter().with_min_len(each).map(|_| T::default());
                pool.install(|| values.par_extend(defaults));
            }
            _ => values.resize_with(values.len() + more, T::default),
        }
    }

    /// Calls `work` once on each thread, with its number, while `watch` runs on the caller's.
    pub fn broadcast<R>(&self, work: &(dyn Fn(usize) + Sync), watch: impl FnOnce() -> R) -> R {
        let Some(pool) = self.pool() else {
            work(0);
            return watch();
        };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| work(thread.index()));
            watch()
        })
    }
}

impl Threads for Executor {
    fn count(&self) -> usize {
        self.pool().map_or(1, |pool| pool.current_num_threads())
    }

    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        match self.pool() {
            Some(pool) => pool.install(|| (0..jobs).into_par_iter().for_each(job)),
            None => (0..jobs).for_each(job),
        }
    }

    fn together(&self, job: &(dyn Fn(usize) + Sync)) {
        match self.pool() {
            Some(pool) => drop(pool.broadcast(|thread| job(thread.index()))),
            None => job(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callers_at_the_same_time_get_pools_of_their_own_which_are_then_used_again() {
        // No other test asks for this many threads.
        let pool = || Executor::new(cores() + 17).0.unwrap();
        let (first, second) = (pool(), pool());
        assert!(!Arc::ptr_eq(&first, &second));
        let freed = Arc::as_ptr(&second);
        drop(second);
        assert_eq!(Arc::as_ptr(&pool()), freed);
    }
}
