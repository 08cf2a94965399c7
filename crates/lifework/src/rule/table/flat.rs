//! A next state for every neighbourhood that a table can tell from the others, in one array.
//!
//! Down a [`Tree`], each cell's load waits for the last. Here each cell adds a number for how it looks, and all
//! of those loads overlap.

use super::tree::Tree;

/// A larger array would take too long to fill for a short run, and would not stay in the second cache.
const MOST_ENTRIES: usize = 1 << 17;

pub(crate) struct Flat {
    /// For each cell and each state, what it adds to the place of the answer.
    terms: Box<[[u32; 256]; 9]>,
    next_states: Vec<u8>,
}

impl Flat {
    /// The array for a tree with these [looks](Tree::looks), unless it would be too large.
    pub(super) fn of(tree: &Tree, looks: &[Vec<u8>]) -> Option<Self> {
        let firsts = |looks: &Vec<u8>| {
            Vec::from_iter(
                (0..=u8::MAX).zip(looks).filter(|(state, look)| state == *look).map(|(state, _)| state),
            )
        };
        let (kinds, mut terms, mut length) =
            (Vec::from_iter(looks.iter().map(firsts)), Box::new([[0; 256]; 9]), 1);
        for (cell, kinds) in kinds.iter().enumerate().rev() {
            for (term, look) in terms[cell].iter_mut().zip(&looks[cell]) {
                *term = (length * kinds.partition_point(|kind| kind < look)) as u32;
            }
            length = Some(length * kinds.len()).filter(|&length| length <= MOST_ENTRIES)?;
        }
        let mut next_states = vec![0; length];
        fill(tree, tree.root, &kinds, &mut next_states);
        Some(Self { terms, next_states })
    }

    #[inline(always)]
    pub fn next<const CELLS: usize>(&self, cells: [u8; CELLS]) -> u8 {
        self.next_states
            [(0..CELLS).map(|cell| self.terms[cell][usize::from(cells[cell])]).sum::<u32>() as usize]
    }
}

/// Writes the answers below a node, given a state of each kind for each cell that is still to be looked at.
fn fill(tree: &Tree, node: u32, kinds: &[Vec<u8>], answers: &mut [u8]) {
    let Some((states, later)) = kinds.split_first() else { return answers[0] = node as u8 };
    let (branch, length) =
        (|kind: usize| tree.entries[node as usize + usize::from(states[kind])], answers.len() / states.len());
    for kind in 0..states.len() {
        match (0..kind).find(|&earlier| branch(earlier) == branch(kind)) {
            Some(same) => answers.copy_within(same * length..(same + 1) * length, kind * length),
            None => fill(tree, branch(kind), later, &mut answers[kind * length..][..length]),
        }
    }
}
