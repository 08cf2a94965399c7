//! The quadtree's nodes. A node does not know its size: whoever holds it passes its level down.

use std::sync::Arc;

use crate::Integer;

pub(crate) const BLOCK_LEVEL: u32 = 6;
pub(crate) const BLOCK_SIDE: usize = 1 << BLOCK_LEVEL;
/// What one block costs in a tree, with its share of the branches above it.
pub(crate) const BLOCK_BYTES: u64 = 600;

/// 64x64 cells. Cell (x, y) is bit x of word y, so the least significant bit is the leftmost.
pub(crate) type Block = [u64; BLOCK_SIDE];

/// A square of cells. Only `Empty` is ever without a live cell.
#[derive(Debug, Clone, Default)]
pub(crate) enum Tree {
    #[default]
    Empty,
    Leaf(Arc<Leaf>),
    Branch(Arc<Branch>),
}

#[derive(Debug)]
pub(crate) struct Leaf {
    pub rows: Block,
    population: u32,
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// North-west, north-east, south-west, south-east: the index is `2 * south + east`.
    pub quarters: [Tree; 4],
    population: u64,
    blocks: u64,
}

impl Tree {
    pub fn leaf(rows: &Block) -> Self {
        match rows.iter().map(|row| row.count_ones()).sum() {
            0 => Self::Empty,
            population => Self::Leaf(Arc::new(Leaf { rows: *rows, population })),
        }
    }

    pub fn branch(quarters: [Tree; 4]) -> Self {
        let total = |count: fn(&Tree) -> u64| quarters.iter().map(count).fold(0, u64::saturating_add);
        match (total(Tree::saturating_population), total(Tree::block_count)) {
            (0, _) => Self::Empty,
            (population, blocks) => Self::Branch(Arc::new(Branch { quarters, population, blocks })),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// The population, or `u64::MAX` if it is that or more.
    pub fn saturating_population(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Leaf(leaf) => leaf.population.into(),
            Self::Branch(branch) => branch.population,
        }
    }

    /// The blocks that hold a live cell, counted with repeats, or `u64::MAX` if that many or more.
    pub fn block_count(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Leaf(_) => 1,
            Self::Branch(branch) => branch.blocks,
        }
    }

    /// Equal for two references to one shared node, so that work on it is done once.
    pub fn identity(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(leaf) => Arc::as_ptr(leaf) as usize,
            Self::Branch(branch) => Arc::as_ptr(branch) as usize,
        }
    }

    /// The four quarters of a node above the level of blocks.
    pub fn quarters(&self) -> &[Tree; 4] {
        static EMPTY: [Tree; 4] = [const { Tree::Empty }; 4];
        match self {
            Self::Branch(branch) => &branch.quarters,
            _ => &EMPTY,
        }
    }

    /// The rows of a node at the level of blocks.
    pub fn rows(&self) -> &Block {
        match self {
            Self::Leaf(leaf) => &leaf.rows,
            _ => &[0; BLOCK_SIDE],
        }
    }

    pub(super) fn get(&self, level: u32, x: &Integer, y: &Integer) -> bool {
        let descend = |node, level| &Tree::quarters(node)[quarter_holding(level, x, y)];
        let leaf = (BLOCK_LEVEL + 1..=level).rev().fold(self, descend);
        leaf.rows()[within_block(y)] >> within_block(x) & 1 == 1
    }

    pub(super) fn toggled(&self, level: u32, x: &Integer, y: &Integer) -> Self {
        if level == BLOCK_LEVEL {
            return self.with_block_cell_toggled(within_block(x), within_block(y));
        }
        let mut quarters = self.quarters().clone();
        let quarter = &mut quarters[quarter_holding(level, x, y)];
        *quarter = quarter.toggled(level - 1, x, y);
        Self::branch(quarters)
    }

    /// Out of line, so that a block's worth of stack is not reserved at every level.
    #[inline(never)]
    fn with_block_cell_toggled(&self, x: usize, y: usize) -> Self {
        let mut rows = *self.rows();
        rows[y] ^= 1 << x;
        Self::leaf(&rows)
    }
}

fn quarter_holding(level: u32, x: &Integer, y: &Integer) -> usize {
    2 * usize::from(y.bit(level - 1)) + usize::from(x.bit(level - 1))
}

#[inline]
pub(super) fn within_block(coordinate: &Integer) -> usize {
    coordinate.modulo(BLOCK_SIDE as u64) as usize
}
