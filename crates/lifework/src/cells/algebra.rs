//! Cells as sets: union, intersection, difference and cropping.

use lifework_kernel::bits;

use super::overlay::Overlay;
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Offsets, Rect, Tree, Window, check_level, live_rows};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// Which cells two sets give.
#[derive(Clone, Copy)]
pub(crate) struct Combination {
    /// Whether a cell stays that is alive only in the first set, and only in the second.
    alone: [bool; 2],
    /// Where both are alive, whether the first state is taken, and whether the second. Both give their XOR.
    together: [bool; 2],
}

impl Combination {
    /// The cells of either set. The second set's states win.
    pub const UNION: Self = Self { alone: [true, true], together: [false, true] };
    /// The cells of both sets, with the first set's states.
    pub const INTERSECTION: Self = Self { alone: [false, false], together: [true, false] };
    pub const DIFFERENCE: Self = Self { alone: [true, false], together: [false, false] };
    pub const SYMMETRIC_DIFFERENCE: Self = Self { alone: [true, true], together: [false, false] };
    /// The cells whose states differ, in states that mean nothing.
    pub const CHANGES: Self = Self { alone: [true, true], together: [true, true] };

    fn swapped(mut self) -> Self {
        self.alone.reverse();
        self.together.reverse();
        self
    }

    fn of_blocks(self, blocks: [&[Block]; 2]) -> Tree {
        let (live, mask) = (blocks.map(live_rows), |is_kept: bool| if is_kept { u64::MAX } else { 0 });
        let mut planes = vec![[0; BLOCK_SIDE]; blocks[0].len().max(blocks[1].len())];
        for side in [0, 1] {
            let (alone, together, other) =
                (mask(self.alone[side]), mask(self.together[side]), &live[1 - side]);
            for (plane, own) in planes.iter_mut().zip(blocks[side]) {
                (0..BLOCK_SIDE).for_each(|y| plane[y] ^= own[y] & (alone & !other[y] | together & other[y]));
            }
        }
        Tree::of_planes(&planes)
    }
}

impl Cells {
    pub fn combined(&self, other: &Self, combination: Combination, limit: MemoryLimit) -> Result<Self> {
        // The larger tree keeps its blocks, so that adding a little to it costs little.
        if other.block_count() > self.block_count() {
            return other.combined_on_own_blocks(self, combination.swapped(), limit);
        }
        self.combined_on_own_blocks(other, combination, limit)
    }

    fn combined_on_own_blocks(
        &self,
        other: &Self,
        combination: Combination,
        limit: MemoryLimit,
    ) -> Result<Self> {
        let [keeps_own, takes_other] = combination.alone;
        if other.is_empty() {
            return Ok(if keeps_own { self.clone() } else { Self::default() });
        }
        let block = &|own: &Tree, window: &Window, offsets: &Offsets| {
            combination.of_blocks([own.planes(), &offsets.planes(window)])
        };
        self.overlaid(other, Overlay { keeps_own, takes_other, looks_ahead: false, block }, limit)
    }

    /// Whether the same cells are in the same states.
    pub fn equals(&self, other: &Self, limit: MemoryLimit) -> Result<bool> {
        Ok(self.root.saturating_population() == other.root.saturating_population()
            && self.bounds() == other.bounds()
            && self.combined(other, Combination::CHANGES, limit)?.is_empty())
    }

    pub fn cropped(&self, region: &Rect, limit: MemoryLimit) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(Self::default()) };
        let Some(inside) = bounds.intersection(region) else { return Ok(Self::default()) };
        if inside == bounds {
            return Ok(self.clone());
        }
        self.combined_on_own_blocks(&Self::filled(&inside)?, Combination::INTERSECTION, limit)
    }

    /// Every cell of a rectangle that has some, in four nodes a level.
    pub fn filled(rect: &Rect) -> Result<Self> {
        let last = [rect.width() - 1, rect.height() - 1];
        let level = last[0].bit_length().max(last[1].bit_length()).max(BLOCK_LEVEL.into());
        check_level(level)?;
        // A node's index has bit 0 if it holds the last column, and bit 1 if it holds the last row.
        let lines = |index: usize, axis: usize| match index >> axis & 1 {
            0 => BLOCK_SIDE,
            _ => last[axis].modulo(BLOCK_SIDE as u64) as usize + 1,
        };
        let block =
            |index| std::array::from_fn(|y| if y < lines(index, 1) { bits(0..lines(index, 0)) } else { 0 });
        let mut nodes: [Tree; 4] = std::array::from_fn(|index| Tree::leaf(&block(index)));
        for below in BLOCK_LEVEL..level as u32 {
            let quarter = |index: usize, quarter: usize| {
                let along = |axis: usize| {
                    let (holds_last, is_second) = (index >> axis & 1 == 1, quarter >> axis & 1 == 1);
                    match (holds_last, is_second, last[axis].bit(below)) {
                        (false, ..) | (_, false, true) => Some(0),
                        (_, true, false) => None,
                        _ => Some(1 << axis),
                    }
                };
                along(0).zip(along(1)).map_or(Tree::Empty, |(x, y)| nodes[x | y].clone())
            };
            nodes =
                std::array::from_fn(|index| Tree::branch(std::array::from_fn(|part| quarter(index, part))));
        }
        let [.., root] = nodes;
        Ok(Self::from_tree(root, level as u32, rect.x().clone(), rect.y().clone()))
    }

    /// The same cells, with the top left corner of their box at (`x`, `y`).
    pub fn moved_to(&self, x: &Integer, y: &Integer) -> Self {
        self.bounds()
            .map_or_else(Self::default, |bounds| self.translated(&(x - bounds.x()), &(y - bounds.y())))
    }
}
