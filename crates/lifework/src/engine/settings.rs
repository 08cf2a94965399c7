//! How a world is computed, as opposed to what it is.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::simd::{Simd, SimdChoice};
use crate::platform::{MemoryLimit, cores, most_threads};

crate::named::named! {
    /// A way to compute generations. The choice changes the speed and never the result.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Engine: "engine" {
        /// Whichever engine is fastest for the world at hand.
        #[default]
        Auto = "auto",
        /// Every cell of a finite grid, a vector at a time.
        Dense = "dense",
        /// Only the parts of the world that are changing.
        Tiled = "tiled",
        /// Remembers what becomes of each square that it meets, and so skips ahead in regular patterns.
        HashLife = "hashlife",
        /// The rules as plainly as they can be written, against which the others are tested.
        Reference = "reference",
        /// A graphics card, for a large grid or a long sweep. It needs the cargo feature `gpu`.
        Gpu = "gpu",
    }
}

/// The engine, threads and memory that a world may use. No setting changes a result.
///
/// ```
/// use lifework::{Engine, Settings};
///
/// let frugal = Settings::default().engine(Engine::Dense).threads(1).max_memory(100 << 20);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Settings {
    pub(crate) engine: Engine,
    pub(crate) simd: SimdChoice,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) memory: MemoryLimit,
    pub(crate) gpu: usize,
    pub(crate) thresholds: Thresholds,
}

impl Settings {
    /// Forces an engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Forces an instruction set.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: simd.into(), ..self }
    }

    /// Uses at most this many threads. The default, which 0 restores, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Uses at most this many bytes. The default is half of the memory available to the process.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { memory: MemoryLimit::new(bytes), ..self }
    }

    /// Picks among several GPUs, which are counted from 0 with the likeliest first.
    pub fn gpu(self, number: usize) -> Self {
        Self { gpu: number, ..self }
    }

    /// Refuses a caller's own `work`, a noun phrase such as "this array", if its bytes pass the memory limit.
    ///
    /// A program can so hold its buffers to the limit that its worlds have, and report both alike.
    pub fn check_memory(&self, bytes: u64, work: &str) -> crate::Result<()> {
        self.memory.check(bytes.into(), work)
    }

    /// How many threads to use for work that could keep `useful` of them busy.
    pub(crate) fn threads_for(&self, useful: usize) -> usize {
        if useful < 2 {
            return 1;
        }
        useful.min(self.threads.map_or_else(cores, NonZeroUsize::get)).min(most_threads())
    }
}

/// The amounts of work at which the engines split it or share it among threads. Tests shrink them, so that
/// small patterns take those paths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Thresholds {
    /// How long one thread is tried against several, or several against one.
    pub thread_trial: Duration,
    /// About the most moving tiles that are visited between two looks at the clock.
    pub tile_batch: usize,
    /// The fewest visits to moving tiles that repay a thread's waking.
    pub visits_a_thread: usize,
    /// HashLife's time before any thread is started, and between changes of their number.
    pub thread_interval: Duration,
    /// The memory for a HashLife worker's frames and reserved places, which a tight limit has no room for.
    pub bytes_a_worker: u64,
    /// The fewest of HashLife's lowest nodes worth handing over. They take ten times as long as the handing.
    pub smallest_job: usize,
    /// HashLife leaves work to plain recursion if its batches have fewer nodes than this.
    pub narrow_width: u64,
    /// How many batches that is judged by.
    pub width_sample: u64,
    /// How many nodes HashLife advances before it first judges the size of its leaves.
    pub grain_sample: u64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            thread_trial: Duration::from_millis(1),
            tile_batch: 1 << 14,
            visits_a_thread: 512,
            thread_interval: Duration::from_millis(3),
            bytes_a_worker: 4 << 20,
            smallest_job: 64,
            narrow_width: 7,
            width_sample: 256,
            grain_sample: 1 << 18,
        }
    }
}
