//! Where two sets of cells differ.

use std::cmp::Ordering;

use super::{BLOCK_BYTES, BLOCK_SIDE, Block, Cells, CellsBuilder};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

impl Cells {
    /// Up to `most` places where `other` differs, each with its state here. There are none only if
    /// the two are equal. No more than two come from one row of a block, so that they are well spread.
    pub fn differences(
        &self,
        other: &Self,
        most: usize,
        limit: MemoryLimit,
    ) -> Result<Vec<(Integer, Integer, bool)>> {
        const EMPTY: &Block = &[0; BLOCK_SIDE];
        let blocks = self.block_count().max(other.block_count());
        limit.check(u128::from(blocks) * u128::from(BLOCK_BYTES), "comparing two generations")?;
        let other = other.aligned_with(self, limit)?;
        let (mut ours, mut theirs) = (self.blocks().peekable(), other.blocks().peekable());
        let mut found = Vec::new();
        while found.len() < most {
            let order = match (ours.peek(), theirs.peek()) {
                (Some((x, y, _)), Some((other_x, other_y, _))) => (y, x).cmp(&(other_y, other_x)),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (here, there) = (ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge()));
            let Some((x, y, _)) = here.as_ref().or(there.as_ref()) else { break };
            let [here, there] = [&here, &there].map(|block| block.as_ref().map_or(EMPTY, |block| block.2));
            for (row, (here, there)) in here.iter().zip(there).enumerate() {
                let kinds =
                    [(here & !there, true), (there & !here, false)].into_iter().filter(|kind| kind.0 != 0);
                found.extend(kinds.map(|(cells, state)| (x + cells.trailing_zeros(), y + row, state)));
            }
        }
        found.truncate(most);
        Ok(found)
    }

    /// Whether every live cell is alive in `other` too. It copies neither, but visits each repeat of a block.
    pub fn is_within(&self, other: &Self) -> bool {
        self.blocks().all(|(x, y, block)| {
            let window = other.window(&x, &y, BLOCK_SIDE, BLOCK_SIDE);
            block.iter().enumerate().all(|(row, cells)| cells & !window.row(row)[0] == 0)
        })
    }

    /// The same cells, in blocks that line up with those of `model`.
    fn aligned_with(&self, model: &Self, limit: MemoryLimit) -> Result<Self> {
        if [&self.x - &model.x, &self.y - &model.y].iter().all(|gap| gap.modulo(BLOCK_SIDE as u64) == 0) {
            return Ok(self.clone());
        }
        let mut builder = CellsBuilder::new(limit);
        for (x, y, block) in self.blocks() {
            builder.add_block(&(x - &model.x), &(y - &model.y), block)?;
        }
        Ok(builder.finish()?.translated(&model.x, &model.y))
    }
}
