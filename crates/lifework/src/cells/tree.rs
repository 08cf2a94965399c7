//! The quadtree's nodes. A node does not know its size: whoever holds it passes its level down.

use std::sync::Arc;

use crate::Integer;

pub(crate) const BLOCK_LEVEL: u32 = 6;
pub(crate) const BLOCK_SIDE: usize = 1 << BLOCK_LEVEL;
/// What one block costs in a tree, with its share of the branches above it.
pub(crate) const BLOCK_BYTES: u64 = 600;

/// 64x64 cells. Cell (x, y) is bit x of word y, so the least significant bit is the leftmost.
pub(crate) type Block = [u64; BLOCK_SIDE];

/// A square of cells, of which those in any state but 0 are *live*. Only `Empty` is ever without a live cell.
#[derive(Debug, Clone, Default)]
pub(crate) enum Tree {
    #[default]
    Empty,
    Leaf(Arc<Leaf>),
    /// A block with a state above 1.
    States(Arc<StateLeaf>),
    Branch(Arc<Branch>),
}

#[derive(Debug)]
pub(crate) struct Leaf {
    pub rows: Block,
    population: u32,
}

#[derive(Debug)]
pub(crate) struct StateLeaf {
    live: Leaf,
    planes: Box<[Block]>,
    highest_state: u8,
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// North-west, north-east, south-west, south-east: the index is `2 * south + east`.
    pub quarters: [Tree; 4],
    population: u64,
    blocks: u64,
    highest_state: u8,
}

impl Tree {
    pub fn leaf(rows: &Block) -> Self {
        match rows.iter().map(|row| row.count_ones()).sum() {
            0 => Self::Empty,
            population => Self::Leaf(Arc::new(Leaf { rows: *rows, population })),
        }
    }

    /// A block from the bits of its states, the least significant first.
    #[inline(never)]
    pub fn of_planes(planes: &[Block]) -> Self {
        let in_use = planes.iter().rposition(|plane| plane.iter().any(|&row| row != 0));
        let Some(highest @ 1..) = in_use else { return planes.first().map_or(Self::Empty, Self::leaf) };
        let (planes, rows) = (&planes[..=highest], live_rows(planes));
        let highest_in_row = |y: usize| {
            let narrow = |(cells, state): (u64, u8), plane: &Block| match cells & plane[y] {
                0 => (cells, state << 1),
                those => (those, state << 1 | 1),
            };
            planes.iter().rev().fold((rows[y], 0), narrow).1
        };
        let live = Leaf { rows, population: rows.iter().map(|row| row.count_ones()).sum() };
        let highest_state = (0..BLOCK_SIDE).map(highest_in_row).fold(0, u8::max);
        Self::States(Arc::new(StateLeaf { live, planes: planes.into(), highest_state }))
    }

    pub fn branch(quarters: [Tree; 4]) -> Self {
        let total = |count: fn(&Tree) -> u64| quarters.iter().map(count).fold(0, u64::saturating_add);
        match (total(Tree::saturating_population), total(Tree::block_count)) {
            (0, _) => Self::Empty,
            (population, blocks) => {
                let highest_state = quarters.iter().map(Tree::highest_state).fold(0, u8::max);
                Self::Branch(Arc::new(Branch { quarters, population, blocks, highest_state }))
            }
        }
    }

    /// The block in a column and row of blocks, within a tree of this level.
    #[cfg(feature = "gpu")]
    pub fn block_at(&self, level: u32, column: usize, row: usize) -> &Self {
        (0..level - super::BLOCK_LEVEL).rev().fold(self, |node, bit| match node {
            Self::Branch(branch) => &branch.quarters[2 * (row >> bit & 1) + (column >> bit & 1)],
            empty => empty,
        })
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn highest_state(&self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::Leaf(_) => 1,
            Self::States(leaf) => leaf.highest_state,
            Self::Branch(branch) => branch.highest_state,
        }
    }

    /// The population, or `u64::MAX` if it is that or more.
    pub fn saturating_population(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Leaf(leaf) => leaf.population.into(),
            Self::States(leaf) => leaf.live.population.into(),
            Self::Branch(branch) => branch.population,
        }
    }

    /// The blocks that hold a live cell, counted with repeats, or `u64::MAX` if that many or more.
    pub fn block_count(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Leaf(_) | Self::States(_) => 1,
            Self::Branch(branch) => branch.blocks,
        }
    }

    /// A number that is equal for two references to one shared node, so that work on it is done once.
    pub fn identity(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(leaf) => Arc::as_ptr(leaf) as usize,
            Self::States(leaf) => Arc::as_ptr(leaf) as usize,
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

    /// The live cells of a node at the level of blocks.
    pub fn rows(&self) -> &Block {
        match self {
            Self::Leaf(leaf) => &leaf.rows,
            Self::States(leaf) => &leaf.live.rows,
            _ => &[0; BLOCK_SIDE],
        }
    }

    /// The bit planes of a node at the level of blocks. There is at least one.
    pub fn planes(&self) -> &[Block] {
        match self {
            Self::States(leaf) => &leaf.planes,
            _ => std::slice::from_ref(self.rows()),
        }
    }

    pub(super) fn state(&self, level: u32, x: &Integer, y: &Integer) -> u8 {
        let descend = |node, level| &Tree::quarters(node)[quarter_holding(level, x, y)];
        let leaf = (BLOCK_LEVEL + 1..=level).rev().fold(self, descend);
        state_in(leaf.planes(), within_block(x), within_block(y))
    }

    pub(super) fn with_state(&self, level: u32, x: &Integer, y: &Integer, state: u8) -> Self {
        if level == BLOCK_LEVEL {
            return Self::of_planes(&with_state_in(self.planes(), within_block(x), within_block(y), state));
        }
        let mut quarters = self.quarters().clone();
        let quarter = &mut quarters[quarter_holding(level, x, y)];
        *quarter = quarter.with_state(level - 1, x, y, state);
        Self::branch(quarters)
    }
}

/// What a block of so many planes costs in a tree.
pub(crate) fn block_bytes(planes: usize) -> u64 {
    BLOCK_BYTES + if planes > 1 { (planes * size_of::<Block>()) as u64 } else { 0 }
}

pub(crate) fn live_rows(planes: &[Block]) -> Block {
    std::array::from_fn(|y| planes.iter().fold(0, |all, plane| all | plane[y]))
}

#[inline]
pub(crate) fn state_in(planes: &[Block], x: usize, y: usize) -> u8 {
    planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[y] >> x) as u8 & 1)
}

/// Out of line, so that a block's worth of stack is not reserved at every level of a recursion.
#[inline(never)]
pub(crate) fn with_state_in(planes: &[Block], x: usize, y: usize, state: u8) -> Vec<Block> {
    let mut planes = planes.to_vec();
    planes.resize(planes.len().max(8 - state.leading_zeros() as usize), [0; BLOCK_SIDE]);
    for (bit, plane) in planes.iter_mut().enumerate() {
        plane[y] = plane[y] & !(1 << x) | u64::from(state >> bit & 1) << x;
    }
    planes
}

fn quarter_holding(level: u32, x: &Integer, y: &Integer) -> usize {
    2 * usize::from(y.bit(level - 1)) + usize::from(x.bit(level - 1))
}

#[inline]
pub(super) fn within_block(coordinate: &Integer) -> usize {
    coordinate.modulo(BLOCK_SIDE as u64) as usize
}
