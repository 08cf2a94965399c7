//! How a world is computed, as opposed to what it is.

use std::num::NonZeroUsize;

use super::simd::Simd;
use crate::platform::{MemoryLimit, cores, most_threads};

/// A way to compute generations. The choice changes the speed and never the result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is fastest for the world at hand.
    #[default]
    Auto,
    /// Every cell of a finite grid, a vector at a time.
    Dense,
    /// Only the parts of the world that are changing.
    Tiled,
    /// Remembers what becomes of each square that it meets, and so skips ahead in regular patterns.
    HashLife,
    /// The rules as plainly as they can be written, against which the others are tested.
    Reference,
    /// A graphics card, for a large grid or a long sweep. It needs the cargo feature `gpu`.
    Gpu,
}

impl Engine {
    const NAMES: [(Self, &str); 6] = [
        (Self::Auto, "auto"),
        (Self::Dense, "dense"),
        (Self::Tiled, "tiled"),
        (Self::HashLife, "hashlife"),
        (Self::Reference, "reference"),
        (Self::Gpu, "gpu"),
    ];
}

crate::named::by_name!(Engine, "engine");

/// The engine, threads and memory that a world may use. None of them changes a result.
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
    pub(crate) simd: Simd,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) memory: MemoryLimit,
    pub(crate) gpu: usize,
}

impl Settings {
    /// Forces an engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Forces an instruction set.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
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
    #[doc(hidden)]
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
