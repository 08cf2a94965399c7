//! What the methods have in common: how they are driven, and the depth-first search that two of them share.

mod memo;
mod tree;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use memo::Memo;
use serde_json::Value;
pub(crate) use tree::{Node, Tree, Walk};

use crate::space::Cell;

/// An amount of work, each unit of which takes about a nanosecond. Methods count these and read no clock, so a
/// search on one thread does the same each time.
pub(crate) type Ticks = u64;

/// Which of how many parts of the work is to be done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Piece {
    pub index: u64,
    pub count: u64,
}

impl Piece {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// How many subtrees the work is cut into. A piece has many, since they differ in size by orders of magnitude.
    pub fn subtrees(self) -> usize {
        self.count.saturating_mul(64).min(1 << 18) as usize
    }

    /// Whether a subtree is this piece's. Dealt in turn, siblings would always give their first to the same one.
    pub fn has(self, subtree: u64) -> bool {
        let round = subtree / self.count;
        (subtree % self.count + (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % self.count) % self.count
            == self.index
    }
}

/// How far a method has come.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Headway {
    #[default]
    None,
    /// The share of its tree that is behind it, by the count of branches and not by their size.
    Share(f64),
    /// The branches that are still open.
    Branches(usize),
    Conflicts(u64),
}

/// What one turn of a method has come to.
#[derive(Default)]
pub(crate) struct Turn {
    pub ticks: Ticks,
    /// Generation 0 of each solution.
    pub found: Vec<Vec<Cell>>,
    /// Whether all of the space has now been searched.
    pub is_exhausted: bool,
    /// Whether the method needs more than its share of memory to go on.
    pub is_full: bool,
    /// The method's best partial result, if that has changed, and how many cells of it were settled.
    pub partial: Option<(u64, Vec<Cell>)>,
    pub headway: Headway,
}

/// One way of searching one space. Any number of threads may take turns at it together.
pub(crate) trait Method: Send + Sync {
    /// Works for about so long, or until it has found something. It does nothing if others hold all of the work.
    fn work(&self, ticks: Ticks) -> Turn;

    /// What is left to do, while nobody is working.
    fn save(&self) -> Value;

    /// Goes on from what was saved, unless it cannot be understood.
    fn restore(&mut self, saved: &Value) -> Option<()>;
}

/// A thread that panics ends the search, so what it has left behind is never relied on.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
