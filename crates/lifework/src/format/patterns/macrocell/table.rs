//! Cells as the list of distinct nodes that a file holds.
//!
//! The format fixes where its squares lie, and the cells' own tree may be at any offset from them.
//! So each of the file's squares is a [`Window`] on that tree.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{LEAF_LEVEL, corner};
use crate::cells::{BLOCK_LEVEL, Block, Cells, Offsets, Tree, Window, check_level, state_in};
use crate::platform::MemoryLimit;
use crate::{Integer, Rect, Result};

/// What a node and a remembered window cost, with the room that their tables take as they grow.
const NODE_BYTES: u64 = 80;
const WINDOW_BYTES: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// 8x8 cells, in which cell (x, y) is bit x of byte y.
    Leaf(u64),
    /// The level, and the quarters' numbers, or at level 1 their states.
    Branch(u16, [u32; 4]),
}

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
    let ((_, own_level, ..), (left, top)) = (cells.parts(), corner(level));
    let (root, offsets) = (cells.widened_root(level), Offsets::new(&left, &top, cells));
    let mut window = offsets.on_root(&root);

    let mut table =
        Table { offsets, nodes: IndexSet::default(), windows: FxHashMap::default(), has_states, limit };
    for level in (level + 1..=own_level).rev() {
        window = table.offsets.quarter(&window, level, 0);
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
    offsets: Offsets,
    nodes: IndexSet<Node, FxBuildHasher>,
    windows: FxHashMap<[usize; 4], u32>,
    has_states: bool,
    limit: MemoryLimit,
}

impl Table {
    /// The window's number, or `None` at the memory limit.
    fn add_window(&mut self, window: &Window, level: u32) -> Option<u32> {
        if let Some(number) = self.known(window) {
            return Some(number);
        }
        let mut quarters = [0; 4];
        if level > BLOCK_LEVEL {
            for (index, number) in quarters.iter_mut().enumerate() {
                *number = self.add_window(&self.offsets.quarter(window, level, index), level - 1)?;
            }
        }
        self.combine(window, level, &quarters)
    }

    // `known` and `combine` are out of line, so that the recursion takes little stack at each level.
    #[inline(never)]
    fn known(&self, window: &Window) -> Option<u32> {
        match window.map(Tree::identity) {
            [0, 0, 0, 0] => Some(0),
            key => self.windows.get(&key).copied(),
        }
    }

    #[inline(never)]
    fn combine(&mut self, window: &Window, level: u32, quarters: &[u32; 4]) -> Option<u32> {
        let number = match level {
            BLOCK_LEVEL => self.add_square(&self.offsets.planes(window), level, 0, 0),
            _ => self.add(Node::Branch(level as u16, *quarters)),
        };
        self.windows.insert(window.map(Tree::identity), number);
        let bytes = self.nodes.len() as u64 * NODE_BYTES + self.windows.len() as u64 * WINDOW_BYTES;
        (self.limit.allows(bytes.into()) && self.nodes.len() < i32::MAX as usize).then_some(number)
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
