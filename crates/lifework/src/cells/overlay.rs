//! Making new cells from two sets of them, once for each distinct pair of squares that lie on each other.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, BLOCK_SIDE, Cells, Offsets, Tree, Window, block_bytes};
use crate::platform::MemoryLimit;
use crate::{Integer, Result};

/// What a remembered square costs, with the branch that it may have made.
const SQUARE_BYTES: u64 = 200;

/// How some other cells are laid over our own.
pub(super) struct Overlay<'a> {
    /// Whether our cells stay where the other has none.
    pub keeps_own: bool,
    /// Whether cells can appear where we have none.
    pub takes_other: bool,
    /// Whether a block also depends on the other's blocks to its east and south. The two trees then line up.
    pub looks_ahead: bool,
    pub block: &'a dyn Fn(&Tree, &Window, &Offsets) -> Tree,
}

struct Walk<'a> {
    overlay: Overlay<'a>,
    offsets: Offsets,
    known: FxHashMap<(usize, [usize; 4]), Tree>,
    bytes: u64,
    limit: MemoryLimit,
}

impl Cells {
    /// Lays `other` over these cells. The result's blocks line up with ours, and unchanged nodes are shared.
    pub(super) fn overlaid(&self, other: &Self, overlay: Overlay, limit: MemoryLimit) -> Result<Self> {
        let mut own = self.clone();
        let (before, after) =
            (BLOCK_SIDE * usize::from(overlay.looks_ahead), Integer::power_of_two(other.level) - 1);
        for (x, y) in [(&other.x - before, &other.y - before), (&other.x + &after, &other.y + &after)] {
            while !own.covers(&x, &y) {
                own.double(x < own.x, y < own.y)?;
            }
        }
        let (root, offsets) = (other.widened_root(own.level), Offsets::new(&own.x, &own.y, other));
        let offsets = if overlay.looks_ahead { offsets.looking_ahead() } else { offsets };
        let window = offsets.on_root(&root);
        let mut walk = Walk { overlay, offsets, known: FxHashMap::default(), bytes: 0, limit };
        let root =
            walk.square(&own.root, &window, own.level).ok_or_else(|| limit.exceeded("the new pattern"))?;
        Ok(Self { root, ..own }.trimmed())
    }

    /// Drops empty margins from the root, so that a long series of operations does not deepen the tree.
    fn trimmed(mut self) -> Self {
        while self.level > BLOCK_LEVEL + 1 {
            let part =
                |x: usize, y: usize| &self.root.quarters()[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2];
            let holds_all = |&(left, top): &(usize, usize)| {
                let is_inside = |x, y| (left..left + 2).contains(&x) && (top..top + 2).contains(&y);
                (0..16).all(|index| is_inside(index % 4, index / 4) || part(index % 4, index / 4).is_empty())
            };
            let Some((left, top)) = (0..9).map(|index| (index % 3, index / 3)).find(holds_all) else { break };
            let root =
                Tree::branch(std::array::from_fn(|index| part(left + index % 2, top + index / 2).clone()));
            let step = Integer::power_of_two(self.level - 2);
            self = Self::from_tree(root, self.level - 1, &step * left + &self.x, &step * top + &self.y);
        }
        self
    }
}

impl Walk<'_> {
    /// The result for one square, or nothing at the memory limit.
    fn square(&mut self, own: &Tree, window: &Window, level: u32) -> Option<Tree> {
        if let Some(known) = self.known(own, window, level) {
            return Some(known);
        }
        let mut quarters: [Tree; 4] = Default::default();
        if level > BLOCK_LEVEL {
            for (index, quarter) in quarters.iter_mut().enumerate() {
                let part = self.offsets.quarter(window, level, index);
                *quarter = self.square(&own.quarters()[index], &part, level - 1)?;
            }
        }
        self.join(own, window, level, quarters)
    }

    // Looking up and remembering are out of line, so that the recursion takes little stack at each level.
    #[inline(never)]
    fn known(&self, own: &Tree, window: &Window, level: u32) -> Option<Tree> {
        match window.map(Tree::identity) {
            [0, 0, 0, 0] => Some(if self.overlay.keeps_own { own.clone() } else { Tree::Empty }),
            _ if own.is_empty() && !self.overlay.takes_other => Some(Tree::Empty),
            _ if own.is_empty() && self.offsets.are_aligned(level) => Some(window[0].clone()),
            key => self.known.get(&(own.identity(), key)).cloned(),
        }
    }

    #[inline(never)]
    fn join(&mut self, own: &Tree, window: &Window, level: u32, quarters: [Tree; 4]) -> Option<Tree> {
        let result = if level == BLOCK_LEVEL {
            let block = (self.overlay.block)(own, window, &self.offsets);
            let is_new = block.planes() != own.planes();
            self.bytes += if is_new && !block.is_empty() { block_bytes(block.planes().len()) } else { 0 };
            is_new.then_some(block)
        } else {
            let is_new =
                quarters.iter().zip(own.quarters()).any(|(new, old)| new.identity() != old.identity());
            is_new.then(|| Tree::branch(quarters))
        };
        let result = result.unwrap_or_else(|| own.clone());
        self.known.insert((own.identity(), window.map(Tree::identity)), result.clone());
        self.bytes += SQUARE_BYTES;
        self.limit.allows(self.bytes.into()).then_some(result)
    }
}
