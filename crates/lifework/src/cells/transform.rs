//! The rotations and reflections of the square grid.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Rect, Tree};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

crate::named::named! {
    /// A rotation or a reflection, as it looks when y grows down.
    ///
    /// ```
    /// use lifework::{Rect, Transform};
    ///
    /// assert_eq!("rot90".parse::<Transform>()?.of_rect(&Rect::new(0, 0, 3, 2)), Rect::new(-1, 0, 2, 3));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub enum Transform: "transform" {
        /// No change.
        #[default]
        Identity = "identity",
        /// A quarter turn clockwise.
        Rot90 = "rot90",
        /// A half turn.
        Rot180 = "rot180",
        /// A quarter turn anticlockwise.
        Rot270 = "rot270",
        /// Left and right change places.
        FlipX = "flip-x",
        /// Top and bottom change places.
        FlipY = "flip-y",
        /// Rows become columns, and the top left corner stays.
        Transpose = "transpose",
        /// Rows become columns, and the top right corner stays.
        AntiTranspose = "anti-transpose",
    }
}

impl Transform {
    /// All eight transforms, with the identity first.
    pub fn all() -> [Self; 8] {
        Self::NAMES.map(|(transform, _)| transform)
    }

    /// Whether x and y are exchanged, and then whether each is negated.
    fn steps(self) -> (bool, [bool; 2]) {
        use Transform::{AntiTranspose, FlipX, FlipY, Rot90, Rot180, Rot270, Transpose};
        let negates_x = matches!(self, Rot90 | Rot180 | FlipX | AntiTranspose);
        let negates_y = matches!(self, Rot270 | Rot180 | FlipY | AntiTranspose);
        (matches!(self, Rot90 | Rot270 | Transpose | AntiTranspose), [negates_x, negates_y])
    }

    /// Where a rectangle goes when the cell (0, 0) stays.
    pub fn of_rect(self, rect: &Rect) -> Rect {
        let (exchanges, negates) = self.steps();
        let spans = [(rect.x(), rect.width()), (rect.y(), rect.height())];
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (start, length) = spans[axis ^ usize::from(exchanges)];
            (if negates[axis] { -start - length + 1 } else { start.clone() }, length)
        });
        Rect::new(x, y, width, height)
    }

    pub(crate) fn of_block(self, mut block: Block) -> Block {
        let (exchanges, [negates_x, negates_y]) = self.steps();
        if exchanges {
            transpose(&mut block);
        }
        if negates_y {
            block.reverse();
        }
        if negates_x { block.map(u64::reverse_bits) } else { block }
    }

    fn of_tree(self, node: &Tree, level: u32, known: &mut FxHashMap<usize, Tree>) -> Tree {
        if let Some(same) = if node.is_empty() { Some(node) } else { known.get(&node.identity()) } {
            return same.clone();
        }
        let result = if level == BLOCK_LEVEL {
            self.of_leaf(node)
        } else {
            let ((exchanges, [negates_x, negates_y]), mut quarters) = (self.steps(), <[Tree; 4]>::default());
            for (index, quarter) in node.quarters().iter().enumerate() {
                let exchanged = if exchanges { index % 2 * 2 + index / 2 } else { index };
                quarters[exchanged ^ usize::from(negates_x) ^ (2 * usize::from(negates_y))] =
                    self.of_tree(quarter, level - 1, known);
            }
            Tree::branch(quarters)
        };
        known.entry(node.identity()).or_insert(result).clone()
    }

    /// Out of line, so that the recursion takes little stack at each level.
    #[inline(never)]
    fn of_leaf(self, leaf: &Tree) -> Tree {
        Tree::of_planes(&Vec::from_iter(leaf.planes().iter().map(|&plane| self.of_block(plane))))
    }
}

/// Exchanges the north-east and south-west quarters of ever smaller squares.
fn transpose(block: &mut Block) {
    for half in [32, 16, 8, 4, 2, 1] {
        let west = u64::MAX / ((1 << half) + 1);
        for upper in (0..BLOCK_SIDE).filter(|y| y & half == 0) {
            let differing = (block[upper] >> half ^ block[upper + half]) & west;
            block[upper] ^= differing << half;
            block[upper + half] ^= differing;
        }
    }
}

impl Cells {
    /// The cells turned or reflected about the cell (0, 0).
    pub fn transformed(&self, transform: Transform, limit: MemoryLimit) -> Result<Self> {
        if transform == Transform::Identity {
            return Ok(self.clone());
        }
        if !self.is_small() {
            limit.check(self.bytes().into(), "turning the pattern")?;
        }
        let side = Integer::power_of_two(self.level);
        let square = transform.of_rect(&Rect::new(&self.x, &self.y, &side, &side));
        let root = transform.of_tree(&self.root, self.level, &mut FxHashMap::default());
        Ok(Self::from_tree(root, self.level, square.x().clone(), square.y().clone()))
    }
}
