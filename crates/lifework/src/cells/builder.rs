//! Gathering runs and words, in any order and at any distance, into [`Cells`].

use lifework_kernel::ones;
use rustc_hash::FxHashMap;

use super::tree::within_block;
use super::{BLOCK_BYTES, BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Rect, Tree, check_level};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// A block's column and row, counted in blocks.
pub(super) type Place = (Integer, Integer);

/// What a block costs while it waits in the builder, with its entry in the index.
const PENDING_BLOCK_BYTES: u64 = BLOCK_BYTES + 150;
const BRANCH_BYTES: u64 = 100;
const WORK: &str = "the pattern";

/// Collects live cells, and refuses more of them than the memory limit allows.
#[derive(Default)]
pub(crate) struct CellsBuilder {
    index: FxHashMap<Place, usize>,
    /// Each block's planes, which are freed as its leaf is made, so that the pattern is never held twice.
    blocks: Vec<Box<[Block]>>,
    /// The number of planes in all the blocks.
    planes: u64,
    /// The latest block and its slot. Neighbouring runs mostly fall in one block, which saves the look-up.
    latest: Option<(Place, usize)>,
    limit: MemoryLimit,
}

impl CellsBuilder {
    pub fn new(limit: MemoryLimit) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Gives a state to `length` dead cells from (`x`, `y`) rightwards.
    #[inline]
    pub fn add_run(&mut self, x: &Integer, y: &Integer, length: &Integer, state: u8) -> Result<()> {
        let mut remaining = length.to_u64().ok_or_else(|| self.limit.exceeded(WORK))?;
        if remaining > BLOCK_SIDE as u64 {
            self.check_room(remaining / BLOCK_SIDE as u64)?;
        }
        let mut x = x.clone();
        while remaining > 0 {
            let piece = remaining.min(64);
            ones(state.into())
                .try_for_each(|plane| self.add_to_plane(&x, y, u64::MAX >> (64 - piece), plane))?;
            remaining -= piece;
            x += piece;
        }
        Ok(())
    }

    /// Brings to life the cells of `word`, whose least significant bit is the cell (`x`, `y`).
    #[inline]
    pub fn add_word(&mut self, x: &Integer, y: &Integer, word: u64) -> Result<()> {
        self.add_to_plane(x, y, word, 0)
    }

    #[inline]
    fn add_to_plane(&mut self, x: &Integer, y: &Integer, word: u64, plane: usize) -> Result<()> {
        let spread = u128::from(word) << within_block(x);
        for (step, part) in [(0, spread as u64), (1, (spread >> 64) as u64)] {
            if part != 0 {
                self.block(((x >> BLOCK_LEVEL) + step, y >> BLOCK_LEVEL), plane)?[within_block(y)] |= part;
            }
        }
        Ok(())
    }

    /// Brings to life the cells of `block`, whose top left cell is (`x`, `y`).
    pub fn add_block(&mut self, x: &Integer, y: &Integer, block: &Block) -> Result<()> {
        self.add_plane(x, y, block, 0)
    }

    /// Adds the cells of a block, given as the bit planes of their states.
    pub fn add_planes(&mut self, x: &Integer, y: &Integer, planes: &[Block]) -> Result<()> {
        planes.iter().enumerate().try_for_each(|(plane, block)| self.add_plane(x, y, block, plane))
    }

    fn add_plane(&mut self, x: &Integer, y: &Integer, block: &Block, plane: usize) -> Result<()> {
        let (left, top) = (within_block(x), within_block(y));
        let (upper, lower) = block.split_at(BLOCK_SIDE - top);
        for (down, rows, top) in [(0, upper, top), (1, lower, 0)] {
            let live = rows.iter().fold(0, |all, row| all | row).rotate_left(left as u32);
            for (across, columns) in [(0, u64::MAX << left), (1, !(u64::MAX << left))] {
                if live & columns != 0 {
                    let block =
                        self.block(((x >> BLOCK_LEVEL) + across, (y >> BLOCK_LEVEL) + down), plane)?;
                    for (word, row) in block[top..].iter_mut().zip(rows) {
                        *word |= row.rotate_left(left as u32) & columns;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn block(&mut self, place: Place, plane: usize) -> Result<&mut Block> {
        let slot = match &self.latest {
            Some((latest, slot)) if *latest == place => *slot,
            _ => self.find_or_add(place)?,
        };
        if plane >= self.blocks[slot].len() {
            self.deepen(slot, plane + 1)?;
        }
        Ok(&mut self.blocks[slot][plane])
    }

    #[cold]
    fn deepen(&mut self, slot: usize, planes: usize) -> Result<()> {
        // A leaf with more states also keeps its live cells.
        self.planes += (planes + usize::from(self.blocks[slot].len() == 1) - self.blocks[slot].len()) as u64;
        self.check_room(self.planes)?;
        let plane = |plane: usize| self.blocks[slot].get(plane).copied().unwrap_or([0; BLOCK_SIDE]);
        self.blocks[slot] = (0..planes).map(plane).collect();
        Ok(())
    }

    fn find_or_add(&mut self, place: Place) -> Result<usize> {
        let slot = match self.index.get(&place) {
            Some(&slot) => slot,
            None => {
                check_level(place.0.bit_length().max(place.1.bit_length()))?;
                self.planes += 1;
                self.check_room(self.planes)?;
                self.index.insert(place.clone(), self.blocks.len());
                self.blocks.push(Box::new([[0; BLOCK_SIDE]]));
                self.blocks.len() - 1
            }
        };
        self.latest = Some((place, slot));
        Ok(slot)
    }

    fn check_room(&self, blocks: u64) -> Result<()> {
        self.limit.check_so_far(u128::from(blocks) * u128::from(PENDING_BLOCK_BYTES), WORK)
    }

    pub fn finish(self) -> Result<Cells> {
        let mut leaves: Vec<Tree> = self.blocks.into_iter().map(|planes| Tree::of_planes(&planes)).collect();
        let nodes = self.index.into_iter().map(|(place, slot)| (place, std::mem::take(&mut leaves[slot])));
        Cells::from_nodes(nodes.collect(), BLOCK_LEVEL, self.limit)
    }
}

impl Cells {
    /// The same cells under the smallest root that starts at the corner of `frame` and covers it.
    pub fn rooted_in(&self, frame: &Rect, limit: MemoryLimit) -> Result<Self> {
        let mut builder = CellsBuilder::new(limit);
        builder.check_room(self.block_count())?;
        builder.block((Integer::ZERO, Integer::ZERO), 0)?;
        builder.block((&(frame.width() - 1) >> BLOCK_LEVEL, &(frame.height() - 1) >> BLOCK_LEVEL), 0)?;
        self.rebuilt(builder, frame.x(), frame.y())
    }

    /// The same cells, in blocks that line up with the cell (`left`, `top`).
    pub(super) fn rebuilt(&self, mut builder: CellsBuilder, left: &Integer, top: &Integer) -> Result<Self> {
        self.blocks()
            .try_for_each(|(x, y, block)| builder.add_planes(&(x - left), &(y - top), block.planes()))?;
        Ok(builder.finish()?.translated(left, top))
    }

    /// Joins nodes of one `level`. Each has its own column and row, counted in nodes from (0, 0).
    pub fn from_nodes(mut nodes: Vec<(Place, Tree)>, level: u32, limit: MemoryLimit) -> Result<Self> {
        let left = nodes.iter().map(|((x, _), _)| x).min().cloned().unwrap_or_default();
        let top = nodes.iter().map(|((_, y), _)| y).min().cloned().unwrap_or_default();
        for ((x, y), _) in &mut nodes {
            (*x, *y) = (&*x - &left, &*y - &top);
        }
        let mut bytes = u128::from(BLOCK_BYTES - BRANCH_BYTES) * nodes.len() as u128;
        let mut root_level = level;
        while nodes.iter().any(|((x, y), _)| *x != 0 || *y != 0) {
            root_level += 1;
            check_level(root_level.into())?;
            let mut parents = FxHashMap::<Place, [Tree; 4]>::default();
            for ((x, y), node) in nodes {
                let quarter = 2 * usize::from(y.bit(0)) + usize::from(x.bit(0));
                parents.entry((&x >> 1, &y >> 1)).or_default()[quarter] = node;
            }
            // Cells scattered far apart each need a long chain of branches.
            bytes += u128::from(BRANCH_BYTES) * parents.len() as u128;
            limit.check_so_far(bytes, WORK)?;
            nodes = parents.into_iter().map(|(place, quarters)| (place, Tree::branch(quarters))).collect();
        }
        let root = nodes.pop().map(|(_, node)| node).unwrap_or_default();
        Ok(Self::from_tree(root, root_level, &left << level, &top << level))
    }
}

#[cfg(test)]
impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(list: I) -> Self {
        let mut builder = CellsBuilder::new(MemoryLimit::default());
        for (x, y) in list {
            builder.add_word(&x.into(), &y.into(), 1).unwrap();
        }
        builder.finish().unwrap()
    }
}
