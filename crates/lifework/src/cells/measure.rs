//! Population and bounds, in time that follows the tree's distinct nodes and not its cells.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{BLOCK_LEVEL, Block, Cells, Rect, Tree};
use crate::Integer;

/// A tree of squares that share their parts. The nodes passed to it all have a live cell.
pub(crate) trait Quadtree {
    type Node: Copy;

    const LEAF_LEVEL: u32;

    /// A number that is equal for two references to one node.
    fn identity(node: Self::Node) -> usize;

    fn live_quarters(&self, node: Self::Node) -> [Option<Self::Node>; 4];

    /// The population, if it takes no counting of quarters.
    fn known_population(&self, node: Self::Node, level: u32) -> Option<u64>;

    fn rows(&self, leaf: Self::Node) -> impl AsRef<[u64]>;

    /// The bit planes of a leaf, unless all of its live cells are in state 1.
    fn planes(&self, _leaf: Self::Node) -> Option<Cow<'_, [Block]>> {
        None
    }

    /// The live cells of a node. `known` has the populations counted so far.
    fn population(&self, node: Self::Node, level: u32, known: &mut FxHashMap<usize, Integer>) -> Integer {
        if let Some(population) = self.known_population(node, level) {
            return population.into();
        }
        if let Some(population) = known.get(&Self::identity(node)) {
            return population.clone();
        }
        let mut population = Integer::ZERO;
        for quarter in self.live_quarters(node).into_iter().flatten() {
            population += self.population(quarter, level - 1, known);
        }
        known.insert(Self::identity(node), population.clone());
        population
    }

    /// The smallest rectangle that holds the live cells of a node whose top left cell is (`x`, `y`).
    fn bounds(&self, node: Self::Node, level: u32, x: &Integer, y: &Integer) -> Rect {
        let sides = [Side::Left, Side::Right, Side::Top, Side::Bottom];
        let [left, right, top, bottom] = sides.map(|side| margin(self, node, level, side));
        let side = Integer::power_of_two(level);
        let (width, height) = (&side - &left - right, side - &top - bottom);
        Rect::new(x + left, y + top, width, height)
    }
}

/// The number of dead lines between one side of a node and the nearest live cell.
fn margin<Q: Quadtree + ?Sized>(tree: &Q, node: Q::Node, level: u32, side: Side) -> Integer {
    let mut margin = Integer::ZERO;
    let mut front = vec![node];
    for level in (Q::LEAF_LEVEL..level).rev() {
        let live = |half: [usize; 2]| -> Vec<Q::Node> {
            let quarters = front.iter().map(|&node| tree.live_quarters(node));
            quarters.flat_map(|quarters| half.map(|index| quarters[index])).flatten().collect()
        };
        let [near, far] = side.halves();
        let mut next = live(near);
        if next.is_empty() {
            margin += Integer::power_of_two(level);
            next = live(far);
        }
        next.sort_unstable_by_key(|&node| Q::identity(node));
        next.dedup_by_key(|node| Q::identity(*node));
        front = next;
    }
    margin + front.iter().map(|&leaf| side.margin_in(tree.rows(leaf).as_ref())).min().unwrap_or(0)
}

#[derive(Default)]
pub(super) struct Trees<'a>(PhantomData<&'a Tree>);

impl<'a> Quadtree for Trees<'a> {
    type Node = &'a Tree;

    const LEAF_LEVEL: u32 = BLOCK_LEVEL;

    fn identity(node: &Tree) -> usize {
        node.identity()
    }

    fn live_quarters(&self, node: &'a Tree) -> [Option<&'a Tree>; 4] {
        node.quarters().each_ref().map(|quarter| (!quarter.is_empty()).then_some(quarter))
    }

    fn known_population(&self, node: &Tree, _: u32) -> Option<u64> {
        Some(node.saturating_population()).filter(|&population| population < u64::MAX)
    }

    fn rows(&self, leaf: &'a Tree) -> impl AsRef<[u64]> {
        leaf.rows()
    }

    fn planes(&self, leaf: &'a Tree) -> Option<Cow<'_, [Block]>> {
        Some(leaf.planes().into())
    }
}

impl Cells {
    pub fn population(&self) -> Integer {
        Trees(PhantomData).population(&self.root, self.level, &mut FxHashMap::default())
    }

    /// The 64x64 blocks that hold a live cell, counted with repeats; it stops at `u64::MAX`.
    pub fn block_count(&self) -> u64 {
        self.root.block_count()
    }

    /// Whether so few blocks, shared, make up the whole. It takes time in proportion to `most`.
    pub fn has_at_most_distinct_blocks(&self, most: u64) -> bool {
        let (mut seen, mut pending, mut blocks) = (FxHashSet::default(), vec![&self.root], 0);
        while let Some(node) = pending.pop().filter(|_| blocks <= most) {
            if !node.is_empty() && seen.insert(node.identity()) {
                blocks += u64::from(!matches!(node, Tree::Branch(_)));
                pending.extend(node.quarters());
            }
        }
        blocks <= most
    }

    /// Whether over a quarter of the 8x8 squares in a sample of the blocks are copies of others, as in a machine.
    pub fn repeats_small_squares(&self) -> bool {
        const SAMPLE: u64 = 32;
        let (mut distinct, mut squares) = (FxHashSet::default(), 0);
        for (.., block) in self.blocks().step_by(1 + (self.block_count() / SAMPLE) as usize) {
            for (top, left) in (0..64).map(|square| (square / 8 * 8, square % 8 * 8)) {
                let rows = block.planes().iter().flat_map(|plane| &plane[top..top + 8]);
                if rows.clone().any(|row| (row >> left) as u8 != 0) {
                    // Two squares that share a hash only make the guess a little worse.
                    distinct.insert(
                        rows.fold(0, |hash, row| FxBuildHasher.hash_one((hash, (row >> left) as u8))),
                    );
                    squares += 1;
                }
            }
        }
        4 * distinct.len() < 3 * squares
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        (!self.is_empty()).then(|| Trees(PhantomData).bounds(&self.root, self.level, &self.x, &self.y))
    }
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    /// The quarters along this side, then the other two.
    fn halves(self) -> [[usize; 2]; 2] {
        match self {
            Self::Left => [[0, 2], [1, 3]],
            Self::Right => [[1, 3], [0, 2]],
            Self::Top => [[0, 1], [2, 3]],
            Self::Bottom => [[2, 3], [0, 1]],
        }
    }

    fn margin_in(self, leaf: &[u64]) -> usize {
        let rows = leaf.iter();
        match self {
            Self::Left => rows.fold(0, |all, row| all | row).trailing_zeros() as usize,
            Self::Right => rows.fold(0, |all, row| all | row).leading_zeros() as usize + leaf.len() - 64,
            Self::Top => rows.take_while(|&&row| row == 0).count(),
            Self::Bottom => rows.rev().take_while(|&&row| row == 0).count(),
        }
    }
}
