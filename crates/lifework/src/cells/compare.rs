//! Where two sets of cells differ.

use std::cmp::Ordering;

use lifework_kernel::ones;

use super::{BLOCK_BYTES, BLOCK_SIDE, Cells, CellsBuilder, Tree, state_in};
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
    ) -> Result<Vec<(Integer, Integer, u8)>> {
        let blocks = self.block_count().max(other.block_count());
        limit.check(u128::from(blocks) * u128::from(BLOCK_BYTES), "comparing two generations")?;
        let gaps = [&other.x - &self.x, &other.y - &self.y].map(|gap| gap.modulo(BLOCK_SIDE as u64));
        let other = if gaps == [0; 2] {
            other
        } else {
            &other.rebuilt(CellsBuilder::new(limit), &self.x, &self.y)?
        };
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
            let [here, there] =
                [&here, &there].map(|block| block.as_ref().map_or(&Tree::Empty, |block| block.2));
            let planes = [here, there].map(Tree::planes);
            for row in 0..BLOCK_SIDE {
                let [ours, theirs] =
                    planes.map(|planes| move |plane: usize| planes.get(plane).map_or(0, |rows| rows[row]));
                let differ = (0..planes[0].len().max(planes[1].len()))
                    .fold(0, |all, plane| all | ours(plane) ^ theirs(plane));
                let halves = [differ & here.rows()[row], differ & !here.rows()[row]];
                let columns = halves.into_iter().filter_map(|cells| ones(cells).next());
                found.extend(columns.map(|column| (x + column, y + row, state_in(planes[0], column, row))));
            }
        }
        found.truncate(most);
        Ok(found)
    }

    /// Whether every live cell is alive in `other` too, in any state. It copies neither, but visits each
    /// repeat of a block.
    pub fn is_within(&self, other: &Self) -> bool {
        self.blocks().all(|(x, y, block)| {
            let window = other.window(&x, &y, BLOCK_SIDE, BLOCK_SIDE);
            block.rows().iter().enumerate().all(|(row, cells)| cells & !window.row(row)[0] == 0)
        })
    }
}
