//! Computing a value for the whole tree from values for its parts, once for each distinct node.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, Block, Cells, Tree, block_bytes};

const MANY_BLOCKS: u64 = 4096;

struct Fold<T, B, J> {
    of_block: B,
    join: J,
    known: FxHashMap<usize, T>,
}

impl Cells {
    /// The value of the whole tree. `of_block` takes a block's planes. `join` takes a node's level and the
    /// values of its quarters. An empty square has the default.
    pub fn fold<T: Copy + Default>(
        &self,
        of_block: impl FnMut(&[Block]) -> T,
        join: impl FnMut(u32, [T; 4]) -> T,
    ) -> T {
        Fold { of_block, join, known: FxHashMap::default() }.value(&self.root, self.level)
    }

    /// Whether the cells take too little memory for it to be worth counting.
    pub fn is_small(&self) -> bool {
        self.block_count() < MANY_BLOCKS
    }

    /// About how much memory the cells take.
    pub fn bytes(&self) -> u64 {
        let mut bytes = 0;
        self.fold(|planes| bytes += block_bytes(planes.len()), |_, _| ());
        bytes
    }

    /// Whether going through every block, with its repeats, takes far longer than through the distinct ones.
    pub fn is_repetitive(&self) -> bool {
        !self.is_small() && self.has_at_most_distinct_blocks((self.block_count() - MANY_BLOCKS) / 2)
    }
}

impl<T: Copy + Default, B: FnMut(&[Block]) -> T, J: FnMut(u32, [T; 4]) -> T> Fold<T, B, J> {
    fn value(&mut self, node: &Tree, level: u32) -> T {
        if node.is_empty() {
            return T::default();
        }
        if let Some(&value) = self.known.get(&node.identity()) {
            return value;
        }
        let mut values = [T::default(); 4];
        if level > BLOCK_LEVEL {
            for (value, quarter) in values.iter_mut().zip(node.quarters()) {
                *value = self.value(quarter, level - 1);
            }
        }
        self.combine(node, level, &values)
    }

    /// Out of line, so that the recursion takes little stack at each level.
    #[inline(never)]
    fn combine(&mut self, node: &Tree, level: u32, quarters: &[T; 4]) -> T {
        let value =
            if level == BLOCK_LEVEL { (self.of_block)(node.planes()) } else { (self.join)(level, *quarters) };
        self.known.insert(node.identity(), value);
        value
    }
}
