//! A rule table's decision tree, as shuffles of bytes.
//!
//! The plain algorithm takes a cell down the tree by a load for each of its neighbours. If a level of the tree
//! has at most 256 branches, a byte can say which one a cell takes, and a shuffle looks up 16 branches for a whole
//! vector of cells.

use super::bytes::{ByteRule, ByteWindow, CHUNK, chunk, chunk_mut};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};

const SIDE: usize = CHUNK;
/// The most vectors in a chunk.
const VECTORS: usize = 4;

/// The nodes of a tree that look at one cell. Branches are numbered through all of the nodes.
pub struct TreeLevel {
    /// The cell's place among the nine in reading order.
    pub place: usize,
    /// For each state of the cell, how far the branch that it takes is from a node's first.
    pub turns: Vec<u8>,
    /// For each branch, the first branch of the node that it leads to, or on the last level the next state.
    pub branches: Vec<u8>,
}

/// A [`TreeLevel`] whose lists are in pieces for shuffling.
struct Level {
    row: usize,
    column: usize,
    turns: Vec<[u8; 16]>,
    branches: Vec<[u8; 16]>,
}

/// A rule table whose tree is narrow.
pub struct Shuffles {
    set: InstructionSet,
    levels: Vec<Level>,
}

impl Shuffles {
    /// The step for the levels of a tree, from its root, unless the instruction set has no shuffle.
    pub fn new(set: InstructionSet, levels: &[TreeLevel]) -> Option<Self> {
        let piece = |some: &[u8]| std::array::from_fn(|index| some.get(index).copied().unwrap_or(0));
        let level = |TreeLevel { place, turns, branches }: &TreeLevel| {
            let [turns, branches] = [turns, branches].map(|list| list.chunks(16).map(piece).collect());
            Level { row: place / 3, column: place % 3, turns, branches }
        };
        set.has_shuffle().then(|| Self { set, levels: levels.iter().map(level).collect() })
    }

    /// The next states of a chunk of cells, whose neighbourhoods start at the first of some rows.
    #[inline(always)]
    fn next<I: Isa>(&self, isa: I, rows: &[u8], stride: usize) -> [u8; CHUNK] {
        let (mut nodes, bytes) = ([isa.zero(); VECTORS], size_of::<I::Vector>());
        for level in &self.levels {
            let (mut states, cells) = (nodes, chunk(rows, level.row * stride + level.column));
            for (states, cells) in states.iter_mut().zip(cells.chunks_exact(bytes)) {
                bytemuck::cast_slice_mut(states.words_mut()).copy_from_slice(cells);
            }
            let turns = look_up(isa, &level.turns, states);
            for vector in 0..CHUNK / bytes {
                nodes[vector] = nodes[vector].add(turns[vector]);
            }
            nodes = look_up(isa, &level.branches, nodes);
        }
        let mut next = [0; CHUNK];
        for (next, states) in next.chunks_exact_mut(bytes).zip(&nodes) {
            next.copy_from_slice(bytemuck::cast_slice(states.words()));
        }
        next
    }
}

/// The entry of a list for each byte of a chunk.
#[inline(always)]
fn look_up<I: Isa>(isa: I, list: &[[u8; 16]], indices: [I::Vector; VECTORS]) -> [I::Vector; VECTORS] {
    let (mut entries, mut first) = ([isa.zero(); VECTORS], isa.zero());
    for piece in list {
        for vector in 0..CHUNK / size_of::<I::Vector>() {
            entries[vector] = entries[vector].or(indices[vector].xor(first).shuffle(piece));
        }
        first = first.add(isa.splat(0x1010_1010_1010_1010));
    }
    entries
}

impl ByteRule for Shuffles {
    fn measures(&self) -> (usize, usize, usize) {
        (SIDE, 1, 100 + 15 * self.levels.iter().map(|level| level.branches.len()).sum::<usize>())
    }

    /// The rows are stepped as one line, halos and all, so that narrow ones share a chunk.
    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        let (mut line, [width, height]) = ([0; (SIDE + 2) * SIDE + 2 * CHUNK], window.size);
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || {
                for start in (0..(height - 1) * window.stride + width).step_by(CHUNK) {
                    *chunk_mut(&mut line, start) = self.next(isa, &window.cells[start..], window.stride);
                }
                for y in 0..height {
                    *chunk_mut(next, y * stride) = *chunk(&line, y * window.stride);
                }
            }
        ));
    }

    fn advance_square(&self, cells: &mut [u8; 64], generations: usize) {
        let mut padded = [0; 9 + 64 + 9];
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || for _ in 0..generations {
                *chunk_mut(&mut padded, 9) = *cells;
                *cells = self.next(isa, &padded, 8);
            }
        ));
    }
}
