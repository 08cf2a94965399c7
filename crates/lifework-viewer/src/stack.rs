//! Keeping the latest of many things within a bound on memory.

use std::collections::VecDeque;

const MOST_ITEMS: usize = 512;
const MOST_BYTES: f64 = 64e6;

/// A stack whose oldest items are dropped when it grows too large. The newest always stays.
pub(crate) struct Stack<T>(VecDeque<(T, f64)>);

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Stack<T> {
    pub fn push(&mut self, item: T, bytes: f64) {
        self.0.push_back((item, bytes));
        while self.0.len() > MOST_ITEMS
            || self.0.len() > 1 && self.0.iter().map(|(_, bytes)| bytes).sum::<f64>() > MOST_BYTES
        {
            self.0.pop_front();
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop_back().map(|(item, _)| item)
    }

    /// The items, from the newest to the oldest.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().rev().map(|(item, _)| item)
    }
}
