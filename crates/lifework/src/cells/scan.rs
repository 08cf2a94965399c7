//! Visiting live cells in reading order: top to bottom, then left to right.

use lifework_kernel::ones;

use super::{BLOCK_LEVEL, BLOCK_SIDE, Cells, Tree, state_in};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// Nodes of one level that lie side by side, each with its leftmost column.
type Strip<'a> = Vec<(Integer, &'a Tree)>;

impl Cells {
    /// Each row of blocks that holds a live cell, with its top row.
    fn strips(&self) -> impl Iterator<Item = (Integer, Strip<'_>)> {
        let mut pending = Vec::new();
        if !self.is_empty() {
            pending.push((self.level, self.y.clone(), vec![(self.x.clone(), &self.root)]));
        }
        std::iter::from_fn(move || {
            loop {
                let (level, y, strip) = pending.pop()?;
                if level == BLOCK_LEVEL {
                    return Some((y, strip));
                }
                let half = Integer::power_of_two(level - 1);
                for (y, west) in [(&y + &half, 2), (y, 0)] {
                    let halves = strip.iter().flat_map(|(x, node)| {
                        let quarters = Tree::quarters(node);
                        [(x.clone(), &quarters[west]), (x + &half, &quarters[west + 1])]
                    });
                    let halves: Strip = halves.filter(|(_, node)| !node.is_empty()).collect();
                    if !halves.is_empty() {
                        pending.push((level - 1, y, halves));
                    }
                }
            }
        })
    }

    /// Each block that holds a live cell, with its top left cell, in reading order.
    ///
    /// The time taken, and at worst the memory, follow [`block_count`](Self::block_count).
    pub fn blocks(&self) -> impl Iterator<Item = (Integer, Integer, &Tree)> {
        self.strips().flat_map(|(y, strip)| strip.into_iter().map(move |(x, leaf)| (x, y.clone(), leaf)))
    }

    /// Calls `visit(x, y, length)` for each longest horizontal run of live cells, in reading order.
    ///
    /// The time taken, and at worst the memory, follow the population: check that first.
    pub fn try_for_each_run<E>(
        &self,
        mut visit: impl FnMut(&Integer, &Integer, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        for (top, strip) in self.strips() {
            for row in 0..BLOCK_SIDE {
                let y = &top + row;
                let (mut start, mut length) = (Integer::ZERO, 0);
                for (left, leaf) in &strip {
                    for (offset, piece) in runs_in_word(leaf.rows()[row]) {
                        let x = left + offset;
                        if length > 0 && offset == 0 && x == &start + length {
                            length += piece;
                            continue;
                        }
                        if length > 0 {
                            visit(&start, &y, length)?;
                        }
                        (start, length) = (x, piece);
                    }
                }
                if length > 0 {
                    visit(&start, &y, length)?;
                }
            }
        }
        Ok(())
    }

    /// Calls `visit(x, y, length, state)` for each longest run of cells in one state, in reading order.
    pub fn try_for_each_state_run<E>(
        &self,
        mut visit: impl FnMut(&Integer, &Integer, u64, u8) -> Result<(), E>,
    ) -> Result<(), E> {
        for (top, strip) in self.strips() {
            for row in 0..BLOCK_SIDE {
                let (y, mut run) = (&top + row, None::<(Integer, u64, u8)>);
                for (left, leaf) in &strip {
                    for column in ones(leaf.rows()[row]) {
                        let (x, state) = (left + column, state_in(leaf.planes(), column, row));
                        match &mut run {
                            Some((start, length, same)) if *same == state && x == &*start + *length => {
                                *length += 1
                            }
                            _ => run
                                .replace((x, 1, state))
                                .map_or(Ok(()), |(x, length, state)| visit(&x, &y, length, state))?,
                        }
                    }
                }
                run.map_or(Ok(()), |(x, length, state)| visit(&x, &y, length, state))?;
            }
        }
        Ok(())
    }

    /// Each live cell with its state, in reading order, unless the list would pass the memory limit.
    pub fn to_states(&self, limit: MemoryLimit) -> Result<Vec<(Integer, Integer, u8)>> {
        /// So much for each cell leaves the caller room for a list in its own form.
        const BYTES_A_CELL: u128 = 200;
        let bytes = BYTES_A_CELL * u128::from(self.root.saturating_population());
        limit.check(bytes, format_args!("a list of {} cells", self.population()))?;
        let mut list = Vec::new();
        self.try_for_each_state_run(|x, y, length, state| {
            list.extend((0..length).map(|step| (x + step, y.clone(), state)));
            Result::<()>::Ok(())
        })?;
        Ok(list)
    }

    /// The live cells in reading order, unless one lies past 64-bit coordinates.
    pub fn to_list(&self) -> Option<Vec<(i64, i64)>> {
        let mut list = Vec::with_capacity(self.root.saturating_population() as usize);
        let listed = self.try_for_each_run(|x, y, length| {
            let ((first, last), y) = x.to_i64().zip((x + (length - 1)).to_i64()).zip(y.to_i64()).ok_or(())?;
            list.extend((first..=last).map(|x| (x, y)));
            Ok::<(), ()>(())
        });
        listed.ok().map(|()| list)
    }
}

/// The offset and length of each run of ones, from the least significant bit up.
fn runs_in_word(mut word: u64) -> impl Iterator<Item = (u32, u64)> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let offset = word.trailing_zeros();
        let length = (word >> offset).trailing_ones();
        // Adding the run's lowest bit carries through the run and so clears it.
        word &= word.wrapping_add(1 << offset);
        Some((offset, length.into()))
    })
}
