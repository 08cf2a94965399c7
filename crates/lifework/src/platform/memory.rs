//! The memory limit, and its default.

use std::fmt::Display;
use std::sync::LazyLock;

use bytesize::ByteSize;

use super::pages;
use super::system_limits::{address_space, available};
use crate::{Error, ErrorKind, Hint, Result};

/// How many bytes a world may use. The default is half of what the process can get.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct MemoryLimit(Option<u64>);

/// The default is never below this, so that small jobs need not ask the system.
const SMALLEST_DEFAULT: u64 = 8 << 20;

impl MemoryLimit {
    pub fn new(bytes: u64) -> Self {
        Self(Some(bytes))
    }

    pub fn bytes(self) -> u64 {
        static DEFAULT: LazyLock<u64> = LazyLock::new(|| (available() / 2).max(SMALLEST_DEFAULT));
        self.0.map_or_else(|| *DEFAULT, |asked| asked.min(most_possible()))
    }

    /// What is left for new work beside `held` bytes. If those alone are too many, they are not held against it.
    pub fn without(self, held: u64) -> Self {
        self.bytes().checked_sub(held).map_or(self, Self::new)
    }

    pub fn allows(self, bytes: u128) -> bool {
        (self.0.is_none() && bytes <= SMALLEST_DEFAULT.into()) || bytes <= self.bytes().into()
    }

    /// What is left after `bytes`, unless they are too many. While they are few, it may be understated.
    pub fn spare(self, bytes: u64) -> Option<u64> {
        let is_few = self.0.is_none() && bytes <= SMALLEST_DEFAULT / 4;
        if is_few { SMALLEST_DEFAULT } else { self.bytes() }.checked_sub(bytes)
    }

    /// The limit for work that is done while `held` bytes of a world stay in memory, such as saving it.
    ///
    /// That work has an allowance of its own, or a world at the limit could never be saved. By default
    /// it is no more than the process can really get.
    pub fn beside(self, held: u64) -> Self {
        if (self.0.is_some() && address_space().is_none())
            || held <= SMALLEST_DEFAULT / 4
            || held <= self.bytes() / 16
        {
            return self;
        }
        pages::release_freed();
        Self::new(self.bytes().min(available() / 3 * 2))
    }

    /// Refuses `work`, a noun phrase such as "a 9x9 grid", if it needs more than the limit.
    pub fn check(self, bytes: u128, work: impl Display) -> Result<()> {
        if self.allows(bytes) {
            return Ok(());
        }
        Err(match u64::try_from(bytes) {
            Ok(bytes) => self.refusal(format_args!("{work} needs {}, which is", ByteSize(bytes))),
            Err(_) => self.exceeded(work),
        })
    }

    /// Refuses `work` that has come to need more than the limit, when its full need is not known.
    pub fn check_so_far(self, bytes: u128, work: &str) -> Result<()> {
        if self.allows(bytes) { Ok(()) } else { Err(self.exceeded(work)) }
    }

    /// The error for `work` whose full need is not known.
    pub fn exceeded(self, work: impl Display) -> Error {
        self.refusal(format_args!("{work} needs"))
    }

    fn refusal(self, opening: impl Display) -> Error {
        let limit = ByteSize(self.bytes());
        let cause =
            format!("{opening} more than the memory limit of {limit}; ask for less, or raise the limit");
        if self.bytes() < most_possible() {
            return Error::new(ErrorKind::OutOfMemory, cause).hinting(Hint::MaxMemory);
        }
        Error::new(ErrorKind::OutOfMemory, cause + " that the process has from the system (ulimit -v and -d)")
    }
}

/// Past the process's own limit an allocation would fail, and end it. Threads and the allocator need the rest.
fn most_possible() -> u64 {
    address_space().map_or(u64::MAX, |bytes| bytes / 3 * 2)
}
