//! Moving cells between [`Tree`]s and the store, and measuring them where they lie.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::entries::{EMPTY, Id};
use super::store::Store;
use crate::Result;
use crate::cells::{BLOCK_BYTES, BLOCK_LEVEL, Block, Quadtree, Tree, block_bytes, live_rows};
use crate::platform::{Executor, MemoryLimit};

const WORK: &str = "the pattern";

impl Store {
    /// Makes room outside a step, where there is nothing to collect.
    pub fn insist_on_room(&mut self, nodes: usize, leaves: usize) -> Result<()> {
        let inline = Executor::default();
        if !self.make_room(nodes, leaves, &inline) {
            return Err(self.limit.exceeded(WORK));
        }
        while !self.catch_up(&inline) {}
        Ok(())
    }

    pub fn import(&mut self, tree: &Tree, level: u32, made: &mut Import) -> Result<Id> {
        if tree.is_empty() {
            return Ok(EMPTY);
        }
        if let Some(&node) = made.nodes.get(&tree.identity()) {
            return Ok(node);
        }
        let mut quarters = [EMPTY; 4];
        for (quarter, tree) in quarters.iter_mut().zip(tree.quarters()) {
            *quarter = self.import(tree, level - 1, made)?;
        }
        self.insist_on_room(1, 0)?;
        let before = self.nodes.len();
        let is_block = level == BLOCK_LEVEL;
        let node = if is_block { self.import_block(tree.planes())? } else { self.join(quarters) };
        made.nodes.insert(tree.identity(), node);
        *made.counts.entry(level).or_default() += usize::from(self.nodes.len() > before);
        Ok(node)
    }

    /// The tree is held to the memory limit by itself, so that a full store can still be saved.
    pub fn export(&self, node: Id, level: u32, made: &mut Export) -> Result<Tree> {
        if node == EMPTY {
            return Ok(Tree::Empty);
        }
        if let Some(tree) = made.trees.get(&node) {
            return Ok(tree.clone());
        }
        let tree = if level == BLOCK_LEVEL {
            Tree::of_planes(&self.planes(node))
        } else {
            let mut quarters: [Tree; 4] = Default::default();
            for (tree, quarter) in quarters.iter_mut().zip(self.quarters(node)) {
                *tree = self.export(quarter, level - 1, made)?;
            }
            Tree::branch(quarters)
        };
        made.bytes += if level == BLOCK_LEVEL { block_bytes(tree.planes().len()) } else { BLOCK_BYTES / 4 };
        made.limit.check_so_far(made.bytes.into(), "taking the cells out of HashLife")?;
        made.trees.insert(node, tree.clone());
        Ok(tree)
    }
}

#[derive(Default)]
pub(super) struct Import {
    /// The nodes made so far, by the identity of their trees.
    nodes: FxHashMap<usize, Id>,
    /// How many distinct nodes there are at each level.
    counts: FxHashMap<u32, usize>,
}

impl Import {
    /// The highest level at which the pattern has much of its variety.
    pub fn busiest_level(&self) -> u32 {
        const MANY: usize = 256;
        let most = self.counts.values().copied().max().unwrap_or(0);
        let busy = self.counts.iter().filter(|&(_, &count)| count >= MANY.max(most / 2));
        busy.map(|(&level, _)| level).max().unwrap_or(BLOCK_LEVEL)
    }
}

#[derive(Default)]
pub(super) struct Export {
    limit: MemoryLimit,
    trees: FxHashMap<Id, Tree>,
    bytes: u64,
}

impl Export {
    pub fn out_of(store: &Store) -> Self {
        Self { limit: store.limit.beside(store.bytes()), ..Self::default() }
    }
}

impl Quadtree for Store {
    type Node = Id;

    const LEAF_LEVEL: u32 = BLOCK_LEVEL;

    fn identity(node: Id) -> usize {
        node as usize
    }

    fn live_quarters(&self, node: Id) -> [Option<Id>; 4] {
        self.quarters(node).map(|quarter| (quarter != EMPTY).then_some(quarter))
    }

    fn known_population(&self, node: Id, level: u32) -> Option<u64> {
        (level == BLOCK_LEVEL).then(|| self.block_population(node))
    }

    fn rows(&self, block: Id) -> impl AsRef<[u64]> {
        live_rows(&self.planes(block))
    }

    fn planes(&self, block: Id) -> Option<Cow<'_, [Block]>> {
        self.leaves.has_states().then(|| self.planes(block).into())
    }
}
