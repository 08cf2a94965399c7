//! Cells as the list of distinct nodes that a file holds.
//!
//! The format fixes where its squares lie, and the cells' own tree may be at any offset from them.
//! So each of the file's squares is a *window* on the four squares of the tree that it overlaps. The
//! offset is the same for all windows of one level, so windows on the same four nodes are equal.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{LEAF_LEVEL, corner};
use crate::pattern::{BLOCK_LEVEL, BLOCK_SIDE, Block, Cells, Tree, check_level, state_in};
use crate::platform::MemoryLimit;
use crate::{Integer, Rect, Result};

/// What a node and a remembered window cost, with the room that their tables take as they grow.
const NODE_BYTES: u64 = 80;
const WINDOW_BYTES: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// Cell (x, y) is bit x of byte y.
    Leaf(u64),
    /// The level, and the quarters' numbers, or at level 1 their states.
    Branch(u16, [u32; 4]),
}

type Window<'a> = [&'a Tree; 4];

/// The nodes, children first. Equal cells give equal lists, whatever their trees are like.
///
/// With `has_states`, the smallest nodes are 2x2 states.
pub(super) fn nodes(
    cells: &Cells,
    has_states: bool,
    limit: MemoryLimit,
) -> Result<impl Iterator<Item = Node>> {
    let Some(bounds) = cells.bounds() else { return Ok(IndexSet::new().into_iter()) };
    let level = root_level(&bounds)?;
    let ((root, own_level, x, y), (left, top)) = (cells.parts(), corner(level));
    let (across, down) = (left - x, top - y);
    let widen = |root, _| Tree::branch([root, Tree::Empty, Tree::Empty, Tree::Empty]);
    let root = (own_level..level).fold(root.clone(), widen);
    let mut window = [&Tree::Empty; 4];
    window[2 * usize::from(down < 0) + usize::from(across < 0)] = &root;

    let mut table = Table::new(across, down, has_states, limit);
    for level in (level + 1..=own_level).rev() {
        window = table.quarter(&window, level, 0);
    }
    match table.add_window(&window, level) {
        Some(_) => Ok(table.nodes.into_iter()),
        None => Err(limit.exceeded("writing macrocell")),
    }
}

/// The smallest root that holds `bounds`, but at least a block.
fn root_level(bounds: &Rect) -> Result<u32> {
    let edges = [bounds.x().clone(), bounds.y() - 1, bounds.right() - 1, bounds.bottom() - 2];
    let bits = |edge: Integer| if edge < 0 { (-&edge - 1).bit_length() } else { edge.bit_length() };
    let level = edges.into_iter().map(|edge| bits(edge) + 1).fold(BLOCK_LEVEL.into(), u64::max);
    check_level(level).map(|()| level as u32)
}

struct Table {
    /// How far right of and below its north-west node a window starts, modulo its side.
    offsets: [Integer; 2],
    /// Up to this level, each offset is 0.
    aligned_levels: [u32; 2],
    nodes: IndexSet<Node, FxBuildHasher>,
    windows: FxHashMap<[usize; 4], u32>,
    has_states: bool,
    limit: MemoryLimit,
}

impl Table {
    fn new(across: Integer, down: Integer, has_states: bool, limit: MemoryLimit) -> Self {
        let offsets = [across, down];
        let lowest_bit = |offset: &Integer| (0..=offset.bit_length() as u32).find(|&place| offset.bit(place));
        let aligned_levels = offsets.each_ref().map(|offset| lowest_bit(offset).unwrap_or(u32::MAX));
        Self {
            offsets,
            aligned_levels,
            nodes: IndexSet::default(),
            windows: FxHashMap::default(),
            has_states,
            limit,
        }
    }

    /// The window's number, or `None` at the memory limit.
    fn add_window(&mut self, window: &Window, level: u32) -> Option<u32> {
        if let Some(number) = self.known(window) {
            return Some(number);
        }
        let mut quarters = [0; 4];
        if level > BLOCK_LEVEL {
            for (index, number) in quarters.iter_mut().enumerate() {
                *number = self.add_window(&self.quarter(window, level, index), level - 1)?;
            }
        }
        self.combine(window, level, &quarters)
    }

    // This and the next two are out of line, so that the recursion takes little stack at each level.
    #[inline(never)]
    fn known(&self, window: &Window) -> Option<u32> {
        match window.map(Tree::identity) {
            [0, 0, 0, 0] => Some(0),
            key => self.windows.get(&key).copied(),
        }
    }

    /// One quarter of a window. Nodes that it only touches are left out, so that it recurs more often.
    #[inline(never)]
    fn quarter<'a>(&self, window: &Window<'a>, level: u32, index: usize) -> Window<'a> {
        let [across, down] = self.offsets.each_ref().map(|offset| usize::from(offset.bit(level - 1)));
        let [is_narrow, is_short] = self.aligned_levels.map(|aligned| level - 1 <= aligned);
        std::array::from_fn(|part| {
            let (x, y) = (across + index % 2 + part % 2, down + index / 2 + part / 2);
            match (is_narrow && part % 2 == 1) || (is_short && part / 2 == 1) {
                true => &Tree::Empty,
                false => &window[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2],
            }
        })
    }

    #[inline(never)]
    fn combine(&mut self, window: &Window, level: u32, quarters: &[u32; 4]) -> Option<u32> {
        let number = match level {
            BLOCK_LEVEL => {
                let planes = window.iter().map(|block| block.planes().len()).fold(1, usize::max);
                self.add_square(
                    &Vec::from_iter((0..planes).map(|plane| self.block(window, plane))),
                    level,
                    0,
                    0,
                )
            }
            _ => self.add(Node::Branch(level as u16, *quarters)),
        };
        self.windows.insert(window.map(Tree::identity), number);
        let bytes = self.nodes.len() as u64 * NODE_BYTES + self.windows.len() as u64 * WINDOW_BYTES;
        (self.limit.allows(bytes.into()) && self.nodes.len() < i32::MAX as usize).then_some(number)
    }

    fn block(&self, window: &Window, plane: usize) -> Block {
        let [across, down] = self.offsets.each_ref().map(|offset| offset.modulo(BLOCK_SIDE as u64) as usize);
        let blocks = window.map(|block| block.planes().get(plane).unwrap_or(&[0; BLOCK_SIDE]));
        std::array::from_fn(|y| {
            let (west, row) = ((y + down) / BLOCK_SIDE * 2, (y + down) % BLOCK_SIDE);
            ((u128::from(blocks[west + 1][row]) << BLOCK_SIDE | u128::from(blocks[west][row])) >> across)
                as u64
        })
    }

    /// The square of a block whose top left cell is (`x`, `y`).
    fn add_square(&mut self, planes: &[Block], level: u32, x: usize, y: usize) -> u32 {
        if level == 0 {
            return state_in(planes, x, y).into();
        }
        if level == LEAF_LEVEL {
            let eight =
                |plane: &Block| u64::from_le_bytes(std::array::from_fn(|row| (plane[y + row] >> x) as u8));
            let live = planes.iter().fold(0, |all, plane| all | eight(plane));
            if !self.has_states || live == 0 {
                return self.add(Node::Leaf(live));
            }
        }
        let half = 1 << (level - 1);
        let quarters = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
        let quarters = quarters.map(|(x, y)| self.add_square(planes, level - 1, x, y));
        self.add(Node::Branch(level as u16, quarters))
    }

    fn add(&mut self, node: Node) -> u32 {
        match node {
            Node::Leaf(0) | Node::Branch(_, [0, 0, 0, 0]) => 0,
            _ => self.nodes.insert_full(node).0 as u32 + 1,
        }
    }
}
